"""Finding the tables in a grid of cells, whether it came from a spreadsheet or from Markdown.

Every row ends up in a table, serves as a title or a header, or is named in a fault or a note.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from tenfoot.errors import Fault, FaultsError, Place, TenfootError
from tenfoot.sheets import SheetRow
from tenfoot.tables.die import DICE
from tenfoot.tables.drafts import LONGEST_TITLE, Draft, fitted, without_die
from tenfoot.tables.records import Row, name_key, quoted
from tenfoot.tables.spans import DASHES, Span, read_spans
from tenfoot.tables.unnumbered import WEIGHT_HEADINGS, are_chances, read_unnumbered

MOST_COLUMNS = 200
MOST_CELLS = 2_000_000

_ROLL_HEADINGS = {"#", "%", "roll", "rolls", "die", "dice", "dieroll", "diceroll", "range"}
_BOUND_HEADINGS = {("min", "max"), ("from", "to"), ("low", "high"), ("start", "end")}
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])"
_DATE = re.compile(
    rf"\d\d?(?:-|\. ?){_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d\d?[/.]\d\d?[/.]\d{{4}}|\d{{4}}-\d\d-\d\d",
    re.IGNORECASE,
)


@dataclass
class _Section:
    """The rows under one header."""

    title: str
    header: tuple[str, ...]
    line: int
    body: list[SheetRow] = field(default_factory=list)
    strays: list[SheetRow] = field(default_factory=list)


def read_grid(rows: Sequence[SheetRow], title: str, file: str, headed: bool | None = None) -> list[Draft]:
    """The tables in some rows. `headed` says whether the first is a header, where the format tells."""
    width = max(len(row.cells) for row in rows)
    if width > MOST_COLUMNS or width * len(rows) > MOST_CELLS:
        raise TenfootError(
            f"{file}:{rows[0].line}: This table is too large: the limit is {MOST_COLUMNS} columns "
            f"and {MOST_CELLS:,} cells."
        )
    margin = min(next(n for n, cell in enumerate(row.cells) if cell) for row in rows)
    if margin:
        rows = [SheetRow(row.line, row.cells[margin:]) for row in rows]
    key = _key_column(rows)
    _refuse_dates(rows, key or 0, file)
    if key is None:
        return read_unnumbered(rows, title, file, headed)
    return [draft for section in _sections(rows, key, title) for draft in _numbered(section, key, file)]


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _heads_rolls(cell: str) -> bool:
    return len(cell) <= LONGEST_TITLE and (name_key(cell) in _ROLL_HEADINGS or bool(DICE.search(cell)))


def _mostly_spans(rows: Sequence[SheetRow], column: int) -> bool:
    cells = [cell for row in rows if (cell := _cell(row.cells, column)).strip("-–—")]
    return sum(bool(read_spans(cell)) for cell in cells) * 2 >= len(cells) > 0


def _key_column(rows: Sequence[SheetRow]) -> int | None:
    """The first column of ranges, if there is one."""
    wide = [row for row in rows if len(row.cells) > 1]
    if are_chances([row.cells[0] for row in wide[len(wide) > 1 :]]):
        return None
    for position, row in enumerate(wide[:5]):
        below = wide[position + 1 :]
        if read_spans(row.cells[0]):
            break
        for column, cell in enumerate(row.cells):
            if _heads_rolls(cell) and _mostly_spans(below, column):
                return column
        if name_key(row.cells[0]) in WEIGHT_HEADINGS:
            # No weight is a range, so "01-25" under "Chance" is a roll.
            return (
                0 if any(re.fullmatch(rf"\d+ ?[{DASHES}] ?\d+%?", each.cells[0]) for each in below) else None
            )
    return 0 if _mostly_spans(wide, 0) else None


def _refuse_dates(rows: Sequence[SheetRow], key: int, file: str) -> None:
    for row in rows:
        if len(row.cells) > 1 and _DATE.fullmatch(cell := _cell(row.cells, key)):
            raise FaultsError(
                Fault(
                    Place(file, row.line),
                    f"{quoted(cell)} is a date. Spreadsheets turn ranges such as 1-3 into dates.",
                    "Format the column as text, type the ranges again and save.",
                )
            )


def _sections(rows: Sequence[SheetRow], key: int, title: str) -> list[_Section]:
    sections: list[_Section] = []
    between: list[SheetRow] = []
    for row in rows:
        lead = _cell(row.cells, key)
        spans = read_spans(lead)
        is_below = _heads_rolls(_cell(between[-1].cells, key)) if between else bool(sections)
        if not spans and not (is_below and _carries_on(row, key)):
            between.append(row)
            continue
        if not sections or _starts_again(sections[-1], between, row, key):
            sections.append(_open_section(between, row, key, sections, title))
        else:
            sections[-1].strays += between
        sections[-1].body.append(row)
        between = []
    sections[-1].strays += between
    return sections


def _carries_on(row: SheetRow, key: int) -> bool:
    """Whether a row with no range of its own has one in a later column, as the units of a d66 do."""
    return not _cell(row.cells, key).strip("-–—") and any(map(read_spans, row.cells[key + 1 : -1]))


def _starts_again(section: _Section, between: list[SheetRow], row: SheetRow, key: int) -> bool:
    if any(len(above.cells) > 1 and _heads_rolls(_cell(above.cells, key)) for above in between):
        return True
    first, last, this = (read_spans(_cell(r.cells, key)) for r in (section.body[0], section.body[-1], row))
    if between:
        return (bool(this) and this < (last or first)) or this == first != last
    return this == first != last and row.line > section.body[-1].line + 1


def _open_section(
    above: list[SheetRow], first: SheetRow, key: int, earlier: list[_Section], title: str
) -> _Section:
    wide = [row for row in above if len(row.cells) > 1]
    named = [row for row in wide if _heads_rolls(_cell(row.cells, key))]
    header = (named or wide or [SheetRow(first.line, ())])[-1]
    captions = [row.cells[0] for row in above if len(row.cells) == 1]
    with_die = [caption for caption in captions if DICE.search(caption[:LONGEST_TITLE])]
    if captions:
        title = (with_die or captions)[0 if not earlier else -1]
        if not without_die(title):
            title = f"{captions[0]} {title}"
    elif earlier:
        title = without_die(earlier[-1].title)
    strays = [row for row in wide if row is not header]
    return _Section(title[:LONGEST_TITLE], header.cells, header.line, strays=strays)


def _numbered(section: _Section, key: int, file: str) -> list[Draft]:
    for rewrite in (_join_bounds, _join_digits, _flatten_square):
        rewrite(section, key)
    header, body = section.header, section.body
    widths = Counter(len(row.cells) for row in body)
    width = max(len(header), *(width for width, count in widths.items() if count * 2 >= len(body)), 2)
    used = [column for column in range(width) if any(_cell(row.cells, column) for row in body)]
    rolls = [column for column in used if column == key or _is_roll_column(section, key, column)]
    runs = [list(run) for _, run in groupby(used, rolls.__contains__)]
    leading = runs.pop(0) if runs[0][0] not in rolls else []
    drafts = []
    for position in range(0, len(runs), 2):
        following = runs[position + 1] if position + 1 < len(runs) else []
        results = (leading if position == 0 else []) + following or [width - 1]
        for roll in runs[position]:
            draft = _draft(section, roll, runs[position], results, width, file)
            if len(runs[position]) > 1:
                draft.variant = without_die(draft.die_heading) or draft.die_heading
            drafts.append(draft)
    _account_for_strays(section, drafts[0], file)
    return drafts


def _is_roll_column(section: _Section, key: int, column: int) -> bool:
    """Whether another column holds ranges, and not numbers that are results."""
    heading = _cell(section.header, column)
    if heading:
        named = heading == _cell(section.header, key) or DICE.search(heading[:LONGEST_TITLE])
        return bool(named) and _mostly_spans(section.body, column)
    top, bottom = section.body[0].cells, section.body[-1].cells
    ends, starts = read_spans(_cell(bottom, key)), read_spans(_cell(top, column))
    return (
        key + 1 < column < len(top) - 1
        and bool(ends and starts and starts[0].low > ends[-1].high)
        and _counts_up([read_spans(cell) for row in section.body if (cell := _cell(row.cells, column))])
    )


def _counts_up(column: list[tuple[Span, ...]]) -> bool:
    return all(column) and all(b[0].low - a[0].high in (1, 5) for a, b in pairwise(column))


def _draft(
    section: _Section, roll: int, rolls: list[int], results: list[int], width: int, file: str
) -> Draft:
    """The table for one of some columns of ranges. A row may be on only another's die."""
    columns = tuple(_cell(section.header, column)[:LONGEST_TITLE] for column in results)
    draft = Draft(section.line, section.title, columns, [], die_heading=_cell(section.header, roll))
    for row in section.body:
        cells = fitted(row.cells, width)
        texts = tuple(_cell(cells, column) for column in results)
        lead = _cell(cells, roll)
        spans = read_spans(lead)
        draft.rows += (Row(row.line, span, texts) for span in spans)
        is_off = not lead.strip("-–—") and (lead or any(read_spans(_cell(cells, each)) for each in rolls))
        if not spans and any(texts) and not is_off:
            draft.faults.append(_unread(row.line, lead, texts, file))
    return draft


