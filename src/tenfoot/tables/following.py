"""The exact chance of each final result, with references followed. Dice inside a result stay as written."""

import math
from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

from tenfoot.errors import TenfootError
from tenfoot.tables.counting import MOST_LISTED
from tenfoot.tables.joining import NOTHING, Fields, filtered, finished, followed_by, passed_through, under
from tenfoot.tables.linking import Dice, Entry, Lookup, Piece, Reference
from tenfoot.tables.records import across, quoted

_MOST_STEPS = 500_000
_LETTERS_PER_STEP = 200
_SURE = Fraction(1)

_Result = TypeVar("_Result")


def final_chances(lookup: Lookup) -> dict[str, Fraction]:
    return _Follower(lookup).texts(lookup)


def line_chances(lookup: Lookup, follow: bool) -> dict[str, Fraction]:
    """Where lines are checked alone: the chance of each, or of each result of each, and of none at all."""
    lines = [piece.lookup for piece in lookup.entries[0].pieces() if isinstance(piece, Reference)]
    shares = [row.chance.share for row in lookup.target.table.rows if row.chance]
    follower, chances = _Follower(lookup), {}
    for line, row, share in zip(lines, lookup.target.table.rows, shares, strict=True):
        for text, chance in (follower.texts(line) if follow else {line.entries[0].text: share}).items():
            if text and chance:
                text = text.removesuffix(".")
                chances[f"{text} (line {row.line})" if text in chances else text] = chance
    if len(shares) <= 1000 and (none := math.prod(1 - share for share in shares)):
        chances[f"{NOTHING} at all"] = Fraction(none)
    return chances


class _Follower:
    def __init__(self, top: Lookup) -> None:
        self._top = top
        self._known: dict[Lookup, dict[Fields, Fraction]] = {}
        self._steps = 0

    def texts(self, lookup: Lookup) -> dict[str, Fraction]:
        return self._gathered((across(fields), chance) for fields, chance in self._fields(lookup).items())

    def _gathered(self, results: Iterable[tuple[_Result, Fraction]]) -> dict[_Result, Fraction]:
        chances: dict[_Result, Fraction] = defaultdict(Fraction)
        for result, chance in results:
            chances[result] += chance
            self._steps += 1 + (len(str(result)) + chance.denominator.bit_length()) // _LETTERS_PER_STEP
            if len(chances) > MOST_LISTED or self._steps > _MOST_STEPS:
                raise TenfootError(
                    f"{quoted(self._top.target.name)} has too many final results to list: the limit is "
                    f"{MOST_LISTED:,}. Ask for the odds of its rows, or pick a table further down."
                )
        return chances

    def _fields(self, lookup: Lookup) -> dict[Fields, Fraction]:
        if lookup not in self._known:
            die = lookup.target.table.die
            weights = [die.weight(range(band.start, band.stop)) for band in lookup.bands]
            total = sum(weights) + die.tail
            self._known[lookup] = self._gathered(
                (finished(lookup, fields), chance * Fraction(weight, total))
                for band, weight in zip(lookup.bands, weights, strict=True)
                for fields, chance in self._entry(lookup, lookup.entries[band.row]).items()
            )
        return self._known[lookup]

    def _entry(self, lookup: Lookup, entry: Entry) -> dict[Fields, Fraction]:
        so_far: dict[Fields, Fraction] = {(): _SURE}
        for label, pieces in entry.fields:
            if inner := passed_through(lookup, entry, pieces):
                cells = [(under(label, found), chance) for found, chance in self._fields(inner).items()]
            else:
                cells = [(((label, text.strip()),), chance) for text, chance in self._text(pieces).items()]
            so_far = self._gathered((a + b, p * q) for a, p in so_far.items() for b, q in cells)
        return so_far

    def _text(self, pieces: tuple[Piece, ...]) -> dict[str, Fraction]:
        so_far = {"": _SURE}
        for piece in pieces:
            if isinstance(piece, Reference):
                words = self._referred(piece)
            else:
                words = {piece.notation if isinstance(piece, Dice) else piece: _SURE}
            so_far = self._gathered(
                (followed_by(a, piece, b), p * q) for a, p in so_far.items() for b, q in words.items()
            )
        return so_far

    def _referred(self, reference: Reference) -> dict[str, Fraction]:
        each = self.texts(reference.lookup)
        if (
            reference.different
            and reference.times > 1
            and (len(each) < reference.times or _has_dice(reference.lookup, set()))
        ):
            raise TenfootError(
                f"Which results of {quoted(reference.lookup.target.name)} differ turns on dice, or too few "
                "do, so they cannot be followed. Ask for the odds of the rows."
            )
        so_far: dict[tuple[str, ...], Fraction] = {(): _SURE}
        for _ in range(reference.times):
            so_far = self._gathered(
                ((*before, text), p * q / (1 - sum(each[used] for used in before if reference.different)))
                for before, p in so_far.items()
                for text, q in each.items()
                if not (reference.different and text in before)
            )
        return self._gathered((filtered(reference, texts), chance) for texts, chance in so_far.items())


def _has_dice(lookup: Lookup, seen: set[Lookup]) -> bool:
    seen.add(lookup)
    return any(
        isinstance(piece, Dice)
        or (isinstance(piece, Reference) and piece.lookup not in seen and _has_dice(piece.lookup, seen))
        for entry in lookup.entries
        for piece in entry.pieces()
    )
