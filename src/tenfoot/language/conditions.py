"""Checks and lowers tests: comparisons, `and`, `or`, `not`, and what each shows of the names in it."""

import ast
import json
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from tenfoot.language import comprehensions, expressions, mends
from tenfoot.language.foregone import caution_if_foregone
from tenfoot.language.guessing import unrolled
from tenfoot.language.mends import spanning
from tenfoot.language.refusals import Refusal, misspelt, quoted
from tenfoot.language.scope import Facts, Scope
from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    YES,
    Assign,
    Break,
    Conditional,
    Constant,
    Expression,
    For,
    If,
    Local,
    Statement,
)
from tenfoot.program.types import BOOL, DICE, INT, NONE, Type, either, one_of

_ORDERINGS: dict[type, str] = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


class Test(NamedTuple):
    value: Expression
    if_true: Facts
    if_false: Facts


class _Branch(NamedTuple):
    setup: list[Statement]
    value: Expression


def test(scope: Scope, node: ast.expr, as_value: bool = False) -> Test:
    """A yes or no. Where it is used `as_value`, Python's `and` and `or` would give an operand instead."""
    match node:
        case ast.UnaryOp(ast.Not(), operand):
            return _negated(scope, test(scope, operand), node)
        case ast.BoolOp(sign, operands):
            return _joined(scope, isinstance(sign, ast.And), operands, as_value)
        case ast.Compare(left):
            return _chain(scope, expressions.value(scope, left), left, node.ops, node.comparators)
    found = expressions.value(scope, node)
    if as_value and found.type.kind not in ("bool", "text"):
        problem = f'"and" and "or" join yeses and noes, but {quoted(node)} is {found.type}.'
        raise Refusal(node, problem, f"Compare it with something, or write: a if {quoted(node)} else b.")
    return Test(truth(scope, found, node), _not_none(found), {})


def truth(scope: Scope, found: Expression, node: ast.AST) -> Expression:
    if found.type.kind == "text":
        fix = f'Compare each in full: result == "this" or result == {quoted(node)}.'
        raise Refusal(node, f"{quoted(node)} is a text, which is no test on its own.", fix)
    if found.type == BOOL:
        return found
    if found.type.kind == "list":
        found = scope.operate("length", INT, node, found)
    elif found.type == DICE:
        found = expressions.rolled(scope, found, node)
    if found.type == INT:
        return scope.operate("!=", BOOL, node, found, Constant(0, INT))
    found = scope.keep(found)
    present = scope.operate("!=", BOOL, node, found, NO_VALUE)
    if found.type.kind == "int":
        return Conditional(present, scope.operate("!=", BOOL, node, found, Constant(0, INT)), NO, BOOL)
    return present


def conditional(scope: Scope, node: ast.IfExp) -> Expression:
    tested = test(scope, node.test)
    then = _branch(scope, tested.if_true, lambda: expressions.value(scope, node.body))
    otherwise = _branch(scope, tested.if_false, lambda: expressions.value(scope, node.orelse))
    if {then.value.type, otherwise.value.type} == {DICE, INT}:
        then, otherwise = _as_dice(scope, then, node), _as_dice(scope, otherwise, node)
    both = either(then.value.type, otherwise.value.type)
    if both is None:
        problem = f"This is {then.value.type} one way and {otherwise.value.type} the other."
        are_rows = then.value.type.kind == otherwise.value.type.kind == "row"
        fix = "Give both tables the same columns, holding the same kinds of thing."
        raise Refusal(node, problem, fix if are_rows else "Make both the same kind of thing.")
    return _either_branch(scope, tested.value, then, otherwise, both)


def _as_dice(scope: Scope, branch: _Branch, node: ast.AST) -> _Branch:
    return _Branch(branch.setup, expressions.convert(scope, branch.value, DICE, node))


def _branch(scope: Scope, facts: Facts, lower: Callable[[], Expression]) -> _Branch:
    with scope.capture() as setup, scope.assuming(facts):
        return _Branch(setup, lower())


def _either_branch(
    scope: Scope, tested: Expression, then: _Branch, otherwise: _Branch, both: Type
) -> Expression:
    if not then.setup and not otherwise.setup:
        return Conditional(tested, then.value, otherwise.value, both)
    result = Local(scope.fresh("either"), both)
    scope.emit(
        If(tested, *((*branch.setup, Assign(result.name, branch.value)) for branch in (then, otherwise)))
    )
    return result


def _negated(scope: Scope, tested: Test, node: ast.AST) -> Test:
    return Test(scope.operate("not", BOOL, node, tested.value), tested.if_false, tested.if_true)


