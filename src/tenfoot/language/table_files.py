"""Finds the table files that books name, and gives a table of one as rows of cells.

A file is beside its book, in the user's own folder, or shipped. It is never named by a path.
The readers are slow to load, so they are imported only when a book names a file.
"""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from tenfoot.errors import Fault, FaultsError, TenfootError, suggest
from tenfoot.files import is_in_the_library, read_bytes
from tenfoot.language.drafts import Draft
from tenfoot.language.refusals import Refusal

if TYPE_CHECKING:
    from tenfoot.tables.records import Table, TableFile


class TableBytes(NamedTuple):
    """A file as it stands now, so that a book is checked again when its table has changed."""

    name: str
    data: bytes | None
    hint: str = ""
    """What to do, if there is no such file."""
    stands_in: bool = False
    """Whether it is the user's own, and a shipped book names it."""


TableFiles: TypeAlias = tuple[tuple[tuple[Path, str], TableBytes], ...]
"""By the book's path, and the name that it gives."""


def is_a_name(text: str) -> bool:
    return not re.search(r"[|\n]", text)


def table_files_of(drafts: Iterable[Draft]) -> TableFiles:
    found = []
    for draft in drafts:
        for _, value in draft.constants:
            match value:
                case ast.Call(ast.Name("table"), [ast.Constant(str(name)), *_]) if is_a_name(name):
                    found.append(((draft.path, name), _file_called(name, draft.path.parent)))
    return tuple(found)


def tables_beside(folder: Path) -> list[Path]:
    """In a folder of books. The CSV file that shares a book's name holds its creatures."""
    from tenfoot.tables.reading import TABLE_SUFFIXES

    return [
        path
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() in TABLE_SUFFIXES
        and not (path.suffix == ".csv" and path.with_suffix(".rules").exists())
    ]


def _file_called(name: str, folder: Path) -> TableBytes:
    from tenfoot.tables.opening import named_paths
    from tenfoot.tables.records import name_key

    paths = [*tables_beside(folder), *named_paths().values()]
    for path in paths if not re.search(r"[/\\]", name) else ():
        if name_key(name) in (name_key(path.stem), name_key(path.name)):
            return TableBytes(
                path.name,
                read_bytes(path),
                stands_in=is_in_the_library(folder) and not is_in_the_library(path),
            )
    keep = "Save it beside this book, or among your own tables, and give its name without a folder."
    return TableBytes(name, None, suggest(name, [path.stem for path in paths], keep))


def grid_in(file: TableBytes, title: str | None, node: ast.AST) -> list[list[str]]:
    """The header and rows of the first table, or of the table or column with a title."""
    from tenfoot.tables.opening import choose_table
    from tenfoot.tables.respelling import one_column

    if file.data is None:
        raise Refusal(node, f'There is no table file called "{file.name[:80]}".', file.hint)
    try:
        table = one_column(choose_table(_read(file.data, file.name), title, None))
    except FaultsError as error:
        raise _unread(error.faults[0], node) from None
    except TenfootError as error:
        raise Refusal(node, error.problem, error.remedy or "Mend the file, or the name given here.") from None
    if fault := table.refusal or next(iter(table.faults), None):
        raise _unread(fault, node)
    if not _gives_one_row(table):
        problem = f'"{table.title}" is not a table that gives one row for one roll.'
        titles = (each.title for each in _read(file.data, file.name).tables if _gives_one_row(each))
        fix = f'Name one that is, as in table("{Path(file.name).stem}", "{next(titles, "its title")}").'
        raise Refusal(node, problem, fix)
    columns = [name or ("result" if n == 0 else f"result {n + 1}") for n, name in enumerate(table.columns)]
    rows = ([row.span.text(), *map(row.cell, range(len(columns)))] for row in table.rows)
    return [[table.die.text, *columns], *rows]


def _gives_one_row(table: "Table") -> bool:
    return not (table.checks_each or table.is_template or table.drawn or table.uses_up_rows)


def _unread(fault: Fault, node: ast.AST) -> Refusal:
    problem = f"{fault.place.file}, line {fault.place.line}: {fault.problem}"
    return Refusal(node, problem, fault.fix or "Mend that line.")


@lru_cache(maxsize=16)
def _read(data: bytes, name: str) -> "TableFile":
    from tenfoot.tables.reading import read_tables

    return read_tables(data, name)
