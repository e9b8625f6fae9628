"""The steps that only roll: any dice, or any table, with rolled or real dice."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from tenfoot.campaign.game import Game, game_if_sound, kept_blocks
from tenfoot.campaign.log import stored_line
from tenfoot.campaign.state import Action, DieWanted, Entry, Line, State, Step, Waiting
from tenfoot.casting.creature_names import creatures_named_in
from tenfoot.dice.expression import Expression
from tenfoot.dice.notation import parse, split_repeats
from tenfoot.dice.present_rolls import faces, number, verdict
from tenfoot.dice.rolling import Rolled, roll
from tenfoot.document.blocks import Span
from tenfoot.document.names import as_heading, capitalised
from tenfoot.engines.events import Face, Source
from tenfoot.errors import TenfootError
from tenfoot.program.counts import ROLLED
from tenfoot.program.dice_values import NO_DICE
from tenfoot.program.values import WrittenTable, spell
from tenfoot.tables import linking
from tenfoot.tables.consulting import prepare
from tenfoot.tables.opening import named_tables, table_names
from tenfoot.tables.rolling import Roller

_MOST_FACES = 2_000
_MOST_REPEATS = 100
_MOST_TABLES_OF_A_FILE = 300
_OF_THE_BOOKS = "The books' tables"


class TableToRoll(NamedTuple):
    group: str
    title: str
    key: str


def tables_to_roll(game: Game | None) -> Iterator[TableToRoll]:
    """A file that cannot be read costs only its own tables."""
    for name in table_names():
        with suppress(TenfootError):
            for place, table in enumerate(named_tables(name).tables[:_MOST_TABLES_OF_A_FILE], 1):
                yield TableToRoll(as_heading(name), table.title, f"{name}/{place}")
                columns = table.columns if table.columns[2:] else ()
                yield from (
                    TableToRoll(as_heading(name), f"{table.title}: {each}", f"{name}/{place}/{at}")
                    for at, each in enumerate(columns, 1)
                    if each
                )
    for name, written in _tables_of(game).items():
        title, columns = as_heading(name.lower()), written.as_written[0][1:]
        yield TableToRoll(_OF_THE_BOOKS, title, f"/{name}")
        yield from (
            TableToRoll(_OF_THE_BOOKS, f"{title}: {each}", f"/{name}/{at}")
            for at, each in enumerate(columns, 1)
            if columns[2:]
        )


def _tables_of(game: Game | None) -> dict[str, WrittenTable]:
    constants = (item for book in (game.program.books if game else ()) for item in book.constants.items())
    return {
        name: each
        for name, each in constants
        if isinstance(each, WrittenTable) and each.die and name[0] != "_"
    }


class _UnansweredError(Exception):
    pass


def rolled(state: State, action: Action, source: Source) -> Step | Waiting:
    hand, game = _Hand(source), game_if_sound(state.setup)
    try:
        result = hand.on_a_table(action.rule, game) if action.kind == "table" else hand.dice(action.rule)
    except _UnansweredError as stopped:
        return Waiting(action, hand.title, tuple(hand.story), stopped.args[0], tuple(hand.tape))
    named = creatures_named_in(result, [*game.stock, *kept_blocks()]) if game else ""
    lines = result.split("\n")
    story = (*hand.story, *((line,) for line in lines if lines[1:] and line.strip()))
    outcome = "" if lines[1:] else result.removesuffix(".")
    return Step(Entry(hand.title, outcome, story, notes=hand.notes, action=action, named=named), state)


class _Hand:
    """Throws each die through the step's source, and tells of it."""

    def __init__(self, source: Source) -> None:
        self.source, self.title = source, ""
        self.tape: list[int] = []
        self.story: list[Line] = []
        self.notes: tuple[str, ...] = ()

    def throw(self, dice: Expression, label: str = "") -> Rolled:
        start = len(self.tape)

        def face(sides: int) -> int:
            if len(self.tape) >= _MOST_FACES:
                raise TenfootError(
                    f"One step may throw {_MOST_FACES:,} dice. For more, use the page for dice."
                )
            shown = self.source(Face(sides, NO_DICE, (), len(self.tape) - start, "", (), ""), ())
            if shown is None:
                raise _UnansweredError(DieWanted("", label, str(dice), sides, tuple(self.tape[start:])))
            if not 1 <= shown <= sides:
                raise TenfootError("The table has changed since this step began. Cancel it and start again.")
            self.tape.append(shown)
            return shown

        thrown = roll(dice, face)
        self.story.append(
            stored_line([*([Span(f"{capitalised(label)}: ")] if label else []), *faces(thrown)])
        )
        return thrown

    def dice(self, typed: str) -> str:
        """Words after the dice, as in "2d4 goblins", are carried into the result."""
        times, text = split_repeats(typed.strip())
        self.title = f"Roll {' '.join(typed.split())[:200]}"
        if not 1 <= times <= _MOST_REPEATS:
            raise TenfootError(f"Dice can be rolled from 1 to {_MOST_REPEATS} times in one step.")
        try:
            dice, words = parse(text), ""
        except TenfootError:
            if not (worded := re.fullmatch(rf"({ROLLED}) +([^\W\d]{{2}}.*)", text)):
                raise
            dice, words = parse(worded[1]), f" {worded[2]}"
        totals = (self.throw(dice) for _ in range(times))
        return ", ".join(
            (verdict(each) if isinstance(each.total, bool) else number(each.total)) + words for each in totals
        )

    def on_a_table(self, key: str, game: Game | None) -> str:
        file, pick, column, *_ = [*key.split("/"), "", ""]
        if not file:
            return self.on_a_books_table(pick, column, game)
        lookup, _, warnings = prepare(named_tables(file), pick or None, column or None, False, 0)
        self.title, self.notes = lookup.target.name, tuple(fault.problem for fault in warnings[:3])
        [result] = Roller(lookup, self).roll_several(1, False)
        return result.text

    def on_a_books_table(self, name: str, column: str, game: Game | None) -> str:
        if (table := _tables_of(game).get(name)) is None or table.die is None:
            raise TenfootError("Choose a table to roll on.")
        self.title, header = as_heading(name.lower()), table.as_written[0][1:]
        total = int(self.throw(table.die.expression, self.title).total)
        row = table.rows[min(max(total - table.lowest, 0), len(table.rows) - 1)]
        cells = [
            (heading, cell)
            for at, (heading, cell) in enumerate(zip(header, row, strict=True), 1)
            if column in ("", str(at))
        ]
        if len(cells) == 1:
            return re.sub(ROLLED, lambda dice: str(self.throw(parse(dice[0])).total), spell(cells[0][1]))
        return "\n".join(
            f"{capitalised(heading)}: {spell(cell)}" for heading, cell in cells if cell is not None
        )

    def position(self, lookup: linking.Lookup) -> int:
        die = lookup.target.table.die
        total = int(self.throw(parse(die.text), lookup.target.name).total)
        return min(bisect_left(die.totals, total), len(die.totals) - 1)

    def total(self, dice: linking.Dice) -> tuple[int | float, int]:
        thrown = self.throw(dice.expression)
        whole = int(thrown.total)
        return whole if thrown.total == whole else round(float(thrown.total), 2), len(thrown.dice)
