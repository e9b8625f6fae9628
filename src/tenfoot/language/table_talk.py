"""Checks and lowers what a rule does at the table: roll, explode, pick, ask, choose, say and tally."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from tenfoot.language import calls, comprehensions, conditions, expressions, lookups
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.effects import effects_of
from tenfoot.program.instructions import (
    NO_VALUE,
    Aside,
    Assign,
    Break,
    Constant,
    Decide,
    Expression,
    Fail,
    For,
    If,
    Local,
    Loop,
    Pick,
    Roll,
    Say,
    Spoken,
    Store,
    Tally,
    Wording,
    walk,
)
from tenfoot.program.types import BOOL, DICE, INT, NOTHING, list_of

_DONE = Constant(None, NOTHING)


def roll(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["dice"], ["label"])
    with scope.in_roll(None), _aside(scope, node):
        label = _wording(scope, given["label"]) if "label" in given else ()
        label = tuple(p._replace(value=scope.keep(p.value)) if isinstance(p, Spoken) else p for p in label)
    if (named := scope.constants.get(quoted(given["dice"]))) and named.type.kind == "table":
        with scope.in_roll(label):
            return lookups.row_at(
                scope, named, expressions.rolled(scope, lookups.die_of(named, given["dice"]), node), node
            )
    with scope.in_roll(label), scope.capture() as rolls:
        total = _total(scope, given["dice"])
    if total.type not in (INT, BOOL) or not any(
        isinstance(statement, Roll) for statement in walk(tuple(rolls))
    ):
        problem = f"There are no dice to roll in {quoted(given['dice'])}: it is {total.type}."
        raise Refusal(given["dice"], problem, 'Give dice, such as d20, dice(count, sides) or dice("2d6!").')
    scope.emit(*rolls)
    return total


def _total(scope: Scope, node: ast.expr) -> Expression:
    if isinstance(node, ast.JoinedStr):
        fix = "Write dice(count, sides), or explode(the_dice)."
        raise Refusal(node, "Dice cannot be put together from a text.", fix)
    dice = expressions.value(scope, node)
    if isinstance(dice, Constant) and isinstance(dice.value, str):
        dice = expressions.dice_constant(dice.value, node)
    return expressions.rolled(scope, dice, node) if dice.type in (DICE, list_of(DICE)) else dice


def explode(scope: Scope, node: ast.Call) -> Expression:
    """As "!" in notation, for dice that are not known until the rule runs. It is lowered to two loops."""
    given = calls.bind(node, ["dice"])["dice"]
    if scope.rolling is None:
        raise Refusal(node, "Dice explode only as they are rolled.", f"Write roll({quoted(node)}).")
    with scope.in_roll(None):
        dice = scope.keep(expressions.convert(scope, expressions.value(scope, given), DICE, given))
    count, sides, bonus = (scope.operate(part, INT, node, dice) for part in ("count", "sides", "bonus"))
    total, again = Local(scope.fresh("sum"), INT), scope.fresh("loop")
    zero, one, two = (Constant(number, INT) for number in range(3))
    with scope.capture() as throw:
        face = expressions.rolled(scope, scope.operate("dice", DICE, node, one, sides), node)
        scope.emit(Assign(total.name, scope.operate("+", INT, node, total, face)))
        # A d1 would explode for ever.
        top_face = scope.operate("max", INT, node, sides, two)
        scope.emit(If(scope.operate("<", BOOL, node, face, top_face), (Break(again),)))
    each_die = scope.operate("range", list_of(INT), node, zero, count, one)
    scope.emit(Assign(total.name, bonus))
    scope.emit(For(scope.fresh("loop"), scope.fresh("die"), each_die, (Loop(again, tuple(throw)),)))
    return total


def pick(scope: Scope, node: ast.Call) -> Expression:
    among = calls.bind(node, ["items"])["items"]
    items = scope.keep(comprehensions.as_list(scope, among))
    picked = Local(scope.fresh("pick"), expressions.item_type(items, among))
    scope.emit(If(conditions.truth(scope, items, node), (), (Fail("empty", scope.place(node)),)))
    scope.emit(Pick(picked.name, items))
    return picked


def ask(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["who", "question", "default"])
    who = _decider(scope, given["who"])
    default = scope.keep(conditions.test(scope, given["default"]).value)
    return _decide(
        scope, given["question"], who, default, NO_VALUE, f"Yes if {_spelt_out(scope, given['default'])}"
    )


def choose(scope: Scope, node: ast.Call) -> Expression:
    given = calls.bind(node, ["who", "question", "options", "default"])
    who = _decider(scope, given["who"])
    options = scope.keep(comprehensions.as_list(scope, given["options"]))
    item = expressions.item_type(options, given["options"])
    default = expressions.convert(scope, expressions.value(scope, given["default"]), item, given["default"])
    default = scope.keep(default)
    offered = scope.operate("contains", BOOL, node, options, default)
    scope.emit(If(offered, (), (Fail("not offered", scope.place(given["default"])),)))
    return _decide(scope, given["question"], who, default, options, _spelt_out(scope, given["default"]))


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
        raise Refusal(given["name"], "A tally's name is a plain text.", 'Write tally("rounds").')
    amount = scope.keep(expressions.number(scope, given["amount"])) if "amount" in given else Constant(1, INT)
    for choice in name.type.choices:
        named = scope.operate("==", BOOL, node, name, Constant(choice, name.type))
        scope.emit(If(named, (Tally(choice, amount),)))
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
        str(piece.value) if isinstance(piece, ast.Constant) else f"[{quoted(getattr(piece, 'value', piece))}]"
        for piece in pieces
    )
    answer = Local(scope.fresh("answer"), BOOL if options is NO_VALUE else options.type.item)
    scope.emit(Decide(answer.name, who, wording, default, options, asked, policy))
    return answer


def _spelt_out(scope: Scope, default: ast.expr) -> str:
    """A default as written. A name that is set only once gives way to what it is set to."""
    settings = scope.assignments.get(default.id, []) if isinstance(default, ast.Name) else []
    return ast.unparse(settings[0] if len(settings) == 1 and settings[0] else default)


@contextmanager
def _aside(scope: Scope, node: ast.AST) -> Iterator[None]:
    with scope.capture() as body:
        yield
    if effects_of(tuple(body), scope.declared.effects).may(Roll, Pick, Decide, Store, Tally):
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
                node, "The {name} in this text would be shown as it stands.", 'Put an f before it: f"...".'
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
