"""A ranking as figures for other programs: JSON, and CSV for a spreadsheet."""

import math
from typing import Any

from tenfoot.bench.ranking import Ranking
from tenfoot.chances.odds_data import rulings_cell
from tenfoot.document.spreadsheet import Cell, csv_text


def ranking_json(ranking: Ranking) -> list[dict[str, Any]]:
    """An object for each monster, the strongest first. Figures that no fight could settle are null."""
    return [
        {
            "name": rating.name,
            "worth": round(rating.worth, 4) or None,
            "low": round(rating.low, 4),
            "high": None if rating.high == math.inf else round(rating.high, 4),
            "yardstick": ranking.yardstick,
            "method": "sampled",
            "runs": rating.runs,
            "seed": ranking.seed,
            "not_modelled": list(rating.not_modelled),
            "assumed": list(rating.assumed),
            "rulings": dict(ranking.rulings),
            "armed_with": rating.armed_with or None,
            "unrated": rating.unrated or None,
        }
        for rating in ranking.ratings
    ]


def ranking_csv(ranking: Ranking) -> str:
    def cell(value: Any) -> Cell:
        if isinstance(value, dict):
            return rulings_cell(value)
        return "; ".join(value) if isinstance(value, list) else value

    ratings = ranking_json(ranking)
    return csv_text([list(ratings[0]), *(map(cell, rating.values()) for rating in ratings)])
