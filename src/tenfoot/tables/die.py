"""The die that a table is rolled with: found in a heading, or inferred from the rows."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

from tenfoot.dice.distribution import distribution
from tenfoot.dice.expression import is_whole
from tenfoot.dice.notation import parse
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.tables.spans import OPEN, Span

MOST_TOTALS = 2_000
"""The most totals that several dice may give. One die may have any number of sides."""

_DICE = r"[0-9]{0,3}d(?:[0-9]{1,7}|%|(?<=[0-9]d)f)(?:k[hl]?[0-9]|[kd][hl][0-9]?)?(?: ?[*x×] ?[0-9]{1,6})?"
DICE = re.compile(rf"(?<![\w%]){_DICE}(?: ?[-+−] ?(?:{_DICE}|[0-9]{{1,6}})){{0,3}}(?![\w%])", re.IGNORECASE)
"""Dice as they stand in a heading or a sentence."""

# Whatever has a fixed count and size of dice, so that the work of solving it can be told beforehand.
_ONLY_DICE = re.compile(r"(?=.*d[0-9f])(?!.*(?:\)d|d[({]|[0-9]{10}))[-+*x×/(){},!<>=0-9a-z]{1,60}")
_EXPLOSIONS = 20
_SOLIDS = (4, 6, 8, 10, 12, 20)
_USUAL = ("d6", "2d6", "d20", "3d6", "d100")


@frozen
class Die:
    text: str
    totals: Sequence[int]
    """Every total that can come up, in order."""
    running: Sequence[int]
    """The weight of the totals before each position, and then of them all."""
    tail: int = 0
    """The weight of the totals left out, where dice explode."""

    @property
    def total(self) -> int:
        return self.running[-1]

    @property
    def reads_digits(self) -> bool:
        """Whether it skips totals on purpose, as d66 does."""
        return not self.tail and self.totals[-1] - self.totals[0] >= len(self.totals)

    @property
    def width(self) -> int:
        """The digits to which books pad its ranges."""
        return 2 if self.text == "d100" else 1

    def positions(self, span: Span) -> range:
        """Where the totals in a span stand among `totals`."""
        return range(bisect_left(self.totals, span.low), bisect_right(self.totals, span.high))

    def weight(self, positions: range) -> int:
        return self.running[positions.stop] - self.running[positions.start]

    def fits(self, spans: Sequence[Span]) -> bool:
        """Whether every row can come up, and the rows reach from the least total to the greatest."""
        return (
            min(spans).low <= self.totals[0]
            and max(span.high for span in spans) >= self.totals[-1]
            and all(self.positions(span) for span in spans)
        )


def flat_die(sides: int, bonus: int = 0) -> Die:
    name = f"d({sides})" if sides in (66, 666) else f"d{sides}"
    return Die(f"{name}{bonus:+}" if bonus else name, range(1 + bonus, sides + 1 + bonus), range(sides + 1))


CHECKS = Die("Chance of each", range(1, 101), range(101))
"""Stands where the die would, over lines that are each checked alone."""


@lru_cache(maxsize=256)
def read_die(notation: str) -> Die | None:
    """The die for some notation, unless it is too large or strange to number a table."""
    text = re.sub(r"(?<![0-9])1d", "d", notation.lower().replace(" ", "").replace("−", "-"))
    text = re.sub(r"(?<=[*x×])[0-9]{1,3}(,[0-9]{3})+", lambda number: number[0].replace(",", ""), text)
    text = re.sub(r"d(%|00)(?![0-9])", "d100", text)
    flat = re.fullmatch(r"d(?:(?!666?\b)([1-9][0-9]{0,15})|\((666?)\))([-+][0-9]{1,6})?", text)
    if flat:
        return flat_die(int(flat[1] or flat[2]), int(flat[3] or 0))
    if not _ONLY_DICE.fullmatch(text):
        return None
    sizes = [int(count or 1) * int(sides or 3) for count, sides in re.findall(r"(\d*)d(\d+|(?=f))", text)]
    size = math.prod(sizes) if re.search("[*x×k/]|d[hl]", text) else sum(sizes)
    if size * (_EXPLOSIONS if re.search("!|aro", text) else 1) > MOST_TOTALS:
        return None
    try:
        odds = distribution(expression) if is_whole(expression := parse(text)) else None
    except TenfootError:
        return None
    if odds is None or len(odds.weights) > MOST_TOTALS * 2:
        return None
    totals = sorted(odds.weights)
    running = (0, *accumulate(int(odds.weights[total]) for total in totals))
    return Die(text, tuple(map(int, totals)), running, int(odds.total - odds.known))


def settle_die(stated: Die, spans: Sequence[Span]) -> tuple[Die, str]:
    """The die that a heading means, given its rows, and a reason if that is not the plain reading."""
    low, high = min(spans).low, max(span.high for span in spans)
    if stated.text in ("d10", "d100") and (low, high) == (0, stated.total - 1):
        return flat_die(stated.total, -1), f"counts from 0, so its {stated.text} is read as 0 to {high}"
    if stated.text in ("d66", "d666") and low == 1 and high == stated.totals[-1]:
        return flat_die(high), f"counts from 1, so its {stated.text} is one die of {high} sides"
    digits = _digit_die(spans)
    if digits and stated.text in ("d44", "d46", "d48", "d68", "d88") and stated.totals[-1] == high:
        return digits, f"skips numbers, so its {stated.text} is read as tens and units"
    return stated, ""


def infer_die(spans: Sequence[Span], mentioned: Sequence[str] = ()) -> Die:
    """The likeliest die for some rows. Dice `mentioned` in the text above them are tried first."""
    ends = [end for span in spans for end in span if abs(end) != OPEN]
    low, high = min(ends), max(ends)
    for die in _dice(mentioned):
        if (die.totals[0], die.totals[-1]) == (low, high):
            return die
    if digits := _digit_die(spans):
        return digits
    if low in (2, 3, 4) and high % low == 0 and high // low in _SOLIDS:
        return next(_dice([f"{low}d{high // low}"]))
    if len(ends) < 2 * len(spans) and not (low == 1 and high in _SOLIDS):
        for die in _dice([*mentioned, *_USUAL]):
            if die.fits(spans):
                return die
    return flat_die(high - low + 1, low - 1)


def _dice(notations: Sequence[str]) -> Iterator[Die]:
    return filter(None, map(read_die, notations))


def _digit_die(spans: Sequence[Span]) -> Die | None:
    """d66, d666 or the like, if each digit of every range could be the face of a small die."""
    ends = [str(end) for span in spans for end in span]
    first, last = min(ends), max(ends)
    if first not in ("11", "111") or not all(re.fullmatch(f"[1-8]{{{len(first)}}}", end) for end in ends):
        return None
    sides = "".join(map(max, zip(*ends, strict=True)))
    if sides in ("66", "666"):
        return read_die(f"d{sides}")
    if len(sides) == 2 and last == sides and "1" not in sides:
        return read_die(f"d{sides[0]}*10+d{sides[1]}")
    return None
