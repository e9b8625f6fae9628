"""What a book holds, for a reader: its rules in prose, its rulings, and a question to try on each rule."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tenfoot.books.tables_in_prose import filled_in_prose, tables_used
from tenfoot.casting.plurals import plural
from tenfoot.casting.question import Question
from tenfoot.casting.roster import Roster, stock_blocks
from tenfoot.casting.rulings import settle_rulings
from tenfoot.errors import Fault, FaultsError, TenfootError
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource, shelved_books
from tenfoot.program.rulebook import Book, Feature, Parameter, Program, Rule, Setting
from tenfoot.program.values import Value

_TRY = re.compile(r"^\s*Try:[ \t]*(.*)$\n?", re.M)
_ASIDE = re.compile(r"\(([^()]*)\)")


@frozen
class Entry:
    """A rule as its reader meets it."""

    rule: Rule
    prose: str
    """With the rulings filled in."""
    replaces: str | None
    """The book whose rule it takes over."""
    example: Question | None
    is_aside: bool
    """Whether its description is all in brackets, which marks it as for rule writers and not players."""
    tables: tuple[str, ...] = ()
    """Those that it uses and its prose does not show, in Markdown."""

    @property
    def prose_and_tables(self) -> str:
        return "\n\n".join((self.prose, *self.tables))


@frozen
class Contents:
    program: Program
    book: Book
    prose: str
    """What follows the title."""
    entries: tuple[Entry, ...]
    rulings: tuple[Setting, ...]
    values: Mapping[str, Value]
    """The value of every ruling."""
    fields: Mapping[str, Sequence[Setting]]
    """The public fields that the book adds to each class."""
    examples: tuple[Question, ...]
    """The questions that the book's own "Try:" lines name."""
    features: tuple[Feature, ...] = ()
    """Its traits, spells and conditions. Their fields are not among `fields`."""

    def numbers_of(self, feature: Feature) -> list[Setting]:
        settings = self.program.classes[self.program.creature_class or "Scene"]
        return [
            settings[name] for name in feature.fields if not name.startswith("_") and feature.kind == "trait"
        ]


def contents_of(source: BookSource, rulings: Mapping[str, str] | None = None) -> Contents:
    program = load_rules([source])
    book, values = program.books[-1], settle_rulings(program, rulings or {})
    known = {name: value for below in program.books for name, value in below.constants.items()} | values

    def prose(text: str) -> str:
        return filled_in_prose(_TRY.sub("", text), known)

    its_own = (rule for rule in program.rules.values() if rule.book == book.name)
    written = (rule for rule in its_own if not rule.part or (rule.is_an_addition and rule.prose))
    own = sorted((rule for rule in written if not rule.name.startswith("_")), key=program.position)
    tried = [question_in(source, line) for line in _TRY.findall(book.prose)]
    by_rule = {
        rule: [question_in(source, f"{rule.name} {line}") for line in _TRY.findall(rule.prose)]
        for rule in own
    }
    entries = tuple(
        Entry(
            rule,
            aside[1] if aside else prose(rule.prose),
            rule.replaces and program.rules[rule.replaces].book,
            next(iter(by_rule[rule]), None) or (None if rule.part else _made_up(source, program, rule)),
            bool(aside),
            tables_used(rule, program, known),
        )
        for rule in own
        for aside in [_ASIDE.fullmatch(prose(rule.prose))]
    )
    features = tuple(
        replace(each, prose=prose(each.prose)) for each in program.features if each.book == book.name
    )
    fields = {
        name: added
        for name, settings in program.classes.items()
        if (
            added := [
                f
                for f in settings.values()
                if f.book == book.name and not f.name.startswith("_") and f.name not in program.feature_of
            ]
        )
    }
    own_rulings = tuple(ruling for ruling in program.rulings.values() if ruling.book == book.name)
    examples = (*tried, *(question for questions in by_rule.values() for question in questions))
    return Contents(
        program,
        book,
        prose(book.prose.partition("\n")[2]),
        entries,
        own_rulings,
        values,
        fields,
        examples,
        features,
    )


def plain_prose(text: str, known: Mapping[str, Value]) -> str:
    """A description on one line, without its brackets, questions or tables."""
    said = " ".join(filled_in_prose(_TRY.sub("", text), known).partition("\n\n")[0].split())
    return aside[1] if (aside := _ASIDE.fullmatch(said)) else said


def shelf() -> dict[str, Book | TenfootError]:
    """Every book that can be named from anywhere, or what is wrong with it."""
    found: dict[str, Book | TenfootError] = {}
    for path in shelved_books().values():
        try:
            found[path.stem] = load_rules([path]).books[-1]
        except TenfootError as error:
            found[path.stem] = error
    return found


def check_book(source: BookSource) -> list[Fault]:
    """Every mistake in a book, in those it builds on, and in their stock creatures."""
    try:
        program = load_rules([source])
        if program.creature_class and program.books[-1].path.with_suffix(".csv").is_file():
            roster = Roster(program, settle_rulings(program, {}), ())
            for block in stock_blocks(program):
                roster.record(program.creature_class, block)
    except FaultsError as error:
        return list(error.faults)
    return []


def question_in(source: BookSource, line: str) -> Question:
    """A "Try:" line: a rule's name and its arguments, with any --set RULING=VALUE."""
    rulings = dict(re.findall(r'--set\s+"?([\w.-]+)=([^"\s]+)"?', line))
    words = [
        quoted or bare for quoted, bare in re.findall(r'"([^"]*)"|(\S+)', re.sub(r"--set\s+\S+", "", line))
    ]
    return Question(source, words[0] if words else "", tuple(words[1:]), rulings=rulings)


def as_a_try_line(question: Question) -> str:
    arguments = (f'"{argument}"' for argument in question.arguments)
    rulings = (f"--set {name}={value.replace(' ', '_')}" for name, value in question.rulings.items())
    return " ".join([question.rule, *arguments, *rulings])


def _made_up(source: BookSource, program: Program, rule: Rule) -> Question | None:
    if rule.name == program.game.fill_in:
        return None
    needed = [parameter for parameter in rule.parameters if parameter.required]
    if any(parameter.type.is_nested or parameter.type.kind == "tuple" for parameter in needed):
        return None
    return Question(source, rule.name, tuple(_sample_argument(program, parameter) for parameter in needed))


def _sample_argument(program: Program, parameter: Parameter) -> str:
    holds = parameter.type.item if parameter.type.kind == "list" else parameter.type
    if holds.kind != "record":
        samples = {"int": "3", "bool": "yes", "dice": "d6"}
        return holds.choices[0] if holds.choices else samples.get(holds.kind, "text")
    yardstick = program.game.yardstick
    name = yardstick if yardstick and holds.record == program.creature_class else holds.record.lower()
    return f"2 {plural(name) if name[-1].isalpha() else name}" if parameter.type.kind == "list" else name
