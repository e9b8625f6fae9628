"""What can be told of a field or a rule from its own text."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tenfoot.language import mends
from tenfoot.language.mends import Edit
from tenfoot.language.parsing import nodes_in
from tenfoot.language.refusals import Refusal, quoted

_SETTING = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.For


class Described(NamedTuple):
    """A ruling or a field, with the docstring under it."""

    name: str
    node: ast.AnnAssign
    prose: str


class Names(NamedTuple):
    """What a rule's text sets and calls."""

    assignments: dict[str, list[ast.expr | None]]
    """Each local, with every value that it is plainly set to; None stands for any other way."""
    calls: dict[str, ast.Call]


def with_docstrings(nodes: Sequence[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    def text_of(node: ast.stmt | None) -> str | None:
        match node:
            case ast.Expr(ast.Constant(str(text))):
                return inspect.cleandoc(text)
        return None

    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if text_of(node) is None and not isinstance(node, ast.Pass):
            yield node, text_of(following) or ""


def read_field(node: ast.stmt, prose: str, refused: set[str]) -> Described:
    match node:
        case ast.AnnAssign(ast.Name(name)):
            return Described(name, node, prose)
        case ast.Assign([ast.Name(name)], value):
            refused.add(name)
            fix = f"Write {name}: {guessed_type(value)} = {quoted(value)}"
            raise Refusal(node, f'The field "{name}" needs a type.', fix, given_a_type(node, value))
    raise Refusal(node, "A class holds only fields.", "Move rules out, to the left margin.")


def names_in(rule: ast.FunctionDef) -> Names:
    names = Names({argument.arg: [None] for argument in rule.args.args}, {})
    for node in nodes_in(rule):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            names.calls.setdefault(node.func.id, node)
        if isinstance(node, _SETTING):
            value = node.value if isinstance(node, ast.Assign) else None
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in ast.walk(target):
                    if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                        names.assignments.setdefault(name.id, []).append(value if name is target else None)
    return names


def given_a_type(node: ast.stmt, value: ast.expr) -> Edit:
    return mends.swapped(node, r"\s*=", f": {guessed_type(value)} =")


def guessed_type(value: ast.expr) -> str:
    text = quoted(value)
    if isinstance(value, ast.Constant) and isinstance(value.value, str):
        return "str"
    return "bool" if text in ("True", "False") else "Dice" if re.match(r"\d*d\d", text) else "int"
