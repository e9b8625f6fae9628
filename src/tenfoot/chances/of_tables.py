"""The odds of a random table."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tenfoot.chances.grounds import grounds
from tenfoot.chances.odds import Method, Odds, Outcome
from tenfoot.chances.present_odds import present_odds
from tenfoot.document.blocks import Bars, Document, Heading, Paragraph
from tenfoot.errors import Fault
from tenfoot.frozen import frozen
from tenfoot.tables.consulting import prepare
from tenfoot.tables.counting import Variety, row_weights, variety
from tenfoot.tables.following import final_chances, line_chances
from tenfoot.tables.linking import Lookup, Reference
from tenfoot.tables.opening import TableSource


@frozen
class TableOdds:
    title: str
    odds: tuple[Odds, ...]
    """The chance of each row. A template has no rows of its own, so it gives those of the tables it joins."""
    variety: Variety
    notes: tuple[str, ...]
    warnings: tuple[Fault, ...]


def table_odds(
    source: TableSource,
    *,
    pick: str | None = None,
    column: str | None = None,
    separately: bool = False,
    modifier: int = 0,
    follow: bool = False,
) -> TableOdds:
    """The exact chance of each row or, if references are to be followed, of each final result."""
    lookup, notes, warnings = prepare(source, pick, column, separately, modifier)
    shown = [each for each in _rolled_first(lookup, set()) if not each.target.table.is_template]
    odds = tuple(_odds(each, follow) for each in ([lookup] if follow or not shown else shown))
    return TableOdds(lookup.target.name, odds, variety(lookup), notes, warnings)


def _rolled_first(lookup: Lookup, seen: set[Lookup]) -> Iterator[Lookup]:
    seen.add(lookup)
    yield lookup
    if lookup.target.table.is_template:
        for piece in lookup.entries[0].pieces():
            if isinstance(piece, Reference) and piece.lookup not in seen:
                yield from _rolled_first(piece.lookup, seen)


def _odds(lookup: Lookup, follow: bool) -> Odds:
    target, die = lookup.target, lookup.target.table.die
    reading = f"one roll of {die.text}" + (f" with {target.modifier:+}" if target.modifier else "")
    if target.table.checks_each:
        chances = line_chances(lookup, follow)
        reading = "Each line is checked alone, so any number of them may come up."
    elif follow:
        chances = final_chances(lookup)
        reading = "references followed" if lookup.needs_no_roll else f"{reading}, with references followed"
    else:
        weights: dict[Outcome, int] = dict(row_weights(lookup).items())
        method: Method = "bounded" if die.tail else "exact"
        return Odds(target.name, method, weights, sum(weights.values()) + die.tail, reading)
    total = math.lcm(*{chance.denominator for chance in chances.values()})
    weights = {text: int(chance * total) for text, chance in chances.items()}
    is_cut = not target.table.checks_each and sum(weights.values()) < total
    return Odds(target.name, "bounded" if is_cut else "exact", weights, total, reading)


def present_table_odds(answer: TableOdds) -> Document:
    each = [present_odds([odds]) for odds in answer.odds]
    body = [
        block
        for one, odds in zip(each, answer.odds, strict=True)
        for block in (Heading(one.title, mark=odds.reading), *one.body)
    ]
    results = Paragraph(f"{answer.title} has {_variety_text(answer.variety)}.", "verdict")
    drawn = [replace(bars, caption=one.title) for one in each for bars in one.body if isinstance(bars, Bars)]
    return Document("", [*body, results], grounds(answer.odds, [one.title for one in each]), drawn=drawn)


def _variety_text(variety: Variety) -> str:
    if variety.count is None:
        return "more possible results than can be counted"
    results = f"{variety.count:,} possible result{'' if variety.count == 1 else 's'}"
    return results if variety.all_differ else f"{results}, counting each combination of rows as one"
