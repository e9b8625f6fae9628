"""Writes a pruned program as one WebAssembly module, which imports nothing and holds no user's text."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from tenfoot.cache import mark_after, remembered
from tenfoot.engines.layout import Layout
from tenfoot.engines.native import image as memory
from tenfoot.engines.native.expressions import (
    DRAW,
    SCRAMBLED_BITS,
    below,
    face,
    recorded,
    spent,
)
from tenfoot.engines.native.functions import Channel, Function, Shared
from tenfoot.engines.native.image import WORD, Image, Written
from tenfoot.errors import Place, TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.dice_values import LARGEST_BONUS, LARGEST_MULTIPLE, MOST_DICE, MOST_SIDES, MOST_TERMS
from tenfoot.program.effects import Effects
from tenfoot.program.game import FATES
from tenfoot.program.inlining import Callee, inline
from tenfoot.program.instructions import (
    FieldName,
    Muster,
    Tally,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule
from tenfoot.program.tidying import tidied
from tenfoot.program.types import BOOL
from tenfoot.program.values import LONGEST_LIST, MOST_CREATURES, Record

LONGEST_TAPE = 1 << 21
_LARGEST_INLINED = 30
_LARGEST_MOVED = 300
"""A rule with one caller adds no code there, but a very long function is slow to compile."""
_RUNTIME = ("runtime", "made_dice", "rehearsal")


@frozen
class Emitted:
    text: str
    settings: Mapping[str, int]
    """For the module's globals: all that depends on who takes part."""
    image: Image
    channels: tuple[Channel, ...]
    """From channel 1 on."""
    sites: tuple[tuple[str, Place], ...]
    """The kind and place of each possible failure, from site 1 on."""
    fates: tuple[tuple[Record, str], ...]
    """What is counted of each record: the roles of `FATES`."""


@frozen
class _Code:
    """Questions that differ only in their creatures are equal as code, and share one module."""

    rules: tuple[Rule, ...]
    models: str
    room: int
    recording: bool
    pruned: Pruned = field(compare=False)


class _Module(NamedTuple):
    text: str
    written: Written
    channels: tuple[Channel, ...]
    sites: tuple[tuple[str, Place], ...]
    whole: Effects


def emit(pruned: Pruned, recording: bool = False) -> Emitted:
    cast, models = pruned.cast, repr([(kind, model.fields) for kind, model in pruned.models.items()])
    room = max(MOST_CREATURES, len(cast.records))
    module = _module(_Code(tuple(pruned.rules.values()), models, room, recording, pruned))
    whole = module.whole
    image = Image(layout := Layout(pruned.program, cast, whole.reads | whole.writes), module.written)
    fate_cells = _fate_cells(layout, whole.writes)
    arguments = zip(cast.arguments, pruned.entry.parameters, strict=True)
    settings = {
        "opening_world": image.opening_world(),
        "arguments": image.place([image.word(layout.inward(value), p.type) for value, p in arguments]),
        "watched": image.place(list(fate_cells.values())),
        "watched_bytes": len(fate_cells) * WORD,
        "world_bytes": layout.size * WORD,
        "first_last_made": image.last_made,
        "newcomers": image.end,
        "overhead": 10 + layout.size // 8 + whole.length // 100,
        "steps_to_rehearse": cast.step_budget // 10,
    }
    tape = image.end + (MOST_CREATURES - len(cast.records)) * _creature_bytes(layout) * whole.may(Muster)
    if tape > memory.WORLD + 2 * memory.LARGEST_IMAGE:
        raise TenfootError("These creatures have too many fields for a playtest.")
    settings |= {"tape": tape, "arena": tape + (LONGEST_TAPE * 4 if recording else 0)}
    return Emitted(module.text, settings, image, module.channels, module.sites, tuple(fate_cells))


def prepared(pruned: Pruned) -> Pruned:
    tidy = replace(pruned, rules={key: _tidied(rule) for key, rule in pruned.rules.items()})
    return inline(tidy, _is_small)


_tidied = lru_cache(maxsize=2048)(tidied)


def _is_small(callee: Callee) -> bool:
    return callee.size <= (_LARGEST_INLINED if callee.calls > 1 else _LARGEST_MOVED)


