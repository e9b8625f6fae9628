"""Spreadsheets as rows of text, whether saved as CSV with any usual separator or as a workbook."""

import csv
import io
import re
from pathlib import PurePath

from tenfoot.errors import Fault, TenfootError
from tenfoot.files import decode
from tenfoot.frozen import frozen

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
SHEET_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)

# The rarer a mark is in prose, the earlier it stands here, and the earlier one wins a tie.
_SEPARATORS = "\t|;,"
_PROSE = re.compile(r'"[^"]*"|[{\[][^{}\[\]\t\n]*[}\]]|(?<=[^\W\d])(?:, |; (?=[a-z]))')
_CODE_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@])")


@frozen
class SheetRow:
    line: int
    """The line of the file or row of the sheet, from 1."""
    cells: tuple[str, ...]
    """Stripped text. Empty cells at the end are dropped, so rows differ in length."""


@frozen
class Sheet:
    title: str
    """The name on a workbook's tab. A CSV file has none."""
    rows: tuple[SheetRow, ...]
    faults: tuple[Fault, ...] = ()
    """One for each cell that holds an error, placed by row and column. The cell's text is #ERROR!"""


def read_sheets(data: bytes, name: str) -> list[Sheet]:
    """Each visible sheet that holds anything, without its empty rows. `name`'s suffix tells a workbook."""
    if PurePath(name).suffix.lower() in WORKBOOK_SUFFIXES:
        from tenfoot.workbooks import read_workbook

        sheets = [_sheet(*tab) for tab in read_workbook(data, name)]
    else:
        sheets = [read_separated(decode(data, name), name)]
    return [sheet for sheet in sheets if sheet.rows]


def read_separated(text: str, name: str) -> Sheet:
    """Text whose cells are parted by tabs, pipes, semicolons or commas."""
    text = _CODE_FENCE.sub("", text)
    declared = re.match(rf"sep=([{_SEPARATORS}])(?=\n)", text)
    separator = declared[1] if declared else _separator(text, name)
    lines = io.StringIO(text[declared.end() :] if declared else text)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    grid, line = {}, 1
    try:
        for cells in reader:
            grid[line], line = cells, reader.line_num + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise TenfootError(
                f"{name}:{line}: A cell is too long, or its quotation mark is not closed."
            ) from None
        raise TenfootError(
            f"{name}:{line}: A quotation mark opens a cell here, and does not close at the cell's end. "
            "Close it, with no space after it. For speech, use curly marks: “Halt!” he cries."
        ) from None
    return _sheet("", grid, [])


def _separator(text: str, name: str) -> str:
    # The sniffer wants lines of one width, so it is shown only which marks each line has.
    lines = _PROSE.sub("", text[:50_000]).split("\n")[:200]
    sample = "\n".join("".join(mark for mark in _SEPARATORS if mark in line) for line in lines)
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff(sample.strip("\n") or ",", _SEPARATORS).delimiter
    except csv.Error:
        raise TenfootError(
            f"{name} does not part the cells of every line with the same mark. "
            'Name the mark on a first line of its own, such as "sep=," or "sep=;".'
        ) from None


def _sheet(title: str, grid: dict[int, list[str]], faults: list[Fault]) -> Sheet:
    rows = (_row(line, grid[line]) for line in sorted(grid))
    return Sheet(title, tuple(row for row in rows if row.cells), tuple(faults))


def _row(line: int, cells: list[str]) -> SheetRow:
    texts = [cell and _FORMULA_GUARD.sub("", cell.strip()) for cell in cells]
    while texts and not texts[-1]:
        texts.pop()
    return SheetRow(line, tuple(texts))
