"""Tables written out as Markdown, CSV or Foundry RollTable JSON. Tenfoot reads each back as it was."""

import json
import re
from html import escape as html_escape
from typing import Literal

from tenfoot.document.escaping import escape
from tenfoot.document.spreadsheet import csv_text
from tenfoot.errors import TenfootError, listed
from tenfoot.tables.coverage import settled
from tenfoot.tables.records import Row, Table, TableFile, quoted
from tenfoot.tables.respelling import for_foundry, foundry_formula, in_braces
from tenfoot.tables.spans import OPEN
from tenfoot.tables.templates import TableCall, further_rolls, read_template

TableFormat = Literal["markdown", "csv", "foundry"]

_WIDEST_PADDING = 40
_LARGEST_IN_RANGES = 9_999_999
# Foundry has no open ranges, so they get an end that no modifier is likely to pass.
_OPEN_REACH = 100


def write_tables(file: TableFile, format: TableFormat) -> tuple[str, list[str]]:
    """The text of the file, and warnings of what the format cannot hold."""
    if format == "foundry":
        return _foundry(file)
    tables = in_braces(file)
    drawn = any(table.drawn or table.uses_up_rows for table in tables)
    warnings = ["Only Foundry marks rows as drawn. Those that are, are left out."] * drawn
    if format == "markdown":
        return "\n".join(map(_markdown, tables)), warnings
    rows = [row for table in tables for row in ([table.title], *table_grid(table), [])]
    return csv_text(rows[:-1]), warnings


def table_grid(table: Table) -> list[list[str]]:
    """A table as a book prints it: a header, and then each row's range and cells."""
    if table.is_template and all(table.columns) and len(table.columns) > 1:
        fields = ([name, table.rows[0].cell(number)] for number, name in enumerate(table.columns))
        return [["Field", "Entry"], *fields]
    header = [table.die.text, *(table.columns if table.columns != ("",) else ["Result"])]
    rows = [[table.range_text(row), *map(row.cell, range(len(table.columns)))] for row in table.rows]
    if table.die.total > _LARGEST_IN_RANGES and len(table.die.totals) == table.die.total:
        header[0] = "Weight"
        for cells, row in zip(rows, table.rows, strict=True):
            cells[0] = str(len(table.die.positions(row.span)))
    return [header, *rows]


def _markdown(table: Table) -> str:
    grid = [[escape(cell, "markdown") for cell in row] for row in table_grid(table)]
    widths = [min(max(3, *map(len, column)), _WIDEST_PADDING) for column in zip(*grid, strict=True)]
    grid.insert(1, ["-" * width for width in widths])
    lines = (f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in grid)
    return f"## {escape(table.title, 'markdown')}\n\n{''.join(lines)}"


def _foundry(file: TableFile) -> tuple[str, list[str]]:
    tables, unrolled = for_foundry(file)
    documents = [_roll_table(table) for table in tables]
    texts = [row.cell(0) for table in tables for row in table.rows]
    losses = {
        f"This is a list of {len(tables)} tables, and Foundry's Import Data takes one at a time.": tables[1:],
        "Foundry has no filters, so it will show references that use them as written.": any(
            re.search(r"\{[^{}|]*\|", text) for text in texts
        ),
        'Foundry shows references and "roll again" rows, and leaves you to roll them.': any(
            map(_leads_on, texts)
        ),
        f"Foundry cannot roll {listed(unrolled[:5])}, which it will show as written.": unrolled,
        "Foundry cannot check lines one by one, so it will show them all with their chances.": any(
            table.checks_each for table in tables
        ),
    }
    text = json.dumps(documents if tables[1:] else documents[0], indent=2, ensure_ascii=False)
    return f"{text}\n", [loss for loss, applies in losses.items() if applies]


def _leads_on(text: str) -> bool:
    calls = (part for part in read_template(text, "") if isinstance(part, TableCall))
    return bool(further_rolls(text)) or any(call.certain for call in calls)


def _roll_table(table: Table) -> dict[str, object]:
    formula = "1d1" if table.checks_each else foundry_formula(table.die.text)
    if formula is None:
        raise TenfootError(f"Foundry cannot roll {table.die.text}, the die of {quoted(table.title)}.")
    # Foundry gives every row that a roll falls in, so an overlap must be settled as it is here.
    rows = table.rows if table.checks_each else settled(table)
    results = [*(_result(table, row, False) for row in rows), *(_result(table, r, True) for r in table.drawn)]
    return {
        "name": table.title,
        "formula": formula,
        "replacement": not table.uses_up_rows,
        "displayRoll": True,
        "results": results,
    }


def _result(table: Table, row: Row, is_drawn: bool) -> dict[str, object]:
    low, high = (1, 1) if row.chance else row.span
    low = min(high, table.die.totals[0]) - _OPEN_REACH if low == -OPEN else low
    high = max(low, table.die.totals[-1]) + _OPEN_REACH if high == OPEN else high
    weight = 1 if table.die.tail else max(1, table.die.weight(table.die.positions(row.span)))
    text = f"{row.chance}: {row.cell(0)}" if row.chance else row.cell(0)
    html = html_escape(text, quote=False)
    return {
        "type": "text",
        "description": html,
        "text": html,  # Version 12's name for the description.
        "weight": weight,
        "range": [low, high],
        "drawn": is_drawn,
    }
