"""Finds the even fight between yardsticks and a monster, from as few sampled fights as it can.

Fights lie on a ladder: ... 1 against 3, 1 against 2, 1 against 1, 2 against 1 ... A search finds the rungs
between which the yardsticks' chance passes a half, and the rating is read off the line that joins them.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from itertools import count

from tenfoot.chances.measures import Estimate

LARGEST_SIDE = 500

_COUNTS = sorted({*range(1, 30), *(round(30 * 1.04**n) for n in range(72)), LARGEST_SIDE})
LADDER = [*(2 - side for side in reversed(_COUNTS[1:])), *_COUNTS]
"""A rung of 3 is three yardsticks against one monster; 0 is one against two, and -1 one against three."""
_NEAR_CERTAIN = 0.002
_MOST_LEVEL_STEPS = 3
"""Where more rungs than this all look even, the interval is left open."""
_A_LEAP = 0.9
"""Where one more creature adds this much to the chance, the interval is the whole gap between rungs."""


def even_fight(chance_at: Callable[[int], Estimate]) -> tuple[float, float, float]:
    """The worth at which the chance passes a half, and those between which it cannot be told from a half."""
    losing, winning = bracket(chance_at)
    worth = _crossing(chance_at, losing, winning, doubt=0)
    on_the_ladder = losing >= 0 and winning < len(LADDER)
    if on_the_ladder and chance_at(winning).value - chance_at(losing).value > _A_LEAP:
        return worth, worth_at(LADDER[losing]), worth_at(LADDER[winning])
    low, high = losing, winning
    while low >= 0 and chance_at(low).high >= 0.5:
        low = low - 1 if losing - low < _MOST_LEVEL_STEPS else -1
    while high < len(LADDER) and chance_at(high).low <= 0.5:
        high = high + 1 if high - winning < _MOST_LEVEL_STEPS else len(LADDER)
    return (
        min(max(worth, 1 / LARGEST_SIDE), LARGEST_SIDE),
        _crossing(chance_at, low, low + 1, doubt=1),
        _crossing(chance_at, high - 1, high, doubt=-1),
    )


def bracket(chance_at: Callable[[int], Estimate]) -> tuple[int, int]:
    """Neighbouring steps of the ladder, one mostly lost and one mostly won. Either may be off its end."""
    losing, winning, step = -1, len(LADDER), LADDER.index(2)
    for tried in count():
        chance = float(chance_at(step).value)
        losing, winning = (losing, step) if chance >= 0.5 else (step, winning)
        if winning - losing == 1:
            break
        # The rung just past a guess is the likeliest to close the bracket. If guesses keep missing, halve it.
        aimed = bisect_left(LADDER, _guess(worth_at(LADDER[step]), chance), key=worth_at) - (chance >= 0.5)
        step = min(max(aimed if tried < 6 else (losing + winning) // 2, losing + 1), winning - 1)
    return losing, winning


def _guess(worth: float, chance: float) -> float:
    """Where the even fight may be, from one that was not. Larger fights turn more sharply on numbers."""
    if not _NEAR_CERTAIN < chance < 1 - _NEAR_CERTAIN:
        return worth * 3 if chance < 0.5 else worth / 1.5
    return float(worth * ((1 - chance) / chance) ** (1 / (3 * math.sqrt(max(worth, 1 / worth)))))


def _crossing(chance_at: Callable[[int], Estimate], left: int, right: int, doubt: int) -> float:
    """Where the line between two steps, raised by `doubt` times its margin, passes a half."""
    if left < 0 or right >= len(LADDER):
        off_the_top = right >= len(LADDER)
        if doubt == (1 if off_the_top else -1):
            return worth_at(LADDER[left if off_the_top else right])
        return math.inf if off_the_top else 0
    first, second = chance_at(left), chance_at(right)

    def is_past(thousandths: int) -> bool:
        part = thousandths / 1000
        margin = math.hypot((1 - part) * first.margin, part * second.margin)
        return (1 - part) * float(first.value) + part * float(second.value) + doubt * margin >= 0.5

    part = bisect_left(range(1000), True, key=is_past) / 1000
    return worth_at(LADDER[left] + part * (LADDER[right] - LADDER[left]))


def worth_at(rung: float) -> float:
    return rung if rung >= 1 else 1 / (2 - rung)


def sides_at(rung: int) -> tuple[int, int]:
    return max(rung, 1), max(2 - rung, 1)
