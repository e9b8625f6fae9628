"""Rolls of what a user typed: dice notation, and any die from d6s."""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from tenfoot.dice.expression import Dice, DigitDie, Number
from tenfoot.dice.notation import parse
from tenfoot.dice.pools import MOST_THROWS
from tenfoot.dice.rolling import Rolled, Throw, roll
from tenfoot.dice.sixes import Chart, ChartRoll, chart_for, roll_by
from tenfoot.errors import TenfootError
from tenfoot.seeds import settle_seed

MOST_TIMES = 100_000
USUAL_SET = ("d4", "d8", "d10", "d12", "d20", "d100")


def roll_dice(text: str, times: int = 1, seed: int | None = None) -> list[Rolled]:
    """Roll an expression so many times. Each result carries the seed."""
    return roll_each([text], times, seed)[0]


_MOST_LETTERS = 4_000_000


def roll_each(texts: Sequence[str], times: int = 1, seed: int | None = None) -> list[list[Rolled]]:
    """Roll several expressions, each so many times, from one seed."""
    expressions = [parse(text) for text in texts]
    _check_times(times)
    seed = settle_seed(seed)
    throw = _thrower(seed)
    if sum(len(str(each)) for each in expressions) * times > _MOST_LETTERS:
        raise TenfootError(f"Those rolls would repeat over {_MOST_LETTERS:,} characters. Roll fewer times.")
    rolls, dice = [], 0
    for expression in expressions:
        first = roll(expression, throw)
        if (dice := dice + len(first.dice) * times) > MOST_THROWS:
            raise TenfootError(
                f"That many rolls would take over {MOST_THROWS:,} dice, which is the limit. Roll fewer times."
            )
        later = (roll(expression, throw) for _ in range(times - 1))
        rolls.append([replace(rolled, seed=seed) for rolled in (first, *later)])
    return rolls


def expressions_in(words: Sequence[str]) -> list[str]:
    """The expressions among a command's words. Unquoted, `2d6 + 1` is three words and one expression."""
    listed = [
        part.strip() for part in re.split(r",(?![^{(\[]*[})\]]|\d{3}\b)", " ".join(words)) if part.strip()
    ]
    if listed[1:] and not all(map(_is_notation, words)) and all(map(_is_notation, listed)):
        return listed
    apart = all(map(_is_notation, words)) and not any(word.startswith(("+", "-")) for word in words[1:])
    return [" ".join(words)] if not apart and _is_notation(" ".join(words)) else list(words)


def d6_chart(die: str) -> Chart:
    """The chart for a die named as `d20`, `d%` or `20`."""
    match parse(die):
        case Number(int(sides)) | Dice(Number(1), Number(int(sides)), (), None):
            return chart_for(sides)
        case Dice(Number(1), DigitDie(digits), (), None):
            name = "6" * digits
            raise TenfootError(
                f'A d{name} is d6s already, read as digits. For 1 to {name}, ask for "d({name})".'
            )
    raise TenfootError("A chart is for one plain die, such as d20.")


def roll_from_d6s(charts: Sequence[Chart], times: int, seed: int) -> list[ChartRoll]:
    _check_times(times)
    throw = _thrower(seed)
    return [roll_by(chart, throw) for chart in charts for _ in range(times)]


def _thrower(seed: int) -> Throw:
    below = random.Random(seed).randrange
    return lambda sides: below(sides) + 1


def _check_times(times: int) -> None:
    if not 1 <= times <= MOST_TIMES:
        raise TenfootError(f"Dice can be rolled from 1 to {MOST_TIMES:,} times at once.")


def _is_notation(text: str) -> bool:
    try:
        parse(text)
    except TenfootError:
        return False
    return True
