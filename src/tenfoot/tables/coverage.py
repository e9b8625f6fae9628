"""Which row each roll of a table's die gives, and the flaws in that: gaps, overlaps and rows out of reach.

A flawed table still rolls. A roll in a gap is rolled again, and of two rows that overlap the first wins.
"""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from tenfoot.errors import Fault, Place
from tenfoot.tables.records import Row, Table, quoted
from tenfoot.tables.spans import Span


class Band(NamedTuple):
    """A run of positions among a die's totals, and the row that it gives."""

    start: int
    stop: int
    row: int


def bands(table: Table, modifier: int = 0) -> list[Band]:
    """The bands in order. They never overlap, and they leave out the gaps."""
    claims = [
        Band(positions.start, positions.stop, number)
        for number, positions in enumerate(_positions(table, modifier))
        if positions
    ]
    return _first_claims(claims)


def settled(table: Table) -> list[Row]:
    """The rows with no overlap, each cut to the rolls that it wins."""
    claims = [Band(row.span.low, row.span.high + 1, number) for number, row in enumerate(table.rows)]
    return [
        replace(table.rows[row], span=Span(start, stop - 1)) for start, stop, row in _first_claims(claims)
    ]


def _first_claims(claims: list[Band]) -> list[Band]:
    claims.sort()
    if all(before.stop <= after.start for before, after in pairwise(claims)):
        return claims
    found: list[Band] = []
    open_claims: list[tuple[int, int]] = []
    waiting = claims[::-1]
    for start, stop in pairwise(sorted({edge for claim in claims for edge in claim[:2]})):
        while waiting and waiting[-1].start <= start:
            claim = waiting.pop()
            heapq.heappush(open_claims, (claim.row, claim.stop))
        while open_claims and open_claims[0][1] <= start:
            heapq.heappop(open_claims)
        if open_claims and found and found[-1][1:] == (start, open_claims[0][0]):
            found[-1] = found[-1]._replace(stop=stop)
        elif open_claims:
            found.append(Band(start, stop, open_claims[0][0]))
    return found


def _positions(table: Table, modifier: int) -> Iterator[range]:
    """Where each row lies. A modified roll past either end of the table gives the row at that end."""
    die, size = table.die, len(table.die.totals)
    lowest, highest = min(row.span.low for row in table.rows), max(row.span.high for row in table.rows)
    for row in table.rows:
        if die.reads_digits:
            # 16 and one more is 21, so a modifier counts along the die's totals.
            plain = die.positions(row.span)
            start, stop = (min(max(edge - modifier, 0), size) for edge in (plain.start, plain.stop))
        else:
            moved = die.positions(Span(row.span.low - modifier, row.span.high - modifier))
            start, stop = moved.start, moved.stop
        yield range(
            0 if modifier < 0 and row.span.low == lowest else start,
            size if modifier > 0 and row.span.high == highest else stop,
        )


def coverage_faults(table: Table, file: str, modifier: int = 0) -> list[Fault]:
    """Under a modifier, rows beyond the bare die are no flaw: they are what it is for."""
    return [
        *_gaps(table, file, modifier),
        *_overlaps(table, file),
        *(() if modifier else _unreached(table, file)),
    ]


def _gaps(table: Table, file: str, modifier: int) -> Iterator[Fault]:
    totals: Sequence[int] = table.die.totals
    found = bands(table := replace(table, rows=table.rows + table.drawn), modifier)
    last = found[-1].row if found else 0
    shift = 0 if table.die.reads_digits else modifier
    reached = 0
    for band in [*found, Band(len(totals), len(totals), last)]:
        # No table has a row for every total of dice that explode.
        if band.start > reached and not (table.die.tail and band.start == len(totals)):
            gap = Span(totals[reached] + shift, totals[band.start - 1] + shift)
            yield Fault(
                Place(file, table.rows[band.row].line),
                f"Gap: {quoted(table.title)} has no row for {gap.text()} on {table.die.text}, "
                "so that is rolled again.",
                "Add a row, widen a range or change the die.",
            )
        reached = band.stop


def _overlaps(table: Table, file: str) -> Iterator[Fault]:
    farthest, *order = sorted(range(len(table.rows)), key=lambda number: table.rows[number].span)
    for number in order:
        span, reach = table.rows[number].span, table.rows[farthest].span.high
        if span.low <= reach:
            first, second = (table.rows[n] for n in sorted((farthest, number)))
            shared = Span(span.low, min(span.high, reach))
            yield Fault(
                Place(file, second.line),
                f"Overlap: in {quoted(table.title)}, {shared.text()} belongs to both "
                f"{quoted(first.cell(0))} and {quoted(second.cell(0))}, so the first is used.",
                "Change one of the ranges.",
            )
        if span.high > reach:
            farthest = number


def _unreached(table: Table, file: str) -> Iterator[Fault]:
    for row in table.rows:
        if not table.die.positions(row.span):
            yield Fault(
                Place(file, row.line),
                f"Out of reach: in {quoted(table.title)}, {table.die.text} cannot roll {row.span.text()}, "
                f"so {quoted(row.cell(0))} never comes up without a modifier.",
                "Change the range or the die, unless the table is always rolled with a modifier.",
            )
