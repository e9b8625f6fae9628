"""How the checker refuses, and what it says of the parts of Python that the language leaves out."""

import ast
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tenfoot.errors import Fault, nearest, suggest
from tenfoot.language import mends
from tenfoot.language.mends import Edit
from tenfoot.language.parsing import Source
from tenfoot.remedies import Remedy


class Refusal(Exception):
    def __init__(self, node: ast.AST, problem: str, fix: str | Remedy, edit: Edit | None = None) -> None:
        self.node, self.problem, self.fix, self.edit = node, problem, fix, edit

    def as_fault(self, source: Source) -> Fault:
        return Fault(
            source.place(self.node), self.problem, self.fix, self.edit(source) if self.edit else None
        )


def misspelt(
    node: ast.AST, problem: str, word: str, known: Iterable[str], otherwise: str, edit: Edit | None = None
) -> Refusal:
    """A word that means nothing, with the nearest that does, or else some other fix."""
    if (near := nearest(word, known)) is None:
        return Refusal(node, problem, otherwise, edit)
    return Refusal(node, problem, suggest(word, [near]), mends.respelt(node, word, near))


class AlreadyRefused(Exception):
    """This line rests on one that was refused, so a second complaint would only mislead."""


@contextmanager
def noting_refusals(source: Source, faults: list[Fault]) -> Iterator[None]:
    """Turn a refusal into a fault and carry on, so that all of a file's errors come at once."""
    try:
        yield
    except Refusal as refusal:
        faults.append(refusal.as_fault(source))
    except AlreadyRefused:
        pass


def quoted(node: ast.AST) -> str:
    """A piece of the user's text, short enough for a message."""
    text = ast.unparse(node)
    return text if len(text) <= 40 else f"{text[:37]}..."


_LEFT_OUT: list[tuple[tuple[type, ...], str, str]] = [
    ((ast.Import, ast.ImportFrom), "A rule file imports nothing.", 'Use another book with builds_on("bx").'),
    ((ast.Div,), '"/" would give a fraction, and rules use whole numbers.', 'Write "//", which rounds down.'),
    ((ast.Pow, ast.BitXor), "There are no powers in a rule.", "Multiply in a loop."),
    ((ast.BitAnd, ast.BitOr, ast.Invert), "This sign is not part of a test.", 'Write "and", "or" or "not".'),
    ((ast.DictComp,), "A dictionary is written out in full.", 'Write {"dagger": d4, "sword": d8}.'),
    ((ast.Set, ast.SetComp), "Curly brackets do not make a list.", "Use square brackets: [1, 2, 3]."),
    ((ast.Try, ast.TryStar, ast.Raise, ast.Assert), "There are no exceptions in a rule.", "Test with if."),
    ((ast.Global, ast.Nonlocal), "There are no changing globals.", 'Give "class Scene:" a field for it.'),
    ((ast.FunctionDef, ast.ClassDef), "This cannot stand inside a rule.", "Move it out, to the left margin."),
    ((ast.Lambda,), "A lambda is only for the key= of min, max and sorted.", "Write a rule with def."),
    ((ast.Match,), 'There is no "match" in a rule.', "Use if and elif."),
    ((ast.NamedExpr,), 'There is no ":=" in a rule.', "Set the name on a line of its own."),
    ((ast.JoinedStr,), "A text with {values} is only for say, ask and labels.", "Use a plain text here."),
    ((ast.GeneratorExp,), "This needs square brackets to be a list.", "Write [x for x in ...]."),
    ((ast.Starred,), 'A list cannot be spread with "*".', "Join lists with +."),
    ((ast.Delete,), "Nothing is deleted in a rule.", "Make a new list without it: [c for c in xs if ...]."),
]


def left_out(construct: ast.AST, at: ast.AST | None = None) -> Refusal:
    for kinds, problem, fix in _LEFT_OUT:
        if isinstance(construct, kinds):
            return Refusal(at or construct, problem, fix, _edit_of(at or construct))
    return Refusal(
        at or construct,
        "This is not part of the rule language.",
        "Rules have if, for, while, return, calls, and the signs + - * // %.",
    )


def _edit_of(node: ast.AST) -> Edit | None:
    match node:
        case ast.Import() | ast.ImportFrom():
            return mends.left_out_whole(node)
        case ast.BinOp(op=ast.Div()):
            return mends.swapped(node, r"(?<!/)/(?!/)", "//")
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr() as sign):
            return mends.swapped(node, r"\s*[&|]\s*", " and " if isinstance(sign, ast.BitAnd) else " or ")
        case ast.Set() | ast.SetComp():
            return mends.reworded(node, lambda text: f"[{text[1:-1]}]")
    return None
