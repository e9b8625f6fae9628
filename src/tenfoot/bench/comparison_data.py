"""A comparison as figures for other programs: JSON, and CSV for a spreadsheet."""

from collections.abc import Sequence
from typing import Any

from tenfoot.bench.comparing import Comparison
from tenfoot.chances.margins import METHOD_COLUMNS, every_measure, figure_cells, method_cells
from tenfoot.chances.measures import MEAN, Estimate, Measure, outcomes_in, tallies_in
from tenfoot.chances.odds import Odds
from tenfoot.chances.odds_data import json_outcome, odds_json
from tenfoot.chances.playtest_data import playtest_json
from tenfoot.chances.playtesting import Playtest
from tenfoot.document.spreadsheet import Cell, csv_text


def comparison_json(comparison: Comparison) -> list[dict[str, Any]]:
    return [_variant_json(comparison, variant) for variant in range(len(comparison))]


def _variant_json(comparison: Comparison, variant: int) -> dict[str, Any]:
    odds = comparison[variant]
    answer: dict[str, Any] = (
        playtest_json(odds) if comparison.is_playtest and isinstance(odds, Playtest) else odds_json(odds)
    )
    answer["variant"] = comparison.names[variant]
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
