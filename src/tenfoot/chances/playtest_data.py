"""A playtest as figures for other programs: JSON, and CSV for a spreadsheet."""

from collections.abc import Sequence
from typing import Any

from tenfoot.chances.margins import METHOD_COLUMNS, every_measure, figure_cells, method_cells
from tenfoot.chances.measures import Estimate, chance_of, sampled_chance
from tenfoot.chances.odds_data import odds_json
from tenfoot.chances.playtesting import Playtest
from tenfoot.document.spreadsheet import Cell, csv_text


def playtest_json(found: Playtest) -> dict[str, Any]:
    def figures(chance: Estimate) -> dict[str, float]:
        return {"p": float(chance.value), "low": chance.low, "high": chance.high}

    deaths = {name: chance_of(found, hits) for name, hits in found.deaths.items()}
    return odds_json(found) | {
        "spreads": {
            name: [{"value": value, "p": runs / found.total} for value, runs in spread.items()]
            for name, spread in found.spreads.items()
        },
        "deaths": [{"creature": name, **figures(chance)} for name, chance in deaths.items()],
        **{
            fate: [
                {"creature": name, **figures(chance_of(found, hits))}
                for name, hits in found.fate(fate).items()
            ]
            for fate in ("lost", "risen")
        },
    }


def playtest_csv(found: Playtest, tallies: Sequence[str] = ()) -> str:
    """A row for each outcome, mean, step of a spread, and creature's chance of dying."""
    figures: list[tuple[Cell, Cell, Estimate | None]] = [
        (measure.kind, measure.name, measure.of(found)) for measure in every_measure([found])
    ]
    for name in found.spread_names(tallies):
        spread = found.spreads[name]
        figures += ((f"spread of {name}", n, sampled_chance(runs, found.total)) for n, runs in spread.items())
    figures += (("death", name, chance_of(found, hits)) for name, hits in found.deaths.items())
    for fate in ("lost", "risen"):
        figures += ((fate, name, chance_of(found, hits)) for name, hits in found.fate(fate).items())
    rows = ([kind, name, *figure_cells(figure), *method_cells(found)] for kind, name, figure in figures)
    return csv_text([["measure", "name", "value", "low", "high", *METHOD_COLUMNS], *rows])
