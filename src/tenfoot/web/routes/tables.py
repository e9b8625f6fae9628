"""Random tables: bring them, roll them, see their odds, and rate their results."""

from functools import partial
from itertools import chain

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.document.spreadsheet import csv_text
from tenfoot.errors import TenfootError
from tenfoot.files import read_text
from tenfoot.tables import ratings
from tenfoot.tables.opening import table_names, table_path
from tenfoot.web.answers import tables
from tenfoot.web.editing import as_kept, open_kept, take_edit
from tenfoot.web.kept import TABLES, named_table
from tenfoot.web.pages import address, download, text_in, texts_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.uploads import Brought, bring
from tenfoot.web.work import Desk

router = Router("/tables")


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
    try:
        headings = desk.call(partial(tables.headings, name))
    except TenfootError:
        headings = [tables.Heading(name, ())]  # The work says what is wrong, beside the link to edit it.
    work = desk.attempt(request, partial(tables.task_for, name, query))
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
    sitting = desk.call(partial(tables.sitting, name, tables.choice_in(request.query_params)))
    pooled = list(chain(sitting.verdicts, *sitting.readers))
    if "csv" in request.query_params:
        given = pooled if request.query_params["csv"] == "all" else sitting.verdicts
        rows = ((each.result, "clunker" if each.clunker else "keep") for each in given)
        return download(csv_text([("result", "verdict"), *rows]), "ratings.csv")
    summaries = {"summary": ratings.summarise(sitting.verdicts), "pooled": ratings.summarise(pooled)}
    return page(request, "rate.html", 200, name=name, sitting=sitting, **summaries)


@router.post("/kept/{name}/rate")
def take_a_verdict(request: Request, name: str, form: FormData) -> Response:
    subject, result = text_in(form, "subject"), text_in(form, "result")
    if "undo" in form:
        ratings.forget_verdict(subject, text_in(form, "undo"))
    elif subject and form.get("verdict") in ("keep", "clunker"):
        parts = tuple(texts_in(form, "part"))
        ratings.save_verdict(subject, ratings.Verdict(result, parts, form["verdict"] == "clunker"))
        ratings.own_mark()  # Sharing will need it, and a browser stores only what a posted form changes.
    return RedirectResponse(f"{address('/tables/kept', named_table(name))}/rate?{request.url.query}", 303)
