"""An entry is one creature as it was found: each stat's label is known, and its value is still raw text."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from tenfoot.errors import Place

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
    "special": "special, specials, sa, special attacks, special abilities, abilities",
    "special_defence": "sd, special defenses, special defences",
    "armour": "armour, armor",
    "strength": "str, strength",
    "dex": "dex, dexterity",
    "will": "wil, will, willpower",
    "aside": "al, alignment, xp, xp value, cl/xp, hde/xp, challenge level/xp, challenge level, na, "
    "no appearing, number appearing, no enc, number encountered, tt, treasure, treasure type, hoard class, "
    "hc, size, sz, frequency, intelligence, int, wis, con, cha, % in lair",
}
"""Each stat's labels, without their full stops. An aside has no bearing on a fight."""

ARMOUR_CLASSES = frozenset({"ac", "ascending_ac", "descending_ac"})
OLD_SCHOOL = ARMOUR_CLASSES | {"hit_dice"}
"""The stats that mark a block as old-school."""
ODD_SCORES = frozenset({"armour", "strength", "dex", "will"})
"""The stats that, beside hit points, mark a block as Into the Odd or Cairn."""


def _letters(label: str) -> str:
    return re.sub(r"[\s._:()*-]", "", label.casefold())


_STATS = {_letters(label): stat for stat, labels in SPELLINGS.items() for label in labels.split(", ")}


@lru_cache(maxsize=1024)
def stat_labelled(label: str) -> str | None:
    return _STATS.get(_letters(label)) if len(label) < 40 else None


@dataclass(frozen=True)
class Stat:
    label: str
    value: str
    place: Place


@dataclass
class Entry:
    name: str
    place: Place
    stats: dict[str, Stat] = field(default_factory=dict)
    loose: list[str] = field(default_factory=list)
    """Text among the stats that has no label, such as the `1d10 F4` of a referee's shorthand."""
    abilities: list[str] = field(default_factory=list)
    columns: dict[str, str] | None = None
    """For a row of a spreadsheet, the cells that are not stats, by field name."""
    old_school: bool = False
    """Whether it stands in a table of old-school stats, though its own cells may not show that."""

    def value(self, stat: str) -> str:
        return self.stats[stat].value if stat in self.stats else ""


@dataclass
class Findings:
    """What has been made of an entry so far."""

    fields: dict[str, str] = field(default_factory=dict)
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)


class UnreadableError(Exception):
    """An entry cannot be read. `problem` finishes a sentence that starts with the creature's name."""

    def __init__(self, problem: str, fix: str, stat: Stat | None = None) -> None:
        super().__init__(problem)
        self.problem, self.fix, self.stat = problem, fix, stat


def unreadable(stat: Stat, what: str, examples: str) -> UnreadableError:
    shown = stat.value if len(stat.value) <= 40 else f"{stat.value[:40]}…"
    if re.match(r"(?i)\d\d?-[a-z]{3}\b|[a-z]{3}-\d\d?$|\d{1,4}[/.-]\d\d?[/.-]\d{4}$|\d{4}-\d\d-\d\d", shown):
        fix = "A spreadsheet seems to have turned it into a date. Format the column as text and retype it."
    else:
        fix = f"Write it like {examples}."
    return UnreadableError(f'has {what} that cannot be read: "{shown}"', fix, stat)
