"""What `tune` is to aim at: a chance or a mean, given outright or taken from another question."""

import re
from collections.abc import Sequence
from fractions import Fraction

from tenfoot.chances.margins import measure_name
from tenfoot.chances.measures import Estimate, Measure, measure_named
from tenfoot.chances.odds import Odds, Outcome
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen

_NUMBER = r"[-+]?(?:\d{1,12}(?:\.\d{0,12})?|\.\d{1,12})"
_AMOUNT = re.compile(rf"({_NUMBER})\s*(?:(%|per ?cent)|(?:/|[- ]?in[- ]?)\s*([1-9]\d{{0,11}}))?", re.I)
HOW_TO_AIM = 'Say what you want, as in "party falls=10%" or "rounds=4", or name another question to match.'


@frozen
class Aim:
    measure: Measure
    figure: Estimate
    like: Odds | None = None
    its_measure: Measure | None = None
    """The answer that the figure was taken from, and what was read off it."""

    def distance(self, figure: Estimate) -> Fraction:
        return abs(figure.value - self.figure.value)

    def side_of(self, figure: Estimate) -> int:
        """1 if it is surely over the aim, -1 if surely under, and otherwise 0."""
        gap = figure - self.figure
        return (1 if gap.value > 0 else -1) if gap.is_clear else 0


def aim_of(want: str, like: Odds | None, answers: Sequence[Odds], also: Sequence[Outcome]) -> Aim:
    """`answers` and `also` tell which names there are. With `like`, `want` is "NAME" or "NAME=ITS NAME"."""
    name, equals, wanted = (part.strip() for part in want.rpartition("="))
    if not equals and not (like is None and _AMOUNT.fullmatch(wanted)):
        name, wanted = wanted, ""
    measure = measure_named(name, answers, also)
    if like is None:
        return Aim(measure, Estimate(amount_of(wanted, measure)))
    if wanted and _AMOUNT.fullmatch(wanted) and not like.numbers:
        raise TenfootError("Aim at a number or at another question, and not both.")
    try:
        theirs = measure_named(wanted or name, [like], also)
    except TenfootError as error:
        advice = f'To match one of another name, want "{measure_name(measure)}=ITS NAME".'
        raise TenfootError(f"In {like.title}: {error.problem} {advice}") from None
    if (theirs.kind == "chance") != (measure.kind == "chance"):
        names = f'"{measure_name(measure)}" with "{measure_name(theirs)}"'
        raise TenfootError(f"Cannot match {names}: one is a chance, and the other a mean.")
    if (figure := theirs.of(like)) is None:
        raise TenfootError(f'{like.title} has no figure for "{measure_name(theirs)}".')
    return Aim(measure, figure, like, theirs)


def amount_of(typed: str, measure: Measure) -> Fraction:
    if not (written := _AMOUNT.fullmatch(typed.replace(",", ".") if typed.endswith("%") else typed)):
        raise TenfootError(f'"{typed[:80]}" is not a number. {HOW_TO_AIM}' if typed else HOW_TO_AIM)
    amount = Fraction(written[1]) / (100 if written[2] else int(written[3] or 1))
    if measure.kind != "chance":
        if written[2]:
            raise TenfootError(f'"{measure_name(measure)}" is an average, so write it without "%".')
        return amount
    if amount >= 1 and not (written[2] or written[3]):
        raise TenfootError(f'Write a chance with its sign, as in "{measure_name(measure)}={typed}%".')
    if not 0 <= amount <= 1:
        raise TenfootError(f'A chance is from 0% to 100%, and "{typed}" is not.')
    return amount
