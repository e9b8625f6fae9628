"""Dice as a value that a rule can hold, add to, multiply and pass on before anything is rolled.

What makes new dice gives None where they would pass a limit. The native engine has its own copy of each.
"""

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Final, NamedTuple

from tenfoot.dice import expression as notation
from tenfoot.dice.expression import Arithmetic, Expression, Number, as_plain, is_whole, plain
from tenfoot.dice.modifiers import Explode
from tenfoot.dice.notation import parse
from tenfoot.errors import TenfootError

MOST_DICE = 100_000
MOST_SIDES = 1_000_000
LARGEST_BONUS = 10_000_000
MOST_TERMS = 20
LARGEST_MULTIPLE = 1_000_000
"""With the limits above, this keeps every step of a throw within 64 bits."""

SIGNS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
}
EXPLODE: Final = "!"


class Made(NamedTuple):
    """How some dice were made from others."""

    sign: str
    left: "Dice"
    right: "Dice"
    terms: int
    multiple: int
    """The most times over that its terms count, all told."""


class Dice(NamedTuple):
    """Dice not yet rolled: `count` plain ones, or else anything in `notation`, plus a bonus."""

    count: int  # type: ignore[assignment]  # the table's word, though it hides tuple.count
    sides: int
    bonus: int = 0
    notation: str = ""
    made: Made | None = None

    @property
    def expression(self) -> Expression:
        if not self.notation:
            return plain(self.count, self.sides, self.bonus)
        if self.made is None:
            return parse(str(self))
        whole = _expression_of(self.made)
        return (
            _joined(whole, "+" if self.bonus > 0 else "-", Number(abs(self.bonus))) if self.bonus else whole
        )

    @property
    def is_rolled(self) -> bool:
        return bool(self.count or self.notation)

    @property
    def is_fancy(self) -> bool:
        """Whether any of it is notation that only a table of its odds can roll."""
        return self.made.left.is_fancy or self.made.right.is_fancy if self.made else bool(self.notation)

    def __str__(self) -> str:
        if self.made or not self.notation:
            return str(self.expression)
        return f"({self.notation}){self.bonus:+}" if self.bonus else self.notation


NO_DICE = Dice(0, 1)


@lru_cache(maxsize=1024)
def read_dice(text: str) -> Dice:
    """Any notation that gives a whole number."""
    expression = parse(text)
    simple = as_plain(expression)
    if simple and not _as_arithmetic(expression):
        raise TenfootError(
            f"A rule takes at most {MOST_DICE:,} dice of {MOST_SIDES:,} sides, "
            f"with a bonus of {LARGEST_BONUS:,}."
        )
    if not is_whole(expression):
        raise TenfootError(f"In a rule, dice must give a whole number, and {expression} may not.")
    return _as_arithmetic(expression) or Dice(0, 1, 0, str(expression))


def _as_arithmetic(expression: Expression) -> Dice | None:
    """As a rule would have made it, if one could."""
    if simple := as_plain(expression):
        is_within = simple.count <= MOST_DICE and simple.sides <= MOST_SIDES
        return with_bonus(Dice(simple.count, max(simple.sides, 1)), simple.bonus) if is_within else None
    match expression:
        case notation.Dice(Number(int(count)), Number(int(sides)), (step,), None) if step == Explode(EXPLODE):
            dice = _as_arithmetic(plain(count, sides))
            return dice and exploding(dice)
        case Arithmetic((first, *others), signs) if SIGNS.keys() >= set(signs):
            dice = _as_arithmetic(first)
            for sign, other in zip(signs, map(_as_arithmetic, others), strict=True):
                dice = dice and other and combined(sign, dice, other)
            return dice
    return None


def with_bonus(dice: Dice, bonus: int) -> Dice | None:
    total = dice.bonus + bonus
    return (
        Dice(dice.count, dice.sides, total, dice.notation, dice.made) if abs(total) <= LARGEST_BONUS else None
    )


@lru_cache(maxsize=1024)
def combined(sign: str, left: Dice, right: Dice) -> Dice | None:
    """Dice are multiplied and divided only by a number, which stands on the right."""
    if sign in "+-" and not right.is_rolled:
        return with_bonus(left, SIGNS[sign](0, right.bonus))
    if sign == "+" and not left.is_rolled:
        return with_bonus(right, left.bonus)
    if sign == "+" and not (left.notation or right.notation) and left.sides == right.sides:
        count = left.count + right.count
        return with_bonus(Dice(count, left.sides, left.bonus), right.bonus) if count <= MOST_DICE else None
    if sign in "+-":
        return _made(sign, left, right, _multiple(left) + _multiple(right))
    if right.is_rolled or (sign == "//" and right.bonus == 0):
        return None
    if not left.is_rolled:
        return with_bonus(NO_DICE, SIGNS[sign](left.bonus, right.bonus))
    times = max(1, abs(right.bonus)) if sign == "*" else 1
    return left if right.bonus == 1 else _made(sign, left, right, _multiple(left) * times)


@lru_cache(maxsize=1024)
def exploding(dice: Dice) -> Dice | None:
    """A d1 would explode for ever, and is left as it is."""
    if dice.made and dice.made.sign != EXPLODE:
        left, right = exploding(dice.made.left), exploding(dice.made.right)
        whole = left and right and _made(dice.made.sign, left, right, dice.made.multiple)
    elif dice.made or dice.notation:
        return dice if dice.made else None
    elif dice.count == 0 or dice.sides == 1:
        return dice
    else:
        whole = _made(EXPLODE, Dice(dice.count, dice.sides), NO_DICE, 1)
    return whole and with_bonus(whole, dice.bonus)


def utmost(dice: Dice, highest: bool) -> int | None:
    """The most or the least that dice can come to, if they neither explode nor are fancy."""
    if dice.made is None or dice.made.sign == EXPLODE:
        return None if dice.notation else dice.count * (dice.sides if highest else 1) + dice.bonus
    sign, left, right, *_ = dice.made
    first = utmost(left, highest != (sign in ("*", "//") and right.bonus < 0))
    second = utmost(right, highest != (sign == "-"))
    return None if first is None or second is None else SIGNS[sign](first, second) + dice.bonus


def _made(sign: str, left: Dice, right: Dice, multiple: int) -> Dice | None:
    terms = 1 if sign == EXPLODE else sum(each.made.terms if each.made else 1 for each in (left, right))
    if terms > MOST_TERMS or multiple > LARGEST_MULTIPLE:
        return None
    made = Made(sign, left, right, terms, multiple)
    return Dice(0, 1, 0, str(_expression_of(made)), made)


def _multiple(dice: Dice) -> int:
    return dice.made.multiple if dice.made else 1


def _expression_of(made: Made) -> Expression:
    if made.sign == EXPLODE:
        return notation.Dice(Number(made.left.count), Number(made.left.sides), (Explode(EXPLODE),))
    return _joined(made.left.expression, made.sign, made.right.expression)


def _joined(left: Expression, sign: str, right: Expression) -> Expression:
    joined = Arithmetic((left, right), (sign,))
    if isinstance(left, Arithmetic) and left.binding == joined.binding:
        return Arithmetic((*left.operands, right), (*left.signs, sign))
    return joined
