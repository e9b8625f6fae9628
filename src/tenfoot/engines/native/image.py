"""How values and records sit in the module's memory.

Every value is one 64-bit word. A text is its number in a table kept here, so no user's text enters
the module. A record is its address. A list is its address, with its length in the upper half. Dice are
sides (20 bits), count (17), a flag for fancy dice (1) and a signed bonus (26); the count and sides of
fancy dice together hold the address of their table.
"""

import struct
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from tenfoot.dice.distribution import TooLarge, distribution
from tenfoot.dice.notation import parse
from tenfoot.engines.layout import Layout
from tenfoot.errors import TenfootError
from tenfoot.program.types import Type
from tenfoot.program.values import LARGEST, SMALLEST, Dice, Value

WORD = 8
NONE = 63 << 32
"""No other value looks so. As an address it is 0, so a field of None can be loaded, and then thrown away."""
CUT_SHORT = NONE + 1
FANCY = 1 << 37

MOST_CHANNELS = 1024
MOST_ENTRIES = 1 << 16
ENTRY = 4 * WORD
"""A value, its channel, how many runs gave it, and the first of them."""

CHANNELS = 0
INDEX = CHANNELS + MOST_CHANNELS * WORD
ENTRIES = INDEX + 2 * MOST_ENTRIES * 4
WORLD = ENTRIES + MOST_ENTRIES * ENTRY
MEMORY = 64 << 20
LARGEST_IMAGE = 24 << 20


class Image:
    """The part of memory that is written before any run: the opening world, fixed lists and dice tables."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.counters = WORLD + layout.size * WORD
        """Two words for each record, which count the runs that left it dead, and lost."""
        self.start = self.counters + 2 * len(layout.addresses) * WORD
        self.data = bytearray()
        self._texts: dict[str, int] = {}
        self._placed: dict[object, int] = {}
        cells = [0] * layout.size
        world = layout.opening_world()
        for record, address in layout.addresses.items():
            for at, field in enumerate(layout.fields[record.of_class], address):
                cells[at] = self.word(world[at], layout.program.field_type(field))
        self.opening_world = self._place(cells)

    @property
    def end(self) -> int:
        return self.start + len(self.data)

    def word(self, value: Any, of_type: Type) -> int:
        if value is None:
            return NONE
        if isinstance(value, str):
            return self._texts.setdefault(value, len(self._texts))
        if isinstance(value, Dice):
            return value.bonus << 38 | (
                FANCY | self._table(value.notation) if value.notation else value.count << 20 | value.sides
            )
        if isinstance(value, tuple):
            return len(value) << 32 | self._place([self.word(item, of_type.item) for item in value])
        return WORLD + int(value) * WORD if of_type.kind == "record" else int(value)

    def value(self, word: int, of_type: Type) -> Value:
        """What a rule's result or a tally's word stands for."""
        if word == NONE:
            return None
        if of_type.kind == "text":
            return list(self._texts)[word]
        if of_type.kind == "record":
            return self.layout.records[(word - WORLD) // WORD]
        return bool(word) if of_type.kind == "bool" else word

    def _place(self, words: Sequence[int]) -> int:
        key = tuple(words)
        if key not in self._placed:
            self._placed[key] = self.end
            self.data += struct.pack(f"<{len(words)}q", *words)
            if len(self.data) > LARGEST_IMAGE:
                raise TenfootError("These creatures, lists and dice are too many to playtest. Try fewer.")
        return self._placed[key]

    def _table(self, notation: str) -> int:
        """A count of rows; each total, after the draw below which it comes up; and a serial number.

        The last keeps unlike notations with like odds from sharing an address, and so from being equal.
        """
        if notation not in self._placed:
            try:
                odds = distribution(parse(notation), Fraction(1, 10**17))
            except TooLarge:
                raise TenfootError(
                    f"{notation} is too large to playtest in one throw. Roll it in parts."
                ) from None
            if not all(SMALLEST <= total <= LARGEST for total in odds.weights):
                raise TenfootError(f"{notation} can leave the range of numbers, {SMALLEST:,} to {LARGEST:,}.")
            whole = sum(odds.weights.values())
            limits = ((so_far << 62) // whole for so_far in accumulate(odds.weights.values()))
            rows = [word for row in zip(limits, map(int, odds.weights), strict=True) for word in row]
            self._placed[notation] = self._place([len(odds.weights), *rows, len(self._placed)])
        return self._placed[notation]
