"""Lowers comprehensions, and the functions that run through a list, to plain loops."""

import ast
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from tenfoot.language import calls, conditions, dictionaries, expressions, tuples
from tenfoot.language.refusals import Refusal, left_out, quoted
from tenfoot.language.scope import Scope
from tenfoot.language.unseen_order import order_is_unseen
from tenfoot.program.instructions import (
    NO,
    NO_VALUE,
    YES,
    Append,
    Assign,
    Break,
    Conditional,
    Constant,
    Expression,
    Fail,
    For,
    Gather,
    If,
    Local,
    RulingValue,
)
from tenfoot.program.types import BOOL, DICE, INT, Type, either, list_of
from tenfoot.program.values import LARGEST, SMALLEST

_Visit = Callable[[Expression, ast.expr], None]
_MOST_CLAUSES = 8
_LONGEST_FIXED_REPEAT = 10_000


def loop_items(scope: Scope, node: ast.expr) -> tuple[Expression, Type]:
    """What a `for` runs through, and the type of each item."""
    items = _range(scope, node) if _is_range(scope, node) else as_list(scope, node)
    return items, expressions.item_type(items, node)


def as_list(scope: Scope, node: ast.expr, or_dice: bool = False) -> Expression:
    """A list, where Python would take a tuple, a range or a dictionary's keys as well."""
    if _is_range(scope, node):
        return gathered(scope, node)
    if isinstance(node, ast.Tuple):
        return expressions.list_literal(scope, node, node.elts)
    items = dictionaries.view(scope, node) or expressions.value(scope, node)
    if items.type.kind == "tuple":
        return tuples.as_a_list(items, node)
    if items.type.kind == "dict":
        return dictionaries.keys_of(scope, items, node)
    if items.type.kind != "list" and not (or_dice and items.type == DICE):
        expressions.item_type(items, node)
    return items


def repeated(scope: Scope, items: Expression, times: Expression, node: ast.AST) -> Expression:
    match items, times:
        case Constant(tuple(fixed)), Constant(int(count)) if len(fixed) * count <= _LONGEST_FIXED_REPEAT:
            return Constant(fixed * count, items.type)
    items, whole = scope.keep(items), Local(scope.fresh("list"), items.type)
    item = Local(scope.fresh("item"), items.type.item)
    once = For(scope.fresh("loop"), item.name, items, (Append(whole.name, item, scope.place(node)),))
    each = scope.operate("range", list_of(INT), node, Constant(0, INT), times, Constant(1, INT))
    scope.emit(Gather(whole.name, (For(scope.fresh("loop"), scope.fresh("item"), each, (once,)),)))
    return whole


def gathered(scope: Scope, node: ast.expr) -> Expression:
    target, item_types = scope.fresh("list"), []

    def append(item: Expression, at: ast.expr) -> None:
        item_types.append(expressions.listable(item.type, at))
        may_roll = item.type == INT and any(isinstance(part, ast.Call) for part in ast.walk(at))
        scope.emit(Append(target, item, scope.place(at), may_roll and order_is_unseen(node, scope.rule)))

    with scope.capture() as body:
        _each(scope, node, scope.fresh("loop"), append, through_list=True)
    *setup, loop = body
    scope.emit(*setup, Gather(target, (loop,)))
    return Local(target, list_of(item_types[0]))


def total(scope: Scope, node: ast.Call) -> Expression:
    so_far = Local(scope.fresh("sum"), INT)

    def add(item: Expression, at: ast.expr) -> None:
        amount = expressions.convert(scope, item, INT, at)
        scope.emit(Assign(so_far.name, scope.operate("+", INT, node, so_far, amount)))

    scope.emit(Assign(so_far.name, Constant(0, INT)))
    _each(scope, calls.bind(node, ["items"])["items"], scope.fresh("loop"), add)
    return so_far


def any_or_all(scope: Scope, node: ast.Call, settled_by: bool) -> Expression:
    answer, label = Local(scope.fresh("found"), BOOL), scope.fresh("loop")
    settle = (Assign(answer.name, Constant(settled_by, BOOL)), Break(label))

    def look(item: Expression, at: ast.expr) -> None:
        holds = conditions.truth(scope, item, at)
        scope.emit(If(holds, settle) if settled_by else If(holds, (), settle))

    scope.emit(Assign(answer.name, Constant(not settled_by, BOOL)))
    _each(scope, calls.bind(node, ["items"])["items"], label, look)
    return answer


