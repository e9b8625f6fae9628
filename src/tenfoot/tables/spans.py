"""The rolls that a row answers to, however they are spelt: 3, 01–10, 96-00, 12+, 2 or less, -1."""

import re
from functools import lru_cache
from typing import NamedTuple

OPEN = 10**12
"""Stands for the missing end of "12+" or "2 or less"."""

DASHES = "-‐‑‒–—―−"
_NUMBER = rf"[{DASHES}+]?[0-9]{{1,7}}"
_THROUGH = rf" ?(?:[{DASHES}~…]|to|\.\.\.?) ?"
_OR_MORE = r" ?\+| (?:or|and|&) (?:more|higher|above|greater|over|up|better)"
_OR_LESS = r" (?:or|and|&) (?:less|lower|below|fewer|under|worse)"
_BOUNDS = {
    **dict.fromkeys(("≥", ">=", "at least"), (1, 0)),
    **dict.fromkeys(("≤", "<=", "up to", "at most"), (-1, 0)),
    **dict.fromkeys((">", "over", "above", "more than"), (1, 1)),
    **dict.fromkeys(("<", "under", "below", "less than"), (-1, -1)),
}
_BOUND = "|".join(_BOUNDS)

SPAN = rf"(?:(?:{_BOUND}) ?{_NUMBER}|{_NUMBER}(?:{_THROUGH}{_NUMBER}|{_OR_MORE}|{_OR_LESS})?)"
"""The pattern of one span, for finding it at the start of a line."""

_ONE_SPAN = re.compile(
    rf"(?P<bound>{_BOUND})? ?(?P<low>{_NUMBER})"
    rf"(?:{_THROUGH}(?P<high>{_NUMBER})|(?P<more>{_OR_MORE})|(?P<less>{_OR_LESS}| ?-))?"
)
_PLAIN_DASHES = str.maketrans(dict.fromkeys(DASHES, "-"))


class Span(NamedTuple):
    low: int
    high: int

    def text(self, width: int = 1) -> str:
        low, high = (f"{end:0{width}}" for end in self)
        if self.low == -OPEN:
            return f"{high} or less"
        if self.high == OPEN:
            return f"{low}+"
        return low if low == high else f"{low} to {high}" if self.low < 0 else f"{low}–{high}"


def read_spans(cell: str) -> tuple[Span, ...]:
    """The spans in a cell, such as "1-3" or "2, 4"; none if it holds anything else."""
    return _read_spans(cell) if len(cell) <= 60 else ()


@lru_cache(maxsize=4096)
def _read_spans(cell: str) -> tuple[Span, ...]:
    text = cell.lower().translate(_PLAIN_DASHES).replace("1,000", "1000").strip("()[].:%' ")
    spans: list[Span] = []
    for part in re.split(r" ?[,/] ?| (?:or|&) (?=[0-9])", text):
        if not (match := _ONE_SPAN.fullmatch(part)):
            return ()
        span = _span(match)
        if spans and spans[-1].high + 1 == span.low:
            span = Span(spans.pop().low, span.high)
        spans.append(span)
    return tuple(spans)


def _span(match: re.Match[str]) -> Span:
    low = int(match["low"])
    if match["high"]:
        # No range runs from 1 down to -3: that is 1--3, with a typewriter's dash.
        high = abs(int(match["high"])) if low >= 0 else int(match["high"])
        if (high == 0 and low > 1) or match["high"] in ("00", "000"):
            high = 10 ** max(len(str(low)), len(match["high"]))
        return Span(min(low, high), max(low, high))
    if match["low"] in ("00", "000", "0000"):
        low = 10 ** len(match["low"])
    way, step = _BOUNDS.get(match["bound"], (1 if match["more"] else -1 if match["less"] else 0, 0))
    return Span(-OPEN if way < 0 else low + step, OPEN if way > 0 else low + step)
