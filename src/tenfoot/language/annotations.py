"""Reads the types that a rule file writes out."""

import ast

from tenfoot.errors import suggest
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Declared
from tenfoot.program.types import BOOL, DICE, INT, NONE, TEXT, Type, either, list_of, one_of, record_of

_NAMED = {"int": INT, "bool": BOOL, "str": TEXT, "Dice": DICE}
_ALL = 'Use int, bool, Dice, Literal["a", "b"], a class such as Creature, or list[Creature].'


def annotated_type(node: ast.expr, declared: Declared) -> Type:
    match node:
        case ast.Name(name) | ast.Constant(str(name)) if name in _NAMED:
            return _NAMED[name]
        case ast.Name(name) | ast.Constant(str(name)) if name in declared.classes:
            return record_of(name)
        case ast.Name(name) if name in declared.types:
            return declared.types[name]
        case ast.Constant(None):
            return NONE
        case ast.Name("float"):
            raise Refusal(node, "Rules use whole numbers only.", "Use int.")
        case ast.Name("list"):
            raise Refusal(
                node, "This does not say what the list holds.", "Write list[Creature] or list[int]."
            )
        case ast.Name(name):
            unbuilt = 'Start the file with builds_on("bx"), or write "class Creature:".'
            fix = suggest(
                name, [*_NAMED, *declared.classes, *declared.types], unbuilt if name == "Creature" else _ALL
            )
            raise Refusal(node, f'There is no type called "{name}".', fix)
        case ast.Subscript(ast.Name("list"), inner):
            item = annotated_type(inner, declared)
            if item.kind in ("list", "none") or item.optional:
                raise Refusal(inner, f"A list cannot hold {item}.", "Use a list of records, dice or numbers.")
            return list_of(item)
        case ast.Subscript(ast.Name("Literal"), inner):
            elements = inner.elts if isinstance(inner, ast.Tuple) else [inner]
            choices = [e.value for e in elements if isinstance(e, ast.Constant) and isinstance(e.value, str)]
            if choices and len(choices) == len(elements):
                return one_of(*choices)
            raise Refusal(inner, "Choices are texts in quotes.", 'Write Literal["luck", "dex"].')
        case ast.BinOp(left, ast.BitOr(), right):
            first, second = annotated_type(left, declared), annotated_type(right, declared)
            if NONE in (first, second) and (optional := either(first, second)):
                return optional
    raise Refusal(node, f"{quoted(node)} is not a type that a rule can use.", _ALL)
