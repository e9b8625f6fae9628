"""Sorts the top level of one rule file into its declarations, before any other book is known."""

import ast
import inspect
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tenfoot.errors import Fault
from tenfoot.language.parsing import Source, parse_book
from tenfoot.language.refusals import Refusal, left_out, noting_refusals, quoted
from tenfoot.program.rulebook import Rule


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


@dataclass(eq=False)
class Draft:
    name: str
    path: Path
    source: Source
    prose: str
    faults: list[Fault]
    builds_on: dict[str, ast.AST] = field(default_factory=dict)
    conflicts: dict[str, str] = field(default_factory=dict)
    """The books that this one cannot be used with, and why."""
    rulings: list[Described] = field(default_factory=list)
    constants: list[tuple[str, ast.expr]] = field(default_factory=list)
    classes: dict[str, list[Described]] = field(default_factory=dict)
    rules: dict[ast.FunctionDef, Names] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)
    lowered: dict[Hashable, Rule] = field(default_factory=dict)
    """Its rules as they were last lowered, by all that the lowering depended on."""


@lru_cache(maxsize=512)
def read_draft(path: Path, shown_as: str, text: str) -> Draft:
    source, tree, faults = parse_book(shown_as, text)
    draft = Draft(path.stem, path, source, ast.get_docstring(tree) or "", faults)
    for node, prose in _with_docstrings(tree.body):
        with noting_refusals(source, faults):
            _declare(draft, node, prose)
    return draft


def _with_docstrings(nodes: Sequence[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    def text_of(node: ast.stmt | None) -> str | None:
        match node:
            case ast.Expr(ast.Constant(str(text))):
                return inspect.cleandoc(text)
        return None

    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        if text_of(node) is None and not isinstance(node, ast.Pass):
            yield node, text_of(following) or ""


def _declare(draft: Draft, node: ast.stmt, prose: str) -> None:
    match node:
        case ast.Expr(ast.Call(ast.Name("builds_on"), [ast.Constant(str(name))], [])):
            draft.builds_on[_book_name(name, node)] = node
        case ast.Expr(ast.Call(ast.Name("builds_on"))):
            raise Refusal(node, "builds_on takes one book's name, in quotes.", 'Write builds_on("bx").')
        case ast.Expr(
            ast.Call(ast.Name("conflicts_with"), [ast.Constant(str(name)), ast.Constant(str(why))], [])
        ):
            draft.conflicts[_book_name(name, node)] = why
        case ast.Expr(ast.Call(ast.Name("conflicts_with"))):
            raise Refusal(
                node, "This takes a book's name and a reason.", 'Write conflicts_with("choke", "why").'
            )
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value) if (
            name.isupper()
        ):
            draft.constants.append((name, value))
        case ast.AnnAssign(ast.Name(name)):
            draft.rulings.append(Described(name, node, prose))
        case ast.Assign([ast.Name(name)], value):
            draft.refused.add(name)
            as_ruling = f"{name}: {_guess(value)} = {quoted(value)}"
            fix = f"For a ruling, give its type: {as_ruling}. For a constant, write {name.upper()}."
            raise Refusal(node, f'"{name}" is neither a ruling nor a constant.', fix)
        case ast.ClassDef(name):
            _declare_class(draft, node, draft.classes.setdefault(name, []))
        case ast.FunctionDef():
            draft.rules[node] = _names_in(node)
        case ast.Expr(ast.Name(word)):
            problem = "This looks like a title or a description, without its quotes."
            raise Refusal(node, problem, f'Put three quotes on each side: """{word}"""')
        case ast.Import() | ast.ImportFrom():
            raise left_out(node)
        case _:
            raise Refusal(
                node, "This stands outside any rule, so it would never run.", "Indent it under a def."
            )


def _declare_class(draft: Draft, node: ast.ClassDef, fields: list[Described]) -> None:
    for inner, prose in _with_docstrings(node.body):
        with noting_refusals(draft.source, draft.faults):
            match inner:
                case ast.AnnAssign(ast.Name(name)):
                    fields.append(Described(name, inner, prose))
                case ast.Assign([ast.Name(name)], value):
                    draft.refused.add(name)
                    fix = f"Write {name}: {_guess(value)} = {quoted(value)}"
                    raise Refusal(inner, f'The field "{name}" needs a type.', fix)
                case _:
                    raise Refusal(inner, "A class holds only fields.", "Move rules out, to the left margin.")
    if node.bases or node.keywords or node.decorator_list:
        raise Refusal(node, "A class is only a name and its fields.", f'Write "class {node.name}:".')


def _names_in(rule: ast.FunctionDef) -> Names:
    names = Names({argument.arg: [None] for argument in rule.args.args}, {})
    for node in ast.walk(rule):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            names.calls.setdefault(node.func.id, node)
        if isinstance(node, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.For):
            value = node.value if isinstance(node, ast.Assign) else None
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                for name in target.elts if isinstance(target, ast.Tuple) else [target]:
                    if isinstance(name, ast.Name):
                        names.assignments.setdefault(name.id, []).append(value)
    return names


def _book_name(name: str, node: ast.AST) -> str:
    if not re.fullmatch(r"\w[\w \-]{0,99}", name):
        fix = 'Name a shipped book, or a file beside this one without its ".rules".'
        raise Refusal(node, f'"{name}" is not the name of a book.', fix)
    return name


def _guess(value: ast.expr) -> str:
    text = quoted(value)
    return "bool" if text in ("True", "False") else "Dice" if re.match(r"\d*d\d", text) else "int"
