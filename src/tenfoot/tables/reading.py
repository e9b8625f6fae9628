"""From a file's bytes to its tables, in whichever format they were saved."""

import re
from bisect import bisect
from dataclasses import replace
from itertools import groupby
from pathlib import PurePath
from string import ascii_lowercase

from tenfoot.errors import FaultsError, TenfootError
from tenfoot.files import decode, refuse_large, refuse_long
from tenfoot.sheets import SHEET_SUFFIXES, WORKBOOK_SUFFIXES, Sheet, SheetRow, read_separated, read_sheets
from tenfoot.tables.die import flat_die
from tenfoot.tables.drafts import LONGEST_TITLE, Draft, finish
from tenfoot.tables.foundry import read_foundry
from tenfoot.tables.grids import read_grid
from tenfoot.tables.lines import split_number
from tenfoot.tables.lists import part_inner_lists
from tenfoot.tables.records import Row, Table, TableFile, name_key, quoted, tidy
from tenfoot.tables.running_text import read_notes
from tenfoot.tables.spans import SPAN, Span, read_spans

TABLE_SUFFIXES = (".md", ".markdown", ".txt", ".json", *SHEET_SUFFIXES)
MOST_LINES = 250_000

_DESCRIPTION_MARK = " ### "
_SEPARATED = re.compile(rf'"?{SPAN}"?(?:[,;|](?! ?[0-9]+[.:)]? )|\t[^\t]*\t)', re.IGNORECASE)
_DEFAULT_TAB = re.compile(r"(sheet|tabelle|feuil|hoja) ?\d*", re.IGNORECASE)


def read_tables(data: bytes, name: str) -> TableFile:
    """The tables in a file. `name` is for its suffix and for messages: nothing is opened."""
    name = tidy(name)
    refuse_large(data, name)
    stem = PurePath(name).stem[:LONGEST_TITLE] or "Table"
    drafts, notes = _drafts(data, name, stem)
    for draft in drafts:
        _part_descriptions(draft)
        part_inner_lists(draft)
    tables = finish(drafts, name, stem)
    if not tables:
        if faults := [fault for draft in drafts for fault in draft.faults]:
            raise FaultsError(*faults[:5])
        raise TenfootError(
            f"No table was found in {name}. A table is a list with one result to a line, such as "
            '"1-3 Goblins", a Markdown table, a spreadsheet or a Foundry RollTable.'
        )
    return TableFile(name, tuple(_with_phrase(tables)), tuple(notes))


def _drafts(data: bytes, name: str, stem: str) -> tuple[list[Draft], list[str]]:
    suffix = PurePath(name).suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        return _from_sheets(read_sheets(data, name), name, stem)
    if data.startswith((b"%PDF", b"PK\x03\x04", b"{\\rtf")):
        raise TenfootError(f"{name} is not plain text. Copy the table into a text file, or save it as xlsx.")
    text = decode(data, name)
    refuse_long(text.count("\n"), name, MOST_LINES)
    if suffix == ".json" or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return read_foundry(text, name), []
    if suffix in SHEET_SUFFIXES or _is_separated(text):
        return _from_sheets([read_separated(text, name)], name, stem)
    return read_notes(text, name, stem)


def _is_separated(text: str) -> bool:
    """Whether text with no telling suffix, such as a paste, was copied from a spreadsheet."""
    lines = [line for line in text[:20_000].split("\n") if line.strip()]
    if any(re.match(r"#{1,6} |[|:\s]{0,9}--+[:\s]{0,9}\|", line) for line in lines):
        return False
    parted = sum(
        bool(_SEPARATED.match(line)) or ("\t" in line.strip() and not split_number(tidy(line)))
        for line in lines
    )
    return parted * 2 > len(lines)


def _from_sheets(sheets: list[Sheet], name: str, stem: str) -> tuple[list[Draft], list[str]]:
    refuse_long(sum(sheet.rows[-1].line for sheet in sheets if sheet.rows), name, MOST_LINES)
    drafts: list[Draft] = []
    notes: list[str] = []
    for sheet in sheets:
        try:
            found, remarks = _from_sheet(sheet, name, stem)
        except FaultsError as error:  # A sheet of dates, such as a log of play, must not cost the others.
            fault = error.faults[0]
            found = [Draft(fault.place.line, "", (), [], faults=list(error.faults))]
            remarks = [f"Sheet {quoted(sheet.title)} is left out. Row {fault.place.line}: {fault.problem}"]
        in_order = sorted(found, key=lambda draft: draft.line)
        for fault in sheet.faults if found else ():
            below = bisect(in_order, fault.place.line, lo=1, key=lambda draft: draft.line)
            in_order[below - 1].faults.append(fault)
        drafts += found
        notes += remarks
    return drafts, notes


