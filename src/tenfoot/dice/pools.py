"""Dice whose count, sides and modifiers are all known, ready to roll or to solve.

`(1d4)d6` becomes a pool only when the d4 has a value, so this is where impossible dice are refused.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from tenfoot.dice.expression import Dice, DigitDie, ListedDie, Modifier
from tenfoot.dice.modifiers import Counting, Explode, Keep, Reroll, RollOver, Step, Value
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen

MOST_DICE = 100_000
MOST_SIDES = 1_000_000_000
MOST_THROWS = 1_000_000
"""The most dice that one roll may take on average, with its explosions and rerolls."""

_DIGIT_FACES = {n: tuple(int("".join(face)) for face in product("123456", repeat=n)) for n in (2, 3)}


class ImpossibleDice(TenfootError):
    """Dice that cannot be rolled, and a way to mend them."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(f"{problem} {fix}")
        self.cause, self.fix = self.args = problem, fix


@frozen
class Pool:
    count: int
    faces: Sequence[int]
    """In ascending order, all equally likely."""
    steps: tuple[Step, ...]
    counting: Counting | None
    throws: float
    """About how many dice a roll takes."""

    @property
    def rolls_over(self) -> bool:
        return any(isinstance(step, RollOver) for step in self.steps)


def settle(dice: Dice, amounts: Iterable[Value]) -> Pool:
    """The pool that dice come to, given the values of their parts."""
    values = iter(amounts)
    count = int(next(values))
    if count < 0:
        raise ImpossibleDice(
            f"{dice} asks for {count} dice.", "Keep the count at 0 or more: (max(0, 1d4-2))d6."
        )
    check_count(count)
    faces = _faces(dice, values)
    steps = settle_steps(dice.modifiers, values)
    throws = count * _throws_per_die(dice, faces, steps)
    check_throws(throws)
    return Pool(count, faces, steps, dice.counting, throws)


def settle_steps(modifiers: Iterable[Modifier], amounts: Iterator[Value]) -> tuple[Step, ...]:
    steps = tuple(Keep(m.how, int(next(amounts))) if isinstance(m, Keep) else m for m in modifiers)
    for step in steps:
        if isinstance(step, Keep) and step.amount < 0:
            raise ImpossibleDice(f"This keeps or drops {step.amount} dice.", "Use a number of 0 or more.")
    return steps


def check_count(count: int) -> None:
    if count > MOST_DICE:
        raise ImpossibleDice(
            f"This asks for {count:,} dice, and the limit is {MOST_DICE:,}.", "Roll fewer and multiply."
        )


def check_throws(throws: float) -> None:
    if throws > MOST_THROWS:
        raise ImpossibleDice(
            f"One roll of this would take about {throws:,.0f} dice, and the limit is {MOST_THROWS:,}.",
            "Use fewer dice, or explode and reroll on fewer faces.",
        )


def _faces(dice: Dice, amounts: Iterator[Value]) -> Sequence[int]:
    if isinstance(dice.die, ListedDie):
        return dice.die.faces
    if isinstance(dice.die, DigitDie):
        return _DIGIT_FACES[dice.die.digits]
    sides = int(next(amounts))
    if not 1 <= sides <= MOST_SIDES:
        raise ImpossibleDice(
            f"{dice} asks for a die of {sides:,} sides.", f"A die has from 1 to {MOST_SIDES:,}."
        )
    return range(1, sides + 1)


def _throws_per_die(dice: Dice, faces: Sequence[int], steps: Iterable[Step]) -> float:
    """An estimate that counts each modifier as a throw, since each visits every die."""
    dice_left, throws = 1.0, 1.0
    for step in steps:
        again = Fraction(0)
        match step:
            case Explode("!" | "!!" | "!p"):
                again = step.trigger_for(faces).share_of(faces)
            case Reroll(once=False, trigger=trigger):
                again = trigger.share_of(faces)
            case RollOver():
                again = Fraction(1 if faces[0] == faces[-1] else 0)
        if again == 1:
            raise ImpossibleDice(
                f"{dice} never ends: every face is rolled again.",
                "Leave a face that stops it, or do it only once, with !o or ro.",
            )
        repeats = float(1 / (1 - again))
        throws += dice_left * repeats
        dice_left *= repeats if isinstance(step, Explode) else 1
    return throws
