"""Respelling a file's dice and references for saving, so that they hold without the ids of its old format."""

from dataclasses import replace

from tenfoot.tables.linking import Target, index_names
from tenfoot.tables.records import Row, Table, TableFile, across, name_key
from tenfoot.tables.templates import DiceCall, Part, read_template


def in_braces(file: TableFile) -> list[Table]:
    """The tables in Tenfoot's own spelling."""
    speller = _Speller(file, for_foundry=False)
    return [speller.table(table) for table in file.tables]


def for_foundry(file: TableFile) -> list[Table]:
    """The tables in Foundry's spelling. It has no columns, so each one referred to becomes a table."""
    speller = _Speller(file, for_foundry=True)
    tables = [speller.table(table) for table in file.tables]
    respelt = dict(zip(file.tables, tables, strict=True))
    columns = [one_column(replace(target, table=respelt[target.table])) for target in speller.columns]
    return [*map(_flattened, tables), *columns]


def one_column(target: Target) -> Table:
    if target.column is None:
        return target.table
    rows = tuple(replace(row, cells=(row.cell(target.column),)) for row in target.table.rows)
    return replace(target.table, title=target.name, columns=(target.table.columns[target.column],), rows=rows)


def _flattened(table: Table) -> Table:
    if len(table.columns) == 1:
        return table
    rows = (
        Row(row.line, row.span, (across(zip(table.columns, row.cells, strict=False)),)) for row in table.rows
    )
    return replace(table, columns=("",), rows=tuple(rows))


class _Speller:
    def __init__(self, file: TableFile, for_foundry: bool) -> None:
        self.columns: dict[Target, None] = {}
        self._names = index_names(file)
        self._for_foundry = for_foundry

    def table(self, table: Table) -> Table:
        rows = (replace(row, cells=tuple(map(self._cell, row.cells, table.columns))) for row in table.rows)
        return replace(table, rows=tuple(rows))

    def _cell(self, text: str, column: str) -> str:
        return "".join(map(self._part, read_template(text, column)))

    def _part(self, part: Part) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, DiceCall):
            if self._for_foundry:
                return f"[[{part.notation}]]"
            return part.written if part.written == part.notation else f"{{{part.notation}}}"
        found = next((self._names[key] for key in map(name_key, part.names) if key in self._names), None)
        if not found and part.certain and part.written in part.names:
            return f"{{{part.written}}}"
        if found and found.column is not None:
            self.columns[found] = None
        if not found or part.lead or part.times > 1 or (not part.certain and part.written[0] == "["):
            return part.written
        if self._for_foundry and not part.filters:
            return f"@RollTable[{found.name}]"
        name = part.names[0] if found.column is not None and not self._for_foundry else found.name
        return f"{{{'|'.join((name, *part.filters))}}}"
