"""A docstring as blocks, and a name as words. Of Markdown, only emphasis and lists are read."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from tenfoot.program.rulebook import Book
from tenfoot.report.handout.blocks import Block, Items, Paragraph, Span
from tenfoot.report.markup import escape

_CAPITALS = {"ac", "cha", "con", "dex", "hd", "hp", "int", "mr", "str", "thac0", "wil", "wis", "xp"}
# The sign in "2d6*10 gp or 1d4*5 sp" multiplies, and a backslash is itself unless it guards a sign.
_LITERAL = re.compile(r"(?<=[\w)])\*(?=[\d(]|d\d)|\\(?![*_])")
_DEEPEST = 4


def in_words(name: str) -> str:
    """Such as "worth a shield" or "roll HP"."""
    return " ".join(word.upper() if word in _CAPITALS else word for word in name.split("_") if word)


def as_heading(name: str) -> str:
    words = in_words(name)
    return words[:1].upper() + words[1:]


def title_of(book: Book) -> str:
    return book.title.removesuffix(".") or as_heading(book.name)


def short_title(book: Book) -> str:
    """Such as "B/X", for "B/X: the base game"."""
    return title_of(book).partition(": ")[0]


def prose(text: str) -> list[Block]:
    tokens = _reader().parse(_guarded(text))
    for token in tokens:
        # Emphasis may nest without limit, so it is kept out of the tree.
        token.meta["words"], token.children = list(_spans(token)), None
    return list(_blocks(SyntaxTreeNode(tokens).children, 0))


def emphasised(text: str) -> list[Span]:
    """Text that stays one paragraph."""
    return [span for token in _reader().parseInline(_guarded(text.strip())) for span in _spans(token)]


def _guarded(text: str) -> str:
    return _LITERAL.sub(r"\\\g<0>", escape(text))


@cache
def _reader() -> MarkdownIt:
    return MarkdownIt("zero", {"maxNesting": 100}).enable(["emphasis", "escape", "list"])


def _blocks(nodes: Sequence[SyntaxTreeNode], depth: int) -> Iterator[Block]:
    for node in nodes:
        if node.type == "paragraph":
            yield Paragraph(node.children[0].meta["words"])
        elif depth >= _DEEPEST:
            yield from _blocks(node.children, depth)
        else:
            start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
            yield Items([list(_blocks(item.children, depth + 1)) for item in node.children], start)


def _spans(inline: Token) -> Iterator[Span]:
    depth: Counter[str] = Counter()
    for token in inline.children or ():
        depth[token.tag] += token.nesting
        if token.content:
            yield Span(re.sub(r"\s+", " ", token.content), depth["strong"] > 0, depth["em"] > 0)
