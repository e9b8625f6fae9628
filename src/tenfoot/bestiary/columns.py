"""Entries from a table with a header row, in a spreadsheet or in text.

Columns are only interpreted where they show an old-school or Into the Odd table. Any other column is a
field of some book, and its cells pass through untouched.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from tenfoot.bestiary.blocks import Ability
from tenfoot.bestiary.entries import CORE, ODD_SCORES, OLD_SCHOOL, Entry, Stat, stat_labelled
from tenfoot.bestiary.markup import plain, printable, without_point
from tenfoot.bestiary.names import is_summary
from tenfoot.bestiary.notes import notes_listed
from tenfoot.errors import Fault, Place
from tenfoot.sheets import SheetRow

_NAME_COLUMNS = ("name", "monster", "creature", "monster_name", "creature_name", "npc", "monsters", "enemy")
_MOST_STATS = 50
_SHORT_FOR = {"str": "strength", "wil": "will"}
_FIELDS_OF_ODD = ODD_SCORES | {"hp", "damage", "attacks"}


def field_name(heading: str) -> str:
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")


def _stat(heading: str) -> str | None:
    spellings = (heading, field_name(heading), heading.partition("(")[0].partition("[")[0])
    return next(filter(None, map(stat_labelled, spellings)), None)


def is_header(cells: Sequence[str], by_name_alone: bool = False) -> bool:
    """Whether a row heads columns of stats. A spreadsheet of another game shows only its name column."""
    if len(cells) < 2 or any(re.match(r"[-+]?\d", cell) for cell in cells):
        return False
    stats = {_stat(cell) for cell in cells} - {None}
    if any(field_name(cell) in _NAME_COLUMNS for cell in cells):
        return by_name_alone or bool(stats & CORE)
    return len(stats) > 1 and bool(stats & CORE) and len(stats) * 2 > len(cells)


def read_tables(
    rows: Sequence[SheetRow], file: str, title: str = "", by_name_alone: bool = False
) -> Iterator[Entry | Fault]:
    """Rows above the first header are a title. A later header starts a table. `title` names a lone row."""
    if _runs_downwards(rows):
        yield from _read_rows(_transposed(rows), file, title)
        return
    starts = [number for number, row in enumerate(rows) if is_header(row.cells)]
    starts = starts or [number for number, row in enumerate(rows) if is_header(row.cells, by_name_alone)][:1]
    for start, end in pairwise([*starts, len(rows)]):
        yield from _read_rows(rows[start:end], file, title)


def _runs_downwards(rows: Sequence[SheetRow]) -> bool:
    """Whether the first column holds the labels, and the first row the names."""
    corner, *names = rows[0].cells
    if len(rows) < 3 or len(rows) > _MOST_STATS or _stat(corner) or any(map(_stat, names)):
        return False
    labels = {_stat(row.cells[0]) for row in rows}
    return len(labels - {None}) > 1 and (corner == "Name" or (len(names) > 1 and bool(labels & CORE)))


def _transposed(rows: Sequence[SheetRow]) -> list[SheetRow]:
    """A value that is written once stands for every creature."""
    labels, *creatures = zip_longest(*(row.cells for row in rows), fillvalue="")
    filled = [[cell or first for cell, first in zip(cells, creatures[0], strict=True)] for cells in creatures]
    return [SheetRow(rows[0].line, tuple(cells)) for cells in (["Name", *labels[1:]], *filled)]


def _read_rows(rows: Sequence[SheetRow], file: str, title: str) -> Iterator[Entry | Fault]:
    header, *body = rows
    headings = header.cells
    fields = [_SHORT_FOR.get(name, name) for name in map(field_name, headings)]
    stats = _stats_by_column(headings)
    named = [fields.index(name) for name in _NAME_COLUMNS if name in fields]
    name_column = named[0] if named else None if stats[0] else 0
    keys = [stat or field for stat, field in zip(stats, fields, strict=True) if field and stat != "special"]
    if len(set(keys)) < len(keys):
        twice = next(key for key, after in pairwise(sorted(keys)) if key == after)
        yield Fault(Place(file, header.line), f"Two columns both give {twice}.", "Remove or rename one.")
        return
    old_school = bool(OLD_SCHOOL.intersection(stats))
    # A blank under one of these means no, so the reader must not guess.
    unsaid: dict[str, str] = {trait: "" for trait in ("undead", "natural_weapons") if trait in fields}
    for row in body:
        if is_summary(row.cells[0]):
            continue
        place = Place(file, row.line, 1, ", ".join(row.cells))
        if any(row.cells[len(headings) :]):
            fix = "Put quotation marks round a cell that holds a comma, or give the column a heading."
            yield Fault(place, "This row has more cells than the header has columns.", fix)
            continue
        cells = dict(unsaid)
        entry = Entry(title if name_column is None else "", place, columns=cells, old_school=old_school)
        for column, cell in enumerate(map(without_point, row.cells[: len(headings)])):
            if column == name_column:
                entry.name = plain(cell).rstrip("*")
            elif stats[column] == "special":
                entry.abilities += notes_listed(plain(cell), commas_part=False)
            elif (stat := stats[column]) and cell:
                entry.stats[stat] = Stat(headings[column], plain(cell), place)
            elif cell and fields[column]:
                explained = re.fullmatch(r"([-+]?\d+) \((.+)\)", cell)
                cells[fields[column]] = explained[1] if explained else printable(cell)
                entry.abilities += [Ability(f"{fields[column]} {plain(explained[2])}")] if explained else []
        if old_school and not entry.stats and len(cells) == len(unsaid):
            yield Fault(place, "This row has no stats.", "Fill it in, or remove it if it is a title.")
        else:
            yield entry


def _stats_by_column(headings: Sequence[str]) -> list[str | None]:
    stats = [_stat(heading) for heading in headings]
    wanted = {"special"}
    if OLD_SCHOOL.intersection(stats):
        if "hit_dice" in stats and "ac" not in stats:
            stats = ["ac" if stat == "armour" else stat for stat in stats]
        wanted = {stat for stat in stats if stat} - ODD_SCORES - {"aside"}
    elif {"hp", "strength"} <= set(stats):
        wanted |= _FIELDS_OF_ODD if "will" in stats or "armour" in stats else set()
    return [stat if stat in wanted else None for stat in stats]
