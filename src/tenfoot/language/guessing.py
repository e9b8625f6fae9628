"""What is said of a name or a value that does not fit, from a guess at what its writer meant."""

import ast
import difflib
import re

from tenfoot.errors import listed, nearest
from tenfoot.language import mends
from tenfoot.language.mends import Edit
from tenfoot.language.refusals import Refusal, misspelt, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.instructions import SCENE
from tenfoot.program.types import Type

_OTHER_LANGUAGES = {"true": "True", "yes": "True", "false": "False", "no": "False", "none": "None"}
_SURELY_A_SLIP = 0.8
"""How alike two names must be for the one to be swapped for the other with a tap."""


def unknown_name(scope: Scope, node: ast.Name, name: str) -> Refusal:
    problem = f'Nothing here is called "{name}".'
    if word := _OTHER_LANGUAGES.get(name.lower()):
        return Refusal(node, problem, f"Write {word}.", mends.written(node, word))
    if name in scope.passed_on and scope.rule:
        unnamed = list(scope.passed_on)
        more = ", ".join(unnamed[: unnamed.index(name) + 1])
        edit = mends.swapped(scope.rule, r",?\s*\)", f", {more})" if scope.rule.args.args else f"{more})")
        return Refusal(node, problem, f'Add "{more}" to the brackets after def {scope.rule.name}.', edit)
    if (sized := re.fullmatch(r"(\w+?)_?d(\d+)", name)) and sized[1] in scope.assignments:
        dice = f"dice({sized[1]}, {sized[2]})"
        return Refusal(node, problem, f"For that many dice, write {dice}.", mends.written(node, dice))
    owners = [
        f"{local}.{name}"
        for local, known in {**scope.variables, "scene": SCENE.type}.items()
        if isinstance(known, Type)
        and name in scope.declared.classes.get(known.record, ())
        and "%" not in local
    ]
    if owners:
        fix = f"Say whose: {listed(owners, 'or')}."
        return Refusal(node, problem, fix, None if owners[1:] else mends.written(node, owners[0]))
    in_reach = [*scope.assignments, *scope.aliases, *scope.constants, *scope.rulings, "scene"]
    given = [each.arg for each in scope.rule.args.args] if scope.rule else []
    has = f"This rule is given only {listed(given)}. " if given else ""
    creatures = [each for each in given if getattr(scope.variables.get(each), "kind", "") == "record"]
    whose = f" What a creature has is written {creatures[0]}.{name}." if creatures else ""
    return misspelt(
        node,
        problem,
        name,
        in_reach,
        f'{has}Set it first, or put it in quotes if it is a text: "{name}".{whose}',
    )


def no_such_field(scope: Scope, of_class: str, node: ast.Attribute) -> Refusal:
    name, fields = node.attr, scope.declared.classes[of_class]
    problem, declaration = f'{of_class} has no field "{name}".', f"{name}: {_likely_start(scope, node)}"
    public = [each for each in fields if not each.startswith("_") or fields[each].book in scope.books]
    near, add = nearest(name, public), f'it under "class {of_class}:", as in {declaration}'
    if near is None:
        return Refusal(node, problem, f"Add {add}", mends.added_field(of_class, declaration))
    if difflib.SequenceMatcher(None, name.casefold(), near.casefold()).ratio() >= _SURELY_A_SLIP:
        return misspelt(node, problem, name, [near], "")
    return Refusal(node, problem, f'If it is new, add {add}. Or did you mean "{near}"?')


def _likely_start(scope: Scope, field: ast.Attribute) -> str:
    """A field that is only tested, or set to True or False, is a yes or no."""
    for around in ast.walk(scope.rule) if scope.rule else ():
        match around:
            case ast.If(test) | ast.While(test) | ast.IfExp(test) | ast.UnaryOp(ast.Not(), test) if (
                test is field
            ):
                return "bool = False"
            case ast.BoolOp(values=tests) | ast.Assign(tests, ast.Constant(bool())) if field in tests:
                return "bool = False"
    return "int = 0"


def unrolled(scope: Scope, node: ast.AST) -> Refusal:
    """Dice that were given a name are rolled there, so that the name means one number from then on."""
    source, seen = node, set()
    while isinstance(source, ast.Name) and source.id not in seen:
        seen.add(source.id)
        values = scope.assignments.get(source.id, [])
        source = values[0] if len(values) == 1 and values[0] else source
    problem = f"{quoted(node)} is dice that have not been rolled."
    fix = f"Roll it {'first' if source is node else 'where it is set'}: roll({quoted(source)})."
    return Refusal(node, problem, fix, mends.wrapped(source, "roll(", ")"))


def name_a_column(row: Type, node: ast.AST, wanted: Type) -> tuple[str, Edit | None]:
    columns = [name for name, holds in row.columns if holds.kind == wanted.kind] or [row.columns[0][0]]
    edit = None if columns[1:] else mends.wrapped(node, "", f".{columns[0]}")
    return f"Name one of its columns: {listed((f'{quoted(node)}.{each}' for each in columns), 'or')}.", edit
