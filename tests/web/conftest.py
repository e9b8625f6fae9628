"""The web page three ways: through a test client, on a loopback port, and in a real Chromium."""

import os
import shutil
import socket
import threading
import time

import pytest
import uvicorn
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright
from starlette.testclient import TestClient

from tenfoot.web.serving import create_app

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE_MS = 60_000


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


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("TENFOOT_NEEDS_BROWSER") else pytest.skip
        give_up(f"No browser to test with: none of {', '.join(BROWSERS)} is on PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[loopback_only, "--no-proxy-server"])


@pytest.fixture
def page(browser, server):
    """A tab, as in `page.goto("/dice")`. A script error, a breach of the policy or a crash fails the test."""
    troubles = []
    with browser.new_context(base_url=server, viewport={"width": 1280, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda failure: troubles.append(str(failure.error)))
        context.on("console", lambda said: "Content Security" in said.text and troubles.append(said.text))
        context.on("response", lambda response: response.status == 500 and troubles.append(response.url))
        yield context.new_page()
    assert not troubles
