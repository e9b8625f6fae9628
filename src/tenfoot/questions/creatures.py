"""Turns what a user types, such as "6 kobolds (knife), ogre", into filled-in records."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from tenfoot.bestiary.blocks import StatBlock
from tenfoot.bestiary.entries import SPELLINGS
from tenfoot.bestiary.stock import read_stock
from tenfoot.engines import machine
from tenfoot.errors import Fault, FaultsError, TenfootError, listed, suggest
from tenfoot.program.rulebook import Program, Setting
from tenfoot.program.types import BOOL, DICE, list_of, record_of
from tenfoot.program.values import Cast, Dice, Record, Value, spell
from tenfoot.questions.typed import as_name, matching, read_value

MOST_CREATURES = 2000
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
                fields, left_out = {**earlier.fields, **block.fields}, block.left_out or earlier.left_out
                blocks[as_name(block.name)] = StatBlock(
                    block.name, fields, block.place, block.assumed, left_out
                )
    return list(blocks.values())


def _stock_in(path: Path) -> tuple[StatBlock, ...]:
    bestiary = read_stock(path)
    if bestiary.faults:
        raise FaultsError(*bestiary.faults)
    return bestiary.blocks


def blank_record(program: Program, of_class: str, name: str = "") -> Record:
    fields = {name: setting.default for name, setting in program.classes[of_class].items()}
    return Record(of_class, name or of_class.lower(), fields)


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


def filled_in(program: Program, rulings: Mapping[str, Value], record: Record) -> dict[str, Value]:
    """A record's fields, once its book's `fill_in` has worked out those that were left out."""
    rule = program.in_force.get("fill_in")
    if rule is None or [parameter.type for parameter in rule.parameters] != [record_of(record.of_class)]:
        return dict(record.fields)
    cast = Cast(blank_record(program, "Scene"), (record,), (record,))
    done = machine.run(program, rule, rulings, cast, lambda request, story: None)
    if done.waiting_for or done.endless:
        problem = "fill_in must come to an end without rolling or asking: it runs once, before any dice."
        raise FaultsError(Fault(rule.place, problem, "Roll in the rule that begins the fight."))
    return dict(done.after[record])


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

    def muster(self, text: str, of_class: str) -> list[Record]:
        before = len(self.records)
        known = _by_spelling(self.blocks if of_class == self.program.creature_class else ())
        for entry in _entries(text):
            count, block, changes = self._read_entry(entry, of_class, known)
            if len(self.records) + count > MOST_CREATURES:
                raise TenfootError(f"A scene holds at most {MOST_CREATURES:,} creatures.")
            model = self.record(of_class, block, changes)
            self.records += (Record(of_class, model.name, dict(model.fields)) for _ in range(count))
        return self.records[before:]

    def record(self, of_class: str, block: StatBlock | None, changes: Mapping[str, Value]) -> Record:
        record = blank_record(self.program, of_class, block.name if block else "")
        if block:
            self.used[block.name] = block
            record.fields.update(given_fields(self.program, block))
        record.fields.update(changes)
        # What the user typed stands, whatever fill_in would have made of it.
        record.fields = {**filled_in(self.program, self.rulings, record), **changes}
        return record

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
    ) -> tuple[int, StatBlock | None, dict[str, Value]]:
        own_names = (as_name(of_class), as_name(plural(of_class)))
        counted = re.fullmatch(r"(\d{1,12})\s*[x×]?\s+(.*)", entry, re.S)
        readings = [(1, entry), *([(int(counted[1]), counted[2])] if counted else [])]
        for count, rest in readings:
            # A name may have brackets of its own, as in "golem (bronze) (hp=50)".
            for cut in [len(rest), *(match.start() for match in re.finditer(r"\(", rest))][:4]:
                name = as_name(rest[:cut])
                if name in known or name in own_names:
                    settings = self.program.classes[of_class]
                    return count, known.get(name), self._changes(rest[cut:], settings, of_class)
        raise _unknown(readings[-1][1].partition("(")[0].strip(), of_class, known)

    def _changes(self, bracketed: str, settings: Mapping[str, Setting], of_class: str) -> dict[str, Value]:
        changes: dict[str, Value] = {}
        inside = re.sub(r"\)\s*\(", ",", bracketed.strip())[1:-1]
        for part in filter(str.strip, re.split(r",(?![^{(]*[})])", inside)):
            typed, equals, text = (piece.strip() for piece in part.partition("="))
            if (
                not equals
                and not matching(typed, settings)
                and (denied := re.fullmatch(r"(?i)not?\s+(.+)", typed))
            ):
                typed, equals, text = denied[1], "=", "no"
            name = matching(typed, settings)
            if name is None:
                if matching(typed, self.ignored):
                    continue
                raise _no_such_field(typed, of_class, settings)
            _refuse_a_count_for_dice(settings[name], text)
            if not equals and settings[name].type != BOOL:
                raise TenfootError(f'"{name}" needs a value, as in ({name}={spell(settings[name].default)}).')
            changes[name] = read_value(text if equals else "yes", settings[name].type, f'"{name}"')
        return changes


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


def _no_such_field(typed: str, of_class: str, settings: Mapping[str, Setting]) -> TenfootError:
    public = [name for name in settings if not name.startswith("_")]
    label, value = typed, ""
    if spaced := re.fullmatch(r"(.+?)[\s:]+([-+]?d?\d.*)", typed[:80]):
        label, value = spaced.groups()
    if meant := _field_meant(label, public):
        hint = f"Write {meant}={value}." if value else f'Did you mean "{meant}"?'
    else:
        otherwise = f"A house rule may add it: name its book with --with. The fields are {listed(public)}."
        hint = suggest(typed, public, otherwise)
    return TenfootError(f'A {of_class.lower()} has no field "{typed[:80]}". {hint}')


def _field_meant(label: str, fields: Sequence[str]) -> str | None:
    """By its name, by a stat block's label for it, or by its first three letters."""
    labelled = (name for name in fields if matching(label, SPELLINGS.get(name, name).split(", ")))
    shortened = (name for name in fields if len(label) == 3 and name.startswith(label.casefold()))
    return next(labelled, None) or next(shortened, None)


def _refuse_a_count_for_dice(setting: Setting, text: str) -> None:
    """In a stat block, "HD 4+1" and "2 attacks" count dice. Here they would silently be fixed numbers."""
    if not (counted := re.fullmatch(r"([1-9]\d{0,3})\s*([-+]\s*\d{1,4})?", text)):
        return
    name, count = setting.name, int(counted[1])
    if name == "hit_dice" and setting.type == DICE and isinstance(setting.default, Dice):
        meant = f"{count}d{setting.default.sides}{counted[2] or ''}"
        raise TenfootError(f'"{name}" is dice, not a count of them. Write {name}={meant}.')
    if setting.type == list_of(DICE):
        raise TenfootError(
            f'"{name}" lists dice, and is not a count. For two lots of d6, write {name}=d6/d6. '
            f"For a fixed {count}, write {name}={count}d1."
        )
