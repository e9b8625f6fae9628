"""Answers about creatures: how they were read, which there are to pick, and how strong they are."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tenfoot.bestiary.armour_class import Direction
from tenfoot.bestiary.blocks import StatBlock
from tenfoot.bestiary.reading import read_bestiary, read_bestiary_file
from tenfoot.errors import FaultsError, TenfootError
from tenfoot.language.layering import load_rules
from tenfoot.program.rulebook import Setting
from tenfoot.questions.creatures import plural, stock_blocks
from tenfoot.questions.monsters import Monster, Monsters, monsters, stock_monsters
from tenfoot.questions.namesakes import owner, typed_name
from tenfoot.questions.ranking import rank
from tenfoot.questions.typed import as_name, matching
from tenfoot.report.figures import csv_text
from tenfoot.report.monsters import account_of, stock_rows
from tenfoot.report.ranking import ranking_csv, ranking_guesses, ranking_rows, ranking_small_print
from tenfoot.sheets import read_sheets
from tenfoot.web.answers.figures import downloads
from tenfoot.web.pages import fragment
from tenfoot.web.work import Answer, File
from tenfoot.web.workers import Tell, telling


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
    return Answer(fragment("answers/monsters.html", found=found, account_of=account_of), files)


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
    html = fragment("answers/stock.html", found=found, rows=stock_rows(found))
    return Answer(html, [_csv(book, found)])


def ranked(settings: Mapping[str, Any], tell: Tell) -> Answer:
    found = rank(**settings, progress=telling(tell, "Fighting each monster"))
    html = fragment(
        "answers/ranking.html",
        found=found,
        rows=ranking_rows(found),
        said=[*ranking_guesses(found), *ranking_small_print(found)],
    )
    return Answer(html, downloads("ranking", ranking_csv, found))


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
