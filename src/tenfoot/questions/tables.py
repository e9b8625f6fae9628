"""Questions about random tables: roll on one, give its odds, check a file of them.

A source is a path, the name of a shipped or saved file, or tables that were already read. A front end
that must not open paths passes what `named_tables` or `read_tables` gives it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from tenfoot.errors import Fault, FaultsError, TenfootError, listed, suggest
from tenfoot.files import LIBRARY, read_bytes, user_folder
from tenfoot.questions.odds import Method, Odds, Outcome
from tenfoot.seeds import settle_seed
from tenfoot.tables.counting import Variety, row_weights, variety
from tenfoot.tables.following import final_chances, line_chances
from tenfoot.tables.leads import Lead, leads
from tenfoot.tables.linking import Linker, Lookup, Reference, Target, index_names
from tenfoot.tables.reading import TABLE_SUFFIXES, read_tables
from tenfoot.tables.records import TableFile, name_key, quoted, tidy
from tenfoot.tables.restating import one_column
from tenfoot.tables.rolling import GivenDice, Roller, SeededDice, TableRoll

__all__ = [
    "TableOdds",
    "TableRolls",
    "check_tables",
    "named_tables",
    "open_tables",
    "pick_tables",
    "read_tables",
    "row_leads",
    "table",
    "table_faults",
    "table_names",
    "table_odds",
    "table_path",
]

MOST_TIMES = 100_000
LARGEST_MODIFIER = 1_000_000
_MOST_FATAL_SHOWN = 5

TableSource = str | Path | TableFile


@dataclass(frozen=True)
class TableRolls:
    """The results of rolling on a table."""

    title: str
    rolls: tuple[TableRoll, ...]
    seed: int | None
    """None if the dice were given by hand."""
    notes: tuple[str, ...]
    """What was assumed, as sentences."""
    warnings: tuple[Fault, ...]
    """The flaws of the tables in use, each with what was done about it."""

    @property
    def text(self) -> str:
        """The results, one to a line."""
        return "\n".join(roll.text for roll in self.rolls)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class TableOdds:
    title: str
    odds: tuple[Odds, ...]
    """The chance of each row. A template has no rows of its own, so it gives those of the tables it joins."""
    variety: Variety
    notes: tuple[str, ...]
    warnings: tuple[Fault, ...]


def table(
    source: TableSource,
    *,
    pick: str | None = None,
    column: str | None = None,
    separately: bool = False,
    times: int = 1,
    unique: bool = False,
    modifier: int = 0,
    seed: int | None = None,
    dice: str | Sequence[int] | None = None,
) -> TableRolls:
    """Roll on a table.

    `pick` names one table of the file, and `column` one of its columns; `separately` makes a roll for each
    column. `unique` allows no result twice. `dice` gives the totals of your own rolls, in order.
    """
    if not 1 <= times <= MOST_TIMES:
        raise TenfootError(f"A table can be rolled from 1 to {MOST_TIMES:,} times at once.")
    if dice is not None and seed is not None:
        raise TenfootError("Give either your own dice or a seed, not both.")
    lookup, notes, warnings = _prepare(source, pick, column, separately, modifier)
    if unique and (count := variety(lookup).count) is not None and times > count:
        raise TenfootError(
            f"{quoted(lookup.target.name)} has only {count:,} different results, not {times:,}."
        )
    if dice is None:
        seed = settle_seed(seed)
        rolls = Roller(lookup, SeededDice(seed)).roll_several(times, unique)
    else:
        given = GivenDice(dice)
        rolls = Roller(lookup, given).roll_several(times, unique)
        given.refuse_leftovers()
    if len(rolls) < times:
        notes += (f"{quoted(lookup.target.name)} ran out of rows after {len(rolls):,}.",)
    return TableRolls(lookup.target.name, rolls, seed, notes, warnings)


def table_odds(
    source: TableSource,
    *,
    pick: str | None = None,
    column: str | None = None,
    separately: bool = False,
    modifier: int = 0,
    follow: bool = False,
) -> TableOdds:
    """The exact chance of each row or, if references are to be followed, of each final result."""
    lookup, notes, warnings = _prepare(source, pick, column, separately, modifier)
    shown = [each for each in _rolled_first(lookup, set()) if not each.target.table.is_template]
    odds = tuple(_odds(each, follow) for each in ([lookup] if follow or not shown else shown))
    return TableOdds(lookup.target.name, odds, variety(lookup), notes, warnings)


def _rolled_first(lookup: Lookup, seen: set[Lookup]) -> Iterator[Lookup]:
    seen.add(lookup)
    yield lookup
    if lookup.target.table.is_template:
        for piece in lookup.entries[0].pieces():
            if isinstance(piece, Reference) and piece.lookup not in seen:
                yield from _rolled_first(piece.lookup, seen)


def _odds(lookup: Lookup, follow: bool) -> Odds:
    target, die = lookup.target, lookup.target.table.die
    reading = f"one roll of {die.text}" + (f" with {target.modifier:+}" if target.modifier else "")
    if target.table.checks_each:
        chances = line_chances(lookup, follow)
        reading = "Each line is checked alone, so any number of them may come up."
    elif follow:
        chances = final_chances(lookup)
        reading = "references followed" if lookup.needs_no_roll else f"{reading}, with references followed"
    else:
        weights: dict[Outcome, int] = dict(row_weights(lookup).items())
        method: Method = "bounded" if die.tail else "exact"
        return Odds(target.name, method, weights, sum(weights.values()) + die.tail, reading)
    total = math.lcm(*{chance.denominator for chance in chances.values()})
    weights = {text: int(chance * total) for text, chance in chances.items()}
    is_cut = not target.table.checks_each and sum(weights.values()) < total
    return Odds(target.name, "bounded" if is_cut else "exact", weights, total, reading)


def check_tables(path: Path) -> list[Fault]:
    """Every flaw of the tables in a file. A file that cannot be read at all may raise `TenfootError`."""
    try:
        return table_faults(read_tables(read_bytes(path), str(path)))
    except FaultsError as error:
        return list(error.faults)


def table_faults(file: TableFile) -> list[Fault]:
    """Gaps, overlaps, rows out of reach, dangling references and cycles, in the order of their lines."""
    linker = _linker()
    for each in file.tables:
        linker.prepare(Target(file, each))
    return sorted(linker.fatal | linker.faults)


def row_leads(file: TableFile, tables: int, rows: int) -> list[list[list[Lead]]]:
    """Where each cell leads, in the first rows of the first tables."""
    linker, names = _linker(), index_names(file)
    return [
        [leads(linker, names, Target(file, each), row) for row in each.rows[:rows]]
        for each in file.tables[:tables]
    ]


def table_names() -> list[str]:
    """The names of the shipped table files and of the user's own."""
    return sorted(path.stem for path in _named_paths().values())


