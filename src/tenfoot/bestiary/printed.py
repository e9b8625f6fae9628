"""A stat block from one of Tenfoot's own handouts, whose labels are a book's fields and need no guessing.

It is known by the no-break space between each label and its value.
"""

import re

from tenfoot.bestiary.attacks import read_attacks
from tenfoot.bestiary.columns import field_name
from tenfoot.bestiary.entries import Entry, Stat
from tenfoot.bestiary.lines import Line
from tenfoot.bestiary.markup import plain

_STAT = r"[*_]*[A-Z][\w ]*[*_]*\u00a0[^;]+"


def is_printed(line: str) -> bool:
    return "\u00a0" in line and bool(re.fullmatch(rf"{_STAT}(?:; {_STAT})+\.\s*", line))


def take_printed(line: Line, entry: Entry) -> None:
    fields = entry.columns = {}
    for stat in line.place.text.rstrip().removesuffix(".").split("; "):
        label, value = stat.split("\u00a0", 1)
        name = field_name(plain(label))
        if name == "traits":
            fields.update((field_name(trait), "yes") for trait in plain(value).split(", "))
        elif name == "attacks" and " " in value:
            entry.stats[name] = Stat("Attacks", plain(value), line.place)
            read_attacks(entry)
        elif "\u00a0" in value:  # As in "Save class fighter, level 6".
            members = (member.partition("\u00a0") for member in value.split(", "))
            fields.update((field_name(f"{name} {member}"), plain(part)) for member, _, part in members)
        else:
            fields[name] = plain(value)
