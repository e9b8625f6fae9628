"""The answer to "what are the odds?", whichever engine found it.

Chances are kept as whole-number weights over one total, since making a thousand fractions costs far
more than finding them. In a sample, the weights count runs.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple

from tenfoot.casting.in_force import Rulings
from tenfoot.frozen import frozen
from tenfoot.intervals import wilson_interval
from tenfoot.notes import Note
from tenfoot.program.game import Game

Outcome = bool | int | Fraction | str
Method = Literal["exact", "bounded", "sampled"]
Progress = Callable[[float, float], None]
"""Told, as long work goes on, how much is done and how much is planned: 0 if that is not known."""

PREVAILS = "party prevails"
NEVER_ENDS = "never ends"
"""The outcome of a run that is proved to have no way out."""
STILL_GOING = "still going"
"""That of a run which was stopped with no such proof."""


def as_typed(outcome: Outcome) -> str:
    return ("yes" if outcome else "no") if isinstance(outcome, bool) else str(outcome)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the playtest or sweep as far as it had got."""

    def __init__(self, so_far: Any) -> None:
        super().__init__()
        self.so_far = so_far


class Lasted(NamedTuple):
    """How long a run had gone on when it was stopped."""

    length: int
    unit: Literal["rounds", "steps"]


@frozen
class StillGoing:
    """The runs of a sample that were stopped. Each might yet have ended in any way."""

    runs: int
    after: Lasted
    """Every one lasted at least so long."""
    tallies: Mapping[str, Fraction | None]
    """Those that were still being counted, and so have no mean: the least that it can be, if known."""


@frozen
class Odds:
    """The chance of each outcome of a question, how it was found, and what it assumed."""

    question: str
    method: Method
    weights: Mapping[Outcome, int]
    """Each outcome that occurs, in the order to show it."""
    total: int
    """The weight of certainty. Bounded weights fall short of it by the tail that was cut."""
    reading: str = ""
    """The question said back in plain words."""
    tallies: Mapping[str, Fraction | None] = field(default_factory=dict)
    """The mean of each tally, or None where it is infinite. Runs that were still going are left out."""
    tally_margins: Mapping[str, float] = field(default_factory=dict)
    """In a sample, half the width of each tally's 95% interval."""
    seed: int | None = None
    rulings: Rulings = field(default_factory=Rulings)
    """The rulings that bear on the question, spelt as `--set` takes them."""
    decisions: tuple[str, ...] = ()
    """The questions that a player would be asked, each with the answer assumed."""
    house_rules: Mapping[str, Fraction] = field(default_factory=dict)
    """For each house rule, the share of runs in which it came into play."""
    unseen: tuple[Outcome, ...] = ()
    """Outcomes that the rule names but a sample never met."""
    notes: tuple[Note, ...] = ()
    """Warnings and explanations, as sentences."""
    still_going: StillGoing | None = None
    game: Game | None = None
    """The roles of the game, if this is one of its fights."""
    in_words: str = ""
    house_titles: Mapping[str, str] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.in_words or self.question

    @property
    def wins(self) -> list[Outcome]:
        """The outcomes here that the game counts as the party's."""
        return [outcome for outcome in self.weights if self.game and outcome in self.game.wins]

    def weight(self, outcome: Outcome) -> int:
        return sum(self.weights[each] for each in self.meant_by(outcome))

    def meant_by(self, outcome: Outcome) -> list[Outcome]:
        """`PREVAILS` stands for all the wins, and "missed+hit" for both."""
        if outcome in self.weights:
            return [outcome]
        if not isinstance(outcome, str) or (outcome != PREVAILS and "+" not in outcome):
            return []
        names = {part.strip() for part in outcome.split("+")}
        wins = self.wins if PREVAILS in names else ()
        return [each for each in self.weights if each in wins or as_typed(each) in names]

    def chance(self, outcome: Outcome) -> Fraction:
        return Fraction(self.weight(outcome), self.total)

    def interval(self, outcome: Outcome) -> tuple[float, float]:
        """Where the true chance lies: for certain, or in a sample with 95% confidence."""
        if self.method == "sampled":
            return self.sampled_interval(self.weight(outcome), outcome)
        return float(self.chance(outcome)), float(self.chance(outcome) + self.unresolved)

    def sampled_interval(self, hits: int, outcome: Outcome | None = None) -> tuple[float, float]:
        """Of anything that happened in so many runs, and might yet in those that were still going."""
        most = min(self.total, hits + self.undecided(outcome))
        return wilson_interval(hits, self.total)[0], wilson_interval(most, self.total)[1]

    def undecided(self, outcome: Outcome | None = None) -> int:
        """The runs that might have had an outcome, if they had not been stopped."""
        return self.still_going.runs if self.still_going and outcome != STILL_GOING else 0

    @property
    def open_tallies(self) -> Mapping[str, Fraction | None]:
        return self.still_going.tallies if self.still_going else {}

    @property
    def tally_names(self) -> list[str]:
        """Those with a mean, and those without."""
        floored = (name for name, least in self.open_tallies.items() if least is not None)
        return list(dict.fromkeys((*floored, *self.tallies, *self.open_tallies)))

    @property
    def runs(self) -> int | None:
        return self.total if self.method == "sampled" else None

    @cached_property
    def unresolved(self) -> Fraction:
        """The chance that a bounded answer leaves out."""
        return Fraction(self.total - sum(self.weights.values()), self.total)

    @cached_property
    def numbers(self) -> Mapping[int | Fraction, int]:
        """The weights, if every outcome is a number; otherwise nothing."""
        numbers = {n: weight for n, weight in self.weights.items() if not isinstance(n, bool | str)}
        return numbers if len(numbers) == len(self.weights) else {}

    @cached_property
    def mean(self) -> Fraction | None:
        return self._moment(1) if self.numbers else None

    @cached_property
    def standard_deviation(self) -> float | None:
        return None if self.mean is None else math.sqrt(max(0.0, float(self._moment(2) - self.mean**2)))

    def percentile(self, percent: int) -> int | Fraction | None:
        """The least number that `percent` of results are at or under."""
        so_far = 0
        for number in sorted(self.numbers):
            so_far += self.numbers[number]
            if so_far * 100 >= percent * self.total:
                return number
        return max(self.numbers, default=None)

    def _moment(self, power: int) -> Fraction:
        return Fraction(sum(number**power * weight for number, weight in self.numbers.items())) / self.total
