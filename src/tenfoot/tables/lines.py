"""What each line of a Markdown or plain text file is, and its words without their markup.

A Markdown parser would not do for the blocks: referees' notes are seldom valid Markdown, and a parser drops
a row's surplus cells and renumbers lists.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tenfoot.markdown_text import plain_text
from tenfoot.tables.chances import split_chance
from tenfoot.tables.records import tidy
from tenfoot.tables.spans import DASHES, SPAN, read_spans

Kind = Literal["heading", "cells", "bullet", "number", "anchor", "text"]

_FRONT_MATTER = re.compile(r"---\n(?:[\w-]+:.*\n|[ \t]+.*\n|\n){1,100}---\n")
_RULE = re.compile(r"[-=_*+|:─━ \t]+")
_BULLET = re.compile(r"(?:[-*+–] |[•◦▪‣·●])(.*)")
_NUMBER = re.compile(
    rf"\(?({SPAN}(?: ?, ?{SPAN}){{0,9}})%?"
    # A colon may touch the result, as in "1-8:5gp", unless that makes a time of day.
    rf"(?:[.):]{{1,2}}(?: |$|(?=[^0-9]))|:(?![0-5][0-9](?: ?[ap]m)?\b(?! ?[csegp]p))"
    rf"| ?[{DASHES}=:|](?: |(?=[^\W0-9]))| |$)(?:[{DASHES}] )?(.*)",
    re.IGNORECASE,
)
# A pipe inside a reference is a filter's or a link's, and parts no cells.
_CELL_PARTS = re.compile(
    r"(\\.|\{[^{}|\s][^{}|]{0,100}(?:\|[\w ]{1,20}){1,5}\}|\[\[[^\[\]]{1,200}\]\]"
    r"|`dice[^`]{1,200}`)|\|"
)


@dataclass(slots=True)
class Line:
    number: int
    kind: Kind
    text: str
    raw: str
    indent: int
    after_gap: bool
    ruled: bool = False
    """Whether a rule stands under it, as under a table's header."""


def plain(markdown: str) -> str:
    return tidy(plain_text(markdown))


def split_cells(raw: str) -> list[str]:
    marked = _CELL_PARTS.sub(lambda part: part[1] or "\n", raw.strip())
    return [plain(cell) for cell in marked.removeprefix("\n").split("\n")]


def split_number(text: str) -> tuple[str, str] | None:
    """The range that opens a line, and the rest of it."""
    match = _NUMBER.fullmatch(text)
    return (match[1], match[2]) if match and read_spans(match[1]) else None


def read_lines(text: str) -> Iterator[Line]:
    """The lines that say something. Blank lines and rules leave their mark on their neighbours."""
    front = _FRONT_MATTER.match(text)
    skipped = front[0].count("\n") if front else 0
    raws = [re.sub(r"^ {0,3}> (?![0-9])", "", raw) for raw in text.split("\n")]
    after_gap, in_table = True, False
    for position in range(skipped, len(raws)):
        raw = raws[position].strip()
        if not raw or _is_rule(raw) or re.fullmatch(r"(```|~~~)\w*|<!--.*-->", raw):
            after_gap = after_gap or not (in_table and _is_rule(raw))
            continue
        below = raws[position + 1].strip() if position + 1 < len(raws) else ""
        ruled = _is_rule(below) and bool(below.strip("| "))
        in_table = raw.startswith("|") or (
            "|" in raw and ((ruled and "|" in below) or (in_table and not after_gap))
        )
        kind, words = _classify(raw, ruled, in_table)
        spaced = raws[position].expandtabs(4)
        if words or kind == "bullet":
            yield Line(position + 1, kind, words, raw, len(spaced) - len(spaced.lstrip()), after_gap, ruled)
        after_gap = False


def _is_rule(raw: str) -> bool:
    return bool(_RULE.fullmatch(raw)) and (
        ("|" in raw and not set(raw) & set("+*")) or len(raw.replace(" ", "")) > 2
    )


def _classify(raw: str, ruled: bool, in_table: bool) -> tuple[Kind, str]:
    if in_table:
        return "cells", tidy(raw)
    if re.match(r"#{1,6} |#{2,6}", raw):
        return "heading", plain(raw.strip("#"))
    if re.fullmatch(r"\^[\w-]+", raw):
        return "anchor", raw[1:]
    if bullet := _BULLET.match(raw.replace("\t", " ")):
        return "bullet", plain(bullet[1])
    words = plain(raw)
    if split_number(words) or (words[:1].isdigit() and split_chance(words)):
        return "number", words
    return "heading" if ruled else "text", words
