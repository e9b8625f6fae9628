"""The geometry of a plot on the page, in percentages, so that it fits any width and keeps its type size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

from tenfoot.report.wording import decimal

_MOST_MARKED = 45


class Point(NamedTuple):
    x: float
    y: float
    caption: str = ""


@dataclass(frozen=True)
class Plot:
    """Places count from the top left corner."""

    series: Sequence[Sequence[Point]]
    across: Sequence[Point]
    up: Sequence[Point]
    bar_width: float

    @property
    def marked(self) -> bool:
        return max(map(len, self.series)) <= _MOST_MARKED


def as_percent(chance: float) -> str:
    return f"{decimal(chance * 100)}%"


def plot(series: Sequence[Sequence[Point]], spell_height: Callable[[float], str] = as_percent) -> Plot:
    xs = sorted({point.x for points in series for point in points})
    ys = [0, *(point.y for points in series for point in points)]
    gap = min((right - left for left, right in pairwise(xs)), default=1)
    left, right = xs[0] - gap * 0.6, xs[-1] + gap * 0.6
    rise = _round_step((max(ys) - min(ys) or 1) / 5)
    bottom, top = math.floor(min(ys) / rise), max(1, math.ceil(max(ys) / rise - 1e-9))

    def placed(x: float, y: float, caption: str) -> Point:
        across = (x - left) / (right - left) if right > left else 0.5
        return Point(round(across * 100, 3), round((top - y / rise) / (top - bottom) * 100, 3), caption)

    # A phone has room for about 40 characters along the axis.
    room = 40 // (max(len(decimal(xs[0])), len(decimal(xs[-1]))) + 1)
    step = max(_round_step((xs[-1] - xs[0] or 1) / room), 1 if all(x == int(x) for x in xs) else 0)
    marks = [n * step for n in range(math.ceil(xs[0] / step), math.floor(xs[-1] / step) + 1)]
    return Plot(
        [[placed(*point) for point in points] for points in series],
        [placed(x, 0, decimal(x)) for x in (xs if len(xs) <= room and gap >= step / 2 else marks)],
        [placed(left, n * rise, spell_height(n * rise)) for n in range(bottom, top + 1)],
        min(12, max(0.2, gap / (right - left or 1) * 82)),
    )


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10... times a power of ten that is at least so much."""
    steps = (leading * 10.0**power for power in count(math.floor(math.log10(least))) for leading in (1, 2, 5))
    return next(step for step in steps if step >= least * (1 - 1e-9))
