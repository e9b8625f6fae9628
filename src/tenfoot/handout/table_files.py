"""The tables of a handout: those named, those that they refer to, and single results for a sheet."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tenfoot.errors import TenfootError
from tenfoot.files import read_text
from tenfoot.frozen import frozen
from tenfoot.tables.consulting import TableRolls, table, table_faults
from tenfoot.tables.linking import index_names
from tenfoot.tables.opening import TableSource, named_tables, open_tables, table_names, table_path
from tenfoot.tables.records import TableFile, name_key
from tenfoot.tables.templates import TableCall, read_template

MOST_CELLS = 30_000
_INTRODUCTION = re.compile(r"\s*# (.*)\n+((?:(?![#|>`]|[-*+]\s|---|\d+[.)]?\s).+\n(?:.+\n)*\n+)*)")


@frozen
class PrintedTables:
    file: TableFile
    title: str = ""
    prose: str = ""
    """The paragraphs under a Markdown file's title, which is where its credit stands."""


@frozen
class Rolled:
    rolls: TableRolls
    prose: str


def printed_tables(sources: Sequence[TableSource], warnings: list[str]) -> tuple[PrintedTables, ...]:
    """A shelved file that another refers to is printed too, since a reader could not roll without it."""
    wanted = list(dict.fromkeys(sources))
    shelved = set(map(name_key, table_names()))
    printed, cells = [], 0
    for source in wanted:
        printed.append(opened := _opened(source))
        cells += sum(len(each.rows) * (len(each.columns) + 1) for each in opened.file.tables)
        if cells > MOST_CELLS:
            raise TenfootError(f"A handout's tables may have {MOST_CELLS:,} cells. Print them in parts.")
        warnings += (f"{f.place.file}:{f.place.line}: {f.problem}" for f in table_faults(opened.file))
        have = {name_key(each if isinstance(each, str) else Path(each.name).stem) for each in wanted}
        wanted += sorted(shelved.intersection(_foreign_names(opened.file)) - have)
    return tuple(printed)


def rolled_for_a_sheet(source: TableSource, seed: int) -> Rolled:
    opened = _opened(source)
    return Rolled(table(opened.file, seed=seed), opened.prose)


def _opened(source: TableSource) -> PrintedTables:
    if isinstance(source, TableFile):
        return PrintedTables(source)
    if isinstance(source, str):
        file, path = named_tables(source), table_path(source)
    else:
        file, path = open_tables(source), source
    if path.suffix.lower() not in (".md", ".markdown"):
        return PrintedTables(file)
    above = [line.rstrip() for line in read_text(path).split("\n")[: file.tables[0].line - 1]]
    found = _INTRODUCTION.match("\n".join([*above, "", ""]))
    return PrintedTables(file, found[1], found[2].strip()) if found else PrintedTables(file)


def _foreign_names(file: TableFile) -> Iterator[str]:
    own = index_names(file)
    for each in file.tables:
        for row in each.rows:
            for cell, column in zip(row.cells, each.columns, strict=False):
                for part in read_template(cell, column):
                    if isinstance(part, TableCall) and part.certain and name_key(part.names[0]) not in own:
                        yield name_key(part.names[0])
