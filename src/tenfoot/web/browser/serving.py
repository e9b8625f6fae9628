"""Answers the shell's requests with the same application that a desk serves."""

import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

import anyio.to_thread
from starlette.types import Message

from tenfoot.web.app import workbench
from tenfoot.web.browser.crew import Foreman
from tenfoot.web.browser.home import Home
from tenfoot.web.site.hosted import Site


async def _at_once(function: Callable[..., Any], *given: Any, **options: Any) -> Any:
    return function(*given)


class Server:
    def __init__(self) -> None:
        # There are no threads. Without them no route ever waits, so no event loop is needed either.
        anyio.to_thread.run_sync = _at_once  # type: ignore[assignment]
        self.crew = Foreman()
        self.app = workbench(self.crew)
        self.home = Home({})

    def open(self, site: Site) -> None:
        self.app.state.site, self.home = site, Home(site.files)

    def respond(self, method: str, address: str, headers: Mapping[str, str], body: bytes) -> dict[str, Any]:
        path, _, query = address.partition("?")
        sent: list[Message] = []
        scope = {
            "type": "http",
            "method": method,
            "path": unquote(path),
            "query_string": query.encode(),
            "headers": [(name.encode(), text.encode()) for name, text in headers.items()],
        }

        async def receive() -> Message:
            return {"type": "http.request", "body": body}

        async def send(message: Message) -> None:
            sent.append(message)

        try:
            with suppress(StopIteration):
                self.app(scope, receive, send).send(None)
        except Exception:
            traceback.print_exc()  # The page that says so has been sent.
        return {
            "status": sent[0]["status"],
            "headers": {name.decode(): text.decode() for name, text in sent[0]["headers"]},
            "body": b"".join(message["body"] for message in sent[1:]),
            "changes": self.home.changes() if method == "POST" else ({}, []),
        }
