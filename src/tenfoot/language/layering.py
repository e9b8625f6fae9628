"""Stacks books on what they build on, and refuses stacks that cannot work."""

import ast
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from tenfoot import cache
from tenfoot.errors import Fault, FaultsError, Mend, Place, TenfootError
from tenfoot.files import LIBRARY, read_text
from tenfoot.language.drafts import Draft, read_draft
from tenfoot.language.giving_way import needs
from tenfoot.language.linking import link
from tenfoot.language.parsing import LARGEST_RULE_FILE
from tenfoot.language.refusals import misspelt
from tenfoot.language.shelf import (
    RECIPES,
    SUFFIX,
    BookSource,
    UnsavedBook,
    books_in,
    no_such_book_hint,
    own_books_folder,
    path_of,
)
from tenfoot.language.table_files import table_files_of
from tenfoot.program.rulebook import Program

MOST_BOOKS = 40
_MOST_CHANGES_TRIED = 12


class _ChapterFile(NamedTuple):
    path: Path
    shown_as: str
    text: str
    gives_way: bool


class Stack:
    """Some books, with all that they build on."""

    def __init__(self, books: Sequence[BookSource]) -> None:
        named = [draft_of(book) for book in books]
        self._books: dict[str, Draft] = {}
        for draft in named:
            _lay(draft, self._books, named, ())
        _refuse_conflicts(self._books)
        _refuse_two_games(self._books)
        written = [_as_written(book, *_chapter_files(book)) for book in self._books.values()]
        self.tables = table_files_of(file for _, files in written for file in files)
        self.mark = cache.mark_of([mark for mark, _ in written], self.tables)

    @property
    def shipped_game(self) -> str | None:
        """The name of the lowest book, if it is the library's and others lie on it."""
        lowest, *above = self._books.values()
        as_read = lowest.path, lowest.source.file, lowest.text
        return lowest.name if above and as_read == _shipped(lowest.path.name) else None

    def linked(self, game: Program | None) -> Program:
        files = tuple(file for book in self._books.values() for file in (book, *_chapters_of(book)))
        try:
            return link(files, table_files_of(files), game)
        except FaultsError as error:
            # A fault in a shipped book only follows from one in a book above it, where there is one.
            shipped = {file.source.file for file in files if file.is_shipped}
            own = [fault for fault in error.faults if fault.place.file not in shipped]
            raise FaultsError(*own or _traced(error.faults, files, shipped)) from None


@lru_cache(maxsize=256)
def _as_written(book: Draft, *chapters: _ChapterFile) -> tuple[str, list[Draft]]:
    """A book's own mark, and those of its files that may name a table file."""
    texts = chain((book.path, book.source.file, book.text), *chapters)
    # Parsing every chapter would take as long as recalling the program.
    likely = (_chapter_of(book, each) for each in chapters if re.search(r"\btable\W*\(", each.text))
    return cache.mark_of(*texts), [book, *likely]


def files_of(program: Program) -> list[Draft]:
    """Its books and their chapters."""
    return [
        file
        for book in program.books
        for draft in [draft_of(book.path)]
        for file in (draft, *_chapters_of(draft))
    ]


def _traced(faults: Sequence[Fault], files: Sequence[Draft], shipped: Collection[str]) -> Sequence[Fault]:
    """Faults that lie only in shipped books, put down to the first change without which there are none."""
    changes = [
        (draft, node)
        for draft in files
        if draft.source.file not in shipped
        for node in (*draft.rules, *(rule for feature in draft.features for rule in feature.rules))
        if node.decorator_list or node not in draft.rules
    ]
    for draft, node in changes[:_MOST_CHANGES_TRIED]:
        first, last = (
            _first_line(node),
            node.end_lineno or node.lineno,
        )
        text = Mend(first, last - first + 1, (" " * node.col_offset + "pass",)).applied_to(draft.text)
        without = read_draft(
            draft.path, draft.source.file, text, draft.chapter and draft.name, draft.gives_way
        )
        with suppress(FaultsError):
            link(tuple(without if each is draft else each for each in files), table_files_of(files))
            problem = (
                f"With this {node.name}, the rule at {faults[0].place} no longer works: {faults[0].problem}"
            )
            fix = f'That line is "{faults[0].place.text.strip()}". Make this rule do less, or change another.'
            return [Fault(draft.source.place(node), problem, fix)]
    return faults


def written_out(book: BookSource, place: Place) -> str:
    """What is declared at a place, as its file has it."""
    draft, node = declared_at(book, place)
    return "\n".join(draft.source.lines(_first_line(node), node.end_lineno or node.lineno))


def declared_at(book: BookSource, place: Place) -> tuple[Draft, ast.FunctionDef | ast.ClassDef]:
    """The rule, trait, spell or condition that starts at a place in a book."""
    draft = draft_of(book)
    draft = next((each for each in _chapters_of(draft) if each.source.file == place.file), draft)
    nodes: tuple[ast.FunctionDef | ast.ClassDef, ...] = (
        *draft.rules,
        *(feature.node for feature in draft.features),
    )
    return draft, next(node for node in nodes if node.lineno == place.line)


