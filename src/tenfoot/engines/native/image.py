"""How values and records sit in the module's memory.

Every value is one 64-bit word. A text is its number in a table kept here, so no user's text enters
the module. A record is its address. A list is its address, with its length in the upper half, and so
is a tuple or a row. Dice are sides (20 bits), count (17), a flag for fancy dice (1) and a signed
bonus (26). The count and sides of fancy dice together hold the address of their table, or, under a second
flag, of the record of how they were made from other dice. Each such record is kept once, so equal dice are
equal words.
"""

import struct
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from tenfoot.dice.notation import parse
from tenfoot.dice.weights import TooLarge
from tenfoot.engines.layout import Layout
from tenfoot.errors import TenfootError
from tenfoot.program.dice_values import EXPLODE, SIGNS, Dice, Made
from tenfoot.program.game import FATES
from tenfoot.program.types import DICE, INT, Type
from tenfoot.program.values import LARGEST, MOST_CREATURES, NEWCOMER, SMALLEST, Record, Value

WORD = 8
NONE = 63 << 32
"""No other value looks so. As an address it is 0, so a field of None can be loaded, and then thrown away."""
CUT_SHORT = NONE + 1
FANCY = 1 << 37
MADE = 1 << 36
DICE_SIGNS = (*SIGNS, EXPLODE)

MOST_CHANNELS = 1024
MOST_ENTRIES = 1 << 16
ENTRY = 4 * WORD
"""A value, its channel, how many runs gave it, and the first of them."""

CHANNELS = 0
INDEX = CHANNELS + MOST_CHANNELS * WORD
ENTRIES = INDEX + 2 * MOST_ENTRIES * 4
ORDERS = ENTRIES + MOST_ENTRIES * ENTRY
"""The seed, the first run, the end, and each run's steps. Then the question's settings."""
SETTINGS = ORDERS + 4 * WORD
SETTING_NAMES = (
    "arguments",
    "opening_world",
    "world_bytes",
    "watched",
    "watched_bytes",
    "newcomers",
    "tape",
    "arena",
    "first_last_made",
    "overhead",
    "steps_to_rehearse",
)
REPORT = SETTINGS + len(SETTING_NAMES) * WORD
"""How many entries a batch made, and its steps."""
WORLD = REPORT + 2 * WORD
MEMORY = 64 << 20
LARGEST_IMAGE = 24 << 20


class Written(NamedTuple):
    """What a module's own code has put in an image."""

    data: bytes = b""
    texts: Mapping[str, int] = {}
    placed: Mapping[object, int] = {}
    last_made: int = 0


class Image:
    """The part of memory that is written before any run: fixed lists, dice tables and the opening world.

    It starts after room for the largest scene, so no address in the code depends on how many take part.
    """

    def __init__(self, layout: Layout, written: Written) -> None:
        self.layout = layout
        records = 1 + max(MOST_CREATURES, len(layout.cast.records))
        self.counters = WORLD + records * max(map(layout.width, layout.fields)) * WORD
        """For each record, a word that counts the runs that left it to each fate."""
        self.start = self.counters + len(FATES) * records * WORD
        self.data, self._texts, self._placed = bytearray(written.data), {**written.texts}, {**written.placed}
        self.last_made = written.last_made
        """The head of a chain through every record of made dice."""

    @property
    def written(self) -> Written:
        return Written(bytes(self.data), self._texts, self._placed, self.last_made)

    def opening_world(self) -> int:
        rows = (
            list(alike)
            for _, alike in groupby(self.layout.addresses, lambda each: (each.of_class, each.fields))
        )
        return self.place([word for row in rows for word in self._words_of(row[0]) * len(row)])

    def _words_of(self, record: Record) -> list[int]:
        layout = self.layout
        types = [layout.program.field_type(field) for field in layout.fields[record.of_class]] or [INT]
        return list(map(self.word, layout.cells_of(record), types))

    def address_of(self, model: Record) -> int:
        """Of a creature that is only ever copied."""
        return self.place(self._words_of(model))

    @property
    def end(self) -> int:
        return self.start + len(self.data)

    def word(self, value: Any, of_type: Type) -> int:
        if value is None:
            return NONE
        if isinstance(value, str):
            return self._texts.setdefault(value, len(self._texts))
        if isinstance(value, Dice) and value.made:
            return value.bonus << 38 | FANCY | MADE | self._made(value.made)
        if isinstance(value, Dice):
            return value.bonus << 38 | (
                FANCY | self._table(value.notation) if value.notation else value.count << 20 | value.sides
            )
        if isinstance(value, tuple):
            return len(value) << 32 | self.place(
                [self.word(item, of_type.at(n)) for n, item in enumerate(value)]
            )
        return WORLD + int(value) * WORD if of_type.kind == "record" else int(value)

    def value(self, word: int, of_type: Type) -> Value:
        """What a rule's result or a tally's word stands for."""
        if word == NONE:
            return None
        if of_type.kind == "text":
            return list(self._texts)[word]
        if of_type.kind == "record":
            return self.layout.records.get((word - WORLD) // WORD, NEWCOMER)
        return bool(word) if of_type.kind == "bool" else word

    def place(self, words: Sequence[int]) -> int:
        key = tuple(words)
        if key not in self._placed:
            self._placed[key] = self.end
            self.data += struct.pack(f"<{len(words)}q", *words)
            if len(self.data) > LARGEST_IMAGE:
                raise TenfootError("These creatures, lists and dice are too many to playtest. Try fewer.")
        return self._placed[key]

    def _made(self, made: Made) -> int:
        if made not in self._placed:
            halves = self.word(made.left, DICE), self.word(made.right, DICE)
            words = [DICE_SIGNS.index(made.sign), *halves, made.terms, made.multiple, self.last_made]
            self._placed[made] = self.last_made = self.place(words)
        return self._placed[made]

    def _table(self, notation: str) -> int:
        """A count of rows; each total, after the draw below which it comes up; and a serial number.

        The last keeps unlike notations with like odds from sharing an address, and so from being equal.
        """
        if notation not in self._placed:
            from tenfoot.dice.distribution import distribution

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
            self._placed[notation] = self.place([len(odds.weights), *rows, len(self._placed)])
        return self._placed[notation]
