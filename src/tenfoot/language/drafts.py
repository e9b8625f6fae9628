"""Sorts the top level of one rule file into its declarations, before any other book is known."""

import ast
import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tenfoot.errors import Fault
from tenfoot.files import is_in_the_library
from tenfoot.language import mends
from tenfoot.language.features import DraftFeature, read_feature
from tenfoot.language.outline import (
    Described,
    Names,
    given_a_type,
    guessed_type,
    names_in,
    read_field,
    with_docstrings,
)
from tenfoot.language.parsing import Source, parse_book
from tenfoot.language.refusals import Refusal, left_out, noting_refusals, quoted
from tenfoot.language.renaming import Renaming
from tenfoot.program.rulebook import Rule


class Chapter(NamedTuple):
    file: str
    gives_way: bool
    node: ast.AST


@dataclass(eq=False)
class Draft:
    """One file: a book, or one of its chapters."""

    name: str
    """The book's."""
    path: Path
    text: str
    source: Source
    prose: str
    faults: list[Fault]
    chapter: str
    gives_way: bool
    renaming: Renaming
    is_shipped: bool
    builds_on: dict[str, ast.AST] = field(default_factory=dict)
    conflicts: dict[str, str] = field(default_factory=dict)
    """The books that this one cannot be used with, and why."""
    chapters: list[Chapter] = field(default_factory=list)
    companions: dict[str, ast.AST] = field(default_factory=dict)
    roles: list[ast.keyword] = field(default_factory=list)
    owned: list[ast.Call] = field(default_factory=list)
    colour: list[str] = field(default_factory=list)
    same_words: dict[str, str] = field(default_factory=dict)
    types: dict[str, ast.expr] = field(default_factory=dict)
    rulings: list[Described] = field(default_factory=list)
    constants: list[tuple[str, ast.expr]] = field(default_factory=list)
    classes: dict[str, list[Described]] = field(default_factory=dict)
    features: list[DraftFeature] = field(default_factory=list)
    rules: dict[ast.FunctionDef, Names] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)
    lowered: dict[Hashable, Rule] = field(default_factory=dict)
    """Its rules as they were last lowered, by all that the lowering depended on."""
    tree: ast.Module | None = None


@lru_cache(maxsize=512)
def read_draft(
    path: Path,
    shown_as: str,
    text: str,
    chapter_of: str = "",
    gives_way: bool = False,
    renaming: Renaming = Renaming(),  # noqa: B008  # it cannot be changed
) -> Draft:
    is_shipped = is_in_the_library(path)
    source, tree, faults = parse_book(shown_as, text, is_shipped)
    renaming.apply_to(tree)
    book, chapter = (chapter_of, path.stem) if chapter_of else (path.stem, "")
    prose = ast.get_docstring(tree) or ""
    draft = Draft(
        book, path, text, source, prose, faults, chapter, gives_way, renaming, is_shipped, tree=tree
    )
    for node, prose in with_docstrings(tree.body):
        with noting_refusals(source, faults):
            _declare(draft, node, prose)
    return draft


