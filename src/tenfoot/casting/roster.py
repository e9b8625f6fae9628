"""Turns what a user types, such as "6 kobolds (knife), ogre", into filled-in records."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import starmap
from typing import NamedTuple

from tenfoot.bestiary.blocks import StatBlock
from tenfoot.cache import mark_of, remembered
from tenfoot.casting.abilities import understand
from tenfoot.casting.brackets import Changes, read_changes
from tenfoot.casting.creature_names import by_spelling, entries_in, read_entry
from tenfoot.casting.roles import adjusted, blank_record, filled_in
from tenfoot.casting.typed import as_name, matching, reach_of, read_setting
from tenfoot.errors import Fault, FaultsError, TenfootError
from tenfoot.files import read_text
from tenfoot.notes import Note, as_note
from tenfoot.program.dice_values import Dice
from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Program
from tenfoot.program.values import MOST_CREATURES, Record, Value

_MOST_TRACED = 20


def stock_blocks(program: Program) -> list[StatBlock]:
    """The creatures in the CSV file beside each book. A later row adds to an earlier one of its name."""
    paths = (book.path.with_suffix(".csv") for book in program.books)
    return _stock_in(tuple((read_text(path), str(path)) for path in paths if path.is_file()))


@lru_cache(maxsize=16)
def _stock_in(files: tuple[tuple[str, str], ...]) -> list[StatBlock]:
    """Kept, since each point of a sweep asks again."""

    def read() -> list[StatBlock]:
        from tenfoot.bestiary.stock import read_stock

        blocks: dict[str, StatBlock] = {}
        for bestiary in starmap(read_stock, files):
            if bestiary.faults:
                raise FaultsError(*bestiary.faults)
            for block in bestiary.blocks:
                earlier = blocks.get(as_name(block.name), block)
                blocks[as_name(block.name)] = replace(
                    block,
                    fields={**earlier.fields, **block.fields},
                    left_out=block.left_out or earlier.left_out,
                    abilities=tuple(dict.fromkeys(earlier.abilities + block.abilities)),
                )
        return list(blocks.values())

    return remembered("read", mark_of(files), read)


def always_stated(stock: Sequence[StatBlock]) -> set[str]:
    """The fields that every stock creature has, which a stat block is therefore expected to give."""
    stated = [set(block.fields) for block in stock]
    return set.intersection(*stated) if stated else set()


def given_fields(program: Program, block: StatBlock) -> dict[str, Value]:
    """What a stat block says, as values of its game's fields. Columns that the game lacks are passed over."""
    settings = program.classes[program.creature_class or "Scene"]
    try:
        return {
            name: read_setting(text, settings[name], f'The "{name}" of {block.name}')
            for column, text in block.fields.items()
            if (name := matching(column, settings))
        }
    except TenfootError as error:
        raise FaultsError(Fault(block.place, str(error))) from None


class Unsettled(NamedTuple):
    """Like creatures whose number, or some of whose fields, each run is to roll."""

    records: tuple[Record, ...]
    how_many: Dice | None
    least: int
    changes: Changes
    stock: Record
    """As its stat block has it, before anything is worked out."""
    was: Record


