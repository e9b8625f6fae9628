"""Spots a rule that comes down to less than a call: another rule, a constant, or one short formula."""

from tenfoot.program.instructions import (
    NO_VALUE,
    Assign,
    Block,
    Call,
    Constant,
    Expression,
    Local,
    Return,
    parts,
    walk,
    with_parts,
)
from tenfoot.program.operations import can_fail
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING

_LARGEST_FORMULA = 24


def passes_on(rule: Rule) -> str | None:
    """The rule to which this one leaves everything, as a trait's does when nobody has the trait."""
    match rule.body:
        case (Call(target, callee, arguments), Return(result)) if tuple(
            each.name if isinstance(each, Local) else None for each in arguments
        ) == rule.inputs and (result.name == target if isinstance(result, Local) else rule.result == NOTHING):
            return callee
    return None


def always_gives(rule: Rule) -> Constant | None:
    first, *others = [s.value for s in walk(rule.body) if isinstance(s, Return)] or [NO_VALUE]
    return (
        first
        if isinstance(first, Constant) and all(same_constant(first, other) for other in others)
        else None
    )


def same_constant(first: Expression, second: Expression) -> bool:
    return isinstance(first, Constant) and isinstance(second, Constant) and first.value == second.value


def is_short(expression: Expression) -> bool:
    return all(count < _LARGEST_FORMULA for count, _ in enumerate(parts(expression)))


def formula_of(body: Block) -> Expression | None:
    """What a rule gives, if all it does is name a few values that cannot fail and return one."""
    named: dict[str, Expression] = {}

    def written_out(expression: Expression) -> Expression:
        if isinstance(expression, Local):
            return named.get(expression.name, expression)
        return with_parts(expression, written_out)

    for statement in body:
        if isinstance(statement, Return):
            return written_out(statement.value)
        if not isinstance(statement, Assign) or can_fail(statement.value):
            break
        named[statement.target] = written_out(statement.value)
        if not is_short(named[statement.target]):
            break
    return None
