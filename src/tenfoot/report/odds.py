"""Odds as text for an 80-column terminal: one answer with its bars, or several side by side."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate

from rich.cells import cell_len

from tenfoot.questions.conversions import success_of
from tenfoot.questions.measures import prevails_in
from tenfoot.questions.odds import Odds, Outcome
from tenfoot.report.bands import Band, bands_of, names_of, numbers_of
from tenfoot.report.equivalents import equivalents, equivalents_table
from tenfoot.report.figures import fraction_text
from tenfoot.report.markup import one_line
from tenfoot.report.wording import (
    LONGEST_BAR,
    WIDTH,
    aligned,
    bar,
    caveats_apart,
    decimal,
    interval,
    mean_text,
    one_in,
    outcome_label,
    outcome_text,
    prevails_text,
    share,
    small_print,
    tally_text,
    wrapped,
)

_MOST_ROWS = 60
_SHORTEST_BAR = 8
_WIDEST_LABEL = 32
_WIDEST_NAME = 18
_PERCENTILES = {5: "5th", 25: "25th", 50: "Median", 75: "75th", 95: "95th"}

Lines = list[str]
Rows = list[list[str]]


def odds_text(answers: Sequence[Odds], fractions: bool = False) -> str:
    """The report for some answers. Those of a kind stand side by side. `fractions` adds exact fractions."""
    kinds: dict[str, list[Odds]] = {}
    for odds in answers:
        kind = "numbers" if numbers_of(odds) else "test" if success_of(odds) is True else "names"
        kinds.setdefault(kind, []).append(odds)
    blocks = [
        block
        for alike in kinds.values()
        for block in (_alone(alike[0], fractions) if len(alike) == 1 else _side_by_side(alike, fractions))
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block)


def _alone(odds: Odds, fractions: bool) -> Iterator[Lines]:
    caveats, grounds = _grounds([odds], [""])
    yield wrapped(odds.question) + wrapped(odds.reading) + caveats
    if bands := bands_of([odds], _MOST_ROWS):
        yield _histogram(odds, bands, fractions)
        yield _summary(odds, fractions)
    else:
        yield _named_outcomes(odds, fractions)
        yield wrapped(prevails_text(odds)) if prevails_in([odds]) else []
    if (success := success_of(odds)) is not None:
        yield equivalents(odds, success)
    if odds.tally_names:
        yield [
            "On average:",
            *aligned(([f"  {one_line(n)}", tally_text(odds, n)] for n in odds.tally_names), "<"),
        ]
    yield grounds


def _named_outcomes(odds: Odds, fractions: bool) -> Lines:
    names = names_of([odds])
    weights = [odds.weights.get(name, 0) for name in names]
    rows = [
        [
            outcome_label(odds, name),
            share(odds, weight, name),
            "" if odds.undecided(name) else one_in(odds.chance(name)),
            *_detail(odds, weight, fractions, name),
        ]
        for name, weight in zip(names, weights, strict=True)
    ]
    return _with_bars(rows, weights, "<><")


def _histogram(odds: Odds, bands: Sequence[Band], fractions: bool) -> Lines:
    weights = [band.weights[0] for band in bands]
    detail = ["95% interval"] if odds.method == "sampled" else ["Fraction"] * len(_detail(odds, 0, fractions))
    rows = [["Result", "Exactly", "At least", "At most", *(detail or ["Odds"])]]
    for band, weight, up_to in zip(bands, weights, accumulate(weights), strict=True):
        chances = [share(odds, each) for each in (weight, sum(weights) - up_to + weight, up_to)]
        rows.append([band.label, *chances, *(_detail(odds, weight, fractions) or [_odds_of(odds, weight)])])
    for name in names_of([odds]):
        weights.append(weight := odds.weights.get(name, 0))
        last = _detail(odds, weight, fractions, name) or [_odds_of(odds, weight)]
        rows.append([outcome_label(odds, name), share(odds, weight, name), "", "", *last])
    return _with_bars(rows, [0, *weights], ">>>><")


def _odds_of(odds: Odds, weight: int) -> str:
    return one_in(Fraction(weight, odds.total))


def _detail(odds: Odds, weight: int, fractions: bool, outcome: Outcome | None = None) -> list[str]:
    """The cell that says how well a chance is known: a sample's interval, or the exact fraction."""
    if odds.method == "sampled":
        return [interval(odds, weight, outcome)]
    return [fraction_text(weight, odds.total)] if fractions and odds.method == "exact" else []


