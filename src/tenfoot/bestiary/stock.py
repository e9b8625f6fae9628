"""A book's stock creatures. A table of plain fields needs no guesswork, and is far quicker to read."""

import re

from tenfoot.bestiary.blocks import Ability, Bestiary, StatBlock
from tenfoot.bestiary.markup import without_point
from tenfoot.bestiary.names import is_summary
from tenfoot.errors import Place
from tenfoot.sheets import Sheet, read_separated

_FIELD = re.compile(r"[a-z][a-z0-9_]*")
_NOTATION = re.compile(r"\d*d\d|$")
_STAT_BLOCK_LABELS = {"hd", "ml", "mv", "sv", "att", "dmg"}


def read_stock(text: str, name: str) -> Bestiary:
    """Columns headed by field names are taken as they stand. Anything else is read as a user's bestiary."""
    sheet = read_separated(text, name)
    if sheet.rows and (blocks := _as_they_stand(sheet, name)):
        return Bestiary(blocks)
    from tenfoot.bestiary.reading import read_bestiary

    return read_bestiary(text.encode(), name)


def _as_they_stand(sheet: Sheet, file: str) -> tuple[StatBlock, ...]:
    header, *rows = sheet.rows
    columns = header.cells
    if not all(map(_FIELD.fullmatch, columns)) or len(set(columns) - _STAT_BLOCK_LABELS) < len(columns):
        return ()
    blocks = []
    for row in rows:
        if is_summary(row.cells[0]):
            continue
        fields = {
            column: without_point(cell.removesuffix("'"))
            for column, cell in zip(columns, row.cells, strict=False)
            if cell
        }
        name, special = fields.pop("name", ""), fields.pop("special", "")
        # As notation, Hit Dice of `4+1` would be the number 5.
        is_plain = _NOTATION.match(fields.get("hit_dice", "")) and "".join(row.cells).isprintable()
        if not name or not is_plain or len(row.cells) > len(columns):
            return ()
        abilities = tuple(Ability.listed(part.strip()) for part in special.split(";") if part.strip())
        blocks.append(StatBlock(name, fields, Place(file, row.line), abilities=abilities))
    return tuple(blocks)