def _unread(line: int, lead: str, cells: Sequence[str], file: str) -> Fault:
    text = next(filter(None, cells))
    problem = f"{quoted(lead)} is not a range" if lead else f"{quoted(text)} has no range"
    return Fault(
        Place(file, line), f"{problem}, so its row is left out.", "Write a number or a range, such as 4-6."
    )


def _account_for_strays(section: _Section, draft: Draft, file: str) -> None:
    for row in section.strays:
        if row.line < section.line or (len(row.cells) == 1 and row.line > section.body[-1].line):
            draft.notes.append(
                f"takes line {row.line}, {quoted(next(filter(None, row.cells)))}, for a remark"
            )
        else:
            draft.faults.append(_unread(row.line, row.cells[0], row.cells, file))


def _merged(cells: tuple[str, ...], key: int, text: str) -> tuple[str, ...]:
    return (*cells[:key], text, *cells[key + 2 :])


def _join_bounds(section: _Section, key: int) -> None:
    """Two columns, headed "min" and "max", are one column of ranges."""
    if tuple(map(name_key, section.header[key : key + 2])) in _BOUND_HEADINGS:
        section.header = _merged(section.header, key, "")
        section.body = [
            SheetRow(row.line, _merged(row.cells, key, " to ".join(filter(None, row.cells[key : key + 2]))))
            for row in section.body
        ]


