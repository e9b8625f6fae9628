"""Rewrites `muster` for the exact engine, whose world cannot grow: it wakes records that were set aside."""

from dataclasses import replace

from tenfoot.engines.routines import RESERVE_USED_UP
from tenfoot.errors import Place
from tenfoot.program.instructions import (
    SCENE,
    Assign,
    Block,
    Break,
    Constant,
    Expression,
    Fail,
    Field,
    FieldName,
    For,
    If,
    Local,
    Muster,
    Operation,
    Section,
    Store,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Setting
from tenfoot.program.types import BOOL, INT, NOTHING, TEXT, Type, list_of, record_of
from tenfoot.program.values import LARGEST, MOST_CREATURES, NEWCOMER, Record
from tenfoot.program.walking import with_blocks

RESERVES = (4, 40)
"""A small reserve is tried first, since every state carries all of it."""
_ASLEEP = FieldName("Scene", "%asleep")


def with_a_reserve(pruned: Pruned, size: int) -> Pruned:
    if not pruned.whole.may(Muster):
        return pruned
    program, cast = pruned.program, pruned.cast
    of_class = str(program.creature_class)
    blank = {name: setting.default for name, setting in program.classes[of_class].items()}
    size = min(size, MOST_CREATURES - len(cast.records))
    reserve = tuple(Record(of_class, NEWCOMER.name, blank) for _ in range(size))
    read = [FieldName(of_class, name) for name in blank if (of_class, name) in pruned.whole.reads]

    def rewritten(block: Block) -> Block:
        return tuple(
            _waking(step, pruned, read) if isinstance(step, Muster) else with_blocks(step, rewritten)
            for step in block
        )

    asleep = Setting(_ASLEEP.name, list_of(record_of(of_class)), (), "", "", Place("", 1))
    scene = replace(cast.scene, fields={**cast.scene.fields, asleep.name: reserve})
    return replace(
        pruned,
        program=replace(
            program, classes={**program.classes, "Scene": {**program.classes["Scene"], asleep.name: asleep}}
        ),
        rules={key: replace(rule, body=rewritten(rule.body)) for key, rule in pruned.rules.items()},
        cast=replace(cast, scene=scene, records=(*cast.records, *reserve)),
    )


def _waking(muster: Muster, pruned: Pruned, read: list[FieldName]) -> Section:
    creature, label = record_of(str(pruned.program.creature_class)), f"%muster {muster.target}"
    like, count = Local("%like", muster.like.type), Local("%how many", INT)
    asleep, each = Field(SCENE, _ASLEEP, list_of(creature)), Local("%woken", creature)
    zero, type_of = Constant(0, INT), pruned.program.field_type

    def operate(name: str, result: Type, *operands: Expression) -> Expression:
        return Operation(name, operands, result, muster.place)

    def filled(values: list[Expression]) -> Block:
        stores = tuple(
            Store(each, field, value, muster.place) for field, value in zip(read, values, strict=True)
        )
        return For(f"{label} each", each.name, Local(muster.target, asleep.type), stores), Break(label)

    filling: Block = filled([Field(like, field, type_of(field)) for field in read])
    if like.type.kind == "text":
        filling = tuple(
            If(
                operate("==", BOOL, like, Constant(kind, TEXT)),
                filled([Constant(model.fields[field.name], type_of(field)) for field in read]),
            )
            for kind, model in pruned.models.items()
        )
    # What is left of the muster is reached only by a kind that there is not.
    body = (
        Assign(like.name, muster.like),
        Assign(count.name, operate("max", INT, muster.count, zero)),
        If(operate(">", BOOL, count, operate("length", INT, asleep)), (Fail(RESERVE_USED_UP, muster.place),)),
        Assign(muster.target, operate("slice", asleep.type, asleep, zero, count)),
        Store(
            SCENE, _ASLEEP, operate("slice", asleep.type, asleep, count, Constant(LARGEST, INT)), muster.place
        ),
        *filling,
        replace(muster, like=like),
    )
    return Section(label, muster.target, NOTHING, body)
