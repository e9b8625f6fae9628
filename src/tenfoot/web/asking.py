"""A question about a rule as the page holds it: read from a form, and written as an address."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from starlette.datastructures import QueryParams

from tenfoot.errors import TenfootError
from tenfoot.language.layering import BookSource, load_rules
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING
from tenfoot.program.values import spell
from tenfoot.questions.books import contents_of
from tenfoot.questions.comparing import each_try, pose_variants, tried_ruling
from tenfoot.questions.question import Posed, Question, arguments_by_name, find_rule, pose
from tenfoot.questions.rulings import full_name, that_apply
from tenfoot.web.books import Ticked, ruling_key, shelved
from tenfoot.web.kept import MONSTERS
from tenfoot.web.pages import DRAWN_SEED, Form, address, number_in, seed_in, text_in, texts_in

How = Literal["odds", "playtest", "play"]
MOST_RUNS = 100_000_000
ARGUMENT = "argument."
"""Starts the name of each argument's field. Alone, it is the field of a rule that takes none."""


@dataclass(frozen=True)
class Asked:
    question: Question
    tries: tuple[BookSource, ...] = ()
    rival: BookSource | None = None
    """A book whose rule of the same name is compared with the question's."""
    how: How = "odds"
    runs: int | None = None
    seed: int = 0
    seed_field: str = DRAWN_SEED
    """What holds the seed in an address: "seed" if the reader typed it."""
    example: tuple[int, str] | None = None
    """A variant and one of its outcomes, to narrate."""

    def variants(self) -> list[Posed]:
        if self.rival is None:
            return pose_variants(self.question, each_try(self.tries)) if self.tries else [pose(self.question)]
        both = [self.question, replace(self.question, book=self.rival)]
        fields = {name for each in both for fields in each.program().classes.values() for name in fields}
        return [pose(each, ignored=fields) for each in both]


def ways_to_ask(rule: Rule) -> Sequence[How]:
    """The usual way comes first."""
    if rule.result.kind in ("list", "dice"):
        return ("play",)
    return ("play", "odds", "playtest") if rule.result == NOTHING else ("odds", "playtest", "play")


def asked_in(form: Form, book: str, rule: Rule) -> Asked:
    """The question of a rule's own page."""
    ticked, effort = Ticked(form), effort_in(form, Question(book, rule.name), rule)
    tried = [each for each in ticked.books if ticked.compares(each) and effort.how != "play"]
    laid = [each for each in ticked.books if each not in tried]
    comparable = {each.name for each in load_rules([book, *laid]).books if effort.how != "play"}
    rulings: dict[str, str] = {}
    for (owner, name), text in ticked.rulings([book]).items():
        written = ticked.short_name(owner, name, [book])
        if owner in comparable and ticked.compares(f"{owner}.{name}"):
            tried.append(f"{written}={text}")
        else:
            rulings[written] = text
    question = replace(effort.question, books=tuple(laid), rulings=rulings)
    return replace(effort, question=question, tries=tuple(tried))


def effort_in(form: Form, question: Question, rule: Rule) -> Asked:
    """A question with the form's arguments and bestiaries, and how it is to be answered."""
    ways, typed = ways_to_ask(rule), arguments_in(form, rule)
    variant, _, outcome = text_in(form, "example").partition(":")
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
        seed_field="seed" if text_in(form, "seed").strip() else DRAWN_SEED,
        example=(int(variant), outcome) if variant.isdecimal() and len(variant) < 4 else None,
    )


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


def fields_for(question: Question, tries: Sequence[BookSource] = ()) -> dict[str, str | list[str]]:
    """What the form of a rule's page holds for this question."""
    program = question.program()
    rule = find_rule(program, question.rule, str(question.book))
    books = [str(tried) for tried in tries if not tried_ruling(tried)]
    tried = dict(filter(None, map(tried_ruling, tries)))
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
        "monsters": [path.stem for path in question.monsters],
    }


def address_of(question: Question, tries: Sequence[BookSource] = (), **more: object) -> str:
    return address("/rules", str(question.book), question.rule, **fields_for(question, tries), **more)


def question_behind(link: str) -> Question:
    """The question that `address_of` gave this address to."""
    path, _, query = link.partition("?")
    book, _, rule = map(unquote, path.removeprefix("/rules/").partition("/"))
    found = find_rule(load_rules([book := shelved(book)]), rule, book)
    return asked_in(QueryParams(query), book, found).question
