"""Rolling an expression. The result is a record of every die, which reports show later."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tenfoot.dice.arithmetic import pattern_size, tidy, work_out
from tenfoot.dice.expression import Comparison, Dice, DigitDie, Expression, Group, Labelled, Pattern
from tenfoot.dice.modifiers import Clamp, Counting, Explode, Keep, Reroll, RollOver, Step, Value, kept_places
from tenfoot.dice.pools import Pool, check_throws, settle, settle_steps
from tenfoot.frozen import frozen

Throw = Callable[[int], int]
"""Gives the face, from 1 up, of one physical die with so many sides."""

Mark = Literal["exploded", "rerolled", "dropped", "success", "failure"]


@dataclass(frozen=True, slots=True)
class Die:
    """One die as it fell, or the total of one member of a group."""

    faces: tuple[Value, ...]
    """What it showed: one face, or several where explosions compound."""
    value: Value
    """What it is worth, after any clamp or penetration."""
    marks: tuple[Mark, ...] = ()

    @property
    def kept(self) -> bool:
        return "dropped" not in self.marks and "rerolled" not in self.marks

    def marked(self, mark: Mark) -> "Die":
        return Die(self.faces, self.value, (*self.marks, mark))


@frozen
class Rolled:
    """An expression, rolled."""

    expression: Expression
    total: bool | Value
    parts: "tuple[Rolled, ...]" = ()
    """The roll of each of the expression's parts."""
    pool: tuple[Die, ...] = ()
    """The expression's own dice, if it is dice or a group."""
    seed: int | None = None

    @property
    def dice(self) -> tuple[Die, ...]:
        """Every die of the roll, in the order written."""
        inner = [die for part in self.parts for die in part.dice]
        return (*inner, *self.pool) if isinstance(self.expression, Dice) else tuple(inner)

    @property
    def margin(self) -> Value | None:
        """How far a test's total fell on the good side of its target; negative on the bad side."""
        match self.expression:
            case Labelled():
                return self.parts[0].margin
            case Comparison(signs=(sign,)) if sign not in ("==", "!="):
                lead = tidy(self.parts[0].total - self.parts[1].total)
                return lead if sign in (">", ">=") else -lead
        return None


def roll(expression: Expression, throw: Throw) -> Rolled:
    """Roll each term from left to right: its count, sides and amounts, its dice, then each modifier's."""
    throws = 0.0

    def rolled(term: Expression) -> Rolled:
        nonlocal throws
        parts = tuple([rolled(part) for part in term.parts])
        values = [part.total for part in parts]
        match term:
            case Dice():
                pool = settle(term, values)
                throws += pool.throws
                check_throws(throws)
                dice = roll_pool(pool, _face_thrower(term, pool, throw))
            case Group():
                dice = group_dice(term, values)
            case Pattern(name):
                return Rolled(
                    term, pattern_size(name, (die.value for die in parts[0].pool if die.kept)), parts
                )
            case _:
                return Rolled(term, work_out(term, values), parts)
        return Rolled(term, total_of(dice, term.counting), parts, tuple(_counted(dice, term.counting)))

    return rolled(expression)


def roll_pool(pool: Pool, face: Callable[[], int]) -> list[Die]:
    """A pool's dice after all its modifiers, where `face` gives a fresh face."""

    def fresh() -> Die:
        shown = face()
        return Die((shown,), shown)

    dice = [fresh() for _ in range(pool.count)]
    for step in pool.steps:
        match step:
            case Explode():
                dice = [new for die in dice for new in _exploded(die, step, pool.faces, fresh)]
            case Reroll():
                dice = [new for die in dice for new in _rerolled(die, step, fresh)]
            case RollOver():
                dice = _rolled_over(dice, fresh)
            case _:
                dice = _rearranged(dice, step)
    return dice


def group_dice(group: Group, values: Sequence[Value]) -> list[Die]:
    """A group's members as dice, after its modifiers, given the values of its parts."""
    dice = [Die((tidy(value),), tidy(value)) for value in values[: len(group.members)]]
    for step in settle_steps(group.modifiers, iter(values[len(group.members) :])):
        dice = _rearranged(dice, step)
    return dice


def total_of(dice: Sequence[Die], counting: Counting | None) -> Value:
    values = [die.value for die in dice if die.kept]
    return sum(map(counting.score, values)) if counting else tidy(sum(values))


def _face_thrower(dice: Dice, pool: Pool, throw: Throw) -> Callable[[], int]:
    if isinstance(dice.die, DigitDie):
        digits = range(dice.die.digits)
        return lambda: int("".join(str(throw(6)) for _ in digits))
    faces, sides = pool.faces, len(pool.faces)
    return lambda: faces[throw(sides) - 1]


def _exploded(die: Die, explode: Explode, faces: Sequence[int], fresh: Callable[[], Die]) -> list[Die]:
    trigger = explode.trigger_for(faces)
    chain = [die]
    while die.kept and trigger.met_by(chain[-1].value) and (explode.how != "!o" or len(chain) == 1):
        chain[-1] = chain[-1].marked("exploded")
        chain.append(fresh())
    if explode.how == "!p":
        return [chain[0], *(replace(extra, value=extra.value - 1) for extra in chain[1:])]
    if explode.how == "!!" and len(chain) > 1:
        shown = tuple(link.faces[0] for link in chain)
        return [Die(shown, sum(link.value for link in chain), chain[0].marks)]
    return chain


def _rerolled(die: Die, reroll: Reroll, fresh: Callable[[], Die]) -> Iterator[Die]:
    while die.kept and reroll.trigger.met_by(die.value):
        yield die.marked("rerolled")
        die = fresh()
        if reroll.once:
            break
    yield die


def _rolled_over(dice: list[Die], fresh: Callable[[], Die]) -> list[Die]:
    earlier: list[Die] = []
    while len({die.value for die in dice if die.kept}) == 1:
        earlier += [die.marked("exploded") if die.kept else die for die in dice]
        dice = [fresh() for die in dice if die.kept]
    return earlier + dice


def _rearranged(dice: list[Die], step: Step) -> list[Die]:
    """The steps that throw nothing."""
    if isinstance(step, Clamp):
        return [Die(die.faces, step.held(die.value), die.marks) if die.kept else die for die in dice]
    assert isinstance(step, Keep)
    ascending = sorted((n for n, die in enumerate(dice) if die.kept), key=lambda n: dice[n].value)
    dropped = set(ascending) - set(ascending[kept_places(step, len(ascending))])
    return [die.marked("dropped") if n in dropped else die for n, die in enumerate(dice)]


def _counted(dice: Sequence[Die], counting: Counting | None) -> Iterator[Die]:
    for die in dice:
        score = counting.score(die.value) if counting and die.kept else 0
        yield die.marked("success" if score > 0 else "failure") if score else die