def least_or_most(scope: Scope, node: ast.Call, name: str) -> Expression:
    if len(node.args) > 1 and not node.keywords:
        found = expressions.values(scope, node.args)
        numbers = [expressions.convert(scope, v, INT, at) for v, at in zip(found, node.args, strict=True)]
        while len(numbers) > 1:
            numbers = [*numbers[2:], scope.operate(name, INT, node, *numbers[:2])]
        return numbers[0]
    items = ast.copy_location(ast.List(node.args), node) if len(node.args) > 1 else None
    call = ast.copy_location(ast.Call(node.func, [items], node.keywords), node) if items else node
    given = calls.bind(call, ["items"], by_name=["key", "default"])
    is_walked = isinstance(given["items"], ast.GeneratorExp) or _is_range(scope, given["items"])
    if len(given) == 1:
        scope.want_as_dice(given["items"])
    whole = None if is_walked else as_list(scope, given["items"], or_dice=len(given) == 1)
    if whole and whole.type == DICE:
        return scope.operate("utmost", INT, node, whole, Constant(name == "max", BOOL))
    best, best_key = scope.fresh("best"), Local(scope.fresh("key"), INT)
    seen, item_types = Local(scope.fresh("seen"), BOOL), []

    def weigh(item: Expression, at: ast.expr) -> None:
        item = scope.keep(item if "key" in given else _rank(scope, item, at, None))
        key = scope.keep(_rank(scope, item, at, given.get("key")))
        item_types.append(item.type)
        if is_plain:
            return scope.emit(
                Assign(best, scope.operate(name, INT, node, Local(best, INT), item)), Assign(seen.name, YES)
            )
        better = Conditional(
            seen, scope.operate("<" if name == "min" else ">", BOOL, node, key, best_key), YES, BOOL
        )
        return scope.emit(
            If(better, (Assign(best, item), Assign(best_key.name, key), Assign(seen.name, YES)))
        )

    default = _plain_default(scope, given["default"]) if "default" in given else None
    is_plain = len(given) == 1
    start = Constant(LARGEST if name == "min" else SMALLEST, INT) if is_plain else default or NO_VALUE
    scope.emit(Assign(seen.name, NO), Assign(best, start), Assign(best_key.name, Constant(0, INT)))
    if whole:
        _each_item(scope, whole, given["items"], scope.fresh("loop"), weigh)
    else:
        _each(scope, given["items"], scope.fresh("loop"), weigh)
    if default is None:
        scope.emit(If(seen, (), (Fail("empty", scope.place(node)),)))
        return Local(best, item_types[0])
    both = either(item_types[0], default.type)
    return Local(best, both or expressions.convert(scope, default, item_types[0], given["default"]).type)


def in_order(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["items"], by_name=["key", "reverse"])
    is_made_here = isinstance(given["items"], ast.GeneratorExp | ast.ListComp)
    items = scope.keep((gathered if is_made_here else as_list)(scope, given["items"]))
    expressions.item_type(items, given["items"])
    descending: Expression = NO
    if "reverse" in given:
        descending = scope.keep(conditions.test(scope, given["reverse"]).value)
    if items.type.item == INT and "key" not in given:
        return scope.operate("sort", items.type, node, items, items, descending)
    item, keys = Local(scope.fresh("item"), items.type.item), Local(scope.fresh("list"), list_of(INT))
    with scope.capture() as body:
        scope.emit(Append(keys.name, _rank(scope, item, given["items"], given.get("key")), scope.place(node)))
    scope.emit(Gather(keys.name, (For(scope.fresh("loop"), item.name, items, tuple(body)),)))
    return scope.operate("sort", items.type, node, items, keys, descending)


def _plain_default(scope: Scope, node: ast.expr) -> Expression:
    """It is worked out before the list, where Python has it after, so it must not roll or call."""
    with scope.capture() as setup:
        default = expressions.value(scope, node)
    if setup or not isinstance(default, Constant | Local | RulingValue):
        raise Refusal(node, "The default must be a plain value or a name.", "Work it out on the line above.")
    return default


