"""The tables in a grid that has no column of ranges: lists side by side, weighted rows, and templates."""

from collections.abc import Sequence
from dataclasses import replace

from tenfoot.errors import Fault, Place
from tenfoot.sheets import SheetRow
from tenfoot.tables.chances import CERTAIN, counts_up, read_chance, read_weights, split_chance
from tenfoot.tables.die import CHECKS, DICE
from tenfoot.tables.drafts import LONGEST_TITLE, UNNUMBERED, Draft, fitted, weigh
from tenfoot.tables.records import Row, across, name_key, quoted
from tenfoot.tables.templates import AMOUNT

_RELATIVE = {"weight", "weights", "frequency"}
WEIGHT_HEADINGS = {*_RELATIVE, "chance", "chances", "probability", name_key(CHECKS.text)}
_NOTHING = {"", "-", "–", "—", "nil", "none"}


def read_unnumbered(rows: Sequence[SheetRow], title: str, file: str, headed: bool | None) -> list[Draft]:
    notes = []
    if headed is None:
        start = next(position for position, row in enumerate(rows) if len(row.cells) > 1)
        title = next(filter(None, rows[0].cells))[:LONGEST_TITLE] if start else title
        rows, headed = rows[start:], not read_chance(rows[start].cells[0])
        notes = [f"takes line {rows[0].line} for its header"] * headed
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
        return _split_hoards(draft) or _split_uneven(draft)
    return [draft]


def _weigh(draft: Draft, file: str) -> bool:
    """Take the rows' chances from a column, if there is one."""
    headed = (n for n, name in enumerate(draft.columns) if name_key(name) in WEIGHT_HEADINGS)
    column = next(headed, 0 if are_chances([row.cell(0) for row in draft.rows]) else None)
    if column is None or not draft.rows:
        return False
    name, cells = draft.columns[column], [row.cell(column) for row in draft.rows]
    heading, read = quoted(name), read_weights(cells)
    weights = [weight for weight in read if weight is not None]
    if len(weights) * 2 < len(cells):
        draft.notes.append(f"has no plain numbers under {heading}, so every row is as likely as any other")
        return False
    if None in read:
        unread = draft.rows[read.index(None)]
        problem = f"{quoted(unread.cell(column))} is no number, so the chances under {heading} are not known."
        fix = "Write a number such as 3, 12000 or 0.5, with no comma. If these are not chances, rename them."
        draft.refusal = Fault(Place(file, unread.line), problem, fix)
        return True
    draft.columns, draft.notes = _without(draft.columns, column), []
    draft.rows = [replace(row, cells=_without(row.cells, column)) for row in draft.rows]
    if name_key(name) not in _RELATIVE and all(chances := list(map(read_chance, cells))):
        draft.rows = [replace(row, chance=chance) for row, chance in zip(draft.rows, chances, strict=True)]
        draft.die_heading = name
    else:
        draft.notes = [f"takes its chances from the column {heading}"]
        weigh(draft, weights)
    return True


def are_chances(cells: Sequence[str]) -> bool:
    chances = [chance for cell in cells if (chance := read_chance(cell))]
    return len(chances) == len(cells) > 0 and not counts_up(chances)


def _split_hoards(draft: Draft) -> list[Draft]:
    """Treasure types are often printed a row to each, with a chance and an amount in every cell."""
    filled = [cell for row in draft.rows for cell in row.cells[1:] if name_key(cell) not in _NOTHING]
    amounts = [found for cell in filled if (found := split_chance(cell)) and found[1]]
    if len(draft.columns) < 3 or len(amounts) * 2 <= len(filled):
        return []
    hoards = []
    for row in draft.rows:
        lines = []
        for heading, cell in zip(draft.columns[1:], row.cells[1:], strict=False):
            chance, text = split_chance(cell) or (CERTAIN, cell)
            if name_key(cell) not in _NOTHING:
                text = f"{{{text}}}" if AMOUNT.fullmatch(text) else text
                lines.append(Row(row.line, UNNUMBERED, (across([(heading, text)]),), chance))
        title = f"{draft.columns[0]} {row.cell(0)}".strip()[:LONGEST_TITLE]
        hoards.append(Draft(row.line, title, ("",), lines, numbered=False, die_heading=CHECKS.text))
    return hoards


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
