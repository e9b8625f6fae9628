"""A stat block from one of Tenfoot's own handouts, whose labels are a book's fields and need no guessing.

It is known by its form: labels in bold, or followed by a no-break space, with semicolons between the stats.
"""

import re

from tenfoot.bestiary.attacks import read_attacks
from tenfoot.bestiary.columns import field_name
from tenfoot.bestiary.entries import Entry, Stat
from tenfoot.bestiary.lines import Line
from tenfoot.bestiary.markup import plain

LEFT_OUT = "Special (in no odds):"

_STAT = re.compile(r"(?:\*\*([A-Z][\w ]*)\*\*\s|([A-Z][\w ]*)\u00a0)([^;]+)")
_FAMILY = re.compile(r"[a-z]+\s\S+(?:, [a-z ]+\s\S+){2,}")


def is_printed(line: str) -> bool:
    """Others set their labels in bold too, but none spells out Hit dice, or a game's health, as the first."""
    stats = line.rstrip().removesuffix(".").split("; ")
    is_ours = "\u00a0" in line or re.match(r"\*\*(?:Hit dice\*\* \d+d\d|Health|Strength)", line)
    return (
        bool(is_ours) and len(stats) > 1 and line.rstrip().endswith(".") and all(map(_STAT.fullmatch, stats))
    )


def take_printed(line: Line, entry: Entry) -> None:
    fields = entry.columns = {}
    for bold, label, written in _STAT.findall(line.place.text.rstrip().removesuffix(".")):
        name, value = field_name(plain(bold or label)), plain(written)
        if name == "traits":
            fields.update((field_name(trait), "yes") for trait in value.split(", "))
        elif name == "attacks" and " " in value:
            entry.stats[name] = Stat("Attacks", value, line.place)
            read_attacks(entry)
        elif _FAMILY.fullmatch(value):  # As in "Save class fighter, level 6, death 10".
            members = (member.rpartition(" ") for member in value.split(", "))
            fields.update((field_name(f"{name} {member}"), part) for member, _, part in members)
        else:
            fields[name] = value
