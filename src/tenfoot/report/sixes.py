"""Charts for rolling any die from d6s, as grids of text and on one page."""

import math
from collections.abc import Sequence
from itertools import product

from tenfoot.dice.sixes import Chart, ChartRoll, Stage
from tenfoot.errors import TenfootError
from tenfoot.report.wording import aligned, decimal, wrapped

_MOST_COLUMNS = 10
_MOST_PAGE_LINES = 110
_ORDINALS = ("1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 15)))


def charts_text(charts: Sequence[Chart]) -> str:
    return "\n\n\n".join("\n".join(_chart_lines(chart)) for chart in charts)


def charts_page(charts: Sequence[Chart]) -> bytes:
    """A PDF of one page, which fits A4 and US Letter alike."""
    from tenfoot.report.charts import new_figure, saved

    text = charts_text(charts)
    lines = text.count("\n") + 1
    if lines > _MOST_PAGE_LINES:
        raise TenfootError("That is too much for one page. Print fewer dice, or smaller ones.")
    figure = new_figure("", height=11, width=8.27)
    points = min(10.5, 720 / (lines * 1.25))
    figure.text(0.08, 0.955, text, family="monospace", fontsize=points, linespacing=1.25, va="top")
    return saved(figure, "pdf")


def chart_roll_text(rolled: ChartRoll) -> str:
    """Such as `d20 from d6s [(5r) 2 4] = 9`, where the 5 was rolled again."""
    shown = [each for *again, last in rolled.throws for each in (*(f"({faces}r)" for faces in again), last)]
    return f"d{rolled.sides} from d6s [{' '.join(shown)}] = {rolled.result}"


def _chart_lines(chart: Chart) -> list[str]:
    rolls = list(zip(_ORDINALS, chart.stages, strict=False))
    split = next(n for n in range(1, len(rolls) + 1) if _results(chart.stages[n:]) <= _MOST_COLUMNS)
    down, across = rolls[:split], rolls[split:]
    columns = list(product(*(map(_span, stage.bands) for _, stage in across)))
    margin = [""] * (len(down) - 1)
    grid = [
        [*margin, f"{name} roll", "|", *(each[n] for each in columns)] for n, (name, _) in enumerate(across)
    ]
    grid.append([*(f"{name} roll" for name, _ in down), "|", *["Result"] * (not across)])
    for row, labels in enumerate(product(*(map(_span, stage.bands) for _, stage in down))):
        grid.append([*labels, "|", *(str(row * len(columns) + n + 1) for n in range(len(columns)))])
    table = aligned(grid, ">")
    rule = "-" * table[0].index("|") + "+"
    table.insert(len(across) or 1, rule.ljust(max(map(len, table)), "-"))

    heading = (
        f"d{chart.sides} from d6s: exactly fair, and takes {decimal(chart.mean_rolls, 2)} d6 on average."
    )
    return [heading, *wrapped(" ".join(_advice(name, stage) for name, stage in rolls)), "", *table]


def _results(stages: Sequence[Stage]) -> int:
    return math.prod(stage.sides for stage in stages)


def _advice(name: str, stage: Stage) -> str:
    several = f"The {name} roll is {stage.dice}d6, read in order as digits. " if stage.dice > 1 else ""
    return several + (f"Repeat the {name} roll on {_span(stage.left_over)}." if stage.left_over else "")


def _span(band: tuple[str, str]) -> str:
    return "-".join(dict.fromkeys(band))
