"""A sweep as a line chart or as heat maps."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tenfoot.questions.measures import Estimate, Measure, chosen_measures
from tenfoot.questions.ranges import ranges_in
from tenfoot.questions.sweeping import Axis, Sweep, Values
from tenfoot.report.charts import Kind, fitted, look, new_figure, saved, style_axes
from tenfoot.report.estimates import measure_name, scale_of
from tenfoot.report.sweeps import sweep_small_print, title_of
from tenfoot.report.wording import decimal

_MOST_PANELS = 12
_MOST_LABELLED_CELLS = 14
_MOST_TICKS = 15

Figures = dict[Values, Estimate]


class _Map(NamedTuple):
    title: str
    figures: Figures
    scale: int
    is_change: bool


def sweep_chart(sweep: Sweep, kind: Kind, measures: Sequence[Measure] = ()) -> bytes:
    measures = measures or chosen_measures(sweep.answers)
    return (_line_chart if len(sweep.axes) == 1 else _heat_maps)(sweep, kind, measures)


def _line_chart(sweep: Sweep, kind: Kind, measures: Sequence[Measure]) -> bytes:
    """One question's chances share a panel. Otherwise each measure has one, with a line for each series."""
    panels: list[tuple[str, bool, dict[str, Figures]]] = []
    chances = [measure for measure in measures if measure.kind == "chance"]
    if len(sweep.names) == 1 and len(chances) > 1:
        panels.append(("Chance", True, {measure_name(each): sweep.figures(each) for each in chances}))
        alone = [measure for measure in measures if measure not in chances]
    else:
        alone = list(measures)
    for measure in alone:
        lines = {name: sweep.figures(measure, n) for n, name in enumerate(sweep.names)}
        panels.append((title_of(measure), measure.kind == "chance", lines))
    grounds = sweep_small_print(sweep, measures, "hollow markers")
    # A line chart draws no changes.
    said = [
        *_left_off(len(panels)),
        *(line for line in grounds if not re.match("Changes in|A change in", line)),
    ]
    panels = panels[:_MOST_PANELS]
    figure = new_figure(sweep.question, said, 1.8 + 2.2 * len(panels) + 0.6 * (len(panels) == 1))
    drawn = figure.subplots(len(panels), squeeze=False, sharex=True)[:, 0]
    is_mixed = len({odds.method == "sampled" for odds in sweep.answers}) > 1
    for axes, (title, are_chances, lines) in zip(drawn, panels, strict=True):
        _draw_lines(axes, lines, is_mixed, with_key=len(lines) > 1 and axes is drawn[0])
        axes.set_ylabel(fitted(title, 26, 2))
        if are_chances:
            axes.set_ylim(0, min(1.02, axes.get_ylim()[1]))
        elif all(each.low >= 0 for figures in lines.values() for each in figures.values()):
            axes.set_ylim(bottom=0)
        style_axes(axes, "y" if are_chances else None)
    drawn[-1].set_xlabel(fitted(_axis_name(sweep.axes[0]), 80))
    if len(sweep.axes[0].values) <= _MOST_TICKS:
        drawn[-1].set_xticks(sweep.axes[0].values)
    else:
        drawn[-1].xaxis.set_major_locator(MaxNLocator(integer=True))
    return saved(figure, kind)


def _draw_lines(axes: Axes, lines: dict[str, Figures], is_mixed: bool, with_key: bool) -> None:
    keys = []
    for n, figures in enumerate(lines.values()):
        drawn, places, found = look(n), [at[0] for at in figures], list(figures.values())
        values = [float(each.value) for each in found]
        marker = drawn.marker if len(places) <= 60 or is_mixed else ""
        # Unclipped, so that a marker at 0 is whole.
        points: dict[str, Any] = {"color": drawn.colour, "marker": marker, "markersize": 5, "clip_on": False}
        keys += axes.plot(places, values, linestyle=drawn.line, **points)
        lows, highs = [each.low for each in found], [each.high for each in found]
        axes.fill_between(places, lows, highs, color=drawn.colour, alpha=0.2, linewidth=0)
        hollow = [
            (place, float(each.value)) for place, each in zip(places, found, strict=True) if each.sampled
        ]
        if is_mixed and hollow:
            across, up = zip(*hollow, strict=True)
            axes.plot(across, up, linestyle="", mfc="white", **points)
    if with_key:
        names = [fitted(name, 30) for name in lines]
        across_key = 4 if max(map(len, names)) <= 14 else 3 if max(map(len, names)) <= 22 else 2
        axes.legend(
            keys,
            names,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            frameon=False,
            ncols=across_key,
            handlelength=3,
        )


