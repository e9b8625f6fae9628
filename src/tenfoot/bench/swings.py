"""How far and how steeply a figure moves over a sweep."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tenfoot.bench.sweeping import Axis, Sweep, Values
from tenfoot.casting.ranges import ranges_in, with_values
from tenfoot.chances.margins import amount_text, figure_text, measure_name, scale_of
from tenfoot.chances.measures import Estimate, Measure


class Swing(NamedTuple):
    """How far a figure moves over a sweep: where it is least and most, and its steepest step."""

    least: Values
    most: Values
    step_from: Values
    step_to: Values


def swing_of(axes: Sequence[Axis], figures: dict[Values, Estimate]) -> Swing | None:
    """None unless two neighbours have the figure."""
    following = [dict(zip(axis.values, axis.values[1:], strict=False)) for axis in axes]
    steps = [
        (here, there)
        for here in figures
        for n, value in enumerate(here)
        if value in following[n] and (there := (*here[:n], following[n][value], *here[n + 1 :])) in figures
    ]
    if not steps:
        return None
    least, most = (end(figures, key=lambda values: figures[values].value) for end in (min, max))
    return Swing(least, most, *max(steps, key=lambda s: abs(figures[s[1]].value - figures[s[0]].value)))


def place_name(axes: Sequence[Axis], values: Values) -> str:
    """Such as "3 kobolds, fighter 2"."""
    names, left = [], list(zip(axes, values, strict=True))
    while left:
        axis, value = left.pop(0)
        name = with_values(axis.label, [value]) if ranges_in(axis.label) else f"{axis.label}={value}"
        # Several ranges in one phrase each show the others as an ellipsis.
        while "…" in name and left:
            axis, value = left.pop(0)
            name = name.replace("…", f"{value:{'+' * axis.signed}}", 1)
        names.append(re.sub(r"_|(?<=\w)=", " ", name))
    return ", ".join(names)


def swings(sweep: Sweep, measure: Measure) -> Iterator[str]:
    """For each series, the spread of a figure over the sweep, and its steepest step between neighbours."""
    scale, unit = scale_of(measure), " points" * (measure.kind == "chance")
    answers = {point.values: point.answers for point in sweep}
    for series, name in enumerate(sweep.titles):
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
            answers[at][series].question if answers[at][series].reading else place_name(sweep.axes, at)
            for at in (swing.step_from, swing.step_to)
        )
        steepest = f"Steepest step: {amount_text(step, scale, '+')}{unit}, from {start} to {end}."
        yield (
            f"{who}: {least} to {most}, a spread of {amount_text(spread, scale)}{unit}. "
            + (steepest if step.is_clear else "No one step can be told from noise.")
        )


def _is_fixed(sweep: Sweep, series: int) -> bool:
    return all(point.answers[series] is sweep[0].answers[series] for point in sweep)
