"""What only a playtest can tell, as text, JSON and CSV: how long fights last, and who dies."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tenfoot.questions.measures import Estimate, chance_of, sampled_chance
from tenfoot.questions.odds import STILL_GOING, Odds, Outcome
from tenfoot.questions.playtesting import Playtest
from tenfoot.report.bands import bands_of
from tenfoot.report.estimates import (
    METHOD_COLUMNS,
    Lines,
    as_lines,
    every_measure,
    figure_cells,
    method_cells,
    paragraphs,
)
from tenfoot.report.figures import Cell, csv_text, odds_json
from tenfoot.report.markup import one_line
from tenfoot.report.odds import odds_text
from tenfoot.report.wording import LONGEST_BAR, aligned, bar, interval, percent, share

_MOST_BANDS = 15
_MOST_LISTED = 8


class Chance(NamedTuple):
    label: str
    hits: int
    """The runs in which it happened; for a group of creatures, to the average one."""
    outcome: Outcome | None = None


def playtest_text(found: Playtest, tallies: Sequence[str] = ()) -> str:
    """`tallies` are those whose spread is shown; by default, the length of a fight."""
    figures, _, small_print = odds_text([found]).rpartition("\n\n")
    spreads = (_spread(found, name) for name in spread_names(found, tallies))
    return paragraphs([[figures], *spreads, _deaths(found), _deaths(found, lost=True), [small_print]])


def spread_names(found: Playtest, tallies: Sequence[str] = ()) -> list[str]:
    return [name for name in tallies or [found.length] if name in found.spreads]


def spread_of(found: Playtest, tally: str) -> Odds:
    """Its weights fall short of its total by the runs that were still going."""
    return Odds(tally, "sampled", dict(found.spreads[tally].items()), found.total)


def spread_rows(spread: Odds, most: int = _MOST_BANDS) -> list[Chance]:
    """The longest hundredth shares a row, so that a long tail does not squeeze the rest."""
    last = spread.percentile(99) or 0
    body = {number: runs for number, runs in spread.numbers.items() if number <= last}
    bands = bands_of([Odds("", "sampled", dict(body.items()), spread.total)], most)
    known = sum(spread.numbers.values())
    rest = [Chance("more", known - sum(body.values())), Chance(STILL_GOING, spread.total - known)]
    return [*(Chance(band.label, band.weights[0]) for band in bands), *(row for row in rest if row.hits)]


def death_rows(found: Playtest, lost: bool = False) -> Iterator[Chance]:
    """Like creatures share a row, except where their place in the line makes a clear difference."""
    for group in found.alike:
        deaths = [found.lost.get(name, 0) if lost else found.deaths[name] for name in group]
        if lost and not any(deaths):
            continue
        most, least = (sampled_chance(end(deaths), found.total) for end in (max, min))
        # The more creatures there are, the further luck alone spreads them.
        by_luck = 2 + math.sqrt(2 * math.log(len(group)))
        unlike = most.value - least.value > by_luck * max(most.margin, least.margin)
        size = -(-len(group) // _MOST_LISTED) if unlike else len(group)
        for start in range(0, len(group), size):
            names, hits = group[start : start + size], deaths[start : start + size]
            label = names[0] if len(names) == 1 else f"{names[0]} to #{names[-1].rpartition('#')[2]}, each"
            # The average is rounded away from never and always, unless it is so for all.
            average = min(
                max(round(sum(hits) / len(hits)), any(hits)), found.total - (min(hits) < found.total)
            )
            yield Chance(label, average)


def _spread(found: Playtest, tally: str) -> Lines:
    spread = spread_of(found, tally)
    median, low, high = (spread.percentile(part) for part in (50, 5, 95))
    rows = spread_rows(spread)
    heaviest = max(row.hits for row in rows)
    table = [
        [f"  {row.label}", share(spread, row.hits), bar(row.hits / heaviest, LONGEST_BAR)] for row in rows
    ]
    summary = f"median {median}, nine runs in ten from {low} to {high}, most seen {max(spread.numbers)}"
    if found.still_going:
        summary = f"from {min(spread.numbers)} to {max(spread.numbers)} in the runs that were not stopped"
    return [*as_lines([f'Spread of "{tally}": {summary}.']), *aligned(table, ">><")]


def _deaths(found: Playtest, lost: bool = False) -> Lines:
    rows = [
        [f"  {one_line(row.label)}", share(found, row.hits), interval(found, row.hits)]
        for row in death_rows(found, lost)
    ]
    return [f"Chance of {'being lost alive' if lost else 'dying'}:", *aligned(rows, "<>")] if rows else []


def precision_note(found: Playtest) -> str:
    widest = max(chance_of(found, hits, outcome).margin for outcome, hits in found.weights.items())
    return f"The chance of each outcome is known to within {percent(widest).removesuffix('%')} points."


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
        "lost": [{"creature": name, **figures(chance_of(found, hits))} for name, hits in found.lost.items()],
    }


def playtest_csv(found: Playtest, tallies: Sequence[str] = ()) -> str:
    """A row for each outcome, mean, step of a spread, and creature's chance of dying."""
    figures: list[tuple[Cell, Cell, Estimate | None]] = [
        (measure.kind, measure.name, measure.of(found)) for measure in every_measure([found])
    ]
    for name in spread_names(found, tallies):
        spread = found.spreads[name]
        figures += ((f"spread of {name}", n, sampled_chance(runs, found.total)) for n, runs in spread.items())
    figures += (("death", name, chance_of(found, hits)) for name, hits in found.deaths.items())
    figures += (("lost", name, chance_of(found, hits)) for name, hits in found.lost.items())
    rows = ([kind, name, *figure_cells(figure), *method_cells(found)] for kind, name, figure in figures)
    return csv_text([["measure", "name", "value", "low", "high", *METHOD_COLUMNS], *rows])
