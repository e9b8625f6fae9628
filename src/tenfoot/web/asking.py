"""A question about a rule as the page holds it: read from a form, and written as an address."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from starlette.datastructures import QueryParams

from tenfoot.bench.answering import Asked, How
from tenfoot.bench.tries import Tried, as_one, books_in, changes_in, rulings_in
from tenfoot.books.contents import contents_of
from tenfoot.casting.question import Question, arguments_by_name, find_rule
from tenfoot.casting.rulings import full_name, that_apply
from tenfoot.errors import TenfootError
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING
from tenfoot.program.values import spell
from tenfoot.web.books import Ticked, ruling_key, shelved
from tenfoot.web.kept import MONSTERS
from tenfoot.web.pages import DRAWN_SEED, Form, address, number_in, seed_in, text_in, texts_in

MOST_RUNS = 100_000_000
ARGUMENT = "argument."
"""Starts the name of each argument's field. Alone, it is the field of a rule that takes none."""


def ways_to_ask(rule: Rule, may_tune: bool = False) -> Sequence[How]:
    """The usual way comes first."""
    if not rule.result.has_odds:
        return ("play",)
    ways: list[How] = ["play", "odds", "playtest"] if rule.result == NOTHING else ["odds", "playtest", "play"]
    return [*ways, "tune"] if may_tune else ways


def asked_in(form: Form, book: str, rule: Rule) -> Asked:
    """The question of a rule's own page."""
    ticked, effort = Ticked(form), effort_in(form, Question(book, rule.name), rule, may_tune=True)
    may_compare = effort.how not in ("play", "tune")
    tried = [each for each in ticked.books if ticked.compares(each) and may_compare]
    laid = [each for each in ticked.books if each not in tried]
    comparable = {each.name for each in load_rules([book, *laid]).books if may_compare}
    rulings: dict[str, str] = {}
    for (owner, name), text in ticked.rulings([book]).items():
        written = ticked.short_name(owner, name, [book])
        if owner in comparable and ticked.compares(f"{owner}.{name}"):
            tried.append(f"{written}={text}")
        else:
            rulings[written] = text
    question = replace(effort.question, books=tuple(laid), rulings=rulings)
    tries = (as_one(tried),) if tried and "together" in form else tuple(tried)
    asked = replace(effort, question=question, tries=tries, order_by=text_in(form, "order_by") * bool(tries))
    return _aimed(asked, form) if asked.how == "tune" else asked


def _aimed(asked: Asked, form: Form) -> Asked:
    """Another question is given by its address, and dice as they are typed."""
    like = text_in(form, "like").strip()
    link = urlsplit(like) if "/rules/" in like else None
    other = asked_behind(f"{link.path[link.path.find('/rules/') :]}?{link.query}").question if link else like
    return replace(asked, want=text_in(form, "want"), like=other or None)


def effort_in(form: Form, question: Question, rule: Rule, may_tune: bool = False) -> Asked:
    """A question with the form's arguments and bestiaries, and how it is to be answered."""
    ways, typed = ways_to_ask(rule, may_tune), arguments_in(form, rule)
    in_order = [parameter.name for parameter in rule.parameters[: len(typed)]] == list(typed)
    return Asked(
        replace(
            question,
            arguments=tuple(text if in_order else f"{name}={text}" for name, text in typed.items()),
            monsters=(*question.monsters, *bestiaries_in(form)),
        ),
        how=next((way for way in ways if way == form.get("how")), ways[0]),
        runs=number_in(form, "runs", 1, MOST_RUNS),
        seed=seed_in(form),
    )


def example_in_form(form: Form) -> tuple[int, str] | None:
    """A variant and one of its outcomes, to narrate."""
    variant, _, outcome = text_in(form, "example").partition(":")
    return (int(variant), outcome) if variant.isdecimal() and len(variant) < 4 else None


def seed_field_in(form: Form) -> str:
    """What holds the seed in an address: "seed" if the reader typed it."""
    return "seed" if text_in(form, "seed").strip() else DRAWN_SEED


def arguments_in(form: Form, rule: Rule) -> dict[str, str]:
    typed = {p.name: text_in(form, ARGUMENT + p.name).strip() for p in rule.parameters}
    usual = {p.name: spell(p.default) for p in rule.parameters if not p.required}
    return {name: text for name, text in typed.items() if text not in ("", usual.get(name))}


def bestiaries_in(form: Form) -> list[Path]:
    return [MONSTERS.find(name) for name in texts_in(form, "monsters")]


def example_for(book: BookSource, rule: str) -> Question | None:
    """The question to start from: that of the topmost book to suggest one for this rule."""
    beneath = [each.path for each in load_rules([book]).books[-2::-1]]
    for contents in map(contents_of, (book, *beneath)):
        made_up = (entry.example for entry in contents.entries if entry.example and not entry.replaces)
        if found := next((q for q in (*contents.examples, *made_up) if q.rule == rule), None):
            return replace(found, book=book)
    return None


def fields_for(question: Question, tries: Sequence[Tried] = ()) -> dict[str, str | list[str]]:
    """What the form of a rule's page holds for this question."""
    program = question.program()
    rule = find_rule(program, question.rule, str(question.book))
    books = [str(book) for variant in tries for book in books_in(variant)]
    tried = {name: text for variant in tries for name, text in rulings_in(variant).items()}
    programs = [program, *(load_rules([book]) for book in books)]
    ruled, compared = (
        [(each.rulings[name], text) for each in programs for name, text in that_apply(each, typed).items()]
        for typed in (question.rulings, tried)
    )
    try:
        arguments: Mapping[str, str] = arguments_by_name(question, rule, program)
    except TenfootError:
        arguments = {}  # a faulty "Try:" line leaves the form empty
    return {
        **({ARGUMENT + name: text for name, text in arguments.items()} or {ARGUMENT: ""}),
        "with": [*map(str, question.books), *books],
        **{ruling_key(ruling): text for ruling, text in (*ruled, *compared)},
        "try": [*books, *dict.fromkeys(full_name(ruling) for ruling, _ in compared)],
        "together": ["on"] * any(changes_in(variant)[1:] for variant in tries),
        "monsters": [path.stem for path in question.monsters],
    }


def form_for(question: Question | None) -> Form:
    return QueryParams(urlencode(fields_for(question) if question else {}, doseq=True))


def address_of(question: Question, tries: Sequence[Tried] = (), **more: object) -> str:
    return address("/rules", str(question.book), question.rule, **fields_for(question, tries), **more)


def asked_behind(link: str) -> Asked:
    """The question that `address_of` gave this address to."""
    path, _, query = link.partition("?")
    book, _, rule = map(unquote, path.removeprefix("/rules/").partition("/"))
    found = find_rule(load_rules([book := shelved(book)]), rule, book)
    # A question that another is tuned to is asked as it stands.
    fields = [(name, text) for name, text in parse_qsl(query, keep_blank_values=True) if name != "like"]
    return asked_in(QueryParams(fields), book, found)
