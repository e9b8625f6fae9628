"""What the machine tells of a run, and what it asks for along the way. All of it is data."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeAlias

from tenfoot.dice.rolling import Rolled
from tenfoot.frozen import frozen, one_of_a_kind
from tenfoot.program.dice_values import Dice
from tenfoot.program.values import Record, Value


class Shown(NamedTuple):
    """A value inside narration, with the throw that it came from if it is the total of one."""

    value: Value
    style: str
    thrown: "Thrown | None"


Words: TypeAlias = tuple[str | Shown, ...]


class Drawn(NamedTuple):
    """Fancy dice that a playtest took in one draw from their odds, so that only the total is known."""

    dice: Dice
    total: int


@one_of_a_kind
class Thrown:
    label: Words
    handfuls: tuple[Rolled | Drawn, ...]
    """One for each kind of dice in the throw."""
    total: int
    is_summed: bool = True


@frozen
class Picked:
    label: Words
    items: tuple[Value, ...]
    out_of: int


@frozen
class Folded:
    """Opens or closes a stretch that is told only on request."""

    opens: bool


@frozen
class Said:
    words: Words


@frozen
class Question:
    """A decision. It is answered with a position among the options."""

    who: Record
    words: Words
    options: tuple[Value, ...]
    default: int


@frozen
class Decided:
    question: Question
    answer: Value


Event: TypeAlias = Thrown | Picked | Said | Decided | Folded


@frozen
class Face:
    """One die to throw. It is answered with a number from 1 to `sides`."""

    sides: int
    of: Dice
    label: Words
    thrown_so_far: int
    rule: str
    """The innermost public rule that is running."""
    among: tuple[Value, ...]
    """That rule's records, and lists of them."""
    into: str
    """The name that the rule gives to the total, if it names it at once."""


@frozen
class Total:
    """Fancy dice, answered with their total. Only a playtest's tape is asked this."""

    dice: Dice


@frozen
class Lot:
    """A pick at random. It is answered with a position among the options."""

    options: Sequence[object]


Request: TypeAlias = Face | Total | Lot | Question
Source: TypeAlias = Callable[[Request, Sequence[Event]], int | None]
"""Answers a request, given the story so far. None stops the run there."""
