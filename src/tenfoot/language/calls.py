"""Checks and lowers calls: to other rules, to `usual`, and to the functions that the language provides."""

import ast
from collections.abc import Callable, Mapping, Sequence

from tenfoot.errors import listed
from tenfoot.language import comprehensions, dictionaries, expressions, mends, mustering, pools, table_talk
from tenfoot.language.refusals import AlreadyRefused, Refusal, left_out, misspelt, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.instructions import Call, Constant, Expression, Local
from tenfoot.program.rulebook import Rule, creature_class
from tenfoot.program.types import DICE, INT

PROVIDED: dict[str, Callable[[Scope, ast.Call], Expression]] = {
    "len": lambda scope, node: _length(scope, node),
    "abs": lambda scope, node: scope.operate(
        "abs", INT, node, expressions.number(scope, bind(node, ["x"])["x"])
    ),
    "min": lambda scope, node: comprehensions.least_or_most(scope, node, "min"),
    "max": lambda scope, node: comprehensions.least_or_most(scope, node, "max"),
    "sum": lambda scope, node: comprehensions.total(scope, node),
    "any": lambda scope, node: comprehensions.any_or_all(scope, node, settled_by=True),
    "all": lambda scope, node: comprehensions.any_or_all(scope, node, settled_by=False),
    "sorted": lambda scope, node: comprehensions.in_order(scope, node),
    "dice": lambda scope, node: _dice(scope, node),
    "usual": lambda scope, node: _usual(scope, node),
    "roll": lambda scope, node: table_talk.roll(scope, node),
    "explode": lambda scope, node: pools.explode(scope, node),
    "pick": lambda scope, node: table_talk.pick(scope, node),
    "ask": lambda scope, node: table_talk.ask(scope, node),
    "choose": lambda scope, node: table_talk.choose(scope, node),
    "say": lambda scope, node: table_talk.say(scope, node),
    "tally": lambda scope, node: table_talk.tally(scope, node),
}
_UNLESS_TAKEN: dict[str, Callable[[Scope, ast.Call], Expression]] = {
    "faces": lambda scope, node: pools.faces(scope, node),
    "highest": lambda scope, node: pools.keep(scope, node, "highest"),
    "lowest": lambda scope, node: pools.keep(scope, node, "lowest"),
    "muster": lambda scope, node: mustering.muster(scope, node),
    "briefly": lambda scope, node: table_talk.briefly(scope, node),
}
"""These are such everyday words that a book may have a rule of the name, which then comes first."""
_INSTEAD = {
    "sample": "Write pick(the_list, how_many).",
    "shuffle": "To draw several, write pick(the_list, how_many).",
    "range": "range(...) is for looping over. For a list, write [n for n in range(...)].",
    "print": "Narrate with say(...).",
    "input": "Ask with ask(who, question, default=...).",
    "random": "Roll dice: roll(d6).",
    "randint": "Roll dice: roll(d6).",
    "choice": "Write pick(the_list).",
    "round": 'Divide with "//", which rounds down.',
    "floor": 'Divide with "//", which rounds down.',
    "int": "A yes already counts as 1, and a no as 0.",
    "list": "Write [x for x in ...].",
    "enumerate": "Loop over range(len(the_list)).",
    "reversed": "Loop over range(len(the_list) - 1, -1, -1).",
    "zip": "Loop over range(len(the_list)).",
    "table": "Give the table a name in capitals, outside any rule: FATE = table(...).",
    "builds_on": "Move it to the top of the file, outside any rule.",
}
_RENAMED = {"print": "say", "choice": "pick", "sample": "pick"}


