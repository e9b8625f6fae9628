"""Drawings laid one under another as a picture, with a title and small print if it is a file."""

import math
import textwrap
from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element

from tenfoot.document.blocks import (
    Bars,
    Block,
    Chart,
    Document,
    Drawing,
    Grid,
    Paragraph,
    every_block,
    spans,
    text_of,
)
from tenfoot.document.elements import element, written
from tenfoot.document.escaping import one_line
from tenfoot.document.plots import Plot
from tenfoot.document.svg import INK, MUTED, bar_svg, colour, plot_svg, swatch_svg

_MOST_DRAWINGS = 12
_MOST_BARS = 60
_MARGIN = 14
_TYPE = 13
_LETTER = 0.5
"""A generous width for a letter, as a share of the type's size. Nothing here can measure one."""


def chart_svg(document: Document) -> str:
    canvas, drawings = _Canvas(720), document.drawn or list(_drawings(document.body))
    canvas.say(document.title, 19, font_weight="bold")
    verdicts = [b for b in every_block(document.body) if isinstance(b, Paragraph) and b.kind == "verdict"]
    for paragraph in (*document.opening, *verdicts):
        if isinstance(paragraph, Paragraph):
            canvas.say(text_of(spans(paragraph.words)))
    for drawing in drawings[:_MOST_DRAWINGS]:
        canvas.draw(drawing)
    canvas.y += 8
    shows_changes = not all(isinstance(each, Plot) for each in drawings)
    said = [note.said for note in document.notes if shows_changes or note.kind != "of changes"]
    if drawings[_MOST_DRAWINGS:]:
        said.insert(0, f"Only the first {_MOST_DRAWINGS} of {len(drawings)} panels are drawn.")
    for sentence in said:
        canvas.say(sentence[:600] + "…" * (len(sentence) > 600), 11, fill=MUTED)
    return written(canvas.picture())


def picture_of(chart: Chart, width: int) -> Element:
    canvas = _Canvas(width)
    for plot in chart.plots[:2]:
        canvas.draw(plot)
    return canvas.picture()


def _drawings(blocks: Sequence[Block]) -> Iterator[Drawing]:
    for block in every_block(blocks):
        if isinstance(block, Chart):
            yield from block.plots[:2]
        elif isinstance(block, Bars) or (isinstance(block, Grid) and block.shades):
            yield block


