"""What a bestiary's stat blocks become in a game: each field's value, and where that value came from."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from tenfoot.bestiary.blocks import Bestiary, StatBlock
from tenfoot.casting.abilities import understand
from tenfoot.casting.question import USUAL_BOOK
from tenfoot.casting.roster import Roster, always_stated, given_fields, stock_blocks
from tenfoot.casting.typed import matching
from tenfoot.errors import Fault, FaultsError, TenfootError
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource, shelved_books
from tenfoot.program.rulebook import Program
from tenfoot.program.values import Value
from tenfoot.remedies import ChooseGame


@frozen
class Monster:
    block: StatBlock
    book: str
    fields: Mapping[str, Value]
    """Every public field, as a question would see it."""
    given: tuple[str, ...]
    worked_out: tuple[str, ...]
    """The fields that the book's `fill_in` set."""
    defaulted: tuple[str, ...]
    """The fields that all the book's stock creatures state, and that this block leaves at their defaults."""
    left_out: tuple[str, ...]
    assumed: tuple[str, ...] = ()
    unknown_attacks: tuple[str, ...] = ()
    """Those of `left_out` that no fight can be played without."""


@frozen
class Monsters:
    monsters: tuple[Monster, ...]
    faults: tuple[Fault, ...] = ()
    chosen_books: tuple[str, ...] = ()
    """The books that were used unasked, because they fit some blocks better than the usual one."""


def stock_monsters(
    book: BookSource | None = None, house_rules: Sequence[BookSource] = (), only_foes: bool = False
) -> Monsters:
    game = _Game(load_rules([book or USUAL_BOOK, *house_rules]))
    if not game.stock:
        raise TenfootError(f"{game.name} has no stock creatures. They go in a CSV file beside the book.")
    names = {block.name for block in game.stock}
    foes = [block for block in game.stock if not (only_foes and _is_a_class_level(block.name, names))]
    return Monsters(tuple(map(game.monster, foes or game.stock)))


def _is_a_class_level(name: str, names: set[str]) -> bool:
    level = re.fullmatch(r"(.+) \d+", name)
    return level is not None and f"{level[1]} 1" in names


def monsters(
    bestiary: Bestiary, book: BookSource | None = None, house_rules: Sequence[BookSource] = ()
) -> Monsters:
    """With no book named, each block goes to the one whose creatures have most of its fields."""
    usual = _Game(load_rules([book or USUAL_BOOK, *house_rules]))
    may_choose = book is None and not house_rules
    misfits = may_choose and any(map(usual.is_foreign, bestiary.blocks))
    games = [usual, *(_other_games() if misfits else ())]
    made, faults, chosen = [], list(bestiary.faults), []
    for block in bestiary.blocks:
        game = max(games, key=lambda game: game.fit(block)) if usual.is_foreign(block) else usual
        try:
            made.append(game.monster(block))
        except FaultsError as error:
            faults += error.faults
        chosen += [] if game is usual else [game.name]
    faults = sorted(dict.fromkeys(faults), key=lambda fault: fault.place.line)
    return Monsters(tuple(made), tuple(faults), tuple(dict.fromkeys(chosen)))


class _Game:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.name = program.books[0].name
        if program.creature_class is None:
            raise TenfootError(f"{self.name} has no creatures.", ChooseGame())
        self.of_class = program.creature_class
        self.settings = program.classes[self.of_class]

    @cached_property
    def stock(self) -> list[StatBlock]:
        return stock_blocks(self.program)

    @cached_property
    def always_stated(self) -> set[str]:
        return always_stated(self.stock)

    def fit(self, block: StatBlock) -> int:
        return sum(matching(name, self.settings) is not None for name in block.fields)

    def is_foreign(self, block: StatBlock) -> bool:
        """Whether a block has fields that this game lacks, and none that its stock creatures all have."""
        return self.always_stated.isdisjoint(block.fields) and self.fit(block) < len(block.fields)

    def monster(self, block: StatBlock) -> Monster:
        rulings = {name: ruling.default for name, ruling in self.program.rulings.items()}
        roster = Roster(self.program, rulings, ())
        record, understood = roster.record(self.of_class, block), understand(roster.program, block)
        fields = {name: value for name, value in record.fields.items() if not name.startswith("_")}
        given = understood.fields | given_fields(self.program, block)
        changed = [name for name in fields if fields[name] != given.get(name, self.settings[name].default)]
        unused = [name for name in block.fields if matching(name, self.settings) is None]
        return Monster(
            block,
            self.name,
            fields,
            given=tuple(name for name in fields if name in given and name not in changed),
            worked_out=tuple(changed),
            defaulted=tuple(
                name for name in fields if name in self.always_stated and name not in (*given, *changed)
            ),
            assumed=roster.used[block.name].assumed,
            unknown_attacks=tuple(understood.unknown_attacks),
            left_out=(
                *roster.used[block.name].left_out,
                *(f"{name} (not a field in {self.name})" for name in unused),
            ),
        )


def _other_games() -> list[_Game]:
    """The base games on the shelf. A book that has faults, or no creatures, is simply not a candidate."""
    games = []
    for name, path in shelved_books().items():
        with suppress(TenfootError):
            if name != USUAL_BOOK and len((program := load_rules([str(path)])).books) == 1:
                games.append(_Game(program))
    return games
