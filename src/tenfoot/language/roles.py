"""Checks each role that a book declares."""

import ast
from dataclasses import replace
from typing import Any

from tenfoot.errors import listed, suggest
from tenfoot.language import expressions
from tenfoot.language.refusals import Refusal
from tenfoot.language.scope import Scope
from tenfoot.program.game import ROLES, Game
from tenfoot.program.instructions import Constant
from tenfoot.program.types import BOOL, TEXT, list_of


def with_role(game: Game, role: ast.keyword, scope: Scope) -> Game:
    name = role.arg or ""
    if name not in ROLES:
        fix = suggest(name, ROLES, f"The roles are {listed(ROLES)}.")
        raise Refusal(role, f'There is no role called "{name}".', fix)
    filled: dict[str, Any] = {name: _filled_by(role.value, name, scope)}
    if ROLES[name] == "texts":
        # An outcome counts one way only, whatever the books below made of it.
        others = (each for each, kind in ROLES.items() if kind == "texts" and each != name)
        filled |= {each: tuple(o for o in getattr(game, each) if o not in filled[name]) for each in others}
    return replace(game, **filled)


def _filled_by(node: ast.expr, role: str, scope: Scope) -> object:
    classes, rules = scope.declared.classes, scope.declared.topmost
    match ROLES[role], node:
        case "rule", ast.Name(name) if name in rules:
            return name
        case "rule", _:
            fix = suggest(ast.unparse(node).strip("'"), rules, "Name a rule of this book or one below.")
            raise Refusal(node, f"The role {role} is filled by a rule's name, without quotes.", fix)
        case "field", ast.Attribute(ast.Name(of_class), name) if (
            name in classes.get(of_class, ()) and classes[of_class][name].type == BOOL
        ):
            return name
        case "field", _:
            raise Refusal(node, f"The role {role} is filled by a yes-or-no field.", "Write Creature.slain.")
    wanted = TEXT if ROLES[role] == "text" else list_of(TEXT)
    found = expressions.convert(scope, expressions.value(scope, node), wanted, node, f"The role {role}")
    if not isinstance(found, Constant):
        raise Refusal(node, "This must be a fixed value.", "Write it out, in quotes.")
    return found.value
