"""Campaigns as wholes: listing, beginning, exporting, importing and deleting them."""

from datetime import date

from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.campaign import edits, exchange, store
from tenfoot.campaign.state import Settings, checked_name, stored_step
from tenfoot.errors import TenfootError
from tenfoot.language.loading import load_rules
from tenfoot.web.books import games
from tenfoot.web.campaigns.moves import books_in
from tenfoot.web.pages import download, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router

router = Router("/campaigns")


def _listing(request: Request, error: Exception | None = None) -> Response:
    listed = [(each, date.fromtimestamp(each.changed_at)) for each in store.campaigns()]
    context = {"campaigns": listed, "fresh_id": store.fresh_id(), "error": error}
    return page(request, "campaigns/list.html", 400 if error else 200, **context)


def _usual_books() -> list[str]:
    """The first game, and what it would have a campaign use."""
    first = next(iter(games()))
    return [first, load_rules([first]).game.at_the_table]


def _beginning(request: Request, form: FormData, error: Exception | None = None) -> Response:
    game = text_in(form, "game")
    context = {
        "games": games(),
        "in_use": books_in(form) if game else _usual_books(),
        "name": text_in(form, "name"),
        "fresh_id": store.fresh_id(),
        "error": error,
    }
    return page(request, "campaigns/new.html", 400 if error else 200, **context)


@router.get("")
def list_campaigns(request: Request) -> Response:
    return _listing(request)


@router.get("/new")
def ask_to_begin(request: Request) -> Response:
    return _beginning(request, FormData())


@router.post("/new")
def begin(request: Request, form: FormData) -> Response:
    id = text_in(form, "id")
    try:
        settings = Settings(checked_name(text_in(form, "name"), "A campaign"))
        store.create(id, settings, [stored_step(edits.opening(books_in(form)))])
    except TenfootError as error:
        return _beginning(request, form, error)
    return RedirectResponse(f"/campaigns/{id}", 303)


@router.post("")
def import_campaign(request: Request, form: FormData) -> Response:
    id, upload = text_in(form, "id"), form.get("file")
    try:
        if not (isinstance(upload, UploadFile) and upload.filename):
            raise TenfootError("Choose the file of an exported campaign.")
        exchange.import_file(id, upload.file.read(), upload.filename[:80])
    except TenfootError as error:
        return _listing(request, error)
    return RedirectResponse(f"/campaigns/{id}", 303)


@router.get("/{id}/export")
def export(id: str, history: str = "yes") -> Response:
    try:
        name = store.load(id).settings.name
    except store.NoSuchCampaignError as missing:
        raise HTTPException(404, str(missing)) from None
    return download(exchange.export(id, history != "no"), f"{name}.json")


@router.post("/{id}/delete")
def delete(id: str) -> Response:
    store.delete(id)
    return RedirectResponse("/campaigns", 303)