def named_tables(name: str, shipped: bool = False) -> TableFile:
    """The file of a name, which is never taken for a path. `shipped` passes over the user's own."""
    path = table_path(name, shipped)
    return replace(read_tables(read_bytes(path), path.name), is_shipped=path.is_relative_to(LIBRARY))


def table_path(name: str, shipped: bool = False) -> Path:
    if path := _named_paths(shipped).get(name_key(name)):
        return path
    names = table_names()
    hint = suggest(name, names, f"The named ones are {listed(names)}.")
    raise TenfootError(f"There is no table file {quoted(tidy(name))}. {hint}")


def open_tables(source: TableSource) -> TableFile:
    """The tables of a file, by its name or else its path."""
    if isinstance(source, TableFile):
        return source
    path = Path(source)
    is_word = isinstance(source, str) and path.name == source and len(source.encode(errors="replace")) < 250
    if is_word and (name_key(path.name) in _named_paths() or not (path.suffix or path.exists())):
        return named_tables(path.name)
    return read_tables(read_bytes(path), str(path))


def pick_tables(file: TableFile, pick: str | None = None, column: str | None = None) -> TableFile:
    """A file cut down to one table or one column of it, for printing or saving."""
    if pick is None and column is None:
        return file
    return replace(file, tables=(one_column(_choose(file, pick, column)),))


