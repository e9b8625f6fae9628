"""Filling in the blanks of a recipe, or of a book that is kept, with no code in sight."""

from dataclasses import replace

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.books.blanks import Blanks, BlankTable, Grid
from tenfoot.books.contents import contents_of
from tenfoot.books.present_books import what_players_read
from tenfoot.books.recipes import recipe_text
from tenfoot.errors import TenfootError
from tenfoot.files import read_bytes, read_text
from tenfoot.web.asking import ARGUMENT, form_for
from tenfoot.web.drafts import Draft, free_name, save
from tenfoot.web.kept import TakenError, fingerprint
from tenfoot.web.own_books import BOOKS
from tenfoot.web.pages import Form, address, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routes.write import editor
from tenfoot.web.routing import Router
from tenfoot.web.work import Desk, Work

router = Router("/write")

_MOST_ROWS = 200
_SPARE_ROWS = 2


@router.get("/recipes/{name}")
def fill_in_a_recipe(request: Request, desk: Desk, name: str) -> Response:
    return _form(request, desk, _recipe(name), request.query_params)


@router.post("/recipes/{name}")
def take_a_recipe(request: Request, desk: Desk, name: str, form: FormData) -> Response:
    return _take(request, desk, _recipe(name), form)


@router.get("/kept/{name}/blanks")
def fill_in_a_book(request: Request, desk: Desk, name: str) -> Response:
    return _form(request, desk, _kept(name), request.query_params)


@router.post("/kept/{name}/blanks")
def take_a_book(request: Request, desk: Desk, name: str, form: FormData) -> Response:
    return _take(request, desk, _kept(name), form)


def _recipe(name: str) -> Draft:
    try:
        return Draft(free_name(f"my-{name}"), recipe_text(name))
    except TenfootError as error:
        raise HTTPException(404, error.problem) from None


def _kept(name: str) -> Draft:
    path = BOOKS.find(name)
    return Draft(path.stem, read_text(path), opened=path.stem)


def _filled_in(blank: Draft, form: Form) -> Draft:
    blanks = Blanks(blank.book)
    rulings = {name: typed for name in blanks.rulings if (typed := text_in(form, f"blank.{name}").strip())}
    tables = {name: _rows(form, name, table) for name, table in blanks.tables.items()}
    text = blanks.filled_in(text_in(form, "title"), rulings, tables)
    return replace(blank, name=text_in(form, "name").strip() if "name" in form else blank.name, text=text)


def _rows(form: Form, name: str, table: BlankTable) -> Grid:
    if f"cell.{name}.0.0" not in form:
        return table.rows
    sent = (
        row for row in range(max(_MOST_ROWS, len(table.rows) + _SPARE_ROWS)) if f"cell.{name}.{row}.0" in form
    )
    rows = ([text_in(form, f"cell.{name}.{row}.{at}") for at in range(len(table.header))] for row in sent)
    return [row for row in rows if "".join(row).strip()]


def _form(
    request: Request, desk: Desk, blank: Draft, form: Form, error: TenfootError | None = None
) -> Response:
    blanks, rule = Blanks(blank.book), blank.rule_to_try("")
    asked = (
        form if any(key.startswith(ARGUMENT) for key in form) or not rule else form_for(blank.example(rule))
    )
    asked = FormData([*form.multi_items(), *asked.multi_items()])
    try:
        draft = _filled_in(blank, form)
        reading = what_players_read(contents_of(draft.book))
        work = desk.attempt(request, lambda: draft.trial(asked, rule)) if rule else None
    except TenfootError as refusal:
        draft, reading, work = None, [], Work(refusal=refusal)
    spare = {name: [[""] * len(table.header)] * _SPARE_ROWS for name, table in blanks.tables.items()}
    kept = BOOKS.holding(blank.opened)
    return page(
        request,
        "recipe.html",
        400 if error else work.status if work else 200,
        blank=blank,
        blanks=blanks,
        contents=contents_of(blank.book),
        grids={name: [*_rows(form, name, table), *spare[name]] for name, table in blanks.tables.items()},
        draft=draft,
        reading=reading,
        form=asked,
        rule=rule,
        work=work,
        error=error,
        taken=error.fingerprint if isinstance(error, TakenError) else "",
        seen=text_in(form, "seen") or (fingerprint(read_bytes(kept)) if kept else ""),
    )


def _take(request: Request, desk: Desk, blank: Draft, form: Form) -> Response:
    try:
        draft = _filled_in(blank, form)
        if form.get("do") == "edit":
            return editor(request, draft, form)
        save(draft, text_in(form, "replace"), text_in(form, "seen"))
    except TenfootError as error:
        return _form(request, desk, blank, form, error)
    return RedirectResponse(address("/rules", draft.name, saved=""), 303)
