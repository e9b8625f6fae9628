"""A document as worded but not yet laid out. Every string in it is text to show, and never markup."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

from tenfoot.document.plots import Plot
from tenfoot.frozen import frozen
from tenfoot.notes import Note, as_note
from tenfoot.remedies import ShowEveryDie


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    struck: bool = False
    link: str = ""
    """The anchor of a heading."""
    address: str = ""
    example: str = ""
    """On the page: where it leads, or which run it stands for."""


Words: TypeAlias = str | Sequence[Span]


def spans(words: Words) -> Sequence[Span]:
    """A note goes without its remedy, which only a front end can word."""
    return [Span(as_note(words).said)] if isinstance(words, str) else words


def text_of(words: Words) -> str:
    """What is struck out goes in brackets."""
    return words if isinstance(words, str) else "".join(f"({s.text})" if s.struck else s.text for s in words)


@frozen
class Heading:
    text: str
    level: int = 2
    """1 for a chapter, and 2 for its parts."""
    anchor: str = ""
    mark: Words = ()
    """A line under it, such as what the rule replaces."""


@frozen
class Paragraph:
    words: Words
    kind: Literal["prose", "entry", "small", "verdict"] = "prose"
    """An entry opens with a label, as a ruling does. A verdict is what an answer comes to."""


@frozen
class Items:
    items: "Sequence[Sequence[Block]]"
    start: int | None = None
    """The first number, or None for bullets."""


@frozen
class Story:
    """Lines that stay apart, and are never refilled."""

    lines: Sequence[Words]
    kind: Literal["told", "small", "code"] = "told"
    in_full: Sequence[Words] = ()
    """All of it, for whoever asks, if `lines` tell it in brief."""

    @property
    def told_in_full(self) -> "Story":
        return Story(self.in_full or self.lines, self.kind)


@frozen
class Form:
    """Labelled entries, as on a character sheet. One with no label carries on from the last."""

    fields: Sequence[tuple[str, str]]


@frozen
class Grid:
    header: Sequence[Sequence[str]]
    rows: Sequence[Sequence[Words]]
    sides: str
    """For each column, < for left, ^ for centre or > for right. The last sign serves for any further ones."""
    keys: int = 1
    """How many of the first columns say which row to read."""
    bars: Sequence[float] = ()
    """For each row, the length of its bar, from 0 to 1."""
    caption: str = ""
    groups: Sequence[int] = ()
    """Where it may be cut if it is too wide: how many columns, after the keys, are in each part."""
    shades: Sequence[Sequence[float]] = ()
    """For a heat map, how dark each cell after the keys is: from -1 for the greatest fall, to 1."""
    is_square: bool = False
    """Whether it is read where a row and a column meet, so that a line parts its keys from the rest."""
    folded_under: str = ""
    """On the page, where a chart already shows it, the words that unfold it."""

    def side(self, column: int) -> str:
        return self.sides[min(column, len(self.sides) - 1)]

    @property
    def width(self) -> int:
        return len([*self.header, *self.rows[:1]][0])


class Bar(NamedTuple):
    value: float
    text: str
    details: Sequence[str] = ()
    """Further cells of its row."""
    aside: str = ""
    """What stands beside it where there is room for only one remark."""
    interval: tuple[float, float] | None = None
    example: str = ""


class BarSeries(NamedTuple):
    name: str
    bars: Sequence[Bar]
    details: Sequence[str] = ()
    """The headings of its bars' details."""


