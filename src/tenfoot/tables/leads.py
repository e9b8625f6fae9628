"""Which cells lead to another table, and what to write in one that reads as if it should."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from tenfoot.tables.linking import Linker, Reference, Target
from tenfoot.tables.records import Row, name_key

_POINTS = re.compile(r"\b(?:roll|see|consult|go to)\b.{0,60}?(?:table|chart)\b|\{|\broll on\b", re.IGNORECASE)
_LONGEST_NAME = 4


class Lead(NamedTuple):
    tables: tuple[str, ...] = ()
    """The names of the tables that a cell rolls on."""
    advice: str = ""


def leads(linker: Linker, names: Mapping[str, Target], target: Target, row: Row) -> list[Lead]:
    """One for each column."""
    found = []
    for column in range(len(target.table.columns)):
        pieces = linker.entry(replace(target, column=column), row).pieces()
        tables = (piece.lookup.target.name for piece in pieces if isinstance(piece, Reference))
        lead = Lead(tuple(dict.fromkeys(tables)))
        found.append(lead if lead.tables else Lead(advice=_advice(row.cell(column), names, target)))
    return found


def _advice(text: str, names: Mapping[str, Target], source: Target) -> str:
    points, words = _POINTS.search(text), re.findall(r"\w+", text[:300])
    # Among the words of a sentence, a name counts only if the sentence points somewhere.
    lengths = range(_LONGEST_NAME if points else 0, 0, -1)
    phrases = [text, *(" ".join(words[at : at + n]) for n in lengths for at in range(len(words) - n + 1))]
    for key in map(name_key, phrases):
        meant = names.get(key) or names.get(f"{key}s")
        if meant and meant.table is not source.table:
            return f"This rolls on no table. To roll on that one, write {{{meant.name}}}."
    return "This rolls on no table. To make it, write the table’s title in braces." if points else ""
