"""The web page through a test client, and in a real Chromium: from a server, or as a published site."""

import os
import re
import shutil
import socket
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from bs4 import BeautifulSoup
from click.testing import CliRunner
from hosts import Kept, SitePage, file_host
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from tenfoot.cli.main import main
from tenfoot.web.serving import create_app

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 60_000
TROUBLE = re.compile("Content Security|Traceback")
ELSEWHERE = re.compile(r"https?://(?!127\.0\.0\.1:|localhost:)")


@pytest.fixture(scope="session")
def app():
    app = create_app()
    yield app
    app.state.desk.crew.close()


@pytest.fixture(scope="session")
def server(app):
    """The address of a running server. Like the client, it keeps its data in each test's own `home`."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running = uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none"))
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        while thread.is_alive() and not running.started:
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        running.should_exit = True
        thread.join()


@pytest.fixture
def client(app):
    return TestClient(app, base_url="http://127.0.0.1")


@pytest.fixture
def visit(client):
    """Fetch a page, or post to it, and wait out any work. It gives the parsed page, with its `status`."""

    def fetch(path, posted=None, files=None, **query):
        if posted is None:
            response = client.get(path, params=query or None)
        else:
            response = client.post(path, data=posted, files=files)
        page = BeautifulSoup(response.text, "html.parser")
        while work := page.select_one("[data-work]"):
            response = client.get(work["data-work"])
            work.replace_with(BeautifulSoup(response.text, "html.parser").select_one(".work"))
        page.status, page.words = response.status_code, " ".join(page.get_text(" ").split())
        return page

    return fetch


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("TENFOOT_NEEDS_BROWSER") else pytest.skip
        give_up(f"No browser to test with: none of {', '.join(BROWSERS)} is on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        yield playwright.chromium.launch(executable_path=path, args=[loopback_only, "--no-proxy-server"])


@contextmanager
def watched(browser, **options):
    """A browser's profile. It notes script errors, breaches of the policy, crashes and stray requests."""
    with browser.new_context(viewport={"width": 1280, "height": 900}, **options) as context:
        context.set_default_timeout(PATIENCE_MS)
        troubles = context.troubles = []
        context.on("weberror", lambda failure: troubles.append(str(failure.error)))
        context.on("console", lambda said: TROUBLE.search(said.text) and troubles.append(said.text))
        context.on("response", lambda response: response.status == 500 and troubles.append(response.url))
        context.on("request", lambda sent: ELSEWHERE.match(sent.url) and troubles.append(sent.url))
        yield context


@pytest.fixture
def profile(browser):
    with watched(browser) as context:
        yield context
    assert not context.troubles


@pytest.fixture(scope="session")
def hosted(tmp_path_factory):
    """A plain file host, with the whole workbench under a sub-path. Its `folder` takes other sites."""
    folder = tmp_path_factory.mktemp("host")
    done = CliRunner().invoke(main, ["publish", "-o", str(folder / "a referee" / "bench")])
    assert done.exit_code == 0, done.output
    with file_host(folder) as host:
        host.folder, host.bench = folder, f"{host.address}/a%20referee/bench/"
        yield host


@pytest.fixture(scope="session")
def site_profile(browser, hosted):
    with watched(browser, service_workers="block") as context:
        context.lasting = None
        yield context


@pytest.fixture
def host():
    return "desk"


@pytest.fixture
def page(request, host, browser):
    """A tab, as in `page.goto("/dice")`."""
    if host == "desk":
        with watched(browser, base_url=request.getfixturevalue("server")) as context:
            yield context.new_page()
    else:
        context = request.getfixturevalue("site_profile")
        context.troubles.clear()
        if not context.lasting or context.lasting.is_closed():
            context.lasting = SitePage(context.new_page(), request.getfixturevalue("hosted").bench)
        context.lasting.start_afresh()
        yield context.lasting
        for tab in context.pages:
            if tab is not context.lasting.tab:
                tab.close()
    assert not context.troubles


@pytest.fixture
def kept(page, home):
    return Kept(page, home)
