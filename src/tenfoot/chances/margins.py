"""One figure of an answer as text or as cells, with no more digits than its margin supports."""

import math
from collections.abc import Sequence

from tenfoot.chances.measures import MEAN, Estimate, Measure, outcomes_in, tallies_in
from tenfoot.chances.odds import Odds
from tenfoot.chances.odds_data import fraction_text, rulings_cell
from tenfoot.chances.shares import chance_text, outcome_text, tally_text
from tenfoot.document.numerals import decimal
from tenfoot.document.spreadsheet import Cell
from tenfoot.notes import Note

IN_BRACKETS = Note("A change in brackets cannot be told from noise.", "of changes")


def measure_name(measure: Measure) -> str:
    if measure.kind == "mean":
        return "mean"
    is_number = not isinstance(measure.name, bool | str)
    return f"chance of {outcome_text(measure.name)}" if is_number else outcome_text(measure.name)


def every_measure(answers: Sequence[Odds]) -> list[Measure]:
    return [
        *(Measure("chance", outcome) for outcome in outcomes_in(answers)),
        *([MEAN] if any(odds.numbers for odds in answers) else []),
        *(Measure("tally", name) for name in tallies_in(answers)),
    ]


def figure_text(measure: Measure, odds: Odds, fractions: bool = False) -> str:
    """A chance as a percentage, or a mean with no more digits than its margin supports."""
    figure = measure.of(odds)
    if figure is None:
        return tally_text(odds, str(measure.name)) if measure.kind == "tally" else "none"
    is_chance = measure.kind == "chance"
    text = chance_text(odds, measure.name) if is_chance else amount_text(figure)
    if fractions and odds.method == "exact" and figure.value.denominator > 1:
        return f"{text} ({fraction_text(figure.value.numerator, figure.value.denominator)})"
    return text


def amount_text(figure: Estimate, scale: int = 1, sign: str = "") -> str:
    """The value alone. A `scale` of 100 gives a chance in points."""
    value = float(figure.value) * scale
    if figure.sampled and figure.margin:
        return f"{value:{sign}z.{_places(figure, scale)}f}"
    if not figure.is_clear:
        return "0"
    places = 2 if scale > 1 and abs(value) >= 1 else 4
    return ("+" if sign and value > 0 else "") + decimal(value, places)


def margin_text(figure: Estimate, scale: int = 1) -> str:
    places = _places(figure, scale)
    return f"{math.ceil(figure.margin * scale * 10**places) / 10**places:.{places}f}"


def change_text(change: Estimate | None, scale: int, with_margin: bool = True) -> str:
    """Such as "+14.13 ± 0.20", in brackets if it may be noise."""
    if change is None:
        return ""
    if not change.value and not change.margin:
        return "0"
    text = amount_text(change, scale, "+")
    if change.sampled and with_margin:
        text += f" ± {margin_text(change, scale)}"
    return f"({text})" if change.sampled and not change.is_clear else text


def scale_of(measure: Measure) -> int:
    return 100 if measure.kind == "chance" else 1


def _places(figure: Estimate, scale: int) -> int:
    if scale > 1 and figure.margin > 0.0001:
        return 2
    return min(4, max(0, 1 - math.floor(math.log10(figure.margin * scale or 1))))


def figure_cells(figure: Estimate | None) -> list[Cell]:
    """For CSV: the value, and its interval unless it is exact."""
    if figure is None:
        return [None, None, None]
    return [float(figure.value), *((figure.low, figure.high) if figure.margin else (None, None))]


def method_cells(odds: Odds) -> list[Cell]:
    return [odds.method, odds.runs, odds.seed, rulings_cell(odds.rulings)]


METHOD_COLUMNS = ("method", "runs", "seed", "rulings")
