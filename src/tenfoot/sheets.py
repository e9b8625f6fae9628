"""Spreadsheets as rows of text, whether saved as CSV with any usual separator or as a workbook."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import PurePath

from tenfoot.errors import TenfootError
from tenfoot.files import decode

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
LARGEST_UNPACKED = 40 * 1024 * 1024
MOST_CELLS = 4_000_000

# The rarer a mark is in prose, the earlier it stands here, and the earlier one wins a tie.
_SEPARATORS = "\t|;,"
_LINES_SAMPLED = 200
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


@dataclass(frozen=True)
class SheetRow:
    line: int
    """The line of the file or row of the sheet, from 1."""
    cells: tuple[str, ...]
    """Stripped text. Empty cells at the end are dropped, so rows differ in length."""


@dataclass(frozen=True)
class Sheet:
    title: str
    """The name on a workbook's tab. A CSV file has none."""
    rows: tuple[SheetRow, ...]


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """Each sheet that holds anything, without its empty rows. The suffix of `name` tells a workbook."""
    if PurePath(name).suffix.lower() in WORKBOOK_SUFFIXES:
        sheets = _read_workbook(data, name)
    else:
        sheets = [read_separated(decode(data, name), name)]
    return [sheet for sheet in sheets if sheet.rows]


def read_separated(text: str, name: str) -> Sheet:
    """Text whose cells are parted by tabs, pipes, semicolons or commas."""
    lines = io.StringIO(_CODE_FENCE.sub("", text)).readlines()
    if declared := re.match(r"sep=([\t|;,])\n", text):
        separator, lines[0] = declared[1], "\n"
    else:
        sample = [line[:2000] for line in lines if line.strip()][:_LINES_SAMPLED]
        separator = max(_SEPARATORS, key=lambda mark: _fit(sample, mark))
    rows = (_row(line, cells) for line, cells in _records(lines, separator, name))
    return Sheet("", tuple(row for row in rows if row.cells))


def _split(line: str, separator: str) -> list[str]:
    """Part one line at the separators that stand outside quotation marks."""
    cells: list[list[str]] = [[]]
    for number, stretch in enumerate(re.split(r'("[^"]*")', line)):
        first, *others = [stretch] if number % 2 else stretch.split(separator)
        cells[-1].append(first)
        cells.extend([other] for other in others)
    return ["".join(cell).strip() for cell in cells]


def _fit(lines: list[str], separator: str) -> tuple[int, int, bool]:
    """How many lines a separator parts, and how many of them alike. Commas win where none fits."""
    widths = [len(_split(line, separator)) for line in lines]
    # Titles above the header have no separator, and a mark on only a few lines below it is a stray.
    below_titles = list(dropwhile(lambda width: width == 1, widths))
    parted = Counter(width for width in widths if width > 1)
    is_stray = parted.total() * 2 < len(below_titles) or parted.total() == 1 < len(lines) - 1
    if is_stray and separator != "\t":
        parted.clear()
    return parted.total(), max(parted.values(), default=0), separator == "," and not parted


def _records(lines: list[str], separator: str, name: str) -> Iterator[tuple[int, list[str]]]:
    done = 0
    while done < len(lines):
        start = done
        rest = (lines[number] for number in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for cells in reader:
                yield done + 1, cells
                done = start + reader.line_num
        except csv.Error:
            # Typed by hand, as in: "Halt!" cries a voice.
            if lines[done].count('"') % 2:
                raise TenfootError(
                    f"{name}:{done + 1}: A quotation mark opens a cell here and is not closed. "
                    "Close it or remove it."
                ) from None
            cells = _split(lines[done], separator)
            done += 1
            yield done, [cell[1:-1] if re.fullmatch(r'"[^"]*"', cell) else cell for cell in cells]


def _row(line: int, cells: list[str]) -> SheetRow:
    texts = [_FORMULA_GUARD.sub("", cell.strip()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return SheetRow(line, tuple(texts))


def _read_workbook(data: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineWorkbook

    try:
        _refuse_vast(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tabs = [workbook.get_sheet_by_name(title) for title in workbook.sheet_names]
        # An xls file shows its size only now, but is too small a format to have used up the memory.
        _refuse_spread(sum((tab.end[0] + 1) * (tab.end[1] + 1) for tab in tabs if tab.end), name)
        grids = {tab.name: tab.to_python(skip_empty_area=False) for tab in tabs}
    except (TenfootError, KeyboardInterrupt):
        raise
    except BaseException:  # A panic in the library is not an Exception.
        raise TenfootError(
            f"{name} is damaged, locked with a password or not a spreadsheet. Save it again as xlsx or CSV."
        ) from None
    sheets = []
    for title, grid in grids.items():
        rows = (
            _row(line, [_text(value, f'{name}, sheet "{title}", row {line}') for value in values])
            for line, values in enumerate(grid, 1)
            if values.count("") < len(values)
        )
        sheets.append(Sheet(title, tuple(row for row in rows if row.cells)))
    return sheets


def _refuse_vast(data: bytes, name: str) -> None:
    """The library lays out every cell up to the farthest one, and ends the process if memory runs out."""
    import zipfile

    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
            raise TenfootError(f"{name} is too large: it unpacks to over {LARGEST_UNPACKED // 2**20} MB.")
        cells = sum(_xlsx_extent(xml) + _ods_extent(xml) for xml in map(archive.read, archive.infolist()))
    _refuse_spread(cells, name)


def _refuse_spread(cells: int, name: str) -> None:
    if cells > MOST_CELLS:
        raise TenfootError(
            f"{name} is too large: it spreads over more than {MOST_CELLS:,} cells. "
            "Look for a stray entry far below or to the right of the rest."
        )


def _xlsx_extent(xml: bytes) -> int:
    """The cells from A1 to the last row and column that a sheet of an xlsx file fills."""
    rows = columns = 0
    for cell in re.finditer(rb' r="([A-Z]{1,7})(\d{1,10})"[^<>/]{0,200}>', xml):
        column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(cell[1])))
        rows, columns = max(rows, int(cell[2])), max(columns, column)
    return rows * columns


def _ods_extent(xml: bytes) -> int:
    """The same for an ods file, which writes a run of like rows or cells once, with a count."""
    cells = rows = columns = row = column = 0
    for tag in re.finditer(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?>", xml):
        repeated = re.search(rb'repeated="(\d{1,12})', tag[0])
        count = int(repeated[1]) if repeated else 1
        if tag[1] == b"table":
            cells += rows * columns
            rows = columns = row = 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in tag[0]:
                rows, columns = row, max(columns, column)
    return cells + rows * columns


def _text(value: object, where: str) -> str:
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        raise TenfootError(
            f"{where}: A cell holds a date or time ({value}). Spreadsheets turn entries such as 1-3 and 1/2 "
            "into dates. Format the column as text, type those entries again and save."
        )
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value)
