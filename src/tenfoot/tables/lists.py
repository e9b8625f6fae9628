"""The rows of a list: their numbers or chances, lines that hold several, and lists within a row."""

import re
from dataclasses import replace
from itertools import pairwise

from tenfoot.tables.chances import CERTAIN, counts_up, split_chance
from tenfoot.tables.die import DICE, read_die
from tenfoot.tables.drafts import UNNUMBERED, Draft
from tenfoot.tables.lines import split_number
from tenfoot.tables.records import Row
from tenfoot.tables.spans import DASHES, Span, read_spans

_DASH_PARTED = re.compile(rf"([0-9]{{1,7}}(?:[{DASHES}][0-9]{{1,7}}|\+)?) ?[{DASHES}] (.*)")
# Unlike a count ("a chest with 3 locks"), a row's number has a capital after it or punctuation beside it.
_INNER_NUMBER = re.compile(
    r"(?P<comma>[,;])? \(?(?P<low>[0-9]{1,4})(?:[-–](?P<high>[0-9]{1,4}))?"
    r"(?: ?[:=] ?|(?(comma)[.)]? |(?:[.)] | (?=[A-Z]))))"
)
_ROLL = rf"(?:\broll:? (?:an? )?)?(?P<die>{DICE.pattern})"
_CLOSING_DIE = re.compile(rf"[,:]? ?\(?{_ROLL}\)?[:.]?$", re.IGNORECASE)
_INNER_LIST = re.compile(rf"[,:]? ?(?P<open>\()?{_ROLL}(?P<shut>\))?[:,]? (?=\(?1\b)", re.IGNORECASE)


def list_rows(lines: list[int], texts: list[str], are_bullets: bool) -> tuple[list[Row], bool]:
    """The rows of a list's items, and whether they are numbered."""
    numbers = _numbers(texts)
    spans = [read_spans(number) for number, _ in numbers]
    if len(numbers) > 1 and all(span == (Span(1, 1),) for span in spans) and not are_bullets:
        # Markdown lets every item be "1."
        numbers, texts = [], [text for _, text in numbers]
    if numbers and (not are_bullets or _are_rolls(numbers)):
        rows = zip(lines, spans, numbers, strict=True)
        return _unfold([Row(line, span, (text,)) for line, each, (_, text) in rows for span in each]), True
    return [Row(line, UNNUMBERED, (text,)) for line, text in zip(lines, texts, strict=True) if text], False


def chance_rows(lines: list[int], texts: list[str]) -> list[Row]:
    """The rows of a list whose items state their own chances, or most of them do. The rest always hold."""
    found = [split_chance(text) for text in texts]
    chances = [each[0] for each in found if each and each[1]]
    if len(chances) * 2 < len(texts) or counts_up(chances):
        return []
    # Numbers down the side make it an ordinary table, as in "1. Rain (25%)" or "01-25% Rain".
    plain = [text for text, each in zip(texts, found, strict=True) if not each or not text.endswith(each[1])]
    if any(re.match(rf"[0-9]+(?:[.):]|[{DASHES}][0-9]+%?) ", text) for text in plain):
        return []
    if len(plain) == len(texts) and _are_rolls(_numbers(texts)):
        return []
    rows = zip(lines, (each or (CERTAIN, text) for each, text in zip(found, texts, strict=True)), strict=True)
    return [Row(line, UNNUMBERED, (text,), chance) for line, (chance, text) in rows if text]