def _with_bars(rows: Rows, weights: Sequence[int], sides: str) -> Lines:
    """A table with a bar after each row. A long label runs on below its figures."""
    figures = max(map(cell_len, aligned((row[1:] for row in rows), sides[1:])), default=0)
    room = max(_WIDEST_NAME, WIDTH - figures - _SHORTEST_BAR - 4)
    table, filled, heaviest = [], [], max(weights, default=0) or 1
    for row, weight in zip(rows, weights, strict=True):
        table += (lines := _run_on(row, room))
        filled += [weight and max(weight / heaviest, 1e-9), *[0] * (len(lines) - 1)]
    text = aligned(table, sides)
    edge = max(map(cell_len, text), default=0) + 2
    width = min(LONGEST_BAR, WIDTH - edge)
    if width < 1:
        return text
    return [
        (line + " " * (edge - cell_len(line)) + bar(part, width)).rstrip()
        for line, part in zip(text, filled, strict=True)
    ]


def _run_on(row: Sequence[str], room: int) -> Rows:
    first, *rest = wrapped(row[0], "  ", room) or [""]
    return [[first, *row[1:]], *([line] for line in rest)]


def _summary(odds: Odds, fractions: bool) -> Lines:
    if odds.mean is None:
        return []
    mean = mean_text(odds)
    if fractions and odds.method == "exact" and odds.mean.denominator > 1:
        mean += f" ({fraction_text(odds.mean.numerator, odds.mean.denominator)})"
    least, most = outcome_text(min(odds.numbers)), outcome_text(max(odds.numbers))
    reach = {"exact": f", from {least} to {most}", "sampled": f", seen from {least} to {most}", "bounded": ""}
    spread = decimal(odds.standard_deviation or 0)
    marks = ", ".join(f"{name.lower()} {_percentile(odds, part)}" for part, name in _PERCENTILES.items())
    return [
        *wrapped(f"Mean {mean}, standard deviation {spread}{reach[odds.method]}.", "  "),
        *wrapped(f"Percentiles: {marks}.", "  "),
    ]


def _percentile(odds: Odds, part: int) -> str:
    number = odds.percentile(part)
    return "" if number is None else outcome_text(number)


def _side_by_side(answers: Sequence[Odds], fractions: bool) -> Iterator[Lines]:
    names = [one_line(odds.question) for odds in answers]
    if max(map(cell_len, names)) > _WIDEST_NAME or len(set(names)) < len(names):
        names = [f"#{n}" for n in range(1, len(answers) + 1)]
    yield [line for name, odds in zip(names, answers, strict=True) for line in _key(name, odds)]
    caveats, grounds = _grounds(answers, names)
    yield caveats

    outcomes = names_of(answers)
    if bands := bands_of(answers, _MOST_ROWS):
        labels = ["", "Result", *(band.label for band in bands), *map(outcome_text, outcomes)]
        columns = [_number_columns(odds, n, bands, outcomes, fractions) for n, odds in enumerate(answers)]
        yield from _in_panels(
            labels, [[[name], *rows] for name, rows in zip(names, columns, strict=True)], ">"
        )
        yield from _summaries(answers, names)
    elif outcomes != [True, False] or any(_detail(odds, 0, fractions) for odds in answers):
        labels = ["", *map(outcome_text, outcomes)]
        columns = [
            [
                [name],
                *(_cells(odds, odds.weights.get(outcome, 0), fractions, outcome) for outcome in outcomes),
            ]
            for name, odds in zip(names, answers, strict=True)
        ]
        yield from _in_panels(labels, columns, "<>")
    if not bands and len(outcomes) == 2 and all(success_of(odds) is not None for odds in answers):
        yield equivalents_table(answers, names, outcomes[0])

    if tallies := list(dict.fromkeys(name for odds in answers for name in odds.tally_names)):
        columns = [
            [[name], *([tally_text(odds, tally) if tally in odds.tally_names else ""] for tally in tallies)]
            for name, odds in zip(names, answers, strict=True)
        ]
        yield from _in_panels(["On average", *map(one_line, tallies)], columns, "<>")
    yield grounds


