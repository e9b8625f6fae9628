"""A handout as worded but not yet laid out. Every string in it is text to show, and never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias


class Span(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    link: str = ""
    """The anchor of a heading."""


Words: TypeAlias = Sequence[Span]


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    """1 for a chapter, and 2 for its parts."""
    anchor: str
    mark: Words = ()
    """A line under it, such as what the rule replaces."""


@dataclass(frozen=True)
class Paragraph:
    words: Words
    kind: Literal["prose", "entry", "small"] = "prose"
    """An entry opens with a label, as a ruling does."""


@dataclass(frozen=True)
class Items:
    items: "Sequence[Sequence[Block]]"
    start: int | None = None
    """The first number, or None for bullets."""


@dataclass(frozen=True)
class Grid:
    header: Sequence[Sequence[str]]
    rows: Sequence[Sequence[Words]]
    sides: str
    """For each column, < for left, ^ for centre or > for right."""
    keys: int = 1
    """How many of the first columns say which row to read."""
    bars: Sequence[float] = ()
    """For each row, the length of its bar, from 0 to 1."""


@dataclass(frozen=True)
class Together:
    """Blocks that stay in one column, if they fit in one."""

    blocks: "Sequence[Block]"


@dataclass(frozen=True)
class Beside:
    """Groups that stand in a row on a sheet."""

    groups: Sequence[Together]


@dataclass(frozen=True)
class Form:
    """Labelled entries, as on a character sheet."""

    fields: Sequence[tuple[str, str]]


Block: TypeAlias = Heading | Paragraph | Items | Grid | Together | Beside | Form


@dataclass(frozen=True)
class Document:
    title: str
    opening: Sequence[Block]
    contents: Sequence[Heading]
    body: Sequence[Block]
    sheet: bool


def plain(text: str) -> Words:
    return [Span(text)]


def small_print(text: str) -> Paragraph:
    return Paragraph(plain(text), kind="small")


def headings(blocks: Sequence[Block]) -> list[Heading]:
    found = []
    for block in blocks:
        match block:
            case Heading():
                found.append(block)
            case Together(inner) | Beside(inner):
                found += headings(inner)
    return found
