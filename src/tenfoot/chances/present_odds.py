"""Odds as a document: one answer with its bars, or several side by side."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from tenfoot.chances.bands import Band, bands_of, names_of, numbers_of, running
from tenfoot.chances.grounds import grounds
from tenfoot.chances.histograms import EVERY_RESULT, example_in, histogram_chart, summaries, summary
from tenfoot.chances.margins import figure_text
from tenfoot.chances.measures import MEAN, Measure, prevails_in, tallies_in
from tenfoot.chances.odds import Odds, Outcome
from tenfoot.chances.odds_data import fraction_text
from tenfoot.chances.one_die import each_on_one_die, on_one_die, success_of
from tenfoot.chances.shares import (
    chance_text,
    interval,
    outcome_label,
    outcome_text,
    prevails_text,
    share,
    tally_text,
)
from tenfoot.document.blocks import (
    Bar,
    Bars,
    BarSeries,
    Block,
    Document,
    Grid,
    Heading,
    Paragraph,
    Span,
    Words,
)
from tenfoot.document.escaping import one_line
from tenfoot.document.numerals import decimal, one_in

_MOST_ROWS = 60
_MOST_ROWS_FOR_PLAYERS = 21
_WIDEST_NAME = 18


def present_odds(answers: Sequence[Odds], fractions: bool = False) -> Document:
    """Answers of a kind stand side by side. `fractions` adds exact fractions."""
    if len(answers) == 1:
        (odds,) = answers
        reading = [Paragraph(odds.reading)] if odds.reading else []
        return Document(odds.title, list(_alone(odds, fractions)), grounds(answers), reading)
    names = [one_line(odds.title) for odds in answers]
    title = (
        " against ".join(names)
        if len(names) < 4 and max(map(len, names)) <= _WIDEST_NAME
        else "Odds side by side"
    )
    if max(map(len, names)) > _WIDEST_NAME or len(set(names)) < len(names):
        names = [f"#{n}" for n in range(1, len(answers) + 1)]
    kinds: dict[str, dict[str, Odds]] = {}
    key = []
    for name, odds in zip(names, answers, strict=True):
        kinds.setdefault(
            "numbers" if numbers_of(odds) else "test" if success_of(odds) is True else "names", {}
        )[name] = odds
        key += (
            [Paragraph(": ".join(said), "entry")]
            if len(said := dict.fromkeys(filter(None, (name, odds.title, odds.reading)))) > 1
            else []
        )
    body: list[Block] = []
    for alike in kinds.values():
        (name, odds), *others = alike.items()
        body += (
            _side_by_side(list(alike.values()), list(alike), fractions)
            if others
            else (Heading(name), *_alone(odds, fractions))
        )
    return Document(title, body, grounds(answers, names), key)


def odds_for_players(odds: Odds) -> Document:
    """Brief enough for a column of a handout."""
    body: list[Block] = []
    if bands := bands_of([odds], _MOST_ROWS_FOR_PLAYERS):
        body.append(_histogram(odds, bands, ("Chance", "At least"), fractions=False))
    elif list(odds.weights) != ["done"]:
        bars = [bar._replace(details=bar.details[1:]) for bar in outcome_bars(odds, names_of([odds])).bars]
        grid = Bars([outcome_label(odds, name) for name in names_of([odds])], [BarSeries("", bars)]).as_grid()
        body.append(
            replace(grid, header=[["Result", "Chance", *_detail_heading(odds, False)]], sides="<>", keys=0)
        )
    means = {"result": MEAN} if odds.mean is not None else {}
    means |= {name: Measure("tally", name) for name in odds.tally_names}
    if means:
        averages = "; ".join(f"{name}\u00a0{_rough_mean(measure, odds)}" for name, measure in means.items())
        body.append(Paragraph([Span("On average: ", italic=True), Span(f"{averages}.")], "entry"))
    reading = [Paragraph(odds.reading)] if odds.reading else []
    return Document(odds.title, body, grounds([odds], for_players=True), reading)


def _rough_mean(measure: Measure, odds: Odds) -> str:
    found = measure.of(odds)
    if found is None:
        return figure_text(measure, odds)
    if found.sampled:
        # Two places are enough for a player. The margin is rounded up, so that it still covers the truth.
        margin = math.ceil(100 * (found.margin + abs(found.value - round(found.value, 2)))) / 100
        return f"{float(round(found.value, 2)):,.2f}\u00a0±\u00a0{margin:,.2f}"
    return "under 0.01" if found.is_clear and 0 < found.value < 0.005 else decimal(round(found.value, 2))


def outcome_bars(
    odds: Odds, outcomes: Sequence[Outcome], fractions: bool = False, variant: int = 0
) -> BarSeries:
    def bar(outcome: Outcome) -> Bar:
        weight = odds.weight(outcome)
        once = "" if odds.undecided(outcome) else one_in(odds.chance(outcome))
        detail = _detail(odds, weight, fractions, outcome)
        is_short = odds.method == "exact" and once and odds.total < 10**7
        aside = detail[0] if odds.runs else fraction_text(weight, odds.total) if is_short else once
        example = f"{variant}:{outcome_text(outcome)}" if odds.in_words and outcome in odds.weights else ""
        within = odds.interval(outcome) if odds.runs else None
        return Bar(
            weight / odds.total or 1e-9 * bool(weight),
            chance_text(odds, outcome),
            [once, *detail],
            aside,
            within,
            example,
        )

    return BarSeries(odds.title, list(map(bar, outcomes)))


def _alone(odds: Odds, fractions: bool) -> Iterator[Block]:
    if bands := bands_of([odds], _MOST_ROWS):
        yield histogram_chart([odds], [odds.title])
        yield replace(
            _histogram(odds, bands, ("Exactly", "At least", "At most"), fractions), folded_under=EVERY_RESULT
        )
        yield from summary(odds, fractions)
    else:
        names = names_of([odds])
        yield Bars([outcome_label(odds, name) for name in names], [outcome_bars(odds, names, fractions)])
        yield from [Paragraph(prevails_text(odds))] if prevails_in([odds]) else []
    if (success := success_of(odds)) is not None:
        yield on_one_die(odds, success)
    if odds.tally_names:
        yield Grid(
            [], [[name, tally_text(odds, name)] for name in odds.tally_names], "<", caption="On average"
        )


def _histogram(odds: Odds, bands: Sequence[Band], columns: Sequence[str], fractions: bool) -> Grid:
    """`columns` heads so many of exactly, at least and at most. The last of them is followed by the odds."""
    detail = _detail_heading(odds, fractions) or ["Odds"] * (len(columns) == 3)

    def last(weight: int, outcome: Outcome | None = None) -> list[str]:
        return (_detail(odds, weight, fractions, outcome) or [one_in(Fraction(weight, odds.total))])[
            : len(detail)
        ]

    weights = [band.weights[0] for band in bands]
    rows: list[list[Words]] = [
        [
            band.label,
            [Span(share(odds, each[0]), example=example_in(band, odds, 0))],
            *(share(odds, w) for w in each[1 : len(columns)]),
            *last(each[0]),
        ]
        for band, each in zip(bands, running(weights), strict=True)
    ]
    for name in names_of([odds]):
        weights.append(weight := odds.weights.get(name, 0))
        rows.append(
            [
                outcome_label(odds, name),
                share(odds, weight, name),
                *[""] * (len(columns) - 1),
                *last(weight, name),
            ]
        )
    heaviest = max(weights)
    bars = [weight and max(weight / heaviest, 1e-9) for weight in weights]
    return Grid([["Result", *columns, *detail]], rows, ">" * (1 + len(columns)) + "<", bars=bars)


def _detail_heading(odds: Odds, fractions: bool) -> list[str]:
    return ["95% interval" if odds.runs else "Fraction"] * len(_detail(odds, 0, fractions))


def _detail(odds: Odds, weight: int, fractions: bool, outcome: Outcome | None = None) -> list[str]:
    """The cell that says how well a chance is known: a sample's interval, or the exact fraction."""
    if odds.method == "sampled":
        return [interval(odds, weight, outcome)]
    return [fraction_text(weight, odds.total)] if fractions and odds.method == "exact" else []


