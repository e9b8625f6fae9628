"""Which way an armour class runs, and its descending value.

A pair such as `7 [12]` speaks for itself. A bare number goes by the user's word, or else by its size: with no
armour a creature has 9 descending or 10 ascending, and few are worse off than that.
"""

import re
from collections.abc import Iterable
from typing import Literal

from tenfoot.bestiary.blocks import Ability
from tenfoot.bestiary.dialects import descending
from tenfoot.bestiary.entries import Entry, Stat, UnreadableError, stat_labelled, unreadable
from tenfoot.frozen import frozen
from tenfoot.notes import Note
from tenfoot.remedies import SayWhichArmour

Direction = Literal["ascending", "descending"]

_VALUE = re.compile(
    r"(?P<first>-?\d{1,2})(?: ?(?P<mark>[\[(/]) ?(?:aac )?(?P<second>-?\d{1,2})(?(mark)(?: ?[\])])?))?"
    r"\**(?![^ ,;(\[/])",
    re.IGNORECASE,
)
_BASIC_FANTASY_NOTES = {"(m)": "harmed only by magic", "(s)": "harmed only by silver or magic"}


class UnclearError(UnreadableError):
    """An armour class could be read in two ways, which would make two very different creatures."""


@frozen
class Evidence:
    """What a whole file shows about its armour classes."""

    told: Direction | None
    lowest: int
    highest: int
    """Of the bare numbers, or 10 where there are none."""
    has_thac0: bool


def direction_in_name(file_name: str) -> Direction | None:
    """A file called "orcs ascending AC" carries the user's word with it."""
    named = re.search(r"(?i)(a|de)scending[ _-]ac$", file_name)
    return None if named is None else "ascending" if named[1] in "aA" else "descending"


def gather_evidence(entries: Iterable[Entry], told: Direction | None) -> Evidence:
    bare, has_thac0 = [10], False
    for entry in entries:
        has_thac0 = has_thac0 or "thac0" in entry.stats
        if (value := _VALUE.match(entry.value("ac"))) and not _is_pair(value):
            bare.append(int(value["first"]))
    return Evidence(told, min(bare), max(bare), has_thac0)


def _is_pair(value: re.Match[str]) -> bool:
    """Whether the two numbers are one armour class written both ways, not armoured and unarmoured."""
    if value["second"] is None:
        return False
    both = int(value["first"]), int(value["second"])
    return sum(both) in (19, 20) or (value["mark"] == "[" and min(both) < 10 < max(both))


def read_armour_class(stat: Stat, entry: Entry, evidence: Evidence) -> str:
    """Set `ac`, and return the text that follows the value."""
    if re.fullmatch(r"[A-Za-z]+(?: [a-z]+)+", stat.value):
        return f"({stat.value})"  # Such as "Always hit", which a book may know.
    if not (value := _VALUE.match(stat.value)):
        raise unreadable(stat, "an armour class", "AC 5 or AC 5 [14]")
    number, rest = int(value["first"]), stat.value[value.end("first") :].lstrip("*")
    if re.fullmatch(r"(?: ?\(\w+\))?(?: -?\d\d?(?: ?\(\w+\))?)+", rest):
        fix = "Give each creature a block of its own, or part the columns with tabs."
        raise UnclearError("has several armour classes side by side", fix, stat)
    if _is_pair(value):
        first, second, rest = number, int(value["second"]), stat.value[value.end() :]
        number = first if (first, second) == (10, 9) else min(first, second)
        if first + second not in (19, 20):
            entry.assumed.append(f"The halves of AC {first} [{second}] disagree, so {number} is used.")
    elif "ac" not in entry.fields:
        number = _descending(number, stat, entry, evidence)
    entry.fields.setdefault("ac", str(number))
    if note := _BASIC_FANTASY_NOTES.get(rest.strip()):
        entry.abilities.append(Ability(note))
    return "" if note else rest


def _descending(number: int, stat: Stat, entry: Entry, evidence: Evidence) -> int:
    key, turned = stat_labelled(stat.label), descending(number, entry)
    if key in ("ascending_ac", "descending_ac") or "ascending_ac" in entry.stats:
        return turned if key == "ascending_ac" else number
    if entry.game:
        entry.assumed.append(f"AC {number} ascends as in {entry.game}, so it is {turned} descending.")
        return turned
    direction = evidence.told or _direction(number, "thac0" in entry.stats, evidence)
    if direction is None:
        problem = f"has AC {number}, and it is unclear whether that is ascending or descending"
        raise UnclearError(problem, SayWhichArmour(), stat)
    if direction == "ascending" and not evidence.told:
        said = f"AC {number} is read as ascending, which is {turned} descending."
        entry.assumed.append(Note(said, remedy=SayWhichArmour(("descending",))))
    elif not evidence.told and not evidence.has_thac0:
        entry.assumed.append(
            Note(f"AC {number} is read as descending.", remedy=SayWhichArmour(("ascending",)))
        )
    return turned if direction == "ascending" else number


def _direction(number: int, has_thac0: bool, evidence: Evidence) -> Direction | None:
    some_ascend = evidence.highest > 10
    if number > 10:
        return "ascending"
    if has_thac0:
        return "descending"
    if number == 10:
        some_descend = evidence.lowest < 10
        return None if some_ascend == some_descend else "ascending" if some_ascend else "descending"
    # Among ascending numbers, an 8 or a 9 may be a clumsy creature or a block from another book.
    return None if some_ascend and evidence.lowest >= 8 else "descending"
