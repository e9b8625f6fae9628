"""What can follow dice in notation: keeping, exploding, rolling over, rerolling, clamping and counting."""

import operator
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from tenfoot.frozen import frozen

Value = int | Fraction
Amount = TypeVar("Amount")

COMPARISONS: Mapping[str, Callable[[Value, Value], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@frozen
class Condition:
    """What a single die must show, such as `>=8`."""

    comparison: str
    target: int

    def __str__(self) -> str:
        bare = self.comparison == "==" and self.target >= 0
        return str(self.target) if bare else f"{self.comparison}{self.target}"

    @property
    def inclusive(self) -> "Condition":
        """As Roll20 reads it: there, > and < include the number."""
        return Condition(f"{self.comparison}=", self.target) if self.comparison in ("<", ">") else self

    def met_by(self, value: Value) -> bool:
        return COMPARISONS[self.comparison](value, self.target)

    def share_of(self, faces: Sequence[int]) -> Fraction:
        """The share of a die's ascending faces that meet it, found without visiting each."""
        under, up_to = bisect_left(faces, self.target), bisect_right(faces, self.target)
        counts = {-1: under, 0: up_to - under, 1: len(faces) - up_to}
        return Fraction(sum(n for side, n in counts.items() if self.met_by(self.target + side)), len(faces))


@frozen
class Keep(Generic[Amount]):
    """Keep or drop the highest or lowest dice. The amount is an expression until it has been rolled."""

    how: Literal["kh", "kl", "dh", "dl"]
    amount: Amount


def kept_places(keep: Keep[int], dice: int) -> slice:
    """Which of so many dice stay, when they lie in ascending order."""
    amount = min(keep.amount, dice)
    staying = amount if keep.how in ("kh", "kl") else dice - amount
    return slice(dice - staying, dice) if keep.how in ("kh", "dl") else slice(0, staying)


@frozen
class Explode:
    """Roll another die: `!` adds it, `!!` compounds it, `!p` takes 1 off it, `!o` never explodes it."""

    how: Literal["!", "!!", "!p", "!o"]
    trigger: Condition | None = None

    def __str__(self) -> str:
        return f"{self.how}{self.trigger or ''}"

    def trigger_for(self, faces: Sequence[int]) -> Condition:
        return self.trigger or Condition("==", faces[-1])


@frozen
class RollOver:
    """When all the dice match, roll them again and add."""

    dice: int

    def __str__(self) -> str:
        return "daro" if self.dice == 2 else "taro"


@frozen
class Reroll:
    """Replace a die, once or until it is clear of the trigger."""

    once: bool
    trigger: Condition

    def __str__(self) -> str:
        return f"{'ro' if self.once else 'rr'}{self.trigger}"


@frozen
class Clamp:
    """Hold each die to a least or a greatest value."""

    how: Literal["min", "max"]
    limit: int

    def __str__(self) -> str:
        return f"{self.how}{self.limit}"

    def held(self, value: Value) -> Value:
        return max(value, self.limit) if self.how == "min" else min(value, self.limit)


@frozen
class Counting:
    """Count successes, less any failures, in place of adding the faces."""

    success: Condition
    failure: Condition | None = None

    def __str__(self) -> str:
        return f"cs{self.success}" + (f"df{self.failure}" if self.failure else "")

    def score(self, value: Value) -> int:
        return self.success.met_by(value) - bool(self.failure and self.failure.met_by(value))


Step = Keep[int] | Explode | RollOver | Reroll | Clamp
"""A modifier whose amount is known."""
