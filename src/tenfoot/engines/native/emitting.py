"""Writes a pruned program as one WebAssembly module, which imports nothing and holds no user's text."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tenfoot.engines.native import image as memory
from tenfoot.engines.native.formulas import (
    DRAW,
    SCRAMBLED_BITS,
    face,
)
from tenfoot.engines.native.functions import Channel, Function, Shared
from tenfoot.engines.native.image import WORD, Image
from tenfoot.errors import Place
from tenfoot.program.effects import Effects
from tenfoot.program.inlining import inline
from tenfoot.program.instructions import (
    FieldName,
    walk,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import BOOL, INT, list_of
from tenfoot.program.values import LARGEST_BONUS, LONGEST_LIST, MOST_DICE, MOST_SIDES, Record

LONGEST_TAPE = 1 << 21
_LARGEST_INLINED = 30


@dataclass(frozen=True)
class Emitted:
    text: str
    image: Image
    channels: tuple[Channel, ...]
    """From channel 1 on."""
    sites: tuple[tuple[str, Place], ...]
    """The kind and place of each possible failure, from site 1 on."""
    fates: tuple[tuple[Record, str], ...]
    """What is counted of each record: the roles "dead" and "lost"."""
    tape: int


def emit(pruned: Pruned, recording: bool = False) -> Emitted:
    return _module(Shared(inline(pruned, _is_small), recording))


def _is_small(rule: Rule, effects: Effects) -> bool:
    return sum(1 for _ in walk(rule.body)) <= _LARGEST_INLINED


@cache
def _runtime() -> str:
    return Path(__file__).with_name("runtime.wat").read_text(encoding="utf-8")


def _module(shared: Shared) -> Emitted:
    image, layout, entry, cast = shared.image, shared.image.layout, shared.pruned.entry, shared.pruned.cast
    functions = [Function(shared, rule).text() for rule in shared.pruned.rules.values()]
    arguments = zip(cast.arguments, entry.parameters, strict=True)
    words = " ".join(f"(i64.const {image.word(layout.inward(value), p.type)})" for value, p in arguments)
    fate_cells = _fate_cells(shared)
    watched = image.word(tuple(fate_cells.values()), list_of(INT)) & 0xFFFFFFFF
    tape = image.end
    runtime = _runtime().format(
        question=f"(call {shared.functions[entry.key]} {words})",
        pages=memory.MEMORY >> 16,
        memory=memory.MEMORY,
        index=memory.INDEX,
        index_mask=memory.ENTRIES - memory.INDEX - 4,
        entries=memory.ENTRIES,
        world=memory.WORLD,
        world_bytes=layout.size * WORD,
        opening_world=image.opening_world,
        counters=image.counters,
        watched=watched,
        watched_bytes=len(fate_cells) * WORD,
        channel_bytes=(len(shared.channels) + 1) * WORD,
        tape=tape,
        longest_tape=LONGEST_TAPE,
        arena=tape + (LONGEST_TAPE * 4 if shared.recording else 0),
        overhead=10 + layout.size // 8 + shared.whole.length // 100,
        fancy=memory.FANCY,
        most_dice=MOST_DICE,
        most_sides=MOST_SIDES,
        largest_bonus=LARGEST_BONUS,
        longest_list_bytes=LONGEST_LIST * WORD,
        scrambled_bits=SCRAMBLED_BITS,
        draw=DRAW,
        face=face("(local.get $sides)", shared.recording),
        recorded="(call $record)" if shared.recording else "",
    )
    text = "\n".join(["(module", runtime, *functions, ")"])
    return Emitted(
        text,
        image,
        tuple(shared.channels),
        tuple(shared.sites),
        tuple(fate_cells),
        tape,
    )


def _fate_cells(shared: Shared) -> dict[tuple[Record, str], int]:
    """Where each creature keeps the fields that its game names for being dead and being lost."""
    layout, program = shared.image.layout, shared.pruned.program
    return {
        (record, role): memory.WORLD + (address + layout.offsets[field]) * WORD
        for record, address in layout.addresses.items()
        for role, name in (("dead", program.game.dead), ("lost", program.game.lost))
        if (field := FieldName(record.of_class, name)) in shared.whole.writes
        and program.field_type(field) == BOOL
    }
