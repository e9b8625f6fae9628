"""A sweep as figures for other programs: JSON, and CSV for a spreadsheet."""

from collections.abc import Sequence
from typing import Any

from tenfoot.bench.comparing import Comparison
from tenfoot.bench.comparison_data import comparison_json
from tenfoot.bench.sweeping import Sweep
from tenfoot.bench.tuning import Tuning
from tenfoot.chances.margins import METHOD_COLUMNS, every_measure, figure_cells, measure_name, method_cells
from tenfoot.chances.measures import MEAN, Estimate, Measure
from tenfoot.chances.odds import Odds
from tenfoot.chances.odds_data import odds_json
from tenfoot.document.spreadsheet import Cell, csv_text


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


def tuning_json(tuning: Tuning) -> list[dict[str, Any]]:
    """A sweep's, with the figure that was aimed at. The nearest also says what the search came to."""
    points = sweep_json(tuning)
    for answer, point in zip(points, tuning, strict=True):
        figure = tuning.figure(point)
        answer["figure"] = {"value": float(figure.value), "low": figure.low, "high": figure.high}
    points[0] |= {
        "wanted": float(tuning.aim.figure.value),
        "out_of_reach": tuning.is_out_of_reach,
        "as_near": [points[tuning.index(point)]["at"] for point in tuning.as_near],
    }
    return points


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
