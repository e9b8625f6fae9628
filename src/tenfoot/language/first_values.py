"""What may be written around the first value of a ruling or a field."""

import ast

from tenfoot.language.refusals import Refusal
from tenfoot.program.types import Type


def worded(node: ast.expr) -> tuple[ast.expr, tuple[str, ...]]:
    """A field's first value, and the phrases of `worded(VALUE, "phrase", ...)`."""
    match node:
        case ast.Call(ast.Name("worded"), given):
            words = [str(each.value) for each in given[1:] if isinstance(each, ast.Constant)]
            if not words or len(words) != len(given) - 1 or node.keywords:
                problem = "worded takes a value to start with, and then phrases in quotes."
                raise Refusal(node, problem, 'Write worded(3, "{} hp").')
            return given[0], tuple(words)
    return node, ()


def ranged(node: ast.expr, holds: Type) -> tuple[ast.expr, dict[str, ast.expr]]:
    """The first value, and the ends of `number(VALUE, least=A, most=B)`."""
    match node:
        case ast.Call(ast.Name("number"), given, keywords):
            ends = {str(each.arg): each.value for each in keywords}
            if len(given) != 1 or not ends or not ends.keys() <= {"least", "most"} or holds.kind != "int":
                problem = "number takes a whole number to start with, and then its least, its most or both."
                raise Refusal(node, problem, "Write it as in: grapplers: int = number(6, least=0, most=20)")
            return given[0], ends
    return node, {}
