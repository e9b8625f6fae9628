"""What a stretch of a program may do, counting the rules that it calls."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from tenfoot.program.instructions import (
    Block,
    Call,
    Field,
    FieldName,
    Store,
    expressions_in,
    walk,
)
from tenfoot.program.rulebook import Rule


@dataclass(frozen=True)
class Effects:
    reads: frozenset[FieldName]
    writes: frozenset[FieldName]
    statements: frozenset[type]
    """The kinds of statement that may run."""
    size: int
    """How many statements there would be with every call written out."""
    depth: int
    """The longest chain of calls."""

    def may(self, *kinds: type) -> bool:
        return not self.statements.isdisjoint(kinds)


def effects_of(block: Block, known: Mapping[str, Effects]) -> Effects:
    own, calls = _without_calls(block)
    called = [known[key] for key in calls]
    return Effects(
        reads=own.reads.union(*(effects.reads for effects in called)),
        writes=own.writes.union(*(effects.writes for effects in called)),
        statements=own.statements.union(*(effects.statements for effects in called)),
        size=own.size + sum(effects.size for effects in called),
        depth=max((effects.depth + 1 for effects in called), default=0),
    )


@lru_cache(maxsize=1024)
def _without_calls(block: Block) -> tuple[Effects, tuple[str, ...]]:
    """The checker and each engine ask about the same bodies."""
    statements = list(walk(block))
    reads = frozenset(part.field for part in expressions_in(block) if isinstance(part, Field))
    writes = frozenset(statement.field for statement in statements if isinstance(statement, Store))
    own = Effects(reads, writes, frozenset(map(type, statements)), len(statements), 0)
    return own, tuple(statement.rule for statement in statements if isinstance(statement, Call))


def effects_of_rules(rules: Mapping[str, Rule]) -> dict[str, Effects]:
    """The effects of each rule, given each after those that it calls."""
    known: dict[str, Effects] = {}
    for key, rule in rules.items():
        known[key] = effects_of(rule.body, known)
    return known
