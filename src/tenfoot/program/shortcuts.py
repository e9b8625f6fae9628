"""Spots a rule that comes down to less than a call: another rule, a constant, or one short formula."""

from collections.abc import Mapping
from typing import NamedTuple

from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    YES,
    Assign,
    Block,
    Call,
    Conditional,
    Constant,
    Expression,
    If,
    Local,
    Return,
)
from tenfoot.program.operations import can_fail
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING, Type
from tenfoot.program.walking import parts, walk, with_parts

_LARGEST_FORMULA = 24


class Shortcut(NamedTuple):
    """All that a caller needs to know of a pruned rule."""

    passes_to: str | None
    formula: Expression | None
    inputs: tuple[str, ...]
    always: Constant | None
    is_quiet: bool

    @staticmethod
    def of(rule: Rule, fixed: Mapping[str, Constant], is_quiet: bool) -> "Shortcut":
        """`fixed` holds the inputs that became constants."""
        formula = _formula_of(rule.body, {}, rule.result)
        return Shortcut(_passes_on(rule, fixed), formula, rule.inputs, _always(rule), is_quiet)


def _passes_on(rule: Rule, fixed: Mapping[str, Constant]) -> str | None:
    """The rule to which this one leaves everything, as a trait's does when nobody has the trait."""
    match rule.body:
        case (Call(target, callee, arguments), Return(result)) if (
            result.name == target if isinstance(result, Local) else rule.result == NOTHING
        ):
            handed_on = [each.name if isinstance(each, Local) else each for each in arguments]
            return callee if handed_on == [fixed.get(name, name) for name in rule.inputs] else None
    return None


def _always(rule: Rule) -> Constant | None:
    first, *others = [s.value for s in walk(rule.body) if isinstance(s, Return)] or [NO_VALUE]
    return (
        first
        if isinstance(first, Constant) and all(same_constant(first, other) for other in others)
        else None
    )


def same_constant(first: Expression, second: Expression) -> bool:
    return isinstance(first, Constant) and isinstance(second, Constant) and first.value == second.value


def is_short(expression: Expression) -> bool:
    return len(parts(expression)) <= _LARGEST_FORMULA


def _formula_of(body: Block, named: dict[str, Expression], result: Type, forks: int = 3) -> Expression | None:
    """What a rule gives, if all it does is test, name a few values that cannot fail, and return one."""

    def written_out(expression: Expression) -> Expression:
        if isinstance(expression, Local):
            return named.get(expression.name, expression)
        return with_parts(expression, written_out)

    for at, statement in enumerate(body, 1):
        match statement, body[at : at + 1]:
            case Return(value), _:
                return written_out(value)
            case Assign(target, value), (Return(Local(name)),) if name == target:
                return written_out(value)
            case Assign(target, value), _ if not can_fail(value) and is_short(value := written_out(value)):
                named[target] = value
            case If(test, then, otherwise), _ if forks:
                shown = [{test.name: each} if isinstance(test, Local) else {} for each in (YES, NO)]
                yes = _formula_of(then + body[at:], named | shown[0], result, forks - 1)
                no = yes and _formula_of(otherwise + body[at:], named | shown[1], result, forks - 1)
                return yes and no and Conditional(written_out(test), yes, no, result)
            case _:
                break
    return None
