"""A file of random tables, as it was understood. Results are kept as written, with their dice unrolled."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tenfoot.errors import Fault
from tenfoot.frozen import one_of_a_kind
from tenfoot.tables.chances import Chance
from tenfoot.tables.die import Die
from tenfoot.tables.spans import Span

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    span: Span
    cells: tuple[str, ...]
    """One for each column, though empty ones at the end may be missing."""
    chance: Chance | None = None
    """In place of a span, for a line that is checked alone."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@one_of_a_kind
class Table:
    title: str
    die: Die
    columns: tuple[str, ...]
    """The headings of the result columns. One that has no heading is ""."""
    rows: tuple[Row, ...]
    line: int
    aliases: tuple[str, ...] = ()
    """Other names that references use: an Obsidian block's id, a Foundry id, a heading."""
    notes: tuple[str, ...] = ()
    """What the reader assumed, as sentences."""
    faults: tuple[Fault, ...] = ()
    """What the reader could not use."""
    drawn: tuple[Row, ...] = ()
    """Rows that Foundry has marked as used up. A roll that falls on one is made again."""
    uses_up_rows: bool = False
    refusal: Fault | None = None
    """Why it cannot be rolled. The file's other tables still can."""

    @property
    def checks_each(self) -> bool:
        """Whether each row has a chance of its own, as the lines of a treasure type do."""
        return self.rows[0].chance is not None

    @property
    def is_template(self) -> bool:
        """A table of one row needs no roll: it only joins the results of others."""
        return len(self.rows) == 1 and self.die.total == 1

    def range_text(self, row: Row) -> str:
        """A row's range as a book prints it."""
        return str(row.chance) if row.chance else row.span.text(self.die.width)


@one_of_a_kind
class TableFile:
    name: str
    tables: tuple[Table, ...]
    notes: tuple[str, ...] = ()
    is_shipped: bool = False


def tidy(text: str) -> str:
    """Text on one line, without the control codes that a terminal would obey."""
    return " ".join(_UNPRINTABLE.sub(" ", _COLOUR_CODE.sub("", text)).split())


def name_key(name: str) -> str:
    """Names match whatever their letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def quoted(text: str) -> str:
    """Enough of a result or a title to find it by."""
    return f'"{text}"' if len(text) <= 50 else f'"{text[:47].rstrip()}…"'


def across(fields: Iterable[tuple[str, str]]) -> str:
    """A row of several columns, as one line."""
    filled = [(label, text) for label, text in fields if text]
    if any(label for label, _ in filled):
        return "; ".join(f"{label}: {text}" if label else text for label, text in filled)
    return " — ".join(text for _, text in filled)
