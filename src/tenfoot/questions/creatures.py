"""Turns what a user types, such as "6 kobolds (knife), ogre", into filled-in records."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from tenfoot.bestiary.blocks import Ability, StatBlock
from tenfoot.bestiary.stock import read_stock
from tenfoot.errors import Fault, FaultsError, TenfootError, suggest
from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Program
from tenfoot.program.values import Record, Value
from tenfoot.questions.abilities import Understood, understand
from tenfoot.questions.brackets import Changes, read_changes
from tenfoot.questions.odds import NOT_MODELLED
from tenfoot.questions.roles import adjusted, blank_record, filled_in
from tenfoot.questions.typed import as_name, matching, read_value

MOST_CREATURES = 2000
_MOST_TRACED = 20
_LONGEST_TEXT = 100_000
_PLURAL_ENDINGS = [
    (r"(l|ar|ie|ea)f$", r"\1ves"),
    (r"(?<!hu)(?<!sha)man$", "men"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|ch|sh)$", r"\1es"),
    (r"$", "s"),
]


@lru_cache(maxsize=4096)
def plural(name: str) -> str:
    return next(
        re.sub(ending, changed, name) for ending, changed in _PLURAL_ENDINGS if re.search(ending, name)
    )


def stock_blocks(program: Program) -> list[StatBlock]:
    """The creatures in the CSV file beside each book. A later row adds to an earlier one of its name."""
    blocks: dict[str, StatBlock] = {}
    for book in program.books:
        if (path := book.path.with_suffix(".csv")).is_file():
            for block in _stock_in(path):
                earlier = blocks.get(as_name(block.name), block)
                blocks[as_name(block.name)] = replace(
                    block,
                    fields={**earlier.fields, **block.fields},
                    left_out=block.left_out or earlier.left_out,
                    abilities=tuple(dict.fromkeys(earlier.abilities + block.abilities)),
                )
    return list(blocks.values())


def always_stated(stock: Sequence[StatBlock]) -> set[str]:
    """The fields that every stock creature has, which a stat block is therefore expected to give."""
    stated = [set(block.fields) for block in stock]
    return set.intersection(*stated) if stated else set()


def _stock_in(path: Path) -> tuple[StatBlock, ...]:
    bestiary = read_stock(path)
    if bestiary.faults:
        raise FaultsError(*bestiary.faults)
    return bestiary.blocks


def given_fields(program: Program, block: StatBlock) -> dict[str, Value]:
    """What a stat block says, as values of its game's fields. Columns that the game lacks are passed over."""
    settings = program.classes[program.creature_class or "Scene"]
    try:
        return {
            name: read_value(text, settings[name].type, f'The "{name}" of {block.name}')
            for column, text in block.fields.items()
            if (name := matching(column, settings))
        }
    except TenfootError as error:
        raise FaultsError(Fault(block.place, str(error))) from None


@dataclass
class Roster:
    """Makes the records of one question, and remembers them in order."""

    program: Program
    rulings: Mapping[str, Value]
    blocks: Sequence[StatBlock]
    """Stock creatures, then the user's own, which win where names meet."""
    ignored: Collection[str] = ()
    """Fields that only another variant of the question has."""
    records: list[Record] = field(default_factory=list)
    used: dict[str, StatBlock] = field(default_factory=dict)
    """The blocks that were drawn on. What no book understood is among their `left_out`."""
    typed: dict[str, set[FieldName]] = field(default_factory=dict)
    """For each field that was typed, those that it made different."""
    _understood: dict[tuple[Ability, ...], Understood] = field(default_factory=dict)

    def muster(self, text: str, of_class: str) -> list[Record]:
        before = len(self.records)
        known = _by_spelling(self.blocks if of_class == self.program.creature_class else ())
        for entry in _entries(text):
            count, block, bracketed = self._read_entry(entry, of_class, known)
            changes = read_changes(bracketed, self.program, of_class, self.understood(block), self.ignored)
            if block:
                self._refuse_if_unplayable(block, of_class, changes)
            if len(self.records) + count > MOST_CREATURES:
                raise TenfootError(f"A scene holds at most {MOST_CREATURES:,} creatures.")
            model = self.record(of_class, block, changes)
            self.records += (Record(of_class, model.name, dict(model.fields)) for _ in range(count))
        return self.records[before:]

    def understood(self, block: StatBlock | None) -> Understood:
        abilities = block.abilities if block else ()
        if abilities not in self._understood:
            self._understood[abilities] = understand(self.program, block) if block else Understood()
        return self._understood[abilities]

    def _refuse_if_unplayable(self, block: StatBlock, of_class: str, changes: Changes) -> None:
        for words in self.understood(block).unknown_attacks:
            if words not in changes.dismissed:
                raise _unknown_attack(block, words)
        for name, fault in block.unread.items():
            if name not in changes.fields and name in self.program.classes[of_class]:
                fix = f"{fault.fix} Or give it in the question: ({name}=...)."
                raise FaultsError(replace(fault, fix=fix))

    def record(self, of_class: str, block: StatBlock | None, changes: Changes | None = None) -> Record:
        record = blank_record(self.program, of_class, block.name if block else "")
        typed, dismissed = changes or ({}, ())
        if block:
            understood = self.understood(block)
            unmodelled = (
                w for w in (*understood.unknown_attacks, *understood.left_out) if w not in dismissed
            )
            self.used[block.name] = replace(
                block,
                assumed=(*block.assumed, *understood.assumed),
                left_out=tuple(dict.fromkeys((*unmodelled, *block.left_out))),
            )
            record.fields.update(understood.fields | given_fields(self.program, block))
        return replace(record, fields=self._with_typed(record, typed))

    def _with_typed(self, stock: Record, typed: Mapping[str, Value]) -> dict[str, Value]:
        """Also notes what each typed field made different, by trying without it."""
        program, rulings = self.program, self.rulings
        was = (
            replace(stock, fields=filled_in(program, rulings, stock))
            if typed and program.game.adjust
            else stock
        )

        def given(changes: Mapping[str, Value]) -> dict[str, Value]:
            record = replace(stock, fields={**stock.fields, **changes})
            record.fields = adjusted(program, rulings, record, was, changes)
            # What the user typed stands, whatever the book would have made of it.
            return {**filled_in(program, rulings, record), **changes}

        fields = given(typed)
        for name in typed if len(typed) <= _MOST_TRACED else ():
            without = given({other: value for other, value in typed.items() if other != name})
            if changed := [each for each in fields if fields[each] != without[each]]:
                # To give a trait's number is to give the trait.
                owner = program.feature_of.get(name)
                changed += [owner.name] if owner and owner.name in typed else []
                self.typed.setdefault(name, set()).update(FieldName(stock.of_class, each) for each in changed)
        return fields

    def notes(self) -> list[str]:
        notes = []
        for name, block in self.used.items():
            notes += [f"For {name}: {sentence}" for sentence in block.assumed]
            notes += [f"{NOT_MODELLED} {name}: {'; '.join(block.left_out)}."] if block.left_out else []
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

    def _read_entry(
        self, entry: str, of_class: str, known: Mapping[str, StatBlock]
    ) -> tuple[int, StatBlock | None, str]:
        own_names = (as_name(of_class), as_name(plural(of_class)))
        counted = re.fullmatch(r"(\d{1,12})\s*[x×]?\s+(.*)", entry, re.S)
        readings = [(1, entry), *([(int(counted[1]), counted[2])] if counted else [])]
        for count, rest in readings:
            # A name may have brackets of its own, as in "golem (bronze) (hp=50)".
            for cut in [len(rest), *(match.start() for match in re.finditer(r"\(", rest))][:4]:
                name = as_name(rest[:cut])
                if name in known or name in own_names:
                    return count, known.get(name), rest[cut:]
        raise _unknown(readings[-1][1].partition("(")[0].strip(), of_class, known)