@dataclass
class Roster:
    """Makes the records of one question, and remembers them in order."""

    program: Program
    rulings: Mapping[str, Value]
    blocks: Sequence[StatBlock]
    """Stock creatures, then the user's own, which win where names meet."""
    ignored: Collection[str] = ()
    """Fields that only another variant of the question has."""
    throw: Callable[[Dice], int] | None = None
    """Rolls the dice that are typed. Without it, they are left for each run to roll."""
    unsettled: list[Unsettled] = field(default_factory=list)
    records: list[Record] = field(default_factory=list)
    used: dict[str, StatBlock] = field(default_factory=dict)
    """The blocks that were drawn on. What no book understood is among their `left_out`."""
    typed: dict[str, set[FieldName]] = field(default_factory=dict)
    """For each field that was typed, those that it made different."""

    @cached_property
    def _known(self) -> dict[str, StatBlock]:
        return by_spelling(self.blocks)

    def muster(self, text: str, of_class: str) -> list[Record]:
        """Where a count is dice, these are as many as it could come to."""
        before = len(self.records)
        known = self._known if of_class == self.program.creature_class else {}
        for entry in entries_in(text):
            count, block, bracketed = read_entry(entry, of_class, known)
            changes = read_changes(
                bracketed, self.program, of_class, understand(self.program, block), self.ignored
            )
            if block:
                self._refuse_if_unplayable(block, of_class, changes)
            count = self.throw(count) if self.throw and isinstance(count, Dice) else count
            least, most = reach_of(count, "A count") if isinstance(count, Dice) else (count, count)
            if len(self.records) + most > MOST_CREATURES:
                could_be = f" {count} could come to {most:,}." * isinstance(count, Dice)
                raise TenfootError(f"A scene holds at most {MOST_CREATURES:,} creatures.{could_be}")
            if self.throw and changes.dice:
                self.records += (
                    self.record(of_class, block, changes.rolled(self.throw)) for _ in range(most)
                )
                continue
            model = self.record(of_class, block, changes)
            records = tuple(Record(of_class, model.name, dict(model.fields)) for _ in range(most))
            self.records += records
            if records and (changes.dice or isinstance(count, Dice)):
                stock = self._stock(of_class, block)
                rolled = count if isinstance(count, Dice) else None
                self.unsettled.append(
                    Unsettled(records, rolled, max(least, 0), changes, stock, self._was(stock))
                )
        return self.records[before:]

    def _refuse_if_unplayable(self, block: StatBlock, of_class: str, changes: Changes) -> None:
        for words in understand(self.program, block).unknown_attacks:
            if words not in changes.dismissed:
                raise _unknown_attack(block, words)
        for name, fault in block.unread.items():
            if name not in changes.fields and name in self.program.classes[of_class]:
                fix = f"{fault.fix} Or give it in the question: ({name}=...)."
                raise FaultsError(replace(fault, fix=fix))

    def _stock(self, of_class: str, block: StatBlock | None) -> Record:
        record = blank_record(self.program, of_class, block.name if block else "")
        if block:
            record.fields.update(understand(self.program, block).fields | given_fields(self.program, block))
        return record

    def _was(self, stock: Record) -> Record:
        return replace(stock, fields=filled_in(self.program, self.rulings, stock))

    def record(self, of_class: str, block: StatBlock | None, changes: Changes | None = None) -> Record:
        record, changes = self._stock(of_class, block), changes or Changes({})
        if block:
            understood = understand(self.program, block)
            unmodelled = (
                w for w in (*understood.unknown_attacks, *understood.left_out) if w not in changes.dismissed
            )
            self.used[block.name] = replace(
                block,
                assumed=(*block.assumed, *understood.assumed),
                left_out=tuple(dict.fromkeys((*unmodelled, *block.left_out))),
            )
        return replace(
            record, name=changes.name or record.name, fields=self._with_typed(record, changes.fields)
        )

    def _with_typed(self, stock: Record, typed: Mapping[str, Value]) -> dict[str, Value]:
        """Also notes what each typed field made different, by trying without it."""
        program, rulings = self.program, self.rulings
        was = self._was(stock) if typed and program.game.adjust else stock

        @cache
        def given(*names: str) -> dict[str, Value]:
            changes = {name: typed[name] for name in names}
            record = replace(stock, fields={**stock.fields, **changes})
            record.fields = adjusted(program, rulings, record, was, changes)
            # What the user typed stands, whatever the book would have made of it.
            return {**filled_in(program, rulings, record), **changes}

        fields = given(*typed)
        for name in typed if len(typed) <= _MOST_TRACED else ():
            without = given(*(other for other in typed if other != name))
            if changed := [each for each in fields if fields[each] != without[each]]:
                # Another may do the same work, as "no spells" does twice over.
                alone, untouched = given(name), given()
                changed += [each for each in fields if alone[each] != untouched[each]]
                # To give a trait's number is to give the trait.
                owner = program.feature_of.get(name)
                changed += [owner.name] if owner and owner.name in typed else []
                self.typed.setdefault(name, set()).update(FieldName(stock.of_class, each) for each in changed)
        return fields

    def notes(self, only: Collection[str] | None = None) -> list[Note]:
        notes = []
        for name, block in (each for each in self.used.items() if only is None or each[0] in only):
            notes += [as_note(sentence).after(f"For {name}: ") for sentence in block.assumed]
            notes += (
                [Note(f"Not modelled for {name}: {'; '.join(block.left_out)}.", "left out")]
                if block.left_out
                else []
            )
        return notes

    def numbered(self) -> tuple[Record, ...]:
        """All the records, with a number on each that shares its name."""
        by_name: dict[str, list[Record]] = {}
        for record in self.records:
            by_name.setdefault(record.name, []).append(record)
        for namesakes in by_name.values():
            for number, record in enumerate(namesakes if len(namesakes) > 1 else (), 1):
                record.number = number
        return tuple(self.records)


def _unknown_attack(block: StatBlock, words: str) -> TenfootError:
    word = re.sub(r"^.*\((.*[^\W\d]{3}.*)\)$", r"\1", words)
    plain = " ".join(re.findall(r"[^\W\d_]{2,}", word)) or word
    return TenfootError(
        f'{block.name} attacks with "{words}", which no book understands, so there can be no figure. '
        f'To play it, write a trait in a book of your own: @trait("{plain}"). '
        f'To leave it out on purpose, write "{block.name.replace(",", "")} (no {plain})".'
    )
