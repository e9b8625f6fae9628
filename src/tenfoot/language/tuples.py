"""Checks and lowers tuples, and the taking apart of a tuple or a list. To an engine, a tuple is a list."""

import ast
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

from tenfoot.language import expressions
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.instructions import Assign, Constant, Expression, Fail, If, Local
from tenfoot.program.types import BOOL, INT, NONE, UNKNOWN, either, list_of, tuple_of


def literal(scope: Scope, node: ast.Tuple) -> Expression:
    if not node.elts:
        raise Refusal(node, "These brackets hold nothing.", "For an empty list, write [].")
    parts = expressions.values(scope, node.elts)
    for element, part in zip(node.elts, parts, strict=True):
        if part.type.kind == "table":
            raise Refusal(element, "A table is used only by its own name.", "Keep a row, not its table.")
    return scope.operate(
        "list", expressions.shallow(tuple_of(*(part.type for part in parts)), node), node, *parts
    )


def as_a_list(found: Expression, node: ast.AST) -> Expression:
    """A tuple that is looped over, searched, or read at a place that is worked out."""
    item = reduce(lambda so_far, part: so_far and either(so_far, part), found.type.parts, UNKNOWN)  # type: ignore[arg-type,return-value]
    if item is None or item.optional or item == NONE:
        fix = f"Take it apart, as in: first, second = {quoted(node)}"
        raise Refusal(node, f"{quoted(node)} holds unlike things: {found.type}.", fix)
    return replace(found, type=list_of(item))


def part_at(scope: Scope, whole: Expression, place: int, node: ast.AST) -> Expression:
    size = len(whole.type.columns)
    if not -size <= place < size:
        raise Refusal(
            node, f"This has no place {place}: it is {whole.type}.", f"Its places are 0 to {size - 1}."
        )
    return scope.operate(
        "cell", whole.type.at(place), node, whole, Constant(place % size, INT), Constant(0, INT)
    )


def taken_apart(scope: Scope, target: ast.expr, found: Expression) -> Iterator[tuple[ast.expr, Expression]]:
    """Each name or field on the left of an assignment, with what it is set to."""
    if not isinstance(target, ast.Tuple | ast.List):
        yield target, found
        return
    names = len(target.elts)
    if not found.type.is_sequence or (found.type.kind == "tuple" and len(found.type.columns) != names):
        fix = "Give one name for each value, as in: total, doubles = 7, False"
        raise Refusal(target, f"These are {names} names, and they are given {found.type}.", fix)
    # A copy, since one of the names may be that of the whole.
    whole = Local(scope.fresh("whole"), found.type)
    scope.emit(Assign(whole.name, found))
    if found.type.kind == "list":
        expressions.item_type(whole, target)
        length = scope.operate("length", INT, target, whole)
        differs = scope.operate("!=", BOOL, target, length, Constant(names, INT))
        scope.emit(If(differs, (Fail("miscounted", scope.place(target)),)))
    for place, inner in enumerate(target.elts):
        part = scope.operate(
            "cell", whole.type.at(place), inner, whole, Constant(place, INT), Constant(0, INT)
        )
        yield from taken_apart(scope, inner, part)
