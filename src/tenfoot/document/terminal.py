"""A document as text for an 80-column terminal."""

import operator
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from tenfoot.document.blocks import (
    Bars,
    Beside,
    Block,
    Document,
    Form,
    Grid,
    Heading,
    Items,
    Paragraph,
    Results,
    Story,
    Together,
    spans,
    text_of,
)
from tenfoot.document.escaping import escape, one_line
from tenfoot.frozen import frozen
from tenfoot.notes import Note, as_note

WIDTH = 80

_LONGEST_BAR, _SHORTEST_BAR = 30, 8
_NARROWEST_LABEL, _WIDEST_LABEL, _WIDEST_HEADING = 18, 32, 14
_EIGHTHS = " ▏▎▍▌▋▊▉"

Lines = list[str]
Rows = list[list[str]]


def terminal(document: Document, remedies: bool = True) -> str:
    """Without `remedies`, it names none of the command line's options."""

    def said(notes: Sequence[Note]) -> Lines:
        return [line for note in notes for line in _wrapped(note if remedies else note.said, "  ")]

    writer = _Writer(remedies)
    opening = [line for part in writer.parts(document.opening) for line in part]
    parts = [
        [*_wrapped(document.title, "  "), *opening, *said(document.caveats)],
        *writer.parts(document.body),
        said(document.small_print),
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


@frozen
class _Writer:
    remedies: bool
    width: int = WIDTH

    def parts(self, blocks: Sequence[Block]) -> Iterator[Lines]:
        """Runs of lines, to go with an empty one between each and the next."""
        for block in blocks:
            match block:
                case Heading(text, _, _, mark):
                    yield _wrapped(text, "  ", self.width) + _wrapped(text_of(mark), "  ", self.width)
                case Paragraph(words, kind):
                    text = text_of(words if self.remedies else spans(words))
                    yield _wrapped(text, "  " if kind in ("entry", "small") else "", self.width)
                case Items(items, start):
                    yield [
                        line
                        for n, item in enumerate(items)
                        for line in self._hung("- " if start is None else f"{start + n}. ", item)
                    ]
                case Story(lines):
                    yield [escape(text_of(line)).rstrip() for line in lines]
                case Form(fields):
                    yield self._form(fields)
                case Grid():
                    yield from grid_lines(block)
                case Bars() | Results():
                    yield from self.parts(block.simpler())
                case Together([Heading() as heading, *rest]):
                    yield next(self.parts([heading])) + self._hung("  ", rest)
                case Together(inner):
                    yield [line for part in self.parts(inner) for line in part]
                case Beside(groups):
                    yield from self.parts(groups)

    def _hung(self, lead: str, blocks: Sequence[Block]) -> Lines:
        inner = replace(self, width=max(_NARROWEST_LABEL, self.width - len(lead))).parts(blocks)
        lines = [line for part in inner for line in part]
        return [((" " * len(lead) if n else lead) + line).rstrip() for n, line in enumerate(lines)]

    def _form(self, fields: Sequence[tuple[str, str]]) -> Lines:
        """Only an indented form is refilled: a rolled character keeps its lines, to be read back."""
        edge = max((_cells(label) for label, _ in fields), default=0) + 2
        lines: Lines = []
        for label, text in fields:
            text = text if self.remedies else as_note(text).said
            own = [one_line(text)] if self.width == WIDTH else _wrapped(text, "", max(20, self.width - edge))
            lines += (_padded("" if n else one_line(label), edge, "<") + line for n, line in enumerate(own))
        return lines


def grid_lines(grid: Grid) -> Iterator[Lines]:
    """In as many tables as the width needs, each with the key columns."""
    rows = [[" ".join(escape(text_of(cell)).split()) for cell in row] for row in (*grid.header, *grid.rows)]
    if len(grid.header) == 1 and grid.groups:
        heading = _stacked(rows[0], rows[1:])
        grid, rows = replace(grid, header=heading), heading + rows[1:]
    if grid.is_square:
        rows = [[*row[: grid.keys], "|", *row[grid.keys :]] for row in rows]
    widths = [max(map(_cells, column)) + 2 for column in zip(*rows, strict=True)]
    widths[0] = min(widths[0], _WIDEST_LABEL + 2)
    panels, start = [list(range(grid.keys))], grid.keys
    for size in grid.groups or [len(widths) - start]:
        columns, start = list(range(start, start + size)), start + size
        if panels[-1][grid.keys :] and sum(widths[n] for n in panels[-1] + columns) - 2 > WIDTH:
            panels.append(list(range(grid.keys)))
        panels[-1] += columns
    indent = "  " if grid.caption and not grid.header else ""
    caption = grid.caption + ":" * bool(indent and not grid.caption.endswith("."))
    for panel in panels:
        table = _table(
            [[row[n] for n in panel] for row in rows],
            [grid.side(n) for n in panel],
            grid,
            WIDTH - len(indent),
        )
        # Another panel's heading may be taller than this one's.
        yield [*_wrapped(caption, "  "), *(indent + line for line in dropwhile(operator.not_, table))]


def _stacked(header: Sequence[str], rows: Rows) -> Rows:
    """A long heading takes several lines, rather than widen its column."""
    rooms = (max([_WIDEST_HEADING, *(_cells(row[n]) for row in rows)]) for n in range(len(header)))
    columns = [
        textwrap.wrap(cell, room, break_long_words=False, break_on_hyphens=False)
        for cell, room in zip(header, rooms, strict=True)
    ]
    height = max(map(len, columns))
    return [
        list(row) for row in zip(*([""] * (height - len(lines)) + lines for lines in columns), strict=True)
    ]


def _table(rows: Rows, sides: Sequence[str], grid: Grid, width: int) -> Lines:
    """A long label runs on below its figures."""
    figures = sum(max(map(_cells, column)) + 2 for column in list(zip(*rows, strict=True))[1:])
    room = max(_NARROWEST_LABEL, width - figures - (_SHORTEST_BAR + 2) * bool(grid.bars))
    lengths = [*[0.0] * len(grid.header), *(grid.bars or [0.0] * len(grid.rows))]
    table: list[tuple[list[str], float]] = []
    for row, length in zip(rows, lengths, strict=True):
        runs_on = (grid.bars or grid.groups) and _cells(row[0]) > room
        first, *rest = _wrapped(row[0], "  ", room) if runs_on else row[:1]
        table += [([first, *row[1:]], length), *(([line], 0) for line in rest)]
    widths = [max(_cells(row[n]) for row, _ in table if row[n:]) for n in range(len(sides))]
    longest = min(_LONGEST_BAR, width - sum(widths) - 2 * len(widths))
    return [
        "  ".join([*map(_padded, row, widths, sides), bar(length, longest) if longest > 0 else ""]).rstrip()
        for row, length in table
    ]


def bar(filled: float, width: int) -> str:
    """A bar that fills this share of its width, and shows a sliver for anything above nothing."""
    full, part = divmod(max(round(filled * width * 8), filled > 0), 8)
    return ("█" * full + _EIGHTHS[part]).rstrip()


def _padded(cell: str, width: int, side: str) -> str:
    padding = " " * (width - _cells(cell))
    return cell + padding if side == "<" else padding + cell


def _cells(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrapped(text: str, indent: str = "", width: int = WIDTH) -> Lines:
    return textwrap.wrap(one_line(text), width, subsequent_indent=indent, break_on_hyphens=False)
