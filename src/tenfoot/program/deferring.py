"""Tells when a replacement only hands everything to the usual rule, whatever it rolls and says meanwhile."""

from tenfoot.program.instructions import (
    Assign,
    Block,
    Call,
    If,
    Local,
    Muster,
    Return,
    Statement,
    Store,
    Tally,
)
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.types import NOTHING
from tenfoot.program.walking import target_of, walk

CHANGES = (Store, Muster, Tally)

_Holders = frozenset[str] | None
"""The locals that hold the usual rule's answer, once it has been called."""


class _DiffersError(Exception):
    pass


def changes_nothing(program: Program, rule: Rule) -> bool:
    steps = walk(rule.body)
    others = (step.rule for step in steps if isinstance(step, Call) and step.rule != rule.replaces)
    if any(program.effects[key].may(*CHANGES) for key in others) or any(
        isinstance(step, CHANGES) or target_of(step) in rule.inputs for step in steps
    ):
        return False
    try:
        _ways_through(rule, rule.body, {None})
    except _DiffersError:
        return False
    return True


def _ways_through(rule: Rule, block: Block, ways: set[_Holders]) -> set[_Holders]:
    for statement in block:
        match statement:
            case If(_, body, otherwise):
                ways = _ways_through(rule, body, ways) | _ways_through(rule, otherwise, ways)
            case Return(value):
                name = value.name if isinstance(value, Local) else None
                if any(way is None or (rule.result != NOTHING and name not in way) for way in ways):
                    raise _DiffersError
                return set()
            case Call(target, rule.replaces, arguments):
                if (
                    ways - {None}
                    or tuple(each.name if isinstance(each, Local) else None for each in arguments)
                    != rule.inputs
                ):
                    raise _DiffersError
                ways = {frozenset({target}) for _ in ways}
            case _ if any(_leaves_or_defers(rule, inner) for inner in walk((statement,))):
                raise _DiffersError
            case _:
                ways = {way and _after(statement, way) for way in ways}
    return ways


def _leaves_or_defers(rule: Rule, statement: Statement) -> bool:
    return isinstance(statement, Return) or (isinstance(statement, Call) and statement.rule == rule.replaces)


def _after(statement: Statement, holders: frozenset[str]) -> frozenset[str]:
    match statement:
        case Assign(target, Local(name)) if name in holders:
            return holders | {target}
    return holders.difference(map(target_of, walk((statement,))))
