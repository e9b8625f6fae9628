"""Trying a new house rule: against the book beneath it, on a question in which it can matter."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from tenfoot.bench.answering import Asked
from tenfoot.books.contents import contents_of, question_in
from tenfoot.casting.creature_names import with_flag
from tenfoot.casting.posing import Posed, pose
from tenfoot.casting.question import Question
from tenfoot.chances.playtesting import playtest
from tenfoot.errors import TenfootError
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource
from tenfoot.program.rulebook import Program
from tenfoot.stories.playing import Play, replay

_RUNS, _STEPS = 20_000, 10_000_000


def against_the_book(asked: Asked) -> Asked:
    """The question as a comparison with what its book builds on, if that has the rule."""
    question = asked.question
    beneath = [book.name for book in load_rules([question.book]).books[:-1]]
    if not beneath or question.rule not in load_rules(beneath).in_force:
        return asked
    by_the_book = replace(question, book=beneath[0], books=tuple(beneath[1:]))
    return replace(asked, question=by_the_book, tries=(*asked.tries, question.book))


def first_question(book: BookSource) -> Question | None:
    """One that the book suggests, or else the plainest of its game, if it changes that game."""
    contents = contents_of(book)
    changes = any(
        rule.replaces for rule in contents.program.rules.values() if rule.book == contents.book.name
    )
    trials = contents.program.game.trials if changes else ()
    return next(iter((*contents.examples, *(question_in(book, line) for line in trials))), None)


def run_where_it_mattered(posed: Posed, book: str, seed: int) -> Play | None:
    first = playtest(posed, seed, _RUNS, most_steps=_STEPS).first_in_play.get(book)
    return None if first is None else replay(posed, seed, first)


def question_where_it_matters(question: Question, seed: int) -> Question | None:
    """Of the question's own book, which never came into play in that one."""
    name = load_rules([question.book]).books[-1].name
    for other in dict.fromkeys(_others(question)):
        with suppress(TenfootError):
            posed = pose(other)
            if other != question and name in posed.house_books and run_where_it_mattered(posed, name, seed):
                return other
    return None


def _others(question: Question) -> Iterator[Question]:
    contents = contents_of(question.book)
    program, flags = contents.program, ", ".join(_flags_of(contents.program))
    trials = (question_in(question.book, line) for line in program.game.trials)
    changed = {
        rule.name for rule in program.rules.values() if rule.book == contents.book.name and rule.replaces
    }
    beneath = [contents_of(below.path) for below in reversed(program.books[:-1])]
    theirs = (replace(each, book=question.book) for below in beneath[:-1] for each in below.examples)
    entries = (entry for below in beneath for entry in below.entries)
    direct = (replace(e.example, book=question.book) for e in entries if e.example and e.rule.name in changed)
    for each in chain((question, *contents.examples), trials, theirs, direct):
        yield each
        for at, side in enumerate(each.arguments if flags else ()):
            yield replace(
                each, arguments=(*each.arguments[:at], with_flag(side, flags), *each.arguments[at + 1 :])
            )


def _flags_of(program: Program) -> list[str]:
    """Those of the topmost book that only a question can give."""
    written = {field.name for effects in program.effects.values() for field in effects.writes}
    fields = program.classes.get(program.creature_class or "", {}).values()
    own = (each for each in fields if each.book == program.books[-1].name and each.default is False)
    return [each.name for each in own if each.name not in written and not each.name.startswith("_")]
