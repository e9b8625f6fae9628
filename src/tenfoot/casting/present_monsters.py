"""Monsters as they were read: what was understood, what was assumed and what was left out."""

from collections.abc import Iterable

from tenfoot.casting.monsters import Monster, Monsters
from tenfoot.document.blocks import Document, Form, Grid, Heading, Paragraph, Together
from tenfoot.document.escaping import one_line
from tenfoot.notes import Note
from tenfoot.program.dice_values import Dice
from tenfoot.program.values import Value, spell
from tenfoot.remedies import ChooseGame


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


def present_monsters(answer: Monsters) -> Document:
    """Each monster in full."""
    count, unread = len(answer.monsters), len(answer.faults)
    title = (
        f"{count:,} {'creature was' if count == 1 else 'creatures were'} read"
        + f", and {unread:,} could not be" * bool(unread)
    )
    notes = [
        Note(f"Using the book {name}, whose creatures fit best.", remedy=ChooseGame())
        for name in answer.chosen_books
    ]
    return Document(f"{title}.", list(map(_account, answer.monsters)), notes)


def _account(monster: Monster) -> Together:
    statements = {
        "Understood": [_pairs(monster, monster.given)],
        "Worked out": [_pairs(monster, monster.worked_out)],
        "Assumed": _assumed(monster),
        "Left out": ["; ".join(monster.left_out)],
    }
    fields = [
        ("" if n else label, said) for label, own in statements.items() for n, said in enumerate(own) if said
    ]
    return Together(
        [Heading(f"{monster.block.name} (line {monster.block.place.line}, {monster.book})"), Form(fields)]
    )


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


def present_stock(answer: Monsters) -> Document:
    """A table, and then what is not modelled."""
    header, *rows = stock_rows(answer)
    missing = [
        Paragraph(f"{each.block.name}: {'; '.join(each.left_out)}", "entry")
        for each in answer.monsters
        if each.left_out
    ]
    return Document(
        "", [Grid([header], rows, "<"), *([Together([Heading("Left out"), *missing])] if missing else [])]
    )
