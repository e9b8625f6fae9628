"""A comparison as text, JSON and CSV."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from tenfoot.errors import listed
from tenfoot.questions.comparing import Comparison
from tenfoot.questions.measures import (
    MEAN,
    Estimate,
    Measure,
    chance_of,
    outcomes_in,
    prevails_in,
    tallies_in,
)
from tenfoot.questions.odds import Odds
from tenfoot.report.bands import bands_of
from tenfoot.report.estimates import (
    IN_BRACKETS,
    METHOD_COLUMNS,
    Lines,
    as_lines,
    assumptions_in_brief,
    change_text,
    every_measure,
    figure_cells,
    figure_text,
    in_panels,
    measure_name,
    method_cells,
    methods_in_brief,
    paragraphs,
    scale_of,
)
from tenfoot.report.figures import Cell, csv_text, json_outcome, odds_json
from tenfoot.report.markup import one_line
from tenfoot.report.verdicts import verdict
from tenfoot.report.wording import caveats_apart, decimal, share, wrapped

_MOST_BANDS = 24


class Row(NamedTuple):
    """One figure across the variants. The first variant's change is blank."""

    label: str
    figures: list[str]
    changes: list[str]


def comparison_text(comparison: Comparison, fractions: bool = False, measures: Sequence[Measure] = ()) -> str:
    """With `measures`, only those figures."""
    rows = comparison_rows(comparison, fractions, measures)
    bracketed = any(change.startswith("(") for row in rows for change in row.changes)
    caveats, said = caveats_apart(comparison_small_print(comparison))
    return paragraphs(
        [
            wrapped(comparison[0].question, "  ") + as_lines(caveats),
            *_tables(comparison.names, rows),
            *(wrapped(verdict(comparison, variant)) for variant in range(1, len(comparison))),
            as_lines([*[IN_BRACKETS] * bracketed, *said]),
        ]
    )


def comparison_rows(
    comparison: Comparison, fractions: bool = False, measures: Sequence[Measure] = ()
) -> list[Row]:
    """Outcomes, then means and tallies under a heading, which is a row of blanks."""

    def row(measure: Measure) -> Row:
        changes = (comparison.change_in(variant, measure) for variant in range(1, len(comparison)))
        return Row(
            measure_name(measure),
            [figure_text(measure, odds, fractions) for odds in comparison],
            ["", *(change_text(change, scale_of(measure)) for change in changes)],
        )

    def heading(label: str) -> list[Row]:
        return [Row(text, [""] * len(comparison), [""] * len(comparison)) for text in ("", label)]

    if measures:
        return [row(measure) for measure in measures]
    rows = [*_band_rows(comparison, row)]
    rows += (row(Measure("chance", name)) for name in outcomes_in(comparison) if isinstance(name, bool | str))
    rows += (row(Measure("chance", name)) for name in prevails_in(comparison))
    means = [row(Measure("tally", name)) for name in tallies_in(comparison)]
    if any(odds.numbers for odds in comparison):
        deviations = [decimal(odds.standard_deviation or 0, 2) if odds.numbers else "" for odds in comparison]
        means[:0] = [row(MEAN), Row("standard deviation", deviations, [""] * len(comparison))]
    return rows + (heading("On average") + means if means else [])


def comparison_small_print(comparison: Comparison) -> list[str]:
    sampled = [name for name, odds in zip(comparison.names, comparison, strict=True) if odds.runs]
    told = [book for variant in comparison.came_into_play for book in comparison[variant].house_rules]
    return [
        *methods_in_brief(comparison, listed(sampled)),
        "Changes in chance are in percentage points" + (", and ± is a 95% interval." if sampled else "."),
        *assumptions_in_brief(
            {name: [odds] for name, odds in zip(comparison.names, comparison, strict=True)},
            unsaid=set(told) - set(comparison[0].house_rules),
        ),
    ]


def _band_rows(comparison: Comparison, row: Callable[[Measure], Row]) -> Iterator[Row]:
    for band in bands_of(comparison, _MOST_BANDS):
        if band.low == band.high:
            yield row(Measure("chance", band.low))._replace(label=band.label)
            continue
        first, *others = map(chance_of, comparison, band.weights)
        changes = ["", *(change_text(other - first, 100) for other in others)]
        yield Row(band.label, list(map(share, comparison, band.weights)), changes)


def _tables(names: Sequence[str], rows: Sequence[Row]) -> Iterator[Lines]:
    def figures(variant: int) -> list[str]:
        return [one_line(names[variant]), *(row.figures[variant] for row in rows)]

    tried = [[figures(n), ["change", *(row.changes[n] for row in rows)]] for n in range(1, len(names))]
    return in_panels([["", *(row.label for row in rows)], figures(0)], tried)


def comparison_json(comparison: Comparison) -> list[dict[str, Any]]:
    return [_variant_json(comparison, variant) for variant in range(len(comparison))]


def _variant_json(comparison: Comparison, variant: int) -> dict[str, Any]:
    odds = comparison[variant]
    answer: dict[str, Any] = odds_json(odds) | {"variant": comparison.names[variant]}
    if not variant:
        return answer
    own = dict(zip(odds.weights, answer["outcomes"], strict=True))
    answer["outcomes"] = [
        (own.get(outcome) or _absent_json(odds, outcome)) | _change_json(comparison.change(variant, outcome))
        for outcome in outcomes_in(comparison)
        if outcome in own or outcome in comparison[0].weights
    ]
    if mean := comparison.change_in(variant, MEAN):
        answer["mean_change"] = _change_json(mean)
    tallies = tallies_in([comparison[0], odds])
    changes = {name: comparison.change_in(variant, Measure("tally", name)) for name in tallies}
    if changes:
        answer["tally_changes"] = {name: change and _change_json(change) for name, change in changes.items()}
    if in_play := comparison.came_into_play.get(variant):
        answer["came_into_play"] = {"p": float(in_play.value), "low": in_play.low, "high": in_play.high}
    return answer


def _absent_json(odds: Odds, outcome: Any) -> dict[str, Any]:
    low, high = odds.interval(outcome)
    by_method: dict[str, dict[str, Any]] = {"exact": {"fraction": "0"}, "sampled": {"low": low, "high": high}}
    return {"outcome": json_outcome(outcome), "p": 0.0, **by_method.get(odds.method, {})}


def _change_json(change: Estimate) -> dict[str, float]:
    interval = {"change_low": change.low, "change_high": change.high} if change.sampled else {}
    return {"change": float(change.value), **interval}


def comparison_csv(comparison: Comparison, measures: Sequence[Measure] = ()) -> str:
    """A row for each figure of each variant."""
    figures = ("value", "low", "high", "change", "change_low", "change_high")
    rows: list[Sequence[Cell]] = [("variant", "measure", "name", *figures, *METHOD_COLUMNS)]
    shown = measures or every_measure(comparison)
    for variant, (name, odds) in enumerate(zip(comparison.names, comparison, strict=True)):
        for measure in shown:
            change = comparison.change_in(variant, measure) if variant else None
            cells = [*figure_cells(measure.of(odds)), *figure_cells(change)]
            rows.append((name, measure.kind, measure.name, *cells, *method_cells(odds)))
    return csv_text(rows)
