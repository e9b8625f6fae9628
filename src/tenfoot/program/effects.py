"""What a stretch of a program may do, counting the rules that it calls."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from tenfoot.frozen import frozen
from tenfoot.program.instructions import Block, Call, Field, FieldName, For, If, Loop, Return, Store
from tenfoot.program.walking import expressions_in, walk

if TYPE_CHECKING:
    from tenfoot.program.rulebook import Rule


@frozen
class Effects:
    reads: frozenset[FieldName]
    writes: frozenset[FieldName]
    statements: frozenset[type]
    """The kinds of statement that may run."""
    length: int
    """The statements on the longest way through it, with every call written out. A loop pays for its own."""
    depth: int
    """How deep blocks nest, counting on through calls, each of which is two levels."""

    def may(self, *kinds: type) -> bool:
        return not self.statements.isdisjoint(kinds)


def effects_of(block: Block, known: Mapping[str, Effects]) -> Effects:
    return _with_calls(block, tuple((key, known[key]) for key, _ in _without_calls(block)[1]))


@lru_cache(maxsize=4096)
def _with_calls(block: Block, callees: tuple[tuple[str, Effects], ...]) -> Effects:
    """After an edit, most rules have the same body and the same callees."""
    (own, calls), known = _without_calls(block), dict(callees)
    return Effects(
        reads=_shared(own.reads.union(*(effects.reads for effects in known.values()))),
        writes=_shared(own.writes.union(*(effects.writes for effects in known.values()))),
        statements=_shared(own.statements.union(*(effects.statements for effects in known.values()))),
        length=length_of(block, known),
        depth=max([own.depth, *(depth + 2 + known[key].depth for key, depth in calls)]),
    )


@lru_cache(maxsize=4096)
def _shared(members: frozenset[Any]) -> frozenset[Any]:
    """Equal sets are then kept, and unpickled, only once."""
    return members


def length_of(block: Block, known: Mapping[str, Effects]) -> int:
    rest = 0
    for statement in reversed(block):
        if isinstance(statement, If):
            branches = (statement.body, statement.otherwise)
            rest = max(
                length_of(b, known) + (0 if b and isinstance(b[-1], Return) else rest) for b in branches
            )
        elif isinstance(statement, Call):
            rest += known[statement.rule].length
        elif not isinstance(statement, Loop | For):
            rest += length_of(getattr(statement, "body", ()), known)
        rest += 1
    return rest


@lru_cache(maxsize=4096)
def _without_calls(block: Block) -> tuple[Effects, tuple[tuple[str, int], ...]]:
    """The checker and each engine ask about the same bodies."""
    depths = dict.fromkeys(block, 0)
    for statement in (statements := walk(block)):
        for inner in (*getattr(statement, "body", ()), *getattr(statement, "otherwise", ())):
            depths[inner] = depths[statement] + 1
    reads = frozenset(part.field for part in expressions_in(block) if isinstance(part, Field))
    writes = frozenset(statement.field for statement in statements if isinstance(statement, Store))
    own = Effects(reads, writes, frozenset(map(type, statements)), 0, max(depths.values(), default=0))
    return own, tuple((call.rule, depths[call]) for call in statements if isinstance(call, Call))


def effects_of_rules(rules: Mapping[str, "Rule"]) -> dict[str, Effects]:
    """The effects of each rule, given each after those that it calls."""
    known: dict[str, Effects] = {}
    for key, rule in rules.items():
        known[key] = effects_of(rule.body, known)
    return known


def called_from(key: str, rules: Mapping[str, "Rule"]) -> dict[str, "Rule"]:
    """A rule and those that it reaches, in their given order."""
    needed = {key}
    for caller in reversed(list(rules)):
        if caller in needed:
            needed.update(callee for callee, _ in _without_calls(rules[caller].body)[1])
    return {key: rule for key, rule in rules.items() if key in needed}
