"""Reading a bestiary, whatever its style. One entry that cannot be read never costs the others."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

from tenfoot.bestiary.armour_class import Direction, direction_in_name, gather_evidence
from tenfoot.bestiary.blocks import Bestiary, StatBlock
from tenfoot.bestiary.columns import is_header, read_tables
from tenfoot.bestiary.entries import Entry, UnreadableError
from tenfoot.bestiary.gathering import read_text_entries
from tenfoot.bestiary.interpreting import interpret
from tenfoot.errors import Fault, TenfootError
from tenfoot.files import decode, read_bytes, refuse_large, refuse_long, user_folder
from tenfoot.sheets import SHEET_SUFFIXES, WORKBOOK_SUFFIXES, read_separated, read_sheets

MOST_ENTRIES = 10_000
MOST_LINES = 100_000


def read_bestiary(data: bytes, name: str, ac: Direction | None = None) -> Bestiary:
    """`name` is shown in messages, and its suffix tells a workbook. `ac` says which way a bare AC runs."""
    refuse_large(data, name)
    found = list(islice(_entries(data, name), MOST_ENTRIES + 1))
    if len(found) > MOST_ENTRIES:
        raise TenfootError(f"{name} holds over {MOST_ENTRIES:,} stat blocks, which is the limit. Split it.")
    entries = [
        entry for entry in found if isinstance(entry, Entry) and (entry.stats or entry.columns is not None)
    ]
    faults = [fault for fault in found if isinstance(fault, Fault)]
    evidence = gather_evidence(entries, ac or direction_in_name(PurePath(name).stem))
    blocks = []
    for entry in entries:
        try:
            if not entry.name and len(entries) > 1:
                raise UnreadableError("has no name", "Put the creature's name before its stats.")
            block = interpret(entry, evidence)
            blocks.append(block if block.name else _named_for_file(block, name))
            faults += entry.faults
        except UnreadableError as error:
            faults.append(entry.fault(error))
    if not blocks and not faults:
        raise TenfootError(
            f"{name} holds no stat blocks that can be read. Write a line such as "
            '"ogre HD 4+1 AC 5 1d10 F4 ML 10", or head a spreadsheet\'s columns name, AC, HD and attacks.'
        )
    return Bestiary(tuple(_told_apart(blocks)), tuple(sorted(faults, key=lambda fault: fault.place.line)))


def read_bestiary_file(path: Path, ac: Direction | None = None) -> Bestiary:
    path = bestiary_path(path)
    return read_bestiary(read_bytes(path), str(path), ac)


def bestiary_path(path: Path) -> Path:
    """A file by its path, or else by its name in the user's folder."""
    if os.path.lexists(path):
        return path
    kept = sorted((user_folder() / "monsters").glob("[!.]*"))
    names = {name.casefold(): file for file in kept for name in (file.stem, file.name)}
    return names.get(str(path).casefold(), path)


def _entries(data: bytes, name: str) -> Iterator[Entry | Fault]:
    suffix = PurePath(name).suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        sheets = read_sheets(data, name)
        refuse_long(sum(sheet.rows[-1].line for sheet in sheets), name, MOST_LINES)
        for sheet in sheets:
            if any(is_header(row.cells, by_name_alone=True) for row in sheet.rows):
                yield from read_tables(sheet.rows, name, by_name_alone=True)
            else:
                lines = {row.line: "\t".join(row.cells).replace("\n", " ") for row in sheet.rows}
                yield from read_text_entries(
                    "\n".join(lines.get(line, "") for line in range(1, max(lines) + 1)), name
                )
        return
    text = decode(data, name)
    refuse_long(text.count("\n"), name, MOST_LINES)
    opening = [line for line in text[:10_000].split("\n") if line.strip()][:20]
    separators = "[,;\t|]" if suffix in SHEET_SUFFIXES else "[,;]"
    headings = ([cell.strip(' "') for cell in re.split(separators, line)] for line in opening)
    if any(is_header(cells, by_name_alone=suffix in SHEET_SUFFIXES) for cells in headings):
        rows = read_separated(text, name).rows
        if any(is_header(row.cells, by_name_alone=True) for row in rows):
            yield from read_tables(rows, name, by_name_alone=True)
            return
    yield from read_text_entries(
        re.sub(r'(?m)^"(.*)"$', r"\1", text) if suffix in SHEET_SUFFIXES else text, name
    )


def _named_for_file(block: StatBlock, file: str) -> StatBlock:
    name = PurePath(file).stem or "monster"
    return replace(block, name=name, assumed=(f'It has no name, so it is called "{name}".', *block.assumed))


def _told_apart(blocks: list[StatBlock]) -> Iterator[StatBlock]:
    """Drop a block that repeats another, and number those that only share a name."""
    kinds: dict[str, set[frozenset[tuple[str, str]]]] = {}
    taken = {block.name.casefold() for block in blocks}
    numbers: dict[str, int] = {}
    for block in blocks:
        key, fields = block.name.casefold(), frozenset(block.fields.items())
        seen = kinds.setdefault(key, set())
        if not seen:
            yield block
        elif fields not in seen:
            number = numbers.get(key, 1) + 1
            while f"{key} {number}" in taken:
                number += 1
            numbers[key], name = number, f"{block.name} {number}"
            note = f'An earlier block is also called "{block.name}", so this one is "{name}".'
            yield replace(block, name=name, assumed=(note, *block.assumed))
        seen.add(fields)
