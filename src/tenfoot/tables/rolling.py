"""Rolling on a table that is ready, with seeded dice or the referee's own, within a limit on work."""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from tenfoot.dice.rolling import roll
from tenfoot.errors import TenfootError
from tenfoot.tables.die import read_die
from tenfoot.tables.joining import Fields, filtered, finished, followed_by, passed_through, under
from tenfoot.tables.linking import Dice, Entry, Lookup, Piece, Reference
from tenfoot.tables.records import across, quoted

MOST_STEPS = 2_000_000
"""The dice thrown and the pieces of text joined for one request."""
MOST_STEPS_EACH = 50_000
LONGEST_RESULT = 200_000
_LETTERS_PER_STEP = 50
_STEPS_TO_JUDGE_BY = 100_000


@dataclass(frozen=True, slots=True)
class Throw:
    """One roll of the dice on the way to a result."""

    die: str
    total: int | float
    table: str = ""
    """The table that it was rolled on; none for dice inside a result."""
    modifier: int = 0
    kept: bool = True
    """False if it was rolled again."""


@dataclass(frozen=True, slots=True)
class TableRoll:
    """One result of a table."""

    text: str
    dice: tuple[Throw, ...]
    fields: Fields
    """The result in columns, each a heading and its text. A plain result has one, with no heading."""
    parts: tuple[str, ...]
    """The rows that it was put together from, as written."""

    def __str__(self) -> str:
        return self.text


class Source(Protocol):
    """Where rolls come from."""

    def position(self, lookup: Lookup) -> int:
        """A roll of a table's die, as a position among its totals."""

    def total(self, dice: Dice) -> tuple[int | float, int]:
        """A roll of dice inside a result, and how many dice it took."""


class SeededDice:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)

    def position(self, lookup: Lookup) -> int:
        die = lookup.target.table.die
        return bisect_right(die.running, self._random.randrange(die.total)) - 1

    def total(self, dice: Dice) -> tuple[int | float, int]:
        thrown = 0

        def throw(sides: int) -> int:
            nonlocal thrown
            thrown += 1
            return self._random.randint(1, sides)

        total = roll(dice.expression, throw).total
        return int(total) if total == int(total) else round(float(total), 2), thrown


class GivenDice:
    """The totals that the referee rolled, in the order that the table asks for them."""

    def __init__(self, totals: str | Sequence[int]) -> None:
        self._given = _read_totals(totals) if isinstance(totals, str) else list(totals)
        self._used = 0

    def position(self, lookup: Lookup) -> int:
        die = lookup.target.table.die
        return bisect_left(die.totals, self._next(die.text, die.totals, f" on {quoted(lookup.target.name)}"))

    def total(self, dice: Dice) -> tuple[int | float, int]:
        die = read_die(dice.notation)
        return self._next(dice.notation, die.totals if die and not die.tail else None, ""), 1

    def refuse_leftovers(self) -> None:
        if self._used < len(self._given):
            raise TenfootError(
                f"You gave {len(self._given)} rolls, but only {self._used} can be used. "
                "Give fewer, or ask for more results."
            )

    def _next(self, die: str, totals: Sequence[int] | None, where: str) -> int:
        if self._used == len(self._given):
            raise TenfootError(f"One more roll is needed after the {self._used} you gave: {die}{where}.")
        total = self._given[self._used]
        self._used += 1
        if totals is not None and total not in totals:
            raise TenfootError(f"Roll {self._used} is {die}{where}, which cannot come up {total}.")
        return total


def _read_totals(text: str) -> list[int]:
    words = re.sub(r"(?<=[0-9])[-–—]|[,;/]", " ", text).replace("−", "-").split()
    if not words or not all(re.fullmatch(r"-?[0-9]{1,16}", word) for word in words):
        raise TenfootError("Give the dice as whole numbers, one total for each roll, such as 61-12-13-65.")
    return [10 ** len(word) if word in ("00", "000") else int(word) for word in words]


def _too_many() -> TenfootError:
    return TenfootError(f"That would take over {MOST_STEPS:,} rolls. Ask for fewer results.")


