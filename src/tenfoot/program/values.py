"""What a rule's names can hold, and the cast of records that a question sets on the table."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from tenfoot.dice.expression import Expression, as_plain, is_whole, plain
from tenfoot.dice.notation import parse
from tenfoot.errors import TenfootError

SMALLEST, LARGEST = -(2**31), 2**31 - 1
MOST_DICE = 100_000
MOST_SIDES = 1_000_000
LARGEST_BONUS = 10_000_000
LONGEST_LIST = 100_000


class Dice(NamedTuple):
    """Dice not yet rolled: `count` plain ones, or else anything in `notation`, plus a bonus."""

    count: int  # type: ignore[assignment]  # the table's word, though it hides tuple.count
    sides: int
    bonus: int = 0
    notation: str = ""

    @property
    def expression(self) -> Expression:
        return parse(str(self)) if self.notation else plain(self.count, self.sides, self.bonus)

    def __str__(self) -> str:
        if not self.notation:
            return str(self.expression)
        return f"({self.notation}){self.bonus:+}" if self.bonus else self.notation


@lru_cache(maxsize=1024)
def read_dice(text: str) -> Dice:
    """Any notation that gives a whole number."""
    expression = parse(text)
    if simple := as_plain(expression):
        if simple.count > MOST_DICE or simple.sides > MOST_SIDES or abs(simple.bonus) > LARGEST_BONUS:
            raise TenfootError(
                f"A rule takes at most {MOST_DICE:,} dice of {MOST_SIDES:,} sides, "
                f"with a bonus of {LARGEST_BONUS:,}."
            )
        return Dice(simple.count, max(simple.sides, 1), simple.bonus)
    if not is_whole(expression):
        raise TenfootError(f"In a rule, dice must give a whole number, and {expression} may not.")
    return Dice(0, 1, 0, str(expression))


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


@dataclass(frozen=True)
class Cast:
    """What a rule is run on."""

    scene: Record
    arguments: tuple[Value, ...]
    records: tuple[Record, ...] = field(default=())
    """Every record that the arguments reach."""

    @property
    def step_budget(self) -> int:
        """The steps after which a run counts as endless. A crowd needs more: each may look at all."""
        return 2_000_000 + 100 * len(self.records) ** 2


def spell(value: Value) -> str:
    """A value as a user would type it."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple) and not isinstance(value, Dice):
        return "/".join(map(spell, value)) or "none"
    return "none" if value is None else str(value)
