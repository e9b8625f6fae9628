"""Reads the types that a rule file writes out."""

import ast

from tenfoot.language import mends
from tenfoot.language.refusals import Refusal, misspelt, quoted
from tenfoot.language.scope import Declared
from tenfoot.program.types import (
    BOOL,
    DICE,
    INT,
    NONE,
    TEXT,
    Type,
    dict_of,
    either,
    list_of,
    one_of,
    record_of,
    tuple_of,
)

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
        case ast.BoolOp(ast.Or(), [ast.Name("yes"), ast.Name("no")]):
            raise Refusal(node, "A yes or no is called bool.", "Write bool.", mends.written(node, "bool"))
        case ast.Name("float"):
            raise Refusal(node, "Rules use whole numbers only.", "Use int.", mends.written(node, "int"))
        case ast.Name("list"):
            raise Refusal(
                node, "This does not say what the list holds.", "Write list[Creature] or list[int]."
            )
        case ast.Name(name):
            unbuilt = 'Start the file with builds_on("bx"), or write "class Creature:".'
            otherwise = (unbuilt, mends.ON_THE_USUAL_GAME) if name == "Creature" else (_ALL, None)
            known = [*_NAMED, *declared.classes, *declared.types]
            raise misspelt(node, f'There is no type called "{name}".', name, known, *otherwise)
        case ast.Subscript(ast.Name("list"), inner):
            item = annotated_type(inner, declared)
            if item.kind == "none" or item.optional:
                raise Refusal(inner, f"A list cannot hold {item}.", "Use a list of records, dice or numbers.")
            return list_of(item)
        case ast.Subscript(ast.Name("tuple"), ast.Tuple([_, *_] as parts)):
            return tuple_of(*(annotated_type(part, declared) for part in parts))
        case ast.Subscript(ast.Name("dict"), ast.Tuple([key, value])):
            return dict_of(annotated_type(key, declared), annotated_type(value, declared))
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
