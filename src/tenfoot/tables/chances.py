"""Rows that state their own chances: weights for one roll, or lines that are each checked alone."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

FINEST = 10**15
"""The most sides of a die made from weights. A spreadsheet holds 15 figures."""

_CHANCE = (
    r"(?:(?P<percent>[0-9]{1,3}(?:[.,][0-9]{1,13})?) ?%"
    r"|(?P<faces>[0-9]{1,4})[- ]in[- ](?P<sides>[1-9][0-9]{0,5})\b)(?: chance\b(?: of\b| for\b)?)?"
)
_OPENING = re.compile(rf"{_CHANCE}(?: ?[:=,.]| [-–—](?= ))? ?(?P<text>.*)", re.IGNORECASE)
_CLOSING = re.compile(rf"(?P<text>.*?) ?(?:\(|: ){_CHANCE}\)?\.?", re.IGNORECASE)
_WEIGHT = re.compile(
    r"(?:[0-9]{1,30}|[1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,9}|(?=\.))(?:\.[0-9]{1,30})?(?:e[-+]?[0-9]{1,2})?"
    r"|[0-9]{1,15}/[1-9][0-9]{0,5}",
    re.IGNORECASE,
)
_CONTINENTAL = str.maketrans(".,", ",.")


class Chance(NamedTuple):
    """A line holds on a roll of `faces` or less."""

    faces: int
    sides: int

    @property
    def share(self) -> Fraction:
        return Fraction(self.faces, self.sides)

    def __str__(self) -> str:
        if self != CERTAIN and (self.sides < 100 or str(self.sides).rstrip("0") != "1"):
            return f"{self.faces}-in-{self.sides}"
        return f"{self.faces * 100 / self.sides:.13f}".rstrip("0").rstrip(".") + "%"


CERTAIN = Chance(1, 1)


def split_chance(line: str) -> tuple[Chance, str] | None:
    """A line such as "25%: gems", "2-in-6 chance of rain" or "Gems (25%)", as its chance and the rest."""
    found = _OPENING.fullmatch(line) or (_CLOSING.fullmatch(line) if len(line) < 300 else None)
    if not found:
        return None
    if found["percent"]:
        whole, _, decimals = found["percent"].replace(",", ".").partition(".")
        chance = Chance(int(whole + decimals.rstrip("0")), 100 * 10 ** len(decimals.rstrip("0")))
    else:
        chance = Chance(int(found["faces"]), int(found["sides"]))
    if chance.faces > chance.sides:
        return None
    return CERTAIN if chance.faces == chance.sides else chance, found["text"]


def read_chance(cell: str) -> Chance | None:
    found = split_chance(cell)
    return found[0] if found and not found[1] else None


def counts_up(chances: Sequence[Chance]) -> bool:
    """Whether they are the rows of a d100, typed as 1%, 2%, 3%."""
    return len(chances) > 3 and all(each.share * 100 == n for n, each in enumerate(chances, 1))


def make_a_whole(chances: Sequence[Chance]) -> bool:
    """Whether they add up to 100%, as nearly as their rounding allows: 33%, 33% and 33% do."""
    short = abs(1 - math.fsum(each.faces / each.sides for each in chances))
    rounding = sum(0.5 / each.sides for each in chances if each.sides >= 100 and each.faces % 5)
    return len(chances) > 1 and short <= min(rounding, 0.02) + 1e-12


def read_weights(cells: Sequence[str]) -> list[Fraction | None]:
    """A column writes all its decimals with points or all with commas, which settles what 1,200 is.

    Where nothing settles it, 1.200 has a decimal point, and 1,200 is left unread.
    """
    points = [_weight(cell) for cell in cells]
    commas = [_weight(cell.translate(_CONTINENTAL)) for cell in cells]
    for_points = commas.count(None) - points.count(None)

    def settled(cell: str, point: Fraction | None, comma: Fraction | None) -> Fraction | None:
        if point is None or comma is None:
            return comma if point is None else point
        return comma if for_points < 0 else point if for_points or "," not in cell else None

    return list(map(settled, cells, points, commas))


def _weight(cell: str) -> Fraction | None:
    if "in" in cell and (chance := read_chance(cell)):
        return chance.share
    text = normalize("NFKC", cell).removesuffix("%").rstrip()
    return Fraction(re.sub("[, ]", "", text)) if _WEIGHT.fullmatch(text) and text[-1:].isdigit() else None


def shares(weights: Sequence[Fraction]) -> tuple[list[int], bool]:
    """Where each weight ends on one die, and whether that is exact. No weight is rounded to nothing."""
    scale = 1
    for denominator in {weight.denominator for weight in weights}:
        scale = math.lcm(scale, denominator) if scale <= FINEST**4 else scale
    whole = [math.ceil(weight * scale) for weight in weights]
    if sum(whole) > FINEST:
        shared = math.gcd(*whole)
        whole = [each // shared for each in whole]
    if is_exact := (total := sum(whole)) <= FINEST:
        return list(accumulate(whole)), is_exact
    return list(accumulate(each and max(1, each * (FINEST - len(whole)) // total) for each in whole)), False
