"""Reading the RollTable JSON that Foundry VTT exports, from its first versions to version 13."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from tenfoot.dice.foundry import from_foundry
from tenfoot.errors import Fault, FaultsError, Place, TenfootError, listed
from tenfoot.tables.chances import split_chance
from tenfoot.tables.die import CHECKS, read_die
from tenfoot.tables.drafts import LONGEST_TITLE, Draft
from tenfoot.tables.lists import chance_rows
from tenfoot.tables.records import Row, quoted, tidy
from tenfoot.tables.spans import Span

_TAG = re.compile(r"</?(?:(p|br|div|li|ul|ol|h\d|t[dr])|[a-z]{1,10})(?: [^<>]{0,500})?/?>", re.IGNORECASE)
_INLINE_ROLL = re.compile(
    r"\[\[(?:/[a-z]{1,12} )?(?=[^\[\]]{0,200}[0-9])((?:[^\[\]]|\[[^\[\]]{0,50}\]){1,200})\]\]"
    r"(?:\{[^{}]{0,200}\})?"
)
_MOST_JOINED = 4_000_000
"""Letters, in all the rows of a table that overlap."""


def read_foundry(text: str, file: str) -> list[Draft]:
    document, faults = _load(text, file)
    tables = document if isinstance(document, list) else [document]
    if not all(isinstance(table, dict) and isinstance(table.get("results"), list) for table in tables):
        raise TenfootError(f'{file} is JSON, but not a Foundry RollTable: it has no list of "results".')
    lines = _range_lines(text)
    drafts = [_draft(table, lines, file) for table in tables]
    for draft in drafts[:1]:
        draft.faults += faults
    return drafts


def _load(text: str, file: str) -> tuple[Any, list[Fault]]:
    try:
        document = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        problem = f"This is not valid JSON: {error.msg.removesuffix(' at').lower()}."
        place = Place(file, error.lineno, error.colno, text.split("\n")[error.lineno - 1])
        raise FaultsError(Fault(place, problem, "Mend it there, or export the table again.")) from None
    except (RecursionError, ValueError):
        raise TenfootError(f"{file} nests too deeply, or holds too long a number, to be a table.") from None
    try:
        json.loads(text)
    except json.JSONDecodeError as error:
        problem = "A text holds a raw control character, which JSON forbids. It is read as a space."
        return document, [Fault(Place(file, error.lineno, error.colno), problem, "Remove it.")]
    return document, []


def _range_lines(text: str) -> Iterator[int]:
    """The line of each result's range, since the JSON parser keeps none."""
    line, done = 1, 0
    for match in re.finditer(r'(?<!\\)"range"\s*:', text):
        line += text.count("\n", done, match.start())
        done = match.start()
        yield line


def _words(value: object) -> str:
    if not isinstance(value, str | int):
        return ""
    return tidy(
        html.unescape(_TAG.sub(lambda tag: " " if tag[1] else "", re.sub(r"&#\d{8}", "", str(value))))
    )


def _name(value: object) -> str:
    """Unlike a description, a name is not HTML."""
    return tidy(str(value)) if isinstance(value, str | int) else ""


def _draft(table: dict[str, Any], lines: Iterator[int], file: str) -> Draft:
    draft = Draft(1, _name(table.get("name"))[:LONGEST_TITLE], ("",), [], aliases=(_name(table.get("_id")),))
    formula = _name(table.get("formula"))[:LONGEST_TITLE]
    results = [result if isinstance(result, dict) else {"text": result} for result in table["results"]]
    # With no formula, Foundry lays the rows out afresh by their weights.
    by_weight = not formula and all("weight" in result for result in results)
    line, reached = 1, 0
    for result in results:
        line = next(lines, line) if "range" in result else line
        cells = tuple(_in_our_dice(cell, Place(file, line), draft) for cell in _cells(result))
        weight = result.get("weight", 1)
        share = [reached + 1, reached + weight] if isinstance(weight, int) else None
        if span := _span(share if by_weight else result.get("range", share)):
            (draft.drawn if result.get("drawn") is True else draft.rows).append(Row(line, span, cells))
            reached = span.high
        else:
            problem = f"{quoted(cells[0])} has no usable range, so it is left out."
            draft.faults.append(Fault(Place(file, line), problem, 'Give it one, such as "range": [4, 6].'))
    draft.line = min((row.line for row in (*draft.rows, *draft.drawn)), default=line)
    if (ours := from_foundry(formula)) and read_die(ours):
        draft.die_heading = ours
    elif formula:
        problem = f"The formula {quoted(formula)} cannot be rolled here, so the rows decide the die."
        draft.faults.append(Fault(Place(file, draft.line), problem, "Give it plain dice, such as 2d6+1."))
    _account_for_drawn(draft, table.get("replacement") is False, file)
    texts = [row.cells[0] for row in draft.rows]
    if ours == "1d1" and texts and all(map(split_chance, texts)):
        draft.rows = chance_rows([row.line for row in draft.rows], texts) or draft.rows
        draft.die_heading, draft.numbered = CHECKS.text, False
    else:
        _join_overlaps(draft, file)
    draft.columns = ("",) * max((len(row.cells) for row in draft.rows), default=1)
    return draft


