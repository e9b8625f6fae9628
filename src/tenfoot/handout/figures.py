"""Odds in a handout: what was asked, its figures, and what they rest on."""

import re

from tenfoot.bench.showing import Showing
from tenfoot.casting.question import Question, arguments_by_name, find_rule, typed_in_words
from tenfoot.document.blocks import Block, Heading, Paragraph, Span, Together, small_print
from tenfoot.document.names import as_heading, in_words
from tenfoot.errors import listed
from tenfoot.handout.gathering import Figure


def figure_blocks(figure: Figure, anchor: str, in_chapter: bool = False) -> Together:
    shown = Showing(figure.answer).document(for_players=True)
    opening = (
        _rule_opening(figure.question, anchor, in_chapter)
        if figure.question
        else [Heading(shown.title, 2, anchor)]
    )
    grounds = " ".join(f"{_without_code(note.said).removesuffix('.')}." for note in shown.notes)
    onward = [Paragraph([Span("Change it, and try it yourself", address=figure.address)])] * bool(
        figure.address
    )
    return Together([*opening, *shown.opening, *shown.body, small_print(grounds), *onward])


def _rule_opening(question: Question, anchor: str, in_chapter: bool) -> list[Block]:
    program = question.program()
    rule = program.as_written(find_rule(program, question.rule, ""))
    game, *house_rules = (book.short_title for book in program.books if not book.is_companion)
    if in_chapter:
        heading = Heading(f"Odds: {rule.heading or in_words(rule.name)}", 2, anchor)
    else:
        heading = Heading(
            rule.title, 2, anchor, f"{game} with {listed(house_rules)}" if house_rules else game
        )
    typed = arguments_by_name(question, rule, program)
    given = [(p.name, typed[p.name].strip()) for p in rule.parameters if p.name in typed]
    setting = [
        span
        for name, value in (*given, *question.rulings.items())
        for span in (Span(f"{as_heading(name)}: ", italic=True), Span(f"{typed_in_words(value)}. "))
    ]
    return [heading, *([Paragraph(setting, kind="entry")] if setting else [])]


def _without_code(text: str) -> str:
    return re.sub(r"_|(?<=\w)=(?=\S)", " ", text)
