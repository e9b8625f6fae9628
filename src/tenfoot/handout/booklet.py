"""Puts a handout's parts in order, under a title and contents, and ends it with credits."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath

from tenfoot.document.blocks import (
    Block,
    Document,
    Heading,
    Items,
    Paragraph,
    Span,
    headings,
    small_print,
    spans,
)
from tenfoot.document.prose import emphasised
from tenfoot.errors import listed
from tenfoot.files import LIBRARY
from tenfoot.handout.chapters import chapter_blocks, printed_entries, rule_anchor
from tenfoot.handout.figures import figure_blocks
from tenfoot.handout.gathering import Handout
from tenfoot.handout.stat_blocks import monster_blocks
from tenfoot.handout.tables import d6_blocks, rolled_blocks, table_blocks

_LONGEST_CONTENTS = 30
"""With more headings than this, only chapters are listed."""
_LONGEST_OPENING = 700


def booklet(handout: Handout, sheet: bool = False) -> Document:
    body = list(_parts(handout))
    chapters = [heading for heading in headings(body) if heading.level == 1]
    title = " ".join(handout.title.split())
    opening: list[Block] = []
    alone = len(chapters) == 1 and (sheet or not title)
    if alone:
        title, body = title or chapters[0].text, body[1:]
        opening = _opening(body)
        body = body[len(opening) :]
        opening[:0] = [Paragraph([span._replace(italic=True) for span in spans(chapters[0].mark)])] * bool(
            chapters[0].mark
        )
    credits = list(_credits(handout))
    opening += _key_to_ours(handout)
    if sheet:
        body += (Paragraph(credit.words, kind="small") for credit in credits)
    else:
        body += [Heading("Credits", 2 if alone else 1, "credits"), *credits, _colophon(handout)]
    every = [] if sheet else headings(body)
    contents = every if len(every) <= _LONGEST_CONTENTS or alone else [h for h in every if h.level == 1]
    title = title or ("House rules" if handout.chapters else "Handout")
    return Document(title, body, opening=opening, kind="sheet" if sheet else "booklet", contents=contents)


def _parts(handout: Handout) -> Iterator[Block]:
    printed = {
        rule_anchor(chapter.contents.book, entry.rule): f"book-{number}-{entry.rule.name}"
        for number, chapter in enumerate(handout.chapters)
        for entry in printed_entries(chapter.contents)
    }
    for number, chapter in enumerate(handout.chapters):
        yield from chapter_blocks(chapter, f"book-{number}", printed)
    if handout.figures:
        yield Heading("Odds", 1, "odds")
        yield from (figure_blocks(figure, f"odds-{number}") for number, figure in enumerate(handout.figures))
    if handout.monsters:
        yield from monster_blocks(handout.monsters)
    yield from table_blocks(handout.tables)
    if handout.d6_charts:
        yield from d6_blocks(handout.d6_charts)
    for number, rolled in enumerate(handout.rolled):
        yield from rolled_blocks(rolled, f"rolled-{number}")


def _opening(body: list[Block]) -> list[Block]:
    """A lone chapter's introduction, if it is short enough to stand under the title."""
    blocks = list(takewhile(lambda block: isinstance(block, Paragraph | Items), body))
    paragraphs = [block for block in blocks if isinstance(block, Paragraph)]
    length = sum(len(span.text) + 20 for paragraph in paragraphs for span in spans(paragraph.words))
    return blocks if blocks == paragraphs and length <= _LONGEST_OPENING else []


def _key_to_ours(handout: Handout) -> list[Block]:
    """In a referee's own book the word would mean the referee's."""
    shipped = [each.contents for each in handout.chapters if each.contents.book.path.parent == LIBRARY]
    texts = [entry.prose for each in shipped for entry in printed_entries(each)]
    texts += (ruling.prose for each in shipped for ruling in each.rulings)
    key = small_print("“Ours” marks a choice made by Tenfoot, where a rule’s author is silent.")
    return [key] if any("Ours" in text for text in texts) else []


def _credits(handout: Handout) -> Iterator[Paragraph]:
    """A printed book opens with its own credit, so those here are of the books beneath."""
    yield from (Paragraph(emphasised(credit), kind="entry") for credit in handout.credits)
    for contents in handout.beneath:
        words = emphasised(contents.prose.partition("\n\n")[0])
        yield Paragraph([Span(f"{contents.book.short_title}. ", bold=True), *words], kind="entry")


def _colophon(handout: Handout) -> Paragraph:
    files = [chapter.contents.book.path.name for chapter in handout.chapters]
    files += (PurePath(printed.file.name).name for printed in handout.tables)
    source = f" from {listed(dict.fromkeys(files))}" if files else ""
    openings = [*(chapter.contents.prose for chapter in handout.chapters), *(t.prose for t in handout.tables)]
    own = " For each chapter’s sources, see its opening words." if sum(map(bool, openings)) > 1 else ""
    return small_print(f"Printed by Tenfoot{source}.{own}")
