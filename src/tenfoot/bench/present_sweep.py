"""A sweep as a document: a plot and a table for a line, and heat maps for a grid."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from tenfoot.bench.comparing import Comparison
from tenfoot.bench.sweeping import Point, Sweep, Values
from tenfoot.bench.swings import swings
from tenfoot.chances.grounds import assumptions, methods
from tenfoot.chances.margins import IN_BRACKETS, change_text, figure_text, margin_text, measure_name, scale_of
from tenfoot.chances.measures import MEAN, Estimate, Measure, chosen_measures
from tenfoot.chances.odds import Odds
from tenfoot.document.blocks import Block, Chart, Document, Grid, Paragraph, Span, Together, Words
from tenfoot.document.numerals import decimal
from tenfoot.document.plots import Curve, Mark, Plot
from tenfoot.notes import Note

_Figure = Callable[[Point], str]


def present_sweep(
    sweep: Sweep,
    measures: Sequence[Measure] = (),
    fractions: bool = False,
    for_players: bool = False,
    address_of: Callable[[Point], str] = lambda point: "",
) -> Document:
    """Without `measures`, the mean of numbers or the chance of each other outcome."""
    measures = measures or chosen_measures(sweep.answers)
    tables = _Tables(sweep, fractions, {point.values: address_of(point) for point in sweep})
    is_one_line = len(sweep.axes) == len(sweep.names) == 1
    body: list[Block] = []
    for group in [measures] if is_one_line else [[measure] for measure in measures]:
        if len(sweep.axes) == 1:
            body += [
                *_charts(sweep, group),
                tables.line(group) if is_one_line else tables.side_by_side(group[0]),
            ]
        else:
            body += tables.heat_maps(group[0])
        if not for_players:
            body.append(
                Together([Paragraph(said, "entry") for measure in group for said in swings(sweep, measure)])
            )
    return Document(sweep.title, body, _small_print(sweep, measures, for_players))


def title_of(measure: Measure) -> str:
    name = measure_name(measure)
    if measure.kind == "chance":
        return f'Chance of "{name}"' if isinstance(measure.name, bool | str) else name.capitalize()
    return "Mean" if measure == MEAN else f'Mean of "{name}"'


def mark_at(point: Point, measure: Measure, figure: Estimate, odds: Odds, is_mixed: bool = False) -> Mark:
    at, interval = point.values[0], (figure.low, figure.high) if figure.sampled else None
    return Mark(
        at, float(figure.value), f"{at}: {figure_text(measure, odds)}", interval, is_mixed and figure.sampled
    )


def _charts(sweep: Sweep, measures: Sequence[Measure]) -> Iterator[Chart]:
    """One question's chances share a plot. Otherwise each measure has one, with a line for each series."""
    is_mixed = sweep.is_mixed

    def curve(name: str, measure: Measure, series: int) -> Curve:
        marks = [
            mark_at(point, measure, figure, point.answers[series], is_mixed)
            for point in sweep
            if (figure := measure.of(point.answers[series]))
        ]
        return Curve(name, marks)

    chances = [measure for measure in measures if measure.kind == "chance"]
    shared = chances if chances[1:] else []
    across = sweep.axes[0].name
    plots = [Plot("Chance", across, [curve(measure_name(each), each, 0) for each in shared])]
    for measure in (each for each in measures if each not in shared):
        curves = [curve(title, measure, n) for n, title in enumerate(sweep.titles)]
        plots.append(Plot(title_of(measure), across, curves, measure.kind == "chance"))
    return (Chart([plot]) for plot in plots if any(each.marks for each in plot.curves))


def _small_print(sweep: Sweep, measures: Sequence[Measure], for_players: bool) -> list[Note]:
    said = [methods([*{id(odds): odds for odds in sweep.answers}.values()], "those marked ~ or drawn hollow")]
    series = range(len(sweep.names))
    chances = [measure for measure in measures if measure.kind == "chance"]
    for group in (chances, *([measure] for measure in measures if measure not in chances)):
        sampled = [f for each in group for n in series for f in sweep.figures(each, n).values() if f.sampled]
        if sampled:
            margin = margin_text(max(sampled, key=lambda figure: figure.margin), scale_of(group[0]))
            what = "chance" if group is chances else title_of(group[0]).replace("Mean", "mean", 1)
            said.append(
                Note(f"The 95% interval of each {what} is within ± {margin}{' points' * (group is chances)}.")
            )
    if isinstance(first := sweep[0].answers, Comparison):
        changes = (c for each in measures for n in series[1:] for c in sweep.changes(each, n).values())
        said += [Note("Changes in chance are in percentage points.", "of changes")] * bool(chances)
        said += [IN_BRACKETS] * any(change.sampled and not change.is_clear for change in changes)
        said += (
            first.why_idle(n)
            for n in first.idle
            if all(n in getattr(point.answers, "idle", ()) for point in sweep)
        )
    if len(sweep) < (planned := math.prod(len(axis.values) for axis in sweep.axes)):
        said.append(Note(f"The sweep was stopped after {len(sweep):,} of {planned:,} points, by Ctrl-C."))
    by_title = {title: [point.answers[n] for point in sweep] for n, title in enumerate(sweep.titles)}
    return said + assumptions(by_title, for_players=for_players)


