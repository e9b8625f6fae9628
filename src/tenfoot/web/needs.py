"""Gathers the user's own files that some books, tables and questions need, and no others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from tenfoot.bench.answering import Asked
from tenfoot.bench.tries import books_in, with_books_found
from tenfoot.bestiary.armour_class import Direction, direction_in_name
from tenfoot.bestiary.reading import bestiary_path
from tenfoot.casting.question import Question
from tenfoot.errors import TenfootError
from tenfoot.files import LIBRARY, read_bytes
from tenfoot.handout.table_files import printed_tables
from tenfoot.language import shelf
from tenfoot.language.layering import files_of
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource
from tenfoot.language.table_files import table_files_of
from tenfoot.tables.opening import named_paths, table_path
from tenfoot.tables.records import name_key
from tenfoot.web.kept import MONSTERS, TABLES, Folder


@dataclass
class Needs:
    """Each method notes the files of something, and gives it back by the name that it has among them."""

    files: dict[str, bytes] = field(default_factory=dict)
    """By their places in a user's folder."""

    def book(self, book: BookSource, beneath: Sequence[BookSource] = ()) -> str:
        program = load_rules([*beneath, book])
        folders = {each.name: each.path.parent for each in program.books}
        for file in (drafts := files_of(program)):
            if file.path.is_relative_to(LIBRARY.resolve()) and file.path.parent != shelf.RECIPES.resolve():
                continue
            if not file.chapter and file.name.casefold() in shelf.books_in(LIBRARY):
                raise TenfootError(f'Tenfoot has a book called "{file.name}" already. Rename {file.path}.')
            self._note(f"rules/{file.path.relative_to(folders[file.name]).as_posix()}", file.path)
            if not file.chapter and (creatures := file.path.with_suffix(".csv")).is_file():
                self._note(f"rules/{creatures.name}", creatures)
        shipped = {path.name: path.read_bytes() for path in named_paths(shipped=True).values()}
        for _, table in table_files_of(drafts):
            if table.data is not None and table.data != shipped.get(table.name):
                self._note(f"tables/{table.name}", table.data)
        return book.stem if isinstance(book, Path) else str(book)

    def table(self, source: str | Path) -> str:
        others = printed_tables([source], [])[1:]
        first = source if isinstance(source, Path) else table_path(source)
        for path in (first, *(table_path(Path(each.file.name).stem) for each in others)):
            if not path.is_relative_to(LIBRARY):
                self._note(_place_in(TABLES, path.stem, path.suffix), path)
        return first.stem

    def bestiary(self, path: Path, ac: Direction | None = None) -> Path:
        path = bestiary_path(path)
        name = f"{path.stem} {ac} AC" if ac and ac != direction_in_name(path.stem) else path.stem
        self._note(place := _place_in(MONSTERS, name, path.suffix), path)
        return Path(Path(place).name)

    def question(self, question: Question) -> Question:
        stack = (question.book, *question.books)
        book, *books = (self.book(each, stack[:n]) for n, each in enumerate(stack))
        monsters = tuple(self.bestiary(path, question.ac) for path in question.monsters)
        return replace(question, book=book, books=tuple(books), monsters=monsters, ac=None)

    def asked(self, asked: Asked) -> Asked:
        stack = (asked.question.book, *asked.question.books)

        def on_the_stack(laid: Sequence[BookSource]) -> Callable[[BookSource], str]:
            return lambda book: self.book(book, (*stack, *laid[: laid.index(book)]))

        return replace(
            asked,
            question=self.question(asked.question),
            tries=tuple(with_books_found(each, on_the_stack(books_in(each))) for each in asked.tries),
            like=self.question(asked.like) if isinstance(asked.like, Question) else asked.like,
        )

    def _note(self, place: str, file: Path | bytes) -> None:
        data = read_bytes(file) if isinstance(file, Path) else file
        namesakes = (held for other, held in self.files.items() if _found_by(other) == _found_by(place))
        if any(held != data for held in namesakes):
            raise TenfootError(f'Two different files are called "{Path(place).stem}". Rename one.')
        self.files[place] = data


def _found_by(place: str) -> str:
    """Tables and bestiaries are found by name, whatever their kind of file."""
    folder = place.partition("/")[0]
    return f"{folder}/{name_key(Path(place).stem)}" if folder in (TABLES.name, MONSTERS.name) else place


def _place_in(folder: Folder, name: str, suffix: str) -> str:
    return f"{folder.name}/{name}{suffix if suffix.lower() in folder.suffixes else '.txt'}"
