"""The odds of mixed pools, middle dice, matching sets and runs, from icepool."""

import math
from collections.abc import Callable
from typing import Any

import icepool  # type: ignore[import-untyped]

from tenfoot.dice.modifiers import Counting, Value
from tenfoot.dice.weights import Budget, Distribution, Kinds, TooLarge, Weights

# icepool recurses once for each face.
_MOST_FACES = 150


def kept_sum(dice: Kinds, places: range, counting: Counting | None, budget: Budget) -> Distribution:
    """The score of the dice at these places, counted from the lowest."""
    faces = _faces(dice)
    spread = 2 if counting else int(max(faces) - min(faces))
    sums = min(len(places) * spread + 1, math.comb(len(faces) + len(places) - 1, len(places)))
    score = counting.score if counting else None
    return _evaluate(dice, len(faces), sums / 6, lambda p: p[places.start : places.stop].sum(score), budget)


def pattern(dice: Kinds, name: str, budget: Budget) -> Distribution:
    faces, count = _faces(dice), sum(count for _, count in dice)
    if name == "matching":
        return _evaluate(dice, len(faces), count / 4, lambda pool: pool.largest_count(), budget)
    span = int(max(faces) - min(faces)) + 1
    return _evaluate(dice, span, min(count, span) ** 2 / 6, lambda pool: pool.largest_straight(), budget)


def _faces(dice: Kinds) -> set[Value]:
    faces = {face for die, _ in dice for face in die.weights}
    if any(face.denominator != 1 for face in faces):
        raise TooLarge
    return faces


def _evaluate(
    dice: Kinds, faces: int, states: float, question: Callable[[Any], Any], budget: Budget
) -> Distribution:
    # At each face, icepool deals any number of the remaining dice of each kind to each state.
    deals = math.prod((count + 1) * (count + 2) // 2 for _, count in dice)
    if faces > _MOST_FACES or deals > budget.left:
        raise TooLarge
    bits = sum(die.bits * count for die, count in dice)
    budget.spend(faces * deals * (10 + states * (1 + bits / 1000)))
    pool = icepool.Pool([each for die, count in dice for each in [icepool.Die(dict(die.weights))] * count])
    answer = question(pool)
    # icepool knows nothing of cut tails, so put back the chance that each die was short of.
    known = math.prod(die.known**count for die, count in dice)
    total = math.prod(die.total**count for die, count in dice)
    shared = math.gcd(known, answer.denominator())
    found: Distribution = Weights({o: w for o, w in answer.items() if w}, answer.denominator() // shared)
    return found.scaled(known // shared, total)
