"""The exact chance of each row of a table, and how many results it can give."""

import math
from collections import Counter

from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.tables.die import read_die
from tenfoot.tables.linking import Dice, Entry, Lookup, Piece, Reference
from tenfoot.tables.rolling import Roller

COUNTLESS = 10**30
MOST_LISTED = 10_000
_LISTING_STEPS = 300_000


@frozen
class Variety:
    """How many results a table can give."""

    count: int | None
    """None if there are too many to count, or no end to them."""
    all_differ: bool
    """Whether they were compared. Otherwise two ways of rolling the same words count as two."""


def row_weights(lookup: Lookup) -> dict[str, int]:
    """The weight of each row that can come up, in the table's order. Rows with equal texts are one."""
    weights: Counter[str] = Counter()
    for band in sorted(lookup.bands, key=lambda band: band.row):
        weights[lookup.entries[band.row].text] += lookup.target.table.die.weight(range(band.start, band.stop))
    return dict(weights)


def variety(lookup: Lookup) -> Variety:
    ways = _ways(lookup, {})
    if ways >= COUNTLESS:
        return Variety(None, False)
    if all(isinstance(piece, str) for entry in lookup.entries for piece in entry.pieces()):
        return Variety(ways, True)
    if ways > MOST_LISTED:
        return Variety(ways, False)
    odometer = _Odometer()
    roller = Roller(lookup, odometer, _LISTING_STEPS)
    try:
        texts = {roller.roll().text}
        while odometer.advance():
            texts.add(roller.roll().text)
    except TenfootError:
        return Variety(ways, False)
    return Variety(len(texts), True)


def _distinct(lookup: Lookup) -> dict[str, tuple[int, Entry]]:
    """For each row's text, one roll that gives it."""
    return {lookup.entries[band.row].text: (band.start, lookup.entries[band.row]) for band in lookup.bands}


def _ways(lookup: Lookup, known: dict[Lookup, int]) -> int:
    if lookup not in known:
        total = 0
        for _, entry in _distinct(lookup).values():
            product = 1
            for piece in entry.pieces():
                product = min(product * _piece_ways(piece, known), COUNTLESS)
            total += product
        known[lookup] = min(total, COUNTLESS)
    return known[lookup]


def _piece_ways(piece: Piece, known: dict[Lookup, int]) -> int:
    if isinstance(piece, Reference):
        ways = _ways(piece.lookup, known)
        return math.perm(ways, piece.times) if piece.different else int(ways**piece.times)
    if isinstance(piece, Dice):
        die = read_die(piece.notation)
        return len(die.totals) if die and not die.tail else COUNTLESS
    return 1


class _Odometer:
    """A source of rolls that goes through every combination in turn."""

    def __init__(self) -> None:
        self._wheels: list[tuple[int, int]] = []
        self._turn = 0
        self._positions: dict[Lookup, list[int]] = {}

    def position(self, lookup: Lookup) -> int:
        if lookup not in self._positions:
            self._positions[lookup] = [position for position, _ in _distinct(lookup).values()]
        return self._positions[lookup][self._read(len(self._positions[lookup]))]

    def total(self, dice: Dice) -> tuple[int, int]:
        die = read_die(dice.notation)
        totals = die.totals if die else [0]
        return totals[self._read(len(totals))], 1

    def advance(self) -> bool:
        while self._wheels and self._wheels[-1][0] + 1 == self._wheels[-1][1]:
            self._wheels.pop()
        if self._wheels:
            shown, size = self._wheels.pop()
            self._wheels.append((shown + 1, size))
        self._turn = 0
        return bool(self._wheels)

    def _read(self, size: int) -> int:
        if self._turn == len(self._wheels):
            self._wheels.append((0, size))
        self._turn += 1
        return self._wheels[self._turn - 1][0]
