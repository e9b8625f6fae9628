"""An old-school creature written as a module prints it. The readers here read it back."""

import re
from collections.abc import Mapping
from itertools import groupby

from tenfoot.bestiary.attacks import NO_DAMAGE
from tenfoot.bestiary.blocks import StatBlock
from tenfoot.bestiary.stats import SAVES

Stats = list[tuple[str, str]]

WRITTEN = frozenset(
    {
        "ac",
        "hit_dice",
        "hp",
        "attacks",
        "damage",
        "natural_weapons",
        "thac0",
        "move",
        "morale",
        "save_class",
        "save_level",
        *SAVES,
    }
)
_FRACTIONS = {"1d4": "1/2", "1d2": "1/4", "1d1": "1/8"}
_CLASSES = {
    "fighter": "F",
    "cleric": "C",
    "magic-user": "MU",
    "thief": "T",
    "dwarf": "Dw",
    "elf": "E",
    "halfling": "H",
}


def stat_line(block: StatBlock, fields: Mapping[str, str]) -> Stats:
    """Each label with its value. `fields` are those to show, as they would be typed."""
    stats = {
        "AC": fields.get("ac") and f"{fields['ac']} [{19 - int(fields['ac'])}]",
        "HD": _hit_dice(fields["hit_dice"]) + (f" ({fields['hp']} hp)" if "hp" in fields else ""),
        "Att": _attacks(block, fields.get("attacks") or fields.get("damage")),
        "THAC0": fields.get("thac0") and f"{fields['thac0']} [{19 - int(fields['thac0']):+}]",
        "MV": fields.get("move") and f"{fields['move']}’",
        "SV": _saves(fields),
        "ML": fields.get("morale"),
    }
    return [(label, value) for label, value in stats.items() if value]


def _hit_dice(dice: str) -> str:
    return _FRACTIONS.get(dice) or re.sub(r"^(\d+)d8\b", r"\1", dice)


def _attacks(block: StatBlock, routine: str | None) -> str:
    blows = []
    for at, damage in enumerate(routine.split("/") if routine else ()):
        riders = [each.words for each in block.abilities if each.role == "rider" and at in each.blows]
        if effects := [damage] * (damage != NO_DAMAGE) + riders:
            name = "".join(block.blows[at : at + 1]) or "attack" * bool(riders)
            blows.append(f"{name} ({' + '.join(effects)})" if name else damage)
    usual = ", ".join(f"{len(list(run))} × {blow}" for blow, run in groupby(blows))
    others = [each.words for each in block.abilities if each.role in ("attack", "choice")]
    return " or ".join(filter(None, [usual, *others])) or ("none" if routine else "")


def _saves(fields: Mapping[str, str]) -> str:
    level, row = fields.get("save_level"), _CLASSES.get(fields.get("save_class", "fighter"))
    saves_as = "NH" if level == "0" else f"{row}{level}" if level and row else ""
    if not fields.keys() >= set(SAVES):
        return saves_as
    targets = " ".join(f"{name.removeprefix('save_')[0].upper()}{fields[name]}" for name in SAVES)
    return f"{targets} ({saves_as})" if saves_as else targets