class _Tables:
    def __init__(self, sweep: Sweep, fractions: bool, addresses: Mapping[Values, str]) -> None:
        self.sweep, self.fractions, self.addresses, self.is_mixed = (
            sweep,
            fractions,
            addresses,
            sweep.is_mixed,
        )

    def line(self, measures: Sequence[Measure]) -> Grid:
        """A lone figure gets bars."""
        grid = self._columns([self._with_spread(measure_name(each), each, 0) for each in measures])
        values = [float(figure.value) for figure in self.sweep.figures(measures[0]).values()]
        if measures[1:] or len(values) < len(self.sweep) or min(values) < 0:
            return grid
        return replace(grid, bars=[value / (max(values) or 1) for value in values])

    def side_by_side(self, measure: Measure) -> Grid:
        groups = [self._with_spread(title, measure, n) for n, title in enumerate(self.sweep.titles)]
        for n, group in enumerate(groups[1:] if self.sweep.is_comparison else (), 1):
            group.append(("change", self._change(measure, n, with_margin=True)))
        grid = replace(self._columns(groups), caption=title_of(measure))
        return (
            replace(grid, keys=1 + grid.groups[0], groups=grid.groups[1:])
            if self.sweep.is_comparison
            else grid
        )

    def heat_maps(self, measure: Measure) -> Iterator[Grid]:
        sweep = self.sweep
        for n, title in enumerate(sweep.titles):
            if n and sweep.is_comparison:
                changes = self._change(measure, n, with_margin=False)
                yield self._heat_map(
                    f'Change in "{measure_name(measure)}" with {title}', changes, sweep.changes(measure, n)
                )
                continue
            caption = title_of(measure) + (f", {title}" if sweep.names[1:] else "")
            yield self._heat_map(caption, self._figure(measure, n), sweep.figures(measure, n))
            if measure == MEAN:
                yield replace(self._heat_map("Standard deviation", self._deviation(n), {}), shades=())

    def _heat_map(self, caption: str, cell: _Figure, figures: Mapping[Values, Estimate]) -> Grid:
        down, across = self.sweep.axes
        cells = {
            point.values: [Span(cell(point), address=self.addresses[point.values])] for point in self.sweep
        }
        reached = list(dict.fromkeys(point.values[0] for point in self.sweep))
        clear = {at: float(figure.value) for at, figure in figures.items() if figure.is_clear}
        greatest = max(map(abs, clear.values()), default=0) or 1
        return Grid(
            [[down.name, *map(str, across.values)]],
            [[str(row), *(cells.get((row, at), "") for at in across.values)] for row in reached],
            "<>",
            caption=f"{caption} (across: {across.name})",
            groups=[1] * len(across.values),
            shades=[[clear.get((row, at), 0) / greatest for at in across.values] for row in reached],
        )

    def _columns(self, groups: Sequence[Sequence[tuple[str, _Figure]]]) -> Grid:
        columns = [column for group in groups for column in group]
        rows: list[list[Words]] = [
            [
                [Span(str(point.values[0]), address=self.addresses[point.values])],
                *(cell(point) for _, cell in columns),
            ]
            for point in self.sweep
        ]
        header = [self.sweep.axes[0].name, *(heading for heading, _ in columns)]
        return Grid([header], rows, "<>", groups=list(map(len, groups)))

    def _with_spread(self, heading: str, measure: Measure, series: int) -> list[tuple[str, _Figure]]:
        return [
            (heading, self._figure(measure, series)),
            *[("std. dev.", self._deviation(series))] * (measure == MEAN),
        ]

    def _figure(self, measure: Measure, series: int) -> _Figure:
        def cell(point: Point) -> str:
            odds = point.answers[series]
            return self._mark(odds.method == "sampled") + figure_text(measure, odds, self.fractions)

        return cell

    def _change(self, measure: Measure, series: int, with_margin: bool) -> _Figure:
        changes = self.sweep.changes(measure, series)

        def cell(point: Point) -> str:
            change = changes.get(point.values)
            mark = self._mark(change is not None and change.sampled and not with_margin)
            return mark + change_text(change, scale_of(measure), with_margin)

        return cell

    def _deviation(self, series: int) -> _Figure:
        def cell(point: Point) -> str:
            odds = point.answers[series]
            deviation = odds.standard_deviation
            return "" if deviation is None else self._mark(odds.method == "sampled") + decimal(deviation, 2)

        return cell

    def _mark(self, sampled: bool) -> str:
        return "~" if sampled and self.is_mixed else ""
