"""A sweep as tables, JSON and CSV, with how far and how steeply each figure moves."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from tenfoot.questions.comparing import Comparison
from tenfoot.questions.measures import MEAN, Estimate, Measure, chosen_measures
from tenfoot.questions.odds import Odds
from tenfoot.questions.ranges import ranges_in, with_values
from tenfoot.questions.sweeping import Axis, Point, Sweep, Values, swing_of
from tenfoot.report.comparison import comparison_json
from tenfoot.report.estimates import (
    IN_BRACKETS,
    METHOD_COLUMNS,
    Column,
    Lines,
    amount_text,
    as_lines,
    assumptions_in_brief,
    change_text,
    every_measure,
    figure_cells,
    figure_text,
    in_panels,
    margin_text,
    measure_name,
    method_cells,
    methods_in_brief,
    paragraphs,
    scale_of,
)
from tenfoot.report.figures import Cell, csv_text, odds_json
from tenfoot.report.markup import one_line
from tenfoot.report.wording import LONGEST_BAR, WIDTH, bar, caveats_apart, decimal, wrapped


def sweep_text(sweep: Sweep, measures: Sequence[Measure] = (), fractions: bool = False) -> str:
    """Without `measures`, the mean of numbers or the chance of each other outcome."""
    measures = measures or chosen_measures(sweep.answers)
    tables = _Tables(sweep, fractions)
    caveats, grounds = caveats_apart(sweep_small_print(sweep, measures))
    blocks = [wrapped(sweep.question, "  ") + as_lines(caveats)]
    if len(sweep.axes) == 1 and len(sweep.names) == 1:
        blocks += [
            *tables.line(measures),
            as_lines(said for each in measures for said in swings(sweep, each)),
        ]
    else:
        for measure in measures:
            blocks += tables.lines_side_by_side(measure) if len(sweep.axes) == 1 else tables.grids(measure)
            blocks.append(as_lines(swings(sweep, measure)))
    return paragraphs([*blocks, as_lines(grounds)])


def title_of(measure: Measure) -> str:
    name = measure_name(measure)
    if measure.kind == "chance":
        return f'Chance of "{name}"' if isinstance(measure.name, bool | str) else name.capitalize()
    return "Mean" if measure == MEAN else f'Mean of "{name}"'


def _place_name(axes: Sequence[Axis], values: Values) -> str:
    """Such as "3 kobolds, fighter 2"."""
    names = [
        with_values(axis.label, [value]) if ranges_in(axis.label) else f"{axis.label}={value}"
        for axis, value in zip(axes, values, strict=True)
    ]
    # Two ranges in one phrase each show the other as an ellipsis.
    return names[0].replace("…", str(values[-1])) if "…" in names[0] else ", ".join(names)


def swings(sweep: Sweep, measure: Measure) -> Iterator[str]:
    """For each series, the spread of a figure over the sweep, and its steepest step between neighbours."""
    scale, unit = scale_of(measure), " points" * (measure.kind == "chance")
    answers = {point.values: point.answers for point in sweep}
    for series, name in enumerate(sweep.names):
        figures = sweep.figures(measure, series)
        if not (swing := swing_of(sweep.axes, figures)) or (sweep.is_comparison and _is_fixed(sweep, series)):
            continue
        who = measure_name(measure) + (f", {name}" if len(sweep.names) > 1 else "")
        least, most = (figure_text(measure, answers[at][series]) for at in (swing.least, swing.most))
        spread = figures[swing.most] - figures[swing.least]
        step = figures[swing.step_to] - figures[swing.step_from]
        if not spread.is_clear:
            yield f"{who}: " + ("any differences may be noise." if spread.sampled else f"{most} throughout.")
            continue
        start, end = (
            answers[at][series].question if answers[at][series].reading else _place_name(sweep.axes, at)
            for at in (swing.step_from, swing.step_to)
        )
        steepest = f"Steepest step: {amount_text(step, scale, '+')}{unit}, from {start} to {end}."
        yield (
            f"{who}: {least} to {most}, a spread of {amount_text(spread, scale)}{unit}. "
            + (steepest if step.is_clear else "No one step can be told from noise.")
        )


def _is_fixed(sweep: Sweep, series: int) -> bool:
    return all(point.answers[series] is sweep[0].answers[series] for point in sweep)


def sweep_small_print(sweep: Sweep, measures: Sequence[Measure], marked: str = "those marked ~") -> list[str]:
    said = methods_in_brief([*{id(odds): odds for odds in sweep.answers}.values()], marked)
    series = range(len(sweep.names))
    chances = [measure for measure in measures if measure.kind == "chance"]
    for group in (chances, *([measure] for measure in measures if measure not in chances)):
        sampled = [f for each in group for n in series for f in sweep.figures(each, n).values() if f.sampled]
        if sampled:
            margin = margin_text(max(sampled, key=lambda figure: figure.margin), scale_of(group[0]))
            what = "chance" if group is chances else title_of(group[0]).replace("Mean", "mean", 1)
            unit = " points" * (group is chances)
            said.append(f"The 95% interval of each {what} is within ± {margin}{unit}.")
    if sweep.is_comparison:
        changes = (c for each in measures for n in series[1:] for c in sweep.changes(each, n).values())
        said += ["Changes in chance are in percentage points."] * bool(chances)
        said += [IN_BRACKETS] * any(change.sampled and not change.is_clear for change in changes)
    if isinstance(first := sweep[0].answers, Comparison):
        idle = (n for n in first.idle if all(n in getattr(point.answers, "idle", ()) for point in sweep))
        said += (f"{sweep.names[n]} changes nothing: {first.idle[n]}." for n in idle)
    if len(sweep) < (planned := math.prod(len(axis.values) for axis in sweep.axes)):
        said.append(f"The sweep was stopped after {len(sweep):,} of {planned:,} points, by Ctrl-C.")
    by_name = {name: [point.answers[n] for point in sweep] for n, name in enumerate(sweep.names)}
    return said + assumptions_in_brief(by_name)


class _Tables:
    def __init__(self, sweep: Sweep, fractions: bool) -> None:
        self.sweep, self.fractions = sweep, fractions
        self.is_mixed = len({odds.method == "sampled" for odds in sweep.answers}) > 1

    def line(self, measures: Sequence[Measure]) -> Iterator[Lines]:
        groups = [
            [self._column(measure_name(each), self._figure(each, 0)), *self._deviations(each, 0)]
            for each in measures
        ]
        tables = list(in_panels([self._labels()], groups))
        yield from [self._with_bars(tables[0], measures[0])] if len(measures) == 1 else tables

    def lines_side_by_side(self, measure: Measure) -> Iterator[Lines]:
        groups = [
            [self._column(one_line(name), self._figure(measure, n)), *self._deviations(measure, n)]
            for n, name in enumerate(self.sweep.names)
        ]
        fixed = [self._labels()]
        if self.sweep.is_comparison:
            for n, group in enumerate(groups[1:], 1):
                group.append(self._column("change", self._change(measure, n, with_margin=True)))
            fixed += groups.pop(0)
        for table in in_panels(fixed, groups):
            yield [title_of(measure), *table]

    def grids(self, measure: Measure) -> Iterator[Lines]:
        for n, name in enumerate(self.sweep.names):
            title = title_of(measure) + (f", {name}" if len(self.sweep.names) > 1 else "")
            if n and self.sweep.is_comparison:
                yield from self._grid(f"Change with {name}", self._change(measure, n, with_margin=False))
            else:
                yield from self._grid(title, self._figure(measure, n))
                if measure == MEAN:
                    yield from self._grid("Standard deviation", self._deviation(n))

    def _grid(self, title: str, cell: Callable[[Point], str]) -> Iterator[Lines]:
        down, across = self.sweep.axes
        cells = {point.values: cell(point) for point in self.sweep}
        rows = list(dict.fromkeys(point.values[0] for point in self.sweep))
        columns = [[[str(at), *(cells.get((row, at), "") for row in rows)]] for at in across.values]
        for table in in_panels([[one_line(down.label), *map(str, rows)]], columns):
            yield [*wrapped(f"{title} (across: {across.label})", "  "), *table]

    def _labels(self) -> Column:
        label = self.sweep.axes[0].label
        heading = "" if len(self.sweep.names) > 1 and label in self.sweep.names else one_line(label)
        return self._column(heading, lambda point: str(point.values[0]))

    def _column(self, heading: str, cell: Callable[[Point], str]) -> Column:
        return [heading, *map(cell, self.sweep)]

    def _figure(self, measure: Measure, series: int) -> Callable[[Point], str]:
        def cell(point: Point) -> str:
            odds = point.answers[series]
            return self._mark(odds.method == "sampled") + figure_text(measure, odds, self.fractions)

        return cell

    def _change(self, measure: Measure, series: int, with_margin: bool) -> Callable[[Point], str]:
        changes = self.sweep.changes(measure, series)

        def cell(point: Point) -> str:
            change = changes.get(point.values)
            mark = self._mark(change is not None and change.sampled and not with_margin)
            return mark + change_text(change, scale_of(measure), with_margin)

        return cell

    def _deviation(self, series: int) -> Callable[[Point], str]:
        def cell(point: Point) -> str:
            odds = point.answers[series]
            deviation = odds.standard_deviation
            return "" if deviation is None else self._mark(odds.method == "sampled") + decimal(deviation, 2)

        return cell

    def _deviations(self, measure: Measure, series: int) -> list[Column]:
        return [self._column("std. dev.", self._deviation(series))] if measure == MEAN else []

    def _mark(self, sampled: bool) -> str:
        return "~" if sampled and self.is_mixed else ""

    def _with_bars(self, table: Lines, measure: Measure) -> Lines:
        values = {at: float(figure.value) for at, figure in self.sweep.figures(measure).items()}
        room = min(LONGEST_BAR, WIDTH - len(table[0]) - 2)
        if room < 1 or len(values) < len(self.sweep) or min(values.values()) < 0:
            return table
        most = max(values.values()) or 1
        bars = ["", *(bar(value / most, room) for value in values.values())]
        return [f"{line}  {drawn}".rstrip() for line, drawn in zip(table, bars, strict=True)]


def sweep_json(sweep: Sweep) -> list[dict[str, Any]]:
    """An object for each answer at each point, with `at` saying where that is."""
    return [
        answer | {"at": {axis.label: value for axis, value in zip(sweep.axes, point.values, strict=True)}}
        for point in sweep
        for answer in (
            comparison_json(point.answers)
            if isinstance(point.answers, Comparison)
            else map(odds_json, point.answers)
        )
    ]


def sweep_csv(sweep: Sweep, measures: Sequence[Measure] = ()) -> str:
    """A row for each answer at each point. Without `measures`, every figure but single numbers' chances."""
    measures = measures or [
        each for each in every_measure(sweep.answers) if isinstance(each.name, bool | str)
    ]
    parts = ("", " low", " high") if any(odds.method != "exact" for odds in sweep.answers) else ("",)
    kinds = ("", " change") if sweep.is_comparison else ("",)
    several, numeric = len(sweep.names) > 1, MEAN in measures

    def cells(measure: Measure, odds: Odds, first: Odds | None) -> list[Cell]:
        figure, before = measure.of(odds), first and measure.of(first)
        figures: list[Estimate | None] = [figure, figure - before if figure and before else None]
        return [cell for each in figures[: len(kinds)] for cell in figure_cells(each)[: len(parts)]]

    headings = [f"{measure_name(each)}{kind}{part}" for each in measures for kind in kinds for part in parts]
    headings += ["standard deviation"] * numeric
    labels = [axis.label for axis in sweep.axes]
    rows: list[list[Cell]] = [[*labels, *["variant"] * several, *headings, *METHOD_COLUMNS]]
    for point in sweep:
        for n, (name, odds) in enumerate(zip(sweep.names, point.answers, strict=True)):
            figures = [cell for each in measures for cell in cells(each, odds, point.odds if n else None)]
            figures += [odds.standard_deviation] * numeric
            rows.append([*point.values, *[name] * several, *figures, *method_cells(odds)])
    return csv_text(rows)
