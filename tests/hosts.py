"""A published site, driven as if it were the desk's page, so that one journey can be made on both."""

import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest
from folders import keep

on_both_hosts = pytest.mark.parametrize("host", ["desk", "site"])

SHOWN = "body:not([aria-busy=true]) > iframe.shown"
_IN_STORAGE = """(changes) => new Promise((resolve) => {
  const opening = indexedDB.open(`tenfoot ${location.pathname}`, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("pieces");
  opening.onsuccess = () => {
    const transaction = opening.result.transaction("pieces", "readwrite");
    const store = transaction.objectStore("pieces");
    if (changes === "clear") store.clear();
    else for (const [name, text] of Object.entries(changes ?? {})) store.put(new TextEncoder().encode(text), `${name}#000000`);
    if (changes) store.put(String(Math.random()), "revision");
    const [keys, pieces] = [store.getAllKeys(), store.getAll()];
    transaction.oncomplete = () => resolve(Object.fromEntries(keys.result.flatMap(
      (key, n) => key.endsWith("#000000") ? [[key.slice(0, -7), new TextDecoder().decode(pieces.result[n])]] : [])));
    opening.result.close();
  };
})"""  # noqa: E501


class _PlainHost(SimpleHTTPRequestHandler):
    def do_GET(self):
        if not self.server.is_down:
            super().do_GET()

    def log_message(self, *said):
        self.server.asked_for.append(unquote(self.path))


@contextmanager
def file_host(folder):
    """It sends no special headers. `asked_for` lists every request."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_PlainHost, directory=folder)) as host:
        host.asked_for, host.address = [], f"http://127.0.0.1:{host.server_port}"
        host.is_down = False
        host.handle_error = lambda *cut_off: None
        threading.Thread(target=host.serve_forever, daemon=True).start()
        yield host
        host.shutdown()


class SitePage:
    """Takes and gives Tenfoot's own addresses, and looks for things in the frame that is shown."""

    def __init__(self, tab, site):
        self.tab, self.site, self.listeners = tab, site, []

    def __getattr__(self, name):
        is_a_search = name == "locator" or name.startswith("get_by_")
        return getattr(self.tab.frame_locator(SHOWN) if is_a_search else self.tab, name)

    @property
    def url(self):
        return self.tab.url.partition("#")[2] or "/"

    def goto(self, address):
        if self.tab.url.startswith(self.site):
            follow = "to => (history.pushState(null, '', to), dispatchEvent(new PopStateEvent('popstate')))"
            self.tab.evaluate(follow, f"#{address}")
        else:
            self.tab.goto(f"{self.site}#{address}")
        self.wait_for_load_state()

    def wait_for_load_state(self):
        self.tab.locator("body[data-stage]:not([aria-busy=true])").wait_for()

    def evaluate(self, script):
        self.wait_for_load_state()
        frame = self.tab.query_selector(SHOWN)
        return (frame.content_frame() if frame else self.tab).evaluate(script)

    def on(self, event, listener):
        self.listeners.append((event, listener))
        self.tab.on(event, listener)

    def stored(self, changes=None):
        if not self.tab.url.startswith(self.site):
            self.goto("/")
        return self.tab.evaluate(_IN_STORAGE, changes)

    def start_afresh(self):
        """Waking takes seconds, so journeys share a tab."""
        for listener in self.listeners:
            self.tab.remove_listener(*listener)
        self.listeners.clear()
        self.set_viewport_size({"width": 1280, "height": 900})
        self.stored("clear")
        self.goto("/")
        self.tab.evaluate("localStorage.clear()")


def another_tab(page):
    tab = page.context.new_page()
    return SitePage(tab, page.site) if isinstance(page, SitePage) else tab


def wait_for_address(page, ending):
    page.wait_for_url(re.compile(f"{re.escape(ending)}$"))


def tap(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def downloaded(page, control):
    """The name and the bytes of the file that a control gives."""
    with page.expect_download() as download:
        control.click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def warns_on_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


class Kept:
    """The user's folder, wherever the page keeps it."""

    def __init__(self, page, home):
        self._site, self._home = page if isinstance(page, SitePage) else None, home

    def put(self, files):
        if self._site:
            self._site.stored(files)
        else:
            keep(self._home, files)

    def within(self, folder):
        """Texts by their files' names."""
        if self._site:
            files = ((place.partition("/"), text) for place, text in self._site.stored().items())
            return {name: text for (top, _, name), text in files if top == folder}
        return {path.name: path.read_text(encoding="utf-8") for path in (self._home / folder).glob("*")}
