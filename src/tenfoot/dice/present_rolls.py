"""Rolls as they are shown, with every die and what became of it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from tenfoot.dice.expression import Comparison, Dice, Group, Labelled, Number
from tenfoot.dice.modifiers import Value
from tenfoot.dice.reading_aloud import reading
from tenfoot.dice.rolling import Die, Rolled
from tenfoot.document.blocks import Document, Paragraph, Result, Results, Span, Together
from tenfoot.document.numerals import json_number

_MARKS = {"exploded": "!", "rerolled": "r", "success": "*", "failure": "f"}


def faces(rolled: Rolled) -> list[Span]:
    """A roll on one line: `3d6kh2 [5 (1) 4] = 9`, or `3d6 [6 4 4] = 14 >= 12: success by 2`."""
    if isinstance(rolled.expression, Labelled) and rolled.expression.is_comment:
        return [*faces(rolled.parts[0]), Span(f"  # {rolled.expression.label}")]
    if isinstance(rolled.total, bool):
        return [*_working(rolled), Span(": "), Span(verdict(rolled), bold=True)]
    total = Span(number(rolled.total), bold=True)
    return [total] if isinstance(rolled.expression, Number) else [*_working(rolled), Span(" = "), total]


def present_rolls(rolls: Sequence[Sequence[Rolled]], address: str = "") -> Document:
    """For each expression, its rolls and then what it means; last, the seed."""

    def result(rolled: Rolled) -> Result:
        is_test = isinstance(rolled.total, bool)
        return Result(faces(rolled), ("No", "Yes")[bool(rolled.total)] if is_test else number(rolled.total))

    each = (Results(list(map(result, alike)), reading(alike[0].expression)) for alike in rolls)
    return Document(
        "",
        [
            Together(
                [*each, Paragraph([Span(f"Seed {rolls[0][0].seed}", address=address), Span(".")], "small")]
            )
        ],
    )


def roll_json(rolled: Rolled) -> dict[str, object]:
    return {
        "expression": str(rolled.expression),
        "reading": reading(rolled.expression),
        "total": json_number(rolled.total),
        "margin": None if rolled.margin is None else json_number(rolled.margin),
        "dice": [
            {"faces": list(die.faces), "value": die.value, "marks": list(die.marks)} for die in rolled.dice
        ],
        "seed": rolled.seed,
    }


def verdict(rolled: Rolled) -> str:
    """How a test came out, and by how much."""
    word = "success" if rolled.total else "failure"
    if rolled.margin is None:
        return word
    return (
        f"{word} by {number(abs(Fraction(rolled.margin)))}"
        if rolled.margin or rolled.total
        else "failure on a tie"
    )


def number(value: Value) -> str:
    """A total, never rounded: 7, 10.25 or 10/3."""
    if isinstance(value, Fraction) and 10**6 % value.denominator == 0 and abs(value) < 10**12:
        return str(Number(value))
    return str(value)


def _working(rolled: Rolled) -> Iterator[Span]:
    parts = iter(rolled.parts)
    for piece in rolled.expression.pieces(gap=" "):
        if isinstance(piece, str):
            yield Span(piece)
            continue
        yield from _working(part := next(parts))
        if isinstance(rolled.expression, Comparison) and not _shows_total(part):
            yield Span(f" = {number(part.total)}")
    if isinstance(rolled.expression, Dice | Group):
        dice = [span for die in rolled.pool for span in (Span(" "), _die(die))]
        yield from (Span(" ["), *dice[1:], Span("]"))


def _shows_total(rolled: Rolled) -> bool:
    if isinstance(rolled.expression, Number) or isinstance(rolled.total, bool):
        return True
    return rolled.pool == (Die((rolled.total,), rolled.total),)


def _die(die: Die) -> Span:
    shown = "!+".join(map(number, die.faces))
    if die.value != sum(die.faces):
        shown += f"→{number(die.value)}"
    marks = [mark for mark in die.marks if mark != "exploded" or len(die.faces) == 1]
    shown += "".join(_MARKS.get(mark, "") for mark in marks)
    return Span(shown, struck=not die.kept)
