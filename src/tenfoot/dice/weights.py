"""Chances as whole-number weights over one total, and the ways to combine them.

Weights may fall short of their total: that is how a cut tail, or one branch of a choice, is held.
Costly work is charged to a budget before it is done, so a question that is too large fails early, and
fails alike on every machine.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Generic, TypeVar

from tenfoot.dice.modifiers import Value
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
C = TypeVar("C", bound=Hashable)

MOST_OUTCOMES = 1_000_000
MOST_BITS = 2**28
"""Of all the weights of one distribution. FLINT ends the process if it runs out of memory."""
MOST_WORK = 5_000_000
"""In steps of about a microsecond."""


class TooLarge(TenfootError):
    """The exact odds would take too long, or too much memory."""

    def __init__(self, message: str = "These dice have too many possibilities to work out exactly.") -> None:
        super().__init__(message)


class Budget:
    """The work left for one question."""

    def __init__(self) -> None:
        self.left: float = MOST_WORK

    def spend(self, work: float) -> None:
        if work > self.left:
            raise TooLarge
        self.left -= work

    def hold(self, outcomes: int, bits: float) -> None:
        """Pay for making so many weights of so many bits each."""
        if outcomes > MOST_OUTCOMES or outcomes * bits > MOST_BITS:
            raise TooLarge
        self.spend(outcomes * (0.5 + bits / 200))


@frozen
class Weights(Generic[A]):
    weights: Mapping[A, int]
    total: int

    @property
    def known(self) -> int:
        """The weight of the outcomes that are listed."""
        return sum(self.weights.values())

    @property
    def chance(self) -> Fraction:
        return Fraction(self.known, self.total)

    @property
    def bits(self) -> int:
        return self.total.bit_length()

    def split(self, wanted: Callable[[A], bool]) -> "tuple[Weights[A], Weights[A]]":
        """The outcomes that are wanted, and the rest."""
        sides: tuple[dict[A, int], dict[A, int]] = ({}, {})
        for outcome, weight in self.weights.items():
            sides[not wanted(outcome)][outcome] = weight
        return Weights(sides[0], self.total), Weights(sides[1], self.total)

    def scaled(self, weight: int, total: int) -> "Weights[A]":
        """These outcomes, reached with a chance of `weight` in `total`."""
        return Weights({o: w * weight for o, w in self.weights.items()} if weight else {}, self.total * total)


Distribution = Weights[Value]
Kinds = Sequence[tuple[Distribution, int]]
"""Each kind of die in a pool, and how many there are of it."""


def certain(outcome: A) -> Weights[A]:
    return Weights({outcome: 1}, 1)


def mapped(chances: Weights[A], change: Callable[[A], B], budget: Budget) -> Weights[B]:
    budget.spend(len(chances.weights) * _step_cost(chances))
    weights: dict[B, int] = defaultdict(int)
    for outcome, weight in chances.weights.items():
        weights[change(outcome)] += weight
    return Weights(dict(weights), chances.total)


def merged(branches: Iterable[Weights[A]], budget: Budget) -> Weights[A]:
    """Branches that exclude one another, as one."""
    weights: dict[A, int] = defaultdict(int)
    total = 1
    for branch in branches:
        if total % branch.total:
            widening = math.lcm(total, branch.total) // total
            total *= widening
            budget.hold(len(weights), total.bit_length())
            for outcome in weights:
                weights[outcome] *= widening
        budget.hold(len(branch.weights) + 4, total.bit_length())
        scale = total // branch.total
        for outcome, weight in branch.weights.items():
            weights[outcome] += weight * scale
    return Weights(dict(weights), total)


def followed(first: Weights[A], then: Callable[[A], Weights[B]], budget: Budget) -> Weights[B]:
    """The outcomes of a second roll that depends on how the first came out."""
    budget.spend(len(first.weights) * 5)
    return merged((then(outcome).scaled(w, first.total) for outcome, w in first.weights.items()), budget)


def paired(left: Weights[A], right: Weights[B], join: Callable[[A, B], C], budget: Budget) -> Weights[C]:
    """Two independent rolls, joined outcome by outcome."""
    pairs = len(left.weights) * len(right.weights)
    budget.spend(pairs * (max(_step_cost(left), _step_cost(right)) + left.bits * right.bits / 500_000))
    weights: dict[C, int] = defaultdict(int)
    for one, weight in left.weights.items():
        for other, other_weight in right.weights.items():
            weights[join(one, other)] += weight * other_weight
        if len(weights) > MOST_OUTCOMES or len(weights) * (left.bits + right.bits) > MOST_BITS:
            raise TooLarge
    return Weights(dict(weights), left.total * right.total)


def repeats_within(again: Fraction, tail: Fraction) -> int:
    """How many times to follow a repeat that has this chance, to leave out no more than `tail`."""
    if again == 0:
        return 1
    if tail <= 0 or log_of(again) == 0:
        raise TooLarge
    return max(1, math.floor(log_of(tail) / log_of(again) + 1e-6) + 1)


def log_of(chance: Fraction) -> float:
    """Even of a chance too small for a float."""
    return math.log(chance.numerator) - math.log(chance.denominator)


def _step_cost(chances: Weights[A]) -> float:
    slow = any(isinstance(outcome, Fraction) for outcome in chances.weights)
    return (8 if slow else 1) + chances.bits / 2000
