"""What passes between one Tenfoot and another: shared links, and the file that carries everything."""

from starlette.routing import Router

from tenfoot.web.sharing import routes

pages = Router(routes.router.routes)
