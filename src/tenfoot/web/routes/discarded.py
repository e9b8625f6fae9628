"""The page that brings back what was discarded."""

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.files import read_bytes, user_folder
from tenfoot.web.discarded import bring_back, discarded_file, discarded_files
from tenfoot.web.own_books import BOOKS
from tenfoot.web.pages import address, download, text_in
from tenfoot.web.parcels import take_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router

router = Router("/discarded")


@router.get("")
def show(request: Request) -> Response:
    return page(request, "discarded.html", files=discarded_files(), folder=user_folder() / "discarded")


@router.post("")
def put_back_the_authors(request: Request) -> Response:
    """On a published post. The reader's own versions are discarded."""
    if site := request.app.state.site:
        take_in(site.files)
    return RedirectResponse("/discarded", 303)


@router.get("/{name}")
def fetch(name: str) -> Response:
    file = discarded_file(name)
    return download(read_bytes(file.path), f"{file.name}{file.path.suffix}")


@router.post("/{name}")
def restore(name: str, form: FormData) -> Response:
    file = discarded_file(name)
    folder = next((each for each in file.folders if each.name == text_in(form, "into")), None)
    if folder is None:
        raise HTTPException(400, "That form is damaged. Load the page again.")
    bring_back(file, folder)
    section = "/write" if folder is BOOKS else f"/{folder.name}"
    return RedirectResponse(
        address(f"{section}/kept", file.name) if folder.holding(file.name) else section, 303
    )
