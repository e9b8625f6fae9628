"""Chooses which settings to look at, where there are too many to try them all.

It starts from an even lattice, and looks closer wherever the figure crosses the aim or comes nearest to it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, product

Place = tuple[int, ...]
"""A position along each range."""

ALL_ARE_TRIED_UP_TO = 100
_LATTICE = 64
_MOST_PLACES = 250
_LEADS = 8
"""How many crossings, and how many of the nearest, are followed up at a time."""


def scout(sizes: Sequence[int], gap_at: Callable[[Place], float]) -> None:
    """`gap_at` looks at a place, and says how far over or under the aim it is."""
    is_small = math.prod(sizes) <= ALL_ARE_TRIED_UP_TO
    counts = list(sizes)
    while not is_small and math.prod(counts) > _LATTICE:
        counts[counts.index(max(counts))] -= 1
    lattice = product(*map(_evenly, sizes, counts))
    gaps = {place: gap_at(place) for place in lattice}
    strides = [
        math.ceil((size - 1) / max(count - 1, 1) / 2) or 1 for size, count in zip(sizes, counts, strict=True)
    ]
    while len(gaps) < _MOST_PLACES:
        nearest = sorted(gaps, key=lambda place: abs(gaps[place]))[:_LEADS]
        around = (each for place in nearest for each in _neighbours(place, strides, sizes))
        fresh = [place for place in dict.fromkeys((*_crossings(gaps), *around)) if place not in gaps]
        if not fresh and max(strides) == 1:
            return
        gaps |= {place: gap_at(place) for place in fresh[: _MOST_PLACES - len(gaps)]}
        strides = [math.ceil(stride / 2) for stride in strides]


def _evenly(size: int, count: int) -> list[int]:
    return sorted({round(n * (size - 1) / max(count - 1, 1)) for n in range(count)})


def _neighbours(place: Place, strides: Sequence[int], sizes: Sequence[int]) -> Iterator[Place]:
    for axis, (at, stride, size) in enumerate(zip(place, strides, sizes, strict=True)):
        for there in (max(at - stride, 0), min(at + stride, size - 1)):
            yield (*place[:axis], there, *place[axis + 1 :])


def _crossings(gaps: dict[Place, float]) -> list[Place]:
    """Halfway between two on a line that lie on either side of the aim."""
    found = []
    for axis in range(len(next(iter(gaps)))):
        lines: dict[Place, list[Place]] = {}
        for place in sorted(gaps):
            lines.setdefault((*place[:axis], *place[axis + 1 :]), []).append(place)
        for a, b in (pair for line in lines.values() for pair in pairwise(line)):
            if gaps[a] * gaps[b] < 0 and b[axis] - a[axis] > 1:
                between = (*a[:axis], (a[axis] + b[axis]) // 2, *a[axis + 1 :])
                found.append((min(abs(gaps[a]), abs(gaps[b])), between))
    return [place for _, place in sorted(found)[:_LEADS]]
