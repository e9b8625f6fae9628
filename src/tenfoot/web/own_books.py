"""The user's own books, and what would break without one."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath

from tenfoot.errors import Fault, TenfootError
from tenfoot.files import read_text
from tenfoot.language.drafts import read_draft
from tenfoot.language.shelf import SUFFIX
from tenfoot.web.kept import Folder


class _Books(Folder):
    def holding(self, name: str) -> Path | None:
        """As the language finds a book: "my-rule" and "my rule" are two."""
        return next((path for stem, path in self.files().items() if stem.casefold() == name.casefold()), None)


BOOKS = _Books("rules", "book", (SUFFIX,))


def books_to_mend(faults: Iterable[Fault]) -> list[str]:
    guilty = {PurePath(fault.place.file).name for fault in faults}
    return [name for name, path in BOOKS.files().items() if path.name in guilty]


def books_built_on(name: str) -> list[str]:
    """Directly or not. A book with mistakes counts too, so long as it can be read at all."""
    bases: dict[str, set[str]] = {}
    for stem, path in BOOKS.files().items():
        with suppress(TenfootError):
            draft = read_draft(path.resolve(), str(path), read_text(path))
            bases[stem] = {below.casefold() for below in draft.builds_on}
    found = [name]
    for book in found:
        found += [above for above, below in bases.items() if book.casefold() in below and above not in found]
    return found[1:]


def what_needs(name: str) -> list[str]:
    """The books and campaigns that cannot be played without a book, each as a sentence would name it."""
    from tenfoot.campaign import store

    books = books_built_on(name)
    needs, needed = [f'the book "{book}"' for book in books], {book.casefold() for book in (name, *books)}
    with suppress(TenfootError):
        playing = (each for each in store.campaigns() if needed & set(map(str.casefold, each.books)))
        needs += (f'the campaign "{each.name}"' for each in playing)
    return needs
