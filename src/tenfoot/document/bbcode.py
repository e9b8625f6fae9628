"""A document as BBCode. Forums share no tags for tables or sizes, so tables are code and headings bold."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from tenfoot.document.blocks import (
    Bars,
    Beside,
    Block,
    Chart,
    Document,
    Form,
    Grid,
    Heading,
    Items,
    Paragraph,
    Results,
    Span,
    Story,
    Together,
    Words,
    spans,
    text_of,
)
from tenfoot.document.escaping import escape
from tenfoot.document.terminal import grid_lines
from tenfoot.notes import as_note


def bbcode(document: Document) -> str:
    title = Paragraph([Span(document.title, bold=True)])
    return _blocks(
        [title, *document.opening, Story(document.caveats, "small"), *document.body, document.closing]
    )


def _blocks(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case Heading(text, level, _, mark):
            heading = _tagged(_words(text), "b", *"u" * (level == 1))
            return f"{heading}\n{_tagged(_words(mark), 'i')}".rstrip()
        case Paragraph(words):
            return _words(words)
        case Items(items, start):
            lines = "".join(f"[*]{_blocks(item)}\n" for item in items)
            return f"[list{'' if start is None else '=1'}]\n{lines}[/list]"
        case Story(lines, "code"):
            return _code(map(text_of, lines))
        case Story(lines, kind):
            return "\n".join(_tagged(_words(line), *"i" * (kind == "small")) for line in lines)
        case Form(fields):
            return "\n".join(
                _words([Span(label and f"{label}:", bold=True), Span(f" {as_note(text).said}")])
                for label, text in fields
            )
        case Grid():
            return "\n\n".join(map(_code, grid_lines(block)))
        case Bars() | Results():
            return _blocks(block.simpler())
        case Together(inner) | Beside(inner):
            return _blocks(inner)
        case Chart():
            return ""


def _code(lines: Iterable[str]) -> str:
    return "[code]\n" + escape("\n".join(lines), "bbcode") + "\n[/code]"


def _words(words: Words) -> str:
    # Text is escaped a run at a time, so that no tag can be put together from two spans.
    runs = groupby(spans(words), lambda span: "b" * span.bold + "i" * span.italic + "s" * span.struck)
    texts = ((tags, "".join(span.text for span in run).replace("\n", " ")) for tags, run in runs)
    return "".join(_tagged(escape(text, "bbcode"), *tags) for tags, text in texts).strip()


def _tagged(marked_up: str, *tags: str) -> str:
    for tag in tags if marked_up else ():
        marked_up = f"[{tag}]{marked_up}[/{tag}]"
    return marked_up
