"""Puts back together the tests that lowering took apart, so that they can be worked out without branching.

Dice make branches hard to predict, and a wrong guess costs more than the whole test.
"""

from collections import Counter
from dataclasses import replace

from tenfoot.program.instructions import (
    NO,
    YES,
    Assign,
    Block,
    Conditional,
    Expression,
    For,
    If,
    Local,
    Operation,
    Return,
    Statement,
)
from tenfoot.program.operations import can_fail
from tenfoot.program.rulebook import Rule
from tenfoot.program.shortcuts import same_constant
from tenfoot.program.types import BOOL
from tenfoot.program.walking import (
    altered,
    expressions_in,
    own_expressions,
    with_blocks,
    with_operands,
    with_parts,
)

_LONGEST_TEST = 60


def tidied(rule: Rule) -> Rule:
    reads = Counter(part.name for part in expressions_in(rule.body) if isinstance(part, Local))

    def tidy(block: Block) -> Block:
        kept: list[Statement] = []
        for original in block:
            statement = _as_one_test(with_blocks(original, tidy))
            while kept and (joined := _joined(kept[-1], statement, reads)):
                kept.pop()
                statement = joined
            kept.append(statement)
        return tuple(kept)

    return replace(rule, body=tidy(rule.body))


def _as_one_test(statement: Statement) -> Statement:
    match statement:
        case If(test, (Assign(target, then),), (Assign(other, otherwise),)) if (
            target == other and then.type == otherwise.type
        ):
            is_the_test = then.type == BOOL and same_constant(then, YES) and same_constant(otherwise, NO)
            return Assign(target, test if is_the_test else Conditional(test, then, otherwise, then.type))
    return statement


def _joined(first: Statement, second: Statement, reads: Counter[str]) -> Statement | None:
    """The second, with the test or the list that the first named for it alone."""
    if not (isinstance(first, Assign) and reads[first.target] == 1):
        return None
    if isinstance(second, For) and isinstance(second.items, Local) and second.items.name == first.target:
        return altered(second, items=first.value) if isinstance(first.value, Operation) else None
    if first.value.type != BOOL:
        return None
    inside = own_expressions(second) if isinstance(second, Assign | If | Return) else []
    if not any(isinstance(part, Local) and part.name == first.target for part in inside):
        return None
    if can_fail(first.value) or len(inside) + len(own_expressions(first)) > _LONGEST_TEST:
        return None

    def written_out(expression: Expression) -> Expression:
        is_named = isinstance(expression, Local) and expression.name == first.target
        return first.value if is_named else with_parts(expression, written_out)

    return with_operands(second, written_out)