def _rank(scope: Scope, item: Expression, at: ast.expr, key: ast.expr | None) -> Expression:
    """The number by which an item is ordered."""
    if key is None:
        if item.type.kind == "record":
            raise Refusal(
                at, f"There is no saying which {item.type.record} is less.", "Add key=lambda c: c.hp"
            )
        if item.type.is_sequence:
            raise Refusal(
                at, "Only numbers have an order.", "Say which part counts: key=lambda each: each[0]"
            )
        return expressions.convert(scope, item, INT, at)
    if not (isinstance(key, ast.Lambda) and len(key.args.args) == 1 and ast.unparse(key.args).isidentifier()):
        raise Refusal(key, "A key is a lambda with one name.", "Write it as key=lambda c: c.hp")
    named = Local(scope.fresh("item"), item.type)
    scope.emit(Assign(named.name, item))
    calls.forget_what_changes(scope, key)
    if isinstance(key.body, ast.Tuple):
        raise Refusal(key.body, "A key is one number.", "Fold them into one, as in: c.level * 1000 + c.hp")
    with scope.naming({key.args.args[0].arg: named.name}, named), scope.in_roll(None):
        return expressions.number(scope, key.body)


def _each(scope: Scope, node: ast.expr, label: str, visit: _Visit, through_list: bool = False) -> None:
    """Emit a loop that visits each item. A generator's items are made one at a time, as in Python."""
    if isinstance(node, ast.GeneratorExp) or (through_list and isinstance(node, ast.ListComp)):
        if sum(1 + len(clause.ifs) for clause in node.generators) > _MOST_CLAUSES:
            raise Refusal(node, 'This has too many "for" and "if" parts.', "Split it into steps.")
        calls.forget_what_changes(scope, node)
        _clauses(scope, node.generators, label, lambda: visit(expressions.value(scope, node.elt), node.elt))
    else:
        _each_item(scope, loop_items(scope, node)[0], node, label, visit)


def _each_item(scope: Scope, items: Expression, node: ast.expr, label: str, visit: _Visit) -> None:
    item = Local(scope.fresh("item"), expressions.item_type(items, node))
    with scope.capture() as body:
        visit(item, node)
    scope.emit(For(label, item.name, items, tuple(body)))


def _clauses(
    scope: Scope,
    clauses: Sequence[ast.comprehension],
    label: str,
    innermost: Callable[[], None],
    outermost: bool = True,
) -> None:
    if not clauses:
        return innermost()
    clause = clauses[0]
    if clause.is_async:
        raise left_out(clause.target)
    scope.want_as_dice(clause.iter)
    items, item_type = loop_items(scope, clause.iter)
    item = Local(scope.fresh("item"), item_type)
    # In Python, a later clause's name hides an outer one even before that clause has set it.
    later = (name for each in clauses[1:] if outermost for name in ast.walk(each.target))
    not_yet_set = {name.id: "%unset" for name in later if isinstance(name, ast.Name)}
    with scope.capture() as body, ExitStack() as names:
        for target, part in list(tuples.taken_apart(scope, clause.target, item)):
            if not isinstance(target, ast.Name):
                raise left_out(target)
            named = scope.keep(part)
            assert isinstance(named, Local)
            names.enter_context(scope.naming({**not_yet_set, target.id: named.name}, named))
            not_yet_set = {}
        _filters(
            scope, clause.ifs, lambda: _clauses(scope, clauses[1:], scope.fresh("loop"), innermost, False)
        )
    return scope.emit(For(label, item.name, items, tuple(body)))


def _filters(scope: Scope, tests: Sequence[ast.expr], innermost: Callable[[], None]) -> None:
    if not tests:
        return innermost()
    tested = conditions.test(scope, tests[0])
    with scope.capture() as body, scope.assuming(tested.if_true):
        _filters(scope, tests[1:], innermost)
    return scope.emit(If(tested.value, tuple(body)))


def _is_range(scope: Scope, node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and quoted(node.func) == "range" and "range" not in scope.assignments


def _range(scope: Scope, node: ast.expr) -> Expression:
    assert isinstance(node, ast.Call)
    if node.keywords or not 1 <= len(node.args) <= 3:
        raise Refusal(node, "range takes one, two or three numbers.", "Write range(3), or range(1, 4).")
    found = expressions.values(scope, node.args)
    bounds = [expressions.convert(scope, v, INT, at) for v, at in zip(found, node.args, strict=True)]
    start, stop = bounds[:2] if len(bounds) > 1 else (Constant(0, INT), bounds[0])
    step = bounds[2] if len(bounds) == 3 else Constant(1, INT)
    if not isinstance(step, Constant) or step.value == 0:
        raise Refusal(
            node.args[2], "The step of a range is a fixed number, and not 0.", "Write one such as 2 or -1."
        )
    return scope.operate("range", list_of(INT), node, start, stop, step)
