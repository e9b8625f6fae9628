"""Puts the application together: its routes, its guard, and the page that shows a refusal."""

import importlib
import importlib.util
from collections.abc import Collection

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tenfoot.errors import TenfootError
from tenfoot.web.pages import page
from tenfoot.web.safety import LOOPBACK, Guard


def create_app(lan_hosts: Collection[str] = (), secret: str | None = None) -> FastAPI:
    """`lan_hosts` are this computer's addresses beyond loopback, and `secret` is what a visitor must show."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, hosts=(*LOOPBACK, *lan_hosts), secret=secret)
    for kind in (TenfootError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refusal)
    app.mount("/static", StaticFiles(packages=[("tenfoot.web", "static")]))
    if importlib.util.find_spec("tenfoot.web.campaigns"):
        app.include_router(importlib.import_module("tenfoot.web.campaigns").router)
    return app


def _refusal(request: Request, error: Exception) -> Response:
    status, message = 400, str(error)
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        message = "Part of that address or form is missing or damaged."
    if message == "Not Found":
        message = "There is no page at this address."
    return page(request, "refusal.html", status, message=message)
