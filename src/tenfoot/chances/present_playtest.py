"""What only a playtest can tell: how long fights last, and who dies."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from tenfoot.chances.bands import bands_of
from tenfoot.chances.histograms import histogram_chart
from tenfoot.chances.measures import chance_of, sampled_chance
from tenfoot.chances.odds import STILL_GOING, Odds
from tenfoot.chances.playtesting import Playtest
from tenfoot.chances.present_odds import present_odds
from tenfoot.chances.shares import interval, share
from tenfoot.document.blocks import Bar, Bars, BarSeries, Block, Chart, Document
from tenfoot.document.names import as_heading
from tenfoot.document.numerals import percent
from tenfoot.notes import Note

_MOST_BANDS = 15
_MOST_LISTED = 8
_FATE_CAPTIONS = {"risen": "gaining a level", "dead": "dying", "lost": "being lost alive"}


class Chance(NamedTuple):
    label: str
    hits: int
    """The runs in which it happened; for a group of creatures, to the average one."""


def present_playtest(found: Playtest, tallies: Sequence[str] = ()) -> Document:
    """`tallies` are those whose spread is shown; by default, the length of a fight."""
    odds = present_odds([found])
    spreads = (block for name in found.spread_names(tallies) for block in _spread(found, name))
    return replace(odds, body=[*odds.body, *spreads, *fates_of(found)])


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


def death_rows(found: Playtest, fate: str = "dead") -> Iterator[Chance]:
    return (
        Chance(_label(names), _average(found, fate, names))
        for names in _groups(found, fate, found.fate(fate))
    )


def _groups(found: Playtest, fate: str, met: Collection[str]) -> Iterator[Sequence[str]]:
    """Like creatures share a row, except where their place in the line makes a clear difference."""
    for group in (each for each in found.alike if not set(each).isdisjoint(met)):
        deaths = [found.fate(fate).get(name, 0) for name in group]
        most, least = (sampled_chance(end(deaths), found.total) for end in (max, min))
        # The more creatures there are, the further luck alone spreads them.
        by_luck = 2 + math.sqrt(2 * math.log(len(group)))
        unlike = most.value - least.value > by_luck * max(most.margin, least.margin)
        size = -(-len(group) // _MOST_LISTED) if unlike else len(group)
        yield from (group[start : start + size] for start in range(0, len(group), size))


def _label(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{names[0]} to #{names[-1].rpartition('#')[2]}, each"


def _average(found: Playtest, fate: str, names: Sequence[str]) -> int:
    """It is rounded away from never and always, unless it is so for all."""
    hits = [found.fate(fate).get(name, 0) for name in names]
    return min(max(round(sum(hits) / len(hits)), any(hits)), found.total - (min(hits) < found.total))


def _spread(found: Playtest, tally: str) -> Iterator[Block]:
    spread = spread_of(found, tally)
    median, low, high = (spread.percentile(part) for part in (50, 5, 95))
    said = f"median {median}, nine runs in ten from {low} to {high}, most seen {max(spread.numbers)}"
    if found.still_going:
        said = f"from {min(spread.numbers)} to {max(spread.numbers)} in the runs that were not stopped"
    caption, rows = f'Spread of "{tally}": {said}.', spread_rows(spread)
    plot = histogram_chart([spread], [tally], as_heading(tally)).plots[0]
    yield Chart([replace(plot, name=caption)])
    grid = Bars(
        [row.label for row in rows],
        [BarSeries("", [Bar(row.hits, share(spread, row.hits)) for row in rows])],
        caption,
    ).as_grid()
    yield replace(grid, sides=">", folded_under=f"The chance of each number of {tally}")


def fates_of(found: Playtest) -> list[Block]:
    return [block for fate in _FATE_CAPTIONS for block in _fate(found, fate)]


def _fate(found: Playtest, fate: str) -> list[Block]:
    rows = list(death_rows(found, fate))
    bars = [_bar(found, hits, [interval(found, hits)]) for _, hits in rows]
    caption = f"Chance of {_FATE_CAPTIONS[fate]}"
    return [Bars([row.label for row in rows], [BarSeries("", bars)], caption)] if rows else []


def fates_side_by_side(answers: Sequence[Odds], titles: Sequence[str]) -> Iterator[Block]:
    """Like creatures share a row if they do in the first answer."""
    playtests = [each for each in answers if isinstance(each, Playtest)]
    for fate, caption in _FATE_CAPTIONS.items():
        met = {name for each in playtests for name in each.fate(fate)}
        if groups := list(_groups(playtests[0], fate, met)):
            series = [
                BarSeries(title, [_bar(found, _average(found, fate, names)) for names in groups])
                for title, found in zip(titles, playtests, strict=True)
            ]
            yield Bars(list(map(_label, groups)), series, f"Chance of {caption}")


def _bar(found: Playtest, hits: int, details: Sequence[str] = ()) -> Bar:
    return Bar(
        hits / found.total, share(found, hits), details, interval(found, hits), found.sampled_interval(hits)
    )


def precision_note(found: Playtest) -> Note:
    widest = max(chance_of(found, hits, outcome).margin for outcome, hits in found.weights.items())
    return Note(f"The chance of each outcome is known to within {percent(widest).removesuffix('%')} points.")
