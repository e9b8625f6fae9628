"""Books as text: the shelf, and one book's rules and rulings in prose."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tenfoot.errors import TenfootError, listed
from tenfoot.program.rulebook import Book, Feature, Rule, Setting
from tenfoot.program.types import NOTHING, Type
from tenfoot.program.values import Value, spell
from tenfoot.questions.books import Contents, Entry
from tenfoot.questions.question import Question, placeholders
from tenfoot.report.markup import escape, one_line
from tenfoot.report.wording import aligned, wrapped

FEATURE_HEADINGS = {"trait": "Traits", "spell": "Spells", "condition": "Conditions"}


def shelf_text(shelf: Mapping[str, Book | TenfootError]) -> str:
    rows = [
        [
            one_line(name),
            one_line(book.title),
            one_line(f"on {listed(book.builds_on)}") if book.builds_on else "",
        ]
        if isinstance(book, Book)
        else [one_line(name), one_line(f'Has mistakes: run "tenfoot check {name}"')]
        for name, book in shelf.items()
    ]
    return "\n".join([*aligned(rows, "<"), "", 'Read one with "tenfoot rules NAME".'])


def contents_text(contents: Contents) -> str:
    book = contents.book
    heading = f"{book.name}: {book.title}" if book.title else book.name
    blocks = [
        [*wrapped(heading), *(wrapped(f"Builds on {listed(book.builds_on)}.") if book.builds_on else [])],
        _paragraphs(contents.prose, ""),
        *(
            [f"  {line}" for line in _tries(question)]
            for question in contents.examples
            if question not in _own(contents)
        ),
        *(_entry(entry) for entry in contents.entries),
        list(_settings("Rulings, changed with --set NAME=VALUE:", contents.rulings, contents.values)),
        *(
            list(
                _settings(
                    f'Fields of a {name.lower()}, set as in "{name.lower()} (NAME=VALUE, FLAG)":', fields, {}
                )
            )
            for name, fields in contents.fields.items()
            if name != "Scene"
        ),
        *(list(_features(contents, kind)) for kind in FEATURE_HEADINGS),
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def usage(rule: Rule) -> str:
    """Such as "attack ATTACKER TARGET [BONUS]"."""
    return " ".join([rule.name, *placeholders(rule)])


def written_text(rule: Rule, written: str) -> str:
    """A rule as its book has it, and the start of a house rule that takes it over."""
    inputs = ", ".join(rule.inputs)
    start = [
        f'builds_on("{rule.book}")',
        "",
        "@replaces",
        f"def {rule.name}({inputs}):",
        f"    {'' if rule.result == NOTHING else 'return '}usual({inputs})",
    ]
    written_out = _shown("As it is written:", written.split("\n"))
    return f"{written_out}\n\n{_shown('To change it, start a house rule with:', start)}"


def feature_text(contents: Contents, feature: Feature, written: str) -> str:
    said = _features(replace(contents, features=(feature,)), feature.kind)
    return "\n".join([*said, "", _shown("As it is written:", written.split("\n"))])


def _shown(heading: str, lines: Sequence[str]) -> str:
    return "\n".join([heading, "", *(escape(f"  {line}").rstrip() for line in lines)])


def _features(contents: Contents, kind: str) -> Iterator[str]:
    if features := [feature for feature in contents.features if feature.kind == kind]:
        yield f"{FEATURE_HEADINGS[kind]}:"
    for feature in features:
        numbers = ", ".join(f"{each.name}={spell(each.default)}" for each in contents.numbers_of(feature))
        said = f"{feature.name}: {feature.prose}" + f" ({numbers})" * bool(numbers)
        yield from (f"  {line}" for line in wrapped(said, "  ", 78))


def _own(contents: Contents) -> list[Question | None]:
    return [entry.example for entry in contents.entries]


def _entry(entry: Entry) -> list[str]:
    rule = entry.rule
    takes = "; ".join(
        f"{p.name.upper()} is {p.type}{'' if p.required else f' ({spell(p.default)} if left out)'}"
        for p in rule.parameters
    )
    facts = " ".join(
        [f"{takes}." if takes else "", "" if rule.result == NOTHING else f"Gives {rule.result}."]
    )
    return [
        one_line(usage(rule) + (f"  (replaces the rule in {entry.replaces})" if entry.replaces else "")),
        *_paragraphs(entry.prose, "  "),
        *_paragraphs(facts, "  "),
        *(f"  {line}" for line in (_tries(entry.example, rule.result) if entry.example else ())),
    ]


def _tries(question: Question, result: Type | None = None) -> list[str]:
    has_odds = result is None or result.kind not in ("list", "dice", "nothing")
    return [one_line(f"Try: tenfoot {'odds' if has_odds else 'play'} {question}")]


def _paragraphs(prose: str, indent: str) -> list[str]:
    """Refilled to the terminal's width. The items of a list stay on their own lines."""
    pieces = re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.)\s)", prose)
    return [indent + line for piece in pieces for line in wrapped(piece, width=80 - len(indent))]


def _settings(heading: str, settings: Sequence[Setting], values: Mapping[str, Value]) -> Iterator[str]:
    if settings:
        yield heading
    for setting in settings:
        choices = f" (one of: {', '.join(setting.type.choices)})" if setting.type.choices else ""
        value = spell(values.get(setting.name, setting.default))
        first, *rest = wrapped(
            f"{setting.name}={value}{choices}{': ' if setting.prose else ''}{setting.prose}", "  ", 78
        )
        yield from (f"  {line}" for line in (first, *rest))
