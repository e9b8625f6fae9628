"""A docstring as blocks. Of Markdown, only emphasis, lists and tables are read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from tenfoot.document.blocks import Block, Grid, Items, Paragraph, Span, Words, text_of
from tenfoot.document.escaping import escape

# The sign in "2d6*10 gp or 1d4*5 sp" multiplies, and a backslash is itself unless it guards a sign.
_LITERAL = re.compile(r"(?<=[\w)])\*(?=[\d(]|d\d)|\\(?![*_])")
_DEEPEST = 4
_PIPED_LINES = re.compile(r"(?m)(?:^ {0,3}\|.*(?:\n|\Z)){2,}")


def prose(text: str) -> list[Block]:
    tokens = _reader().parse(_PIPED_LINES.sub(_squared, _guarded(text)))
    for token in tokens:
        # Emphasis may nest without limit, so it is kept out of the tree.
        token.meta["words"], token.children = list(_spans(token)), None
    blocks: list[Block] = []
    for block in _blocks(SyntaxTreeNode(tokens).children, 0):
        match blocks[-1:], block:
            case [Paragraph([Span(caption, italic=True)])], Grid():
                blocks[-1] = replace(block, caption=caption)
            case _:
                blocks.append(block)
    return blocks


def emphasised(text: str) -> list[Span]:
    """Text that stays one paragraph."""
    return [span for token in _reader().parseInline(_guarded(text.strip())) for span in _spans(token)]


def _guarded(text: str) -> str:
    return _LITERAL.sub(r"\\\g<0>", escape(text))


@cache
def _reader() -> MarkdownIt:
    return MarkdownIt("zero", {"maxNesting": 100}).enable(["emphasis", "escape", "list", "table"])


def _blocks(nodes: Sequence[SyntaxTreeNode], depth: int) -> Iterator[Block]:
    for node in nodes:
        if node.type == "paragraph":
            yield Paragraph(node.children[0].meta["words"])
        elif node.type == "table":
            yield _grid(node)
        elif depth >= _DEEPEST:
            yield from _blocks(node.children, depth)
        else:
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            yield Items([list(_blocks(item.children, depth + 1)) for item in node.children], start)


def _squared(table: re.Match[str]) -> str:
    """Markdown wants a rule under the header, and drops any cell that the header has none for."""
    lines = [line.strip() for line in table[0].splitlines() if not re.fullmatch(r"[-|: ]*", line)]
    header, *rows = (re.split(r"(?<!\\)\|", line[1:].removesuffix("|")) for line in lines or ["|"])
    width = max(map(len, (header, *rows)))
    squared = [[*header, *[" "] * (width - len(header))], ["-"] * width, *rows]
    return "\n" + "".join(f"|{'|'.join(row)}|\n" for row in squared) + "\n"


def _grid(table: SyntaxTreeNode) -> Grid:
    header, *rows = (
        [cell.children[0].meta["words"] for cell in row.children]
        for part in table.children
        for row in part.children
    )
    return as_printed([text_of(cell) for cell in header], rows)


def as_printed(header: Sequence[str], rows: Sequence[Sequence[Words]]) -> Grid:
    """A table of a book, in which short cells are centred."""
    widths = (max((len(text_of(row[n])) for row in rows), default=0) for n in range(len(header)))
    return Grid([header], rows, "".join("^" if width <= 5 else "<" for width in widths))


def _spans(inline: Token) -> Iterator[Span]:
    depth: Counter[str] = Counter()
    for token in inline.children or ():
        depth[token.tag] += token.nesting
        if token.content:
            yield Span(re.sub(r"\s+", " ", token.content), depth["strong"] > 0, depth["em"] > 0)
