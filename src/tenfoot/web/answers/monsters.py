"""Answers about creatures: how they were read, which there are to pick, and how strong they are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tenfoot.bench.encounters import encounters
from tenfoot.bench.present_encounters import encounters_csv, present_encounters
from tenfoot.bench.present_ranking import present_ranking
from tenfoot.bench.ranking import rank
from tenfoot.bench.ranking_data import ranking_csv
from tenfoot.bestiary.armour_class import Direction
from tenfoot.bestiary.blocks import StatBlock
from tenfoot.bestiary.reading import read_bestiary, read_bestiary_file
from tenfoot.casting.monsters import Monster, Monsters, monsters, stock_monsters
from tenfoot.casting.namesakes import owner, typed_name
from tenfoot.casting.plurals import plural
from tenfoot.casting.present_monsters import present_monsters, present_stock, stock_rows
from tenfoot.casting.roster import stock_blocks
from tenfoot.casting.typed import as_name, matching
from tenfoot.document.spreadsheet import csv_text
from tenfoot.errors import FaultsError, TenfootError
from tenfoot.language.loading import load_rules
from tenfoot.notes import Note
from tenfoot.program.rulebook import Setting
from tenfoot.sheets import read_sheets
from tenfoot.web.rendering import fragment
from tenfoot.web.tasks import Answer, File, Tell, part, telling

_MOST_SHOWN = 300


class Choice(NamedTuple):
    """A creature in the picker."""

    listed_as: str
    name: str
    owner: str
    """What is typed before its name, if another creature has that too."""


def as_read(ac: Direction | None, data: bytes, name: str, tell: Tell) -> Answer:
    found = monsters(read_bestiary(data, name, ac))
    if not found.monsters:
        raise FaultsError(*found.faults)
    by_game: dict[str, list[Monster]] = {}
    for monster in found.monsters:
        by_game.setdefault(monster.book, []).append(monster)
    files = [_csv(game, Monsters(tuple(own))) for game, own in by_game.items()]
    shown = part(present_monsters(found))
    cut = [Note(f"The first {_MOST_SHOWN} are shown. A copy has them all.")] * bool(
        found.monsters[_MOST_SHOWN:]
    )
    document = replace(shown.document, body=shown.document.body[:_MOST_SHOWN], notes=cut)
    return Answer([shown._replace(document=document, files=files)], faults=found.faults)


def as_text(workbook: bytes, name: str) -> tuple[str, str]:
    """Its sheets as one CSV file, provided that gives the same creatures."""
    text = csv_text([row.cells for sheet in read_sheets(workbook, name) for row in sheet.rows])
    files = ((workbook, name), (text.encode(), f"{Path(name).stem}.csv"))
    before, after = ([(b.name, b.fields) for b in read_bestiary(*file).blocks] for file in files)
    if before != after:
        raise TenfootError(
            f"The sheets of {name} do not fit in one text. Download it, edit it, and add it again."
        )
    return text, ".csv"


def _csv(game: str, found: Monsters) -> File:
    return File(f"CSV for {game}", f"{game} creatures.csv", partial(csv_text, stock_rows(found)))


def stock(book: str, tell: Tell) -> Answer:
    found = stock_monsters(book)
    return Answer([part(present_stock(found))._replace(files=[_csv(book, found)])])


def ranked(settings: Mapping[str, Any], tell: Tell) -> Answer:
    found = rank(**settings, progress=telling(tell, "Fighting each monster"))
    return Answer(
        [part(present_ranking(found), "ranking", partial(ranking_csv, found))], found.seed, found.faults
    )


def met(settings: Mapping[str, Any], tell: Tell) -> Answer:
    found = encounters(**settings, progress=telling(tell, "Fighting each monster"))
    shown = part(present_encounters(found), "encounters", partial(encounters_csv, found), charts=False)
    return Answer([shown], found.seed, found.faults)


def picker(books: Sequence[str], of_class: str, bestiaries: Mapping[str, Path]) -> str:
    """Each book is loaded alone, since rivals may be ticked for a comparison."""
    programs = [load_rules([book]) for book in books]
    fields: dict[str, Setting] = {
        name: field
        for program in programs
        for name, field in program.classes.get(of_class, {}).items()
        if not name.startswith("_") and not field.type.has_records
    }
    groups: dict[str, Sequence[StatBlock]] = {}
    if of_class == programs[0].creature_class:
        for name, path in bestiaries.items():
            with suppress(TenfootError):
                blocks = read_bestiary_file(path).blocks
                groups[name] = [b for b in blocks if any(matching(column, fields) for column in b.fields)]
        groups[""] = list({b.name: b for program in programs for b in stock_blocks(program)}.values())
    sharing = Counter(key for blocks in groups.values() for block in blocks for key in _spellings(block))
    ladders: dict[str, dict[str, list[Choice]]] = {}
    for bestiary, group in groups.items():
        for block in group:
            is_shared = any(sharing[key] > 1 for key in _spellings(block))
            choice = Choice(block.name, typed_name(block), owner(bestiary) if is_shared else "")
            # Names that end in a level stand under what they share: "fighter". The rest are under "".
            kind, _, level = block.name.rpartition(" ")
            ladders.setdefault(bestiary, {}).setdefault(kind if level.isdecimal() else "", []).append(choice)
    return fragment("answers/picker.html", of_class=of_class, groups=ladders, fields=fields, plural=plural)


def _spellings(block: StatBlock) -> set[str]:
    name = as_name(typed_name(block))
    return {name, plural(name), as_name(block.name.replace(",", " "))}
