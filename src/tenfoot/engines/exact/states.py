"""What tells two states of a rule apart: only the locals and fields that something may still read."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from operator import itemgetter
from typing import Any

from tenfoot.engines.evaluating import Frame
from tenfoot.engines.layout import Layout, World
from tenfoot.engines.routines import Routine
from tenfoot.program.effects import Effects
from tenfoot.program.instructions import (
    Assign,
    Block,
    Call,
    Conditional,
    FieldName,
    Local,
    Operation,
    Statement,
)
from tenfoot.program.walking import with_blocks

Live = frozenset[int | FieldName]
_Getter = Callable[[list[Any]], Hashable]


def with_arguments_settled(block: Block) -> Block:
    """Works out a call's arguments first, so that `dodge(a + b)` has a state for each sum, not each pair."""
    settled: list[Statement] = []
    for statement in block:
        if isinstance(statement, Call):
            arguments = list(statement.arguments)
            for n, argument in enumerate(arguments):
                if isinstance(argument, Operation | Conditional):
                    settled.append(Assign(f"%argument {n}", argument))
                    arguments[n] = Local(f"%argument {n}", argument.type)
            statement = Call(statement.target, statement.rule, tuple(arguments))
        settled.append(with_blocks(statement, with_arguments_settled))
    return tuple(settled)


def liveness(routine: Routine) -> list[Live]:
    """For each line, the slots and fields that may be read from there on."""
    live: list[Live] = [frozenset()] * len(routine.lines)
    changed = True
    while changed:
        changed = False
        for at, line in enumerate(routine.lines):
            later: Live = frozenset().union(*(live[following] for following in line.following))
            if (here := later - {line.sets} | line.reads) != live[at]:
                live[at], changed = here, True
    return live


class Footprint:
    """The cells that matter to one rule, run on some records for a caller who will read `wanted`."""

    def __init__(
        self, layout: Layout, effects: Effects, live: list[Live], records: Sequence[int], wanted: Live
    ):
        self.layout, self.effects, self.live, self.records, self.wanted = (
            layout,
            effects,
            live,
            records,
            wanted,
        )
        self.given = _getter(self._cells(effects.reads | wanted))
        self.unchanging = _getter(self._cells(effects.reads - effects.writes))
        self.changed = self._cells(wanted)
        self._getters: dict[int, tuple[_Getter, _Getter]] = {}

    def state(self, at: int, frame: Frame, world: World) -> Hashable:
        if at not in self._getters:
            slots = sorted(slot for slot in self.live[at] if isinstance(slot, int))
            self._getters[at] = (
                _getter(slots),
                _getter(self._cells(self.read_after(at) & self.effects.writes)),
            )
        locals_, fields = self._getters[at]
        return at, locals_(frame), fields(world)

    def read_after(self, at: int) -> Live:
        return self.live[at] | self.wanted

    def _cells(self, fields: Live) -> list[int]:
        layout = self.layout
        return [
            cell
            for address in self.records
            for cell, field in enumerate(layout.fields[layout.records[address].of_class], address)
            if field in fields
        ]


def _getter(positions: Iterable[int]) -> _Getter:
    positions = list(positions)
    return itemgetter(*positions) if positions else lambda values: None
