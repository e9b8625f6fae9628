"""Random tables: bring them, roll them, see their odds, and rate their results."""

from functools import partial
from typing import Any

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.document.spreadsheet import csv_text
from tenfoot.errors import TenfootError, suggest
from tenfoot.files import read_text
from tenfoot.tables import ratings
from tenfoot.tables.consulting import LARGEST_MODIFIER
from tenfoot.tables.opening import table_names, table_path
from tenfoot.tables.reading import MOST_LINES
from tenfoot.tables.records import name_key
from tenfoot.web.answers import tables
from tenfoot.web.editing import as_kept, open_kept, take_edit
from tenfoot.web.kept import TABLES
from tenfoot.web.pages import Form, address, download, number_in, page, seed_in, text_in, texts_in
from tenfoot.web.routing import Router
from tenfoot.web.tasks import Answer, Task
from tenfoot.web.uploads import Brought, bring
from tenfoot.web.work import Desk

MOST_TIMES = 1000

router = Router("/tables")


def named_table(name: str) -> str:
    names = table_names()
    if found := next((each for each in names if name_key(each) == name_key(name)), None):
        return found
    raise HTTPException(404, f'There is no table file called "{name[:80]}". {suggest(name, names)}'.strip())


def _choice(query: Form) -> dict[str, Any]:
    column = text_in(query, "column")
    return {
        "pick": text_in(query, "table") or None,
        "column": column if column not in ("", "each") else None,
        "separately": column == "each",
        "modifier": number_in(query, "modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER) or 0,
    }


@router.get("")
def show_all(request: Request) -> Response:
    return page(request, "tables.html", names=table_names(), own=TABLES.files(), folder=TABLES.path)


@router.get("/new")
def ask_for_one(request: Request, copy: str = "") -> Response:
    brought = Brought(f"my {copy}", read_text(table_path(named_table(copy)))) if copy else Brought()
    return page(request, "bring_tables.html", brought=brought, work=None, taken="")


@router.post("/new")
def take_one(request: Request, desk: Desk, form: FormData) -> Response:
    return bring(request, desk, form, TABLES, tables.as_read)


@router.get("/kept/{name}")
def show(request: Request, desk: Desk, name: str) -> Response:
    name, query = named_table(name), request.query_params

    def task() -> Task[Answer]:
        if query.get("how") == "read":
            return partial(tables.kept_as_read, name, str(number_in(query, "table", 1, MOST_LINES) or 1))
        if query.get("how") == "odds":
            return partial(tables.odds, name, _choice(query) | {"follow": "follow" in query})
        dice = text_in(query, "dice").strip() or None
        times = number_in(query, "times", 1, MOST_TIMES) or 1
        rolling = {"times": times, "unique": "unique" in query, "dice": dice}
        return partial(
            tables.rolled, name, _choice(query), rolling | {"seed": None if dice else seed_in(query)}
        )

    try:
        headings = desk.call(partial(tables.headings, name))
    except TenfootError:
        headings = [tables.Heading(name, ())]  # The work says what is wrong, beside the link to edit it.
    work = desk.attempt(request, task)
    context = {"name": name, "headings": headings, "form": query, "is_own": name in TABLES.files()}
    return page(request, "table.html", work.status, work=work, **context)


@router.get("/kept/{name}/file")
def download_as_kept(name: str) -> Response:
    return as_kept(table_path(named_table(name)))


@router.get("/kept/{name}/edit")
def edit(request: Request, desk: Desk, name: str) -> Response:
    return open_kept(request, desk, TABLES, name, tables.as_read, tables.as_text)


@router.post("/kept/{name}/edit")
def save(request: Request, desk: Desk, name: str, form: FormData) -> Response:
    return take_edit(request, desk, TABLES, name, tables.as_read, form)


@router.post("/kept/{name}/discard")
def discard(name: str) -> Response:
    TABLES.discard(TABLES.find(name))
    return RedirectResponse("/tables", 303)


@router.get("/kept/{name}/rate")
def ask_for_a_verdict(request: Request, desk: Desk, name: str) -> Response:
    name = named_table(name)
    sitting = desk.call(partial(tables.sitting, name, _choice(request.query_params)))
    if "csv" in request.query_params:
        rows = ((each.result, "clunker" if each.clunker else "keep") for each in sitting.verdicts)
        return download(csv_text([("result", "verdict"), *rows]), "ratings.csv")
    return page(request, "rate.html", name=name, sitting=sitting, summary=ratings.summarise(sitting.verdicts))


@router.post("/kept/{name}/rate")
def take_a_verdict(request: Request, name: str, form: FormData) -> Response:
    subject, result = text_in(form, "subject"), text_in(form, "result")
    if "undo" in form:
        ratings.forget_verdict(subject, text_in(form, "undo"))
    elif subject and form.get("verdict") in ("keep", "clunker"):
        parts = tuple(texts_in(form, "part"))
        ratings.save_verdict(subject, ratings.Verdict(result, parts, form["verdict"] == "clunker"))
    return RedirectResponse(f"{address('/tables/kept', named_table(name))}/rate?{request.url.query}", 303)
