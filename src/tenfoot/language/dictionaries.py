"""Checks and lowers dictionaries, which are always fixed. To an engine, each is two lists."""

import ast
from collections.abc import Sequence

from tenfoot.errors import listed
from tenfoot.language import calls, conditions, expressions
from tenfoot.language.refusals import Refusal, misspelt, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.instructions import (
    NO_VALUE,
    Append,
    Conditional,
    Constant,
    Expression,
    For,
    Gather,
    Local,
)
from tenfoot.program.types import BOOL, DICE, INT, UNKNOWN, Type, dict_of, either, list_of, tuple_of
from tenfoot.program.values import Entries, Value, spell

_ZERO, _ONE = Constant(0, INT), Constant(1, INT)


def literal(scope: Scope, node: ast.Dict) -> Constant:
    named = [key for key in node.keys if key]
    if not named or len(named) < len(node.keys):
        raise Refusal(node, "A dictionary is written out in full.", 'Write {"dagger": d4, "sword": d8}.')
    (keys, key), (values, value) = _alike(scope, named), _alike(scope, node.values)
    if key.kind not in ("int", "text", "bool", "dice") or key.optional:
        raise Refusal(named[0], f"A dictionary's key cannot be {key}.", "Use texts or numbers.")
    for place, each in enumerate(keys):
        if each in keys[:place]:
            raise Refusal(named[place], f"{quoted(named[place])} is here twice.", "Keep one of them.")
    return Constant(Entries(keys, values), expressions.shallow(dict_of(key, value), node))


def _alike(scope: Scope, nodes: Sequence[ast.expr]) -> tuple[tuple[Value, ...], Type]:
    found, holds, fixed = expressions.values(scope, nodes), UNKNOWN, []
    has_dice = any(each.type == DICE for each in found)
    for node, each in zip(nodes, found, strict=True):
        each = expressions.convert(scope, each, DICE, node) if has_dice and each.type == INT else each
        if not isinstance(each, Constant):
            fix = "Write a number, a text or dice here, and work out the rest after looking it up."
            raise Refusal(node, "A dictionary holds only fixed values.", fix)
        if (both := either(holds, expressions.listable(each.type, node))) is None:
            problem = f"A dictionary holds one kind of thing, and this has {holds} and {each.type}."
            raise Refusal(node, problem, "For several columns, write a table.")
        holds = both
        fixed.append(each.value)
    return tuple(fixed), holds


def keys_of(scope: Scope, whole: Expression, node: ast.AST) -> Expression:
    return scope.operate("cell", whole.type.at(0), node, whole, _ZERO, _ZERO)


def _values_of(scope: Scope, whole: Expression, node: ast.AST) -> Expression:
    return scope.operate("cell", whole.type.at(1), node, whole, _ONE, _ZERO)


def entry(scope: Scope, whole: Expression, key: Expression, node: ast.Subscript) -> Expression:
    keys = keys_of(scope, whole := scope.keep(whole), node)
    if isinstance(whole, Constant) and isinstance(whole.value, Entries) and isinstance(key, Constant):
        known = list(map(spell, whole.value.keys))
        if key.value not in whole.value.keys:
            problem = f"{quoted(node.value)} has no entry {quoted(node.slice)}."
            fix = f"It has {listed(known[:12])}{', and more' * (len(known) > 12)}."
            raise misspelt(node.slice, problem, spell(key.value), known, fix)
    conditions.refuse_unlike(scope, keys.type.item, node.value, key.type, node.slice)
    return _value_for(scope, whole, key, node)


def _value_for(scope: Scope, whole: Expression, key: Expression, node: ast.AST) -> Expression:
    place = scope.operate("position", INT, node, keys_of(scope, whole, node), key)
    values = _values_of(scope, whole, node)
    return scope.operate("cell", values.type.item, node, values, place, _ZERO)


def get(scope: Scope, whole: Expression, node: ast.Call) -> Expression:
    given = calls.bind(node, ["key"], ["default"])
    whole, *others = map(scope.keep, expressions.values(scope, list(given.values()), earlier=[whole]))
    found = dict(zip(given, others, strict=True))
    keys, default = keys_of(scope, whole, node), found.get("default", NO_VALUE)
    conditions.refuse_unlike(scope, keys.type.item, node, found["key"].type, given["key"])
    value = _value_for(scope, whole, found["key"], node)
    if (both := either(value.type, default.type)) is None:
        default = expressions.convert(
            scope, default, both := value.type, given.get("default", node), "The default"
        )
    return Conditional(scope.operate("contains", BOOL, node, keys, found["key"]), value, default, both)


def view(scope: Scope, node: ast.expr) -> Expression | None:
    """What `.keys()`, `.values()` or `.items()` runs through, if the node is one of those."""
    match node:
        case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as part), [], []):
            whole = scope.keep(expressions.value(scope, owner))
        case _:
            return None
    if whole.type.kind != "dict":
        raise Refusal(node, f"{quoted(owner)} is {whole.type}, not a dictionary.", f'Leave out ".{part}()".')
    keys = keys_of(scope, whole, node)
    if part != "items":
        return keys if part == "keys" else _values_of(scope, whole, node)
    key = Local(scope.fresh("key"), keys.type.item)
    value = _value_for(scope, whole, key, node)
    pair = scope.operate("list", tuple_of(key.type, value.type), node, key, value)
    pairs = Local(scope.fresh("list"), list_of(pair.type))
    each = For(scope.fresh("loop"), key.name, keys, (Append(pairs.name, pair, scope.place(node)),))
    scope.emit(Gather(pairs.name, (each,)))
    return pairs
