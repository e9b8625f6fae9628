"""Rolls as text, Markdown, BBCode and JSON, with every die and what became of it."""

from collections.abc import Sequence
from fractions import Fraction

from tenfoot.dice.expression import Comparison, Dice, Group, Labelled, Number
from tenfoot.dice.modifiers import Value
from tenfoot.dice.rolling import Die, Rolled
from tenfoot.dice.wording import reading
from tenfoot.report.figures import json_outcome
from tenfoot.report.markup import Format, bold, escape, italic, lines, struck

_MARKS = {"exploded": "!", "rerolled": "r", "success": "*", "failure": "f"}


def faces(rolled: Rolled, format: Format = "text") -> str:
    """A roll on one line: `3d6kh2 [5 (1) 4] = 9`, or `3d6 [6 4 4] = 14 >= 12: success by 2`."""
    if isinstance(rolled.expression, Labelled) and rolled.expression.is_comment:
        return f"{faces(rolled.parts[0], format)}  {escape(f'# {rolled.expression.label}', format)}"
    if isinstance(rolled.total, bool):
        return f"{_working(rolled, format)}: {bold(verdict(rolled), format)}"
    total = bold(number(rolled.total), format)
    return total if isinstance(rolled.expression, Number) else f"{_working(rolled, format)} = {total}"


def rolls_text(rolls: Sequence[Sequence[Rolled]], format: Format = "text") -> str:
    """For each expression, its rolls and then what it means; last, the seed."""
    shown = []
    for alike in rolls:
        shown += [faces(rolled, format) for rolled in alike]
        shown.append(italic(escape(reading(alike[0].expression), format), format))
    return lines([*shown, f"Seed {rolls[0][0].seed}."], format)


def roll_json(rolled: Rolled) -> dict[str, object]:
    return {
        "expression": str(rolled.expression),
        "reading": reading(rolled.expression),
        "total": json_outcome(rolled.total),
        "margin": None if rolled.margin is None else json_outcome(rolled.margin),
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


def _working(rolled: Rolled, format: Format) -> str:
    parts = iter(rolled.parts)
    shown = []
    for piece in rolled.expression.pieces(gap=" "):
        if isinstance(piece, str):
            # The letter in front keeps a sign from being escaped as if it opened a line.
            shown.append(escape(f"a{piece}", format)[1:])
            continue
        part = next(parts)
        shown.append(_working(part, format))
        if isinstance(rolled.expression, Comparison) and not _shows_total(part):
            shown.append(f" = {number(part.total)}")
    if isinstance(rolled.expression, Dice | Group):
        shown.append(f" [{' '.join(_die(die, format) for die in rolled.pool)}]")
    return "".join(shown)


def _shows_total(rolled: Rolled) -> bool:
    if isinstance(rolled.expression, Number) or isinstance(rolled.total, bool):
        return True
    return rolled.pool == (Die((rolled.total,), rolled.total),)


def _die(die: Die, format: Format) -> str:
    shown = "!+".join(map(number, die.faces))
    if die.value != sum(die.faces):
        shown += f"→{number(die.value)}"
    marks = [mark for mark in die.marks if mark != "exploded" or len(die.faces) == 1]
    shown += "".join(_MARKS.get(mark, "") for mark in marks).replace("*", escape("*", format))
    return shown if die.kept else struck(shown, format)
