"""The chances of one throw, as branches for the exact engine to follow."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from flint import fmpq

from tenfoot.dice.distribution import distribution, plain_sum
from tenfoot.dice.expression import Plain
from tenfoot.dice.notation import parse
from tenfoot.engines.routines import Meter
from tenfoot.program.values import Dice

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
            fancy = distribution(parse(lot.notation), _TAIL)
            meter.spend(len(weights) * len(fancy.weights) * (5 + fancy.total.bit_length() // 100))
            summed: dict[int, int] = {}
            for first, first_weight in weights.items():
                for second, second_weight in fancy.weights.items():
                    total = first + int(second)
                    summed[total] = summed.get(total, 0) + first_weight * second_weight
            weights, whole = summed, whole * fancy.total
    branches = [branch(fmpq(weight, whole), total) for total, weight in weights.items()]
    return branches, fmpq(whole - sum(weights.values()), whole)
