"""Monsters as text or JSON: what was understood, what was assumed and what was left out."""

from collections.abc import Iterable

from tenfoot.program.values import Dice, Value, spell
from tenfoot.questions.monsters import Monster, Monsters
from tenfoot.report.markup import one_line
from tenfoot.report.wording import WIDTH, aligned, wrapped

_LABEL_WIDTH = 14


def monsters_json(answer: Monsters) -> list[dict[str, object]]:
    return [
        {
            "name": monster.block.name,
            **{name: _json(value) for name, value in monster.fields.items()},
            "book": monster.book,
            "line": monster.block.place.line,
            "worked_out": list(monster.worked_out),
            "assumed": _assumed(monster),
            "left_out": list(monster.left_out),
        }
        for monster in answer.monsters
    ]


def _json(value: Value) -> object:
    if isinstance(value, Dice):
        return str(value)
    return [_json(item) for item in value] if isinstance(value, tuple) else value


def monsters_text(answer: Monsters) -> str:
    """Each monster in full."""
    return "\n\n".join("\n".join(_account(monster)) for monster in answer.monsters)


def choices_of_book(answer: Monsters) -> list[str]:
    return [
        one_line(f"Using the book {name}, whose creatures fit best. To name another, use --book.")
        for name in answer.chosen_books
    ]


def account_of(monster: Monster) -> dict[str, list[str]]:
    return {
        "Understood": [_pairs(monster, monster.given)],
        "Worked out": [_pairs(monster, monster.worked_out)],
        "Assumed": _assumed(monster),
        "Left out": ["; ".join(monster.left_out)],
    }


def _account(monster: Monster) -> list[str]:
    lines = [one_line(f"{monster.block.name} (line {monster.block.place.line}, {monster.book})")]
    for label, statements in account_of(monster).items():
        body = [line for statement in statements for line in wrapped(statement, width=WIDTH - _LABEL_WIDTH)]
        lines += (
            f"{'' if number else f'  {label}':<{_LABEL_WIDTH}}{line}" for number, line in enumerate(body)
        )
    return lines


def _pairs(monster: Monster, names: Iterable[str]) -> str:
    return ", ".join(f"{name}={spell(monster.fields[name])}" for name in names)


def _assumed(monster: Monster) -> list[str]:
    defaults = f"Not given, so as in the book: {_pairs(monster, monster.defaulted)}."
    return [*monster.assumed, *([defaults] if monster.defaulted else [])]


def stock_rows(answer: Monsters) -> list[list[str]]:
    """A header and a row for each, with the hit points and each field that some row states."""
    monsters = answer.monsters
    stated = {"hp"}.union(*(monster.given for monster in monsters))
    columns = [
        name for name, value in monsters[0].fields.items() if name in stated and not isinstance(value, bool)
    ]
    rows = [
        [
            one_line(monster.block.name),
            *(one_line(spell(monster.fields[name])) for name in columns),
            ", ".join(name for name in monster.given if monster.fields[name] is True),
        ]
        for monster in monsters
    ]
    return [["name", *columns, "traits" if any(row[-1] for row in rows) else ""], *rows]


def stock_text(answer: Monsters) -> str:
    """A table, and then what is not modelled."""
    missing = [
        line
        for monster in answer.monsters
        if monster.left_out
        for line in wrapped(f"{monster.block.name}: {'; '.join(monster.left_out)}", "  ")
    ]
    table = aligned(stock_rows(answer), "<")
    return "\n".join([*table, *(["", "Left out", *missing] if missing else [])])
