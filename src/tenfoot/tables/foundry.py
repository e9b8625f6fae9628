"""Reading the RollTable JSON that Foundry VTT exports, from its first versions to version 13."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from tenfoot.errors import Fault, FaultsError, Place, TenfootError
from tenfoot.tables.die import DICE
from tenfoot.tables.drafts import LONGEST_TITLE, Draft
from tenfoot.tables.records import Row, quoted, tidy
from tenfoot.tables.spans import Span

_TAG = re.compile(r"</?(?:(p|br|div|li|ul|ol|h\d|t[dr])|[a-z]{1,10})(?: [^<>]{0,500})?/?>", re.IGNORECASE)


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


def _draft(table: dict[str, Any], lines: Iterator[int], file: str) -> Draft:
    formula = _words(table.get("formula"))[:LONGEST_TITLE]
    draft = Draft(
        1, _words(table.get("name"))[:LONGEST_TITLE], ("",), [], aliases=(_words(table.get("_id")),)
    )
    if DICE.fullmatch(formula):
        draft.die_heading = formula
    elif formula:
        draft.notes.append(f"has the formula {quoted(formula)}, which is not plain dice")
    line, reached = 1, 0
    for result in table["results"]:
        result = result if isinstance(result, dict) else {"text": result}
        line = next(lines, line) if "range" in result else line
        cells = _cells(result)
        weight = result.get("weight", 1)
        span = _span(
            result.get("range", [reached + 1, reached + weight] if isinstance(weight, int) else None)
        )
        if span:
            draft.rows.append(Row(line, span, cells))
            reached = span.high
        else:
            problem = f"{quoted(cells[0])} has no usable range, so it is left out."
            draft.faults.append(Fault(Place(file, line), problem, 'Give it one, such as "range": [4, 6].'))
    draft.line = draft.rows[0].line if draft.rows else line
    draft.columns = ("",) * max((len(row.cells) for row in draft.rows), default=1)
    return draft


def _span(ends: object) -> Span | None:
    """Scripts that write these files also give 4.0 or "4" for 4."""
    found = (
        [re.fullmatch(r"(-?[0-9]{1,7})(\.0+)?", str(end)) for end in ends] if isinstance(ends, list) else []
    )
    numbers = [int(match[1]) for match in found if match]
    return Span(*numbers) if len(found) == len(numbers) == 2 and numbers[0] <= numbers[1] else None


def _cells(result: dict[str, Any]) -> tuple[str, ...]:
    texts = (_words(result.get(key)) for key in ("text", "name", "description"))
    cells = tuple(dict.fromkeys(filter(None, texts))) or ("",)
    source = " ".join(_words(result.get(key)) for key in ("collection", "documentCollection", "documentUuid"))
    return (f"@RollTable[{cells[0]}]", *cells[1:]) if "RollTable" in source and cells[0] else cells
