"""The exact odds of one pool of dice, by the quickest method that fits its modifiers."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import takewhile

from tenfoot.dice.arithmetic import pattern_size, tidy
from tenfoot.dice.changes import DieOdds, changes_one_die
from tenfoot.dice.hands import every_hand
from tenfoot.dice.modifiers import Explode, Keep, RollOver, Step, kept_places
from tenfoot.dice.sums import added, added_up, best_of, repeated, until_stopped
from tenfoot.dice.weights import Distribution, Kinds, TooLarge, Weights, certain, mapped, merged


def pool_total(dice: Kinds, steps: Sequence[Step], odds: DieOdds) -> Distribution:
    """The sum of a pool, or its count of successes."""
    if not any(isinstance(step, Keep | RollOver) for step in steps):
        return _sum_of_all(dice, steps, odds)
    dice, steps = _before_mixing(dice, steps, odds)
    if isinstance(steps[0], RollOver):
        return _rolled_over(*dice[0], steps[1:], odds)
    places, later = _places_kept(sum(count for _, count in dice), steps)
    if not any(isinstance(step, Keep) for step in later):
        # Listing hands can still solve a few dice whose faces lie far apart.
        with suppress(TooLarge):
            return _sum_of_kept(dice, places, later, odds)
    score = odds.counting.score if odds.counting else tidy
    return mapped(every_hand(dice, steps, odds), lambda hand: tidy(sum(map(score, hand))), odds.budget)


def pool_pattern(name: str, dice: Kinds, steps: Sequence[Step], odds: DieOdds) -> Distribution:
    """The size of a pool's largest matching set, or of its longest run."""
    dice, steps = _before_mixing(dice, steps, odds)
    if not steps and any(count for _, count in dice):
        from tenfoot.dice import mixed

        with suppress(TooLarge):
            return mixed.pattern(dice, name, odds.budget)
    return mapped(every_hand(dice, steps, odds), lambda hand: pattern_size(name, hand), odds.budget)


def _places_kept(dice: int, steps: Sequence[Step]) -> tuple[range, Sequence[Step]]:
    """The places, from the lowest die, that the first keeps and drops leave; and the steps after those."""
    places = range(dice)
    while steps and isinstance(keep := steps[0], Keep):
        places, steps = places[kept_places(keep, len(places))], steps[1:]
    return places, steps


def _before_mixing(dice: Kinds, steps: Sequence[Step], odds: DieOdds) -> tuple[Kinds, Sequence[Step]]:
    """Apply the first steps, as far as they treat each die alone."""
    alone = list(takewhile(changes_one_die, steps))
    return [(odds.changed(die, alone), count) for die, count in dice], steps[len(alone) :]


def _sum_of_all(dice: Kinds, steps: Sequence[Step], odds: DieOdds) -> Distribution:
    endless = any(isinstance(step, Explode) and step.how != "!o" for step in steps)
    sums = []
    for die, count in dice:
        score = odds.score(die, steps)
        tail = odds.tail if endless and score.known < score.total else Fraction(0)
        sums.append(repeated(score, count, odds.budget, tail))
    return added_up(sums, odds.budget)


def _sum_of_kept(dice: Kinds, places: range, later: Sequence[Step], odds: DieOdds) -> Distribution:
    count = sum(count for _, count in dice)
    if not places:
        return certain(0)
    if len(places) == count:
        return _sum_of_all(dice, later, odds)
    if len(dice) == 1 and (places.start == 0 or places.stop == count):
        die = dice[0][0]
        odds.budget.hold(len(die.weights) * 20, 0)
        faces = sorted(die.weights, reverse=places.stop == count)
        ranked = [(die.weights[face], odds.score(certain(face), later)) for face in faces]
        return best_of(ranked, count, len(places), odds.budget).scaled(1, die.total**count)
    if later:
        raise TooLarge

    from tenfoot.dice import mixed

    return mixed.kept_sum(dice, places, odds.counting, odds.budget)


def _rolled_over(die: Distribution, count: int, later: Sequence[Step], odds: DieOdds) -> Distribution:
    def matched_and_not(each: Distribution) -> tuple[Distribution, Distribution]:
        alike = (
            odds.score(Weights({face: weight}, each.total), later) for face, weight in each.weights.items()
        )
        matched = merged((repeated(score, count, odds.budget) for score in alike), odds.budget)
        others = merged([_sum_of_all([(each, count)], later, odds), matched.scaled(-1, 1)], odds.budget)
        return matched, Weights({total: w for total, w in others.weights.items() if w}, others.total)

    matched, unmatched = matched_and_not(die)
    chain = until_stopped(*matched_and_not(odds.fresh), odds.tail, odds.budget)
    return merged([unmatched, added(matched, chain, odds.budget)], odds.budget)
