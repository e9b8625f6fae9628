"""Checks and lowers what a rule does at the table: roll, pick, ask, choose, say, briefly and tally."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tenfoot.document.names import as_heading, capitalised
from tenfoot.language import calls, comprehensions, conditions, expressions, lookups, mends
from tenfoot.language.plain_words import as_a_test, as_a_value
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Scope
from tenfoot.language.unseen_order import order_is_unseen
from tenfoot.program.effects import effects_of
from tenfoot.program.instructions import (
    BY_CHANCE,
    NO_VALUE,
    Aside,
    Constant,
    Decide,
    Expression,
    Faces,
    Fail,
    Fold,
    If,
    Local,
    Muster,
    Operation,
    Pick,
    PickSeveral,
    Roll,
    Say,
    Spoken,
    Store,
    Tally,
    Wording,
)
from tenfoot.program.types import BOOL, DICE, INT, NOTHING, list_of
from tenfoot.program.values import KeyedTable, WrittenTable
from tenfoot.program.walking import walk

_DONE = Constant(None, NOTHING)


def roll(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["dice"], ["label"])
    label = label_of(scope, given.get("label"), node)
    if (named := scope.constants.get(quoted(given["dice"]))) and isinstance(
        named.value, WrittenTable | KeyedTable
    ):
        with scope.in_roll(label or (as_heading(quoted(given["dice"]).lower().strip("_")),)):
            return lookups.row_at(
                scope, named, expressions.rolled(scope, lookups.die_of(named, given["dice"]), node), node
            )
    with scope.in_roll(label), scope.capture() as rolls:
        total = _total(scope, given["dice"])
    if total.type not in (INT, BOOL) or not any(
        isinstance(statement, Roll | Faces) for statement in walk(tuple(rolls))
    ):
        problem = f"There are no dice to roll in {quoted(given['dice'])}: it is {total.type}."
        if total.type == INT and isinstance(given["dice"], ast.Name | ast.Attribute):
            edit = mends.written(node, ast.unparse(given["dice"]))
            raise Refusal(given["dice"], problem, "A number needs no rolling, so leave out the roll.", edit)
        raise Refusal(given["dice"], problem, 'Give dice, such as d20, dice(count, sides) or dice("2d6!").')
    scope.emit(*rolls)
    return total


def label_of(scope: Scope, label: ast.expr | None, call: ast.Call) -> Wording:
    with scope.in_roll(None), _aside(scope, call):
        wording = _wording(scope, label) if label else ()
        return tuple(p._replace(value=scope.keep(p.value)) if isinstance(p, Spoken) else p for p in wording)


def _total(scope: Scope, node: ast.expr) -> Expression:
    if isinstance(node, ast.JoinedStr):
        fix = "Write dice(count, sides), explode(the_dice) or highest(the_dice, 3)."
        raise Refusal(node, "Dice cannot be put together from a text.", fix)
    dice = expressions.value(scope, node)
    if isinstance(dice, Constant) and isinstance(dice.value, str):
        dice = expressions.dice_constant(dice.value, node)
    if dice.type == INT and isinstance(dice, Operation) and dice.name == "cell":
        dice = expressions.convert(
            scope, dice, DICE, node
        )  # a column of dice may be edited into one of numbers
    return expressions.rolled(scope, dice, node) if dice.type in (DICE, list_of(DICE)) else dice


def pick(scope: Scope, node: ast.Call) -> Expression:
    if (
        len(node.args) == 2
        and isinstance(node.args[1], ast.Constant | ast.JoinedStr)
        and _is_words(node.args[1])
    ):
        given = calls.bind(node, ["items", "label"])
    else:
        given = calls.bind(node, ["items"], ["count", "label"])
    items = scope.keep(comprehensions.as_list(scope, given["items"]))
    item = expressions.item_type(items, given["items"])
    count = scope.keep(expressions.number(scope, given["count"])) if "count" in given else None
    is_told = "label" not in given or quoted(given["label"]) != "None"
    label = label_of(scope, given.get("label") if is_told else None, node)
    if count is None:
        picked = Local(scope.fresh("pick"), item)
        scope.emit(If(conditions.truth(scope, items, node), (), (Fail("empty", scope.place(node)),)))
        scope.emit(Pick(picked.name, items, label, is_told))
        return picked
    too_few = (Fail("too few", scope.place(node)),)
    scope.emit(If(scope.operate("<", BOOL, node, count, Constant(0, INT)), too_few))
    scope.emit(If(scope.operate(">", BOOL, node, count, scope.operate("length", INT, node, items)), too_few))
    picked = Local(scope.fresh("pick"), items.type)
    in_any_order = item.kind in ("int", "text") and order_is_unseen(node, scope.rule)
    scope.emit(PickSeveral(picked.name, items, count, label, is_told, in_any_order))
    return picked


def _is_words(node: ast.Constant | ast.JoinedStr) -> bool:
    return isinstance(node, ast.JoinedStr) or isinstance(node.value, str)


def briefly(scope: Scope, node: ast.Call) -> Expression:
    inner = calls.bind(node, ["call"])["call"]
    scope.emit(Aside((Fold(opens=True),)))
    found = calls.call(scope, inner) if isinstance(inner, ast.Call) else expressions.value(scope, inner)
    found = scope.keep(found)
    scope.emit(Aside((Fold(opens=False),)))
    return found


def ask(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["who", "question", "default"], ["in_words"])
    who = _decider(scope, given["who"])
    default = scope.keep(conditions.test(scope, given["default"]).value)
    return _decide(scope, given["question"], who, default, NO_VALUE, _policy(scope, given, is_a_test=True))


def choose(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["who", "question", "options", "default"], ["in_words"])
    who = _decider(scope, given["who"])
    options = scope.keep(comprehensions.as_list(scope, given["options"]))
    item = expressions.item_type(options, given["options"])
    default = expressions.convert(scope, expressions.value(scope, given["default"]), item, given["default"])
    default = scope.keep(default)
    offered = conditions.is_among(scope, default, options, node)
    scope.emit(If(offered, (), (Fail("not offered", scope.place(given["default"])),)))
    return _decide(scope, given["question"], who, default, options, _policy(scope, given, is_a_test=False))


def say(scope: Scope, node: ast.Call) -> Expression:
    with _aside(scope, node):
        _say_either(scope, calls.bind(node, ["text"])["text"])
    return _DONE


def _say_either(scope: Scope, text: ast.expr) -> None:
    if not isinstance(text, ast.IfExp):
        return scope.emit(Say(_wording(scope, text)))
    tested = conditions.test(scope, text.test)
    with scope.capture() as then, scope.assuming(tested.if_true):
        _say_either(scope, text.body)
    with scope.capture() as otherwise, scope.assuming(tested.if_false):
        _say_either(scope, text.orelse)
    return scope.emit(If(tested.value, tuple(then), tuple(otherwise)))


def tally(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["name"], ["amount"])
    name = scope.keep(expressions.value(scope, given["name"]))
    if not name.type.choices or name.type.optional:
        if "amount" not in given and name.type in (INT, DICE):
            whole = f'tally("{quoted(given["name"]).rpartition(".")[2]}", {ast.unparse(given["name"])})'
            edit = mends.written(node, whole) if isinstance(given["name"], ast.Name | ast.Attribute) else None
            raise Refusal(given["name"], "A tally needs a name, before the amount.", f"Write {whole}.", edit)
        raise Refusal(given["name"], "A tally's name is a plain text.", 'Write tally("rounds").')
    amount = scope.keep(expressions.number(scope, given["amount"])) if "amount" in given else Constant(1, INT)
    for choice in name.type.choices:
        named = scope.operate("==", BOOL, node, name, Constant(choice, name.type))
        scope.emit(
            Tally(choice, amount) if isinstance(name, Constant) else If(named, (Tally(choice, amount),))
        )
    return _DONE


def _decider(scope: Scope, node: ast.expr) -> Expression:
    who = expressions.value(scope, node)
    if who.type.kind != "record" or who.type.optional:
        fix = "Name the creature who decides, or scene for the referee."
        raise Refusal(node, f"A question is put to a creature, and this is {who.type}.", fix)
    return scope.keep(who)


def _decide(
    scope: Scope, question: ast.expr, who: Expression, default: Expression, options: Expression, policy: str
) -> Expression:
    with _aside(scope, question):
        wording = _wording(scope, question)
    pieces = question.values if isinstance(question, ast.JoinedStr) else [question]
    asked = "".join(
        str(piece.value)
        if isinstance(piece, ast.Constant)
        else as_a_value(getattr(piece, "value", piece), scope.rulings)
        for piece in pieces
    )
    answer = Local(scope.fresh("answer"), BOOL if options is NO_VALUE else options.type.item)
    scope.emit(Decide(answer.name, who, wording, default, options, asked, policy))
    return answer


def _policy(scope: Scope, given: Mapping[str, ast.expr], is_a_test: bool) -> str:
    """The default in words. A name that is set only once gives way to what it is set to."""
    match given.get("in_words"):
        case ast.Constant(str(words)):
            return capitalised(words.strip().removesuffix("."))
        case ast.expr() as other:
            raise Refusal(other, "in_words is a plain text.", 'Write in_words="Yes, if the blow would kill".')
    default = given["default"]
    settings = scope.assignments.get(default.id, []) if isinstance(default, ast.Name) else []
    default = settings[0] if len(settings) == 1 and settings[0] else default
    return (
        f"Yes if {as_a_test(default, scope.rulings)}"
        if is_a_test
        else capitalised(as_a_value(default, scope.rulings))
    )


@contextmanager
def _aside(scope: Scope, node: ast.AST) -> Iterator[None]:
    with scope.capture() as body:
        yield
    if effects_of(tuple(body), scope.declared.effects).may(*BY_CHANCE, Muster, Decide, Store, Tally):
        problem = "Narration may not roll or change anything, since odds and playtests leave it out."
        raise Refusal(node, problem, "Do that on the line above, and name the result here.")
    if body:
        scope.emit(Aside(tuple(body)))


def _wording(scope: Scope, node: ast.expr) -> Wording:
    if isinstance(node, ast.JoinedStr):
        return tuple(_spoken(scope, piece, node) for piece in node.values)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        in_reach = [*scope.assignments, *scope.rulings]
        if any(f"{{{name}{after}" in node.value for name in in_reach for after in "}.:"):
            raise Refusal(
                node,
                "The {name} in this text would be shown as it stands.",
                'Put an f before it: f"...".',
                mends.wrapped(node, "f"),
            )
        return (node.value,)
    return (Spoken(expressions.value(scope, node), ""),)


def _spoken(scope: Scope, piece: ast.expr, text: ast.expr) -> str | Spoken:
    if not isinstance(piece, ast.FormattedValue):
        return str(getattr(piece, "value", ""))
    value = expressions.value(scope, piece.value)
    match piece.conversion, piece.format_spec:
        case -1, None:
            return Spoken(value, "")
        case -1, ast.JoinedStr([ast.Constant(str(style))]):
            counted = style.count("|") == 1 and (value.type == INT or value.type.kind == "list")
            if counted or (style in ("dice", "+") and value.type == INT):
                return Spoken(value, style)
    fix = "A number takes {total:dice} or {bonus:+}, and a number or a list takes {n:round|rounds}."
    raise Refusal(text, f"{quoted(piece.value)} cannot be shown in this style.", fix)
