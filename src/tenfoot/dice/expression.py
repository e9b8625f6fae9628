"""A dice expression as an immutable tree. `str` spells it in tidy notation that reads back as the same tree.

A run of operators is one flat node, so a tree is only as deep as its brackets.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import IntEnum
from functools import cached_property
from typing import Literal, NamedTuple

from tenfoot.dice.modifiers import Clamp, Counting, Explode, Keep, Reroll, RollOver, Value
from tenfoot.frozen import frozen

FUDGE_FACES = (-1, 0, 1)
ROUNDINGS = ("floor", "ceil", "round")


class Binding(IntEnum):
    """How tightly an expression holds together. A looser one needs brackets inside a tighter one."""

    COMMENT = 0
    OR = 1
    AND = 2
    NOT = 3
    TEST = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    LABEL = 8
    ATOM = 9


class Expression(ABC):
    """Anything that can be rolled."""

    def __str__(self) -> str:
        return "".join([str(piece) for piece in self.pieces()])

    @abstractmethod
    def pieces(self, gap: str = "") -> "Pieces":
        """Its spelling, as text and inner expressions, with `gap` on each side of arithmetic signs."""

    @cached_property
    def parts(self) -> "tuple[Expression, ...]":
        """The expressions directly inside it, as written from left to right."""
        return tuple(piece for piece in self.pieces() if isinstance(piece, Expression))

    @property
    def binding(self) -> Binding:
        return Binding.ATOM


Pieces = Iterator[str | Expression]


@frozen
class Number(Expression):
    """A whole number or a decimal."""

    value: Value

    def pieces(self, gap: str = "") -> Pieces:
        yield f"{Decimal(self.value.numerator) / self.value.denominator:f}"

    @property
    def binding(self) -> Binding:
        return Binding.SIGN if self.value < 0 else Binding.ATOM


@frozen
class DigitDie:
    """Six-sided dice read as the digits of one number: d66 and d666."""

    digits: int


@frozen
class ListedDie:
    """A die with these faces, in ascending order."""

    faces: tuple[int, ...]


Modifier = Keep[Expression] | Explode | RollOver | Reroll | Clamp


@frozen
class Dice(Expression):
    """Some dice of one kind. A die that is an expression is numbered from 1 to that many sides."""

    count: Expression
    die: Expression | DigitDie | ListedDie
    modifiers: tuple[Modifier, ...] = ()
    counting: Counting | None = None

    def pieces(self, gap: str = "") -> Pieces:
        yield from _amount(self.count)
        yield "d"
        match self.die:
            case DigitDie(digits):
                yield "6" * digits
            case ListedDie(faces):
                yield "F" if faces == FUDGE_FACES else f"{{{','.join(map(str, faces))}}}"
            case Number(66 | 666):
                yield from ("(", self.die, ")")
            case _:
                yield from _amount(self.die)
        yield from _modifiers(self)


@frozen
class Group(Expression):
    """Several rolls, whose totals are kept, dropped or counted as if each were one die."""

    members: tuple[Expression, ...]
    modifiers: tuple[Modifier, ...] = ()
    counting: Counting | None = None

    def pieces(self, gap: str = "") -> Pieces:
        yield from ("{", *_list(self.members, gap), "}", *_modifiers(self))


@frozen
class Pattern(Expression):
    """The size of the largest set of like faces, or of the longest straight, among some dice."""

    name: Literal["matching", "run"]
    pool: Dice | Group

    def pieces(self, gap: str = "") -> Pieces:
        yield from (f"{self.name}(", self.pool, ")")


@frozen
class Negative(Expression):
    operand: Expression

    def pieces(self, gap: str = "") -> Pieces:
        yield from ("-", *_within(self.operand, Binding.SIGN))

    @property
    def binding(self) -> Binding:
        return Binding.SIGN


@frozen
class Arithmetic(Expression):
    """Operands worked from left to right. The signs between them are all `+ -`, or all `* / //`."""

    operands: tuple[Expression, ...]
    signs: tuple[str, ...]

    def pieces(self, gap: str = "") -> Pieces:
        return _joined(self.operands, [f"{gap}{sign}{gap}" for sign in self.signs], self.binding)

    @property
    def binding(self) -> Binding:
        return Binding.SUM if self.signs[0] in ("+", "-") else Binding.PRODUCT


@frozen
class Call(Expression):
    """One of `floor ceil round abs min max`."""

    name: str
    operands: tuple[Expression, ...]

    def pieces(self, gap: str = "") -> Pieces:
        yield from (f"{self.name}(", *_list(self.operands, gap), ")")


@frozen
class Comparison(Expression):
    """A test of totals. In a chain such as `6 <= 2d6 <= 8`, each operand is rolled once."""

    operands: tuple[Expression, ...]
    signs: tuple[str, ...]

    def pieces(self, gap: str = "") -> Pieces:
        return _joined(self.operands, [f" {sign} " for sign in self.signs], Binding.TEST)

    @property
    def binding(self) -> Binding:
        return Binding.TEST


@frozen
class Logic(Expression):
    """Tests joined by `and` or `or`, or one test after `not`. All of them are rolled."""

    word: Literal["and", "or", "not"]
    operands: tuple[Expression, ...]

    def pieces(self, gap: str = "") -> Pieces:
        if self.word == "not":
            yield "not "
        yield from _joined(self.operands, [f" {self.word} "] * (len(self.operands) - 1), self.binding)

    @property
    def binding(self) -> Binding:
        return Binding[self.word.upper()]


@frozen
class Labelled(Expression):
    """An expression with the user's own words: a [label], or a # comment at the end."""

    operand: Expression
    label: str
    is_comment: bool = False

    def pieces(self, gap: str = "") -> Pieces:
        yield from _within(self.operand, self.binding)
        yield f" # {self.label}" if self.is_comment else f"{gap}[{self.label}]"

    @property
    def binding(self) -> Binding:
        return Binding.COMMENT if self.is_comment else Binding.LABEL


