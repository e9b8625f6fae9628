"""A yes-or-no chance as a roll at or under a number on one die, for carrying a rule between systems."""

import math
from collections.abc import Sequence
from fractions import Fraction

from tenfoot.chances.odds import NEVER_ENDS, STILL_GOING, Odds, Outcome
from tenfoot.chances.shares import outcome_text, share
from tenfoot.document.blocks import Grid
from tenfoot.document.numerals import decimal
from tenfoot.frozen import frozen

_DICE = {20: "d20", 100: "d%", 6: "X-in-6"}


@frozen
class Equivalent:
    """The targets on one die on each side of a chance. They are equal if one fits exactly."""

    sides: int
    below: int
    above: int
    nearer: int | None
    """None when the chance lies halfway."""

    @property
    def targets(self) -> list[int]:
        return sorted({self.below, self.above})

    def mark(self, target: int) -> str:
        return "*" if self.below != self.above and target == self.nearer else ""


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


def on_one_die(odds: Odds, success: Outcome) -> Grid:
    """For one answer, with the chance of each target."""

    def target(found: Equivalent, n: int) -> str:
        chance = {0: "never", found.sides: "always"}.get(
            n
        ) or f"{decimal(Fraction(100 * n, found.sides), 2)}%"
        return f"{n}{'-in-6' * (found.sides == 6)} ({chance}){found.mark(n)}"

    rows = [
        [_DICE[each.sides], " or ".join(target(each, n) for n in each.targets)]
        for each in _on_each_die(odds, success)
    ]
    return Grid(
        [],
        rows,
        "<",
        caption=f'The chance of "{outcome_text(success)}" on one die, rolling at or under (* is nearer)',
    )


def each_on_one_die(answers: Sequence[Odds], names: Sequence[str], success: Outcome) -> Grid:
    rows = [
        [
            name,
            share(odds, odds.weights.get(success, 0)),
            *(
                " or ".join(f"{n}{each.mark(n)}" for n in each.targets)
                for each in _on_each_die(odds, success)
            ),
        ]
        for name, odds in zip(names, answers, strict=True)
    ]
    caption = f'The chance of "{outcome_text(success)}", and on one die, rolling at or under (* is nearer):'
    return Grid([["", "Chance", *_DICE.values()]], rows, "<><", caption=caption)


def _on_each_die(odds: Odds, success: Outcome) -> list[Equivalent]:
    chance = odds.chance(success)
    if odds.method == "sampled" and chance in (0, 1):
        chance = abs(chance - Fraction(1, 1000 * odds.total))
    return [equivalent(chance, sides, odds.unresolved) for sides in _DICE]
