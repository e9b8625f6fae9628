"""A book's blanks, which are its title, rulings and tables, and its text with them filled in another way."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from tenfoot.books.contents import check_book
from tenfoot.casting.typed import matching, read_setting
from tenfoot.document.names import as_heading
from tenfoot.errors import Mend, TenfootError, listed, unknown
from tenfoot.frozen import frozen
from tenfoot.language.drafts import Draft
from tenfoot.language.layering import draft_of
from tenfoot.language.loading import load_rules
from tenfoot.language.rewording import redescribed, tables_written_out, with_ruling, with_table
from tenfoot.language.shelf import UnsavedBook
from tenfoot.language.written_tables import column_types
from tenfoot.program.rulebook import Setting
from tenfoot.program.values import KeyedTable, WrittenTable

Grid = Sequence[Sequence[str]]
_IF_LEFT_EMPTY = {"int": "0", "dice": "0", "bool": "no"}


@frozen
class BlankTable:
    header: Sequence[str]
    rows: Grid
    kinds: Sequence[str]
    """What each column holds."""


@frozen
class Blanks:
    book: UnsavedBook

    @cached_property
    def _draft(self) -> Draft:
        return draft_of(self.book)

    @property
    def title(self) -> str:
        return self._draft.prose.partition("\n")[0]

    @cached_property
    def rulings(self) -> dict[str, Setting]:
        declared = load_rules([self.book]).rulings
        return {ruling.name: declared[ruling.name] for ruling in self._draft.rulings}

    @cached_property
    def tables(self) -> dict[str, BlankTable]:
        """Those that are written out in the book itself."""
        constants, found = load_rules([self.book]).books[-1].constants, {}
        for name in tables_written_out(self._draft):
            if isinstance(table := constants[name], WrittenTable | KeyedTable):
                header, *rows = table.as_written
                found[name] = BlankTable(
                    header, rows, ["text", *(holds.kind for holds in column_types(rows))]
                )
        return found

    def filled_in(self, title: str, rulings: Mapping[str, str], tables: Mapping[str, Grid]) -> str:
        """Only what differs is touched, so the rest stays as its author wrote it."""
        title, rest = " ".join(title.split()), self._draft.prose.removeprefix(self.title)
        edits = [redescribed(self._draft, title + rest)] if title not in ("", self.title) else []
        edits += (self._ruled(name, typed) for name, typed in rulings.items())
        grids = {name: _tidied(self.tables[name], rows, name) for name, rows in tables.items()}
        edits += (self._tabled(name, rows) for name, rows in grids.items())
        text = self.book.text
        for edit in sorted(filter(None, edits), reverse=True):
            text = edit.applied_to(text)
        if faults := check_book(self.book._replace(text=text)):
            for name, rows in grids.items():
                _refuse_other_kinds(self.tables[name], rows, name)
            raise TenfootError(f"{faults[0].problem} {faults[0].fix}")
        return text

    def _ruled(self, typed_name: str, typed: str) -> Mend | None:
        if (name := matching(typed_name, self.rulings)) is None:
            have = f"Its rulings are {listed(self.rulings)}." if self.rulings else "It has none."
            raise unknown(
                f'"{self.title}" has no ruling "{typed_name[:80]}".', typed_name, self.rulings, have
            )
        ruling = self.rulings[name]
        value = read_setting(typed, ruling, as_heading(name))
        return None if value == ruling.default else with_ruling(self._draft, ruling, value)

    def _tabled(self, name: str, rows: Grid) -> Mend | None:
        table = self.tables[name]
        is_as_it_was = list(map(list, rows)) == list(map(list, table.rows))
        return None if is_as_it_was else with_table(self._draft, name, [table.header, *rows])


def _tidied(table: BlankTable, rows: Grid, name: str) -> Grid:
    """Without empty rows. An empty cell counts for nothing, unless its column has always had such cells."""
    cells = ([" ".join(cell.split()) for cell in row] for row in rows)
    kept = [row for row in cells if any(row)]
    for row in kept:
        for at, cell in enumerate(row):
            if "|" in cell:
                raise TenfootError(f'A cell of {as_heading(name.lower())} cannot hold the sign "|".')
            if not cell and all(usual[at] for usual in table.rows):
                if table.kinds[at] not in _IF_LEFT_EMPTY:
                    raise TenfootError(
                        f'In {as_heading(name.lower())}, a row has nothing under "{table.header[at]}".'
                    )
                row[at] = _IF_LEFT_EMPTY[table.kinds[at]]
    return kept


def _refuse_other_kinds(table: BlankTable, rows: Grid, name: str) -> None:
    wanted = {"int": "a whole number", "dice": "dice or a number", "bool": "yes or no"}
    for row in rows:
        for heading, kind, cell, holds in zip(
            table.header[1:], table.kinds[1:], row[1:], column_types([row]), strict=True
        ):
            if cell and kind in wanted and holds.kind not in (kind, "int" if kind == "dice" else kind):
                raise TenfootError(
                    f'In {as_heading(name.lower())}, "{heading}" should be {wanted[kind]}, not "{cell[:40]}".'
                )
