"""The shelf, each book's page, and the bench on which one rule is asked about."""

from contextlib import suppress
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tenfoot.books.contents import Entry, contents_of, shelf
from tenfoot.casting.question import find_rule
from tenfoot.casting.ranges import ranges_in
from tenfoot.casting.rulings import that_apply
from tenfoot.errors import TenfootError
from tenfoot.language.loading import load_rules
from tenfoot.program.effects import called_from
from tenfoot.program.instructions import RulingValue
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.walking import expressions_in
from tenfoot.web.answers import rules
from tenfoot.web.asking import ARGUMENT, address_of, asked_in, example_for, fields_for, ways_to_ask
from tenfoot.web.books import Ticked, games, house_rules_over, shelved
from tenfoot.web.kept import MONSTERS
from tenfoot.web.own_books import BOOKS
from tenfoot.web.pages import Form, address, text_in
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.work import Desk

router = Router("/rules")


@router.get("")
def show_shelf(request: Request) -> Response:
    faulty = [name for name, book in shelf().items() if isinstance(book, TenfootError)]
    by_game = games()
    books = (book for books in by_game.values() for book in books)
    openings = {book.name: contents_of(book.path).prose.partition("\n\n")[0] for book in books}
    return page(request, "shelf.html", games=by_game, openings=openings, faulty=faulty, own=BOOKS.files())


@router.get("/{book}")
def show_book(request: Request, book: str) -> Response:
    contents, tries = contents_of(book := shelved(book)), {}
    for question in contents.examples:
        with suppress(TenfootError):
            tries[address_of(question)] = question
    return page(request, "book.html", contents=contents, tries=tries, is_own=book in BOOKS.files())


@router.get("/{book}/{name}")
def show_rule(request: Request, desk: Desk, book: str, name: str) -> Response:
    program, query = load_rules([book := shelved(book)]), request.query_params
    try:
        rule = find_rule(program, name, book)
    except TenfootError as error:
        raise HTTPException(404, error.problem) from None
    # The form always sends its arguments, so only a plain link to the rule gets the book's suggestion.
    if not any(key.startswith(ARGUMENT) for key in query) and (example := example_for(book, rule.name)):
        query = QueryParams(f"{urlencode(fields_for(example), doseq=True)}&{query}")
    ticked = Ticked(query)
    work = desk.attempt(request, lambda: rules.task_for(asked_in(query, book, rule), query), str(query))
    return page(
        request,
        "rule.html",
        work.status,
        work=work,
        form=query,
        program=program,
        rule=rule,
        ticked=ticked,
        readings=_readings(book, rule.name, ticked),
        met=_rulings_met(program, rule),
        house_rules=house_rules_over(book),
        bestiaries=MONSTERS.files(),
        ways=ways_to_ask(rule, may_tune=True),
        example_aim=_example_aim(program, rule),
        to_print=_to_print(query, book, rule),
    )


def _example_aim(program: Program, rule: Rule) -> str:
    named = rule.result.choices or ()
    if outcome := next((each for each in named if each in program.game.losses), next(iter(named), "")):
        return f"{outcome}=10%"
    return {"bool": "yes=50%", "int": "mean=5"}.get(rule.result.kind, "")


def _to_print(query: Form, book: str, rule: Rule) -> str:
    """The handout of these books and rulings, with this question's odds."""
    ticked, odds, rulings = Ticked(query), None, {}
    with suppress(TenfootError):
        rulings = {key: text for key, text in ticked.ruling_fields([book]).items() if not ranges_in(text)}
        asked = asked_in(query, book, rule)
        odds = address_of(asked.question, asked.tries) if asked.how not in ("play", "tune") else None
    seed = text_in(query, "seed").strip() or None
    return address("/print", **{"with": [book, *ticked.books]}, **rulings, odds=odds, seed=seed)


def _readings(book: str, rule: str, ticked: Ticked) -> dict[str, Entry]:
    """The rule's prose under the form's rulings, in each book that has a version of it."""
    typed = ticked.named_rulings([book])
    readings: dict[str, Entry] = {}
    for each in (each for name in (book, *ticked.books) for each in load_rules([name]).books):
        try:
            contents = contents_of(each.path, that_apply(load_rules([each.path]), typed))
        except TenfootError:
            contents = contents_of(each.path)  # a range, or a slip that the answer will name
        for entry in contents.entries:
            if entry.rule.name == rule and entry.prose_and_tables:
                readings.setdefault(each.title or each.name, entry)
    return readings


def _rulings_met(program: Program, rule: Rule) -> set[str]:
    used = called_from(rule.key, program.rules).values()
    return {part.name for each in used for part in expressions_in(each.body) if isinstance(part, RulingValue)}
