"""The odds of a rule: exact where that is quick enough, and otherwise playtested."""

import math
import operator
from dataclasses import replace
from fractions import Fraction

from tenfoot.engines.exact.solver import solve
from tenfoot.questions.odds import NEVER_ENDS, Odds, Progress
from tenfoot.questions.outcomes import in_showing_order, refuse_without_odds, tally_names
from tenfoot.questions.playtesting import Playtest, check_effort, playtest, stream_seed
from tenfoot.questions.question import Posed
from tenfoot.seeds import settle_seed

TOO_MANY_STATES = "This has too many states to solve exactly, so it was playtested."

# Roughly microseconds. A duel is nearly always within reach, so it is worth waiting for; a crowd seldom is.
# The longest duels of the book, such as a ninth-level fighter and a troll, take about ten million.
_BUDGET_FOR_A_DUEL = 12_000_000
_BUDGET_FOR_A_CROWD = 600_000
_BUDGET_FOR_A_BATTLE = 400_000
# A fight of more creatures than this is solved only if it is over at once, so little is spent on trying.
_LARGEST_SKIRMISH = 6
_BUDGET_FOR_A_WALKOVER = 30_000
_BUDGET_FOR_A_SERIES = 60_000_000
# A playtest of about a second.
_RUNS = 200_000
_STEPS = 100_000_000
_LEAST_SHARE = 0.05


def rule_odds(posed: Posed, seed: int | None = None, progress: Progress | None = None) -> Odds:
    return Series(1, seed, progress).odds(posed)


def exact_odds(posed: Posed, budget: int | None = None) -> Odds | None:
    """Exact or bounded odds, or None if there are too many states."""
    refuse_without_odds(posed.rule)
    pruned = posed.pruned
    solution = solve(pruned, _usual_budget(posed) if budget is None else budget)
    if solution is None:
        return None
    chances = in_showing_order(posed.rule, solution.chances)
    if solution.endless:
        chances[NEVER_ENDS] = chances.get(NEVER_ENDS, Fraction(0)) + solution.endless
    total = math.lcm(*(chance.denominator for chance in chances.values()))
    weights = {
        outcome: chance.numerator * (total // chance.denominator) for outcome, chance in chances.items()
    }
    return Odds(
        question=posed.title,
        method="exact" if sum(weights.values()) == total else "bounded",
        weights=weights,
        total=total,
        tallies={name: solution.tallies.get(name, Fraction(0)) for name in tally_names(pruned)},
        rulings=posed.rulings_assumed(pruned),
        decisions=pruned.decisions,
        notes=posed.remarks,
        game=posed.game,
    )


class Series:
    """Answers so many like questions, and shares out the effort so that the whole stays quick.

    Failing to solve costs the whole budget. So each failure halves it, and no question is attempted whose
    place is, on every axis, at or beyond one that failed.
    """

    def __init__(
        self,
        size: int,
        seed: int | None = None,
        progress: Progress | None = None,
        runs: int | None = None,
        precision: float | None = None,
        threads: int | None = None,
    ) -> None:
        check_effort(runs, precision, threads)
        self.size, self.seed, self.progress = size, settle_seed(seed), progress
        self.runs, self.precision, self.threads = runs, precision, threads
        self._done = 0
        self._too_large: list[tuple[int, ...]] = []

    def odds(self, posed: Posed, place: tuple[int, ...] = (), stream: int = 0) -> Odds:
        """Samples in different streams are independent, which the interval of a change relies on."""
        self._tell(0, 1)
        if not any(all(map(operator.ge, place, failed)) for failed in self._too_large):
            budget = min(_usual_budget(posed), max(_BUDGET_FOR_A_BATTLE, _BUDGET_FOR_A_SERIES // self.size))
            if solved := exact_odds(posed, budget >> len(self._too_large)):
                return self._counted(solved)
            self._too_large.append(place)
        found = self._sampled(posed, stream, max(_LEAST_SHARE, self.size**-0.75))
        return self._counted(replace(found, notes=(TOO_MANY_STATES, *found.notes)))

    def playtest(self, posed: Posed) -> Odds:
        return self._counted(self._sampled(posed, 0, max(_LEAST_SHARE, 5 / self.size)))

    def again(self, odds: Odds, posed: Posed) -> Odds:
        """An earlier answer, for a question that differs only in name."""
        rulings = posed.rulings_assumed(posed.pruned)
        return self._counted(replace(odds, question=posed.title, rulings=rulings))

    def _sampled(self, posed: Posed, stream: int, share: float) -> Playtest:
        runs, steps = self.runs, None
        if runs is None and self.precision is None:
            runs, steps = int(round(_RUNS * share, -3)), int(_STEPS * share)
        seed = stream_seed(self.seed, stream)
        found = playtest(posed, seed, runs, self.threads, steps, self._tell, self.precision)
        # The user repeats the whole series by its one seed, which cannot replay a run of another stream.
        return replace(found, seed=self.seed, first_run={}) if stream else found

    def _counted(self, odds: Odds) -> Odds:
        self._done += 1
        self._tell(0, 1)
        return odds

    def _tell(self, done: float, planned: float) -> None:
        if self.progress:
            self.progress(self._done + done / planned, self.size)


def is_a_fight(posed: Posed) -> bool:
    return any(rule.name == posed.program.game.fight for rule in posed.pruned.rules.values())


def _usual_budget(posed: Posed) -> int:
    sides = sum(parameter.type.item.kind == "record" for parameter in posed.rule.parameters)
    if sides == 0 or len(posed.cast.records) <= 2:
        return _BUDGET_FOR_A_DUEL
    if is_a_fight(posed) and len(posed.cast.records) > _LARGEST_SKIRMISH:
        return _BUDGET_FOR_A_WALKOVER
    return _BUDGET_FOR_A_CROWD if sides == 1 else _BUDGET_FOR_A_BATTLE
