"""One entry to one stat block. Each word sets a field, becomes an ability, or is named as left out."""

import re
from collections.abc import Callable
from functools import partial

from tenfoot.bestiary import stats
from tenfoot.bestiary.armour_class import Evidence, UnclearError, read_armour_class
from tenfoot.bestiary.attacks import read_attacks, read_weapons
from tenfoot.bestiary.blocks import Ability, StatBlock
from tenfoot.bestiary.dialects import DCC, game_of
from tenfoot.bestiary.entries import ARMOUR_CLASSES, ODD_SCORES, OLD_SCHOOL, Entry, Stat, UnreadableError
from tenfoot.bestiary.markup import masked, trimmed
from tenfoot.bestiary.notes import notes_listed, with_shared_notes
from tenfoot.bestiary.vocabulary import PROSE, has

LONGEST_STAT = 400
LONGEST_NAME = 100

_VARIANT = re.compile(
    rf"(?i)(?: ?[(\[]\0*[)\]])*(?: ?(?:[-/,\d]|or\b|fly|swim|glid|climb|burrow|unarm|{PROSE}).*)?"
)
_UNDEAD = r"(?:undead|skeleton|zombie|ghoul|ghast|wight|wraith|mummy|spect(?:re|er)|vampire|lich|ghost)s?$"
_FIELD_OF = {**dict.fromkeys(ARMOUR_CLASSES, "ac"), "attack_bonus": "thac0", "save": "save_level"}

Reader = Callable[[Stat, Entry], str]
"""Sets a stat's fields, and returns the text that it did not use."""


def interpret(entry: Entry, evidence: Evidence) -> StatBlock:
    """Raises `UnreadableError` if there can be no block. A stat that it can do without goes to its faults."""
    _refuse_the_unfit(entry)
    given = entry.stats = {key: stat for key, stat in entry.stats.items() if _says_something(key, stat)}
    entry.abilities = with_shared_notes(entry)
    if entry.old_school or given.keys() & OLD_SCHOOL or ("thac0" in given and "strength" not in given):
        _read_old_school(entry, evidence)
    else:
        scores = {key: partial(stats.read_score, name=key) for key in given if key in ODD_SCORES}
        _read(entry, {"hp": stats.read_hit_points, **scores})
        read_weapons(entry)
    if entry.columns is None and not entry.fields.keys() & {"hit_dice", "hp"}:
        raise UnreadableError("has neither Hit Dice nor hit points", "Add one of them, as in HD 2 or 4 HP.")
    return StatBlock(
        entry.name,
        {name: value for name, value in {**entry.fields, **(entry.columns or {})}.items() if value},
        entry.place,
        tuple(dict.fromkeys(entry.assumed)),
        tuple(dict.fromkeys([*map(str, entry.stats.values()), *entry.left_out])),
        tuple(sorted(dict.fromkeys(entry.abilities), key=lambda ability: ability.role == "note")),
        tuple(entry.blows),
        entry.unread,
    )


def _says_something(key: str, stat: Stat) -> bool:
    """A dash or "none" is a blank, except that to have no attacks is a fact. "By HD" is left to the book."""
    if key in ("thac0", "save") and re.match(r"(?i)by (?:hd|hit dice)\b", stat.value):
        return False
    return bool(stat.value) if key == "attacks" else not re.fullmatch(r"(?i)-*|n/?a|none|nil", stat.value)


def _refuse_the_unfit(entry: Entry) -> None:
    if entry.game:
        fix = "Its numbers are on another scale. Write it like: ogre HD 4+1 AC 5 1d10 F4 ML 10"
        raise UnreadableError(f"is written for {entry.game}, which Tenfoot does not convert", fix)
    if len(entry.name) > LONGEST_NAME:
        raise UnreadableError(f"has a name of over {LONGEST_NAME} letters", "Shorten it.")
    for stat in entry.stats.values():
        if len(stat.value) > LONGEST_STAT:
            fix = "End the stats with a full stop, or put the description on a line of its own."
            raise UnreadableError(f"has over {LONGEST_STAT} letters in one stat", fix, stat)
    is_bare = entry.columns is None and entry.stats.keys() <= {"hit_dice", "hp", "attack_bonus"}
    if is_bare and all(stat.place != entry.place for stat in entry.stats.values()):
        raise UnreadableError("has no armour class or attack", "Add them, if it is a creature.")


def _read_old_school(entry: Entry, evidence: Evidence) -> None:
    is_starred = "*" in entry.value("hit_dice")
    if "armour" in entry.stats and not entry.stats.keys() & ARMOUR_CLASSES:
        entry.stats["ac"] = entry.stats.pop("armour")
    entry.game = game_of(entry) if evidence.told != "descending" else ""
    readers: dict[str, Reader] = {
        **dict.fromkeys(
            ("descending_ac", "ac", "ascending_ac"), partial(read_armour_class, evidence=evidence)
        ),
        "hp": stats.read_hit_points,
        "hit_dice": stats.read_hit_dice,
        "attack_bonus": stats.read_thac0,
        "thac0": stats.read_thac0,
        "morale": stats.read_morale,
        "move": stats.read_move,
        **({} if entry.game == DCC else {"save": stats.read_saves}),
        **{key: partial(stats.read_score, name=key) for key in ("strength", "dex", "will")},
    }
    _read(entry, readers)
    read_attacks(entry)
    if is_starred and not entry.abilities and not entry.left_out:
        entry.left_out.append("the special abilities marked *")
    if "undead" in (entry.columns or {}):
        return
    if any(
        note.words.casefold() == "undead" or note.detail.casefold() == "undead" for note in entry.abilities
    ):
        entry.fields["undead"] = "yes"
    elif has(_UNDEAD, entry.name):
        entry.fields["undead"] = "yes"
        entry.assumed.append("It is undead, going by its name.")


def _read(entry: Entry, readers: dict[str, Reader]) -> None:
    for key, reader in readers.items():
        if stat := entry.stats.get(key):
            try:
                _take_the_rest(reader(stat, entry), key, stat, entry)
                del entry.stats[key]
            except UnreadableError as error:
                has_no_other = not {"hp", "hit_dice"} & (
                    entry.fields.keys() | entry.stats.keys() - {key, "hp"}
                )
                if isinstance(error, UnclearError) or (key in ("hp", "hit_dice") and has_no_other):
                    raise
                if not re.match(r"[A-Za-z]{2,}(?: [A-Za-z]|$)", stat.value):  # "Varies" is no mistake.
                    entry.faults.append(entry.fault(error))
                    entry.unread[_FIELD_OF.get(key, key)] = entry.faults[-1]


def _take_the_rest(rest: str, key: str, stat: Stat, entry: Entry) -> None:
    """What follows a value is a variant of it, as in `ML 7 (9 with king)`, and then notes."""
    end = _VARIANT.match(masked(rest)).end()  # type: ignore[union-attr]
    variant = trimmed(rest[:end]).removeprefix("or ")
    if re.search(r"\d", variant):
        entry.assumed.append(f'In "{str(stat).removesuffix(rest[end:])}", the first value is used.')
    if has(r"(?!(?:or|to|and|hp|each)\b)[^\W\d]", variant) or (key == "morale" and variant):
        entry.abilities.append(
            Ability(f"{'AC' if key in ARMOUR_CLASSES else key.replace('_', ' ')} {variant}")
        )
    entry.abilities += notes_listed(rest[end:])