class _Canvas:
    def __init__(self, width: int) -> None:
        self.width, self.y = width, 6.0
        self.parts: list[Element] = []

    def picture(self) -> Element:
        height = math.ceil(self.y + 10)
        return element(
            "svg",
            element("rect", width="100%", height="100%", fill="white"),
            *self.parts,
            xmlns="http://www.w3.org/2000/svg",
            width=self.width,
            height=height,
            viewBox=f"0 0 {self.width} {height}",
            font_family="'Libertinus Serif', 'Times New Roman', serif",
            font_size=_TYPE,
            fill=INK,
        )

    def say(self, text: str, size: int = _TYPE, **look: object) -> None:
        for line in textwrap.wrap(one_line(text), int((self.width - 2 * _MARGIN) / size / _LETTER)):
            self.y += size * 1.3
            self._write(line, _MARGIN, self.y, font_size=size, **look)

    def draw(self, drawing: Drawing) -> None:
        self.y += 8
        self.say(drawing.name if isinstance(drawing, Plot) else drawing.caption, font_weight="bold")
        match drawing:
            case Plot():
                self._plot(drawing)
            case Bars():
                self._bars(drawing)
            case Grid():
                self._heat_map(drawing)

    def _write(self, text: str, x: float, y: float, **look: object) -> None:
        self.parts.append(element("text", text, x=float(x), y=float(y), **look))

    def _place(self, box: Element, x: float, y: float) -> None:
        self.parts.append(element("g", box, transform=f"translate({x:.1f} {y:.1f})"))

    def _key(self, names: Sequence[str], sample: Callable[[int], Element]) -> None:
        x = math.inf
        for series, name in enumerate(names if names[1:] else ()):
            if name := _cut(name, self.width - 80):
                width = 50 + _wide(name)
                if x + width > self.width:
                    x, self.y = _MARGIN, self.y + 18
                self._place(sample(series), x, self.y - 10)
                self._write(name, x + 35, self.y)
                x += width

    def _plot(self, plot: Plot) -> None:
        self._key([curve.name if curve.marks else "" for curve in plot.curves], swatch_svg)
        left, width, height = 62, self.width - 62 - _MARGIN, min(200, self.width * 0.42)
        self._place(plot_svg(plot, (width, height)), left, self.y + 14)
        self.y += height + 52
        self._write(_cut(plot.across, width), left + width / 2, self.y, text_anchor="middle", fill=MUTED)

    def _bars(self, bars: Bars) -> None:
        self._key([each.name for each in bars.series], lambda n: bar_svg(1, n, width=30, height=12))
        rows = list(zip(bars.labels, *(each.bars for each in bars.series), strict=True))
        left = _MARGIN + 8 + min(250, max(map(_wide, bars.labels), default=0))
        width, most = self.width - left - 190, 1 if bars.are_chances and bars.longest > 0.25 else bars.longest
        self.y += 8
        for label, *own in rows[:_MOST_BARS]:
            self._write(_cut(label, 250), left - 8, self.y + 8 * len(own) + 3, text_anchor="end")
            for series, bar in enumerate(own):
                self._place(bar_svg(bar.value / most, series, width=width, height=13), left, self.y)
                if bar.interval:
                    low, high = (left + min(1, max(0, end / most)) * width for end in bar.interval)
                    whisker = f"M{low:.1f} {self.y + 3:.1f}v7v-3.5H{high:.1f}v-3.5v7"
                    self.parts.append(element("path", d=whisker, fill="none", stroke="#888888"))
                self._write(bar.text, left + width + 62, self.y + 11, text_anchor="end", font_weight="bold")
                self._write(_cut(bar.aside, 125), left + width + 70, self.y + 11, font_size=11, fill=MUTED)
                self.y += 16
            self.y += 6
        if rows[_MOST_BARS:]:
            self.say(f"Only the first {_MOST_BARS} of {len(rows):,} are drawn.", 11, fill=MUTED)

    def _heat_map(self, grid: Grid) -> None:
        corner, *columns = grid.header[0]
        left = _MARGIN + 8 + min(150, _wide(corner))
        width, height = (self.width - left - _MARGIN) / len(columns), min(24, 600 / len(grid.rows))
        self.y += 22
        self._write(_cut(corner, 150), left - 8, self.y, text_anchor="end", fill=MUTED)
        for n in range(0, len(columns), math.ceil(32 / width)):
            self._write(columns[n], left + (n + 0.5) * width, self.y, text_anchor="middle", fill=MUTED)
        self.y += 6
        cells = [
            (shade, text_of(cell))
            for row, own in zip(grid.rows, grid.shades, strict=True)
            for cell, shade in zip(row[1:], own, strict=True)
        ]
        has_room = height >= 14 and all(_wide(text) * 0.85 <= width for _, text in cells)
        for at, (shade, text) in enumerate(cells):
            row, column = divmod(at, len(columns))
            x, y = left + column * width, self.y + row * height
            look = {"fill": colour(shade < 0), "opacity": 0.04 + 0.9 * abs(shade)}
            self.parts.append(
                element("rect", element("title", text), x=x, y=y, width=width, height=float(height), **look)
            )
            if has_room:
                self._write(
                    text,
                    x + width / 2,
                    y + height / 2 + 4,
                    text_anchor="middle",
                    font_size=11,
                    fill="white" if shade > 0.55 else INK,
                )
            if not column and not row % math.ceil(14 / height):
                self._write(
                    text_of(grid.rows[row][0]), left - 8, y + height / 2 + 4, text_anchor="end", fill=MUTED
                )
        self.y += height * len(grid.rows)
        if not has_room:
            self.say(f"The shades run from {min(cells)[1]} to {max(cells)[1]}.", 11, fill=MUTED)


def _wide(text: str) -> float:
    return len(text) * _TYPE * _LETTER


def _cut(text: str, room: float) -> str:
    text, most = one_line(text), int(room / _TYPE / _LETTER)
    return text if len(text) <= most else f"{text[: most - 1]}…"
