"""A yes-or-no chance as a roll at or under a number on one die, for carrying a rule between systems."""

import math
from dataclasses import dataclass
from fractions import Fraction

from tenfoot.questions.odds import NEVER_ENDS, STILL_GOING, Odds, Outcome


@dataclass(frozen=True)
class Equivalent:
    """The targets on one die on each side of a chance. They are equal if one fits exactly."""

    sides: int
    below: int
    above: int
    nearer: int | None
    """None when the chance lies halfway."""


def equivalent(chance: Fraction, sides: int, unresolved: Fraction = Fraction(0)) -> Equivalent:
    """`unresolved` is how much more the true chance may be, where a tail was cut."""
    target = chance * sides
    below, above = math.floor(target), math.ceil(target)
    if 0 < above < sides and above <= (chance + unresolved) * sides:
        below = above
    if unresolved and above == 0:
        above = 1
    halfway = below != above and target - below == above - target
    return Equivalent(sides, below, above, None if halfway else min(max(round(target), below), above))


def success_of(odds: Odds) -> Outcome | None:
    """The outcome to convert, if the question is a test or has just two named outcomes: yes, or the first."""
    outcomes = [*odds.weights, *odds.unseen]
    if outcomes and all(isinstance(outcome, bool) for outcome in outcomes):
        return True
    named = len(outcomes) == 2 and all(isinstance(outcome, str) for outcome in outcomes)
    return outcomes[0] if named and {NEVER_ENDS, STILL_GOING}.isdisjoint(outcomes) else None
