"""Finds the settings of a question's ranges that come nearest to an aim.

Every setting gets a glance. Those that might still be the nearest then get more runs, round by round, so
nothing is assumed about the shape of the curve. All share one seed, and each can be asked again by itself.
"""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Protocol

from tenfoot.bench.aims import HOW_TO_AIM, Aim, aim_of
from tenfoot.bench.scouting import ALL_ARE_TRIED_UP_TO, Place, scout
from tenfoot.bench.sweeping import (
    Axis,
    Point,
    Sweep,
    Values,
    axes_in,
    axes_of,
    corners_of,
    is_sweep,
    question_at,
)
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.casting.ranges import ranges_in, with_values
from tenfoot.chances.margins import measure_name
from tenfoot.chances.measures import MEAN, Estimate, Measure
from tenfoot.chances.odds import Interrupted, Odds, Outcome
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.playtesting import check_effort, playtest
from tenfoot.chances.solving import Effort, Series, exact_odds, usual_budget
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.seeds import settle_seed

MOST_RANGES = 4
SHOWN = 5

_GLANCE, _MOST_RUNS, _GROWTH = 400, 100_000, 4
_STEPS_FOR_A_RUN = 1500
"""Unless the runs were given, longer ones are fewer."""
_FINALISTS = 3
_DOUBT = 1.6
"""In 95% margins, so that about one setting in a thousand is dropped by bad luck."""
# Roughly microseconds, for solving.
_BUDGET_AT_A_GLANCE, _BUDGET_FOR_A_FINALIST = 20_000, 1_000_000


@frozen
class Tuning(Sweep):
    """The points that were looked at, the nearest first."""

    aim: Aim
    tried: int
    """With those that have no figure, and so are not among the points."""
    was_stopped: bool = False

    @property
    def nearest(self) -> Point:
        return self[0]

    @property
    def settings(self) -> int:
        return math.prod(len(axis.values) for axis in self.axes)

    def figure(self, point: Point) -> Estimate:
        figure = self.aim.measure.of(point.odds)
        assert figure is not None
        return figure

    @property
    def as_near(self) -> list[Point]:
        """The others that cannot be told from the nearest."""
        best, aim = self.figure(self.nearest), self.aim

        def is_as_near(other: Estimate) -> bool:
            is_across = (other.value - aim.figure.value) * (best.value - aim.figure.value) < 0
            doubt = best.margin + other.margin + 2 * aim.figure.margin * is_across
            return aim.distance(other) - aim.distance(best) <= doubt

        return [point for point in self[1:] if is_as_near(self.figure(point))]

    @property
    def is_out_of_reach(self) -> bool:
        """Whether every setting that was looked at is surely on the same side of the aim."""
        return {self.aim.side_of(self.figure(point)) for point in self} in ({1}, {-1})


def lacking_figure(measure: Measure) -> str:
    """What a setting lacks, and why. Only a mean can be lacking."""
    if measure == MEAN:
        return "a mean: some runs do not end, or give no number."
    return f'a mean of "{measure_name(measure)}": some runs never end, or go on too long to count.'


class _Look(Protocol):
    def __call__(self, at: Values, runs: int) -> Odds: ...


def tune(question: Question | str, want: str, like: Odds | Question | str | None, effort: Effort) -> Tuning:
    """A text is dice."""
    check_effort(effort.runs, None, effort.threads)
    effort = replace(effort, seed=settle_seed(effort.seed))
    axes = axes_in([question]) if isinstance(question, str) else axes_of(question)
    if not 1 <= len(axes) <= MOST_RANGES:
        raise TenfootError(
            f"Tuning searches up to {MOST_RANGES} ranges, and this has {len(axes)}."
            if axes
            else 'Put a range in place of what is to be found, as in "1..40 orcs" or "fighter 1..9".'
        )
    if not want.strip() and like is None:
        raise TenfootError(HOW_TO_AIM)
    look, names = _way_to_look(question, effort)
    most = effort.runs or _MOST_RUNS
    corners = [look(at, min(_GLANCE, most)) for at in sorted(corners_of(axes))]
    search = _Search(axes, aim_of(want, _answer_to(like, effort), corners, names), look, most, effort)
    title = question if isinstance(question, str) else question.in_words()
    try:
        search.glance()
        search.race()
    except KeyboardInterrupt:
        if not search.found:
            raise
        raise Interrupted(replace(search.so_far(str(question), title), was_stopped=True)) from None
    return search.so_far(str(question), title)