def _declare(draft: Draft, node: ast.stmt, prose: str) -> None:
    match node:
        case ast.Expr(ast.Call(ast.Name("owns")) as call):
            draft.owned.append(call)
        case ast.Expr(ast.Call(ast.Name(name)) as call) if name in _HEADINGS:
            _heading(draft, name, call)
        case ast.Assign([ast.Name(name)], ast.Subscript(ast.Name("Literal")) as value) | ast.Assign(
            [ast.Name(name)], ast.Call(ast.Name("any_spell"), [], []) as value
        ):
            draft.types[name] = value
        case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value) if (
            name.isupper()
        ):
            draft.constants.append((name, value))
        case ast.AnnAssign(ast.Name(name)):
            draft.rulings.append(Described(name, node, prose))
        case ast.Assign([ast.Name(name)], value):
            draft.refused.add(name)
            as_ruling = f"{name}: {guessed_type(value)} = {quoted(value)}"
            fix = f"For a ruling, give its type: {as_ruling}. For a constant, write {name.upper()}."
            raise Refusal(
                node, f'"{name}" is neither a ruling nor a constant.', fix, given_a_type(node, value)
            )
        case ast.ClassDef(name, decorator_list=[_, *_]):
            draft.refused.add(name)
            draft.features.append(read_feature(node, draft.source, draft.faults, draft.refused))
            draft.refused.remove(name)
        case ast.ClassDef(name):
            _declare_class(draft, node, draft.classes.setdefault(name, []))
        case ast.FunctionDef():
            draft.rules[node] = names_in(node)
        case ast.Expr(ast.Name(word)):
            problem = "This looks like a title or a description, without its quotes."
            raise Refusal(
                node,
                problem,
                f'Put three quotes on each side: """{word}"""',
                mends.wrapped(node, '"""', '"""'),
            )
        case ast.Import() | ast.ImportFrom():
            raise left_out(node)
        case _:
            raise Refusal(
                node, "This stands outside any rule, so it would never run.", "Indent it under a def."
            )


_HEADINGS = {
    "builds_on": ("builds_on takes one book's name, in quotes.", 'builds_on("bx")'),
    "conflicts_with": ("This takes a book's name and a reason.", 'conflicts_with("choke", "why")'),
    "companion": ("companion takes one book's name, in quotes.", 'companion("holds")'),
    "chapter": ("chapter takes a file's name in quotes, and perhaps gives_way=True.", 'chapter("bx/spells")'),
    "roles": ("Each role is given by its name.", 'roles(fight=battle, wins=["party triumphs"])'),
    "colour": ("colour takes phrases, in quotes.", 'colour("infravision", "lair")'),
    "same_words": ("same_words takes words, each with the one it means.", 'same_words(flame="fire")'),
}


def _heading(draft: Draft, name: str, call: ast.Call) -> None:
    if draft.chapter and name in ("builds_on", "conflicts_with", "companion", "chapter"):
        raise Refusal(call, f"{name} is for a whole book.", "Move it to the book's own file.")
    texts = [word.value for word in call.args if isinstance(word, ast.Constant) and type(word.value) is str]
    named = {each.arg: getattr(each.value, "value", None) for each in call.keywords}
    match name if len(texts) == len(call.args) and None not in named else "", texts, list(named):
        case "builds_on", [book], []:
            draft.builds_on[_book_name(book, call)] = call
        case "companion", [book], []:
            draft.companions[_book_name(book, call)] = call
        case "conflicts_with", [book, why], []:
            draft.conflicts[_book_name(book, call)] = why
        case "chapter", [file], [] | ["gives_way"]:
            file = "/".join(_book_name(step, call) for step in file.split("/", 1))
            draft.chapters.append(Chapter(file, named.get("gives_way") is True, call))
        case "roles", [], _:
            draft.roles += call.keywords
        case "colour", _, []:
            draft.colour += texts
        case "same_words", [], _ if all(type(word) is str for word in named.values()):
            draft.same_words |= {str(word): str(meant) for word, meant in named.items()}
        case _:
            problem, example = _HEADINGS[name]
            raise Refusal(call, problem, f"Write {example}.")


def _declare_class(draft: Draft, node: ast.ClassDef, fields: list[Described]) -> None:
    for inner, prose in with_docstrings(node.body):
        with noting_refusals(draft.source, draft.faults):
            fields.append(read_field(inner, prose, draft.refused))
    if node.bases or node.keywords:
        raise Refusal(node, "A class is only a name and its fields.", f'Write "class {node.name}:".')


def _book_name(name: str, node: ast.AST) -> str:
    if not re.fullmatch(r"\w[\w \-]{0,99}", name):
        fix = 'Name a shipped book, or a file beside this one without its ".rules".'
        raise Refusal(node, f'"{name}" is not the name of a book.', fix)
    return name
