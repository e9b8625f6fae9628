"""The referee's screen: every page under /campaigns."""

from starlette.routing import Router

from tenfoot.web.campaigns import keeping, screen

pages = Router([*keeping.router.routes, *screen.router.routes])
