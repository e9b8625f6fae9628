"""Checks and lowers what is done with the dice of one throw: faces, explode, highest and lowest."""

import ast
from collections.abc import Callable

from tenfoot.language import calls, expressions, mends, table_talk
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.dice_values import Dice
from tenfoot.program.instructions import (
    Aside,
    Assign,
    Constant,
    Expression,
    Faces,
    Fail,
    For,
    If,
    Local,
    Operation,
    Say,
    Spoken,
    Wording,
)
from tenfoot.program.types import BOOL, DICE, INT, list_of
from tenfoot.program.values import LARGEST, LONGEST_LIST

_ZERO, _ONE = Constant(0, INT), Constant(1, INT)
_NUMBERS = list_of(INT)


def faces(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["dice"], ["label"])
    label = table_talk.label_of(scope, given.get("label"), node)
    lots, explodes = _pool(scope, given["dice"])
    if (
        isinstance(lots, Constant)
        and isinstance(lots.value, tuple)
        and any(lot.bonus for lot in lots.value if isinstance(lot, Dice))
    ):
        raise Refusal(
            given["dice"], "A bonus is not on any die's face.", "Leave it out, and add it afterwards."
        )
    return _shown(scope, lots, explodes, label, node)


def keep(scope: Scope, node: ast.Call, end: str) -> Expression:
    """`highest` or `lowest`: as "kh" and "kl" in notation, for dice that are known only in a run."""
    given, label = calls.bind(node, ["dice"], ["count"]), scope.rolling
    if label is None:
        raise Refusal(
            node,
            "Dice are kept only as they are rolled.",
            f"Write roll({quoted(node)}).",
            mends.wrapped(node, "roll(", ")"),
        )
    lots, explodes = _pool(scope, given["dice"])
    with scope.in_roll(None):
        count = expressions.number(scope, given["count"]) if "count" in given else _ONE
    count = scope.keep(scope.operate("max", INT, node, count, _ZERO))
    shown = _shown(scope, lots, explodes, label, node)
    dropped = scope.operate("-", INT, node, scope.operate("length", INT, node, shown), count)
    ends = (
        (scope.operate("max", INT, node, dropped, _ZERO), Constant(LARGEST, INT))
        if end == "highest"
        else (_ZERO, count)
    )
    kept = scope.keep(scope.operate("slice", _NUMBERS, node, shown, *ends))
    scope.emit(Aside((Say((f"Keeping the {end}: ", Spoken(kept, ""), ".")),)))
    bonus = _summed(scope, lots, node, lambda lot: scope.operate("bonus", INT, node, lot))
    return scope.operate("+", INT, node, _summed(scope, kept, node, lambda face: face), bonus)


def _pool(scope: Scope, node: ast.expr) -> tuple[Expression, bool]:
    """A list of dice, and whether they explode."""
    explodes = isinstance(node, ast.Call) and quoted(node.func) == "explode"
    node = calls.bind(node, ["dice"])["dice"] if explodes and isinstance(node, ast.Call) else node
    with scope.in_roll(None):
        found = expressions.value(scope, node)
    if found.type == list_of(DICE) and not explodes:
        return scope.keep(found), False
    if found.type == INT:
        fix = "Give the dice before they are rolled, such as 4d6 or dice(count, 6)."
        raise Refusal(node, f"{quoted(node)} is a number, which has no faces.", fix)
    found = expressions.convert(scope, found, DICE, node)
    if isinstance(found, Operation) and found.name in ("dice *", "dice //"):
        fix = "To roll twice and keep the better, write max(roll(the_dice), roll(the_dice))."
        raise Refusal(node, f"{quoted(node)} is one total that is then changed, and not more dice.", fix)
    if isinstance(found, Constant) and isinstance(found.value, Dice) and found.value.notation:
        fix = "Give plain dice, such as faces(4d6)[1:] for the highest three, or faces(explode(4d6))."
        raise Refusal(node, f"{found.value} is more than plain dice, so its faces are not simply shown.", fix)
    return scope.keep(scope.operate("list", list_of(DICE), node, found)), explodes


def _summed(
    scope: Scope, items: Expression, node: ast.AST, worth: Callable[[Expression], Expression]
) -> Local:
    total, item = Local(scope.fresh("sum"), INT), Local(scope.fresh("item"), items.type.item)
    adding = Assign(total.name, scope.operate("+", INT, node, total, worth(item)))
    scope.emit(Assign(total.name, _ZERO), For(scope.fresh("loop"), item.name, items, (adding,)))
    return total


def _shown(scope: Scope, lots: Expression, explodes: bool, label: Wording, node: ast.AST) -> Local:
    shown = Local(scope.fresh("faces"), _NUMBERS)
    count = _summed(scope, lots, node, lambda lot: scope.operate("count", INT, node, lot))
    too_many = scope.operate(">", BOOL, node, count, Constant(LONGEST_LIST, INT))
    scope.emit(If(too_many, (Fail("long list", scope.place(node)),)))
    scope.emit(Faces(shown.name, lots, explodes, label, scope.place(node)))
    return shown


def explode(scope: Scope, node: ast.Call) -> Expression:
    """As "!" in notation, for dice that are not known until the rule runs."""
    given = calls.bind(node, ["dice"])["dice"]
    with scope.in_roll(None):
        dice = expressions.convert(scope, expressions.value(scope, given), DICE, given)
    return scope.operate("explode", DICE, node, dice)
