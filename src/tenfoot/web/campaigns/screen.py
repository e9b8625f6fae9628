"""The pages of one campaign. Each form posts to the page that it is on, so a refusal comes back in place."""

import hashlib
from collections.abc import Callable

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.campaign import store
from tenfoot.campaign.log import story_of
from tenfoot.document.names import capitalised
from tenfoot.errors import TenfootError
from tenfoot.stories.narration import value_text
from tenfoot.web.campaigns.moves import move_for, number_in
from tenfoot.web.campaigns.views import Context, Screen, Typed
from tenfoot.web.pages import address, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router

router = Router("/campaigns/{id}")

_VIEWS: dict[str, Callable[[Screen], Context]] = {
    view.__name__: view for view in (Screen.table, Screen.run, Screen.log, Screen.copy, Screen.rules)
}
_WORDING = {"capitalised": capitalised, "value_text": value_text, "story_of": story_of}


def _show(
    request: Request, id: str, view: str | int, form: FormData | None = None, error: Exception | None = None
) -> Response:
    """A `view` that is a number is the sheet of that record."""
    try:
        screen = Screen(store.load(id), request.query_params)
    except store.NoSuchCampaignError as missing:
        raise HTTPException(404, str(missing)) from None
    context = {
        "campaign": screen.campaign,
        "screen": screen,
        "game": screen.opened.game,
        "trouble": screen.opened.trouble,
        "view": view,
        "tap": store.fresh_id(),
        "typed": Typed(form or FormData()),
        "error": error,
        **_WORDING,
    }
    if isinstance(view, int):
        template, shown = "sheet", screen.sheet(view)
    elif view in _VIEWS:
        template, shown = view, _VIEWS[view](screen)
    else:
        template, shown = "things", screen.things(view)
    status = 200 if error is None else 409 if isinstance(error, store.StaleError) else 400
    return page(request, f"campaigns/{template}.html", status, **context, **shown)


def _take(request: Request, id: str, view: str | int, form: FormData, then: str) -> Response:
    asked = hashlib.sha256(ascii(form.multi_items()).encode()).hexdigest()
    try:
        store.change(id, number_in(form, "revision"), asked, lambda campaign: move_for(campaign, form))
    except TenfootError as error:
        return _show(request, id, view, form, error)
    return RedirectResponse(f"/campaigns/{id}{then}", 303)


@router.get("")
def show_table(request: Request, id: str) -> Response:
    return _show(request, id, "table")


@router.post("")
def act_at_table(request: Request, id: str, form: FormData) -> Response:
    return _take(request, id, "table", form, "")


@router.get("/records/{record:int}")
def show_sheet(request: Request, id: str, record: int) -> Response:
    return _show(request, id, record)


@router.post("/records/{record:int}")
def act_on_sheet(request: Request, id: str, record: int, form: FormData) -> Response:
    return _take(request, id, record, form, address("", tab) if (tab := text_in(form, "tab")) else "")


@router.get("/{view}")
def show(request: Request, id: str, view: str) -> Response:
    return _show(request, id, view)


@router.post("/{view}")
def act(request: Request, id: str, view: str, form: FormData) -> Response:
    return _take(request, id, view, form, "" if view == "run" else address("", view))