def _within(operand: Expression, outer: Binding) -> Pieces:
    yield from (operand,) if operand.binding > outer else ("(", operand, ")")


def _joined(operands: Sequence[Expression], joints: Iterable[str], outer: Binding) -> Pieces:
    yield from _within(operands[0], outer)
    for joint, operand in zip(joints, operands[1:], strict=True):
        yield from (joint, *_within(operand, outer))


def _list(operands: Sequence[Expression], gap: str) -> Pieces:
    return _joined(operands, [f",{gap}"] * (len(operands) - 1), Binding.COMMENT)


def _amount(amount: Expression) -> Pieces:
    yield from (amount,) if isinstance(amount, Number) and amount.value >= 0 else ("(", amount, ")")


def _modifiers(pool: Dice | Group) -> Pieces:
    for modifier in pool.modifiers:
        yield from (
            (modifier.how, *_amount(modifier.amount)) if isinstance(modifier, Keep) else [str(modifier)]
        )
    if pool.counting:
        yield str(pool.counting)


class Plain(NamedTuple):
    """Dice as a stat block gives them: 4d8+1. A bare number has no dice and no sides."""

    count: int  # type: ignore[assignment]
    sides: int
    bonus: int = 0


def plain(count: int, sides: int, bonus: int = 0) -> Expression:
    """So many dice and a bonus. With no dice, it is the bare number."""
    if count == 0:
        return Number(bonus)
    dice = Dice(Number(count), Number(sides))
    return Arithmetic((dice, Number(abs(bonus))), ("+" if bonus > 0 else "-",)) if bonus else dice


def as_plain(expression: Expression) -> Plain | None:
    """The count, sides and bonus of NdS, NdS+B, NdS-B or a bare number; otherwise None."""
    match expression:
        case Number(int(bonus)):
            return Plain(0, 0, bonus)
        case Dice(Number(int(count)), Number(int(sides)), (), None):
            return Plain(count, sides)
        case Arithmetic((Dice() as dice, Number(int(bonus))), ("+" | "-" as sign,)) | Arithmetic(
            (Number(int(bonus)), Dice() as dice), ("+" as sign,)
        ):
            found = as_plain(dice)
            return found and found._replace(bonus=bonus if sign == "+" else -bonus)
    return None


def unlabelled(expression: Expression) -> Expression:
    """The expression under any labels and comment that cover the whole of it."""
    while isinstance(expression, Labelled):
        expression = expression.operand
    return expression


def is_test(expression: Expression) -> bool:
    """Whether it succeeds or fails. Inside arithmetic, a test counts as 1 or 0."""
    return isinstance(unlabelled(expression), Comparison | Logic)


def is_whole(expression: Expression) -> bool:
    """Whether it always gives a whole number: it is not a test, and leaves no `/` unrounded."""
    return not is_test(expression) and not may_be_fraction(expression)


def may_be_fraction(expression: Expression) -> bool:
    match expression:
        case Number(value):
            return value.denominator != 1
        case Dice() | Pattern() | Comparison() | Logic() | Group(counting=Counting()):
            return False
        case Call(name) if name in ROUNDINGS:
            return False
        case Arithmetic(operands, signs):
            fraction = may_be_fraction(operands[0])
            for sign, operand in zip(signs, operands[1:], strict=True):
                fraction = sign != "//" and (fraction or sign == "/" or may_be_fraction(operand))
            return fraction
    return any(map(may_be_fraction, expression.parts))


def is_constant(expression: Expression) -> bool:
    """Whether it is arithmetic on numbers alone."""
    return not isinstance(expression, Dice | Group) and all(map(is_constant, expression.parts))
