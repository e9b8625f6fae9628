"""Tables written out as Markdown, CSV or Foundry RollTable JSON. Tenfoot reads each back as it was."""

import json
import re
from html import escape as html_escape
from typing import Literal

from tenfoot.report.figures import csv_text
from tenfoot.report.markup import escape
from tenfoot.tables.records import Table, TableFile
from tenfoot.tables.restating import for_foundry, in_braces
from tenfoot.tables.spans import OPEN

TableFormat = Literal["markdown", "csv", "foundry"]

_WIDEST_PADDING = 40
# Foundry has no open ranges, so they get an end that no modifier is likely to pass.
_OPEN_REACH = 100


def write_tables(file: TableFile, format: TableFormat) -> tuple[str, list[str]]:
    """The text of the file, and warnings of what the format cannot hold."""
    if format == "foundry":
        return _foundry(file)
    tables = in_braces(file)
    if format == "markdown":
        return "\n".join(map(_markdown, tables)), []
    return csv_text([row for table in tables for row in ([table.title], *table_grid(table), [])][:-1]), []


def table_grid(table: Table) -> list[list[str]]:
    """A table as a book prints it: a header, and then each row's range and cells."""
    if table.is_template and all(table.columns) and len(table.columns) > 1:
        fields = ([name, table.rows[0].cell(number)] for number, name in enumerate(table.columns))
        return [["Field", "Entry"], *fields]
    header = [table.die.text, *(table.columns if table.columns != ("",) else ["Result"])]
    rows = ([table.range_text(row), *map(row.cell, range(len(table.columns)))] for row in table.rows)
    return [header, *rows]


def _markdown(table: Table) -> str:
    grid = [[escape(cell, "markdown") for cell in row] for row in table_grid(table)]
    widths = [min(max(3, *map(len, column)), _WIDEST_PADDING) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    lines = (f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in grid)
    return f"## {escape(table.title, 'markdown')}\n\n{''.join(lines)}"


def _foundry(file: TableFile) -> tuple[str, list[str]]:
    tables = for_foundry(file)
    documents = [_roll_table(table) for table in tables]
    warnings = []
    if len(tables) > 1:
        warnings.append(
            f"This is a list of {len(tables)} tables, and Foundry's Import Data takes one at a time."
        )
    if any(re.search(r"\{[^{}|]*\|", row.cells[0]) for table in tables for row in table.rows):
        warnings.append("Foundry has no filters, so it will show references that use them as written.")
    return json.dumps(
        documents if tables[1:] else documents[0], indent=2, ensure_ascii=False
    ) + "\n", warnings


def _roll_table(table: Table) -> dict[str, object]:
    results = []
    for row in table.rows:
        low, high = row.span
        low = min(high, table.die.totals[0]) - _OPEN_REACH if low == -OPEN else low
        high = max(low, table.die.totals[-1]) + _OPEN_REACH if high == OPEN else high
        weight = max(1, table.die.weight(table.die.positions(row.span)))
        text = html_escape(row.cell(0), quote=False)
        results.append({"type": 0, "text": text, "weight": weight, "range": [low, high], "drawn": False})
    return {
        "name": html_escape(table.title, quote=False),
        "formula": _formula(table.die.text),
        "replacement": True,
        "displayRoll": True,
        "results": results,
    }


def _formula(die: str) -> str:
    """To Foundry, d66 is one die of 66 sides, and x makes a die explode."""
    die = re.sub(r"d666\b", "d6*100+d6*10+d6", die)
    die = re.sub(r"d66\b", "d6*10+d6", die)
    return re.sub(r"(?<![0-9])d(?![hl])", "1d", re.sub("[()]", "", re.sub("[x×]", "*", die)))
