"""Finding a file of tables by its name or its path, and one table or column within it.

A front end that must not open paths passes on what `named_tables` or `read_tables` gives it.
"""

from dataclasses import replace
from pathlib import Path

from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.files import LIBRARY, read_bytes, user_folder
from tenfoot.tables.linking import Target, index_names
from tenfoot.tables.reading import TABLE_SUFFIXES, read_tables
from tenfoot.tables.records import TableFile, name_key, quoted, tidy
from tenfoot.tables.respelling import one_column

TableSource = str | Path | TableFile


def table_names() -> list[str]:
    """The names of the shipped table files and of the user's own."""
    return sorted(path.stem for path in named_paths().values())


def named_tables(name: str, shipped: bool = False) -> TableFile:
    """The file of a name, which is never taken for a path. `shipped` passes over the user's own."""
    path = table_path(name, shipped)
    return replace(read_tables(read_bytes(path), path.name), is_shipped=path.is_relative_to(LIBRARY))


def table_path(name: str, shipped: bool = False) -> Path:
    if path := named_paths(shipped).get(name_key(name)):
        return path
    names = table_names()
    hint = suggest(name, names, f"The named ones are {listed(names)}.")
    raise TenfootError(f"There is no table file {quoted(tidy(name))}. {hint}")


def open_tables(source: TableSource) -> TableFile:
    """The tables of a file, by its name or else its path."""
    if isinstance(source, TableFile):
        return source
    path = Path(source)
    is_word = isinstance(source, str) and path.name == source and len(source.encode(errors="replace")) < 250
    if is_word and (name_key(path.name) in named_paths() or not (path.suffix or path.exists())):
        return named_tables(path.name)
    return read_tables(read_bytes(path), str(path))


def pick_tables(file: TableFile, pick: str | None = None, column: str | None = None) -> TableFile:
    """A file cut down to one table or one column of it, for printing or saving."""
    if pick is None and column is None:
        return file
    return replace(file, tables=(one_column(choose_table(file, pick, column)),))


def named_paths(shipped: bool = False) -> dict[str, Path]:
    """The user's own file takes the place of a shipped one of the same name."""
    return {
        name_key(path.stem): path
        for folder in (LIBRARY / "tables", user_folder() / "tables")[: 1 if shipped else 2]
        for path in sorted(folder.glob("[!.]*"))
        if path.suffix.lower() in TABLE_SUFFIXES
    }


def choose_table(file: TableFile, pick: str | None, column: str | None) -> Target:
    target = Target(file, file.tables[0]) if pick is None else _picked(file, pick)
    if column is None:
        return target
    tables = file.tables if pick is None else (target.table,)
    places = [(each, number, name) for each in tables for number, name in enumerate(each.columns)]
    matches = [place for place in places if place[2] and name_key(place[2]) == name_key(column)]
    # "Hills" finds the column "Barren, Hills, Mountains".
    matches = matches or [place for place in places if name_key(column) in map(name_key, place[2].split(","))]
    matches = matches or [
        place for place in places if place[0] is target.table and str(place[1] + 1) == column
    ]
    if not matches:
        headings = list(dict.fromkeys(name for _, _, name in places[:500] if name))
        known = f"The columns are {listed(headings[:20])}." if headings else "Give a column's number."
        raise TenfootError(f"There is no column {quoted(tidy(column))}. {suggest(column, headings, known)}")
    if len(matches) > 1 and matches[0][0] is not target.table:
        titles = listed([quoted(each.title) for each, _, _ in matches[:20]])
        raise TenfootError(
            f"Several tables have a column {quoted(tidy(column))}. Pick one of them: {titles}."
        )
    return Target(file, *matches[0][:2])


def _picked(file: TableFile, pick: str) -> Target:
    key = name_key(pick)
    if found := index_names(file).get(key):
        return found
    if pick in (str(number) for number in range(1, len(file.tables) + 1)):
        return Target(file, file.tables[int(pick) - 1])
    near = [each for each in file.tables if key in name_key(each.title)]
    if len(near) == 1:
        return Target(file, near[0])
    titles = [each.title for each in (near or file.tables)[:500]]
    known = f"Pick from {listed([*map(quoted, titles[:12]), *(['more'] if titles[12:] else [])])}."
    raise TenfootError(
        f"{file.name} has no table {quoted(tidy(pick))}. {known if near else suggest(pick, titles, known)}"
    )
