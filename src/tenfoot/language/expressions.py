"""Checks and lowers names, fields, arithmetic and lists.

Each function returns a pure expression, having emitted whatever must run first, in Python's order.
Expressions, tests and calls nest within one another, so their modules import one another.
"""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from tenfoot.errors import FaultsError, TenfootError
from tenfoot.language import calls, comprehensions, conditions, dictionaries, lookups, mends, tuples
from tenfoot.language.foregone import note_throw
from tenfoot.language.guessing import name_a_column, no_such_field, unknown_name, unrolled
from tenfoot.language.refusals import AlreadyRefused, Refusal, left_out, misspelt, quoted
from tenfoot.language.scope import DICE_OR_A_NUMBER, Scope, Unusable
from tenfoot.program.dice_values import NO_DICE, read_dice
from tenfoot.program.instructions import (
    NO_VALUE,
    SCENE,
    Constant,
    Expression,
    Fail,
    Field,
    FieldName,
    If,
    Local,
    Roll,
    RulingValue,
    TheScene,
)
from tenfoot.program.types import BOOL, DICE, INT, NONE, UNKNOWN, Type, either, fits, list_of, one_of
from tenfoot.program.values import LARGEST, SMALLEST

DICE_LITERAL = re.compile(r"\d.*|[dD](\d+|F)((k|kh|kl|d|dh|dl|ro|rr|min|max)\d*|daro)*")
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"}
_DEEPEST_LISTS, _MOST_PARTS = 6, 200


def value(scope: Scope, node: ast.expr) -> Expression:
    match node:
        case ast.Constant(literal):
            return _literal(literal, node)
        case ast.Name():
            return _name(scope, node)
        case ast.Attribute():
            scope.want_as_dice(node.value)
            return field_of(scope, value(scope, node.value), node)
        case ast.UnaryOp(ast.USub(), ast.Constant(int(literal))):
            return _literal(-literal, node)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            amount = number(scope, operand)
            return (
                scope.operate("-", INT, node, Constant(0, INT), amount)
                if isinstance(sign, ast.USub)
                else amount
            )
        case ast.BinOp(_, ast.Mult(), ast.Constant(float(share)) as factor) if 0 < share < 1000:
            times, over = Fraction(share).limit_denominator(100).as_integer_ratio()
            steps = " ".join([f"* {times}"] * (times > 1 or over == 1) + [f"// {over}"] * (over > 1))
            edit = mends.swapped(node, r"\*\s*[\d.]+$", steps)
            raise Refusal(
                factor, "Rules use whole numbers only.", f"Write {quoted(node.left)} {steps}.", edit
            )
        case ast.BinOp(left, operator, right):
            if isinstance(operator, ast.Mult) and ast.List in (type(left), type(right)):
                scope.want_as_dice(node)  # each copy is rolled afresh
            return arithmetic(scope, node, *values(scope, [left, right]))
        case ast.BoolOp() | ast.Compare() | ast.UnaryOp(ast.Not()):
            return conditions.test(scope, node, as_value=True).value
        case ast.IfExp():
            return conditions.conditional(scope, node)
        case ast.List(elements):
            return list_literal(scope, node, elements)
        case ast.ListComp():
            return comprehensions.gathered(scope, node)
        case ast.Subscript(items, ast.Slice() as bounds):
            return _slice(scope, node, items, bounds)
        case ast.Subscript(items, position):
            return _item(scope, node, *values(scope, [items, position]))
        case ast.Tuple():
            return tuples.literal(scope, node)
        case ast.Dict():
            return dictionaries.literal(scope, node)
        case ast.Call():
            result = calls.call(scope, node)
            if result.type.kind == "nothing":
                problem = f"{quoted(node.func)} gives no result to use."
                raise Refusal(node, problem, "Call it on a line of its own.")
            return result
    raise left_out(node.op if isinstance(node, ast.UnaryOp) else node, node)


def values(scope: Scope, nodes: Sequence[ast.expr], earlier: Sequence[Expression] = ()) -> list[Expression]:
    """Several values, left to right. One is set aside if a later one runs statements that could change it."""
    found = list(earlier)
    for node in nodes:
        with scope.capture() as setup:
            latest = value(scope, node)
        if setup:
            found = [scope.keep(expression) for expression in found]
        scope.emit(*setup)
        found.append(latest)
    return found


def number(scope: Scope, node: ast.expr) -> Expression:
    return convert(scope, value(scope, node), INT, node)