def _joined(scope: Scope, all_needed: bool, operands: Sequence[ast.expr], as_value: bool) -> Test:
    """`and` or `or`. Split in halves, so that a long run of them makes a shallow tree."""
    if len(operands) == 1:
        return test(scope, operands[0], as_value)
    _refuse_half_a_comparison(operands)
    middle = len(operands) // 2
    first = _joined(scope, all_needed, operands[:middle], as_value)
    facts = first.if_true if all_needed else first.if_false
    with scope.capture() as setup, scope.assuming(facts):
        second = _joined(scope, all_needed, operands[middle:], as_value)
    rest = _Branch(setup, second.value)
    if all_needed:
        return Test(
            _either_branch(scope, first.value, rest, _Branch([], NO), BOOL), facts | second.if_true, {}
        )
    return Test(_either_branch(scope, first.value, _Branch([], YES), rest, BOOL), {}, facts | second.if_false)


def _refuse_half_a_comparison(operands: Sequence[ast.expr]) -> None:
    """As in `die == 1 or 2`."""
    for before, bare in pairwise(operands):
        if not isinstance(bare, ast.Constant) or type(bare.value) not in (int, str):
            continue
        kind = "a text" if isinstance(bare.value, str) else "a number"
        problem = f"{quoted(bare)} is {kind}, which is no test on its own."
        match before:
            case ast.Compare(left, [ast.Eq() | ast.NotEq() as sign], [first]):
                run = list(
                    takewhile(lambda each: isinstance(each, ast.Constant), operands[operands.index(bare) :])
                )
                among = "in" if isinstance(sign, ast.Eq) else "not in"
                whole = f"{ast.unparse(left)} {among} [{', '.join(map(_as_typed, (first, *run)))}]"
                raise Refusal(
                    bare, problem, f"Write {whole}.", mends.written(mends.spanning(before, run[-1]), whole)
                )
        raise Refusal(bare, problem, f"Compare each in full, as in: x > 1 or x == {quoted(bare)}")


def _as_typed(node: ast.expr) -> str:
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return json.dumps(getattr(node, "value", ""), ensure_ascii=False) if is_text else ast.unparse(node)


def _chain(
    scope: Scope, left: Expression, left_node: ast.expr, signs: Sequence[ast.cmpop], nodes: Sequence[ast.expr]
) -> Test:
    if len(signs) > 10:
        raise Refusal(left_node, "This chains too many comparisons.", 'Join them with "and".')
    sign, node = signs[0], nodes[0]
    if isinstance(sign, ast.In | ast.NotIn):
        left = scope.keep(left)
        _refuse_printed_range(left_node, sign, node)
        right = comprehensions.as_list(scope, node)
    else:
        left, right = expressions.values(scope, [node], earlier=[left])
    if scope.rolling is not None:
        if left.type == DICE and DICE in (right.type, right.type.item) and type(sign) not in _ORDERINGS:
            problem = "Inside a roll, this could compare the dice themselves or what they show."
            raise Refusal(node, problem, "Compare the dice on the line above, or write roll(a) == roll(b).")
        left, right = (_rolled_if_dice(scope, *side) for side in ((left, left_node), (right, node)))
    if len(signs) == 1:
        caution_if_foregone(scope, sign, (left, left_node), (right, node))
        return _compare(scope, sign, left, left_node, right, node)
    kept = scope.keep(right)
    first = _compare(scope, sign, left, left_node, kept, node)
    rest = _branch(scope, {}, lambda: _chain(scope, kept, node, signs[1:], nodes[1:]).value)
    return Test(_either_branch(scope, first.value, rest, _Branch([], NO), BOOL), {}, {})


def _refuse_printed_range(tested: ast.expr, sign: ast.cmpop, node: ast.expr) -> None:
    """A table's "5-8" would be a subtraction, and in [5-8] a silent one."""
    for part in node.elts if isinstance(node, ast.List | ast.Tuple) else [node]:
        match part:
            case ast.BinOp(ast.Constant(int(low)), ast.Sub(), ast.Constant(int(high))) if low < high:
                fix = f"Write {low} <= {quoted(tested)} <= {high}."
                is_alone = isinstance(sign, ast.In) and len(getattr(node, "elts", [node])) == 1
                edit = mends.written(spanning(tested, node), f"{low} <= {ast.unparse(tested)} <= {high}")
                raise Refusal(
                    part, f"{low}-{high} is a subtraction, not a range.", fix, edit if is_alone else None
                )


