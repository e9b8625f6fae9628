"""A handout as a PDF. Typst gets the document as JSON, so no user's text is ever read as markup."""

import json
import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, is_dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

import typst

from tenfoot.errors import TenfootError, listed
from tenfoot.report.handout.blocks import Beside, Document, Form, Grid, Heading, Span, Words, headings
from tenfoot.report.markup import escape

Paper = Literal["letter", "a4", "a5"]
PAPERS: tuple[Paper, ...] = get_args(Paper)

_TEMPLATE = Path(__file__).with_name("page.typ")
_POINTS: dict[Paper, tuple[float, float]] = {
    "letter": (612, 792),
    "a4": (595.28, 841.89),
    "a5": (419.53, 595.28),
}
_SMALLEST_TYPE, _LARGEST_TYPE = 7, 14
_MOST_HEADINGS_IN_ONE_COLUMN = 7
_MOST_PAGES_TO_LEVEL = 12
_MOST_PAGES_TO_SHRINK = 50
_LINES_OF_A_RUNT = 14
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
    else:
        page = _without_a_runt(press, page)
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
    """The largest type in which a sheet takes one page."""
    kinds = {type(block) for block in document.body}
    largest = min(_LARGEST_TYPE, page.width / (52 if Form in kinds else 38))
    sizes = [size / 4 for size in range(int(largest * 4), _SMALLEST_TYPE * 4 - 1, -1)]
    # Many short rules waste a wide line, and a long table may need two columns to fit at all.
    has_rules = len(headings(document.body)) > _MOST_HEADINGS_IN_ONE_COLUMN
    layouts = [1] if kinds & {Beside, Form} else [2] if has_rules else [1, 2]
    for columns in layouts:
        tries = [replace(page, size=size, columns=columns) for size in sizes]
        if (pages := press.end(tries[-1])[0]) == 1:
            return tries[
                bisect_left(tries, True, hi=len(tries) - 1, key=lambda each: press.end(each)[0] == 1)
            ]
    raise TenfootError(
        f"That is too much for a sheet: it takes {pages} pages in the smallest type. "
        "Print one BOOK:RULE, use larger paper, or make a booklet of it."
    )


def _without_a_runt(press: _Press, page: _Page) -> _Page:
    """Slightly smaller type, if that saves a last page of a few lines."""
    pages, empty = press.end(page)
    if 1 < pages <= _MOST_PAGES_TO_SHRINK and page.lines * page.columns - empty <= _LINES_OF_A_RUNT:
        for shrunk in (replace(page, size=page.size - less) for less in (0.25, 0.5, 0.75)):
            if press.end(shrunk)[0] < pages:
                return shrunk
    return page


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
    data = {"block": type(value).__name__, **{f.name: _data(getattr(value, f.name)) for f in fields(value)}}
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
