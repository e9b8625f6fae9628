"""Stat blocks: bring them, see how they were read, pick from them, and rank them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from tenfoot.bestiary.armour_class import Direction
from tenfoot.casting.question import USUAL_BOOK
from tenfoot.files import read_bytes
from tenfoot.language.loading import load_rules
from tenfoot.web.answers import monsters
from tenfoot.web.books import Ticked, games, house_rules_over, shelved
from tenfoot.web.editing import as_kept, open_kept, take_edit
from tenfoot.web.kept import MONSTERS
from tenfoot.web.pages import seed_in, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.tasks import Answer, Tell
from tenfoot.web.uploads import Brought, bring
from tenfoot.web.work import Desk

_DIRECTIONS: dict[str, Direction] = {"ascending": "ascending", "descending": "descending"}

router = Router("/monsters")


@router.get("")
def show_all(request: Request) -> Response:
    stocked = [
        book for books in games().values() for book in books if book.path.with_suffix(".csv").is_file()
    ]
    return page(request, "monsters.html", stocked=stocked, own=MONSTERS.files(), folder=MONSTERS.path)


@router.get("/new")
def ask_for_some(request: Request) -> Response:
    return page(request, "bring_monsters.html", brought=Brought(), work=None, taken="", form={})


@router.post("/new")
def take_some(request: Request, desk: Desk, form: FormData) -> Response:
    ac = _DIRECTIONS.get(text_in(form, "ac"))
    # The file's name carries the choice, so that the command line and campaigns read it the same way.
    return bring(request, desk, form, MONSTERS, partial(monsters.as_read, ac), f" {ac} AC" if ac else "")


@router.get("/kept/{name}")
def show_kept(request: Request, desk: Desk, name: str) -> Response:
    path = MONSTERS.find(name)
    work = desk.attempt(request, lambda: partial(monsters.as_read, None, read_bytes(path), path.name))
    return page(request, "bestiary.html", work.status, work=work, name=path.stem, book=None)


@router.get("/kept/{name}/file")
def download_as_kept(name: str) -> Response:
    return as_kept(MONSTERS.find(name))


@router.get("/kept/{name}/edit")
def edit(request: Request, desk: Desk, name: str) -> Response:
    return open_kept(request, desk, MONSTERS, name, partial(monsters.as_read, None), monsters.as_text)


@router.post("/kept/{name}/edit")
def save(request: Request, desk: Desk, name: str, form: FormData) -> Response:
    return take_edit(request, desk, MONSTERS, name, partial(monsters.as_read, None), form)


@router.post("/kept/{name}/discard")
def discard(name: str) -> Response:
    MONSTERS.discard(MONSTERS.find(name))
    return RedirectResponse("/monsters", 303)


@router.get("/stock/{book}")
def show_stock(request: Request, desk: Desk, book: str) -> Response:
    top = load_rules([shelved(book)]).books[-1]
    work = desk.start(request, partial(monsters.stock, top.name))
    return page(request, "bestiary.html", work.status, work=work, name=top.title or top.name, book=top.name)


@router.get("/rank")
def rank(request: Request, desk: Desk) -> Response:
    yardstick = text_in(request.query_params, "yardstick").strip() or None
    return _fought(request, desk, "rank.html", monsters.ranked, {"yardstick": yardstick})


@router.get("/encounters")
def encounters(request: Request, desk: Desk) -> Response:
    asked = {name: text_in(request.query_params, name).strip() for name in ("party", "danger", "only")}
    asked["danger"] = asked["danger"] or "10%"
    return _fought(request, desk, "encounters.html", monsters.met if asked["party"] else None, asked)


def _fought(
    request: Request,
    desk: Desk,
    template: str,
    answer: Callable[[Mapping[str, Any], Tell], Answer] | None,
    asked: Mapping[str, Any],
) -> Response:
    """A page that fights every monster of a bestiary, under the form's house rules."""
    query = request.query_params
    book, ticked = shelved(text_in(query, "book") or USUAL_BOOK), Ticked(query)

    def settings() -> dict[str, Any]:
        bestiary = text_in(query, "monsters")
        return {
            "file": MONSTERS.find(bestiary) if bestiary else None,
            "book": book,
            "books": ticked.books,
            "rulings": ticked.named_rulings([book]),
            "seed": seed_in(query),
            **asked,
        }

    work = desk.attempt(request, lambda: partial(answer, settings())) if answer else None
    return page(
        request,
        template,
        work.status if work else 200,
        work=work,
        form=query,
        program=load_rules([book]),
        games=games(),
        ticked=ticked,
        house_rules=house_rules_over(book),
        bestiaries=MONSTERS.files(),
    )


@router.get("/picker")
def picker(request: Request, desk: Desk, book: str, kind: str) -> Response:
    books = [shelved(book), *Ticked(request.query_params).books]
    return HTMLResponse(desk.call(partial(monsters.picker, books, kind, MONSTERS.files())))
