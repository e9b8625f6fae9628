"""The odds of a rule: exact where that is quick enough, and otherwise playtested."""

import math
import operator
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from tenfoot.casting.posing import Posed
from tenfoot.chances.odds import NEVER_ENDS, Odds, Progress
from tenfoot.chances.outcomes import in_showing_order, refuse_without_odds, tally_names
from tenfoot.chances.playtesting import Playtest, check_effort, compiling_meanwhile, playtest, stream_seed
from tenfoot.errors import FaultsError
from tenfoot.frozen import frozen
from tenfoot.notes import Note
from tenfoot.seeds import settle_seed

_TOO_MANY_STATES = Note("This has too many states to solve exactly, so it was playtested.", "why sampled")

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
_STEPS = 90_000_000
_LEAST_SHARE = 0.05


@frozen
class Effort:
    """How an answer is to be found, and who is told meanwhile."""

    seed: int | None = None
    progress: Progress | None = None
    runs: int | None = None
    precision: float | None = None
    threads: int | None = None
    may_solve: bool = True
    when_slow: Callable[[], None] | None = None
    """Called when solving turns out to take a while."""


def exact_odds(
    posed: Posed, budget: int | None = None, when_slow: Callable[[], None] | None = None
) -> Odds | None:
    """Exact or bounded odds, or None if there are too many states."""
    refuse_without_odds(posed.rule)
    pruned, budget = posed.pruned, usual_budget(posed) if budget is None else budget
    if usual_budget(posed) == _BUDGET_FOR_A_WALKOVER and not _is_soon_over(posed):
        return None
    from tenfoot.engines.exact.solver import solve

    try:
        solution = solve(pruned, budget, when_slow)
    except FaultsError:
        if posed.house_books:  # a run that meets the failure can tell which line led there
            playtest(posed, 0, _RUNS, most_steps=_STEPS)
        raise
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
        tallies={name: solution.tallies.get(name, Fraction(0)) for name in tally_names(pruned, posed.rule)},
        rulings=posed.rulings_assumed(pruned),
        decisions=pruned.meets.decisions,
        notes=posed.remarks,
        game=posed.game,
        in_words=posed.in_words,
    )


class Series:
    """Answers so many like questions, and shares out the effort so that the whole stays quick.

    Failing to solve costs the whole budget. So each failure halves it, and no question is attempted whose
    place is, on every axis, at or beyond one that failed.
    """

    def __init__(self, size: int, effort: Effort) -> None:
        check_effort(effort.runs, effort.precision, effort.threads)
        self.size, self.effort, self.seed = size, effort, settle_seed(effort.seed)
        self._done = 0
        self._too_large: list[tuple[int, ...]] = []

    def odds(
        self, posed: Posed, place: tuple[int, ...] = (), stream: int = 0, then: Posed | None = None
    ) -> Odds:
        """Samples in different streams are independent, which the interval of a change relies on.

        `then` is the next question, which is compiled while this one is playtested.
        """
        self._tell(0, 1)
        if not then or (self._may_solve(place) and usual_budget(posed) != _BUDGET_FOR_A_WALKOVER):
            return self._answered(posed, place, stream)
        with compiling_meanwhile(posed, then, self.effort.threads):
            return self._answered(posed, place, stream)

    def _may_solve(self, place: tuple[int, ...]) -> bool:
        is_too_large = any(all(map(operator.ge, place, failed)) for failed in self._too_large)
        return self.effort.may_solve and not is_too_large

    def _answered(self, posed: Posed, place: tuple[int, ...], stream: int) -> Odds:
        if not self.effort.may_solve:
            return self._counted(self._sampled(posed, stream, max(_LEAST_SHARE, 5 / self.size)))
        if self._may_solve(place):
            budget = min(usual_budget(posed), max(_BUDGET_FOR_A_BATTLE, _BUDGET_FOR_A_SERIES // self.size))
            if solved := exact_odds(posed, budget >> len(self._too_large), self.effort.when_slow):
                return self._counted(_with_idle_books(solved, posed) if self.size == 1 else solved)
            self._too_large.append(place)
        found = self._sampled(posed, stream, max(_LEAST_SHARE, self.size**-0.75))
        return self._counted(replace(found, notes=(_TOO_MANY_STATES, *found.notes)))

    def again(self, odds: Odds, posed: Posed) -> Odds:
        """An earlier answer, for a question that differs only in name."""
        rulings = posed.rulings_assumed(posed.pruned)
        return self._counted(replace(odds, question=posed.title, in_words=posed.in_words, rulings=rulings))

    def _sampled(self, posed: Posed, stream: int, share: float) -> Playtest:
        runs, steps = self.effort.runs, None
        if runs is None and self.effort.precision is None:
            runs, steps = int(round(_RUNS * share, -3)), int(_STEPS * share)
        seed = stream_seed(self.seed, stream)
        found = playtest(posed, seed, runs, self.effort.threads, steps, self._tell, self.effort.precision)
        # The user repeats the whole series by its one seed, which cannot replay a run of another stream.
        return replace(found, seed=self.seed, first_run={}, first_in_play={}) if stream else found

    def _counted(self, odds: Odds) -> Odds:
        self._done += 1
        self._tell(0, 1)
        return odds

    def _tell(self, done: float, planned: float) -> None:
        if self.effort.progress:
            self.effort.progress(self._done + done / planned, self.size)


def _with_idle_books(solved: Odds, posed: Posed) -> Odds:
    """The solver cannot tell if a house rule did anything, so one whose flag nobody has is playtested."""
    if not (waiting := [book for book in posed.house_books if posed.unused_flag(book)]):
        return solved
    watched = playtest(posed, 0, _RUNS // 10, most_steps=_STEPS // 10)
    idle = (posed.never_in_play(book) for book in waiting if not watched.house_rules[book])
    return replace(solved, notes=(*idle, *solved.notes))


def _is_soon_over(posed: Posed) -> bool:
    """A few runs cost far less than getting the solver ready."""
    few = playtest(posed, 0, 30, cut_at=posed.cast.step_budget)
    return len(few.spreads.get(few.length, ())) <= 2


def is_a_fight(posed: Posed) -> bool:
    return any(rule.name == posed.program.game.fight for rule in posed.pruned.rules.values())


def usual_budget(posed: Posed) -> int:
    sides = sum(parameter.type.item.kind == "record" for parameter in posed.rule.parameters)
    crowd = sum(bool(record.name) for record in posed.cast.records)
    if is_a_fight(posed) and posed.pruned.meets.musters:
        return (
            _BUDGET_FOR_A_CROWD
            if crowd + len(posed.pruned.models) <= _LARGEST_SKIRMISH
            else _BUDGET_FOR_A_WALKOVER
        )
    if sides == 0 or crowd <= 2:
        return _BUDGET_FOR_A_DUEL
    if is_a_fight(posed) and crowd > _LARGEST_SKIRMISH:
        return _BUDGET_FOR_A_WALKOVER
    return _BUDGET_FOR_A_CROWD if sides == 1 else _BUDGET_FOR_A_BATTLE