@cache
def _runtime() -> str:
    return "\n".join(Path(__file__).with_name(f"{part}.wat").read_text(encoding="utf-8") for part in _RUNTIME)


def _creature_bytes(layout: Layout) -> int:
    of_creatures = layout.program.creature_class
    return layout.width(of_creatures) * WORD if of_creatures else 0


@lru_cache(maxsize=16)
def _module(code: _Code) -> _Module:
    mark = mark_after(code.pruned.mark, code.models, code.room, code.recording)
    return remembered("emitted", mark, lambda: _written(code))


def _written(code: _Code) -> _Module:
    shared = Shared(prepared(code.pruned), code.recording)
    entry = shared.pruned.entry
    functions = [Function(shared, rule).text() for rule in shared.pruned.rules.values()]
    words = " ".join(
        f"(i64.load offset={at * WORD} (global.get $arguments))" for at in range(len(entry.parameters))
    )
    runtime = _runtime().format(
        settings="\n".join(f"(global ${name} (mut i32) (i32.const 0))" for name in memory.SETTING_NAMES),
        take_settings=" ".join(
            f"(global.set ${name} (i32.load (i32.const {memory.SETTINGS + at * WORD})))"
            for at, name in enumerate(memory.SETTING_NAMES)
        ),
        orders=memory.ORDERS,
        entries_made=memory.REPORT,
        work=memory.REPORT + WORD,
        cut_short=memory.CUT_SHORT,
        question=f"(call {shared.functions[entry.key]} {words})",
        pages=memory.MEMORY >> 16,
        memory=memory.MEMORY,
        index=memory.INDEX,
        index_mask=memory.ENTRIES - memory.INDEX - 4,
        entries=memory.ENTRIES,
        world=memory.WORLD,
        counters=shared.image.counters,
        channel_bytes=(len(shared.channels) + 1) * WORD,
        creature_bytes=_creature_bytes(shared.image.layout),
        longest_tape=LONGEST_TAPE,
        fancy=memory.FANCY,
        tallies_digested=" ".join(
            f"(local.set $digest (call $digest (local.get $digest) {cell} (i32.const {WORD})))"
            for cell in (shared.channel(*each) for each in shared.channels if each[0] is Tally)
        ),
        made=memory.MADE,
        most_terms=MOST_TERMS,
        largest_multiple=LARGEST_MULTIPLE,
        most_dice=MOST_DICE,
        most_sides=MOST_SIDES,
        largest_bonus=LARGEST_BONUS,
        longest_list_bytes=LONGEST_LIST * WORD,
        scrambled_bits=SCRAMBLED_BITS,
        draw=DRAW,
        spend=spent("(local.get $steps)"),
        pay_for_a_long_list=spent("(i64.shr_u (local.get $list) (i64.const 35))"),
        place=recorded(below("(local.get $left)"), shared.recording),
        face=face("(local.get $sides)", shared.recording),
        recorded="(call $record)" if shared.recording else "",
    )
    text = "\n".join(["(module", *_only_the_called(runtime, functions), *functions, ")"])
    return _Module(text, shared.image.written, tuple(shared.channels), tuple(shared.sites), shared.whole)


def _only_the_called(runtime: str, functions: Sequence[str]) -> list[str]:
    """The runtime, without the functions that nothing calls. Each would take time to compile."""
    pieces = re.split(r"\n(?=\()", runtime)
    uncalled = {
        named[1]: piece for piece in pieces if (named := re.match(r"\(func (\$\w+) (?!\(export)", piece))
    }
    reached = [*functions, *(piece for piece in pieces if piece not in uncalled.values())]
    for piece in reached:
        reached += (uncalled.pop(name) for name in re.findall(r"call (\$\w+)", piece) if name in uncalled)
    return [piece for piece in pieces if piece not in uncalled.values()]


def _fate_cells(layout: Layout, changed: Collection[FieldName]) -> dict[tuple[Record, str], int]:
    """Where each creature keeps the fields that its game names for what may become of it."""
    program = layout.program
    return {
        (record, role): memory.WORLD + (address + layout.offsets[fate]) * WORD
        for record, address in layout.addresses.items()
        for role in FATES
        if (fate := FieldName(record.of_class, getattr(program.game, role))) in changed
        and program.field_type(fate) == BOOL
    }