def _answer_to(like: Odds | Question | str | None, effort: Effort) -> Odds | None:
    if like is None or isinstance(like, Odds):
        return like
    if ranges_in(like) if isinstance(like, str) else is_sweep(like):
        raise TenfootError("The question to match must have one answer, so it cannot hold a range.")
    if isinstance(like, str):
        return dice_odds(like, effort.seed)
    return Series(1, replace(effort, progress=None)).odds(pose(like), stream=1)


def _way_to_look(question: Question | str, effort: Effort) -> tuple[_Look, Sequence[Outcome]]:
    """And the outcomes that it might name."""
    if isinstance(question, str):
        dice = cache(lambda at: dice_odds(with_values(question, at), effort.seed))
        return lambda at, runs: dice(at), ()
    posed_at = cache(lambda at: pose(question_at(question, at)))
    too_large: dict[int, list[Values]] = {_BUDGET_AT_A_GLANCE: [], _BUDGET_FOR_A_FINALIST: []}

    def solved(at: Values, budget: int) -> Odds | None:
        if any(all(map(operator.ge, at, failed)) for failed in too_large[budget]):
            return None
        found = exact_odds(posed_at(at), min(budget, usual_budget(posed_at(at))))
        too_large[budget] += [] if found else [at]
        return found

    @cache
    def look(at: Values, runs: int) -> Odds:
        is_final = runs == (effort.runs or _MOST_RUNS)
        steps = None if effort.runs else runs * _STEPS_FOR_A_RUN
        found = solved(at, _BUDGET_FOR_A_FINALIST if is_final else _BUDGET_AT_A_GLANCE)
        return found or playtest(posed_at(at), effort.seed, runs, effort.threads, steps)

    first = tuple(axis.values[0] for axis in axes_of(question))
    return look, posed_at(first).rule.result.choices or ()


class _Search:
    def __init__(self, axes: tuple[Axis, ...], aim: Aim, look: _Look, most_runs: int, effort: Effort) -> None:
        self.axes, self.aim, self.look, self.most_runs = axes, aim, look, most_runs
        self.tell: Callable[[float, float], None] = effort.progress or (lambda done, planned: None)
        self.found: dict[Values, tuple[Odds, Estimate]] = {}
        self.runs: dict[Values, int] = {}

    def look_at(self, at: Values, runs: int) -> None:
        odds, self.runs[at] = self.look(at, runs), runs
        self.found.pop(at, None)
        if figure := self.aim.measure.of(odds):
            self.found[at] = odds, figure

    def glance(self) -> None:
        sizes, in_order = (
            [len(axis.values) for axis in self.axes],
            [sorted(axis.values) for axis in self.axes],
        )
        planned = 1.5 * min(math.prod(sizes), 1.5 * ALL_ARE_TRIED_UP_TO)

        def gap_at(place: Place) -> float:
            self.tell(min(len(self.runs), planned * 2 / 3), planned)
            self.look_at(at := tuple(map(operator.getitem, in_order, place)), min(_GLANCE, self.most_runs))
            return float(self.found[at][1].value - self.aim.figure.value) if at in self.found else math.inf

        scout(sizes, gap_at)

    def race(self) -> None:
        while wanting := self._wanting_more():
            fewest = min(self.runs[at] for at in wanting)
            self.tell(2 + math.log(fewest) / math.log(self.most_runs), 3)
            for at in (each for each in wanting if self.runs[each] == fewest):
                self.look_at(at, wanting[at])

    def _wanting_more(self) -> dict[Values, int]:
        """Where many tie, as on a plateau, each round has room for fewer of them."""
        in_order, wanting = self.nearest_first(), {}
        figures = [self.found[at][1] for at in in_order]
        reach = min(self.aim.distance(each) + _DOUBT * each.margin for each in figures)
        in_doubt = [
            at
            for at, each in zip(in_order, figures, strict=True)
            if self.aim.distance(each) - _DOUBT * each.margin <= reach
        ]
        for at in in_order[:SHOWN]:
            wanting[at] = self.most_runs // 25
        for place, at in enumerate(in_doubt):
            more = self.runs[at] * _GROWTH
            more = more if in_doubt[1:] and 2 * more < self.most_runs else self.most_runs
            if place < max(_FINALISTS, 2 * self.most_runs // more):
                wanting[at] = more
        return {
            at: runs for at, runs in wanting.items() if runs > self.runs[at] and self.found[at][1].sampled
        }

    def nearest_first(self) -> list[Values]:
        if not self.found:
            raise TenfootError(f"No setting has {lacking_figure(self.aim.measure)}")
        return sorted(self.found, key=lambda at: (self.aim.distance(self.found[at][1]), at))

    def so_far(self, question: str, title: str) -> Tuning:
        points = tuple(Point(at, [self.found[at][0]]) for at in self.nearest_first())
        return Tuning(question, self.axes, (question,), points, title, self.aim, len(self.runs))
