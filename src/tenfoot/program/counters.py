"""Stops counters, such as the round number, from making each pass of a loop a new state.

A counter that only narration reads is dropped. One that is only compared with fixed numbers stops just
past the largest of them. Counting by ones, neither could have overflowed within a run's steps, unless
it began within reach of the limit.
"""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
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
)
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import INT
from tenfoot.program.walking import altered, expressions_in, walk, with_blocks

_Name: TypeAlias = FieldName | tuple[None, str, str]
"""A field, or a local with the key of its rule."""


def with_counters_capped(rules: dict[str, Rule]) -> dict[str, Rule]:
    other_reads: Counter[_Name | None] = Counter()
    largest: dict[_Name | None, int] = {}
    for reads, compared, _ in map(_uses, rules.values()):
        other_reads.update(reads)
        largest.update((name, max(n, largest.get(name, n))) for name, n in compared)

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

    def with_caps(rule: Rule) -> Rule:
        has_any = not all(map(other_reads.__getitem__, _uses(rule)[2]))
        return replace(rule, body=capped(rule.body, rule.key)) if has_any else rule

    return {key: with_caps(rule) for key, rule in rules.items()}


@lru_cache(maxsize=4096)
def _uses(rule: Rule) -> tuple[Counter[_Name | None], list[tuple[_Name | None, int]], list[_Name]]:
    """A rule's reads that neither count nor compare; its comparisons with fixed numbers; and its counters."""
    counters = [name for statement in walk(rule.body) if (name := _counted(statement, rule.key))]
    reads, compared = Counter[_Name | None](), []
    for part in expressions_in(rule.body):
        match part:
            case Local() | Field():
                reads[_name(part, rule.key)] += 1
            case Operation(sign, (read, Constant(int(n))) | (Constant(int(n)), read)) if sign in COMPARISONS:
                compared.append((_name(read, rule.key), n))
    reads.subtract((*counters, *(name for name, _ in compared)))
    return reads, compared, counters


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
