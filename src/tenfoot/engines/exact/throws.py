"""The chances of one throw, as branches for the exact engine to follow."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement, groupby
from typing import Any, NamedTuple

from flint import fmpq

from tenfoot.dice.distribution import distribution, plain_sum
from tenfoot.dice.expression import Plain
from tenfoot.engines.routines import Meter
from tenfoot.program.dice_values import Dice

_TAIL = Fraction(1, 10**15)


class Branch(NamedTuple):
    chance: fmpq
    roughly: float
    value: Any
    cells: tuple[Any, ...] = ()
    """After a call, what the fields that it changed now hold."""


def branch(chance: fmpq, value: Any, cells: tuple[Any, ...] = ()) -> Branch:
    return Branch(chance, int(chance.p) / int(chance.q), value, cells)


def totals(dice: Sequence[Dice], meter: Meter) -> tuple[list[Branch], fmpq]:
    """A branch for each total, and the chance of an endless tail that was cut."""
    faces = sum(lot.count * (lot.sides - 1) for lot in dice)
    meter.spend((faces + 1) * (5 + sum(lot.count for lot in dice) // 20))
    plain = plain_sum(Plain(lot.count, lot.sides, lot.bonus) for lot in dice)
    weights, whole = {int(total): weight for total, weight in plain.weights.items()}, plain.total
    for lot in dice:
        if lot.notation:
            fancy = distribution(lot._replace(bonus=0).expression, _TAIL)
            meter.spend(len(weights) * len(fancy.weights) * (5 + fancy.total.bit_length() // 100))
            summed: dict[int, int] = {}
            for first, first_weight in weights.items():
                for second, second_weight in fancy.weights.items():
                    total = first + int(second)
                    summed[total] = summed.get(total, 0) + first_weight * second_weight
            weights, whole = summed, whole * fancy.total
    branches = [branch(fmpq(weight, whole), total) for total, weight in weights.items()]
    return branches, fmpq(whole - sum(weights.values()), whole)


def handfuls(dice: Sequence[Dice], meter: Meter) -> list[Branch]:
    """A branch for each set of faces. The order in which they fell makes no new one."""
    counts: Counter[int] = Counter()
    for lot in dice:
        counts[lot.sides] += lot.count
    weights: dict[tuple[int, ...], int] = {(): 1}
    for sides, count in counts.items():
        meter.spend(count + sides)
        meter.spend(len(weights) * math.comb(count + sides - 1, count) * (4 + count // 4))
        orders, grown = math.factorial(count), Counter[tuple[int, ...]]()
        for shown in combinations_with_replacement(range(1, sides + 1), count):
            ways = orders // math.prod(math.factorial(shown.count(face)) for face in set(shown))
            for earlier, weight in weights.items():
                grown[tuple(sorted(earlier + shown))] += weight * ways
        weights = grown
    return _branches(weights)


def exploding_handfuls(dice: Sequence[Dice], meter: Meter) -> list[Branch]:
    """Each die ends on a face that is not its highest, after any number that are. Long runs are cut."""
    [(count, sides, *_)] = dice
    if sides == 1 or count == 0:
        return handfuls(dice, meter)
    ends, branches = handfuls([Dice(count, sides - 1)], meter), list[Branch]()
    chance, left, tops = fmpq(sides - 1, sides) ** count, fmpq(1), 0
    while left > fmpq(_TAIL.numerator, _TAIL.denominator):
        meter.spend(len(ends) * (12 + (count + tops) // 4))
        branches += (branch(end.chance * chance, end.value + (sides,) * tops) for end in ends)
        left, tops = left - chance, tops + 1
        chance *= fmpq(count + tops - 1, tops * sides)
    return branches


def hands(items: Sequence[Any], count: int, meter: Meter) -> list[Branch]:
    """A branch for each way to pick so many. Neighbours that are alike, as cards of a rank are, make one."""
    weights: dict[tuple[Any, ...], int] = {(): 1}
    left = len(items)
    for item, run in groupby(items):
        alike, grown = len(list(run)), Counter[tuple[Any, ...]]()
        left -= alike
        meter.spend(len(weights) * (1 + min(alike, count)) * (1 + count // 20))
        for held, weight in weights.items():
            wanted = count - len(held)
            for taken in range(max(0, wanted - left), min(alike, wanted) + 1):
                grown[held + (item,) * taken] += weight * math.comb(alike, taken)
        weights = grown
    return _branches(weights)


def _branches(weights: Mapping[tuple[Any, ...], int]) -> list[Branch]:
    whole = sum(weights.values())
    return [Branch(fmpq(weight, whole), weight / whole, value) for value, weight in weights.items()]