def convert(scope: Scope, given: Expression, wanted: Type, node: ast.AST, role: str = "This") -> Expression:
    """`given` as the wanted type. A yes is 1, a number is fixed dice, and in roll(...) dice are rolled."""
    if fits(given.type, wanted):
        return given
    if wanted.kind == "int" and given.type == BOOL:
        return scope.operate("as number", INT, node, given)
    if wanted.kind == "int" and given.type == DICE:
        return rolled(scope, given, node)
    if wanted == list_of(DICE) and given.type == list_of(INT) and isinstance(node, ast.List):
        places = (scope.operate("item", INT, node, given, Constant(at, INT)) for at in range(len(node.elts)))
        return scope.operate("list", wanted, node, *(convert(scope, each, DICE, node) for each in places))
    if wanted.kind == "dice" and given.type == INT:
        return scope.operate("add bonus", DICE, node, Constant(NO_DICE, DICE), given)
    if wanted.kind == "dice" and isinstance(given, Constant) and isinstance(given.value, str):
        return dice_constant(given.value, node)
    if given.type.optional and fits(given.type.present, wanted):
        raise _may_be_none(node)
    problem, fix, edit = f"{role} should be {wanted}, but it is {given.type}.", f"Give it {wanted}.", None
    if wanted.choices and given.type.choices:
        stray = next((each for each in given.type.choices if each not in wanted.choices), "")
        raise misspelt(node, problem, stray, wanted.choices, fix)
    if wanted.kind == "list" and fits(given.type, wanted.item):
        fix, edit = f"Make a list of one: [{quoted(node)}].", mends.wrapped(node, "[", "]")
    elif given.type.kind == "list" and fits(given.type.item, wanted):
        fix = f"Take one from the list, as in pick({quoted(node)}), or loop over it with for."
    elif given.type.kind == "row":
        fix, edit = name_a_column(given.type, node, wanted)
    elif wanted == BOOL and given.type == INT:
        fix = "Write True or False, or compare it with something."
        edit = mends.reworded(node, lambda text: {"1": "True", "0": "False"}.get(text, text))
    raise Refusal(node, problem, fix, edit)


def rolled(scope: Scope, dice: Expression, node: ast.AST) -> Expression:
    if scope.rolling is None:
        raise unrolled(scope, node)
    total = Local(scope.fresh("roll"), INT)
    scope.emit(Roll(total.name, dice, scope.rolling, scope.place(node)))
    note_throw(scope, total.name, dice)
    return total


def dice_constant(notation: str, node: ast.AST) -> Constant:
    try:
        return Constant(read_dice(notation), DICE)
    except FaultsError as error:
        raise Refusal(
            node, error.faults[0].problem, error.faults[0].fix or "Write dice such as 2d6."
        ) from None
    except TenfootError as error:
        raise Refusal(node, str(error), "Write dice such as 2d6.") from None


def item_type(items: Expression, node: ast.AST) -> Type:
    if items.type.kind != "list":
        name = quoted(node)
        on_dice = f"For what each die shows, write faces({name})."
        fix = on_dice if items.type == DICE else "Use a list, or range(...)."
        raise Refusal(node, f"{name} is {items.type}, not a list.", fix)
    if items.type.item is UNKNOWN:
        fix = "Say what it will hold, as in: names: list[int] = []"
        raise Refusal(node, f"{quoted(node)} is always empty here.", fix)
    return items.type.item


def path_of(expression: Expression) -> str | None:
    """The name under which a test can narrow what a local, a ruling or a field holds."""
    if isinstance(expression, Field):
        owner = path_of(expression.record)
        return owner and f"{owner}.{expression.field.name}"
    if isinstance(expression, TheScene):
        return "scene"
    if isinstance(expression, RulingValue):
        return f"%rulings.{expression.name}"
    return expression.name if isinstance(expression, Local) else None


