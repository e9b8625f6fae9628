"""A book as it stands in the editor, and how it is saved."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tenfoot.bench.trials import against_the_book, first_question
from tenfoot.books.contents import check_book, contents_of
from tenfoot.books.glossary import Name, names_in_reach, words_of_the_language
from tenfoot.casting.question import Question
from tenfoot.errors import Fault, Place, TenfootError
from tenfoot.files import LIBRARY, read_bytes, write_whole
from tenfoot.frozen import frozen
from tenfoot.language.cautions import cautions_for
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import SUFFIX, UnsavedBook, books_in, find_book, shelved_books
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.values import spell
from tenfoot.web.answers import trials
from tenfoot.web.asking import effort_in, example_for
from tenfoot.web.books import ruling_key
from tenfoot.web.kept import checked_name, is_name
from tenfoot.web.own_books import BOOKS
from tenfoot.web.pages import Form, text_in
from tenfoot.web.tasks import Answer, Task


@frozen
class Draft:
    name: str
    text: str
    copied: str = ""
    """The book that this began as a whole copy of."""
    opened: str = ""
    """The name of the kept book that the editor was showing, which may since have been changed."""

    @cached_property
    def book(self) -> UnsavedBook:
        is_free = is_name(self.name) and self.name.casefold() not in books_in(LIBRARY)
        return UnsavedBook(self.name if is_free else "my book", self.text)

    @cached_property
    def faults(self) -> list[Fault]:
        try:
            return check_book(self.book)
        except TenfootError as error:
            return [Fault(Place("", 1), error.problem, error.remedy or "")]

    @cached_property
    def cautions(self) -> list[Fault]:
        return [] if self.faults else cautions_for(self.book)

    @property
    def remarks(self) -> list[Fault]:
        return self.faults or self.cautions

    def mended(self, place: int) -> "Draft":
        mend = next((each.mend for each in self.remarks[place : place + 1]), None)
        return replace(self, text=mend.applied_to(self.text)) if mend else self

    @cached_property
    def program(self) -> Program | None:
        return None if self.faults else load_rules([self.book])

    @property
    def creatures(self) -> Path | None:
        """The stock creatures of the book that was opened or copied, until this one has its own."""
        return None if self.book.path.with_suffix(".csv").exists() else self.inherited_creatures

    @property
    def inherited_creatures(self) -> Path | None:
        books = (BOOKS.holding(self.opened), find_book(self.copied) if self.copied else None)
        return next((sheet for book in books if book and (sheet := book.with_suffix(".csv")).is_file()), None)

    def rule_to_try(self, name: str) -> Rule | None:
        """The one named; or else one that it suggests, a fight, or its first."""
        in_force = self.program.in_force if self.program else {}
        if not in_force or name in in_force:
            return in_force.get(name)
        contents, first = contents_of(self.book), first_question(self.book)
        fight = [contents.program.game.fight] if any(entry.replaces for entry in contents.entries) else []
        own = [entry.rule.name for entry in contents.entries if not entry.replaces]
        return next(
            in_force[each]
            for each in (first.rule if first else "", *fight, *own, *in_force)
            if each in in_force
        )

    def example(self, rule: Rule) -> Question | None:
        first = first_question(self.book)
        return first if first and first.rule == rule.name else example_for(self.book, rule.name)

    def trial(self, form: Form, rule: Rule) -> Task[Answer]:
        """Compared with what it builds on, or else with what it was copied from, if either has the rule."""
        assert self.program
        typed = {
            name: text_in(form, ruling_key(ruling)).strip() for name, ruling in self.program.rulings.items()
        }
        rulings = {
            name: text
            for name, text in typed.items()
            if text not in ("", spell(self.program.rulings[name].default))
        }
        own = Question(self.book, rule.name, rulings=rulings, monsters=tuple(filter(None, [self.creatures])))
        asked = effort_in(form, own, rule)
        own, original = asked.question, (self.copied,) if self.copied and self.copied != self.name else ()
        if asked.how == "odds" and (compared := against_the_book(asked)).tries:
            asked = replace(compared, tries=(*original, *compared.tries))
        elif asked.how == "odds" and original and rule.name in load_rules(original).in_force:
            asked = replace(asked, question=replace(own, book=self.copied), rival=self.book)
        return trials.task_for(asked, own, form)

    def names(self) -> list[Name]:
        """While it has mistakes, those of the books that it builds on."""
        if self.program:
            return names_in_reach(self.program, self.book.name)
        with suppress(TenfootError):
            return names_in_reach(self.beneath(), self.book.name)
        return list(words_of_the_language())

    def beneath(self) -> Program:
        lines = re.findall(r"(?m)^builds_on\(.*\)", self.text)
        return load_rules([self.book._replace(text="\n".join(lines))])


def discard_creatures_of(book: Path) -> None:
    """A later book of this name must not inherit them."""
    if (creatures := book.with_suffix(".csv")).is_file():
        BOOKS.discard(creatures)


def save(draft: Draft, replacing: str, seen: str) -> None:
    """A book with mistakes is saved all the same: it may be half written."""
    if checked_name(draft.name).casefold() in books_in(LIBRARY):
        raise TenfootError(f'Tenfoot has a book called "{draft.name}" already. Choose another name.')
    old, source = BOOKS.holding(draft.name), draft.inherited_creatures
    creatures = read_bytes(source) if source else None
    path = BOOKS.keep(draft.name, SUFFIX, draft.text.encode(errors="replace"), replacing, seen)
    if old and (not old.exists() or (replacing and old != BOOKS.holding(draft.opened))):
        discard_creatures_of(old)
    if creatures and not path.with_suffix(".csv").exists():
        write_whole(path.with_suffix(".csv"), creatures)


def if_shelved(name: str) -> str:
    """A copy can still be saved once its original has been discarded."""
    path = shelved_books().get(name.casefold())
    return path.stem if path else ""


def free_name(name: str) -> str:
    name, taken = name.replace("_", "-")[:50], shelved_books()
    return next(
        each
        for n in range(1, len(taken) + 2)
        if (each := f"{name}-{n}" if n > 1 else name).casefold() not in taken
    )
