"""A tuning as a document: the nearest setting, how sure that is, and those that came next."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from tenfoot.bench.aims import Aim
from tenfoot.bench.present_sweep import mark_at, title_of
from tenfoot.bench.sweeping import Point
from tenfoot.bench.swings import place_name
from tenfoot.bench.tuning import SHOWN, Tuning, lacking_figure
from tenfoot.chances.grounds import assumptions, grounds, methods
from tenfoot.chances.margins import figure_text, measure_name
from tenfoot.chances.measures import Estimate
from tenfoot.document.blocks import Block, Chart, Document, Grid, Paragraph, Span, Words
from tenfoot.document.numerals import decimal, percent_range
from tenfoot.document.plots import Curve, Mark, Plot
from tenfoot.errors import listed
from tenfoot.notes import Note
from tenfoot.remedies import MoreRuns

_MOST_NAMED = 3


def present_tuning(tuning: Tuning, address_of: Callable[[Point], str] = lambda point: "") -> Document:
    body: list[Block] = [Paragraph(_verdict(tuning), "verdict"), _nearest(tuning, address_of)]
    body += [_curve(tuning)] if len(tuning.axes) == 1 and len(tuning) > 1 else []
    return Document(tuning.title, body, list(_small_print(tuning)))


def _aim_text(aim: Aim) -> str:
    if aim.like and aim.its_measure:
        return figure_text(aim.its_measure, aim.like)
    return (
        f"{decimal(aim.figure.value * 100)}%" if aim.measure.kind == "chance" else decimal(aim.figure.value)
    )


def _verdict(tuning: Tuning) -> Note:
    aim, best = tuning.aim, tuning.nearest

    def name(point: Point) -> str:
        return place_name(tuning.axes, point.values)

    wanted = f'"{measure_name(aim.measure)}" at {_aim_text(aim)}' + (
        f" ({aim.like.title})" if aim.like else ""
    )
    nearest = f"{name(best)}, with {figure_text(aim.measure, best.odds)}"
    said = f"Nearest to {wanted}: {nearest}."
    if tuning.is_out_of_reach:
        side = "more" if aim.side_of(tuning.figure(best)) > 0 else "less"
        found, every = "Out of reach", "every setting"
        if tuning.tried < tuning.settings:
            found, every = "Not found", "every setting that was tried"
        elif len(tuning) < tuning.tried:
            every = "every setting that has a figure"
        said = f"{found}: {wanted}, since {every} gives {side}. The nearest is {nearest}."
    if tuning.is_out_of_reach or not (others := tuning.as_near):
        return Note(said)
    more = [f"{len(others) - _MOST_NAMED:,} more"] if others[_MOST_NAMED:] else []
    names = listed([*(f'"{name(point)}"' for point in others[:_MOST_NAMED]), *more])
    runs = max(point.odds.runs or 0 for point in (best, *others))
    if not runs and not aim.figure.sampled:
        return Note(f"{said} Just as near: {names}.")
    return Note(
        f"{said} These runs cannot tell it from {names}.", remedy=MoreRuns(10 * runs) if runs else None
    )


def _interval(figure: Estimate, is_chance: bool) -> str:
    if is_chance:
        return percent_range(figure.low, figure.high)
    places = 2 if figure.margin >= 0.05 else 3 if figure.margin >= 0.005 else 4
    return f"{figure.low:.{places}f} to {figure.high:.{places}f}"


def _nearest(tuning: Tuning, address_of: Callable[[Point], str]) -> Grid:
    measure, shown = tuning.aim.measure, tuning[:SHOWN]
    is_sampled = any(point.odds.runs for point in shown)

    def row(point: Point) -> list[Words]:
        first, *others = map(str, point.values)
        cells: list[Words] = [
            [Span(first, address=address_of(point))],
            *others,
            figure_text(measure, point.odds),
        ]
        if point.odds.runs:
            return [*cells, _interval(tuning.figure(point), measure.kind == "chance"), f"{point.odds.runs:,}"]
        return [*cells, *[point.odds.method, ""] * is_sampled]

    header = [
        *(axis.name for axis in tuning.axes),
        measure_name(measure),
        *["95% interval", "runs"] * is_sampled,
    ]
    return Grid([header], list(map(row, shown)), "<" * len(tuning.axes) + ">", len(tuning.axes))


def _curve(tuning: Tuning) -> Chart:
    measure, in_order = tuning.aim.measure, sorted(tuning, key=lambda point: point.values)
    marks = [mark_at(point, measure, tuning.figure(point), point.odds) for point in in_order]
    level = [Mark(end.x, float(tuning.aim.figure.value)) for end in (marks[0], marks[-1])]
    curves = [Curve(measure_name(measure), marks), Curve("wanted", level)]
    return Chart([Plot(title_of(measure), tuning.axes[0].name, curves, measure.kind == "chance")])


def _small_print(tuning: Tuning) -> Iterator[Note]:
    yield methods(tuning.answers, "those with runs")
    if tuning.was_stopped:
        yield Note(
            f"The search was stopped by Ctrl-C, after {tuning.tried:,} of {tuning.settings:,} settings."
        )
    elif tuning.tried < tuning.settings:
        yield Note(
            f"{tuning.tried:,} of {tuning.settings:,} settings were tried: an even spread, and then more "
            "around the nearest. Narrow the ranges to try them all."
        )
    if left_out := tuning.tried - len(tuning):
        lacking = lacking_figure(tuning.aim.measure)
        yield Note(f"{left_out:,} of the {tuning.tried:,} settings tried cannot give {lacking}")
    # A glance is too short to say how often a house rule comes into play.
    others = (replace(odds, house_rules={}, notes=()) for odds in tuning.answers[1:])
    yield from assumptions({tuning.title: [tuning.nearest.odds, *others]})
    if like := tuning.aim.like:
        yield from (note.after("The question to match: ") for note in grounds([like]))
