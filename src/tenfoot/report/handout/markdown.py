"""A handout as Markdown, for a blog or a forum."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from tenfoot.report.handout.blocks import (
    Beside,
    Block,
    Document,
    Form,
    Grid,
    Heading,
    Items,
    Paragraph,
    Span,
    Together,
    Words,
    headings,
    plain,
)
from tenfoot.report.markup import escape
from tenfoot.report.wording import bar

_LONGEST_BAR = 12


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
        f"# {_heading_text(document.title)}",
        writer.blocks(document.opening),
        contents and f"## Contents\n\n{contents}",
        writer.blocks(document.body),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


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
        runs = groupby(words, lambda span: span._replace(text=""))
        spans = (look._replace(text="".join(span.text for span in run)) for look, run in runs)
        return "".join(self._span(span, opens=not n) for n, span in enumerate(spans)).strip()

    def _span(self, span: Span, opens: bool) -> str:
        text = re.sub(r"\s", " ", span.text)
        if not (core := text.strip()):
            return text
        # Only at the start of a line could "12." begin a list. A "!" before a link would make it a picture.
        lead = "" if opens else "x"
        marked = re.sub("!$", r"\\!", escape(lead + core, "markdown").removeprefix(lead))
        stars = "*" * (2 * span.bold + span.italic)
        marked = f"{stars}{marked}{stars}"
        if span.link in self._slugs:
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
            case Grid():
                return self._grid(block)
            case Together(inner) | Beside(inner):
                return self.blocks(inner)
            case Form(fields):
                return self._grid(Grid([["Field", "Entry"]], [list(map(plain, f)) for f in fields], "<<"))

    def _grid(self, grid: Grid) -> str:
        first, *more = ([self.words(plain(cell)) for cell in row] for row in grid.header)
        rules = [{"<": ":--", "^": ":-:", ">": "--:"}[side] for side in grid.sides]
        rows = [[self.words(cell) for cell in row] for row in grid.rows]
        if grid.bars:
            first, rules = [*first, ""], [*rules, ":--"]
            rows = [[*row, bar(length, _LONGEST_BAR)] for row, length in zip(rows, grid.bars, strict=True)]
        more = [[cell and f"**{cell}**" for cell in row] for row in more]
        return "\n".join(f"| {' | '.join(row)} |" for row in (first, rules, *more, *rows))
