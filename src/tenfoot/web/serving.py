"""The page on a desk: its guard and its workers, a port and an address."""

import mimetypes
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

import uvicorn
from starlette.applications import Starlette
from starlette.staticfiles import StaticFiles

from tenfoot.errors import TenfootError
from tenfoot.web.answers.rules import warm_up
from tenfoot.web.app import workbench
from tenfoot.web.books import games
from tenfoot.web.safety import LONGEST_LINK, LOOPBACK, Guard
from tenfoot.web.workers import Workers

USUAL_PORTS = range(8010, 8020)
_SECONDS_TO_STOP = 2

# Windows takes these from its registry, which often calls a script plain text. No browser would then run it.
for _suffix, _type in {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}.items():
    mimetypes.add_type(_type, _suffix)


class Lan(NamedTuple):
    """How other devices reach this computer, and the secret that every visitor must then show."""

    host: str
    port: int
    secret: str

    @property
    def link(self) -> str:
        return f"http://{self.host}:{self.port}/?key={self.secret}"


def create_app(lan: Lan | None = None) -> Starlette:
    app = workbench(Workers(warm_up))
    app.state.phone_link, app.router.lifespan_context = lan and lan.link, _lifespan
    app.add_middleware(Guard, hosts=(*LOOPBACK, lan.host) if lan else LOOPBACK, secret=lan and lan.secret)
    app.mount("/static", StaticFiles(packages=[("tenfoot.web", "static")]))
    return app


@asynccontextmanager
async def _lifespan(app: Starlette) -> AsyncIterator[None]:
    app.state.desk.crew.warm()
    # Most pages list the books, and the first listing has to check them all.
    threading.Thread(target=games, daemon=True).start()
    yield
    app.state.desk.crew.close()


def serve(port: int | None, on_lan: bool, announce: Callable[[str, Lan | None], None]) -> None:
    """`announce` is given the page's address as soon as a browser can be sent there."""
    host = lan_address() if on_lan else None
    with _listener("0.0.0.0" if on_lan else "127.0.0.1", port) as listener:
        # Connections inherit this. Without it, each answer waits 40 ms for an acknowledgement.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = int(listener.getsockname()[1])
        lan = Lan(host, port, secrets.token_urlsafe(16)) if host else None
        # There is no log of requests, where the secret would stand.
        config = uvicorn.Config(
            create_app(lan),
            log_level="warning",
            ws="none",
            h11_max_incomplete_event_size=3 * LONGEST_LINK,  # It may also be the referrer.
            proxy_headers=False,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        announce(f"http://127.0.0.1:{port}/" + (f"?key={lan.secret}" if lan else ""), lan)
        uvicorn.Server(config).run([listener])


def lan_address() -> str:
    """The address on this computer's usual route out. Connecting a datagram socket sends nothing."""
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("192.0.2.1", 9))
            return str(probe.getsockname()[0])
    except OSError:
        raise TenfootError("This computer seems to be on no network, so no phone could reach it.") from None


def _listener(host: str, port: int | None) -> socket.socket:
    for each in [*USUAL_PORTS, 0] if port is None else [port]:
        try:
            return socket.create_server((host, each))
        except OSError as error:
            reason = str(error.strerror).partition(" (")[0]
    raise TenfootError(f"Cannot listen on port {each}: {reason}. Choose another, or leave --port out.")
