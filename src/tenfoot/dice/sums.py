"""Sums of independent rolls, as products of polynomials: x to the outcome, times its weight."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING

from tenfoot.dice.arithmetic import operate
from tenfoot.dice.modifiers import Value
from tenfoot.dice.weights import (
    Budget,
    Distribution,
    TooLarge,
    Weights,
    certain,
    log_of,
    merged,
    paired,
    repeats_within,
)

if TYPE_CHECKING:
    from flint import fmpz_poly


def added(left: Distribution, right: Distribution, budget: Budget) -> Distribution:
    pairs = len(left.weights) * len(right.weights)
    if min(len(left.weights), len(right.weights)) > 1:
        stride = _stride(left, right)
        length = _length(left, stride) + _length(right, stride) - 1
        if length < pairs:
            budget.hold(length, left.bits + right.bits)
            product = _polynomial(left, stride) * _polynomial(right, stride)
            least = min(left.weights) + min(right.weights)
            return _distribution(_coefficients(product), least, stride, left.total * right.total)
    return paired(left, right, partial(operate, "+"), budget)


def added_up(rolls: Sequence[Distribution], budget: Budget) -> Distribution:
    """Halves are added first, since a product of like sizes costs least."""
    if len(rolls) < 2:
        return rolls[0] if rolls else certain(0)
    half = len(rolls) // 2
    return added(added_up(rolls[:half], budget), added_up(rolls[half:], budget), budget)


def repeated(roll: Distribution, times: int, budget: Budget, tail: Fraction = Fraction(0)) -> Distribution:
    """The sum of so many rolls. The highest sums may be left out, up to a chance of `tail`."""
    if times < 2 or not roll.weights:
        return roll if times else certain(0)
    stride = _stride(roll)
    length = (_length(roll, stride) - 1) * times + 1
    if length > 100 * len(roll.weights) * times:
        half = repeated(roll, times // 2, budget)
        return added_up([half, half, *[roll] * (times % 2)], budget)
    needed = min(length, _length_needed(roll, stride, times, tail)) if tail else length
    budget.hold(needed, math.log2(roll.total) * times)
    one = _polynomial(roll, stride)
    if needed < length:
        budget.spend(needed * roll.bits * times / 40)
        ways = _coefficients(one.pow_trunc(times, needed))
    elif (faces := one.coeffs()) == faces[::-1]:
        # The sum is as symmetrical as its dice, and long numbers are slow to fetch from FLINT.
        ways = list(map(int, (one**times).coeffs()[: (length + 1) // 2]))
        ways += reversed(ways[: length // 2])
    else:
        ways = _coefficients(one**times)
    return _distribution(ways, min(roll.weights) * times, stride, roll.total**times)


def _length_needed(roll: Distribution, stride: Value, times: int, tail: Fraction) -> int:
    """Chernoff's bound: for any t > 0, P(sum >= n) <= E[e^(t * roll)]^times / e^(t * n)."""
    least, span = min(roll.weights), _length(roll, stride)
    logs = [((n - least) // stride, math.log(w) - math.log(roll.total)) for n, w in roll.weights.items()]

    def bound(t: float) -> float:
        log_mean = math.log(sum(math.exp(t * place + log) for place, log in logs) + 1e-300)
        return (times * log_mean - log_of(tail)) / t

    return max(1, math.ceil(min(bound(2**power / span) for power in range(-2, 8))) + 1)


def until_stopped(again: Distribution, stop: Distribution, tail: Fraction, budget: Budget) -> Distribution:
    """The sum of rolls that go on while they fall in `again`, and end with one that falls in `stop`."""

    def series(terms: int) -> Distribution:
        nothing: Distribution = certain(0)
        # 1 + a + ... + a^(2n-1) = (1 + a^n)(1 + a + ... + a^(n-1))
        if terms == 1:
            return nothing
        if terms % 2:
            return merged([nothing, added(again, series(terms - 1), budget)], budget)
        doubling = merged([nothing, repeated(again, terms // 2, budget)], budget)
        return added(doubling, series(terms // 2), budget)

    return added(series(repeats_within(again.chance, tail)), stop, budget)


def without_top(roll: Distribution, tail: Fraction) -> Distribution:
    """Drop the highest outcomes, as far as their chances together stay within `tail`."""
    ascending = sorted(roll.weights.items())
    spare = roll.total * tail.numerator // tail.denominator
    while len(ascending) > 1 and ascending[-1][1] <= spare:
        spare -= ascending.pop()[1]
    return Weights(dict(ascending), roll.total)


def best_of(ranked: Sequence[tuple[int, Distribution]], dice: int, kept: int, budget: Budget) -> Distribution:
    """The sum of the best `kept` of so many like dice. Its total leaves out the dice's own.

    `ranked` runs from the best face to the worst, with each one's weight and what it scores if kept. For
    each face that may be the last one kept, `ties` of the kept dice show it and the others are better:

        sum over ties of  C(dice, kept - ties) * better^(kept - ties) * score^ties * ways(ties)

    Here ways(ties) weighs the other dice: none better than that face, and at least `ties` equal to it.
    """
    scale = math.lcm(*(score.total for _, score in ranked))
    scores = [score.scaled(scale // score.total, scale // score.total) for _, score in ranked]
    every_score = merged(scores, budget)
    least, stride = min(every_score.weights), _stride(every_score)
    worse = sum(weight for weight, _ in ranked)
    span, bits = _length(every_score, stride), dice * math.log2(worse) + kept * math.log2(scale)
    length = (span - 1) * kept + 1
    budget.spend(len(ranked) * (span / 8 + kept * (8 + (bits / 2000) ** 2)))
    budget.spend(len(ranked) * math.log2(kept) * length * (0.1 + bits / 1000))
    budget.hold(length, bits)

    dropped = dice - kept
    total, better, lowest = _with_coefficients([]), _with_coefficients([]), span
    for (weight, _), score in zip(ranked, scores, strict=True):
        worse -= weight
        start = (min(score.weights) - least) // stride
        face, lowest = _polynomial(score, stride).left_shift(start), min(lowest, start)
        ways, too_few = (weight + worse) ** dropped, worse ** (dropped + 1)
        places, weights = math.comb(dice, kept), []
        for ties in range(1, kept + 1):
            ways = ways * (weight + worse) - too_few
            too_few = too_few * weight * (dropped + ties) // ties
            places = places * (kept - ties + 1) // (dropped + ties)
            weights.append(places * ways)
        # Every kept die scores `lowest` or more, and leaving that out shortens each product.
        falling, rising = better.right_shift(lowest), face.right_shift(lowest)
        total += (_falling_and_rising(weights, falling, rising) * rising).left_shift(lowest * kept)
        better += face * weight
    return _distribution(_coefficients(total), least * kept, stride, scale**kept)


def _falling_and_rising(weights: Sequence[int], falling: fmpz_poly, rising: fmpz_poly) -> fmpz_poly:
    """The sum of weights[i] * falling^(last - i) * rising^i. Working by halves saves most of the cost."""
    falling_to, rising_to = cache(falling.__pow__), cache(rising.__pow__)

    def between(start: int, stop: int) -> fmpz_poly:
        if stop - start == 1:
            return falling_to(0) * weights[start]
        middle = (start + stop) // 2
        return between(start, middle) * falling_to(stop - middle) + between(middle, stop) * rising_to(
            middle - start
        )

    return between(0, len(weights))


def _stride(*rolls: Distribution) -> Value:
    """The largest step on which all the outcomes of each roll lie: 10 for 3d6*10, and 1/4 for 4d20/4."""
    gaps = [outcome - first for roll in rolls for first in [min(roll.weights)] for outcome in roll.weights]
    whole = math.gcd(*map(operator.attrgetter("numerator"), gaps)) or 1
    parts = 1
    for denominator in {gap.denominator for gap in gaps}:
        parts = math.lcm(parts, denominator)
        if parts.bit_length() > 500:
            raise TooLarge
    return whole if parts == 1 else Fraction(whole, parts)


def _length(roll: Distribution, stride: Value) -> int:
    return (max(roll.weights) - min(roll.weights)) // stride + 1


def _polynomial(roll: Distribution, stride: Value) -> fmpz_poly:
    least = min(roll.weights)
    coefficients = [0] * _length(roll, stride)
    for outcome, weight in roll.weights.items():
        coefficients[(outcome - least) // stride] = weight
    return _with_coefficients(coefficients)


def _with_coefficients(coefficients: list[int]) -> fmpz_poly:
    # A browser has to fetch FLINT, and most rules never add dice up exactly.
    from flint import fmpz_poly

    return fmpz_poly(coefficients)


def _coefficients(polynomial: fmpz_poly) -> list[int]:
    return list(map(int, polynomial.coeffs()))


def _distribution(ways: Sequence[int], least: Value, stride: Value, total: int) -> Distribution:
    weights = {least + n * stride: weight for n, weight in enumerate(ways) if weight}
    if isinstance(least + stride, Fraction):
        weights = {operate("+", outcome, 0): weight for outcome, weight in weights.items()}
    return Weights(weights, total)
