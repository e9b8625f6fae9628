"""Gathers outcomes into the rows of a histogram, so that thousands of them stay readable."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, count, groupby, takewhile

from tenfoot.chances.odds import Odds, Outcome
from tenfoot.chances.shares import outcome_text
from tenfoot.dice.modifiers import Value
from tenfoot.frozen import frozen

_THIN_TAIL = 10_000
"""A tail with less than one part in this many is shown as one row."""


@frozen
class Band:
    """The numbers from `low` to `high`, with their weight in each answer."""

    label: str
    low: Value
    high: Value
    weights: tuple[int, ...]
    is_tail: bool = False


def numbers_of(odds: Odds) -> dict[Value, int]:
    """The numeric outcomes, even where there are others, such as "never ends"."""
    return {number: weight for number, weight in odds.weights.items() if not isinstance(number, bool | str)}


def names_of(answers: Iterable[Odds]) -> list[Outcome]:
    """The outcomes that are not numbers, seen or not, in the order first met."""
    every = [outcome for odds in answers for outcome in (*odds.weights, *odds.unseen)]
    names: list[Outcome] = [outcome for outcome in every if isinstance(outcome, bool | str)]
    if names and all(isinstance(name, bool) for name in names):
        return [True, False]
    return list(dict.fromkeys(names))


def bands_of(answers: Sequence[Odds], most: int) -> list[Band]:
    """A band for each number if `most` allows. Otherwise thin tails are folded, and then the rest grouped."""
    found = [numbers_of(odds) for odds in answers]
    numbers = sorted({number for weights in found for number in weights})
    start, stop = 0, len(numbers)
    if numbers and (len(numbers) > most or any(odds.method == "bounded" for odds in answers)):
        stop -= min(_thin(reversed(numbers), weights) for weights in found if weights)
        if stop > most:
            start = min(_thin(numbers, weights) for weights in found if weights)

    def band(members: Sequence[Value], low: Value, high: Value, tail: str = "") -> Band:
        label = outcome_text(low) if low == high else f"{outcome_text(low)} to {outcome_text(high)}"
        if tail and low != high:
            label = f"{outcome_text(low if tail == 'more' else high)} or {tail}"
        weights = tuple(sum(each.get(number, 0) for number in members) for each in found)
        return Band(label, low, high, weights, bool(tail))

    if stop - start <= most:
        body = [band([number], number, number) for number in numbers[start:stop]]
    else:
        step = _step(numbers)
        width = _band_width(numbers[stop - 1] - numbers[start], step, most * 2 // 3)
        # Faces count from 1, so a d100 falls evenly into 1 to 5, 6 to 10 and so on.
        origin = (1 if numbers[0] == 1 else numbers[0] % step) if step else 0
        lows = [origin + (numbers[end] - origin) // width * width for end in (start, stop - 1)]
        start, stop = bisect_left(numbers, lows[0]), bisect_left(numbers, lows[1] + width)
        body = []
        for place, grouped in groupby(numbers[start:stop], lambda number: (number - origin) // width):
            members, low = list(grouped), origin + place * width
            ends = (max(low, numbers[0]), min(low + width - step, numbers[-1]))
            body.append(band(members, *(ends if step else (members[0], members[-1]))))
    return [
        *([band(numbers[:start], numbers[0], numbers[start - 1], "less")] if start else []),
        *body,
        *([band(numbers[stop:], numbers[stop], numbers[-1], "more")] if stop < len(numbers) else []),
    ]


def running(weights: Sequence[int]) -> Iterator[tuple[int, int, int]]:
    """For each of some weights in rising order of result: exactly, at least and at most."""
    total = sum(weights)
    return (
        (weight, total - up_to + weight, up_to)
        for weight, up_to in zip(weights, accumulate(weights), strict=True)
    )


def _thin(numbers: Iterable[Value], weights: dict[Value, int]) -> int:
    """How many of the first numbers make a thin tail."""
    so_far = accumulate(weights.get(number, 0) for number in numbers)
    limit = (sum(weights.values()) - 1) // _THIN_TAIL
    return sum(1 for _ in takewhile(lambda weight: weight <= limit, so_far))


def _step(numbers: Sequence[Value]) -> int:
    """The gap on which whole numbers lie, such as 10 for 3d6*10; or 0 if some are fractions."""
    whole = all(number.denominator == 1 for number in numbers)
    return math.gcd(*(int(number - numbers[0]) for number in numbers)) if whole else 0


def _band_width(span: Value, step: int, most: int) -> Value:
    """The least of 1, 2, 5, 10, 20... steps that needs no more than `most` bands."""
    unit = step or Fraction(10) ** math.floor(
        math.log10(span.numerator) - math.log10(span.denominator * most)
    )
    widths = (unit * leading * 10**power for power in count() for leading in (1, 2, 5))
    width: Value = next(width for width in widths if span < width * most)
    return width