def _faces(cell: str) -> Span | None:
    """The faces of a small die that a cell names."""
    spans = read_spans(cell)
    return spans[0] if len(spans) == 1 and 1 <= spans[0].low <= spans[0].high <= 8 else None


def _digit_range(tens: Span, units: Span) -> str:
    return ",".join(f"{ten}{units.low}-{ten}{units.high}" for ten in range(tens.low, tens.high + 1))


def _join_digits(section: _Section, key: int) -> None:
    """A d66 table may give its tens and units a column each, and write each ten only once."""
    body, tens, seen = [], None, set()
    for row in section.body:
        if lead := _cell(row.cells, key):
            tens = _faces(lead)
        units = _faces(_cell(row.cells, key + 1))
        if not tens or not units or len(row.cells) <= key + 2:
            return
        seen.add(tens)
        body.append(SheetRow(row.line, _merged(row.cells, key, _digit_range(tens, units))))
    # Units that never start again are a second die for the same rows.
    if len(body) >= 2 * len(seen) > 2 and not _counts_up(
        [read_spans(r.cells[key + 1]) for r in section.body]
    ):
        section.header, section.body = _merged(section.header, key, ""), body


def _flatten_square(section: _Section, key: int) -> None:
    """A d66 table may be a square, with tens down the side and units along the top."""
    units = [faces for cell in section.header[1:] if (faces := _faces(cell))]
    tens = [faces for row in section.body if (faces := _faces(row.cells[0]))]
    if key or len(units) != len(section.header) - 1 or len(tens) != len(section.body) or len(units) < 2:
        return
    if (units[0].low, units[-1].high, tens[0].low, tens[-1].high) == (1, 6, 1, 6):
        section.header = ("d66" if "d66" in section.header[0].lower() else "",)
        section.body = [
            SheetRow(row.line, (_digit_range(ten, unit), _cell(row.cells, column)))
            for ten, row in zip(tens, section.body, strict=True)
            for column, unit in enumerate(units, 1)
        ]
