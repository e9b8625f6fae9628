"""What each operation means, and the ways in which a running rule can fail.

These functions are the definition. The native engine has its own copies, tested against them.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

from tenfoot.dice.modifiers import COMPARISONS
from tenfoot.errors import Fault, FaultsError, Place
from tenfoot.program.dice_values import (
    LARGEST_BONUS,
    LARGEST_MULTIPLE,
    MOST_DICE,
    MOST_SIDES,
    MOST_TERMS,
    SIGNS,
    Dice,
    combined,
    exploding,
    utmost,
    with_bonus,
)
from tenfoot.program.instructions import Constant, Expression, Local, Operation
from tenfoot.program.values import LARGEST, LONGEST_LIST, MOST_CREATURES, SMALLEST
from tenfoot.program.walking import parts

T = TypeVar("T")

FAILURES = {
    "overflow": (
        f"This number grew too large: numbers run from {SMALLEST:,} to {LARGEST:,}.",
        "Cap it with min(...) or max(...).",
    ),
    "zero": ("This divides by zero.", "Test the divisor first, or write max(1, ...)."),
    "no such item": (
        "The list has no item at this position.",
        "Positions count from 0. Test len(...) first.",
    ),
    "empty": ("The list is empty, so there is nothing to take from it.", "Test it first: if the_list: ..."),
    "too few": (
        "The list does not have so many items to pick.",
        "Pick from 0 up to its length: min(count, len(the_list)).",
    ),
    "miscounted": ("The list does not have one item for each of these names.", "Test len(...) first."),
    "no such key": ("There is no entry of this name.", "Test it first: if the_name in THE_TABLE:"),
    "crowd": (
        f"A scene holds at most {MOST_CREATURES:,} creatures, counting the dead and those mustered before.",
        "Muster fewer, or end the run sooner.",
    ),
    "not offered": ("The default is not among the things to choose from.", "Take the default from the list."),
    "long list": (f"This list grew past {LONGEST_LIST:,} items.", "Keep a count in place of the list."),
    "impossible dice": (
        f"There are no such dice: the count runs from 0 to {MOST_DICE:,}, the sides from 1 to "
        f"{MOST_SIDES:,}, and a bonus to {LARGEST_BONUS:,}. A sum has at most {MOST_TERMS} terms, "
        f"multiplied by at most {LARGEST_MULTIPLE:,}.",
        "Keep them in range with max(...) or min(...).",
    ),
    "fancy dice": (
        "Only plain dice, such as 2d6+1, have a count, sides and a bonus.",
        "Roll these dice and use the total. The most that they can roll is max(the_dice).",
    ),
    "cannot explode": (
        "Dice that are kept, rerolled or counted cannot be made to explode.",
        'Put the "!" in their notation, as in dice("4d6!kh3").',
    ),
    "no utmost": (
        "There is no telling the most or the least of dice that explode, or are kept, rerolled or counted.",
        "Take it before they are made to explode, or roll them.",
    ),
}


class OperationError(Exception):
    """An operation failed. Whoever ran it knows the place."""


def failure(name: str, place: Place) -> FaultsError:
    return FaultsError(Fault(place, *FAILURES[name]))


def in_range(number: int) -> int:
    if SMALLEST <= number <= LARGEST:
        return number
    raise OperationError("overflow")


def _divisor(number: int) -> int:
    if number == 0:
        raise OperationError("zero")
    return number


def _item(items: tuple[Any, ...], position: int) -> Any:
    if -len(items) <= position < len(items):
        return items[position]
    raise OperationError("no such item")


def _position(keys: tuple[Any, ...], key: Any) -> int:
    if key in keys:
        return keys.index(key)
    raise OperationError("no such key")


def _join(first: tuple[Any, ...], second: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(first) + len(second) > LONGEST_LIST:
        raise OperationError("long list")
    return first + second


def _sort(items: tuple[Any, ...], keys: tuple[int, ...], descending: bool) -> tuple[Any, ...]:
    return tuple(items[at] for at in sorted(range(len(items)), key=keys.__getitem__, reverse=descending))


def _dice(count: int, sides: int) -> Dice:
    if 0 <= count <= MOST_DICE and 1 <= sides <= MOST_SIDES:
        return Dice(count, sides)
    raise OperationError("impossible dice")


def _possible(found: T | None, otherwise: str = "impossible dice") -> T:
    if found is None:
        raise OperationError(otherwise)
    return found


def _combining(sign: str) -> Callable[[Dice, Dice], Dice]:
    return lambda left, right: _possible(combined(sign, left, right))


def _plain(dice: Dice) -> Dice:
    if dice.notation:
        raise OperationError("fancy dice")
    return dice


_CANNOT_FAIL: dict[str, Callable[..., Any]] = {
    **COMPARISONS,
    "not": operator.not_,
    "as number": int,
    "min": min,
    "max": max,
    "length": len,
    "list": lambda *items: items,
    "slice": lambda items, start, stop: items[start:stop],
    "contains": operator.contains,
    "same items": operator.eq,
    "sort": _sort,
    "range": range,
    "cell": lambda cells, position, first: cells[position - first],
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    **_CANNOT_FAIL,
    "+": lambda a, b: in_range(a + b),
    "-": lambda a, b: in_range(a - b),
    "*": lambda a, b: in_range(a * b),
    "//": lambda a, b: in_range(a // _divisor(b)),
    "%": lambda a, b: a % _divisor(b),
    "abs": lambda a: in_range(abs(a)),
    "item": _item,
    "position": _position,
    "join": _join,
    "dice": _dice,
    "add bonus": lambda dice, bonus: _possible(with_bonus(dice, bonus)),
    **{f"dice {sign}": _combining(sign) for sign in SIGNS},
    "explode": lambda dice: _possible(exploding(dice), "cannot explode"),
    "utmost": lambda dice, highest: in_range(_possible(utmost(dice, highest), "no utmost")),
    "count": lambda dice: _plain(dice).count,
    "sides": lambda dice: _plain(dice).sides,
    "bonus": lambda dice: _plain(dice).bonus,
}


def can_fail(expression: Expression) -> bool:
    return type(expression) is not Local and any(
        type(part) is Operation and part.name not in _CANNOT_FAIL for part in parts(expression)
    )


def folded(operation: Operation) -> Expression:
    """The operation's value, if its operands are constants. One that would fail is left to fail when run."""
    values = [operand.value for operand in operation.operands if isinstance(operand, Constant)]
    if operation.name == "join" and values == [()]:
        return next(operand for operand in operation.operands if not isinstance(operand, Constant))
    match operation.name, operation.operands:
        case ("+" | "-" | "add bonus", (kept, Constant(0))) | ("+", (Constant(0), kept)):
            if kept.type == operation.type:
                return kept
    if len(values) < len(operation.operands) or operation.name == "range":
        return operation
    if None in values and operation.name not in ("==", "!=", "contains", "list"):
        return operation  # in a branch that a test for None keeps from running
    try:
        value = OPERATIONS[operation.name](*values)
    except OperationError:
        return operation
    # Joins can double a list on each line, and constants are copied wherever they are used.
    return operation if operation.name == "join" and len(value) > 1000 else Constant(value, operation.type)
