"""Stops counters, such as the round number, from making each pass of a loop a new state.

A counter that only narration reads is dropped. One that is only compared with fixed numbers stops just
past the largest of them. Counting by ones, neither could have overflowed within a run's steps, unless
it began within reach of the limit.
"""

from collections import Counter
from dataclasses import replace
from typing import TypeAlias

from tenfoot.dice.modifiers import COMPARISONS
from tenfoot.program.instructions import (
    Assign,
    Block,
    Constant,
    Expression,
    Field,
    FieldName,
    Local,
    Operation,
    Statement,
    Store,
    TheScene,
    altered,
    expressions_in,
    walk,
    with_blocks,
)
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import INT

_Name: TypeAlias = FieldName | tuple[None, str, str]
"""A field, or a local with the key of its rule."""


def with_counters_capped(rules: dict[str, Rule]) -> dict[str, Rule]:
    other_reads: Counter[_Name | None] = Counter()
    largest: dict[_Name | None, int] = {}
    for key, rule in rules.items():
        other_reads.subtract(_counted(statement, key) for statement in walk(rule.body))
        for part in expressions_in(rule.body):
            match part:
                case Local() | Field():
                    other_reads[_name(part, key)] += 1
                case Operation(sign, (read, Constant(int(n))) | (Constant(int(n)), read)) if (
                    sign in COMPARISONS
                ):
                    name = _name(read, key)
                    other_reads[name] -= 1
                    largest[name] = max(n, largest.get(name, n))

    def capped(block: Block, key: str) -> Block:
        kept = []
        for statement in block:
            counter = _counted(statement, key)
            if counter is None or other_reads[counter]:
                kept.append(with_blocks(statement, lambda inner: capped(inner, key)))
            elif counter in largest:
                assert isinstance(statement, Assign | Store) and isinstance(statement.value, Operation)
                limits = statement.value, Constant(largest[counter] + 1, INT)
                kept.append(altered(statement, value=Operation("min", limits, INT, statement.value.place)))
        return tuple(kept)

    return {key: replace(rule, body=capped(rule.body, key)) for key, rule in rules.items()}


def _name(read: Expression, key: str) -> _Name | None:
    if isinstance(read, Local):
        return None, key, read.name
    return read.field if isinstance(read, Field) else None


def _counted(statement: Statement, key: str) -> _Name | None:
    """The local, or the field of the scene, to which a statement adds one."""
    match statement:
        case Assign(target, Operation("+", (Local(name) as read, Constant(1)))) if name == target:
            return _name(read, key)
        case Store(TheScene(), field, Operation("+", (Field(TheScene(), same), Constant(1)))) if (
            same == field
        ):
            return field
    return None
