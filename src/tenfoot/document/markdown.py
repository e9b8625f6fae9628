"""A document as Markdown, for a blog or a forum."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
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
    headings,
    spans,
    text_of,
)
from tenfoot.document.escaping import escape
from tenfoot.document.terminal import bar

_LONGEST_BAR = 12
# Dice in brackets make no link, and some forums would take \[ for the start of a formula.
_FACES = re.compile(r"\\\[((?:[-\d ~*!+→rf./]|\\\*)+)\\\](?![(:])")


def markdown(document: Document) -> str:
    every = headings(document.body)
    above = [document.title, *(["Contents"] if document.contents else [])]
    slugs = _slugs([*above, *(heading.text for heading in every)])[len(above) :]
    top = min((heading.level for heading in every), default=1)
    writer = _Writer({heading.anchor: slug for heading, slug in zip(every, slugs, strict=True)}, top)
    contents = "\n".join(
        f"{'  ' * (heading.level - top)}- {writer.words([Span(heading.text, link=heading.anchor)])}"
        for heading in document.contents
    )
    parts = [
        writer.words([Span(document.title, bold=True)])
        if document.kind == "answer"
        else f"# {_heading_text(document.title)}",
        writer.blocks([*document.opening, Story(document.caveats, "small")]),
        contents and f"## Contents\n\n{contents}",
        writer.blocks([*document.body, document.closing]),
    ]
    return "\n\n".join(filter(None, parts))


def _slugs(titles: Iterable[str]) -> list[str]:
    """The anchors that GitHub, and most blogs after it, give to headings."""
    seen: Counter[str] = Counter()
    slugs = []
    for title in titles:
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        slugs.append(f"{slug}-{seen[slug]}" if seen[slug] else slug)
        seen[slug] += 1
    return slugs


def _heading_text(text: str) -> str:
    return re.sub(r" #(?=#*$)", r" \\#", escape(" ".join(text.split()), "markdown"))


class _Writer:
    def __init__(self, slugs: Mapping[str, str], top: int) -> None:
        self._slugs = slugs
        self._top = top

    def blocks(self, blocks: Sequence[Block]) -> str:
        return "\n\n".join(filter(None, map(self._block, blocks)))

    def words(self, words: Words) -> str:
        runs = groupby(spans(words), lambda span: span._replace(text=""))
        joined = (look._replace(text="".join(span.text for span in run)) for look, run in runs)
        return _FACES.sub(
            r"[\1]", "".join(self._span(span, opens=not n) for n, span in enumerate(joined)).strip()
        )

    def _span(self, span: Span, opens: bool) -> str:
        text = re.sub(r"\s", " ", span.text)
        if not (core := text.strip()):
            return text
        # Only at the start of a line could "12." begin a list. A "!" before a link would make it a picture.
        lead = "" if opens else "x"
        marked = re.sub("!$", r"\\!", escape(lead + core, "markdown").removeprefix(lead))
        stars = "*" * (2 * span.bold + span.italic)
        marked = f"{stars}{marked}{stars}"
        marked = f"~~{marked}~~" if span.struck else marked
        if span.link and span.link in self._slugs:
            marked = f"[{marked}](#{self._slugs[span.link]})"
        return text.replace(core, marked, 1)

    def _block(self, block: Block) -> str:
        match block:
            case Heading(text, level, _, mark):
                under = f"\n\n*{self.words(mark)}*" if mark else ""
                return f"{'#' * (level - self._top + 2)} {_heading_text(text)}{under}"
            case Paragraph(words):
                return self.words(words)
            case Items(items, start):
                markers = ["- " if start is None else f"{start + n}. " for n in range(len(items))]
                return "\n".join(
                    marker + textwrap.indent(self.blocks(item), " " * len(marker)).lstrip()
                    for marker, item in zip(markers, items, strict=True)
                )
            case Story(lines, "code"):
                return textwrap.indent(escape("\n".join(map(text_of, lines))), "    ")
            case Story(lines, kind):
                # Markdown runs lines together unless they end in two spaces.
                told = (
                    [span._replace(italic=True) for span in spans(line)] if kind == "small" else line
                    for line in lines
                )
                return "  \n".join(map(self.words, told))
            case Bars() | Results():
                return self.blocks(block.simpler())
            case Chart():
                return ""
            case Grid():
                return self._grid(block)
            case Together(inner) | Beside(inner):
                return self.blocks(inner)
            case Form(fields):
                return self._grid(Grid([["Field", "Entry"]], fields, "<<"))

    def _grid(self, grid: Grid) -> str:
        first, *more = ([self.words(cell) for cell in row] for row in grid.header or [[""] * grid.width])
        rules = [{"<": ":--", "^": ":-:", ">": "--:"}[grid.side(n)] for n in range(grid.width)]
        rows = [[self.words(cell) for cell in row] for row in grid.rows]
        if grid.bars:
            first, rules = [*first, ""], [*rules, ":--"]
            rows = [[*row, bar(length, _LONGEST_BAR)] for row, length in zip(rows, grid.bars, strict=True)]
        more = [[cell and f"**{cell}**" for cell in row] for row in more]
        table = "\n".join(f"| {' | '.join(row)} |" for row in (first, rules, *more, *rows))
        return f"{self.words(grid.caption)}\n\n{table}".lstrip()
