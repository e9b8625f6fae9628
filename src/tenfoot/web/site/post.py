"""The author's post: a handout whose figures lead to their questions, with one run told as an example."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import NamedTuple

from tenfoot.bench.answering import Asked
from tenfoot.bench.sweeping import axes_in, question_at
from tenfoot.bench.trials import run_where_it_mattered
from tenfoot.bench.tries import each_try, varied, with_books_found
from tenfoot.casting.posing import pose
from tenfoot.document.blocks import (
    Bars,
    Beside,
    Block,
    Chart,
    Document,
    Grid,
    Heading,
    Paragraph,
    Story,
    Together,
    Words,
    small_print,
)
from tenfoot.errors import TenfootError
from tenfoot.handout.booklet import booklet
from tenfoot.handout.gathering import Figure, Handout
from tenfoot.language.shelf import BookSource
from tenfoot.stories.playing import play
from tenfoot.stories.present_play import present_play
from tenfoot.web.asking import address_of
from tenfoot.web.pages import DRAWN_SEED, address, label

_MOST_LINES = 80
_MOST_ROWS = 120
_MOST_PLOTS = 2


class Link(NamedTuple):
    words: str
    address: str


class Post(NamedTuple):
    document: Document
    links: Mapping[str, Sequence[Link]]
    """What a reader can do, under headings."""


def post_of(handout: Handout, seed: int) -> Post:
    handout = replace(
        handout,
        figures=tuple(map(_linked, handout.figures)),
        chapters=tuple(replace(each, figures=tuple(map(_linked, each.figures))) for each in handout.chapters),
    )
    figures = [*handout.figures, *(figure for chapter in handout.chapters for figure in chapter.figures)]
    whole = booklet(handout)
    at = credits_at(whole.body)
    body = [*whole.body[:at], *_an_example(figures, seed, whole.body[at]), *whole.body[at:]]
    return Post(replace(whole, body=list(_for_a_post(body))), _links(handout, figures))


def credits_at(body: Sequence[Block]) -> int:
    return next(n for n, block in enumerate(body) if isinstance(block, Heading) and block.anchor == "credits")


def _linked(figure: Figure) -> Figure:
    if isinstance(figure.asked, str):
        return replace(figure, address=address("/dice", dice=figure.asked))

    def named(book: BookSource) -> BookSource:
        return book.stem if isinstance(book, Path) else book

    asked, question = figure.asked, figure.asked.question
    question = replace(question, book=named(question.book), books=tuple(map(named, question.books)))
    tries = [with_books_found(each, named) for each in asked.tries]
    how = {"how": asked.how if asked.how == "playtest" else None, "runs": asked.runs, DRAWN_SEED: asked.seed}
    return replace(figure, address=address_of(question, tries, **how))


def _links(handout: Handout, figures: Sequence[Figure]) -> dict[str, list[Link]]:
    tables = [PurePath(each.file.name).stem for each in handout.tables]
    books = [chapter.contents.book for chapter in handout.chapters]
    asked = {
        figure.address: figure.question.in_words() if figure.question else str(figure.asked)
        for figure in figures
    }
    return {
        "Change it, play it, playtest it": [Link(words, link) for link, words in asked.items()],
        "Ask about any rule": [Link(book.full_title, address("/rules", book.name)) for book in books],
        "Roll": [Link(label(name), address("/tables/kept", name)) for name in tables],
        "Rate the results": [Link(label(name), address("/tables/kept", name, "rate")) for name in tables],
    }


def _an_example(figures: Sequence[Figure], seed: int, credits: Block) -> list[Block]:
    assert isinstance(credits, Heading)
    for figure in figures:
        with suppress(TenfootError):
            if isinstance(figure.asked, Asked):
                return [
                    Together(
                        [replace(credits, text="An example", anchor="example"), *_told(figure.asked, seed)]
                    )
                ]
    return []


def _told(asked: Asked, seed: int) -> list[Block]:
    """Of the last variant, at the middle of any range, and if possible where its house rule mattered."""
    question = varied(asked.question, each_try(asked.tries)[-1]) if asked.tries else asked.question
    axes = axes_in([*question.arguments, *question.rulings.values()])
    question = question_at(question, tuple(axis.values[len(axis.values) // 2] for axis in axes))
    posed = pose(question)
    mattered = run_where_it_mattered(posed, posed.house_books[-1], seed) if posed.house_books else None
    told = present_play(mattered or play(posed, seed))
    story, *changes = told.body
    assert isinstance(story, Story)
    lines = story.lines
    if lines[_MOST_LINES:]:
        lines = [
            *lines[: _MOST_LINES - 10],
            f"({len(lines) - _MOST_LINES:,} lines are left out here.)",
            *lines[-10:],
        ]
    chosen = "This run was chosen because the house rule came into play in it." if mattered else "One run."
    opening = Paragraph(f"{question.in_words()}.", "entry")
    return [
        opening,
        Story(lines),
        Paragraph(told.title, "verdict"),
        *changes,
        small_print(f"{chosen} Seed {seed}."),
    ]


def _for_a_post(blocks: Sequence[Block]) -> Iterator[Block]:
    """It has no scripts for tabs or examples, and no room for the longest tables."""
    for block in blocks:
        match block:
            case Together(inner):
                yield Together(list(_for_a_post(inner)))
            case Chart(plots):
                yield from (Chart([plot]) for plot in plots[:_MOST_PLOTS])
            case Beside(groups):
                yield from _for_a_post(groups)
            case Bars(series=series):
                bare = (s._replace(bars=[bar._replace(example="") for bar in s.bars]) for s in series)
                yield replace(block, series=list(bare))
            case Grid(rows=rows):
                yield replace(block, rows=[list(map(_without_examples, row)) for row in rows[:_MOST_ROWS]])
                if rows[_MOST_ROWS:]:
                    yield small_print(f"The table has {len(rows) - _MOST_ROWS:,} more rows.")
            case _:
                yield block


def _without_examples(words: Words) -> Words:
    return words if isinstance(words, str) else [span._replace(example="") for span in words]
