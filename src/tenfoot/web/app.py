"""Puts the application together: its routes, its guard, its workers, and the page that shows a refusal."""

import mimetypes
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tenfoot.errors import TenfootError
from tenfoot.web import campaigns, work
from tenfoot.web.addresses import fields_in, with_drawn_seed
from tenfoot.web.answers.rules import warm_up
from tenfoot.web.books import books_in_force, games, in_laid_order, ruling_key, rulings_of
from tenfoot.web.offers import offer
from tenfoot.web.pages import page, templates
from tenfoot.web.routes import dice, discarded, handout, home, monsters, recipes, rules, tables, write
from tenfoot.web.safety import LOOPBACK, Guard
from tenfoot.web.workers import OWN_FAULT

templates.globals.update(
    rulings_of=rulings_of,
    ruling_key=ruling_key,
    books_in_force=books_in_force,
    in_laid_order=in_laid_order,
    fields_in=fields_in,
    offer=offer,
    with_drawn_seed=with_drawn_seed,
)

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


def create_app(lan: Lan | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=_lifespan)
    app.state.desk, app.state.phone_link = work.Desk(warm_up), lan and lan.link
    app.add_middleware(Guard, hosts=(*LOOPBACK, lan.host) if lan else LOOPBACK, secret=lan and lan.secret)
    for kind in (TenfootError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _refusal)
    app.mount("/static", StaticFiles(packages=[("tenfoot.web", "static")]))
    for section in (home, dice, rules, write, recipes, tables, monsters, handout, discarded, campaigns, work):
        app.include_router(section.router)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.desk.workers.warm()
    # Most pages list the books, and the first listing has to check them all.
    threading.Thread(target=games, daemon=True).start()
    yield
    app.state.desk.workers.close()


def _refusal(request: Request, error: Exception) -> Response:
    status, shown = 400, error
    if isinstance(error, HTTPException):
        message = "There is no page at this address." if error.detail == "Not Found" else error.detail
        status, shown = error.status_code, TenfootError(message)
    elif isinstance(error, RequestValidationError):
        shown = TenfootError("Part of that address or form is missing or damaged.")
    elif not isinstance(error, TenfootError):
        status, shown = 500, TenfootError(OWN_FAULT)
    return page(request, "refusal.html", status, error=shown)