def _first_line(node: ast.FunctionDef | ast.ClassDef) -> int:
    return min([node.lineno, *(mark.lineno for mark in node.decorator_list)])


def _chapters_of(book: Draft) -> list[Draft]:
    return [_chapter_of(book, each) for each in _chapter_files(book)]


def _chapter_of(book: Draft, file: _ChapterFile) -> Draft:
    return read_draft(file.path, file.shown_as, file.text, book.name, file.gives_way)


def _chapter_files(book: Draft) -> list[_ChapterFile]:
    """A chapter that is not beside its book is the library's, so a copy of a book needs only itself."""
    chapters = []
    for name, gives_way, node in book.chapters[:MOST_BOOKS]:
        file = f"{name}{SUFFIX}"
        if not book.is_shipped and (path := book.path.parent / file).is_file():
            chapters.append(_ChapterFile(path, str(path), read_text(path, LARGEST_RULE_FILE), gives_way))
        elif shipped := _shipped(file):
            chapters.append(_ChapterFile(*shipped, gives_way))
        else:
            fix = f'Save it as "{file}", beside this book.'
            raise _refusal(book, node, f'There is no chapter "{name}".', fix)
    if len(chapters) < len(book.chapters):
        raise TenfootError(f"A book may have {MOST_BOOKS} chapters.")
    return chapters


@lru_cache(maxsize=256)
def _shipped(file: str) -> tuple[Path, str, str] | None:
    """A page asks for these hundreds of times, and they never change."""
    path = LIBRARY / file
    return (path.resolve(), file, read_text(path, LARGEST_RULE_FILE)) if path.is_file() else None


def draft_of(book: BookSource) -> Draft:
    if isinstance(book, UnsavedBook):
        return read_draft(book.path, book.path.name, book.text)
    path = path_of(book)
    if path.parent == LIBRARY and (shipped := _shipped(path.name)):
        return read_draft(*shipped)
    return read_draft(path.resolve(), str(path), read_text(path, LARGEST_RULE_FILE))


def _lay(draft: Draft, stack: dict[str, Draft], named: Sequence[Draft], above: tuple[Draft, ...]) -> None:
    name = draft.name.casefold()
    if name in stack:
        if stack[name].path != draft.path:
            raise TenfootError(
                f'Two books are called "{name}": {stack[name].path} and {draft.path}. Rename one.'
            )
        return
    if len(stack) + len(above) >= MOST_BOOKS:
        raise TenfootError(f"At most {MOST_BOOKS} books can be stacked.")
    for below, node in draft.builds_on.items():
        if any(below.casefold() == book.name.casefold() for book in (*above, draft)):
            fix = (
                "Rename this file." if below.casefold() == name else "Move what they share into a third book."
            )
            raise _refusal(draft, node, f'"{below}" would build on itself.', fix)
        _lay(_book_below(draft, below, node, [*stack.values(), *named]), stack, named, (*above, draft))
    for game, (offered, node) in [
        (book, each) for book in stack.values() for each in book.companions.items()
    ]:
        companion = _book_below(game, offered, node, [*stack.values(), *named])
        if offered.casefold() != name and needs(draft, companion, stack.values()):
            _lay(companion, stack, named, (*above, draft))
    stack[name] = draft


def _book_below(draft: Draft, name: str, node: ast.AST, at_hand: Sequence[Draft]) -> Draft:
    """A book that the question already has comes first, so that a user's own copy of a base is built on."""
    for book in at_hand:
        if book.name.casefold() == name.casefold():
            return book
    books = books_in(draft.path.parent, LIBRARY, own_books_folder(), RECIPES)
    if name.casefold() not in books:
        unknown = misspelt(
            node, f'There is no book called "{name}".', name, books, no_such_book_hint(name, books)
        )
        raise FaultsError(*sorted([*draft.faults, unknown.as_fault(draft.source)]))
    return draft_of(books[name.casefold()])


def _refusal(draft: Draft, node: ast.AST, problem: str, fix: str) -> FaultsError:
    return FaultsError(*sorted([*draft.faults, Fault(draft.source.place(node), problem, fix)]))


def _refuse_conflicts(stack: dict[str, Draft]) -> None:
    for draft in stack.values():
        for other, why in draft.conflicts.items():
            if other.casefold() in stack:
                raise TenfootError(f'"{draft.name}" and "{other}" cannot be used together. {why}')


def _refuse_two_games(stack: dict[str, Draft]) -> None:
    """Two base books that define the same rule are rival games: say so, not each of their clashes."""
    first_to_define: dict[str, Draft] = {}
    built_on = {below.casefold(): draft for draft in stack.values() for below in draft.builds_on}
    for name, draft in stack.items():
        own_rules = [rule.name for rule in draft.rules if not rule.decorator_list and rule.name[0] != "_"]
        for rule in () if draft.builds_on else own_rules:
            game = first_to_define.setdefault(rule, draft)
            if game is not draft and (name in built_on or draft.path.parent == LIBRARY.resolve()):
                what = (
                    f'"{built_on[name].name}" is a house rule for "{name}"'
                    if name in built_on
                    else f'"{name}" is a game'
                )
                raise TenfootError(f'{what}, so it cannot be laid on "{game.name}".')
