"""Reading a bestiary."""

from pathlib import Path
from typing import Literal

from tenfoot.bestiary.blocks import Bestiary, StatBlock
from tenfoot.errors import Place
from tenfoot.files import read_bytes
from tenfoot.sheets import read_sheets


def read_bestiary(data: bytes, name: str, ac: Literal["ascending", "descending"] | None = None) -> Bestiary:
    blocks = []
    for sheet in read_sheets(data, name):
        header, *rows = sheet.rows
        for row in rows:
            fields = {column: cell for column, cell in zip(header.cells, row.cells, strict=False) if cell}
            special = tuple(part.strip() for part in fields.pop("special", "").split(";") if part)
            blocks.append(StatBlock(fields.pop("name"), fields, Place(name, row.line), (), special))
    return Bestiary(tuple(blocks))


def read_bestiary_file(path: Path, ac: Literal["ascending", "descending"] | None = None) -> Bestiary:
    return read_bestiary(read_bytes(path), str(path), ac)
