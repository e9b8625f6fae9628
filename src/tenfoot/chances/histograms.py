"""Numeric outcomes as plots and tables, for one answer or several."""

from collections.abc import Sequence
from itertools import pairwise

from tenfoot.chances.bands import Band, bands_of, numbers_of, running
from tenfoot.chances.odds import Odds
from tenfoot.chances.odds_data import fraction_text
from tenfoot.chances.shares import mean_text, outcome_text, share
from tenfoot.document.blocks import Block, Chart, Grid, Paragraph, Span, Together
from tenfoot.document.numerals import decimal
from tenfoot.document.plots import Curve, Mark, Plot

_MOST_PLOTTED = 120
_PERCENTILES = {5: "5th", 25: "25th", 50: "Median", 75: "75th", 95: "95th"}
EVERY_RESULT = "The chance of every result"


def histogram_chart(answers: Sequence[Odds], names: Sequence[str], across: str = "Result") -> Chart:
    bands = bands_of(answers, _MOST_PLOTTED)
    is_grouped = any(band.low != band.high and not band.is_tail for band in bands)
    curves: dict[str, list[Curve]] = {"Exactly": [], "At least": [], "At most": []}
    for n, (name, odds) in enumerate(zip(names, answers, strict=True)):
        rows = zip(bands, running([band.weights[n] for band in bands]), strict=True)
        drawn = [(band, weights) for band, weights in rows if weights[0] and not band.is_tail]
        mean = mean_text(odds)
        for at, (view, own) in enumerate(curves.items()):
            marks = [_mark(view, band, odds, weights[at]) for band, weights in drawn]
            shows_gaps = not at and len(answers) > 1 and not is_grouped
            own.append(
                Curve(
                    f"{name} (mean {mean})" if mean else name, _through_gaps(marks) if shows_gaps else marks
                )
            )
    across += ", in bands" * is_grouped
    plots = [
        Plot(view, across, own, as_bars=view == "Exactly" and len(own) == 1) for view, own in curves.items()
    ]
    return Chart(plots)


def _mark(view: str, band: Band, odds: Odds, weight: int) -> Mark:
    end = {"At least": band.low, "At most": band.high}.get(view)
    what = band.label if end is None else f"{view} {outcome_text(end)}"
    x = float(band.low + band.high) / 2 if end is None else float(end)
    return Mark(x, weight / odds.total, f"{what}: {share(odds, weight)}")


def _through_gaps(marks: list[Mark]) -> list[Mark]:
    """A line must come down to nothing at a result that cannot happen, such as 6 on an exploding d6."""
    step = min((right.x - left.x for left, right in pairwise(marks)), default=0)
    gaps = [(left.x, right.x) for left, right in pairwise(marks) if right.x - left.x > 1.99 * step]
    return sorted({*marks, *(Mark(x, 0) for low, high in gaps for x in (low + step, high - step))})


def example_in(band: Band, odds: Odds, variant: int) -> str:
    """Of the likeliest number in the band, if it has any."""
    numbers = (
        {n: weight for n, weight in numbers_of(odds).items() if band.low <= n <= band.high}
        if odds.in_words
        else {}
    )
    return f"{variant}:{max(numbers, key=numbers.__getitem__)}" if numbers else ""


def summary(odds: Odds, fractions: bool) -> list[Block]:
    if odds.mean is None:
        return []
    mean = mean_text(odds)
    if fractions and odds.method == "exact" and odds.mean.denominator > 1:
        mean += f" ({fraction_text(odds.mean.numerator, odds.mean.denominator)})"
    least, most = outcome_text(min(odds.numbers)), outcome_text(max(odds.numbers))
    reach = {"exact": f", from {least} to {most}", "sampled": f", seen from {least} to {most}", "bounded": ""}
    spread = f", standard deviation {decimal(odds.standard_deviation or 0)}{reach[odds.method]}."
    marks = ", ".join(f"{name.lower()} {_percentile(odds, part)}" for part, name in _PERCENTILES.items())
    lines = [Span(f"Mean {mean}", bold=True), Span(spread)], f"Percentiles: {marks}."
    return [Together([Paragraph(line, "entry") for line in lines])]


def summaries(answers: Sequence[Odds], names: Sequence[str]) -> list[Block]:
    labels = [
        "Mean",
        "Standard deviation",
        *(name if part == 50 else f"{name} percentile" for part, name in _PERCENTILES.items()),
    ]
    columns = {
        name: [
            mean_text(odds),
            decimal(odds.standard_deviation),
            *(_percentile(odds, part) for part in _PERCENTILES),
        ]
        for name, odds in zip(names, answers, strict=True)
        if odds.standard_deviation is not None
    }
    rows = list(zip(labels, *columns.values(), strict=True))
    return [Grid([["", *columns]], rows, "<>", groups=[1] * len(columns))] if columns else []


def _percentile(odds: Odds, part: int) -> str:
    number = odds.percentile(part)
    return "" if number is None else outcome_text(number)
