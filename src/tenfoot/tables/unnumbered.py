"""The tables in a grid that has no column of ranges: lists side by side, weighted rows, and templates."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction

from tenfoot.errors import Fault, Place
from tenfoot.sheets import SheetRow
from tenfoot.tables.die import DICE
from tenfoot.tables.drafts import LONGEST_TITLE, UNNUMBERED, Draft, fitted
from tenfoot.tables.records import Row, name_key, quoted
from tenfoot.tables.spans import Span

WEIGHT_HEADINGS = {"weight", "weights", "frequency", "chance"}


def read_unnumbered(rows: Sequence[SheetRow], title: str, file: str, headed: bool | None) -> list[Draft]:
    notes = []
    if headed is None:
        start = next(position for position, row in enumerate(rows) if len(row.cells) > 1)
        title = next(filter(None, rows[0].cells))[:LONGEST_TITLE] if start else title
        rows, headed = rows[start:], True
        notes = [f"takes line {rows[0].line} for its header"]
    width = len(rows[0].cells) if headed else max(len(row.cells) for row in rows)
    header = tuple(cell[:LONGEST_TITLE] for cell in rows[0].cells) if headed else ("",) * width
    body = [Row(row.line, UNNUMBERED, fitted(row.cells, width)) for row in rows[headed:]]
    draft = Draft(rows[0].line, title, header, body, numbered=False, notes=notes)
    if width == 1:
        draft.title = header[0] if not title or DICE.search(header[0]) else title
    elif width == 2 and name_key(header[0]) == "field":
        draft.columns, draft.notes = tuple(row.cell(0) for row in body), []
        draft.rows = [Row(draft.line, UNNUMBERED, tuple(row.cell(1) for row in body))] if body else []
    elif not _weigh(draft, file):
        return _split_uneven(draft)
    return [draft]


def _weigh(draft: Draft, file: str) -> bool:
    """Turn a column of weights into ranges, if there is one."""
    column = next((n for n, name in enumerate(draft.columns) if name_key(name) in WEIGHT_HEADINGS), None)
    if column is None:
        return False
    heading = quoted(draft.columns[column])
    weights = [read for row in draft.rows if (read := _weight(row.cell(column))) is not None]
    if len(weights) * 2 < len(draft.rows):
        draft.notes.append(f"has no plain numbers under {heading}, so every row is as likely as any other")
        return False
    if unread := [row for row in draft.rows if _weight(row.cell(column)) is None]:
        problem = f"{quoted(unread[0].cell(column))} is no number, so the column {heading} sets no chances."
        draft.faults.append(Fault(Place(file, unread[0].line), problem, "Write a number such as 3, or 0."))
        return False
    scale = math.lcm(*(weight.denominator for weight in weights))
    rows, total = [], 0
    for row, weight in zip(draft.rows, (int(weight * scale) for weight in weights), strict=True):
        if weight:
            rows.append(Row(row.line, Span(total + 1, total + weight), _without(row.cells, column)))
        total += weight
    draft.notes = [f"takes its chances from the column {heading}"]
    draft.columns, draft.rows, draft.numbered = _without(draft.columns, column), rows, True
    return True


def _weight(cell: str) -> Fraction | None:
    """Three figures after a comma are left unread: 1,000 may be a thousand."""
    number = re.fullmatch(r"(\d{1,4}(?:,\d\d?|\.\d{1,4})?) ?%?", cell)
    return Fraction(number[1].replace(",", ".")) if number else None


def _without(cells: tuple[str, ...], column: int) -> tuple[str, ...]:
    return cells[:column] + cells[column + 1 :]


def _split_uneven(draft: Draft) -> list[Draft]:
    """Columns that run out at different rows are lists of their own."""
    lists = [
        [Row(row.line, UNNUMBERED, (row.cell(column),)) for row in draft.rows if row.cell(column)]
        for column in range(len(draft.columns))
    ]
    unbroken = all(a.line == b.line for rows in lists for a, b in zip(rows, draft.rows, strict=False))
    if not unbroken or len({len(rows) for rows in lists if rows}) < 2:
        return [draft]
    return [
        Draft(draft.line, name, (name,), rows, numbered=False, notes=[*draft.notes], faults=[*draft.faults])
        for name, rows in zip(draft.columns, lists, strict=True)
    ]
