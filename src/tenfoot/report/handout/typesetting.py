"""A handout as a PDF. Typst gets the document as JSON, so no user's text is ever read as markup."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import typst

from tenfoot.errors import TenfootError, listed
from tenfoot.report.handout.blocks import Beside, Document, Form, Grid, Heading, Span, Words
from tenfoot.report.markup import escape

Paper = Literal["letter", "a4", "a5"]
PAPERS: tuple[Paper, ...] = get_args(Paper)

_TEMPLATE = Path(__file__).with_name("page.typ")
_POINTS: dict[Paper, tuple[float, float]] = {
    "letter": (612, 792),
    "a4": (595.28, 841.89),
    "a5": (419.53, 595.28),
}
_SHEET_SIZES = (14, 13, 12, 11, 10.5, 10, 9.5, 9, 8.5, 8, 7.5, 7)
_MOST_PAGES_TO_LEVEL = 40
_LONG_WORD = re.compile(r"[^\s\u200b]{20}(?=[^\s\u200b]{5})")
_SAMPLES = 6


@dataclass(frozen=True)
class _Page:
    """In points. The text is a whole number of lines deep."""

    width: float
    height: float
    margin: float
    columns: int
    size: float
    spare: int = 0
    """Lines kept empty at the foot of the last page, so that its columns end level."""

    @property
    def line(self) -> float:
        return self.size * 1.25

    @property
    def lines(self) -> int:
        return math.floor((self.height - 2 * self.margin - 8) / self.line)


def typeset(document: Document, paper: Paper, warn: Callable[[str], object] | None) -> bytes:
    if paper not in PAPERS:
        raise TenfootError(f"The paper is {listed(PAPERS, 'or')}.")
    press = _Press(document)
    if warn and (lacking := _lacking(press.document)):
        warn(
            f"The PDF's fonts lack {' '.join(lacking[:20])}, which will print as boxes. Markdown keeps them."
        )
    page = _Page(*_POINTS[paper], *((38, 1, 9.6) if paper == "a5" else (48, 2, 10)))
    if document.sheet:
        page = _fitted(press, document, replace(page, margin=page.margin - 6))
    return press.pdf(_levelled(press, page))


class _Press:
    def __init__(self, document: Document) -> None:
        self.document = json.dumps(_data(document), ensure_ascii=False)
        self._compilers: dict[_Page, typst.Compiler] = {}

    def end(self, page: _Page) -> tuple[int, int]:
        """The number of pages, and the lines of the last that are empty, in all its columns."""
        end = json.loads(self._compiler(page).query("<end>", field="value", one=True))
        return end["page"], end["empty"]

    def pdf(self, page: _Page) -> bytes:
        made = self._compiler(page).compile(format="pdf")
        assert isinstance(made, bytes)
        return made

    def _compiler(self, page: _Page) -> typst.Compiler:
        if page not in self._compilers:
            layout = json.dumps({**asdict(page), "line": page.line, "lines": page.lines})
            inputs = {"document": self.document, "layout": layout}
            self._compilers = {page: typst.Compiler(_TEMPLATE, font_paths=_fonts(), sys_inputs=inputs)}
        return self._compilers[page]


def _fitted(press: _Press, document: Document, page: _Page) -> _Page:
    """The largest type in which a sheet takes one page. Prose in small type reads better in two columns."""
    one_column = page.columns == 1 or any(isinstance(block, Beside | Form) for block in document.body)
    has_rules = sum(isinstance(block, Heading) for block in document.body) > 3
    tries = [
        replace(page, size=size, columns=1 if one_column or (size >= 11 and not has_rules) else 2)
        for size in _SHEET_SIZES
        if size <= 11 or page.columns > 1
    ]
    if (pages := press.end(tries[-1])[0]) > 1:
        raise TenfootError(
            f"That is too much for a sheet: it takes {pages} pages in the smallest type. "
            "Print less, such as one BOOK:RULE, or make a booklet of it."
        )
    return next(each for each in tries if press.end(each)[0] == 1)


def _levelled(press: _Press, page: _Page) -> _Page:
    """Typst fills one column before the next, which would leave the last page lopsided."""
    if page.columns == 1:
        return page
    pages, empty = press.end(page)
    for slack in (1, 3, 6, 10, 16) if pages <= _MOST_PAGES_TO_LEVEL else ():
        level = replace(page, spare=empty // 2 - slack)
        if level.spare > 1 and press.end(level)[0] == pages:
            return level
    return page


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False)


def _lacking(text: str) -> list[str]:
    """The characters that no font has. Typst names them only when it is asked for an archival PDF."""
    unusual = " ".join(sorted({sign for sign in text if sign > "\u017f" and sign.isprintable()}))
    try:
        typst.compile(
            b"#sys.inputs.text",
            font_paths=_fonts(),
            sys_inputs={"text": unusual},
            pdf_standards="a-2b",
            timestamp=0,
        )
    except typst.TypstError as error:
        return list(dict.fromkeys(re.findall(r'the text `"(.*?)"` could not', error.diagnostic)))
    return []


def _data(value: object) -> Any:
    if isinstance(value, str):
        return _breakable(value)
    if isinstance(value, Span):
        return [_breakable(value.text), value.bold, value.italic, value.link]
    if isinstance(value, Sequence):
        return [_data(item) for item in value]
    if not is_dataclass(value):
        return value
    data = {"kind": type(value).__name__, **{f.name: _data(getattr(value, f.name)) for f in fields(value)}}
    if isinstance(value, Heading):
        data["anchor"] = value.anchor
    if isinstance(value, Grid):
        data |= {"sides": value.sides, "widest": list(_widest(value))}
    return data


def _breakable(text: str) -> str:
    """A word too long for a line would run off the page."""
    return _LONG_WORD.sub("\\g<0>\u200b", re.sub(r"[^\S\u00a0]", " ", escape(text)))


def _widest(grid: Grid) -> Iterator[dict[str, list[str]]]:
    """Each column's longest cells and words, since measuring all of a long table would be slow."""

    def longest(texts: Sequence[str]) -> list[str]:
        return sorted(dict.fromkeys(texts), key=len, reverse=True)[:_SAMPLES]

    def joined(words: Words) -> str:
        return _breakable("".join(span.text for span in words)[:300])

    for column in zip(*grid.rows, strict=True):
        cells = [joined(cell) for cell in column]
        yield {
            "cells": longest(cells),
            "words": longest([w for c in cells for w in re.split("[ \u200b]", c)]),
        }
