"""What a rule's names can hold, and the cast of records that a question sets on the table."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.dice_values import Dice

SMALLEST, LARGEST = -(2**31), 2**31 - 1
LONGEST_LIST = 100_000
MOST_CREATURES = 2000


@dataclass(eq=False)
class Record:
    """One creature, or other thing, as it stands before a run. Engines never change it."""

    of_class: str
    name: str
    """What it is: "kobold"."""
    fields: "dict[str, Value]"
    number: int | None = None
    """Tells it from others of its name."""

    def __str__(self) -> str:
        return self.name if self.number is None else f"{self.name} #{self.number}"


Value: TypeAlias = "bool | int | str | Dice | Record | tuple[Value, ...] | None"


NEWCOMER = Record("", "a newcomer", {})
"""Stands for any mustered creature among the outcomes of many runs."""


class Entries(NamedTuple):
    """What a dictionary holds."""

    keys: "tuple[Value, ...]"
    values: "tuple[Value, ...]"


class WrittenTable(NamedTuple):
    """What a table's constant holds."""

    lowest: int
    rows: "tuple[tuple[Value, ...], ...]"
    die: Dice | None
    as_written: tuple[tuple[str, ...], ...]
    """Its header, and then its rows."""


class KeyedTable(Entries):
    """A table whose rows are found by a word is a dictionary of them."""

    as_written: tuple[tuple[str, ...], ...]


def _no_kinds(kind: str) -> Record:
    raise TenfootError(f'"{kind[:80]}" cannot be mustered here.')


@frozen
class Cast:
    """What a rule is run on."""

    scene: Record
    arguments: tuple[Value, ...]
    records: tuple[Record, ...] = field(default=())
    """Every record that the arguments reach."""
    model_of: Callable[[str], Record] = _no_kinds
    """The creature of which those of a kind are mustered as copies. It refuses a kind that it lacks."""

    @property
    def step_budget(self) -> int:
        """The steps after which a run counts as endless. A crowd needs more: each may look at all."""
        return 2_000_000 + 100 * len(self.records) ** 2


def spell(value: Value) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Entries):
        return ", ".join(f"{spell(key)}: {spell(each)}" for key, each in zip(*value, strict=True))
    if isinstance(value, tuple) and not isinstance(value, Dice):
        return "/".join(map(spell, value)) or "none"
    return "none" if value is None else str(value)
