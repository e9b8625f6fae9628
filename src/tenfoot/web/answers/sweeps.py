"""A sweep laid out for the page: a plot and a table for a line, and heat maps for a grid."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from tenfoot.questions.measures import Estimate, Measure, chosen_measures, tallies_in
from tenfoot.questions.sweeping import Point as SweptPoint
from tenfoot.questions.sweeping import Sweep, Values
from tenfoot.report.estimates import change_text, figure_text, measure_name, scale_of
from tenfoot.report.sweeps import sweep_csv, sweep_small_print, swings, title_of
from tenfoot.report.wording import decimal
from tenfoot.web.answers.figures import chart_files, seed_of
from tenfoot.web.answers.plots import Plot, Point, as_percent, plot
from tenfoot.web.pages import fragment
from tenfoot.web.work import Answer, File

_MOST_VIEWS = 12
_SHADES = 8


class Cell(NamedTuple):
    text: str
    shade: int
    """From -8 for the greatest fall to 8 for the greatest figure or rise."""


class Layer(NamedTuple):
    """A figure at each point: a column of a line, or the whole of a grid."""

    name: str
    cells: dict[Values, Cell]
    is_change: bool = False


class View(NamedTuple):
    name: str
    title: str
    plot: Plot | None
    layers: list[Layer]
    swings: list[str]
    said: list[str]


def swept(sweep: Sweep, address_at: Callable[[SweptPoint], str | None]) -> Answer:
    tallies = (Measure("tally", name) for name in tallies_in(sweep.answers))
    measures = [*chosen_measures(sweep.answers), *tallies][:_MOST_VIEWS]
    views = [_view(sweep, measure) for measure in measures]
    html = fragment(
        "answers/sweep.html",
        sweep=sweep,
        views=views,
        links={point.values: address_at(point) for point in sweep},
    )
    files = [File("CSV", "sweep.csv", partial(sweep_csv, sweep))]
    for n, (measure, view) in enumerate(zip(measures, views, strict=True), 1):
        name = " ".join(["sweep", str(n), *re.findall(r"\w+", view.name[:40])])
        files += chart_files(name, sweep, [measure], view.name)
    return Answer(html, files, seed_of(sweep.answers))


def _view(sweep: Sweep, measure: Measure) -> View:
    layers = list(_layers(sweep, measure))
    drawn = _line(sweep, measure, layers) if len(sweep.axes) == 1 else None
    said = sweep_small_print(sweep, [measure])
    return View(measure_name(measure), title_of(measure), drawn, layers, list(swings(sweep, measure)), said)


def _layers(sweep: Sweep, measure: Measure) -> Iterator[Layer]:
    is_mixed = len({odds.method == "sampled" for odds in sweep.answers}) > 1
    every = [sweep.figures(measure, series) for series in range(len(sweep.names))]
    greatest = max((abs(figure.value) for figures in every for figure in figures.values()), default=0)
    for series, (name, figures) in enumerate(zip(sweep.names, every, strict=True)):
        cells = {
            point.values: Cell(
                "~" * (is_mixed and odds.method == "sampled") + figure_text(measure, odds),
                _shade(figures.get(point.values), float(greatest)),
            )
            for point in sweep
            for odds in [point.answers[series]]
        }
        yield Layer(name, cells)
        if series and sweep.is_comparison:
            yield _changes(sweep, measure, series)


def _changes(sweep: Sweep, measure: Measure, series: int) -> Layer:
    changes = sweep.changes(measure, series)
    greatest = float(max((abs(change.value) for change in changes.values()), default=0))
    cells = {
        point.values: Cell(change_text(change, scale_of(measure)), _shade(change, greatest))
        for point in sweep
        for change in [changes.get(point.values)]
    }
    return Layer(sweep.names[series], cells, is_change=True)


def _shade(figure: Estimate | None, greatest: float) -> int:
    return round(figure.value / greatest * _SHADES) if figure and figure.is_clear else 0


def _line(sweep: Sweep, measure: Measure, layers: list[Layer]) -> Plot | None:
    series = [
        [
            Point(at[0], float(figure.value), f"{at[0]}: {layer.cells[at].text}")
            for at, figure in sweep.figures(measure, n).items()
        ]
        for n, layer in enumerate(layer for layer in layers if not layer.is_change)
    ]
    return plot(series, as_percent if measure.kind == "chance" else decimal) if any(series) else None