def _entries(text: str) -> list[str]:
    if len(text) > _LONGEST_TEXT:
        raise TenfootError(f"A list of creatures may be {_LONGEST_TEXT:,} characters long.")
    entries, depth, start = [], 0, 0
    for at, sign in enumerate(f"{text},"):
        depth += (sign == "(") - (sign == ")")
        if depth < 0:
            break
        if sign == "," and depth == 0:
            entries.append(text[start:at].strip())
            start = at + 1
    if depth or any("(" in entry and not entry.endswith(")") for entry in entries):
        raise TenfootError(
            f'The brackets of "{text[:80]}" are amiss. Write it as in "6 kobolds (knife, hp=3), ogre".'
        )
    return [entry for entry in entries if entry]


def _by_spelling(blocks: Iterable[StatBlock]) -> dict[str, StatBlock]:
    # "Giant, Hill" is typed as "hill giant" or "giant hill", since a comma parts one creature from the next.
    singulars = {
        as_name(" ".join(words)): block
        for block in blocks
        for words in (block.name.split(",")[::-1], block.name.split(","))
    }
    plurals = {
        spelling: block
        for name, block in singulars.items()
        for first, joint, last in [name.rpartition("_")]
        for spelling in (plural(name), f"{name}s", plural(first) + joint + last)
    }
    return plurals | singulars


def _unknown(name: str, of_class: str, known: Mapping[str, StatBlock]) -> TenfootError:
    names = [*dict.fromkeys(block.name.replace(",", "") for block in known.values()), of_class.lower()]
    if re.match(r"\d*d\d", name):
        hint = 'A count is a plain number, as in "7 kobolds". Try a range, such as "2..12 kobolds".'
    elif re.search(r"\sand\s|[+&;]", name):
        hint = 'Join creatures with commas: "2 orcs, ogre".'
    elif first_level := known.get(f"{as_name(name)}_1"):
        hint = f'Give its level, as in "{first_level.name}".'
    elif meant := _reworded(name, known):
        hint = f'Did you mean "{meant.name}"?'
    else:
        own = f'For one of your own, write "{of_class.lower()} (field=value, ...)"'
        hint = suggest(
            name,
            names,
            f'{own}, or add --monsters FILE. "tenfoot monsters" lists the stock ones.'
            if known
            else f"{own}.",
        )
    return TenfootError(f'There is no {of_class.lower()} called "{name[:80]}". {hint}')


def _reworded(name: str, known: Mapping[str, StatBlock]) -> StatBlock | None:
    """The creature behind "an orc", "level 3 fighter" or "3rd-level fighter"."""
    plain = re.sub(r"(?i)\b(?:an?|the|level|lvl)\b|(?<=\d)(?:st|nd|rd|th)\b-?", " ", name[:80]).split()
    return known.get(as_name(" ".join(sorted(plain, key=str.isdigit))))


def _unknown_attack(block: StatBlock, words: str) -> TenfootError:
    word = re.sub(r"^.*\((.*[^\W\d]{3}.*)\)$", r"\1", words)
    plain = " ".join(re.findall(r"[^\W\d_]{2,}", word)) or word
    return TenfootError(
        f'{block.name} attacks with "{words}", which no book understands, so there can be no figure. '
        f'To play it, write a trait in a book of your own: @trait("{plain}"). '
        f'To leave it out on purpose, write "{block.name.replace(",", "")} (no {plain})".'
    )