def _key(name: str, odds: Odds) -> Lines:
    if name == one_line(odds.question):
        return wrapped(f"{name}: {odds.reading}", "  ") if odds.reading else []
    return wrapped(f"{name}: {odds.question}{': ' if odds.reading else ''}{odds.reading}", "  ")


def _cells(odds: Odds, weight: int, fractions: bool, outcome: Outcome | None = None) -> list[str]:
    return [share(odds, weight, outcome), *_detail(odds, weight, fractions, outcome)]


def _number_columns(
    odds: Odds, n: int, bands: Sequence[Band], names: Sequence[Outcome], fractions: bool
) -> Rows:
    weights = [band.weights[n] for band in bands]
    detail = ["95% interval" if odds.method == "sampled" else "Fraction"] * len(_detail(odds, 0, fractions))
    rows = [["Exactly", *detail, "At least"]]
    for weight, up_to in zip(weights, accumulate(weights), strict=True):
        rows.append([*_cells(odds, weight, fractions), share(odds, sum(weights) - up_to + weight)])
    return rows + [_cells(odds, odds.weights.get(name, 0), fractions, name) for name in names]


def _summaries(answers: Sequence[Odds], names: Sequence[str]) -> Iterator[Lines]:
    columns = [
        [[name], [mean_text(odds)], [decimal(odds.standard_deviation)]]
        + [[_percentile(odds, part)] for part in _PERCENTILES]
        for name, odds in zip(names, answers, strict=True)
        if odds.standard_deviation is not None
    ]
    marks = (name if part == 50 else f"{name} percentile" for part, name in _PERCENTILES.items())
    return _in_panels(["", "Mean", "Standard deviation", *marks], columns, "<>")


def _in_panels(labels: Sequence[str], answers: Sequence[Rows], sides: str) -> Iterator[Lines]:
    """Each answer's cells, under its name and beside the labels, in as many tables as the width needs."""
    columns = [_under_heading(rows) for rows in answers]

    def table(shown: Sequence[Lines]) -> Lines:
        rows = zip(labels, *shown, strict=True)
        return aligned((line for row in rows for line in _run_on(row, _WIDEST_LABEL)), sides)

    start = 0
    for stop in range(1, len(columns) + 1):
        if stop == len(columns) or max(map(cell_len, table(columns[start : stop + 1]))) > WIDTH:
            yield table(columns[start:stop])
            start = stop


def _under_heading(rows: Rows) -> Lines:
    """One answer's cells as a single column of even width."""
    (heading,), *cells = rows
    lines = aligned(cells, ">")
    width = max(map(cell_len, lines), default=0)
    return [f" {heading}", *(f" {line}{' ' * (width - cell_len(line))}" for line in lines)]


def _grounds(answers: Sequence[Odds], names: Sequence[str]) -> tuple[Lines, Lines]:
    """What stands under the heading, and the small print."""
    caveats, rest = (
        [line for said in part for line in wrapped(said, "  ")]
        for part in caveats_apart(small_print(answers, names))
    )
    return caveats, rest
