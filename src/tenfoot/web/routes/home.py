"""The first screen, with the worked examples, and the page that lets a phone in."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.worked_examples import worked_examples

router = Router()


@router.get("/")
def show(request: Request) -> Response:
    return page(request, "home.html", examples=worked_examples(), phone_link=request.app.state.phone_link)


@router.get("/phone")
def phone(request: Request) -> Response:
    import segno

    if not (link := request.app.state.phone_link):
        raise HTTPException(404, 'To let a phone in, start Tenfoot with "tenfoot serve --lan".')
    return page(request, "phone.html", link=link, code=segno.make(link).svg_data_uri(scale=8, light="#fff"))
