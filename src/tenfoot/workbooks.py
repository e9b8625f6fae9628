"""What a workbook's visible sheets mean. Each format's reader gives only the cells that hold something."""

import datetime
import io
import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from tenfoot.errors import Fault, Place, TenfootError

LARGEST_UNPACKED = 40 * 1024 * 1024
MOST_CELLS = 4_000_000

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{part}:1.0}}" for part in ("office", "style", "table", "text")
)


class Area(NamedTuple):
    """Cells with one text, or with none if they are merged. An error with no text is an unsaved formula."""

    rows: range
    columns: range
    text: str | None = None
    is_error: bool = False


Grid = dict[int, list[str]]
Tabs = Iterator[tuple[str, Iterator[Area]]]


def read_workbook(data: bytes, name: str) -> Iterator[tuple[str, Grid, list[Fault]]]:
    """Each visible sheet's title, its rows, and a fault for each cell that holds an error."""
    room = MOST_CELLS
    try:
        for title, areas in _tabs(data, name):
            grid, errors, used = _lay_out(areas, room, name)
            room -= used
            yield title, grid, [_fault(error, title, name) for error in errors]
    except (TenfootError, MemoryError):
        raise
    except Exception:  # The libraries raise whatever a damaged file happens to cause.
        raise TenfootError(
            f"{name} is damaged, locked with a password or not a spreadsheet. Save it again as xlsx or CSV."
        ) from None


def _lay_out(areas: Iterator[Area], room: int, name: str) -> tuple[Grid, list[Area], int]:
    def put(line: int, column: int, text: str) -> None:
        row = grid.setdefault(line, [])
        row += [""] * (column - len(row))
        row[column - 1] = text

    grid: Grid = {}
    errors, merges, filled = [], [], set[int]()
    height = width = merged = 0
    for area in areas:
        if area.text is None:
            merged += len(area.rows) * len(area.columns)
            merges.append(area)
        else:
            height, width = max(height, area.rows[-1]), max(width, area.columns[-1])
        if max(height * width, merged) > room:
            raise TenfootError(
                f"{name} is too large: it spreads over more than {MOST_CELLS:,} cells. "
                "Look for a stray entry far below or to the right of the rest."
            )
        if area.text is not None:
            errors += [area] * area.is_error
            filled.update(area.columns)
            for line, column in product(area.rows, area.columns):
                put(line, column, "#ERROR!" if area.is_error else area.text)  # "#DIV/0!" could be read as 0.
    # A merged cell holds for all that it covers, unless it was merged only for looks: a title alone in its
    # row, or a cell stretched over rows or columns that have nothing of their own.
    titles = {line for line, row in grid.items() if row.count("") == len(row) - 1}
    for rows, columns, _, _ in merges:
        text = "".join(grid.get(rows[0], [])[columns[0] - 1 : columns[0]])
        for line, column in product(rows, columns[:1] if rows[0] in titles else columns):
            if line in grid and column in filled:
                put(line, column, text)
    return grid, errors, max(height * width, merged)


def _fault(error: Area, title: str, name: str) -> Fault:
    from openpyxl.utils import get_column_letter

    place = Place(name, error.rows[0], error.columns[0])
    cell = f'Cell {get_column_letter(place.column)}{place.line} of sheet "{title}"'
    if error.text:
        return Fault(place, f"{cell} holds the error {error.text}", "Mend it in the spreadsheet.")
    return Fault(place, f"{cell} has a formula with no saved value.", "Open the spreadsheet and save it.")


def _tabs(data: bytes, name: str) -> Tabs:
    if not data.startswith(b"PK"):
        return _xls_tabs(data)
    archive = ZipFile(io.BytesIO(data))
    if sum(part.file_size for part in archive.infolist()) > LARGEST_UNPACKED:
        raise TenfootError(f"{name} is too large: it unpacks to over {LARGEST_UNPACKED // 2**20} MB.")
    return _ods_tabs(archive) if "content.xml" in archive.namelist() else _xlsx_tabs(archive)


