"""Odds as figures for other programs: JSON, and CSV for a spreadsheet."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tenfoot.chances.bands import running
from tenfoot.chances.odds import PREVAILS, Lasted, Odds, Outcome
from tenfoot.document.numerals import json_number
from tenfoot.document.spreadsheet import Cell, csv_text

_COLUMNS = ("question", "outcome", "chance", "at_least", "at_most", "method", "low", "high", "runs", "seed")


def odds_json(odds: Odds) -> dict[str, Any]:
    """One answer. Keys that say nothing of it are left out, except `mean` and `tallies`."""
    answer: dict[str, Any] = {
        "question": odds.question,
        "method": odds.method,
        "mean": None if odds.mean is None else float(odds.mean),
        "tallies": {name: None if mean is None else float(mean) for name, mean in odds.tallies.items()},
        "outcomes": [_outcome_json(odds, outcome, weight) for outcome, weight in odds.weights.items()],
    }
    if odds.wins:
        answer["prevails"] = _outcome_json(odds, PREVAILS, odds.weight(PREVAILS))
    if odds.method == "bounded":
        answer["unresolved"] = float(odds.unresolved)
    if odds.method == "sampled":
        answer |= {"runs": odds.runs, "seed": odds.seed}
    if going := odds.still_going:
        least = {name: None if mean is None else float(mean) for name, mean in going.tallies.items()}
        answer["still_going"] = {
            "runs": going.runs,
            "after": lasted_json(going.after),
            "tallies_at_least": least,
        }
    extras = {
        "tally_margins": dict(odds.tally_margins),
        "rulings": dict(odds.rulings),
        "decisions": list(odds.decisions),
        "house_rules": {name: float(share) for name, share in odds.house_rules.items()},
        "unseen": [json_outcome(outcome) for outcome in odds.unseen],
        "notes": list(odds.notes),
    }
    return answer | {key: value for key, value in extras.items() if value}


def lasted_json(after: Lasted) -> dict[str, int]:
    return {after.unit: after.length}


def json_outcome(outcome: Outcome) -> bool | int | float | str:
    return outcome if isinstance(outcome, str) else json_number(outcome)


def fraction_text(weight: int, total: int) -> str:
    """In lowest terms. Python refuses to print an integer of over 4,300 digits, and FLINT does not."""
    from flint import fmpq

    return str(fmpq(weight, total))


def odds_csv(answers: Sequence[Odds]) -> str:
    """A row for each outcome of each answer. `low` and `high` bracket a chance that is not exact."""
    return csv_text([(*_COLUMNS, "rulings"), *(row for odds in answers for row in _rows(odds))])


def rulings_cell(rulings: Mapping[str, str]) -> str:
    return "; ".join(f"{name}={value}" for name, value in rulings.items())


def _outcome_json(odds: Odds, outcome: Outcome, weight: int) -> dict[str, Any]:
    figures: dict[str, Any] = {"outcome": json_outcome(outcome), "p": weight / odds.total}
    if odds.method == "exact":
        figures["fraction"] = fraction_text(weight, odds.total)
    if odds.method == "sampled":
        figures["low"], figures["high"] = odds.interval(outcome)
    return figures


def _rows(odds: Odds) -> Iterator[Sequence[Cell]]:
    rulings = rulings_cell(odds.rulings)
    numbers, unresolved = sorted(odds.numbers), float(odds.unresolved)
    ends: dict[Outcome, tuple[int, ...]] = dict(
        zip(numbers, running([odds.numbers[n] for n in numbers]), strict=True)
    )
    for outcome in (*odds.weights, *odds.unseen):
        weight = odds.weights.get(outcome, 0)
        chance = weight / odds.total
        totals = [each / odds.total for each in ends[outcome][1:]] if outcome in ends else (None, None)
        bounds: Sequence[Cell] = (chance, chance + unresolved) if unresolved else (None, None)
        if odds.method == "sampled":
            bounds = odds.interval(outcome)
        yield (odds.question, outcome, chance, *totals, odds.method, *bounds, odds.runs, odds.seed, rulings)