def _named_paths(shipped: bool = False) -> dict[str, Path]:
    """The user's own file takes the place of a shipped one of the same name."""
    return {
        name_key(path.stem): path
        for folder in (LIBRARY / "tables", user_folder() / "tables")[: 1 if shipped else 2]
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() in TABLE_SUFFIXES
    }


def _linker() -> Linker:
    paths = cache(_named_paths)
    load = cache(named_tables)

    def other_file(name: str, asker: TableFile) -> TableFile | None:
        """A shipped file means the shipped one, whatever the user keeps under that name."""
        key = name_key(name)
        return load(key, asker.is_shipped) if key in paths(asker.is_shipped) else None

    return Linker(other_file)


def _prepare(
    source: TableSource, pick: str | None, column: str | None, separately: bool, modifier: int
) -> tuple[Lookup, tuple[str, ...], tuple[Fault, ...]]:
    if abs(modifier) > LARGEST_MODIFIER:
        raise TenfootError(f"A modifier may be at most {LARGEST_MODIFIER:,} either way.")
    file = open_tables(source)
    target = replace(_choose(file, pick, column), modifier=modifier)
    if modifier and target.table.checks_each:
        raise TenfootError(f"Each line of {quoted(target.name)} has its own chance, so it takes no modifier.")
    linker = _linker()
    is_rolled = not (target.table.is_template or target.table.checks_each)
    by_column = separately and target.column is None and is_rolled
    lookup = linker.prepare_columns(target) if by_column else linker.prepare(target)
    if linker.fatal:
        raise FaultsError(*list(linker.fatal)[:_MOST_FATAL_SHOWN])
    notes = [*linker.notes]
    if pick is None and column is None:
        notes += file.notes
        if not linker.has_met(file.tables):
            notes.append(f"{file.name} holds {len(file.tables):,} tables, and this is the first.")
    if modifier:
        notes.append("A modified roll past either end of a table gives the row at that end.")
    return lookup, tuple(notes), tuple(sorted(linker.faults))


def _choose(file: TableFile, pick: str | None, column: str | None) -> Target:
    target = Target(file, file.tables[0]) if pick is None else _picked(file, pick)
    if column is None:
        return target
    tables = file.tables if pick is None else (target.table,)
    places = [(each, number, name) for each in tables for number, name in enumerate(each.columns)]
    matches = [place for place in places if place[2] and name_key(place[2]) == name_key(column)]
    # "Hills" finds the column "Barren, Hills, Mountains".
    matches = matches or [place for place in places if name_key(column) in map(name_key, place[2].split(","))]
    matches = matches or [
        place for place in places if place[0] is target.table and str(place[1] + 1) == column
    ]
    if not matches:
        headings = list(dict.fromkeys(name for _, _, name in places[:500] if name))
        known = f"The columns are {listed(headings[:20])}." if headings else "Give a column's number."
        raise TenfootError(f"There is no column {quoted(tidy(column))}. {suggest(column, headings, known)}")
    if len(matches) > 1 and matches[0][0] is not target.table:
        titles = listed([quoted(each.title) for each, _, _ in matches[:20]])
        raise TenfootError(
            f"Several tables have a column {quoted(tidy(column))}. Pick one of them: {titles}."
        )
    return Target(file, *matches[0][:2])


def _picked(file: TableFile, pick: str) -> Target:
    key = name_key(pick)
    if found := index_names(file).get(key):
        return found
    if pick in (str(number) for number in range(1, len(file.tables) + 1)):
        return Target(file, file.tables[int(pick) - 1])
    near = [each for each in file.tables if key in name_key(each.title)]
    if len(near) == 1:
        return Target(file, near[0])
    titles = [each.title for each in (near or file.tables)[:500]]
    known = f"Pick from {listed([*map(quoted, titles[:12]), *(['more'] if titles[12:] else [])])}."
    raise TenfootError(
        f"{file.name} has no table {quoted(tidy(pick))}. {known if near else suggest(pick, titles, known)}"
    )
