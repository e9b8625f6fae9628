"""Making a table ready to roll: each reference is tied to the table it names, and cycles are found."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from tenfoot.dice.expression import Expression
from tenfoot.dice.notation import parse
from tenfoot.errors import Fault, Place, TenfootError, listed, suggest
from tenfoot.frozen import frozen, one_of_a_kind
from tenfoot.tables.coverage import Band, bands, coverage_faults
from tenfoot.tables.die import flat_die, read_die
from tenfoot.tables.records import Row, Table, TableFile, across, name_key, quoted
from tenfoot.tables.spans import Span
from tenfoot.tables.templates import (
    DIFFERENT,
    FILTERS,
    GLUE,
    DiceCall,
    TableCall,
    further_rolls,
    read_template,
)

DEEPEST = 30
"""How many tables deep references may go."""

_MOST_HINTS = 20
_SUB_TABLE_TITLE = re.compile(r"(?:sub-? ?)?table (\w{1,3})\b", re.IGNORECASE)


@frozen
class Target:
    """A table, or one column of it, and how it is to be rolled."""

    file: TableFile
    table: Table
    column: int | None = None
    modifier: int = 0
    again: bool = False
    """A further roll, for which rows such as "Roll twice" do not count."""

    @property
    def name(self) -> str:
        if self.column is None or len(self.table.columns) == 1:
            return self.table.title
        return f"{self.table.title}: {self.table.columns[self.column]}"


@frozen
class Dice:
    notation: str
    expression: Expression


@frozen
class Reference:
    lookup: "Lookup"
    filters: tuple[str, ...] = ()
    times: int = 1
    different: bool = False


Piece = str | Dice | Reference


@dataclass(frozen=True, slots=True)
class Entry:
    """One row, as it is rolled."""

    text: str
    fields: tuple[tuple[str, tuple[Piece, ...]], ...]
    """Each column's heading and contents."""

    def pieces(self) -> Iterator[Piece]:
        return (piece for _, pieces in self.fields for piece in pieces)


@one_of_a_kind
class Lookup:
    """A target that is ready to roll. Lookups refer to one another without cycles."""

    target: Target
    bands: list[Band]
    entries: list[Entry]
    depth: int

    @property
    def needs_no_roll(self) -> bool:
        return self.target.table.is_template or self.target.table.checks_each

    def entry_at(self, position: int) -> Entry | None:
        index = bisect_right(self.bands, position, key=lambda band: band.start) - 1
        found = index >= 0 and position < self.bands[index].stop
        return self.entries[self.bands[index].row] if found else None


def index_names(file: TableFile) -> dict[str, Target]:
    """What each name means in a file. A title comes before an alias, and that before a column."""
    names = {name_key(table.title): Target(file, table) for table in reversed(file.tables)}
    columns: dict[str, Target] = {}
    for table in file.tables:
        short = [f"table {match[1]}"] if (match := _SUB_TABLE_TITLE.match(table.title)) else []
        for alias in (*table.aliases, *short, *(f"sub{name}" for name in short)):
            names.setdefault(name_key(alias), Target(file, table))
        for number, column in enumerate(() if table.is_template else table.columns):
            for owner in ("", table.title, *short, *table.aliases[:3]) if column else ():
                whole = len(table.columns) == 1
                columns.setdefault(name_key(owner + column), Target(file, table, None if whole else number))
    return columns | names


@lru_cache(maxsize=1024)
def _read_dice(notation: str) -> Dice | None:
    try:
        return Dice(notation, parse(notation))
    except TenfootError:
        return None