def _side_by_side(answers: Sequence[Odds], names: Sequence[str], fractions: bool) -> Iterator[Block]:
    outcomes = names_of(answers)
    if bands := bands_of(answers, _MOST_ROWS):
        yield histogram_chart(answers, names)
        yield _histograms(answers, names, bands, fractions)
        yield from summaries(answers, names)
    else:
        series = [
            BarSeries(
                name,
                [
                    bar._replace(details=bar.details[1:])
                    for bar in outcome_bars(odds, outcomes, fractions).bars
                ],
                _detail_heading(odds, fractions),
            )
            for name, odds in zip(names, answers, strict=True)
        ]
        yield Bars(list(map(outcome_text, outcomes)), series)
        if len(outcomes) == 2 and all(success_of(odds) is not None for odds in answers):
            yield each_on_one_die(answers, names, outcomes[0])
    if tallies := tallies_in(answers):
        rows = [
            [name, *(tally_text(odds, name) if name in odds.tally_names else "" for odds in answers)]
            for name in tallies
        ]
        yield Grid([["On average", *names]], rows, "<>", groups=[1] * len(names))


def _histograms(
    answers: Sequence[Odds], names: Sequence[str], bands: Sequence[Band], fractions: bool
) -> Grid:
    outcomes = names_of(answers)
    rows = [[""], ["Result"], *([band.label] for band in bands), *([outcome_text(each)] for each in outcomes)]
    groups = []
    for n, (name, odds) in enumerate(zip(names, answers, strict=True)):
        detail = _detail_heading(odds, fractions)
        cells = [[name, *[""] * len(detail), ""], ["Exactly", *detail, "At least"]]
        for weight, at_least, _ in running([band.weights[n] for band in bands]):
            cells.append([share(odds, weight), *_detail(odds, weight, fractions), share(odds, at_least)])
        for outcome in outcomes:
            cells.append(
                [
                    share(odds, weight := odds.weight(outcome), outcome),
                    *_detail(odds, weight, fractions, outcome),
                    "",
                ]
            )
        rows = [row + more for row, more in zip(rows, cells, strict=True)]
        groups.append(len(cells[0]))
    return Grid(rows[:2], rows[2:], ">", groups=groups, folded_under=EVERY_RESULT)