def _heat_maps(sweep: Sweep, kind: Kind, measures: Sequence[Measure]) -> bytes:
    maps = list(_maps(sweep, measures))
    said = [*_left_off(len(maps)), *sweep_small_print(sweep, measures)]
    maps, (down, across) = maps[:_MOST_PANELS], sweep.axes
    columns = 2 if len(maps) > 1 and len(across.values) <= 8 else 1
    rows = math.ceil(len(maps) / columns)
    height = min(5.0, 1.3 + 0.32 * len(down.values))
    figure = new_figure(sweep.question, said, 0.7 + rows * height, width=10 if columns > 1 else 8)
    is_mixed = len({odds.method == "sampled" for odds in sweep.answers}) > 1
    for n, each in enumerate(maps, 1):
        _draw_map(figure.add_subplot(rows, columns, n), each, down, across, is_mixed)
    return saved(figure, kind)


def _maps(sweep: Sweep, measures: Sequence[Measure]) -> Iterator[_Map]:
    for measure in measures:
        for n, name in enumerate(sweep.names):
            if n and sweep.is_comparison:
                title = f"Change in {measure_name(measure)} with {name}"
                yield _Map(title, sweep.changes(measure, n), scale_of(measure), is_change=True)
            else:
                title = title_of(measure) + (f", {name}" if len(sweep.names) > 1 else "")
                yield _Map(title, sweep.figures(measure, n), scale_of(measure), is_change=False)


def _draw_map(axes: Axes, shown: _Map, down: Axis, across: Axis, is_mixed: bool) -> None:
    values = {at: float(figure.value) * shown.scale for at, figure in shown.figures.items()}
    grid = [[values.get((row, column), math.nan) for column in across.values] for row in down.values]
    reach = max(map(abs, values.values()), default=0) or 1
    low = -reach if shown.is_change else min([0, *values.values()])
    image = axes.imshow(
        grid, cmap="PuOr_r" if shown.is_change else "Blues", vmin=low, vmax=reach, aspect="auto"
    )
    unit = "%" if shown.scale > 1 and not shown.is_change else ""
    if max(len(down.values), len(across.values)) <= _MOST_LABELLED_CELLS:
        for (row, column), value in values.items():
            figure = shown.figures[row, column]
            text = "~" * (is_mixed and figure.sampled) + _cell_text(value, shown) + unit
            depth = abs(value) / reach if shown.is_change else (value - low) / (reach - low)
            axes.text(
                across.values.index(column),
                down.values.index(row),
                f"({text})" if shown.is_change and figure.sampled and not figure.is_clear else text,
                ha="center",
                va="center",
                fontsize=8,
                color="white" if depth > 0.6 else "black",
            )
    else:
        axes.figure.colorbar(image, ax=axes, format=FuncFormatter(lambda value, _: decimal(value) + unit))
    _mark_axis(axes.set_xticks, across)
    _mark_axis(axes.set_yticks, down)
    axes.set(xlabel=fitted(_axis_name(across), 50), ylabel=fitted(_axis_name(down), 24, 2))
    axes.set_title(fitted(shown.title, 55), loc="left", fontsize=10)


def _cell_text(value: float, shown: _Map) -> str:
    """Short enough for a cell, and never 0 or 100% unless it is so."""
    if 0 < abs(value) < 0.05:
        return "≈0" if shown.is_change or value < 0 else "<0.05"
    if shown.scale > 1 and 99.95 <= value < 100:
        return ">99.9"
    return "+" * (shown.is_change and value > 0) + decimal(value, 1 if shown.scale > 1 else 2)


def _axis_name(axis: Axis) -> str:
    """Such as "dex" for "dex=9..24..3", and "N goblins" for "10..50 goblins". The ticks give the values."""
    name = axis.label
    for found in ranges_in(name)[:1]:
        before, after = name[: found.start], name[found.end :]
        is_whole_value = re.search(r"\w\s*=\s*$", before) and not after
        name = before.rstrip("= ") if is_whole_value else f"{before}{'+' * found.signed}N{after}"
    return name


def _mark_axis(set_ticks: Callable[..., object], axis: Axis) -> None:
    every = math.ceil(len(axis.values) / _MOST_TICKS)
    set_ticks(range(0, len(axis.values), every), [str(value) for value in axis.values[::every]])


def _left_off(panels: int) -> list[str]:
    hint = f"Only the first {_MOST_PANELS} of {panels} panels are drawn."
    return [hint] * (panels > _MOST_PANELS)