class Linker:
    """Prepares targets, and gathers what is wrong with every table that it meets on the way.

    `other_file` gives the shipped or saved file that a name means in some file, if that has no such table.
    """

    def __init__(self, other_file: Callable[[str, TableFile], TableFile | None]) -> None:
        self.faults: dict[Fault, None] = {}
        self.fatal: dict[Fault, None] = {}
        self.notes: dict[str, None] = {}
        self._other_file = other_file
        self._ready: dict[Target, Lookup] = {}
        self._bands: dict[tuple[Table, int], list[Band]] = {}
        self._names: dict[TableFile, dict[str, Target]] = {}
        self._with_die: dict[tuple[Table, str], Table] = {}
        self._path: list[Target] = []

    def prepare(self, target: Target) -> Lookup:
        if target not in self._ready:
            self._path.append(target)
            entries = [self.entry(target, row) for row in target.table.rows]
            self._path.pop()
            covered = self._covered(target)
            is_checked = target.table.checks_each
            self._ready[target] = (
                _checks(target, entries) if is_checked else _lookup(target, covered, entries)
            )
        return self._ready[target]

    def prepare_columns(self, target: Target) -> Lookup:
        """A lookup that makes a separate roll for each column."""
        table = target.table
        fields = tuple(
            (heading, (Reference(self.prepare(replace(target, column=number))),))
            for number, heading in enumerate(table.columns)
        )
        template = replace(table, die=flat_die(1), rows=table.rows[:1])
        return _lookup(Target(target.file, template), [Band(0, 1, 0)], [Entry(table.title, fields)])

    def has_met(self, tables: tuple[Table, ...]) -> bool:
        return {table for table, _ in self._bands}.issuperset(tables)

    def _covered(self, target: Target) -> list[Band]:
        table, modifier = target.table, 0 if target.table.is_template else target.modifier
        if table.refusal:
            self.fatal[table.refusal] = None
        if table.checks_each:
            self.notes |= dict.fromkeys(table.notes)
            self.faults |= dict.fromkeys(table.faults)
            return self._bands.setdefault((table, 0), [])
        if (table, modifier) not in self._bands:
            self._bands[table, modifier] = bands(table, modifier)
            self.notes |= dict.fromkeys(table.notes)
            self.faults |= dict.fromkeys([*table.faults, *coverage_faults(table, target.file.name, modifier)])
        covered = self._bands[table, modifier]
        if target.again:
            covered = [band for band in covered if not _further_rolls(target, table.rows[band.row])]
        if not covered:
            problem = f"No roll of {table.die.text} gives a result on {quoted(table.title)}."
            self.fatal[
                Fault(Place(target.file.name, table.line), problem, "Change its die or its ranges.")
            ] = None
        return covered

    def entry(self, target: Target, row: Row) -> Entry:
        columns = target.table.columns
        if target.column is not None or len(columns) == 1:
            written = [("", row.cell(target.column or 0), columns[target.column or 0])]
        else:
            written = [(heading, cell, heading) for heading, cell in zip(columns, row.cells, strict=False)]
        text = across((label, cell) for label, cell, _ in written)
        if times := _further_rolls(target, row):
            if target.again or target.table.is_template or target.table.checks_each:
                return Entry(text, (("", (text,)),))
            self.notes[f'On {quoted(target.name)}, "roll again" rows are ignored in the further rolls.'] = (
                None
            )
            further = Reference(self.prepare(replace(target, again=True)), times=times)
            return Entry(text, (("", (f"{row.cell(target.column or 0).rstrip('.')}: ", further)),))
        return Entry(
            text,
            tuple((label, tuple(self._pieces(cell, under, target, row))) for label, cell, under in written),
        )

    def _pieces(self, text: str, column: str, target: Target, row: Row) -> Iterator[Piece]:
        for part in read_template(text, column):
            if isinstance(part, str):
                yield part
            elif isinstance(part, TableCall):
                yield from self._refer(part, target, Place(target.file.name, row.line))
            else:
                yield self._dice(part, target, Place(target.file.name, row.line))

    def _dice(self, call: DiceCall, source: Target, place: Place) -> Piece:
        if dice := _read_dice(call.notation):
            return dice
        # "{d6 Weather}" opens like dice, but names a table.
        if self._find((call.notation,), source):
            return self._refer(TableCall(call.written, (call.notation,)), source, place)[-1]
        problem = f"{quoted(call.notation)} cannot be rolled as dice, so it is left as written."
        self.faults[Fault(place, problem, "Write dice such as {2d6+1}.")] = None
        return call.written

    def _find(self, names: tuple[str, ...], source: Target) -> Target | None:
        if source.file not in self._names:
            self._names[source.file] = index_names(source.file)
        known = self._names[source.file]
        return next((known[key] for key in map(name_key, names) if key in known), None)

    def _refer(self, call: TableCall, source: Target, place: Place) -> list[Piece]:
        found = self._find(call.names, source)
        if not found and call.certain and (other := self._other_file(call.names[0], source.file)):
            found = Target(other, other.tables[0])
        # A mere mention, such as "see Goblins", is no reason to refuse tables that mention one another.
        if not found or (
            not call.certain and any(found.table is step.table for step in (source, *self._path))
        ):
            if call.certain:
                self._dangling(call.names[0], source, place)
            return [call.written]
        if source.table.is_template:
            found = replace(found, modifier=source.modifier)
        if call.die:
            found = replace(found, table=self._rolled_with(call.die, found.table))
        if not self._may_enter(found, place):
            return [call.written]
        lookup = self.prepare(found)
        if lookup.depth >= DEEPEST:
            self._too_deep(place)
            return [call.written]
        reference = self._filtered(Reference(lookup, times=call.times), call.filters, place)
        return [call.lead, reference] if call.lead else [reference]

    def _rolled_with(self, notation: str, table: Table) -> Table:
        """A reference may name other dice, as "roll 1d6 on" does to reach the top half of a d12 table."""
        die = read_die(notation)
        if not die or die.text == table.die.text or table.is_template or table.checks_each:
            return table
        if (table, die.text) not in self._with_die:
            rows = tuple(row for row in table.rows if die.positions(row.span))
            self._with_die[table, die.text] = replace(table, die=die, rows=rows or table.rows)
        return self._with_die[table, die.text]

    def _filtered(self, reference: Reference, filters: tuple[str, ...], place: Place) -> Reference:
        for name in filters:
            if different := DIFFERENT.fullmatch(name):
                reference = replace(reference, times=int(different[1]), different=True)
            elif name in FILTERS or name == GLUE:
                reference = replace(reference, filters=(*reference.filters, name))
            else:
                known = f'The filters are {listed([*FILTERS, GLUE])}, and a count such as "3 different".'
                self.faults[Fault(place, f"There is no filter {quoted(name)}, so it is ignored.", known)] = (
                    None
                )
        return reference

    def _dangling(self, name: str, source: Target, place: Place) -> None:
        # Spelling hints are slow, and a file with scores of faults is past their help.
        titles = [table.title for table in source.file.tables[: 500 if len(self.faults) < _MOST_HINTS else 0]]
        problem = f"Dangling reference: there is no table {quoted(name)}, so it is left unrolled."
        self.faults[Fault(place, problem, suggest(name, titles, "Add that table, or change the name."))] = (
            None
        )

    def _may_enter(self, target: Target, place: Place) -> bool:
        if target in self._path:
            circle = [quoted(step.name) for step in self._path[self._path.index(target) :] if not step.again]
            problem = f"Cycle: {' → '.join([*circle, quoted(target.name)])}. It cannot be rolled."
            fix = 'Remove one of those references. A row that reads "Roll twice" may repeat its own table.'
            self.fatal[Fault(place, problem, fix)] = None
            return False
        if len(self._path) >= DEEPEST:
            self._too_deep(place)
            return False
        return True

    def _too_deep(self, place: Place) -> None:
        problem = f"References go more than {DEEPEST} tables deep here, which is the limit."
        self.fatal[Fault(place, problem, "Refer to the last of those tables directly.")] = None


def _further_rolls(target: Target, row: Row) -> int:
    alone = target.column is not None or not any(row.cells[1:])
    return further_rolls(row.cell(target.column or 0)) if alone else 0


def _checks(target: Target, entries: list[Entry]) -> Lookup:
    """Each line becomes a small table of its own, which gives the line or nothing."""
    fields = []
    for row, entry in zip(target.table.rows, entries, strict=True):
        faces, sides = row.chance or (1, 1)
        line = replace(target.table, die=flat_die(sides), rows=(Row(row.line, Span(1, faces), row.cells),))
        covered = [band for band in (Band(0, faces, 0), Band(faces, sides, 1)) if band.start < band.stop]
        fields.append(("", (Reference(_lookup(Target(target.file, line), covered, [entry, Entry("", ())])),)))
    return _lookup(target, [Band(0, 1, 0)], [Entry(target.table.title, tuple(fields))])


def _lookup(target: Target, covered: list[Band], entries: list[Entry]) -> Lookup:
    below = (
        piece.lookup.depth for entry in entries for piece in entry.pieces() if isinstance(piece, Reference)
    )
    return Lookup(target, covered, entries, 1 + max(below, default=0))
