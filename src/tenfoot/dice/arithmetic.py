"""What the operators and functions of dice notation do to numbers. Rolls, samples and odds all use these."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from tenfoot.dice.expression import Arithmetic, Call, Comparison, Expression, Logic, Negative, Number
from tenfoot.dice.modifiers import COMPARISONS, Value
from tenfoot.errors import TenfootError

MOST_DIGITS = 100
_TOO_BIG = 10**MOST_DIGITS

_OPERATORS: Mapping[str, Callable[[Value, Value], Value]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": Fraction,
    "//": operator.floordiv,
    "min": min,
    "max": max,
}


def _round_half_away(value: Value) -> int:
    nearest = math.floor(abs(Fraction(value)) + Fraction(1, 2))
    return nearest if value >= 0 else -nearest


FUNCTIONS_OF_ONE: Mapping[str, Callable[[Value], Value]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": _round_half_away,
    "abs": lambda value: tidy(max(value, -value)),
}


def tidy(value: Value) -> Value:
    """A whole number as an int, whether it came as a fraction or as a test's success."""
    return value.numerator if value.denominator == 1 else value


def operate(sign: str, left: Value, right: Value) -> Value:
    if right == 0 and sign in ("/", "//"):
        raise TenfootError("This can divide by zero. Keep the divisor above it, as in max(1, 1d6-1).")
    result = _OPERATORS[sign](left, right)
    if abs(result.numerator) >= _TOO_BIG or result.denominator >= _TOO_BIG:
        raise TenfootError(f"This makes a number of more than {MOST_DIGITS} digits, which is the limit.")
    return tidy(result)


def work_out(expression: Expression, values: Sequence[Value]) -> Value:
    """The value of anything but dice, given the values of its parts."""
    match expression:
        case Number(value):
            return value
        case Negative():
            return -values[0]
        case Arithmetic(signs=signs):
            total = values[0]
            for sign, value in zip(signs, values[1:], strict=True):
                total = operate(sign, total, value)
            return total
        case Call("min" | "max" as name):
            return tidy(min(values) if name == "min" else max(values))
        case Call(name):
            return FUNCTIONS_OF_ONE[name](values[0])
        case Comparison(signs=signs):
            return all(COMPARISONS[sign](values[n], values[n + 1]) for n, sign in enumerate(signs))
        case Logic(word):
            return all(values) if word == "and" else any(values) if word == "or" else not values[0]
    (labelled,) = values
    return labelled


def constant_value(expression: Expression) -> Value:
    """The value of an expression that has no dice."""
    return work_out(expression, [constant_value(part) for part in expression.parts])


def pattern_size(name: str, values: Iterable[Value]) -> int:
    """The size of the largest `matching` set, or of the longest `run`."""
    if name == "matching":
        return max(Counter(values).values(), default=0)
    lengths: dict[Value, int] = {}
    for value in sorted(set(values)):
        lengths[value] = lengths.get(value - 1, 0) + 1
    return max(lengths.values(), default=0)
