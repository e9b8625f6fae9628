"""The page that makes a handout of any set of rules, tables and stat blocks."""

from dataclasses import replace
from functools import partial

from fastapi import APIRouter, Request, Response

from tenfoot.questions.dice import USUAL_SET, d6_chart
from tenfoot.questions.question import Question
from tenfoot.questions.ranges import ranges_in
from tenfoot.questions.tables import table_names
from tenfoot.report.handout import PAPERS
from tenfoot.web.answers import handout
from tenfoot.web.asking import bestiaries_in, question_behind
from tenfoot.web.books import Ticked, games
from tenfoot.web.kept import MONSTERS
from tenfoot.web.pages import Form, page, seed_in, text_in, texts_in
from tenfoot.web.routes.tables import named_table
from tenfoot.web.work import Answer, AtDesk
from tenfoot.web.workers import Task

router = APIRouter()


@router.get("/print")
def show(request: Request, desk: AtDesk) -> Response:
    query = request.query_params
    ticked, questions = Ticked(query), {link: _question(link) for link in texts_in(query, "odds")}
    asked_of = [str(book) for each in questions.values() for book in (each.book, *each.books)]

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
        paper = next((each for each in PAPERS if each == query.get("paper")), PAPERS[0])
        return partial(handout.made, parts, bestiaries_in(query), paper, "sheet" in query)

    work = desk.attempt(request, task) if "make" in query else None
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


def _question(link: str) -> Question:
    """This page's rulings hold for odds and chapters alike. A question keeps only those that it sweeps."""
    question = question_behind(link)
    return replace(question, rulings={n: text for n, text in question.rulings.items() if ranges_in(text)})


def _lines(query: Form, name: str) -> list[str]:
    return [line.strip() for line in text_in(query, name).splitlines() if line.strip()]
