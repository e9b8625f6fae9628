"""The page that makes a handout or a site of any set of rules, tables and stat blocks."""

from dataclasses import replace
from functools import partial

from starlette.requests import Request
from starlette.responses import Response

from tenfoot.bench.answering import Asked
from tenfoot.casting.ranges import ranges_in
from tenfoot.dice.throwing import USUAL_SET, d6_chart
from tenfoot.document.formats import PAPERS
from tenfoot.tables.opening import table_names
from tenfoot.web.answers import handout, site
from tenfoot.web.asking import asked_behind, bestiaries_in
from tenfoot.web.books import Ticked, games
from tenfoot.web.kept import MONSTERS, named_table
from tenfoot.web.pages import Form, seed_in, text_in, texts_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.tasks import Answer, Task
from tenfoot.web.work import Desk

router = Router()


@router.get("/print")
def show(request: Request, desk: Desk) -> Response:
    query = request.query_params
    ticked, questions = Ticked(query), {link: _question(link) for link in texts_in(query, "odds")}
    asked_of = [
        str(book) for each in questions.values() for book in (each.question.book, *each.question.books)
    ]

    def task() -> Task[Answer]:
        only = text_in(query, "rule").strip().replace(" ", "_")
        parts = {
            "books": [(book, only) if only else book for book in ticked.books],
            "tables": [named_table(name) for name in texts_in(query, "table")],
            "roll": [named_table(name) for name in texts_in(query, "roll")],
            "rulings": ticked.named_rulings(asked_of),
            "questions": [*questions.values(), *_lines(query, "dice")],
            "title": text_in(query, "title").strip(),
            "credits": _lines(query, "credits"),
            "d6_charts": [d6_chart(die) for die in USUAL_SET if "sixes" in query],
            "examples": "no_examples" not in query,
            "seed": seed_in(query),
        }
        if "publish" in query:
            return partial(site.made, parts, bestiaries_in(query))
        paper = next((each for each in PAPERS if each == query.get("paper")), PAPERS[0])
        return partial(handout.made, parts, bestiaries_in(query), paper, "sheet" in query)

    work = desk.attempt(request, task) if "make" in query or "publish" in query else None
    context = {"games": games(), "tables": table_names(), "bestiaries": MONSTERS.files()}
    return page(
        request,
        "print.html",
        work.status if work else 200,
        work=work,
        form=query,
        ticked=ticked,
        questions=questions,
        **context,
    )


def _question(link: str) -> Asked:
    """This page's rulings hold for odds and chapters alike. A question keeps only those that it sweeps."""
    asked = asked_behind(link)
    swept = {name: text for name, text in asked.question.rulings.items() if ranges_in(text)}
    return replace(asked, question=replace(asked.question, rulings=swept))


def _lines(query: Form, name: str) -> list[str]:
    return [line.strip() for line in text_in(query, name).splitlines() if line.strip()]
