"""Respelling a file's dice and references for saving, so that they hold without the ids of its old format."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from tenfoot.dice.foundry import to_foundry
from tenfoot.dice.notation import parse
from tenfoot.errors import FaultsError, TenfootError
from tenfoot.tables.linking import Target, index_names
from tenfoot.tables.records import Row, Table, TableFile, across, name_key
from tenfoot.tables.templates import DiceCall, Part, read_template


def in_braces(file: TableFile) -> list[Table]:
    """The tables in Tenfoot's own spelling."""
    speller = _Speller(file, for_foundry=False)
    return [speller.table(table) for table in file.tables]


def for_foundry(file: TableFile) -> tuple[list[Table], list[str]]:
    """The tables in Foundry's spelling, and the dice that it has no way to roll.

    It has no columns, so each one referred to becomes a table.
    """
    speller = _Speller(file, for_foundry=True)
    tables = [speller.table(table) for table in file.tables]
    respelt = dict(zip(file.tables, tables, strict=True))
    columns = [one_column(replace(target, table=respelt[target.table])) for target in speller.columns]
    return [*map(_flattened, tables), *columns], list(speller.unrolled)


def foundry_formula(notation: str) -> str | None:
    if flat := re.fullmatch(r"d([0-9]{10,})", notation):  # Weights may make a die past notation's limit.
        return f"1d{flat[1]}"
    try:
        return to_foundry(parse(notation))
    except TenfootError:
        return None


def one_column(target: Target) -> Table:
    if target.column is None:
        return target.table
    rows = tuple(replace(row, cells=(row.cell(target.column),)) for row in target.table.rows)
    return replace(target.table, title=target.name, columns=(target.table.columns[target.column],), rows=rows)


def _flattened(table: Table) -> Table:
    if len(table.columns) == 1:
        return table
    return replace(
        _each_row(table, lambda row: (across(zip(table.columns, row.cells, strict=False)),)), columns=("",)
    )


def _each_row(table: Table, cells: Callable[[Row], Iterable[str]]) -> Table:
    rows, drawn = (
        [replace(row, cells=tuple(cells(row))) for row in each] for each in (table.rows, table.drawn)
    )
    return replace(table, rows=tuple(rows), drawn=tuple(drawn))


class _Speller:
    def __init__(self, file: TableFile, for_foundry: bool) -> None:
        self.columns: dict[Target, None] = {}
        self.unrolled: dict[str, None] = {}
        self._names = index_names(file)
        self._for_foundry = for_foundry

    def table(self, table: Table) -> Table:
        if table.refusal:
            raise FaultsError(table.refusal)
        return _each_row(table, lambda row: map(self._cell, row.cells, table.columns))

    def _cell(self, text: str, column: str) -> str:
        return "".join(map(self._part, read_template(text, column)))

    def _part(self, part: Part) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, DiceCall):
            return self._dice(part)
        found = next((self._names[key] for key in map(name_key, part.names) if key in self._names), None)
        if not found and part.certain and part.written in part.names:
            return f"{{{part.written}}}"
        if found and found.column is not None:
            self.columns[found] = None
        if found and part.times > 1 and part.written[0] == "{":
            return ", ".join([self._part(replace(part, times=1))] * part.times)
        if (
            not found
            or part.lead
            or part.die
            or part.times > 1
            or (not part.certain and part.written[0] == "[")
        ):
            return part.written
        if self._for_foundry and not part.filters:
            return f"@RollTable[{found.name}]"
        name = found.name
        if (
            found.column is not None
            and not self._for_foundry
            and part.written[0] == "{"
            and not part.names[1:]
        ):
            name = part.names[0]
        return f"{{{'|'.join((name, *part.filters))}}}"

    def _dice(self, call: DiceCall) -> str:
        if not self._for_foundry:
            is_plain = call.written == call.notation or "{" in call.notation
            return call.written if is_plain else f"{{{call.notation}}}"
        if formula := foundry_formula(call.notation):
            return f"[[{formula}]]"
        self.unrolled[call.notation] = None
        return call.notation