def _xlsx_tabs(archive: ZipFile) -> Tabs:
    """By openpyxl's parsers: `load_workbook` makes an object of every merged cell, or else tells of none."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.reader.strings import read_string_table
    from openpyxl.reader.workbook import WorkbookParser
    from openpyxl.styles.stylesheet import apply_stylesheet
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):  # type: ignore[misc]
        def parse_cell(self, element: ElementTree.Element) -> Any:
            cell = super().parse_cell(element)
            if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
                cell.update(value="", data_type="e")
            return cell

    def areas(part: str) -> Iterator[Area]:
        parser = Parser(archive.open(part), strings, True, book.epoch, book._date_formats)
        for found in (cell for _, row in parser.parse() for cell in row if cell["value"] is not None):
            cell = ReadOnlyCell(sheet, **found)
            text = unescape(_text(cell.value, cell.number_format))
            yield _cell(cell.row, cell.column, text, cell.data_type == "e")
        for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
            yield Area(range(area.min_row, area.max_row + 1), range(area.min_col, area.max_col + 1))

    warnings.filterwarnings("ignore", module="openpyxl")  # of what would be lost if it saved the file
    index = WorkbookParser(archive, "xl/workbook.xml", keep_links=False)
    index.parse()
    apply_stylesheet(archive, book := index.wb)
    sheet = book.create_sheet()  # A cell finds its number format through a sheet.
    shared = [part.target for part in index.rels.values() if part.Type.endswith("/sharedStrings")]
    strings = read_string_table(archive.open(shared[0])) if shared else []
    return ((tab.name, areas(part.target)) for tab, part in index.find_sheets() if tab.state == "visible")


def _xls_tabs(data: bytes) -> Tabs:
    import xlrd

    def areas(sheet: Any) -> Iterator[Area]:
        for line, row in enumerate(sheet.get_rows(), 1):
            for column, cell in enumerate(row, 1):
                if cell.value != "":
                    value = values[cell.ctype](cell.value) if cell.ctype in values else cell.value
                    text = _text(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)
                    yield _cell(line, column, text, cell.ctype == xlrd.XL_CELL_ERROR)
        for top, bottom, left, right in sheet.merged_cells:
            yield Area(range(top + 1, bottom + 1), range(left + 1, right + 1))

    book = xlrd.open_workbook(None, io.StringIO(), file_contents=data, formatting_info=True, ragged_rows=True)
    values = {
        xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get,
        xlrd.XL_CELL_BOOLEAN: bool,
        xlrd.XL_CELL_DATE: lambda days: xlrd.xldate_as_datetime(days, book.datemode),
    }
    return ((sheet.name, areas(sheet)) for sheet in book if not sheet.visibility)


def _ods_tabs(archive: ZipFile) -> Tabs:
    """The format holds each cell's text as it is shown, and writes a run of like rows or cells once."""

    def run(start: int, element: ElementTree.Element, what: str) -> range:
        return range(start, start + int(element.get(f"{_TABLE}number-{what}", 1)))

    def areas(table: ElementTree.Element) -> Iterator[Area]:
        rows = range(1)
        for row in table.iter(f"{_TABLE}table-row"):
            rows, columns = run(rows.stop, row, "rows-repeated"), range(1)
            for cell in row:
                columns = run(columns.stop, cell, "columns-repeated")
                text = "\n".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p"))
                number = re.fullmatch(r"-?[\d.,]+(?:E[-+]\d+)?(\s?%)?", text)
                if number and f"{_OFFICE}value" in cell.attrib and not text.startswith("00"):
                    text = _text(float(cell.attrib[f"{_OFFICE}value"]), number[1])
                is_error = not len(cell) or bool(re.fullmatch(r"#.+[!?A]|Err:\d+", text))
                if (is_error := is_error and f"{_TABLE}formula" in cell.attrib) or text:
                    yield Area(rows, columns, text, is_error)
                if f"{_TABLE}number-rows-spanned" in cell.attrib:
                    yield Area(run(rows[0], cell, "rows-spanned"), run(columns[0], cell, "columns-spanned"))

    root = ElementTree.parse(archive.open("content.xml")).getroot()
    for space in (space for tag in ("s", "tab", "line-break") for space in root.iter(_TEXT + tag)):
        space.text = " "
    hidden = {style.get(f"{_STYLE}name") for style in root.iterfind(f"*/*/*[@{_TABLE}display='false']/..")}
    for table in root.iterfind(f"*/{_OFFICE}spreadsheet/{_TABLE}table"):
        if table.get(f"{_TABLE}style-name", "") not in hidden:
            yield table.get(f"{_TABLE}name", ""), areas(table)


def _cell(line: int, column: int, text: str, is_error: bool) -> Area:
    return Area(range(line, line + 1), range(column, column + 1), text, is_error)


def _text(value: object, number_format: str | None) -> str:
    """A value under its format, where that changes what it means. A format never rounds it."""
    code = (number_format or "").split(";")[0].replace("\\", "")
    if isinstance(value, datetime.date):
        # Typed as 1-3, a range may become a date and still be shown as 1-3.
        if short := re.fullmatch(r'(mm?|dd?)"?([-/])"?(mm?|dd?)', code.lower()):
            parts = {"m": value.month, "d": value.day}
            return short[2].join(f"{parts[part[0]]:0{len(part)}}" for part in short.group(1, 3))
        return f"{value:%Y-%m-%d}" if "y" in code.lower() else f"{value.day}-{value:%b}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value).upper() if isinstance(value, bool) else str(value)
    unit = re.fullmatch(r'[#,0.]+( ?".+")', code)
    if "%" in code and not unit:
        return f"{Decimal(f'{value * 100:.6g}'):f}%"
    digits = f"{Decimal(f'{value:.15g}'):f}".zfill(0 if code.strip("0") else len(code))
    return digits + (unit[1].replace('"', "") if unit else "")
