"""The shelf, and one book's rules and rulings, as the command line shows them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tenfoot.books.contents import Contents, Entry, contents_of
from tenfoot.books.recipes import Group
from tenfoot.casting.question import Question, find_rule, placeholders
from tenfoot.casting.typed import matching
from tenfoot.document.blocks import Block, Document, Grid, Heading, Paragraph, Story, Together
from tenfoot.document.escaping import one_line
from tenfoot.document.names import as_heading
from tenfoot.document.prose import prose
from tenfoot.errors import TenfootError, listed
from tenfoot.language.layering import written_out
from tenfoot.language.shelf import shelved_books
from tenfoot.program.rulebook import Book, Feature, Setting
from tenfoot.program.types import NOTHING, Type
from tenfoot.program.values import Value, spell

FEATURE_HEADINGS = {"trait": "Traits", "spell": "Spells", "condition": "Conditions"}


def present_shelf(shelf: Mapping[str, Book | TenfootError]) -> Document:
    rows = [
        [name, book.title, f"on {listed(book.builds_on)}" if book.builds_on else ""]
        if isinstance(book, Book)
        else [name, f'Has mistakes: run "tenfoot check {name}"', ""]
        for name, book in shelf.items()
    ]
    recipes = (
        'Read one with "tenfoot rules NAME". "tenfoot new" lists the recipes for house rules of your own.'
    )
    return Document("", [Grid([], rows, "<"), Paragraph(recipes)])


def present_recipes(groups: Sequence[Group]) -> Document:
    each = (
        Together(
            [
                Heading(group.title),
                *(Paragraph(f"{r.name}: {r.title}. {r.about}", "entry") for r in group.recipes),
            ]
        )
        for group in groups
    )
    how = 'Read one with "tenfoot rules NAME", and make it your own with "tenfoot new --from NAME".'
    return Document("", [*each, Paragraph(how)])


def what_players_read(contents: Contents) -> list[Block]:
    """All that a house rule's book says of its rules, additions, traits and spells."""
    texts = [
        *(entry.prose_and_tables for entry in contents.entries if not entry.is_aside),
        *(f"**{as_heading(each.name)}.** {each.prose}" for each in contents.features),
    ]
    return [block for text in texts for block in prose(text)]


def present_book(contents: Contents) -> Document:
    book, own = contents.book, [entry.example for entry in contents.entries]
    body = [
        *prose(contents.prose),
        Story([_try(question) for question in contents.examples if question not in own], "code"),
        *map(_entry, contents.entries),
        *_settings("Rulings, changed with --set NAME=VALUE:", contents.rulings, contents.values),
    ]
    for name, fields in contents.fields.items():
        heading = f'Fields of a {name.lower()}, set as in "{name.lower()} (NAME=VALUE, FLAG)":'
        body += _settings(heading, fields if name != "Scene" else (), {})
    for kind in FEATURE_HEADINGS:
        body += _features(contents, [feature for feature in contents.features if feature.kind == kind])
    opening = [Paragraph(f"Builds on {listed(book.builds_on)}.")] if book.builds_on else []
    return Document(f"{book.name}: {book.title}" if book.title else book.name, body, opening=opening)


def present_one_rule(contents: Contents, wanted: str) -> Document:
    """A rule, a trait or a spell as its book has it, and for a rule the start of its replacement."""
    features, program = {feature.name: feature for feature in contents.features}, contents.program
    if not matching(wanted, program.in_force) and (known := matching(wanted, features)):
        written = written_out(contents.book.path, features[known].place)
        return Document("", [*_features(contents, [features[known]]), *_code("As it is written:", written)])
    rule = program.as_written(find_rule(program, wanted, contents.book.name))
    if rule.book != contents.book.name:
        path = next(below.path for below in program.books if below.name == rule.book)
        contents = contents_of(rule.book if rule.book in shelved_books() else path)
    entries = tuple(entry for entry in contents.entries if entry.rule.name == rule.name)
    alone = present_book(
        replace(contents, prose="", entries=entries, rulings=(), fields={}, examples=(), features=())
    )
    inputs, gives = ", ".join(rule.inputs), "" if rule.result == NOTHING else "return "
    start = f'builds_on("{rule.book}")\n\n@replaces\ndef {rule.name}({inputs}):\n    {gives}usual({inputs})'
    written = written_out(contents.book.path, rule.place)
    return replace(
        alone,
        body=[
            *alone.body,
            *_code("As it is written:", written),
            *_code("To change it, start a house rule with:", start),
        ],
    )


def _code(heading: str, text: str) -> list[Block]:
    return [Paragraph(heading), Story([f"  {line}" for line in text.split("\n")], "code")]


def _features(contents: Contents, features: Sequence[Feature]) -> list[Block]:
    said = []
    for feature in features:
        numbers = ", ".join(f"{each.name}={spell(each.default)}" for each in contents.numbers_of(feature))
        said.append(Paragraph(f"{feature.name}: {feature.prose}" + f" ({numbers})" * bool(numbers), "entry"))
    return [Together([Heading(f"{FEATURE_HEADINGS[features[0].kind]}:"), *said])] if said else []


def _entry(entry: Entry) -> Together:
    rule = entry.rule
    takes = "; ".join(
        f"{p.name.upper()} is {p.type}{'' if p.required else f' ({spell(p.default)} if left out)'}"
        for p in rule.parameters
    )
    facts = " ".join(
        [f"{takes}." if takes else "", "" if rule.result == NOTHING else f"Gives {rule.result}."]
    )
    usage = " ".join([rule.name, *placeholders(rule)]) + (
        f" (replaces the rule in {entry.replaces})" if entry.replaces else ""
    )
    tries = [_try(entry.example, rule.result)] if entry.example else []
    return Together(
        [Heading(usage), *prose(entry.prose_and_tables), Paragraph(facts.strip()), Story(tries, "code")]
    )


def _try(question: Question, result: Type | None = None) -> str:
    has_odds = result is None or (result.has_odds and result.kind != "nothing")
    return one_line(f"Try: tenfoot {'odds' if has_odds else 'play'} {question}")


def _settings(heading: str, settings: Sequence[Setting], values: Mapping[str, Value]) -> list[Block]:
    said = []
    for setting in settings:
        choices = f" (one of: {', '.join(setting.type.choices)})" if setting.type.choices else ""
        choices += f" ({setting.range})" if setting.range else ""
        value = spell(values.get(setting.name, setting.default))
        said.append(
            Paragraph(
                f"{setting.name}={value}{choices}{': ' if setting.prose else ''}{setting.prose}", "entry"
            )
        )
    return [Together([Heading(heading), *said])] if said else []
