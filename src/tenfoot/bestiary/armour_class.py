"""Which way an armour class runs, and its descending value.

A pair such as `7 [12]` speaks for itself. A bare number goes by the user's word, or else by its size: with no
armour a creature has 9 descending or 10 ascending, and few are worse off than that.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tenfoot.bestiary.entries import Entry, Findings, UnreadableError, unreadable

Direction = Literal["ascending", "descending"]

_VALUE = re.compile(
    r"(?P<first>-?\d{1,2})(?: ?(?P<mark>[\[(/]) ?(?:aac )?(?P<second>-?\d{1,2})(?(mark)(?: ?[\])])?))?"
    r"\**(?![^ ,;(\[])(?P<rest>.*)",
    re.IGNORECASE,
)
_CLASS_SAVE = re.compile(r"[A-Za-z]")
_BASIC_FANTASY_NOTES = {"(m)": "harmed only by magic", "(s)": "harmed only by silver or magic"}


@dataclass(frozen=True)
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


def is_basic_fantasy(entry: Entry, evidence: Evidence) -> bool:
    """Basic Fantasy is laid out like B/X, but its armour class ascends from 11."""
    value = _VALUE.match(entry.value("ac"))
    if not value or _is_pair(value) or int(value["first"]) < 11 or evidence.told == "descending":
        return False
    attacks = entry.stats.get("attacks")
    counts_attacks = attacks is not None and attacks.label.casefold().startswith(("no", "#"))
    return counts_attacks and "thac0" not in entry.stats and bool(_CLASS_SAVE.match(entry.value("save")))


def read_armour_class(entry: Entry, evidence: Evidence, findings: Findings) -> str:
    """Set `ac`, and return the text that follows the value."""
    key = next(key for key in ("descending_ac", "ac", "ascending_ac") if key in entry.stats)
    stat = entry.stats[key]
    value = _VALUE.match(stat.value)
    if not value:
        raise unreadable(stat, "an armour class", "AC 5 or AC 5 [14]")
    first, rest = int(value["first"]), value["rest"].strip()
    if re.fullmatch(r"-?\d\d?(?: ?\(\w+\))?(?: -?\d\d?(?: ?\(\w+\))?)*", rest):
        fix = "Give each creature a block of its own, or part the columns with tabs."
        raise UnreadableError("has several armour classes side by side", fix, stat)
    if _is_pair(value):
        second = int(value["second"])
        descending = first if (first, second) == (10, 9) else min(first, second)
        if first + second not in (19, 20):
            findings.assumed.append(f"The halves of AC {first} [{second}] disagree, so {descending} is used.")
    else:
        if value["second"]:
            findings.left_out.append(f"its other armour class, {value['second']}")
        descending = _descending(entry, key, first, evidence, findings)
    findings.fields["ac"] = str(descending)
    if rest in _BASIC_FANTASY_NOTES:
        findings.left_out.append(_BASIC_FANTASY_NOTES[rest])
        return ""
    return rest


def _descending(entry: Entry, key: str, number: int, evidence: Evidence, findings: Findings) -> int:
    if key == "ascending_ac":
        return 19 - number
    if key == "descending_ac" or "ascending_ac" in entry.stats:
        return number
    if is_basic_fantasy(entry, evidence):
        findings.assumed.append(
            f"AC {number} is Basic Fantasy's, which ascends from 11, so it is {20 - number} descending."
        )
        return 20 - number
    if evidence.told:
        return number if evidence.told == "descending" else 19 - number
    direction = _direction(number, "thac0" in entry.stats, evidence)
    if direction is None:
        raise UnreadableError(
            f"has AC {number}, and it is unclear whether that is ascending or descending",
            "Say which with --ac ascending or --ac descending, or write both, as in AC 7 [12].",
            entry.stats["ac"],
        )
    if direction == "ascending":
        findings.assumed.append(
            f"AC {number} is read as ascending, which is {19 - number} descending"
            " (if not, use --ac descending)."
        )
        return 19 - number
    if not evidence.has_thac0:
        findings.assumed.append(f"AC {number} is read as descending (if not, use --ac ascending).")
    return number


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
