"""Where books are found: those that Tenfoot ships, the user's own, and files named by path."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.files import LIBRARY, user_folder

SUFFIX = ".rules"
RECIPES = LIBRARY / "recipes"


class UnsavedBook(NamedTuple):
    """Text that is treated as if it were the user's book of that name."""

    name: str
    text: str

    @property
    def path(self) -> Path:
        return own_books_folder() / f"{self.name}{SUFFIX}"


BookSource = str | Path | UnsavedBook


def path_of(book: BookSource) -> Path:
    return find_book(book) if isinstance(book, str) else book if isinstance(book, Path) else book.path


def is_shipped(book: BookSource) -> bool:
    return path_of(book).parent in (LIBRARY, RECIPES)


def own_books_folder() -> Path:
    return user_folder() / "rules"


def books_in(*folders: Path) -> dict[str, Path]:
    """The books of some folders, by name in lower case. The first folder to have a name keeps it."""
    listed = (
        _listed_once(each) if each in (LIBRARY, RECIPES) else _listed(each) for each in reversed(folders)
    )
    return dict(sorted({name: path for books in listed for name, path in books.items()}.items()))


def _listed(folder: Path) -> dict[str, Path]:
    return {path.stem.casefold(): path for path in folder.glob(f"*{SUFFIX}")}


_listed_once = cache(_listed)


def shelved_books() -> dict[str, Path]:
    """The books that can be named from anywhere."""
    return books_in(LIBRARY, own_books_folder())


def books_at_hand() -> dict[str, Path]:
    """Those on the shelf, those in the current folder, and any recipe whose name they leave free."""
    return books_in(LIBRARY, own_books_folder(), Path(), RECIPES)


def find_book(name: str) -> Path:
    """A book by its name, or by its path."""
    if name.casefold().endswith(SUFFIX) or Path(name).name != name:
        return Path(name)
    if shipped := _listed_once(LIBRARY).get(name.casefold()):
        return shipped
    books = books_at_hand()
    if name.casefold() not in books:
        if all(part.strip().casefold() in books for part in re.split("[,+]", name)):
            raise TenfootError(
                f'"{name}" is several books. Give each its own --with or --try. To try them all at once, '
                "write a book that has a builds_on line for each."
            )
        raise TenfootError(f'There is no book called "{name}". {no_such_book_hint(name, books)}')
    return books[name.casefold()]


def no_such_book_hint(name: str, books: Iterable[str]) -> str:
    return suggest(
        name, books, f"The books are {listed(each for each in books if each not in books_in(RECIPES))}."
    )


def starting_text() -> str:
    """A commented house rule, for a user to change into their own."""
    return (LIBRARY / "templates" / f"house-rule{SUFFIX}").read_text(encoding="utf-8")


def books_that_declare(name: str) -> list[str]:
    """The shipped books that seem to have a ruling or a field of this name. It is only for a hint."""
    declared = re.compile(rf"(?mi)^ *{re.escape(name.strip().replace(' ', '_')[:80])}: .* = ")
    return sorted(
        path.stem for path in books_in(LIBRARY).values() if declared.search(path.read_text("utf-8"))
    )
