"""Rows as CSV."""

import csv
import io
import re
from collections.abc import Iterable
from fractions import Fraction

from tenfoot.document.escaping import escape
from tenfoot.document.numerals import json_number

Cell = bool | int | Fraction | str | float | None

_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]|\t")
_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    """CSV in which numbers stay numbers and text never becomes a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_cell(cell) for cell in row] for row in rows)
    return text.getvalue()


def _cell(cell: Cell) -> Cell:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, str):
        text = escape(cell)
        return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
    return json_number(cell) if isinstance(cell, Fraction) else cell