def _from_sheet(sheet: Sheet, name: str, stem: str) -> tuple[list[Draft], list[str]]:
    title = "" if _DEFAULT_TAB.fullmatch(sheet.title) else tidy(sheet.title)[:LONGEST_TITLE]
    tidied = (SheetRow(row.line, tuple(map(tidy, row.cells))) for row in sheet.rows)
    rows = [row for row in tidied if any(row.cells)]
    if _is_grid(rows):
        return [draft for part in _stacked(rows) for draft in read_grid(part, title, name)], []
    lines = {row.line: ", ".join(filter(None, row.cells)) for row in rows}
    text = "\n".join(lines.get(line, "") for line in range(1, max(lines, default=0) + 1))
    found, remarks = read_notes(text, name, title or stem)
    return [replace(draft, title=draft.title or title) for draft in found], remarks


def _stacked(rows: list[SheetRow]) -> list[list[SheetRow]]:
    """Part a sheet at its empty rows, wherever a table with no numbers stands among ones that have them."""
    # Rows with no gap between them lie the same distance from their place in the list.
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda at: at[1].line - at[0])]
    parts: list[list[SheetRow]] = [[]]
    for run in runs:
        wide = [row for row in run if len(row.cells) > 1]
        if len(wide) > 2 and sum(bool(read_spans(cell)) for row in wide for cell in row.cells[:2]) * 2 < len(
            wide
        ):
            parts += [run, []]
        else:
            parts[-1] += run
    numbered = any(read_spans(row.cells[0]) for part in parts[::2] for row in part)
    return [part for part in parts if any(len(row.cells) > 1 for row in part)] if numbered else [rows]


def _is_grid(rows: list[SheetRow]) -> bool:
    """Otherwise it is one column: a list, in which a stray comma is part of a result."""
    wide = [row for row in rows if sum(map(bool, row.cells)) > 1]
    if not wide:
        return False
    if any(read_spans(row.cells[0]) for row in wide):
        return True
    typed = sum(split_number(row.cells[0]) is not None for row in rows) * 2 > len(rows)
    return not typed and (len(wide) * 2 >= len(rows) or (wide[0] is rows[0] and len(wide) > 1))


def _part_descriptions(draft: Draft) -> None:
    """Foundry's table importers write "result ### description"."""
    if (
        len(draft.columns) == 1
        and not draft.inner
        and any(_DESCRIPTION_MARK in row.cell(0) for row in draft.rows)
    ):
        draft.columns = (draft.columns[0], "")
        draft.rows = [
            replace(row, cells=tuple(row.cell(0).split(_DESCRIPTION_MARK, 1))) for row in draft.rows
        ]


def _with_phrase(tables: list[Table]) -> list[Table]:
    """A lone table whose columns are the parts of a name gets a template that joins them."""
    table, *others = tables
    if others or table.is_template or table.checks_each or not _holds_parts(table):
        return tables
    parts = replace(table, title=f"{table.title} parts", aliases=())
    first, *rest = range(1, len(table.columns) + 1)
    names = [name or f"Part {number}" for number, name in zip((first, *rest), table.columns, strict=True)]
    template = " ".join([f"{{{names[0]}}}", *(f"{{{name}|glue}}" for name in names[1:])])
    note = (
        f"The columns of {quoted(table.title)} look like parts of a name, so each is rolled on its own. "
        f"To read across one row, pick the table {quoted(parts.title)}."
    )
    row = Row(table.line, Span(1, 1), (template,))
    phrase = Table(table.title, flat_die(1), ("",), (row,), table.line, table.aliases, (note,))
    return [phrase, replace(parts, columns=tuple(names))]


def _holds_parts(table: Table) -> bool:
    keys = [name_key(column) for column in table.columns]
    if len(keys) < 2 or not all(re.fullmatch(r"[\w ]*", column) for column in table.columns):
        return False
    lettered = keys == list(ascii_lowercase[: len(keys)])
    named = all(re.fullmatch(r"part\d|prefix|suffix|root|syllable\d", key) for key in keys)
    prefixed = sum(bool(re.search(r"\w-$", row.cell(0)[-2:])) for row in table.rows) * 2 > len(table.rows)
    return (lettered or named or prefixed) and len(set(filter(None, keys))) == len(list(filter(None, keys)))