def field_of(scope: Scope, owner: Expression, node: ast.Attribute) -> Expression:
    if owner.type.optional or owner.type == NONE:
        raise _may_be_none(node.value)
    if owner.type == DICE and node.attr in ("count", "sides", "bonus"):
        return scope.operate(node.attr, INT, node, owner)
    if owner.type.kind == "row":
        return lookups.cell(scope, owner, node.attr, node)
    if owner.type.kind != "record":
        fixes = {
            "dice": "Dice have .count, .sides and .bonus.",
            "list": "Loop over the list with for.",
            "dict": f'Look an entry up, as in {quoted(node.value)}["{node.attr}"].',
            "tuple": f"Take it apart, as in: first, second = {quoted(node.value)}",
            "table": f"Take a row first, as in {quoted(node.value)}[3] or roll({quoted(node.value)}).",
        }
        problem = f'{quoted(node.value)} is {owner.type}, which has no "{node.attr}".'
        edit = mends.swapped(node, r"\.\w+$", f'["{node.attr}"]') if owner.type.kind == "dict" else None
        raise Refusal(node, problem, fixes.get(owner.type.kind, "Only records have fields."), edit)
    fields = scope.declared.classes[owner.type.record]
    if node.attr not in fields:
        if node.attr in scope.declared.refused:
            raise AlreadyRefused
        raise no_such_field(scope, owner.type.record, node)
    if node.attr.startswith("_") and (keeper := fields[node.attr].book) not in scope.books:
        fix = "Call one of its rules instead, or add a field of your own."
        raise Refusal(node, f'"{node.attr}" is private to the book "{keeper}".', fix)
    return _narrowed(scope, Field(owner, FieldName(owner.type.record, node.attr), fields[node.attr].type))


def _narrowed(scope: Scope, found: Field | RulingValue) -> Expression:
    shown = scope.variables.get(path_of(found) or "")
    return replace(found, type=shown) if isinstance(shown, Type) else found


def arithmetic(scope: Scope, node: ast.BinOp, left: Expression, right: Expression) -> Expression:
    if type(node.op) not in _SIGNS:
        raise left_out(node.op, node)
    sign, kinds = _SIGNS[type(node.op)], (left.type.kind, right.type.kind)
    if "text" in kinds and scope.rolling is not None:
        raise Refusal(
            node,
            "Dice in quotes must be the whole roll.",
            'To add to them, write dice("2d6!") + bonus.',
            mends.wrapped(node.left if kinds[0] == "text" else node.right, "dice(", ")"),
        )
    if sign == "*" and "list" in kinds:
        items, times = (left, right) if kinds[0] == "list" else (right, left)
        return comprehensions.repeated(scope, items, convert(scope, times, INT, node), node)
    if "text" in kinds:
        raise Refusal(node, "Texts cannot be joined or changed.", 'Put values in a text with say(f"{...}").')
    if sign == "+" and kinds[0] == "list":
        both = either(left.type, right.type) or convert(scope, right, left.type, node.right).type
        return scope.operate("join", both, node, left, right)
    stays_dice = scope.rolling is None or node in scope.wanted_as_dice
    if sign == "+" and left.type == right.type == DICE and not stays_dice:
        return rolled(scope, scope.operate("list", list_of(DICE), node, left, right), node)
    if sign in "+-" and left.type == DICE and right.type != DICE:
        bonus = convert(scope, right, INT, node.right)
        bonus = bonus if sign == "+" else scope.operate("-", INT, node, Constant(0, INT), bonus)
        return scope.operate("add bonus", DICE, node, left, bonus)
    if sign == "+" and right.type == DICE and left.type != DICE:
        return scope.operate("add bonus", DICE, node, right, convert(scope, left, INT, node.left))
    if stays_dice and (unrolled := _made_dice(scope, node, sign, left, right)):
        return unrolled
    first = convert(scope, left, INT, node.left)
    return scope.operate(sign, INT, node, first, convert(scope, right, INT, node.right))


def _made_dice(
    scope: Scope, node: ast.BinOp, sign: str, left: Expression, right: Expression
) -> Expression | None:
    """Dice that are added, multiplied or divided stay dice, until somebody rolls them."""
    sides = [(left, node.left), (right, node.right)]
    are_dice = (left.type == DICE, right.type == DICE)
    if sign == "*" and are_dice == (False, True):
        sides.reverse()
    elif not (any(are_dice) if sign in "+-" else sign != "%" and are_dice == (True, False)):
        return None
    first, second = (side if side.type == DICE else convert(scope, side, INT, at) for side, at in sides)
    if sign == "//" and not (isinstance(second, Constant) and second.value):
        first, second = scope.keep(first), scope.keep(second)
        is_zero = scope.operate("==", BOOL, node, second, Constant(0, INT))
        scope.emit(If(is_zero, (Fail("zero", scope.place(node)),)))
    return scope.operate(
        f"dice {sign}", DICE, node, *(convert(scope, each, DICE, node) for each in (first, second))
    )


def list_literal(scope: Scope, node: ast.expr, elements: Sequence[ast.expr]) -> Expression:
    items, item = values(scope, elements), UNKNOWN
    if {each.type for each in items} == {DICE, INT}:
        items = [convert(scope, each, DICE, node) for each in items]
    for element, found in zip(elements, items, strict=True):
        both = either(item, listable(found.type, element))
        if both is None:
            problem = f"A list holds one kind of thing, and this has {item} and {found.type}."
            raise Refusal(element, problem, "Make two lists.")
        item = both
    return scope.operate("list", list_of(item), node, *items)