class Roller:
    """Rolls results one after another. They share one allowance of work."""

    def __init__(self, lookup: Lookup, source: Source, allowance: int = MOST_STEPS) -> None:
        self._lookup = lookup
        self._source = source
        self._allowance = allowance
        self._steps = 0
        self._throws: list[Throw] = []
        self._parts: list[str] = []
        self._latest: Entry | None = None
        self._used_up: set[int] = set()

    def roll(self) -> TableRoll:
        self._steps, self._throws, self._parts = 0, [], []
        fields = self._fields(self._lookup)
        return TableRoll(across(fields), tuple(self._throws), fields, tuple(self._parts))

    def roll_several(self, times: int, unique: bool) -> tuple[TableRoll, ...]:
        rolls: dict[str | int, TableRoll] = {}
        allowance, lookup = self._allowance, self._lookup
        uses_up_rows = lookup.target.table.uses_up_rows and not lookup.needs_no_roll
        rows = len({band.row for band in lookup.bands})
        while len(rolls) < times and len(self._used_up) < rows:
            # The first results show what the rest will take, which spares a long wait for a refusal.
            spent = allowance - self._allowance
            if spent > _STEPS_TO_JUDGE_BY and spent * times > 1.1 * allowance * len(rolls):
                raise _too_many()
            result = self.roll()
            rolls.setdefault(result.text if unique else len(rolls), result)
            if uses_up_rows:
                self._used_up.add(id(self._latest))
        return tuple(rolls.values())

    def _spend(self, steps: int, letters: int = 0) -> None:
        steps += letters // _LETTERS_PER_STEP
        self._steps += steps
        self._allowance -= steps
        if self._steps > MOST_STEPS_EACH or letters > LONGEST_RESULT:
            raise TenfootError(
                f"One result of {quoted(self._lookup.target.name)} is too much to roll: the limit is "
                f"{MOST_STEPS_EACH:,} rolls and {LONGEST_RESULT:,} letters. Look for references that "
                "multiply, or a die that seldom finds a row."
            )
        if self._allowance < 0:
            raise _too_many()

    def _entry(self, lookup: Lookup) -> Entry:
        target = lookup.target
        if lookup.needs_no_roll:
            return lookup.entries[0]
        while True:
            self._spend(1)
            die, position = target.table.die, self._source.position(lookup)
            entry = lookup.entry_at(position)
            if lookup is self._lookup:
                entry = None if id(entry) in self._used_up else entry
                self._latest = entry
            self._throws.append(
                Throw(die.text, die.totals[position], target.name, target.modifier, bool(entry))
            )
            if entry:
                return entry

    def _fields(self, lookup: Lookup) -> Fields:
        entry = self._entry(lookup)
        if entry.fields and not any(isinstance(piece, Reference) for piece in entry.pieces()):
            self._parts.append(entry.text)
        fields: list[tuple[str, str]] = []
        for label, pieces in entry.fields:
            if inner := passed_through(lookup, entry, pieces):
                self._spend(1)
                fields += under(label, self._fields(inner))
            else:
                fields.append((label, self._text(pieces)))
        return finished(lookup, fields)

    def _text(self, pieces: tuple[Piece, ...]) -> str:
        text = ""
        for piece in pieces:
            if isinstance(piece, str):
                word = piece
            elif isinstance(piece, Dice):
                total, thrown = self._source.total(piece)
                self._spend(thrown)
                self._throws.append(Throw(piece.notation, total))
                word = f"{total:,}" if re.search("[*x×] ?[0-9]+,[0-9]{3}", piece.notation) else str(total)
            else:
                word = self._referred(piece)
            text = followed_by(text, piece, word)
            self._spend(0, len(text) if len(text) > LONGEST_RESULT else len(word))
        self._spend(1)
        return text.strip()

    def _referred(self, reference: Reference) -> str:
        results: list[str] = []
        while len(results) < reference.times:
            self._spend(1)
            throws, parts = len(self._throws), len(self._parts)
            result = across(self._fields(reference.lookup))
            if reference.different and result in results:
                self._throws[throws:] = (replace(throw, kept=False) for throw in self._throws[throws:])
                del self._parts[parts:]
            else:
                results.append(result)
        return filtered(reference, results)
