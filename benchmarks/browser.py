"""A published site in Chromium: how soon it answers, how much it fetches, and how fast it playtests."""

import gzip
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import sync_playwright
from timing import by_the_clock, output_of, verdict

import tenfoot
from tenfoot.web.site import fetching

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from hosts import SHOWN, file_host

TENFOOT = [sys.executable, "-m", "tenfoot"]
PARTY, MONSTERS, RUNS = "4 fighter 2", "12 goblins", 2_000_000
FIRST = "/rules/grappling/grapple?argument.grapplers=6+kobolds+(knife,+grapples)&argument.defender=fighter+1"
BARE = """<script type="module">
const worker = `import { loadPyodide } from "${new URL("pyodide.mjs", location)}";
  (await loadPyodide()).runPython("1 + 1"); postMessage(0);`;
new Worker(URL.createObjectURL(new Blob([worker], { type: "text/javascript" })), { type: "module" })
  .onmessage = () => (document.title = "up");
</script>"""
TRIES = 3


def seconds_for(browser, act):
    """The best of several, each in a profile that has never seen the site."""

    def once():
        with browser.new_context() as profile:
            tab, began = profile.new_page(), time.monotonic()
            act(tab)
            return time.monotonic() - began

    return min(once() for _ in range(TRIES))


def wait_for(tab, selector):
    inside = f"document.querySelector({SHOWN!r})?.contentDocument.querySelector({selector!r})"
    tab.wait_for_function(f"() => {inside}", polling=20, timeout=120_000)


def answer(tab, site, address):
    tab.goto(f"{site}#{address}")
    wait_for(tab, "#answer .outcomes:not(.meanwhile *)")


def start_bare(tab, host):
    tab.goto(f"{host.address}/bare/")
    tab.wait_for_function("document.title === 'up'", polling=20)


def fetched_by(host, folder):
    """In megabytes, as a host that compresses would send them."""
    paths = (folder / (path[1:] + "index.html" * path.endswith("/")) for path in host.asked_for)
    return sum(len(gzip.compress(path.read_bytes())) for path in paths if path.is_file()) / 1e6


def measured(browser, host, folder):
    site = f"{host.address}/site/"
    bare = seconds_for(browser, lambda tab: start_bare(tab, host))
    first = seconds_for(browser, lambda tab: answer(tab, site, FIRST))
    figures = f"{first:.1f} s, {first / bare:.2f} times the start of bare Pyodide"
    yield verdict("The first live answer", figures, "at most 2", first <= 2 * bare)

    with browser.new_context() as profile:
        tab, host.asked_for[:] = profile.new_page(), []
        answer(tab, site, FIRST)
        size = fetched_by(host, folder)
        yield verdict("Fetched before it", f"{size:.1f} MB", "at most 20", size <= 20)
        tab.locator("body[data-stage=kept]").wait_for(timeout=120_000)
        tab.close()
        tab, host.asked_for[:] = profile.new_page(), []
        answer(tab, site, FIRST)
        again = {path.rpartition("/")[2] for path in host.asked_for} - {"", "tenfoot-offline.js"}
        figures = f"{len(again)} files, beside asking whether the site has changed"
        yield verdict("On a second visit", figures, "none", not again)

        def on_the_site(runs):
            fields = {"argument.party": PARTY, "argument.monsters": MONSTERS, "how": "playtest"}
            tab.goto(f"{site}#/link")
            wait_for(tab, "[name=pasted]")
            began = time.monotonic()
            answer(tab, site, f"/rules/bx/fight?{urlencode(fields)}&runs={runs}&seed=1")
            return time.monotonic() - began

        on_the_site(1000)
        there = min(on_the_site(RUNS) for _ in range(TRIES))
    here = by_the_clock(
        lambda: tenfoot.playtest("bx:fight", PARTY, MONSTERS, runs=RUNS, seed=1, threads=1), TRIES
    )
    figures = f"{there:.1f} s, {there / here:.2f} times one desk thread"
    yield verdict(f"{RUNS:,} fights", figures, "at most 1.5", there <= 1.5 * here)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folder = Path(scratch)
        os.environ["TENFOOT_HOME"] = str(folder / "home")
        output_of([*TENFOOT, "publish", "grappling", "-o", str(folder / "site")])
        shutil.copytree(fetching.parts(print) / "node_modules" / "pyodide", folder / "bare")
        (folder / "bare" / "index.html").write_text(BARE)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("chromium-headless-shell"),
            args=["--no-proxy-server"],
        )
        with file_host(folder) as host:
            sys.exit(not all(list(measured(browser, host, folder))))