def listable(item: Type, node: ast.AST) -> Type:
    shallow(list_of(item), node)
    if item.kind == "table":
        raise Refusal(node, "A list cannot hold tables.", "Look each one up, and list the rows.")
    if item.optional or item == NONE:
        raise _may_be_none(node)
    return item


def shallow(holds: Type, node: ast.AST) -> Type:
    """A loop that wraps a name in itself would otherwise be checked for ever."""
    level, size = [holds], 0
    for _ in range(_DEEPEST_LISTS + 1):
        level = [part for each in level if each.kind != "row" for part in each.parts]
        size += len(level)
    if level or size > _MOST_PARTS:
        problem = (
            f"Lists and tuples may be {_DEEPEST_LISTS} deep, with {_MOST_PARTS} different places in all."
        )
        raise Refusal(node, problem, "Join lists into one with +, or use several names.")
    return holds


def _may_be_none(node: ast.AST) -> Refusal:
    fix = f"Test it first: if {quoted(node)} is not None:"
    if not all(name.isidentifier() for name in ast.unparse(node).split(".")):
        fix = f"Give it a name, as in found = {quoted(node)}, and test that: if found is not None:"
    return Refusal(node, f"{quoted(node)} may be None here.", fix)


def _literal(literal: object, node: ast.expr) -> Constant:
    match literal:
        case None:
            return NO_VALUE
        case bool():
            return Constant(literal, BOOL)
        case int() if SMALLEST <= literal <= LARGEST:
            return Constant(literal, INT)
        case int():
            raise Refusal(node, f"Numbers run from {SMALLEST:,} to {LARGEST:,}.", "Use a smaller one.")
        case str():
            return Constant(literal, one_of(literal))
        case float():
            fix = "Multiply, then divide: x * 3 // 2 is one and a half times x."
            raise Refusal(node, "Rules use whole numbers only.", fix)
    raise left_out(node)


def _name(scope: Scope, node: ast.Name) -> Expression:
    name = scope.aliases.get(node.id, node.id)
    if DICE_LITERAL.fullmatch(name):
        return dice_constant(name, node)
    known = scope.variables.get(name)
    if known is DICE_OR_A_NUMBER:
        return Local(scope.as_dice(name), DICE)
    if isinstance(known, Unusable):
        raise Refusal(node, *known) if known.problem else AlreadyRefused
    if name in scope.assignments or name != node.id:
        if known is None:
            raise Refusal(
                node, f'"{node.id}" is used before it is set.', "Give it a value on an earlier line."
            )
        return Local(name, known)
    if name in scope.constants:
        return scope.constants[name]
    if name in scope.rulings:
        return _narrowed(scope, RulingValue(name, scope.rulings[name].type))
    if name == "scene":
        return SCENE
    if name in scope.declared.refused:
        raise AlreadyRefused
    if scope.rule_key(name):
        raise Refusal(node, f'"{name}" is a rule, not a value.', f"Call it with brackets: {name}(...).")
    raise unknown_name(scope, node, name)


def _item(scope: Scope, node: ast.Subscript, whole: Expression, at: Expression) -> Expression:
    match whole.type.kind, at:
        case "table", _:
            return lookups.row_at(scope, whole, convert(scope, at, INT, node.slice), node)
        case "row", _:
            return lookups.cell_named(scope, whole, at, node)
        case "dict", _:
            return dictionaries.entry(scope, whole, at, node)
        case "tuple", Constant(int(place)):
            return tuples.part_at(scope, whole, place, node)
        case "tuple", _:
            whole = tuples.as_a_list(whole, node.value)
    return scope.operate(
        "item", item_type(whole, node.value), node, whole, convert(scope, at, INT, node.slice)
    )


def _slice(scope: Scope, node: ast.expr, items: ast.expr, bounds: ast.Slice) -> Expression:
    if bounds.step:
        raise Refusal(node, "A slice has only a start and an end.", "Write xs[a:b].")
    lower, upper = bounds.lower or ast.Constant(0), bounds.upper or ast.Constant(LARGEST)
    whole, start, stop = values(scope, [items, lower, upper])
    item_type(whole, items)
    return scope.operate(
        "slice", whole.type, node, whole, convert(scope, start, INT, lower), convert(scope, stop, INT, upper)
    )
