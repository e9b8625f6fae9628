"""What only Tenfoot's own handouts write: a book's fields by name, which need no guessing, and small print.

A line of them is known by its form: labels in bold, or followed by a no-break space, with semicolons between.
"""

import re

from tenfoot.bestiary.columns import field_name
from tenfoot.bestiary.entries import Entry
from tenfoot.bestiary.lines import Line
from tenfoot.bestiary.markup import plain
from tenfoot.bestiary.vocabulary import OTHER_FIELDS

_STAT = re.compile(r"(?:\*\*([A-Z][\w ]*)\*\*\s|([A-Z][\w ]*)\u00a0)([^;]+)")


def is_printed(line: str) -> bool:
    """Others set their labels in bold too, but none starts with a game's health."""
    stats = line.rstrip().removesuffix(".").split("; ")
    is_ours = "\u00a0" in line or re.match(r"\*\*(?:Health|Strength)", line)
    return (
        bool(is_ours) and len(stats) > 1 and line.rstrip().endswith(".") and all(map(_STAT.fullmatch, stats))
    )


def take_printed(line: Line, entry: Entry) -> None:
    fields = entry.columns = {}
    for bold, label, written in _STAT.findall(line.place.text.rstrip().removesuffix(".")):
        name, value = field_name(plain(bold or label)), plain(written)
        if name == "traits":
            fields.update((field_name(trait), "yes") for trait in value.split(", "))
        else:
            fields[name] = value


def take_other_fields(text: str, entry: Entry) -> None:
    pairs = (each.rpartition(" ") for each in text.removeprefix(OTHER_FIELDS).strip(" .").split("; "))
    entry.columns = {**(entry.columns or {}), **{field_name(name): value for name, _, value in pairs if name}}