def _numbers(texts: list[str]) -> list[tuple[str, str]]:
    """Each text parted into its range and its result; nothing unless they all have a range."""
    # Among "1 - A troll" and its like, "2 - 3 goblins" is no range.
    dashed = [(match[1], match[2]) for text in texts if (match := _DASH_PARTED.fullmatch(text))]
    if len(dashed) == len(texts) and sum(not text[:1].isdigit() for _, text in dashed) * 2 >= len(texts):
        return dashed
    if len(dashed) == len(texts) > 2 and _are_rolls(dashed):
        return dashed
    numbers = [number for text in texts if (number := split_number(text))]
    if len(numbers) < len(texts):
        return []
    if re.match(rf"[0-9]+[{DASHES}] ", texts[0]) and not any(map(_DASH_PARTED.fullmatch, texts[1:-1])):
        numbers[0] = (f"{numbers[0][0]} or less", numbers[0][1])
    return numbers


def _are_rolls(numbers: list[tuple[str, str]]) -> bool:
    """Whether the numbers that open some bullets count along a die, or are "2 goblins" and "7 rats"."""
    spans = [read_spans(number)[0] for number, _ in numbers]
    steps = [after.low - before.high in (1, 5) for before, after in pairwise(spans)]
    return bool(steps) and sum(steps) * 3 >= len(steps) * 2 and all(text for _, text in numbers)


def _unfold(rows: list[Row]) -> list[Row]:
    """Part lines that hold several rows: run on ("1 Orc 2 Elf"), or in a book's columns ("1 Orc 4 Elf")."""
    if len(rows) > 1 and rows[0].span.high + 1 < rows[1].span.low:
        run_on = [_unfold_columns([row]) for row in rows]
        if all(before[-1].span.high + 1 == after[0].span.low for before, after in pairwise(run_on)):
            return [row for line in run_on for row in line]
    return _unfold_columns(rows)


def _unfold_columns(rows: list[Row]) -> list[Row]:
    unfolded: list[Row] = []
    while True:
        start = rows[-1].span.high + 1
        right = []
        for number, row in enumerate(rows, start):
            match = next((m for m in _INNER_NUMBER.finditer(row.cells[0]) if int(m["low"]) == number), None)
            if not match:
                break
            high = 100 if match["high"] == "00" else int(match["high"] or 0)
            right.append((row, match, Span(number, max(number, high))))
        if not right or len(right) < len(rows) - (len(rows) > 3) or len(unfolded) > 100 * len(rows):
            return unfolded + rows
        unfolded += (Row(row.line, row.span, (row.cells[0][: m.start()],)) for row, m, _ in right)
        unfolded += rows[len(right) :]
        rows = [Row(row.line, span, (row.cells[0][m.end() :],)) for row, m, span in right]


def names_its_die(text: str) -> bool:
    return bool(_CLOSING_DIE.search(text[-60:]))


def take_its_die(text: str, inner: Draft) -> str:
    """A row's words, without the die that ends them if that is for the list beneath."""
    found = _CLOSING_DIE.search(text, max(0, len(text) - 60))
    if found and _fits(found["die"], inner):
        inner.die_heading = found["die"]
        return text[: found.start()]
    return text


def _fits(notation: str, inner: Draft) -> bool:
    die = read_die(notation)
    if die and not inner.numbered:
        return len(die.totals) % len(inner.rows) == 0
    return die is not None and die.fits([row.span for row in inner.rows])


def part_inner_lists(draft: Draft) -> None:
    """Give a table of its own to a list that is run into a row: "Raiders (d4): 1-3 orcs, 4 gnolls"."""
    for number, row in enumerate(draft.rows if len(draft.columns) == 1 else ()):
        text = row.cell(0)
        if row.line in draft.inner or not (found := _INNER_LIST.search(text[:300])):
            continue
        listed = text[found.end() :].removesuffix(".")
        if found["open"] and not found["shut"]:
            if not listed.endswith(")"):
                continue
            listed = listed[:-1]
        rows, numbered = list_rows([row.line], [listed], are_bullets=False)
        inner = Draft(row.line, "", ("",), rows, die_heading=found["die"])
        if numbered and len(rows) > 1 and _fits(found["die"], inner):
            draft.rows[number] = replace(row, cells=(text[: found.start()],))
            draft.inner[row.line] = inner
