"""A ranking of monsters as text, JSON and CSV."""

import math
from typing import Any

from tenfoot.errors import listed
from tenfoot.questions.arena import Rating
from tenfoot.questions.ladder import LARGEST_SIDE
from tenfoot.questions.ranking import Ranking
from tenfoot.report.estimates import as_lines, decisions_in_brief, in_play_text, paragraphs
from tenfoot.report.figures import Cell, csv_text, rulings_cell
from tenfoot.report.markup import one_line
from tenfoot.report.wording import aligned, outcome_text, rulings_said, wrapped


def ranking_text(ranking: Ranking) -> str:
    left_out = [f"{r.name}: {'; '.join(r.not_modelled)}" for r in ranking.ratings if r.not_modelled]
    return paragraphs(
        [
            wrapped(
                f'How many of "{ranking.yardstick}" make an even fight with each monster, in {ranking.book}'
            ),
            aligned(ranking_rows(ranking), "<>><"),
            ["* Not modelled:", *(f"  {line}" for each in left_out for line in wrapped(each, "  ", 78))]
            if left_out
            else [],
            as_lines(ranking_guesses(ranking)),
            as_lines(ranking_small_print(ranking)),
        ]
    )


def ranking_rows(ranking: Ranking) -> list[list[str]]:
    return [["Monster", "Worth", "95% interval", "Wins on either side of even"], *map(_row, ranking.ratings)]


def ranking_guesses(ranking: Ranking) -> list[str]:
    guesses: dict[str, list[str]] = {}
    for rating in ranking.ratings:
        for sentence in rating.assumed:
            guesses.setdefault(sentence, []).append(rating.name)
    weapons: dict[str, list[str]] = {}
    for rating in ranking.ratings:
        weapons.setdefault(rating.armed_with, []).append(rating.name)
    return [
        *(
            f"† The yardsticks have ({weapon}) against {listed(names)}."
            for weapon, names in weapons.items()
            if weapon
        ),
        *(f"For {listed(names)}: {sentence}" for sentence, names in guesses.items()),
    ]


def ranking_small_print(ranking: Ranking) -> list[str]:
    wins, draws = (
        listed((f'"{outcome_text(outcome)}"' for outcome in outcomes), "or")
        for outcomes in (ranking.wins, ranking.draws)
    )
    return [
        f"Sampled: {sum(rating.runs for rating in ranking.ratings):,} fights, seed {ranking.seed}.",
        f"A fight is even when half end in {wins if ranking.wins else 'a win'}"
        + (f", counting {draws} as half a win." if ranking.draws else ".")
        + " A worth is read off between the fights on either side; at 0.5, one yardstick matches two.",
        *rulings_said(ranking.rulings),
        *decisions_in_brief(ranking.decisions),
        *(in_play_text(book, [part]) for book, part in ranking.house_rules.items()),
        *ranking.losses,
    ]


def _row(rating: Rating) -> list[str]:
    name = one_line(rating.name) + " *" * bool(rating.not_modelled)
    name += " †" * bool(rating.armed_with)
    if rating.unrated:
        return [name, "unrated", "", rating.unrated]
    if rating.low >= LARGEST_SIDE:
        return [name, f"over {LARGEST_SIDE}", "", ""]
    if rating.low == 0 and rating.high == math.inf:
        return [name, "unclear", "", "numbers do not settle it"]
    if rating.high <= 1 / LARGEST_SIDE:
        return [name, f"under 1/{LARGEST_SIDE}", "", ""]
    places = 3 if rating.worth < 0.2 else 2 if rating.worth < 20 else 1
    high = "any" if rating.high == math.inf else f"{rating.high:.{places}f}"
    bouts = ", ".join(f"{bout.yardsticks} v {bout.monsters}: {bout.won:.0%}" for bout in rating.nearest)
    return [name, f"{rating.worth:.{places}f}", f"{rating.low:.{places}f} to {high}", bouts]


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
