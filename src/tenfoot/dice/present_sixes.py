"""Charts for rolling any die from d6s."""

import math
from collections.abc import Sequence
from itertools import product

from tenfoot.dice.sixes import Chart, ChartRoll, Stage
from tenfoot.document.blocks import Document, Grid, Heading, Paragraph, Result, Results, Together, small_print
from tenfoot.document.numerals import decimal

_MOST_COLUMNS = 10
_ORDINALS = ("1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 15)))


def present_charts(charts: Sequence[Chart]) -> Document:
    return Document("", list(map(chart_blocks, charts)))


def present_chart_rolls(rolls: Sequence[ChartRoll], seed: int) -> Document:
    results = Results([Result(_thrown(rolled), str(rolled.result)) for rolled in rolls])
    return Document("", [Together([results, Paragraph(f"Seed {seed}.", "small")])])


def chart_blocks(chart: Chart, anchor: str = "") -> Together:
    """How to read the rolls and when to repeat them, under the chart itself."""
    advice = " ".join(map(_advice, _ORDINALS, chart.stages))
    advice += f" It is exactly fair, and takes {decimal(chart.mean_rolls, 2)} d6 on average."
    return Together(
        [
            Heading(f"d{chart.sides} from d6s", 2, anchor),
            chart_grid(chart),
            small_print(" ".join(advice.split())),
        ]
    )


def _thrown(rolled: ChartRoll) -> str:
    """Such as `d20 from d6s [(5r) 2 4] = 9`, where the 5 was rolled again."""
    shown = [each for *again, last in rolled.throws for each in (*(f"({faces}r)" for faces in again), last)]
    return f"d{rolled.sides} from d6s [{' '.join(shown)}] = {rolled.result}"


def chart_grid(chart: Chart) -> Grid:
    rolls = list(zip(_ORDINALS, chart.stages, strict=False))
    split = next(n for n in range(1, len(rolls) + 1) if _results(chart.stages[n:]) <= _MOST_COLUMNS)
    down, across = rolls[:split], rolls[split:]
    columns = list(product(*(map(_span, stage.bands) for _, stage in across)))
    margin = [""] * (len(down) - 1)
    header = [[*margin, f"{name} roll", *(each[n] for each in columns)] for n, (name, _) in enumerate(across)]
    header.append([*(f"{name} roll" for name, _ in down), *([""] * len(columns) if across else ["Result"])])
    rows = [
        [*labels, *(str(row * len(columns) + n + 1) for n in range(len(columns)))]
        for row, labels in enumerate(product(*(map(_span, stage.bands) for _, stage in down)))
    ]
    return Grid(header, rows, "^", split, is_square=True)


def _results(stages: Sequence[Stage]) -> int:
    return math.prod(stage.sides for stage in stages)


def _advice(name: str, stage: Stage) -> str:
    several = f"The {name} roll is {stage.dice}d6, read in order as digits. " if stage.dice > 1 else ""
    return several + (f"Repeat the {name} roll on {_span(stage.left_over)}." if stage.left_over else "")


def _span(band: tuple[str, str]) -> str:
    return "–".join(dict.fromkeys(band))
