"""What every request must pass, whatever its path, and the headers that every response carries.

A page from elsewhere, open in the same browser, can neither read from Tenfoot nor make it do anything.
"""

import re
import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tenfoot.files import LARGEST_EXPORT
from tenfoot.frozen import frozen

LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
LARGEST_BODY = 16 * 1024 * 1024
LONGEST_LINK = 200_000

# Whatever was exported must be importable, with room for the form around it.
_LARGEST_AT = dict.fromkeys(("/campaigns", "/carry"), LARGEST_EXPORT + 1024 * 1024)
_A_WEEK = 7 * 24 * 60 * 60
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


@frozen
class Guard:
    """Middleware. With a `secret`, a browser must first have opened an address that ends in ?key=SECRET."""

    app: ASGIApp
    hosts: Collection[str]
    secret: str | None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request, limit = Request(scope), _LARGEST_AT.get(scope["path"], LARGEST_BODY)
        app = (
            self._foreign(request) or self._without_secret(request) or _oversized(request, limit) or self.app
        )
        return await app(scope, _limited(receive, limit), send_with_headers)

    def _foreign(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if re.sub(r":\d{1,5}$", "", host) not in self.hosts:
            return PlainTextResponse("Tenfoot answers only at the address that it printed.", 400)
        origin = request.headers.get("origin", f"http://{host}").lower()
        from_here = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        reads = request.method in ("GET", "HEAD")
        follows_a_link = reads and request.headers.get("sec-fetch-dest") == "document"
        if not (from_here or follows_a_link) or not (reads or origin == f"http://{host}"):
            return PlainTextResponse("Tenfoot takes orders only from its own pages.", 403)
        return None

    def _without_secret(self, request: Request) -> Response | None:
        if self.secret is None:
            return None
        # Browsers share a host's cookies among all its ports.
        cookie = f"tenfoot-key-{request.url.port or 80}"
        if request.method == "GET" and _same(request.query_params.get("key", ""), self.secret):
            welcome = RedirectResponse(request.url.remove_query_params("key"), 303)
            welcome.set_cookie(cookie, self.secret, max_age=_A_WEEK, httponly=True, samesite="lax")
            return welcome
        if _same(request.cookies.get(cookie, ""), self.secret):
            return None
        return PlainTextResponse("Open the link that Tenfoot printed when it started, or scan its code.", 403)


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode(errors="replace"), secret.encode())


def _too_large(limit: int) -> str:
    return f"That is too much to send at once: the limit is {limit // 1024**2} MB."


def _oversized(request: Request, limit: int) -> Response | None:
    length = request.headers.get("content-length", "")
    too_long = length.isdecimal() and int(length[:20]) > limit
    return PlainTextResponse(_too_large(limit), 413) if too_long else None


def _limited(receive: Receive, limit: int) -> Receive:
    """Count a body as it arrives, since it need not declare its length."""
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, _too_large(limit))
        return message

    return counting
