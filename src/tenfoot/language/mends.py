"""The edits by which a fix can be applied for the user. Each is worked out only if its refusal stands."""

import ast
import re
from collections.abc import Callable
from typing import TypeAlias

from tenfoot.errors import Mend
from tenfoot.language.parsing import Source

Edit: TypeAlias = Callable[[Source], Mend | None]

_OPENING = re.compile(r'(?:\s*#[^\n]*\n)*\s*""".*?"""', re.S)


def reworded(node: ast.AST, change: Callable[[str], str]) -> Edit:
    def edit(source: Source) -> Mend | None:
        start, end = source.place(node), source.end_of(node)
        whole = "\n".join(source.lines(start.line, end.line))
        before, after = start.text[: start.column - 1], end.text[end.column - 1 :]
        changed = before + change(whole[len(before) : len(whole) - len(after)]) + after
        return (
            Mend(start.line, end.line - start.line + 1, tuple(changed.split("\n")))
            if changed != whole
            else None
        )

    return edit


def spanning(first: ast.expr | ast.stmt, last: ast.expr | ast.stmt) -> ast.AST:
    """Stands for the text from one to the other."""
    return ast.Pass(
        lineno=first.lineno,
        col_offset=first.col_offset,
        end_lineno=last.end_lineno,
        end_col_offset=last.end_col_offset,
    )


def written(node: ast.AST, text: str) -> Edit:
    return reworded(node, lambda _: text)


def wrapped(node: ast.AST, before: str, after: str = "") -> Edit:
    return reworded(node, lambda text: before + text + after)


def swapped(node: ast.AST, pattern: str, text: str) -> Edit:
    """The first match of a pattern."""
    return reworded(node, lambda whole: re.sub(pattern, lambda _: text, whole, count=1))


def respelt(node: ast.AST, word: str, right: str) -> Edit:
    at_the_end = "$" if isinstance(node, ast.Attribute) else ""
    return swapped(node, rf"(?<!\w){re.escape(word)}(?!\w){at_the_end}", right)


def line_above(node: ast.AST, text: str) -> Edit:
    return lambda source: Mend(source.place(node).line, 0, (_indent(source, node) + text,))


def line_below(node: ast.AST, text: str) -> Edit:
    return lambda source: Mend(source.end_of(node).line + 1, 0, (_indent(source, node) + text,))


def left_out_whole(node: ast.AST) -> Edit:
    """For what stands at the left margin, where no block is left empty."""

    def edit(source: Source) -> Mend | None:
        first, last = source.place(node), source.end_of(node)
        return Mend(first.line, last.line - first.line + 1, ()) if first.column == 1 else None

    return edit


def under_the_title(text: str) -> Edit:
    def edit(source: Source) -> Mend:
        opening = _OPENING.match("\n".join(source.masked_lines))
        return Mend(opening[0].count("\n") + 2, 0, ("", text)) if opening else Mend(1, 0, (text, ""))

    return edit


def added_field(of_class: str, declaration: str) -> Edit:
    def edit(source: Source) -> Mend:
        lines = source.masked_lines
        heading = f"class {of_class}:"
        if (
            opened := next((at for at, line in enumerate(lines) if line.rstrip() == heading), None)
        ) is not None:
            return Mend(opened + 2, 0, (f"    {declaration}",))
        first_rule = next((at for at, line in enumerate(lines) if line.startswith(("@", "def "))), len(lines))
        while first_rule and lines[first_rule - 1].startswith("#"):
            first_rule -= 1
        return Mend(first_rule + 1, 0, (heading, f"    {declaration}", "", ""))

    return edit


ON_THE_USUAL_GAME = under_the_title('builds_on("bx")')


def _indent(source: Source, node: ast.AST) -> str:
    line = source.place(node).text
    return line[: len(line) - len(line.lstrip())]
