"""Odds laid out for the page: bars for named outcomes, plots for numbers, and their small print."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from tenfoot.questions.comparing import Comparison
from tenfoot.questions.conversions import equivalent, success_of
from tenfoot.questions.measures import Measure
from tenfoot.questions.odds import Odds, Outcome
from tenfoot.questions.playtesting import Playtest
from tenfoot.questions.ranking import Ranking
from tenfoot.questions.sweeping import Sweep
from tenfoot.report import wording
from tenfoot.report.bands import Band, bands_of, names_of, numbers_of
from tenfoot.report.figures import fraction_text
from tenfoot.web.answers.plots import Plot, Point, plot
from tenfoot.web.work import File

_MOST_ROWS = 60
_MOST_PLOTTED = 120
_LONGEST_FRACTION = 15


class Bar(NamedTuple):
    series: int
    percent: float
    share: str
    detail: str


class Row(NamedTuple):
    """A line of the table of numbers, with "exactly", "at least" and "at most" for each answer."""

    band: Band
    shares: Sequence[tuple[str, str, str]]


@dataclass(frozen=True)
class Figures:
    """Some answers side by side, each under its name."""

    answers: Sequence[Odds]
    names: Sequence[str]

    @property
    def numeric(self) -> list[int]:
        return [n for n, odds in enumerate(self.answers) if numbers_of(odds)]

    @property
    def tallies(self) -> list[str]:
        return list(dict.fromkeys(name for odds in self.answers for name in odds.tally_names))

    @property
    def small_print(self) -> list[str]:
        return wording.small_print(self.answers, self.names)

    def bars(self) -> dict[Outcome, list[Bar]]:
        named = [(n, odds) for n, odds in enumerate(self.answers) if names_of([odds])]
        return {name: [_bar(n, odds, name) for n, odds in named] for name in names_of(self.answers)}

    def rows(self) -> list[Row]:
        bands = bands_of(self.answers, _MOST_ROWS)
        columns = [_shares(self.answers[n], [band.weights[n] for band in bands]) for n in self.numeric]
        return [Row(band, shares) for band, *shares in zip(bands, *columns, strict=True)]

    def likeliest(self, n: int, band: Band) -> Outcome:
        numbers = numbers_of(self.answers[n])
        return max((number for number in numbers if band.low <= number <= band.high), key=numbers.__getitem__)

    def plots(self) -> dict[str, Plot]:
        bands = bands_of(self.answers, _MOST_PLOTTED)
        drawn = [n for n, band in enumerate(bands) if not band.is_tail]
        shows_gaps = len(self.answers) > 1 and all(bands[at].low == bands[at].high for at in drawn)
        plotted: dict[str, list[list[Point]]] = {"Exactly": [], "At least": [], "At most": []}
        for n, odds in enumerate(self.answers):
            weights = [band.weights[n] for band in bands]
            for (view, series), heights in zip(plotted.items(), _running(weights), strict=True):
                points = [_point(view, bands[at], odds, heights[at]) for at in drawn if weights[at]]
                series.append(_through_gaps(points) if view == "Exactly" and shows_gaps else points)
        return {view: plot(series) for view, series in plotted.items() if any(series)}

    def on_one_die(self, n: int) -> list[str]:
        """A yes-or-no chance as the nearest roll at or under a number."""
        odds, said = self.answers[n], []
        if (success := success_of(odds)) is not None:
            for sides, form in ((20, "{} on a d20"), (100, "{} on d%"), (6, "{}-in-6")):
                found = equivalent(odds.chance(success), sides, odds.unresolved)
                targets = [found.below, found.above] if found.nearer is None else [found.nearer]
                if all(0 < target < sides for target in targets):
                    about = "" if found.below == found.above and odds.method == "exact" else "about "
                    said.append(about + form.format(" or ".join(map(str, targets))))
        return said


def _running(weights: Sequence[int]) -> tuple[Sequence[int], ...]:
    return weights, list(accumulate(reversed(weights)))[::-1], list(accumulate(weights))


def _through_gaps(points: list[Point]) -> list[Point]:
    """A line must come down to nothing at a result that cannot happen, such as 6 on an exploding d6."""
    step = min((right.x - left.x for left, right in pairwise(points)), default=0)
    gaps = [(left.x, right.x) for left, right in pairwise(points) if right.x - left.x > 1.99 * step]
    return sorted({*points, *(Point(x, 0) for low, high in gaps for x in (low + step, high - step))})


def _shares(odds: Odds, weights: Sequence[int]) -> list[tuple[str, ...]]:
    return [tuple(wording.share(odds, w) for w in row) for row in zip(*_running(weights), strict=True)]


def _point(view: str, band: Band, odds: Odds, weight: int) -> Point:
    end = {"At least": band.low, "At most": band.high}.get(view)
    what = band.label if end is None else f"{view} {wording.outcome_text(end)}"
    x = float(band.low + band.high) / 2 if end is None else float(end)
    return Point(x, weight / odds.total, f"{what}: {wording.share(odds, weight)}")


def _bar(series: int, odds: Odds, outcome: Outcome) -> Bar:
    weight = odds.weights.get(outcome, 0)
    detail = wording.one_in(odds.chance(outcome))
    if odds.method == "sampled":
        detail = wording.interval(odds, weight, outcome)
    elif odds.method == "exact" and detail:
        fraction = fraction_text(weight, odds.total)
        detail = fraction if len(fraction) <= _LONGEST_FRACTION else detail
    length = round(max(weight / odds.total * 100, 0.4), 2) if weight else 0
    return Bar(series, length, wording.chance_text(odds, outcome), detail)


def seed_of(answers: Sequence[Odds]) -> int | None:
    return next((odds.seed for odds in answers if odds.method == "sampled"), None)


def downloads(name: str, as_csv: Callable[[Any], str], result: object) -> list[File]:
    """A result as CSV and as a chart."""
    return [File("CSV", f"{name}.csv", partial(as_csv, result)), *chart_files(name, result)]


def chart_files(name: str, result: object, measures: Sequence[Measure] = (), view: str = "") -> list[File]:
    return [
        File(f"{kind.upper()} chart", f"{name}.{kind}", partial(_chart, result, kind, measures), view)
        for kind in ("png", "svg", "pdf")
    ]


def _chart(result: Any, kind: Any, measures: Sequence[Measure]) -> bytes:
    from tenfoot.report import bench_charts, charts, sweep_charts

    match result:
        case Sweep():
            return sweep_charts.sweep_chart(result, kind, measures)
        case Comparison():
            return bench_charts.comparison_chart(result, kind)
        case Ranking():
            return bench_charts.ranking_chart(result, kind)
        case Playtest():
            return bench_charts.playtest_chart(result, kind)
    return charts.odds_chart(result, kind)