def _in_our_dice(text: str, place: Place, draft: Draft) -> str:
    def ours(roll: re.Match[str]) -> str:
        if notation := from_foundry(roll[1]):
            return f"[[{notation}]]" if re.search("d[0-9F({]", notation) else notation
        problem = f"{quoted(roll[1])} cannot be rolled as Foundry would, so it is left as written."
        draft.faults.append(Fault(place, problem, "Write dice such as [[2d6+1]]."))
        return f"‹{roll[1]}›"

    return _INLINE_ROLL.sub(ours, text)


def _account_for_drawn(draft: Draft, uses_up_rows: bool, file: str) -> None:
    draft.uses_up_rows = uses_up_rows
    if uses_up_rows:
        draft.notes.append("is drawn without replacement, so no row comes up twice in one go")
    if draft.drawn and draft.rows:
        draft.notes.append(f"has {len(draft.drawn):,} of its rows marked as drawn, and rolls again on those")
    elif draft.drawn:
        problem = f"Every row of {quoted(draft.title)} is marked as drawn."
        draft.faults.append(
            Fault(Place(file, draft.line), problem, "Reset it in Foundry, and export it again.")
        )


def _join_overlaps(draft: Draft, file: str) -> None:
    """Foundry gives every row that a roll falls in, so each stretch of shared rolls becomes one row."""
    rows = draft.rows
    waiting = sorted(range(len(rows)), key=lambda number: rows[number].span, reverse=True)
    if all(rows[before].span.high < rows[after].span.low for after, before in pairwise(waiting)):
        return
    joined, shared, held, room = [], [], list[int](), _MOST_JOINED
    for start, stop in pairwise(sorted({end for row in rows for end in (row.span.low, row.span.high + 1)})):
        while waiting and rows[waiting[-1]].span.low == start:
            held.append(waiting.pop())
        held = sorted(number for number in held if rows[number].span.high >= start)
        span = Span(start, stop - 1)
        if len(held) == 1:
            joined.append(replace(rows[held[0]], span=span))
        elif held:
            text = "; ".join(" — ".join(rows[number].cells) for number in held)
            if (room := room - len(text)) < 0:
                raise TenfootError(f"{file}: {quoted(draft.title)} has too many rows that overlap.")
            joined.append(Row(rows[held[0]].line, span, (text,)))
            shared.append(span.text())
    draft.rows = joined
    where = listed(shared if len(shared) <= 6 else [*shared[:5], "more"])
    draft.notes.append(f"has rows that overlap on {where}. As in Foundry, such a roll gives them all")


def _span(ends: object) -> Span | None:
    """Scripts that write these files also give 4.0 or "4" for 4."""
    found = (
        [re.fullmatch(r"(-?[0-9]{1,16})(\.0+)?", str(end)) for end in ends] if isinstance(ends, list) else []
    )
    numbers = [int(match[1]) for match in found if match]
    return Span(*numbers) if len(found) == len(numbers) == 2 and numbers[0] <= numbers[1] else None


def _cells(result: dict[str, Any]) -> tuple[str, ...]:
    texts = (_words(result.get("text")), _name(result.get("name")), _words(result.get("description")))
    cells = tuple(dict.fromkeys(filter(None, texts))) or ("",)
    source = " ".join(_words(result.get(key)) for key in ("collection", "documentCollection", "documentUuid"))
    return (f"@RollTable[{cells[0]}]", *cells[1:]) if "RollTable" in source and cells[0] else cells
