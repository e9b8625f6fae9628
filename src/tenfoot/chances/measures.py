"""One figure of an answer, such as a chance or a tally's mean, and how far it may be from the truth."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from tenfoot.casting.typed import matching
from tenfoot.chances.odds import PREVAILS, STILL_GOING, Odds, Outcome, as_typed
from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.frozen import frozen
from tenfoot.intervals import Z_95, wilson_interval

_TRACE_OF_A_CUT_TAIL = 1e-9


@frozen
class Estimate:
    """A figure, and how far under or over it the truth may lie: if it is sampled, with 95% confidence."""

    value: Fraction
    under: float = 0
    over: float = 0
    sampled: bool = False

    @property
    def low(self) -> float:
        return float(self.value) - self.under

    @property
    def high(self) -> float:
        return float(self.value) + self.over

    @property
    def margin(self) -> float:
        return max(self.under, self.over)

    @property
    def is_clear(self) -> bool:
        """Whether it can be told from zero."""
        return self.value > self.under or -self.value > self.over

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Newcombe's interval for a difference, which holds for independent samples."""
        return Estimate(
            self.value - other.value,
            math.hypot(self.under, other.over),
            math.hypot(self.over, other.under),
            self.sampled or other.sampled,
        )


def sampled_chance(hits: int, runs: int) -> Estimate:
    low, high = wilson_interval(hits, runs)
    return Estimate(Fraction(hits, runs), hits / runs - low, high - hits / runs, sampled=True)


def chance_of(odds: Odds, weight: int, outcome: Outcome | None = None) -> Estimate:
    """The chance that some of an answer's weight stands for."""
    if odds.method == "sampled":
        low, high = odds.sampled_interval(weight, outcome)
        seen = weight / odds.total
        return Estimate(Fraction(weight, odds.total), seen - low, high - seen, sampled=True)
    return Estimate(Fraction(weight, odds.total), 0, float(odds.unresolved))


@frozen
class Measure:
    """What to read off an answer: an outcome's chance, the mean of numeric outcomes, or a tally's mean."""

    kind: Literal["chance", "mean", "tally"]
    name: Outcome = ""

    def of(self, odds: Odds) -> Estimate | None:
        """None for a mean that is infinite or not known, or of outcomes that are not all numbers."""
        if self.kind == "chance":
            return chance_of(odds, odds.weight(self.name), self.name)
        if self.kind == "mean":
            mean, margin = odds.mean, Z_95 * (odds.standard_deviation or 0) / math.sqrt(odds.runs or 1)
        elif self.name in odds.open_tallies:
            return None
        else:
            mean = odds.tallies.get(str(self.name), Fraction(0))
            margin = odds.tally_margins.get(str(self.name), 0)
        if odds.method != "sampled":
            margin = _TRACE_OF_A_CUT_TAIL if odds.method == "bounded" else 0
        return None if mean is None else Estimate(mean, margin, margin, odds.method == "sampled")


MEAN = Measure("mean")


def outcomes_in(answers: Sequence[Odds]) -> list[Outcome]:
    """Every outcome that any answer has or might have had: numbers from the least, then the rest."""
    every = dict.fromkeys(outcome for odds in answers for outcome in (*odds.weights, *odds.unseen))
    if all(isinstance(outcome, bool) for outcome in every):
        return [True, False]
    return sorted(every, key=lambda outcome: math.inf if isinstance(outcome, bool | str) else outcome)


def prevails_in(answers: Sequence[Odds], fewest_wins: int = 2) -> list[Outcome]:
    """The sum of the party's wins is worth a line where there is more than one way to win."""
    return [PREVAILS] if len({win for odds in answers for win in odds.wins}) >= fewest_wins else []


def tallies_in(answers: Sequence[Odds]) -> list[str]:
    return list(dict.fromkeys(name for odds in answers for name in odds.tally_names))


def find_outcome(typed: str, outcomes: Sequence[Outcome]) -> Outcome:
    """The outcome that a user means, or the sum of several: "missed + hit"."""
    spelt = {as_typed(each): each for each in outcomes}
    wanted = typed.strip()
    if wanted not in spelt and wanted.casefold().startswith(f"{STILL_GOING} after "):
        wanted = STILL_GOING
    if wanted in spelt:
        return spelt[wanted]
    names = [name for name, outcome in spelt.items() if isinstance(outcome, bool | str)]
    if name := matching(wanted, names) or matching(_YES_OR_NO.get(wanted.casefold(), wanted), names):
        return spelt[name]
    if len(parts := [part for part in wanted.split("+") if part.strip()]) > 1:
        return " + ".join(dict.fromkeys(as_typed(find_outcome(part, outcomes)) for part in parts))
    few = [*spelt][:12] + ["others"] * (len(spelt) > 12)
    hint = suggest(wanted, names, f"The outcomes are {listed(few)}.")
    raise TenfootError(f'There is no outcome "{typed[:80]}". {hint}')


_YES_OR_NO = {"true": "yes", "false": "no"}


def chosen_measures(
    answers: Sequence[Odds], outcomes: Sequence[str] = (), tallies: Sequence[str] = ()
) -> list[Measure]:
    """Those that the user named. Failing that, the mean of numbers, or the chance of each other outcome."""
    known = outcomes_in(answers)
    chosen = [
        Measure("chance", find_outcome(typed, [*known, *prevails_in(answers, 1)])) for typed in outcomes
    ]
    chosen += (Measure("tally", _find_tally(typed, tallies_in(answers))) for typed in tallies)
    if chosen:
        return chosen
    named = [Measure("chance", outcome) for outcome in known if isinstance(outcome, bool | str)]
    if len(named) < len(known):
        return [MEAN, *named]
    # Of two outcomes, the second says nothing that the first does not.
    return named[:1] if len(named) == 2 else named


def _find_tally(typed: str, tallies: Sequence[str]) -> str:
    if name := matching(typed, tallies):
        return name
    hint = suggest(typed, tallies, f"The tallies are {listed(tallies)}." if tallies else "This has none.")
    raise TenfootError(f'There is no tally "{typed[:80]}". {hint}')


def measure_named(typed: str, answers: Sequence[Odds], also: Sequence[Outcome] = ()) -> Measure:
    """An outcome, a tally, or "mean". With no name, the figure that sums the answers up."""
    outcomes, tallies = [*outcomes_in(answers), *also, *prevails_in(answers, 1)], tallies_in(answers)
    if not (typed := typed.strip()):
        return Measure("chance", PREVAILS) if PREVAILS in outcomes else chosen_measures(answers)[0]
    if any(odds.numbers for odds in answers):
        if typed.casefold() in ("mean", "average"):
            return MEAN
        outcomes += map(int, re.findall(r"(?<![\d/.])-?\d{1,12}(?![\d/.])", typed))
    try:
        return Measure("chance", find_outcome(typed, outcomes))
    except TenfootError:
        if name := matching(typed, tallies):
            return Measure("tally", name)
        if not tallies or "+" in typed:
            raise
    names = [*dict.fromkeys(map(as_typed, outcomes))][:12]
    hint = suggest(
        typed, [*names, *tallies], f"The outcomes are {listed(names)}. The tallies are {listed(tallies)}."
    )
    raise TenfootError(f'There is no outcome or tally "{typed[:80]}". {hint}')
