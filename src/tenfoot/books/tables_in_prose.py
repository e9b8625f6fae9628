"""Puts a book's rulings, constants and tables into its prose, which is Markdown."""

import re
from collections.abc import Mapping, Sequence

from tenfoot.document.names import as_heading, capitalised, in_words
from tenfoot.program.instructions import Call
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.values import Entries, KeyedTable, Value, WrittenTable, spell
from tenfoot.program.walking import walk

_LONGEST_LIST_IN_A_SENTENCE = 3
_MENTION = re.compile(r"\{(\w+)(?::\+)?\}")


def filled_in_prose(text: str, known: Mapping[str, Value]) -> str:
    """A table that is named in a sentence follows that sentence's paragraph."""
    paragraphs = []
    for paragraph in re.split(r"\n\s*\n(?=\S)", text.strip()):
        tables = {
            name: table
            for name in _MENTION.findall(paragraph)
            if (table := as_a_table(name, known.get(name)))
        }
        if not (tables and _MENTION.fullmatch(paragraph)):
            paragraphs.append(_MENTION.sub(lambda found: _in_place_of(found, known), paragraph))
        paragraphs += tables.values()
    return "\n\n".join(paragraphs)


def _in_place_of(mention: re.Match[str], known: Mapping[str, Value]) -> str:
    if mention[1] not in known:
        return mention[0]
    said = in_a_sentence(mention[1], known[mention[1]])
    return f"+{said}" if mention[0].endswith("+}") and not said.startswith("-") else said


def in_a_sentence(name: str, value: Value) -> str:
    if as_a_table(name, value):
        return f"the {in_words(name.lower())} table"
    return _listed(value)


def _listed(value: Value) -> str:
    return ", ".join(map(spell, value)) if type(value) is tuple and value else spell(value)


def as_a_table(name: str, value: Value) -> str:
    """A table, or a long list, under its name. Any other value gives nothing."""
    if isinstance(value, WrittenTable | KeyedTable):
        rows: Sequence[Sequence[str]] = value.as_written
    elif isinstance(value, Entries):
        rows = [
            ("", as_heading(name.lower())),
            *((spell(key), _listed(each)) for key, each in zip(*value, strict=True)),
        ]
    elif type(value) is tuple and len(value) > _LONGEST_LIST_IN_A_SENTENCE:
        rows = [
            ("Place", as_heading(name.lower())),
            *((_ordinal(n), _listed(each)) for n, each in enumerate(value, 1)),
        ]
    else:
        return ""
    lines = (
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
        for row in (map(capitalised, rows[0]), *rows[1:])
    )
    return f"*{as_heading(name.lower())}*\n\n" + "\n".join(lines)


def tables_used(rule: Rule, program: Program, known: Mapping[str, Value]) -> tuple[str, ...]:
    """By the rule, or by a private one that it calls."""
    rules = [rule]
    for each in rules:
        called = (program.rules[step.rule] for step in walk(each.body) if isinstance(step, Call))
        rules += (helper for helper in called if helper.name.startswith("_") and helper not in rules)
    names = dict.fromkeys(
        name
        for each in rules
        for name in each.constants
        if f"{{{name}}}" not in rule.prose and name[0] != "_"
    )
    return tuple(filter(None, (as_a_table(name, known.get(name)) for name in names)))


def _ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"
