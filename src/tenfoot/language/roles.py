"""Checks each role that a book declares."""

import ast
from dataclasses import replace
from typing import Any

from tenfoot.errors import listed, suggest
from tenfoot.language import expressions
from tenfoot.language.refusals import Refusal, misspelt
from tenfoot.language.scope import Scope
from tenfoot.program.game import ROLES, Game, Owned
from tenfoot.program.instructions import Constant
from tenfoot.program.rulebook import creature_class
from tenfoot.program.types import BOOL, INT, TEXT, list_of, record_of


def with_role(game: Game, role: ast.keyword, scope: Scope) -> Game:
    name = role.arg or ""
    if name not in ROLES:
        raise misspelt(
            role, f'There is no role called "{name}".', name, ROLES, f"The roles are {listed(ROLES)}."
        )
    filled: dict[str, Any] = {name: _filled_by(role.value, name, scope)}
    if ROLES[name] == "outcomes":
        # An outcome counts one way only, whatever the books below made of it.
        others = (each for each, kind in ROLES.items() if kind == "outcomes" and each != name)
        filled |= {each: tuple(o for o in getattr(game, each) if o not in filled[name]) for each in others}
    if ROLES[name] in ("deeds", "scene fields"):
        filled[name] = tuple(dict.fromkeys((*getattr(game, name), *filled[name])))
    return replace(game, **filled)


def _filled_by(node: ast.expr, role: str, scope: Scope, kind: str = "") -> object:
    classes, rules = scope.declared.classes, scope.declared.topmost
    match kind or ROLES[role], node:
        case "deeds" | "scene fields" as several, ast.List(items):
            return tuple(_filled_by(item, role, scope, several[:-1]) for item in items)
        case "deeds" | "scene fields", _:
            raise Refusal(node, f"The role {role} is filled by a list.", "Put square brackets around it.")
        case "deed", ast.Tuple([rule, ast.Attribute(ast.Name(of_class), name)]) if name in classes.get(
            of_class, ()
        ):
            return _filled_by(rule, role, scope, "rule"), name
        case "deed", _:
            return _filled_by(node, role, scope, "rule"), ""
        case "scene field", ast.Attribute(ast.Name("Scene"), name) if (
            name in classes["Scene"] and not classes["Scene"][name].type.has_records
        ):
            return name
        case "scene field", _:
            raise Refusal(
                node, f"The role {role} takes fields of the scene that hold no creature.", "Write Scene.turn."
            )
        case "rule", ast.Name(name) if name in rules:
            return name
        case "rule", _:
            fix = suggest(ast.unparse(node).strip("'"), rules, "Name a rule of this book or one below.")
            raise Refusal(node, f"The role {role} is filled by a rule's name, without quotes.", fix)
        case "field", ast.Attribute(ast.Name(of_class), name) if (
            name in classes.get(of_class, ()) and classes[of_class][name].type == BOOL
        ):
            return name
        case "number", ast.Attribute(ast.Name(of_class), name) if (
            name in classes.get(of_class, ()) and classes[of_class][name].type == INT
        ):
            return name
        case "number", _:
            raise Refusal(
                node, f"The role {role} is filled by a field that is a number.", "Write Creature.hp."
            )
        case "field", _:
            raise Refusal(node, f"The role {role} is filled by a yes-or-no field.", "Write Creature.slain.")
    wanted = TEXT if ROLES[role] == "text" else list_of(TEXT)
    found = expressions.convert(scope, expressions.value(scope, node), wanted, node, f"The role {role}")
    if not isinstance(found, Constant):
        raise Refusal(node, "This must be a fixed value.", "Write it out, in quotes.")
    return found.value


def owned(call: ast.Call, scope: Scope) -> Owned:
    """What `owns(Wonder, ...)` declares. The fields that go with it are known by their types."""
    classes = scope.declared.classes
    creature, of_class = creature_class(classes), ast.unparse(call.args[0]) if len(call.args) == 1 else ""
    given = {str(each.arg): getattr(each.value, "value", None) for each in call.keywords}
    are_texts = given.keys() <= {"names", "badge"} and all(type(text) is str for text in given.values())
    if creature is None or of_class not in classes.keys() - {"Scene", creature} or not are_texts:
        fix = 'Write it as in: owns(Wonder, names="wonders", badge="d{sides}")'
        raise Refusal(
            call, "owns takes a class other than that of creatures, and perhaps names= and badge=.", fix
        )
    lists = (name for name, field in classes[creature].items() if field.type == list_of(record_of(of_class)))
    owners = (name for name, field in classes[of_class].items() if field.type.record == creature)
    listed_in = next(lists, "")
    owed = classes[creature].get(f"{listed_in}_owed")
    owed_in = owed.name if owed and owed.type == INT else ""
    return Owned(
        of_class,
        str(given.get("names", "")),
        str(given.get("badge", "")),
        listed_in,
        owed_in,
        next(owners, ""),
    )