def call(scope: Scope, node: ast.Call) -> Expression:
    if isinstance(node.func, ast.Attribute):
        if (
            node.func.attr == "get"
            and (owner := expressions.value(scope, node.func.value)).type.kind == "dict"
        ):
            return dictionaries.get(scope, owner, node)
        raise _no_methods(scope, node, node.func)
    if not isinstance(node.func, ast.Name):
        raise left_out(node.func)
    name = node.func.id
    if name in scope.assignments or name in scope.aliases:
        problem = f'"{name}" is the name of a value in this rule, so it cannot be called here.'
        raise Refusal(node, problem, "Give the value another name.")
    if name in PROVIDED:
        return PROVIDED[name](scope, node)
    if key := scope.rule_key(name):
        if key not in scope.declared.rules:
            raise AlreadyRefused
        return _call_rule(scope, node, scope.declared.rules[key], {})
    if name in scope.declared.refused:
        raise AlreadyRefused
    if name in _UNLESS_TAKEN:
        return _UNLESS_TAKEN[name](scope, node)
    if name in scope.declared.classes:
        is_creature = name == creature_class(scope.declared.classes)
        fix = 'Call up creatures by name: muster("goblin", 3).' if is_creature else "Take it as an argument."
        raise Refusal(node, f"A rule cannot make a new {name} in this way.", fix)
    if expressions.DICE_LITERAL.fullmatch(name):
        raise Refusal(
            node, f"{name} is dice, not a rule.", f"Write roll({name}).", mends.written(node, f"roll({name})")
        )
    mine = [
        key.partition(":")[2] for key in scope.declared.rule_keys if key.startswith(f"{scope.books[0]}:_")
    ]
    problem = f'There is no rule called "{name}" to use here.'
    if name in _INSTEAD:
        edit = mends.respelt(node, name, _RENAMED[name]) if name in _RENAMED else None
        raise Refusal(node, problem, _INSTEAD[name], edit)
    known = [*scope.declared.topmost, *mine, *PROVIDED, *_UNLESS_TAKEN]
    raise misspelt(node, problem, name, known, "Write it with def, or build on its book.")


def _no_methods(scope: Scope, node: ast.Call, method: ast.Attribute) -> Refusal:
    owner, given = ast.unparse(method.value), [ast.unparse(each) for each in (*node.args, *node.keywords)]
    fixes = {
        "append": "Write xs = xs + [x].",
        "remove": "Write xs = [c for c in xs if c is not x].",
        "count": "Write sum(each == x for each in xs).",
        **dict.fromkeys(("keys", "values", "items"), f"Loop over it: for each in {quoted(node)}:"),
    }
    as_a_rule = f"Call a rule with the creature inside the brackets: {method.attr}({quoted(method.value)})."
    edits = {
        "append": f"{owner} = {owner} + [{', '.join(given)}]",
        "count": f"sum(each == {', '.join(given)} for each in {owner})",
    }
    if method.attr == "roll" or scope.rule_key(method.attr):
        edits[method.attr] = f"{method.attr}({', '.join([owner, *given])})"
    edit = mends.written(node, edits[method.attr]) if method.attr in edits else None
    return Refusal(node, "There are no methods in a rule.", fixes.get(method.attr, as_a_rule), edit)


def bind(
    node: ast.Call, required: Sequence[str], optional: Sequence[str] = (), by_name: Sequence[str] = ()
) -> dict[str, ast.expr]:
    """Match a call's arguments to names, in the order written."""
    name, in_order = quoted(node.func), [*required, *optional]
    usage = f"Write {name}({', '.join(in_order)})."
    if len(node.args) > len(in_order):
        raise Refusal(node.args[len(in_order)], f"This is more than {name} takes.", usage)
    given = dict(zip(in_order, node.args, strict=False))
    for keyword in node.keywords:
        if keyword.arg is None or keyword.arg not in (*in_order, *by_name):
            problem = f'{name} takes nothing called "{keyword.arg or "**"}".'
            raise misspelt(keyword, problem, keyword.arg or "", [*in_order, *by_name], usage)
        if keyword.arg in given:
            raise Refusal(keyword, f'"{keyword.arg}" is given twice.', usage)
        given[keyword.arg] = keyword.value
    if missing := [parameter for parameter in required if parameter not in given]:
        raise Refusal(node, f"This call of {name} lacks {listed(missing)}.", usage)
    return given


