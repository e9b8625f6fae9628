"""An entry is one creature on its way to a stat block: its stats as raw text, and what is made of them."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tenfoot.bestiary.blocks import Ability
from tenfoot.errors import Fault, Place
from tenfoot.frozen import frozen
from tenfoot.remedies import Remedy

SPELLINGS = {
    "ac": "ac, armor class, armour class",
    "ascending_ac": "aac, ascending ac, ac ascending, asc ac, ac asc, ascending armor class, "
    "ascending armour class",
    "descending_ac": "dac, descending ac, ac descending, desc ac, ac desc, descending armor class, "
    "descending armour class",
    "hit_dice": "hd, hit dice, hit die, hitdice",
    "hp": "hp, hps, hit points, hitpoints, hit protection, avg hp, average hp",
    "thac0": "thac0, thaco, thac 0",
    "attack_bonus": "ab, bab, bhb, attack bonus, atk bonus",
    "attacks": "attacks, attack, att, atts, atk, atks, at, #at, #att, #atk, #attacks, no of attacks, "
    "no attacks, number of attacks, # of attacks",
    "damage": "damage, dmg, dam, dg, d, damage/attack",
    "move": "move, movement, mv, speed",
    "save": "save, saves, sv, saving throw, saving throws, save as, saves as",
    "morale": "morale, ml, mor",
    "special": "special, specials, sa, sd, sq, sp, special attacks, special abilities, special qualities, "
    "special defenses, special defences, abilities, traits",
    "initiative": "init",
    "action_dice": "act, action dice",
    "armour": "armour, armor",
    "strength": "str, strength",
    "dex": "dex, dexterity",
    "will": "wil, will, willpower",
    "aside": "al, alignment, xp, xp value, cl/xp, hde/xp, challenge level/xp, challenge level, na, "
    "no app, no appearing, number appearing, no enc, number encountered, tt, treasure, treasure type, "
    "hoard class, hc, size, sz, frequency, intelligence, int, wis, con, cha, % in lair",
}
"""Each stat's labels, without their full stops. An aside has no bearing on a fight."""

UNLABELLED = "unlabelled"
"""The stat that holds an attack line with no label, such as the `1d10` of a referee's shorthand."""

ATTACK_LINES = ("attacks", "damage", UNLABELLED)
ARMOUR_CLASSES = frozenset({"ac", "ascending_ac", "descending_ac"})
OLD_SCHOOL = ARMOUR_CLASSES | {"hit_dice"}
"""The stats that mark a block as old-school."""
CORE = OLD_SCHOOL | {"hp"}
ODD_SCORES = frozenset({"armour", "strength", "dex", "will"})
"""The stats that, beside hit points, mark a block as Into the Odd or Cairn."""


def _letters(label: str) -> str:
    return re.sub(r"[\s._:()*-]", "", label.casefold())


_STATS = {_letters(label): stat for stat, labels in SPELLINGS.items() for label in labels.split(", ")}


@lru_cache(maxsize=1024)
def stat_labelled(label: str) -> str | None:
    return _STATS.get(_letters(label)) if len(label) < 40 else None


@frozen
class Stat:
    label: str
    value: str
    place: Place

    def __str__(self) -> str:
        return f"{self.label} {self.value}".strip()


@dataclass
class Entry:
    """Reading takes each of `stats` away, and adds what it makes of it to the lists below."""

    name: str
    place: Place
    stats: dict[str, Stat] = field(default_factory=dict)
    columns: dict[str, str] | None = None
    """For a row of a spreadsheet or a block that Tenfoot printed, the fields to take as they stand."""
    old_school: bool = False
    """Whether it stands in a table of old-school stats, though its own cells may not show that."""
    game: str = ""
    """The game that it was written for, where that changes what its numbers mean."""
    shared_notes: list[Ability] = field(default_factory=list)
    """Those under the headings above it."""
    fields: dict[str, str] = field(default_factory=dict)
    blows: list[str] = field(default_factory=list)
    abilities: list[Ability] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    unread: dict[str, Fault] = field(default_factory=dict)

    def value(self, stat: str) -> str:
        return self.stats[stat].value if stat in self.stats else ""

    def fault(self, error: "UnreadableError", stat: Stat | None = None) -> Fault:
        place = self.place
        if stat := error.stat or stat:
            place = replace(stat.place, column=stat.place.text[:2000].find(stat.value) + 1 or 1)
        return Fault(place, f"{self.name[:40] or 'This entry'} {error.problem}.", error.fix)


class UnreadableError(Exception):
    """`problem` finishes a sentence that starts with the creature's name."""

    def __init__(self, problem: str, fix: str | Remedy, stat: Stat | None = None) -> None:
        super().__init__(problem)
        self.problem, self.fix, self.stat = problem, fix, stat


def unreadable(stat: Stat, what: str, examples: str) -> UnreadableError:
    shown = stat.value if len(stat.value) <= 40 else f"{stat.value[:40]}…"
    if re.match(r"(?i)\d\d?-[a-z]{3}\b|[a-z]{3}-\d\d?$|\d{1,4}[/.-]\d\d?[/.-]\d{4}$|\d{4}-\d\d-\d\d", shown):
        fix = "A spreadsheet seems to have turned it into a date. Format the column as text and retype it."
    else:
        fix = f"Write it like {examples}."
    return UnreadableError(f'has {what} that cannot be read: "{shown}"', fix, stat)
