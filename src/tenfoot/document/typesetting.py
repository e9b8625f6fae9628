"""A handout as a PDF. Typst gets the document as JSON, so no user's text is ever read as markup."""

import json
import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import typst

from tenfoot.document.blocks import (
    Bars,
    Beside,
    Block,
    Chart,
    Document,
    Form,
    Grid,
    Heading,
    Items,
    Paragraph,
    Results,
    Span,
    Story,
    Together,
    Words,
    headings,
    spans,
    text_of,
)
from tenfoot.document.charts import picture_of
from tenfoot.document.elements import written
from tenfoot.document.escaping import escape
from tenfoot.document.formats import PAPERS, Paper
from tenfoot.document.typst_files import fonts_for, warn_of_lacking
from tenfoot.errors import TenfootError, listed
from tenfoot.frozen import frozen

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


@frozen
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
    warn_of_lacking(press.document, warn, "Markdown or HTML")
    page = _Page(*_POINTS[paper], *((38, 1, 9.6) if paper == "a5" else (48, 2, 10)))
    if document.kind == "sheet":
        page = _fitted(press, document, replace(page, margin=page.margin - 6))
    else:
        page = _without_a_runt(press, page)
    return press.pdf(_levelled(press, page))


class _Press:
    def __init__(self, document: Document) -> None:
        parts = {name: list(_blocks(getattr(document, name))) for name in ("opening", "contents", "body")}
        given = {"title": _breakable(document.title), "sheet": document.kind == "sheet", **parts}
        self.document = json.dumps(given, ensure_ascii=False)
        self._fonts = fonts_for(self.document)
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
            self._compilers = {page: typst.Compiler(_TEMPLATE, font_paths=self._fonts, sys_inputs=inputs)}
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


def _blocks(blocks: Sequence[Block]) -> Iterator[dict[str, Any]]:
    """Only the kinds that page.typ lays out."""
    for block in blocks:
        kind: dict[str, Any] = {"block": type(block).__name__}
        match block:
            case Heading(text, level, anchor, mark):
                yield kind | {
                    "text": _breakable(text),
                    "level": level,
                    "anchor": anchor,
                    "mark": _words(mark),
                }
            case Paragraph(words, look):
                yield kind | {"words": _words(words), "kind": look}
            case Items(items, start):
                yield kind | {"items": [list(_blocks(item)) for item in items], "start": start}
            case Story(lines):
                yield from _blocks([Paragraph(line, "entry") for line in lines])
            case Form(fields):
                yield kind | {"fields": [list(map(_breakable, pair)) for pair in fields]}
            case Grid():
                if block.caption:
                    yield {
                        "block": "Paragraph",
                        "words": _words([Span(block.caption, italic=True)]),
                        "kind": "caption",
                    }
                yield kind | _grid(block)
            case Chart():
                yield kind | {"svg": written(picture_of(block, 380))}
            case Bars() | Results():
                yield from _blocks(block.simpler())
            case Together(inner) | Beside(inner):
                yield kind | {"blocks": list(_blocks(inner))}


def _grid(grid: Grid) -> dict[str, Any]:
    return {
        "header": [list(map(_breakable, row)) for row in grid.header],
        "rows": [list(map(_words, row)) for row in grid.rows],
        "sides": "".join(map(grid.side, range(grid.width))),
        "keys": grid.keys,
        "square": grid.is_square,
        "bars": grid.bars,
        "shades": grid.shades,
        "widest": list(_widest(grid)),
    }


def _words(words: Words) -> list[tuple[str, bool, bool, str]]:
    return [(_breakable(text_of([span])), span.bold, span.italic, span.link) for span in spans(words)]


def _breakable(text: str) -> str:
    """A word too long for a line would run off the page."""
    return _LONG_WORD.sub("\\g<0>\u200b", re.sub(r"[^\S\u00a0]", " ", escape(text)))


def _widest(grid: Grid) -> Iterator[dict[str, list[str]]]:
    """Each column's longest cells and words, since measuring all of a long table would be slow."""

    def longest(texts: Sequence[str]) -> list[str]:
        return sorted(dict.fromkeys(texts), key=len, reverse=True)[:_SAMPLES]

    def joined(words: Words) -> str:
        return _breakable(text_of(words)[:300])

    for column in zip(*grid.rows, strict=True):
        cells = [joined(cell) for cell in column]
        yield {
            "cells": longest(cells),
            "words": longest([w for c in cells for w in re.split("[ \u200b]", c)]),
        }