def forget_what_changes(scope: Scope, node: ast.AST) -> None:
    """Before a loop inside an expression: one pass of it may undo a fact that the next relies on."""
    for inner in ast.walk(node) if any("." in path for path in scope.variables) else ():
        if isinstance(inner, ast.Name):
            usual = scope.replaced.key if scope.replaced and inner.id == "usual" else None
            _forget_writes(scope, usual or scope.rule_key(inner.id))


def _forget_writes(scope: Scope, key: str | None) -> None:
    if key in scope.declared.effects:
        scope.forget_fields({field.name for field in scope.declared.effects[key].writes})


def _call_rule(scope: Scope, node: ast.Call, rule: Rule, passed_on: Mapping[str, Local]) -> Expression:
    parameters = {parameter.name: parameter for parameter in rule.parameters}
    required = [
        name for name, parameter in parameters.items() if parameter.required and name not in passed_on
    ]
    hurts = scope.declared.game.hurts
    if (
        hurts
        and len(node.args) == 2
        and not node.keywords
        and [parameters[name].type.kind for name in required] == ["record", "int", "record"]
    ):
        usage = f"Write {quoted(node.func)}({', '.join(required)}). With nobody to blame, write {hurts}(...)."
        raise Refusal(node, f"This call of {quoted(node.func)} lacks {required[2]}.", usage)
    given = bind(node, required, list(parameters)[len(required) :])
    for name, argument in given.items():
        if DICE in (parameters[name].type.present, *parameters[name].type.parts):
            scope.want_as_dice(argument)
    found = expressions.values(scope, list(given.values()))
    arguments = {
        name: expressions.convert(scope, value, parameters[name].type, at, f'The "{name}" of {rule.name}')
        for (name, at), value in zip(given.items(), found, strict=True)
    }
    in_order = (
        arguments.get(name) or passed_on.get(name) or Constant(p.default, p.type)
        for name, p in parameters.items()
    )
    result = Local(scope.fresh("call"), rule.result)
    scope.emit(Call(result.name, rule.key, tuple(in_order)))
    _forget_writes(scope, rule.key)
    return result


def _usual(scope: Scope, node: ast.Call) -> Expression:
    if scope.replaced is None:
        if scope.is_an_addition:
            fix = "Leave this out. Or, to decide when the usual rule runs, mark this one @replaces."
            raise Refusal(node, "This rule only adds to the usual one, which has run already.", fix)
        fix = "Give this rule the name of the one that it changes, and put @replaces on the line above."
        raise Refusal(node, "usual(...) calls the rule that was replaced, and this rule replaces none.", fix)
    if (
        not (node.args or node.keywords)
        and scope.rule
        and any(each.required and each.name not in scope.passed_on for each in scope.replaced.parameters)
    ):
        whole = usual_call(scope.rule)
        raise Refusal(
            node,
            "This gives the usual rule nothing to work on.",
            f"Write {whole}.",
            mends.written(node, whole),
        )
    return _call_rule(scope, node, scope.replaced, scope.passed_on)


def usual_call(rule: ast.FunctionDef) -> str:
    return f"usual({', '.join(argument.arg for argument in rule.args.args)})"


def _length(scope: Scope, node: ast.Call) -> Expression:
    return scope.operate("length", INT, node, comprehensions.as_list(scope, bind(node, ["items"])["items"]))


def _dice(scope: Scope, node: ast.Call) -> Expression:
    match node:
        case ast.Call(args=[ast.Constant(str(notation))], keywords=[]):
            return expressions.dice_constant(notation, node.args[0])
    given = bind(node, ["count", "sides"])
    found = dict(zip(given, expressions.values(scope, list(given.values())), strict=True))
    numbers = [expressions.convert(scope, found[name], INT, given[name]) for name in ("count", "sides")]
    return scope.operate("dice", DICE, node, *numbers)
