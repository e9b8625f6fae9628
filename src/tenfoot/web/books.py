"""The books that a page offers, and those that a form has ticked. Each goes by name, never by path."""

from collections.abc import Iterable, Sequence

from starlette.exceptions import HTTPException

from tenfoot.books.contents import shelf
from tenfoot.casting.rulings import full_name
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource, no_such_book_hint, shelved_books
from tenfoot.program.rulebook import Book, Setting
from tenfoot.program.values import spell
from tenfoot.web.pages import Form, text_in, texts_in

RULING = "set."


def shelved(name: str) -> str:
    books = shelved_books()
    if name.casefold() not in books:
        raise HTTPException(404, f'There is no book called "{name[:80]}". {no_such_book_hint(name, books)}')
    return books[name.casefold()].stem


def games() -> dict[str, Sequence[Book]]:
    """Each base game that can be read, followed by the books that build on it."""
    books = {name.casefold(): book for name, book in shelf().items() if isinstance(book, Book)}
    found = {book.name: [book] for book in books.values() if not book.builds_on}
    for book in books.values():
        base: Book | None = book
        while base and base.builds_on:
            base = books.get(base.builds_on[0].casefold())
        if base and base is not book:
            found[base.name].append(book)
    return dict(found)


def house_rules_over(book: str) -> list[Book]:
    """The books of the same game that it does not have in force already."""
    in_force = [each.name for each in load_rules([book]).books]
    return [each for each in games().get(in_force[0], ()) if each.name not in in_force]


def books_in_force(*books: BookSource) -> list[str]:
    """These, and all that they build on. Each is loaded alone, since they may be rivals."""
    return list(dict.fromkeys(each.name for book in books for each in load_rules([book]).books))


def in_laid_order(books: Sequence[Book], laid: Sequence[str]) -> list[Book]:
    """A form sends its boxes from the top down, so those that are ticked must stand as they are laid."""
    place = {name.casefold(): n for n, name in reversed(list(enumerate(laid)))}
    ticked = [book for book in books if book.name.casefold() in place]
    in_order = iter(sorted(ticked, key=lambda book: place[book.name.casefold()]))
    return [next(in_order) if book.name.casefold() in place else book for book in books]


def rulings_of(book: Book) -> list[Setting]:
    return [ruling for ruling in load_rules([book.path]).rulings.values() if ruling.book == book.name]


def ruling_key(ruling: Setting) -> str:
    """The name of its control. Rival books may each have a ruling of one name."""
    return RULING + full_name(ruling)


@frozen
class Ticked:
    """The house rules and rulings of a form, and which of them are to be compared."""

    form: Form

    @property
    def books(self) -> list[str]:
        return [shelved(name) for name in texts_in(self.form, "with")]

    def has(self, book: str) -> bool:
        return book.casefold() in map(str.casefold, texts_in(self.form, "with"))

    def compares(self, key: str) -> bool:
        return key in texts_in(self.form, "try")

    def text_of(self, ruling: Setting) -> str:
        return text_in(self.form, ruling_key(ruling)).strip() or spell(ruling.default)

    def changes(self, ruling: Setting) -> bool:
        return self.text_of(ruling) != spell(ruling.default)

    def rulings(self, under: Iterable[str] = ()) -> dict[tuple[str, str], str]:
        """The changed rulings, by book and name. Those of a book that is not in force are passed over."""
        programs = [load_rules([book]) for book in (*under, *self.books)]
        in_force = {book.name for program in programs for book in program.books}
        usual = {ruling_key(r): spell(r.default) for program in programs for r in program.rulings.values()}
        typed = {key: text_in(self.form, key).strip() for key in self.form if key.startswith(RULING)}
        return {
            (book, name): text
            for key, text in typed.items()
            for book, _, name in [key.removeprefix(RULING).rpartition(".")]
            if book in in_force and text not in ("", usual.get(key))
        }

    def ruling_fields(self, under: Iterable[str]) -> dict[str, str]:
        return {f"{RULING}{book}.{name}": text for (book, name), text in self.rulings(under).items()}

    def short_name(self, book: str, name: str, under: Iterable[str] = ()) -> str:
        """A ruling goes without its book's name, unless another book here has one that is called the same."""
        rulings = (load_rules([each]).rulings.get(name) for each in (*under, *self.books))
        return f"{book}.{name}" if any(ruling and ruling.book != book for ruling in rulings) else name

    def named_rulings(self, under: Sequence[str] = ()) -> dict[str, str]:
        return {self.short_name(*key, under): text for key, text in self.rulings(under).items()}
