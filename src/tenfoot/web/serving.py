"""Finds the server a port and an address, and runs it."""

import secrets
import socket
from collections.abc import Callable

import uvicorn

from tenfoot.errors import TenfootError
from tenfoot.web.app import Lan, create_app

USUAL_PORTS = range(8010, 8020)
_SECONDS_TO_STOP = 2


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
