"""A plot as data, and its geometry in percentages, so that it fits any width and keeps its type size."""

import math
from collections.abc import Sequence
from itertools import count, pairwise
from typing import NamedTuple

from tenfoot.document.numerals import decimal
from tenfoot.frozen import frozen


class Mark(NamedTuple):
    x: float
    y: float
    caption: str = ""
    """One with none is only a bend in its line."""
    interval: tuple[float, float] | None = None
    is_hollow: bool = False


class Curve(NamedTuple):
    name: str
    marks: Sequence[Mark]


@frozen
class Plot:
    name: str
    across: str
    curves: Sequence[Curve]
    """One with no marks keeps its place, so that a series looks the same in every plot."""
    are_chances: bool = True
    as_bars: bool = False


class Frame:
    """The axes of a plot. Places count from the top left corner."""

    def __init__(self, plot: Plot) -> None:
        marks = [mark for curve in plot.curves for mark in curve.marks]
        xs = sorted({mark.x for mark in marks})
        ys = [0, *(mark.y for mark in marks), *(end for mark in marks for end in mark.interval or ())]
        gap = min((right - left for left, right in pairwise(xs)), default=1)
        self._left, self._right = xs[0] - gap * 0.6, xs[-1] + gap * 0.6
        rise = _round_step((max(ys) - min(ys) or 1) / 5)
        bottom, top = math.floor(min(ys) / rise), max(1, math.ceil(max(ys) / rise - 1e-9))
        self._bottom, self._top = bottom * rise, top * rise
        # A phone has room for about 40 characters along the axis.
        room = 40 // (max(len(decimal(xs[0])), len(decimal(xs[-1]))) + 1)
        step = max(_round_step((xs[-1] - xs[0] or 1) / room), 1 if all(x == int(x) for x in xs) else 0)
        if len(xs) > room or gap < step / 2:
            xs = [n * step for n in range(math.ceil(xs[0] / step), math.floor(xs[-1] / step) + 1)]
        self.across = [(self.x(x), decimal(x)) for x in xs]
        heights = (n * rise for n in range(bottom, top + 1))
        self.up = [(self.y(y), f"{decimal(y * 100)}%" if plot.are_chances else decimal(y)) for y in heights]
        self.bar_width = min(12, max(0.2, gap / (self._right - self._left or 1) * 82))

    def x(self, x: float) -> float:
        return (x - self._left) / (self._right - self._left) * 100 if self._right > self._left else 50

    def y(self, y: float) -> float:
        return (self._top - y) / (self._top - self._bottom) * 100


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10... times a power of ten that is at least so much."""
    steps = (leading * 10.0**power for power in count(math.floor(math.log10(least))) for leading in (1, 2, 5))
    return next(step for step in steps if step >= least * (1 - 1e-9))