def _rolled_if_dice(scope: Scope, side: Expression, node: ast.expr) -> Expression:
    return expressions.rolled(scope, side, node) if side.type == DICE else side


def _compare(
    scope: Scope, sign: ast.cmpop, left: Expression, left_node: ast.expr, right: Expression, node: ast.expr
) -> Test:
    if type(sign) in _ORDERINGS:
        numbers = (
            expressions.convert(scope, left, INT, left_node),
            expressions.convert(scope, right, INT, node),
        )
        return Test(scope.operate(_ORDERINGS[type(sign)], BOOL, node, *numbers), {}, {})
    if isinstance(sign, ast.In | ast.NotIn):
        refuse_unlike(scope, left.type, left_node, right.type.item, node)
        if isinstance(node, ast.List | ast.Tuple):
            for element in node.elts:
                _refuse_impossible_text(left.type, left_node, element)
        found = Test(is_among(scope, left, right, node), *_which_texts(left, right))
    else:
        if isinstance(sign, ast.Is | ast.IsNot) and {"record", "none"}.isdisjoint(
            (left.type.kind, right.type.kind)
        ):
            edit = mends.swapped(
                spanning(left_node, node), r"\bis( +not)?\b", "==" if isinstance(sign, ast.Is) else "!="
            )
            raise Refusal(node, '"is" only compares records and None.', 'Write "==" or "!=".', edit)
        refuse_unlike(scope, left.type, left_node, right.type, node)
        _refuse_impossible_text(left.type, left_node, node)
        _refuse_impossible_text(right.type, node, left_node)
        facts = _not_none(left) if right.type == NONE else _not_none(right) if left.type == NONE else {}
        _refuse_nested(left.type, node)
        equal = "same items" if left.type.is_sequence else "=="
        if_equal, otherwise = _which_texts(left, right)
        found = Test(scope.operate(equal, BOOL, node, left, right), if_equal, otherwise | facts)
    return _negated(scope, found, node) if isinstance(sign, ast.NotIn | ast.NotEq | ast.IsNot) else found


def is_among(scope: Scope, item: Expression, items: Expression, node: ast.AST) -> Expression:
    _refuse_nested(item.type, node)
    if not item.type.is_sequence:
        return scope.operate("contains", BOOL, node, items, item)
    found, each, label = (
        Local(scope.fresh("found"), BOOL),
        Local(scope.fresh("item"), item.type),
        scope.fresh("loop"),
    )
    look = If(scope.operate("same items", BOOL, node, each, item), (Assign(found.name, YES), Break(label)))
    scope.emit(Assign(found.name, NO), For(label, each.name, items, (look,)))
    return found


def _refuse_nested(compared: Type, node: ast.AST) -> None:
    if compared.is_nested:
        raise Refusal(node, f"This compares {compared} as a whole.", "Compare its parts, one at a time.")


def _not_none(found: Expression) -> Facts:
    path = expressions.path_of(found)
    return {path: found.type.present} if path and found.type.optional else {}


def _which_texts(found: Expression, among: Expression) -> tuple[Facts, Facts]:
    """What a text can be if it is among some fixed ones, and if it is not."""
    path, choices = expressions.path_of(found), found.type.choices
    if not (path and choices and isinstance(among, Constant)) or found.type.optional:
        return {}, {}
    texts = among.value if isinstance(among.value, tuple) else (among.value,)
    inside, outside = [c for c in choices if c in texts], [c for c in choices if c not in texts]
    return {path: one_of(*inside)} if inside else {}, {path: one_of(*outside)} if outside else {}


def refuse_unlike(scope: Scope, left: Type, left_node: ast.expr, right: Type, node: ast.expr) -> None:
    kinds = {left.kind, right.kind}
    if either(left, right) or kinds == {"int", "bool"}:
        return
    if kinds == {"dice", "int"}:
        raise unrolled(scope, left_node if left.kind == "dice" else node)
    fix = "Test a list with: if the_list:" if kinds == {"list", "none"} else "Compare like with like."
    raise Refusal(node, f"This compares {left} with {right}, which are never the same.", fix)


def _refuse_impossible_text(outcomes: Type, outcomes_node: ast.expr, node: ast.expr) -> None:
    if isinstance(outcomes_node, ast.Constant) or not outcomes.choices:
        return
    match node:
        case ast.Constant(str(text)) if text not in outcomes.choices:
            problem = f'{quoted(outcomes_node)} is never "{text}": it is {outcomes}.'
            raise misspelt(node, problem, text, outcomes.choices, "Use one of those.")
