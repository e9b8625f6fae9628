"""The odds of a pool by listing every hand that it can hold.

This is the last resort, for pools whose size changes before dice are kept (`4d6!kh3`), or whose dice
change between two drops. A hand is its values in ascending order.
"""

from collections.abc import Sequence
from functools import cache, reduce

from tenfoot.dice.changes import DieOdds, changes_one_die
from tenfoot.dice.modifiers import Explode, Keep, Step, Value, kept_places
from tenfoot.dice.weights import (
    Budget,
    Distribution,
    Kinds,
    TooLarge,
    Weights,
    certain,
    followed,
    mapped,
    merged,
    paired,
    repeats_within,
)

Hand = tuple[Value, ...]
Hands = Weights[Hand]

_MOST_DICE = 40
_LONGEST_CHAIN = 200


def every_hand(dice: Kinds, steps: Sequence[Step], odds: DieOdds) -> Hands:
    """The hands that so many dice of each kind leave after the steps."""
    if sum(count for _, count in dice) > _MOST_DICE:
        raise TooLarge
    first_keep = next((n for n, step in enumerate(steps) if isinstance(step, Keep)), len(steps))
    # A die that is not among the best so far never will be, so keeping early keeps the hands few.
    early = [step for step in steps[first_keep:][:1] if isinstance(step, Keep) and step.how in ("kh", "kl")]
    hands: Hands = certain(())
    for die, count in dice:
        alone = _after(_singly(die, odds.budget), [*steps[:first_keep], *early], odds)
        for _ in range(count):
            hands = _after(_together(hands, alone, odds.budget), early, odds)
    return _after(hands, steps[first_keep:], odds)


def _after(hands: Hands, steps: Sequence[Step], odds: DieOdds) -> Hands:
    for step in steps:
        hands = _after_step(hands, step, odds)
    return hands


def _after_step(hands: Hands, step: Step, odds: DieOdds) -> Hands:
    if isinstance(step, Keep):
        return mapped(hands, lambda hand: hand[kept_places(step, len(hand))], odds.budget)

    @cache
    def fate(value: Value) -> Hands:
        if changes_one_die(step):
            return _singly(odds.changed(certain(value), [step]), odds.budget)
        if not isinstance(step, Explode):
            raise TooLarge
        alone: Hands = certain((value,))
        explodes = step.trigger_for(odds.faces).met_by(value)
        return _together(alone, _extra_dice(step, odds), odds.budget) if explodes else alone

    def fates(hand: Hand) -> Hands:
        nothing: Hands = certain(())
        return reduce(lambda so_far, value: _together(so_far, fate(value), odds.budget), hand, nothing)

    return followed(hands, fates, odds.budget)


def _extra_dice(explode: Explode, odds: DieOdds) -> Hands:
    """The dice that one explosion brings in."""
    if explode.how == "!o":
        return _singly(odds.fresh, odds.budget)
    again, stop = (
        _singly(faces, odds.budget, less=int(explode.how == "!p"))
        for faces in odds.fresh.split(explode.trigger_for(odds.faces).met_by)
    )
    repeats = repeats_within(again.chance, odds.tail)
    if repeats > _LONGEST_CHAIN:
        raise TooLarge
    chains = [stop]
    for _ in range(repeats - 1):
        chains.append(_together(chains[-1], again, odds.budget))
    return merged(reversed(chains), odds.budget)


def _singly(die: Distribution, budget: Budget, less: int = 0) -> Hands:
    return mapped(die, lambda value: (value - less,), budget)


def _together(left: Hands, right: Hands, budget: Budget) -> Hands:
    longest = max(map(len, left.weights), default=0) + max(map(len, right.weights), default=0)
    budget.spend(5 + len(left.weights) * len(right.weights) * longest / 40)
    return paired(left, right, lambda one, other: tuple(sorted(one + other)), budget)
