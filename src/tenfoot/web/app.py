"""Puts the application together: its routes, and the page that shows a refusal. It knows no host."""

from dataclasses import dataclass
from importlib import import_module

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from tenfoot.errors import TenfootError
from tenfoot.web import work
from tenfoot.web.rendering import page
from tenfoot.web.routes import dice, discarded, handout, home, monsters, recipes, rules, tables, write
from tenfoot.web.tasks import OWN_FAULT, Crew

_SECTIONS = (home, dice, rules, write, recipes, tables, monsters, handout, discarded, work)
_LATER = {"campaigns": "campaigns", "share": "sharing", "link": "sharing", "carry": "sharing"}


def workbench(crew: Crew) -> Starlette:
    routes = [route for section in _SECTIONS for route in section.router.routes]
    routes += (Route(f"/{name}{{rest:path}}", _Later(package)) for name, package in _LATER.items())
    app = Starlette(
        routes=routes, exception_handlers=dict.fromkeys((TenfootError, HTTPException, Exception), _refusal)
    )
    app.state.desk, app.state.phone_link, app.state.site = work.Desk(crew), None, None
    return app


@dataclass
class _Later:
    """Pages that load when first asked for, since in a browser what they use has to be fetched."""

    package: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await import_module(f"tenfoot.web.{self.package}").pages(scope, receive, send)


def _refusal(request: Request, error: Exception) -> Response:
    status, shown = 400, error
    if isinstance(error, HTTPException):
        message = "There is no page at this address." if error.detail == "Not Found" else error.detail
        status, shown = error.status_code, TenfootError(message)
    elif not isinstance(error, TenfootError):
        status, shown = 500, TenfootError(OWN_FAULT)
    return page(request, "refusal.html", status, error=shown)
