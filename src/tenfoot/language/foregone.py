"""Notices, as a rule is lowered, a test whose answer is known already and a result that is thrown away."""

import ast
import re

from tenfoot.dice.modifiers import COMPARISONS
from tenfoot.errors import Fault
from tenfoot.language import mends
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.dice_values import Dice, utmost
from tenfoot.program.instructions import Constant, Expression, Local, Muster, Operation, Store, Tally
from tenfoot.program.types import BOOL, NOTHING

_SIGNS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_ONLY_GIVE = (
    "roll",
    "faces",
    "pick",
    "min",
    "max",
    "abs",
    "sum",
    "len",
    "sorted",
    "explode",
    "dice",
    "muster",
)

_Side = tuple[Expression, ast.expr]


def note_throw(scope: Scope, total: str, dice: Expression) -> None:
    if isinstance(dice, Constant) and isinstance(dice.value, Dice):
        least, most = utmost(dice.value, highest=False), utmost(dice.value, highest=True)
        if least is not None and most is not None:
            scope.reach[total] = range(least, most + 1)


def note_reach(scope: Scope, local: str, value: Expression) -> None:
    if (
        len(scope.assignments.get(local, ())) == 1
        and not isinstance(value, Constant)
        and (reach := _reach(scope, value))
    ):
        scope.reach[local] = reach


def _reach(scope: Scope, value: Expression) -> range | None:
    match value:
        case Constant(int(number)):
            return range(number, number + 1)
        case _ if value.type == BOOL:
            return range(2)
        case Local(name):
            return scope.reach.get(name)
        case Operation("as number"):
            return range(2)
    return None


def caution_if_foregone(scope: Scope, sign: ast.cmpop, left: _Side, right: _Side) -> None:
    first, second = _reach(scope, left[0]), _reach(scope, right[0])
    if not (first and second and type(sign) in _SIGNS) or (len(first) == 1) == (len(second) == 1):
        return
    (varying, node), reach, fixed = (
        (left, first, second[0]) if len(second) == 1 else (right, second, first[0])
    )
    telling = [each for each in (reach[0], fixed, reach[-1]) if each in reach]
    compare = COMPARISONS[_SIGNS[type(sign)]]
    answers = {compare(each, fixed) if len(second) == 1 else compare(fixed, each) for each in telling}
    if len(answers) > 1:
        return
    whole, verdict = mends.spanning(left[1], right[1]), "always" if answers == {True} else "never"
    if varying.type == BOOL:
        test = ("not " if isinstance(sign, ast.NotEq) else "") + ast.unparse(node)
        problem = f"This is {verdict} true: {quoted(node)} is a yes or no, and not a number."
        caution = Refusal(whole, problem, f"Test it on its own: if {test}:", mends.written(whole, test))
    else:
        problem = f"This is {verdict} true: {quoted(node)} is from {reach[0]} to {reach[-1]}."
        caution = Refusal(whole, problem, "Change the number, or the dice.")
    scope.cautions.append(caution.as_fault(scope.source))


def caution_if_unheeded(scope: Scope, call: ast.Call, result: Expression) -> None:
    """Of a call on a line of its own."""
    name = quoted(call.func)
    effects = scope.declared.effects.get(scope.rule_key(name) or "")
    if result.type != NOTHING and (not effects.may(Store, Tally, Muster) if effects else name in _ONLY_GIVE):
        fix = f"Test it with if, or give it a name and use that: result = {quoted(call)}"
        caution = Refusal(call, f"What {name} gives here is thrown away, so this line changes nothing.", fix)
        scope.cautions.append(caution.as_fault(scope.source))


def caution_if_only_a_word(scope: Scope, text: ast.Expr) -> None:
    """A description stands first in its rule, or under a line that it explains. Either has three quotes."""
    place = scope.place(text)
    if scope.rule and text is not scope.rule.body[0] and not place.text[place.column - 1 :].startswith('"""'):
        fix = (
            'To give it as the result, put "return" before it. To stop here and skip the rest, write return.'
        )
        scope.cautions.append(Fault(place, "A text on a line of its own does nothing.", fix))


def caution_if_life_is_only_counted_down(scope: Scope, line: ast.Assign | ast.AugAssign) -> None:
    game, target = scope.declared.game, line.target if isinstance(line, ast.AugAssign) else line.targets[0]
    if not (
        scope.is_followed and game.hurts and isinstance(target, ast.Attribute) and target.attr == game.life
    ):
        return
    whole, name = ast.unparse(line), re.escape(ast.unparse(target))
    if lost := re.fullmatch(rf"{name} (?:-= (.*)|= {name} - (.*)|= roll\({name} - (.*)\))", whole):
        call = f"{game.hurts}({ast.unparse(target.value)}, {next(filter(None, lost.groups()))})"
        problem = f"Lowering {game.life} in this way kills nobody, even below 0."
        scope.cautions.append(
            Refusal(line, problem, f"To do damage, write {call}.", mends.written(line, call)).as_fault(
                scope.source
            )
        )
