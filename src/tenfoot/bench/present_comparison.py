"""A comparison as a document: what it comes to, and each figure beside its change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tenfoot.bench.comparing import Comparison
from tenfoot.bench.verdicts import verdict
from tenfoot.chances.bands import Band, bands_of, names_of
from tenfoot.chances.grounds import assumptions, methods
from tenfoot.chances.histograms import EVERY_RESULT, example_in, histogram_chart
from tenfoot.chances.margins import (
    IN_BRACKETS,
    change_text,
    every_measure,
    figure_text,
    measure_name,
    scale_of,
)
from tenfoot.chances.measures import MEAN, Measure, chance_of, prevails_in, tallies_in
from tenfoot.chances.present_odds import outcome_bars
from tenfoot.chances.present_playtest import fates_side_by_side
from tenfoot.chances.shares import share
from tenfoot.document.blocks import Bar, Bars, BarSeries, Block, Document, Paragraph
from tenfoot.document.numerals import decimal
from tenfoot.errors import listed
from tenfoot.notes import Note

_MOST_BANDS = 24


def present_comparison(
    comparison: Comparison,
    measures: Sequence[Measure] = (),
    fractions: bool = False,
    for_players: bool = False,
) -> Document:
    """With `measures`, only those figures."""
    tried = range(1, len(comparison))
    verdicts = [Paragraph(verdict(comparison, variant, measures), "verdict") for variant in tried]
    chances = [measure for measure in measures if measure.kind == "chance"]
    # Chances share a scale, and each mean has its own.
    groups = filter(None, [chances, *([measure] for measure in measures if measure not in chances)])
    drawn = [_bars(comparison, group, fractions) for group in groups]
    figures = (
        [_bars(comparison, measures, fractions).as_grid()]
        if drawn[1:]
        else drawn or _every_figure(comparison, fractions)
    )
    compared = measures or every_measure(comparison)
    changes = (comparison.change_in(variant, each) for variant in tried for each in compared)
    is_noisy = any(change and change.sampled and not change.is_clear for change in changes)
    notes = [*[IN_BRACKETS] * is_noisy, *_small_print(comparison, for_players)]
    fates = (
        fates_side_by_side(comparison, comparison.titles) if comparison.is_playtest and not measures else ()
    )
    return Document(comparison[0].title, [*verdicts, *figures, *fates], notes, drawn=drawn)


def _every_figure(comparison: Comparison, fractions: bool) -> Iterator[Block]:
    means = [Measure("tally", name) for name in tallies_in(comparison)]
    if bands := bands_of(comparison, _MOST_BANDS):
        yield histogram_chart(comparison, comparison.titles)
        yield replace(_bands(comparison, bands, fractions).as_grid(), folded_under=EVERY_RESULT)
    if named := [*names_of(comparison), *prevails_in(comparison)]:
        yield _bars(comparison, [Measure("chance", name) for name in named], fractions)
    is_numeric = any(odds.numbers for odds in comparison)
    if means or is_numeric:
        grid = replace(
            _bars(comparison, [*[MEAN] * is_numeric, *means], fractions), caption="On average"
        ).as_grid()
        first, *rest = (
            decimal(odds.standard_deviation or 0, 2) if odds.numbers else "" for odds in comparison
        )
        spread = ["standard deviation", first, *(cell for each in rest for cell in (each, ""))]
        yield replace(grid, rows=[grid.rows[0], spread, *grid.rows[1:]]) if is_numeric else grid


def _bars(comparison: Comparison, measures: Sequence[Measure], fractions: bool) -> Bars:
    def bar(variant: int, measure: Measure) -> Bar:
        odds, figure = comparison[variant], measure.of(comparison[variant])
        if measure.kind == "chance":
            (drawn,) = outcome_bars(odds, [measure.name], variant=variant).bars
        else:
            drawn = Bar(
                float(figure.value) if figure else 0,
                "",
                interval=(figure.low, figure.high) if figure and figure.sampled else None,
            )
        change = change_text(comparison.change_in(variant, measure), scale_of(measure)) if variant else ""
        return drawn._replace(
            text=figure_text(measure, odds, fractions),
            details=[change] * bool(variant),
            aside=change or drawn.aside,
        )

    rows = [[bar(variant, measure) for variant in range(len(comparison))] for measure in measures]
    return _side_by_side(comparison, list(map(measure_name, measures)), rows, measures[0].kind == "chance")


def _bands(comparison: Comparison, bands: Sequence[Band], fractions: bool) -> Bars:
    def row(band: Band) -> Iterator[Bar]:
        first = chance_of(comparison[0], band.weights[0])
        for variant, (odds, weight) in enumerate(zip(comparison, band.weights, strict=True)):
            text = (
                figure_text(Measure("chance", band.low), odds, fractions)
                if band.low == band.high
                else share(odds, weight)
            )
            change = [change_text(chance_of(odds, weight) - first, 100)] if variant else []
            yield Bar(weight / odds.total, text, change, example=example_in(band, odds, variant))

    return _side_by_side(
        comparison, [band.label for band in bands], [list(row(band)) for band in bands], True
    )


def _side_by_side(
    comparison: Comparison, labels: Sequence[str], rows: Sequence[Sequence[Bar]], are_chances: bool
) -> Bars:
    series = [
        BarSeries(title, [row[n] for row in rows], ["change"] * bool(n))
        for n, title in enumerate(comparison.titles)
    ]
    return Bars(labels, series, are_chances=are_chances, against_the_first=True)


def _small_print(comparison: Comparison, for_players: bool) -> list[Note]:
    variants = dict(zip(comparison.titles, comparison, strict=True))
    sampled = [title for title, odds in variants.items() if odds.runs]
    tried = {book for variant in comparison.came_into_play for book in comparison[variant].house_rules}
    unsaid = tried - set(comparison[0].house_rules)
    return [
        methods(comparison, listed(sampled)),
        Note(
            "Changes in chance are in percentage points" + (", and ± is a 95% interval." if sampled else ".")
        ),
        *assumptions(
            {title: [odds] for title, odds in variants.items()}, unsaid, for_players, has_verdicts=True
        ),
    ]