@frozen
class Bars:
    """For each label, a bar of each series."""

    labels: Sequence[str]
    series: Sequence[BarSeries]
    caption: str = ""
    are_chances: bool = True
    against_the_first: bool = False

    @property
    def longest(self) -> float:
        return max((abs(bar.value) for each in self.series for bar in each.bars), default=0) or 1

    def simpler(self) -> "list[Block]":
        return [self.as_grid()]

    def as_grid(self) -> Grid:
        rows = [
            [label, *(cell for bar in bars for cell in (_figure(bar), *bar.details))]
            for label, *bars in zip(self.labels, *(each.bars for each in self.series), strict=True)
        ]
        header = [self.caption, *(cell for each in self.series for cell in (each.name, *each.details))]
        if len(self.series) == 1:
            lengths = [bar.value and max(bar.value / self.longest, 1e-9) for bar in self.series[0].bars]
            return Grid([], rows, "<><", bars=lengths, caption=self.caption)
        groups = [1 + len(each.details) for each in self.series]
        keys = 1 + (groups.pop(0) if self.against_the_first else 0)
        return Grid([header], rows, "<>", keys, groups=groups)


def _figure(bar: Bar) -> Words:
    return [Span(bar.text, example=bar.example)] if bar.example else bar.text


@frozen
class Chart:
    """Plots of the same figures. The page has a tab for each, and other media draw the first two or none."""

    plots: Sequence[Plot]


class Result(NamedTuple):
    words: Words
    headline: str = ""
    """What the page shows large."""
    dice: str = ""
    fields: Sequence[tuple[str, str]] = ()
    """In place of the words, for a result of many parts."""


@frozen
class Results:
    """What came up, and what the rolls meant."""

    results: Sequence[Result]
    reading: str = ""

    def simpler(self) -> "list[Block]":
        if any(each.fields for each in self.results):
            return [
                Together(
                    [
                        Form(each.fields or [("Result", text_of(each.words))]),
                        Story([f"[{each.dice}]"] if each.dice else []),
                    ]
                )
                for each in self.results
            ]
        lines = [
            [*spans(each.words), Span(f"  [{each.dice}]")] if each.dice else each.words
            for each in self.results
        ]
        return [Story([*lines, [Span(self.reading, italic=True)]] if self.reading else lines)]


@frozen
class Together:
    """Blocks that stay in one column, if they fit in one."""

    blocks: "Sequence[Block]"


@frozen
class Beside:
    """Groups that stand in a row on a sheet."""

    groups: Sequence[Together]


Block: TypeAlias = (
    Heading | Paragraph | Items | Story | Form | Grid | Bars | Chart | Results | Together | Beside
)
Drawing: TypeAlias = Plot | Bars | Grid


@frozen
class Document:
    title: str
    body: Sequence[Block]
    notes: Sequence[Note] = ()
    opening: Sequence[Block] = ()
    """What stands straight under the title."""
    kind: Literal["answer", "booklet", "sheet"] = "answer"
    contents: Sequence[Heading] = ()
    command: str = ""
    """What gives the same answer again, for whoever finds it pasted somewhere."""
    drawn: Sequence[Drawing] = ()
    """What its chart file shows, if not the charts, bars and heat maps of its body."""

    @property
    def caveats(self) -> list[Note]:
        return [note for note in self.notes if note.is_caveat]

    @property
    def small_print(self) -> list[Note]:
        return [note for note in self.notes if not note.is_caveat]

    @property
    def closing(self) -> Story:
        """The small print of a document that is pasted."""
        return Story([*self.small_print, *filter(None, [self.command])], "small")

    def with_every_die(self) -> "Document":
        body = [each.told_in_full if isinstance(each, Story) else each for each in self.body]
        return replace(self, body=body, notes=[note for note in self.notes if note.remedy != ShowEveryDie()])

    def in_full(self) -> "Document":
        return replace(self, notes=[Note(note.more) if note.more else note for note in self.notes])


def small_print(text: str) -> Paragraph:
    return Paragraph(text, kind="small")


def every_block(blocks: Sequence[Block]) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Together(inner) | Beside(inner):
                yield from every_block(inner)
            case _:
                yield block


def headings(blocks: Sequence[Block]) -> list[Heading]:
    return [block for block in every_block(blocks) if isinstance(block, Heading)]
