"""A question about a rule, whoever asks it. It can be written back as a command, or said in words."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import field
from pathlib import Path
from typing import Literal

from tenfoot.casting.rulings import that_apply
from tenfoot.casting.typed import matching
from tenfoot.document.names import in_words
from tenfoot.errors import TenfootError, listed, unknown
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import SUFFIX, BookSource, books_at_hand, path_of
from tenfoot.program.rulebook import Book, Program, Rule
from tenfoot.remedies import FillIn, ReadBook, SetRuling

USUAL_BOOK = "bx"

_VERSUS = re.compile(r"(?i)vs?\.?|versus|against")


class _Fixed(Mapping[str, str]):
    """Unlike a mapping proxy, this can be hashed and sent to another process."""

    def __init__(self, given: Mapping[str, str]) -> None:
        self._given = dict(given)

    def __getitem__(self, name: str) -> str:
        return self._given[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._given)

    def __len__(self) -> int:
        return len(self._given)

    def __hash__(self) -> int:
        return hash(frozenset(self._given.items()))


@frozen
class Question:
    """A rule and what to run it on. Every value is text, as on the command line."""

    book: BookSource
    rule: str
    arguments: tuple[str, ...] = ()
    books: tuple[BookSource, ...] = ()
    """House rules, laid on top in order."""
    rulings: Mapping[str, str] = field(default_factory=dict)
    """By BOOK.RULING, or by a bare name, which means the ruling of whichever book in force has it."""
    monsters: tuple[Path, ...] = ()
    ac: Literal["ascending", "descending"] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rulings", _Fixed(self.rulings))

    def __str__(self) -> str:
        words = [f"{book_name(self.book)}:{self.rule}", *map(_quoted, self.arguments)]
        words += (f"--with {_quoted(book_name(book))}" for book in self.books)
        words += (f"--set {_quoted(f'{name}={value}')}" for name, value in self.rulings.items())
        words += (f"--monsters {_quoted(str(path))}" for path in self.monsters)
        return " ".join([*words, *([f"--ac {self.ac}"] if self.ac else [])])

    def program(self) -> Program:
        return load_rules([self.book, *self.books])

    def in_words(self) -> str:
        """Such as "Fight: fighter 4 against 1 to 6 kobolds, with Grappling"."""
        program = self.program()
        rule = program.as_written(find_rule(program, self.rule, book_name(self.book)))
        typed = arguments_by_name(self, rule, program)
        given = [(each, typed[each.name].strip()) for each in rule.parameters if each.name in typed]
        sides = [typed_in_words(text) for each, text in given if each.type.has_records]
        parts = [" against ".join(sides)] if len(sides) == 2 else sides
        parts += (
            f"{in_words(each.name)} {typed_in_words(text)}"
            for each, text in given
            if not each.type.has_records
        )
        named = [book_among(program, book) for book in (self.book, *self.books)]
        laid = [
            book.short_title
            for book in named
            if book.builds_on and (book is not named[0] or book.name != rule.book or rule.replaces)
        ]
        parts += [f"with {listed(laid)}"] if laid else []
        parts += (
            f"{in_words(name)} {typed_in_words(text)}"
            for name, text in that_apply(program, self.rulings).items()
        )
        return f"{rule.title}: {', '.join(parts)}" if parts else rule.title


def typed_in_words(typed: str) -> str:
    ranges = re.sub(r"(?<=\d)\.\.(?:([-+]?\d+)\.\.\d+)?", r" to \1", typed)
    return re.sub(r"(?<=[a-z])_|(?<=[a-z])=", " ", ranges)


def book_name(book: BookSource) -> str:
    return str(book) if isinstance(book, str | Path) else book.name


def book_among(program: Program, source: BookSource) -> Book:
    """One of the books that a program was loaded from. Alone, it might not find those that it builds on."""
    name = path_of(source).stem.casefold()
    return next((book for book in program.books if book.name.casefold() == name), program.books[-1])


def _quoted(word: str) -> str:
    return word if re.fullmatch(r"[\w.=+/:\\-]+", word) else f'"{word}"'


def split_rule(subject: str) -> tuple[str, str]:
    """The book and the rule of "BOOK:RULE"."""
    book, colon, rule = subject.strip().rpartition(":")
    if colon and book and not rule.casefold().endswith(SUFFIX):
        return book, rule
    refuse_half_a_question(subject)
    raise TenfootError(f'"{subject[:80]}" is not a rule. Write the book and the rule, as in bx:fight.')


def refuse_half_a_question(subject: str) -> None:
    """A book without its rule, or one of the usual game's rules without its book."""
    if subject.casefold().endswith(SUFFIX) or subject.casefold() in books_at_hand():
        first = next((r.name for r in reversed(askable_rules(load_rules([subject])))), "RULE")
        raise TenfootError(f"Name a rule too, as in {subject}:{first}.", ReadBook(subject))
    if subject.isidentifier() and subject in load_rules([USUAL_BOOK]).in_force:
        raise TenfootError(f"Name the book too, as in {USUAL_BOOK}:{subject}.")


def askable_rules(program: Program) -> list[Rule]:
    """The rules in force, each book's in reverse order of writing, so that the top book's first is last."""
    order = [book.name for book in program.books]
    rules = sorted(map(program.as_written, program.in_force.values()), key=program.position, reverse=True)
    return sorted(rules, key=lambda rule: (not rule.replaces, order.index(rule.book)))


def find_rule(program: Program, typed: str, book: str) -> Rule:
    if name := matching(typed, program.in_force):
        return program.in_force[name]
    raise unknown(
        f'{book} has no rule called "{typed[:80]}".', typed, program.in_force, remedy=ReadBook(book)
    )


def placeholders(rule: Rule) -> list[str]:
    """Such as ATTACKER, TARGET and [BONUS]."""
    return [p.name.upper() if p.required else f"[{p.name.upper()}]" for p in rule.parameters]


def arguments_by_name(question: Question, rule: Rule, program: Program) -> dict[str, str]:
    names = [parameter.name for parameter in rule.parameters]
    usage = f"It takes: {' '.join(placeholders(rule))}." if names else "It takes none."
    by_name: dict[str, str] = {}
    in_order: list[str] = []
    for argument in question.arguments:
        if not (named := re.fullmatch(r"\s*([^\W\d][\w-]*)\s*=(.*)", argument, re.S)) or re.match(
            r"\s*d\d", argument
        ):
            in_order.append(argument)
        elif (name := matching(named[1], names)) is None:
            problem = f'{rule.name} has no argument "{named[1]}".'
            if matching(named[1], program.rulings):
                raise TenfootError(f"{problem} It is a ruling.", SetRuling(named[1], named[2]))
            raise unknown(problem, named[1], names, usage)
        elif name in by_name:
            raise TenfootError(f'"{name}" is given twice.')
        else:
            by_name[name] = named[2]
    unnamed = [name for name in names if name not in by_name]
    if len(in_order) > len(unnamed):
        hint = ""
        if between := next(filter(_VERSUS.fullmatch, in_order), None):
            hint = f' Leave out "{between}".'
        elif any(parameter.type.has_records for parameter in rule.parameters):
            hint = ' Put quotes around creatures: "6 kobolds".'
        raise TenfootError(f"{rule.name} is given too many arguments. {usage}{hint}")
    typed = by_name | dict(zip(unnamed, in_order, strict=False))
    if missing := tuple(p.name for p in rule.parameters if p.required and p.name not in typed):
        raise TenfootError(
            f"{rule.name} still needs {listed(map(str.upper, missing))}.", FillIn(missing, usage)
        )
    return typed
