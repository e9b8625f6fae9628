"""Rolling on a random table, and checking a file of them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from tenfoot.errors import Fault, FaultsError, TenfootError
from tenfoot.files import read_bytes
from tenfoot.frozen import frozen
from tenfoot.seeds import settle_seed
from tenfoot.tables.counting import variety
from tenfoot.tables.leads import Lead, leads
from tenfoot.tables.linking import Linker, Lookup, Target, index_names
from tenfoot.tables.opening import TableSource, choose_table, named_paths, named_tables, open_tables
from tenfoot.tables.reading import read_tables
from tenfoot.tables.records import TableFile, name_key, quoted
from tenfoot.tables.rolling import GivenDice, Roller, SeededDice, TableRoll

MOST_TIMES = 100_000
LARGEST_MODIFIER = 1_000_000
_MOST_FATAL_SHOWN = 5


@frozen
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
    lookup, notes, warnings = prepare(source, pick, column, separately, modifier)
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


def _linker() -> Linker:
    paths = cache(named_paths)
    load = cache(named_tables)

    def other_file(name: str, asker: TableFile) -> TableFile | None:
        """A shipped file means the shipped one, whatever the user keeps under that name."""
        key = name_key(name)
        return load(key, asker.is_shipped) if key in paths(asker.is_shipped) else None

    return Linker(other_file)


def prepare(
    source: TableSource, pick: str | None, column: str | None, separately: bool, modifier: int
) -> tuple[Lookup, tuple[str, ...], tuple[Fault, ...]]:
    if abs(modifier) > LARGEST_MODIFIER:
        raise TenfootError(f"A modifier may be at most {LARGEST_MODIFIER:,} either way.")
    file = open_tables(source)
    target = replace(choose_table(file, pick, column), modifier=modifier)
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
