"""Finds the `a..b` in what a user typed, and spells out the text for each value."""

import re
from collections.abc import Sequence

from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen

MOST_POINTS = 1000

_DIE_SIZES = (2, 3, 4, 6, 8, 10, 12, 20, 100)
_DOTS = r"\s?(?:\.{2,3}|…)\s?"
_RANGE = re.compile(
    # Braces hold a die's own faces, and square brackets a label.
    r"\{[^{}]*\}|\[[^\[\]]*\]"
    rf"|(?<=[dD])(?P<small>\d{{1,3}}){_DOTS}1?[dD](?P<large>\d{{1,3}})(?!\d)"
    rf"|(?P<first>[-+−]?(?<!\d)\d{{1,12}}){_DOTS}(?P<last>[-+−]?\d{{1,12}})(?:\.\.(?P<step>\d{{1,12}}))?(?!\d)"
)


@frozen
class Range:
    start: int
    end: int
    """Where it stands in its text."""
    values: tuple[int, ...]
    signed: bool
    """Whether it follows dice, as in d20-2..2, so that each value needs its sign."""


def ranges_in(text: str) -> list[Range]:
    return [_range(text, match) for match in _RANGE.finditer(text) if match.lastgroup]


def with_values(text: str, values: Sequence[int]) -> str:
    """The text with a value in place of each of its ranges."""
    for found, value in reversed(list(zip(ranges_in(text), values, strict=True))):
        text = f"{text[: found.start]}{value:{'+' * found.signed}}{text[found.end :]}"
    return text


def labels_in(text: str) -> list[str]:
    """For each range, the words around it: "hp=1..8" from "2 orcs (hp=1..8), ogre"."""
    ranges, labels = ranges_in(text), []
    for own in ranges:
        before, after = text[: own.start], text[own.end :]
        for other in reversed(ranges):
            if other.start > own.start:
                after = f"{after[: other.start - own.end]}…{after[other.end - own.end :]}"
            elif other.start < own.start:
                before = f"{before[: other.start]}{'+' * other.signed}…{before[other.end :]}"
        before, after = re.split(r"[,()]", before)[-1], re.split(r"[,()]", after)[0]
        labels.append(f"{before}{text[own.start : own.end]}{after}".strip())
    return labels


def _range(text: str, match: re.Match[str]) -> Range:
    if match["small"]:
        small, large = int(match["small"]), int(match["large"])
        sizes = {small, large, *(n for n in _DIE_SIZES if min(small, large) < n < max(small, large))}
        return Range(*match.span(), tuple(sorted(sizes, reverse=large < small)), signed=False)
    first, last = (int(match[end].replace("−", "-")) for end in ("first", "last"))
    step, direction = int(match["step"] or 1), 1 if first <= last else -1
    if step == 0:
        raise TenfootError(f"{match[0]} takes steps of 0, so it would never arrive.")
    values = range(first, last + direction, step * direction)
    if len(values) > MOST_POINTS:
        raise too_many_points(len(values), "range")
    follows_dice = re.search(r"[\d%!)\]}Ff]\s*$", text[: match.start()]) is not None
    return Range(*match.span(), tuple(values), signed=follows_dice and not match["first"][0].isdigit())


def too_many_points(count: int, whole: str = "sweep") -> TenfootError:
    return TenfootError(
        f"That {whole} has {count:,} points, and the limit is {MOST_POINTS:,}. "
        "Narrow it, or take longer steps: 10..200..10 counts in tens."
    )
