"""What a creature does in a round, from one stat (`2 claws (1d3), bite (1d6)`) or from attacks and damage.

The first routine that does damage is played. Every other item of the line becomes an ability.
There is never a blow in `attacks` that the block did not give.
"""

import re

from tenfoot.bestiary.attack_line import Blow, TooManyError, read_line
from tenfoot.bestiary.blocks import Ability
from tenfoot.bestiary.dialects import descending
from tenfoot.bestiary.entries import UNLABELLED, Entry, Stat, UnreadableError
from tenfoot.bestiary.notes import notes_listed
from tenfoot.bestiary.pairing import paired
from tenfoot.bestiary.vocabulary import AMOUNT, NATURAL, has

NO_DAMAGE = "0"
"""An empty routine would only mean that none was given."""


def read_attacks(entry: Entry) -> None:
    """Set `attacks`, and `thac0` where the blows have a bonus."""
    attacks, damage, loose = (entry.stats.pop(key, None) for key in ("attacks", "damage", UNLABELLED))
    if loose and (damage or (attacks and has(AMOUNT, attacks.value))):
        entry.abilities += notes_listed(loose.value)
    elif loose:
        attacks, damage = (attacks, loose) if attacks else (loose, None)
    if not attacks and not damage:
        return
    blows = _choose(_routines(entry, attacks, damage), entry)
    if blows and (actions := entry.stats.pop("action_dice", None)):
        allowed = (
            min(sum(int(count or 1) for count in re.findall(r"(?i)(\d{0,2})d\d", actions.value)), 100) or 1
        )
        if allowed != len(blows) or not re.fullmatch(r"\d?d20", actions.value):
            entry.assumed.append(
                f'"{actions}" is taken as {allowed} of its blows, in order, each with a d20.'
            )
        blows = (blows * allowed)[:allowed]
    entry.fields["attacks"] = "/".join((blow.damage or [NO_DAMAGE])[0] for blow in blows) or NO_DAMAGE
    if any(has(NATURAL, blow.name) for blow in blows):
        entry.fields["natural_weapons"] = "yes"
    thac0s = [str(descending(blow.bonus, entry)) for blow in blows if blow.bonus is not None]
    if thac0s and {entry.fields.setdefault("thac0", thac0s[0])} != set(thac0s):
        entry.assumed.append(f"Its bonuses to hit differ, so THAC0 {entry.fields['thac0']} stands for all.")
    _hand_on(blows, entry)


def read_weapons(entry: Entry) -> None:
    """Set `damage` for Into the Odd or Cairn, where a creature strikes once, with any one of its weapons."""
    lines = [entry.stats.pop(key) for key in ("damage", "attacks", UNLABELLED) if key in entry.stats]
    weapons = [[blow] for line in lines for routine in _routines(entry, line, None) for blow in routine]
    blows = _choose(weapons, entry)
    for blow in blows[:1]:
        dice = entry.fields["damage"] = (blow.damage or [NO_DAMAGE])[0]
        if len(blows) > 1:
            entry.left_out.append(f"more than one attack: {blow.text}")
        if re.search(r"(?i)(?<!\d)d\d+ ?\+ ?d\d", blow.text):
            each = dice.split("+")
            entry.fields["damage"] = (
                f"{len(each)}{each[0][1:]}kh1" if len(set(each)) == 1 else f"{{{','.join(each)}}}kh1"
            )
            blow.assumed = [f'"{blow.text}" is read as in Cairn: the highest die counts.']
    _hand_on(blows[:1], entry)


def _routines(entry: Entry, attacks: Stat | None, damage: Stat | None) -> list[list[Blow]]:
    texts = [stat.value if stat else "" for stat in (attacks, damage)]
    if re.fullmatch(r"(?i)(?:(?:none|nil|n/a|0|-+) ?)+", " ".join(texts).strip()):
        return []
    try:
        return paired(*read_line(*texts))
    except TooManyError:
        raise
    except UnreadableError as error:
        entry.faults.append(entry.fault(error, damage or attacks))
        entry.unread["attacks"] = entry.faults[-1]
        entry.left_out += (str(stat) for stat in (attacks, damage) if stat)
        return []


def _choose(routines: list[list[Blow]], entry: Entry) -> list[Blow]:
    """A blow for each roll to hit in the routine that is played. All else is accounted for here."""
    items = [blow for routine in routines for blow in routine]
    if not any(blow.damage or blow.riders for blow in items if not blow.is_remark):
        for blow in filter(Blow.is_untold, items):
            blow.damage, blow.assumed = ["1d6"], [f'"{blow.text}" gives no dice for damage, so it does 1d6.']
    harmful = (routine for routine in routines if any(blow.damage and blow.strikes() for blow in routine))
    chosen = next(harmful, None) or next(
        (routine for routine in routines if any(map(Blow.strikes, routine))), []
    )
    for routine in routines:
        for blow in routine:
            if routine is chosen and blow.strikes():
                continue
            if routine is not chosen and (blow.is_untold() or (blow.damage and blow.strikes())):
                entry.abilities.append(Ability(blow.text, "choice"))
            elif blow.is_untold():
                entry.left_out.append(f'an attack with no damage given, in "{blow.text}"')
            elif not blow.is_remark and (blow.is_special() or blow.count or routine is not routines[0]):
                entry.abilities.append(Ability(re.sub(r"^1(?: ?x ?| )", "", blow.text), "attack"))
            else:
                entry.abilities.append(Ability(blow.text))
    return [single for blow in chosen if blow.strikes() for single in blow.one_by_one()]


def _hand_on(blows: list[Blow], entry: Entry) -> None:
    entry.blows = [blow.name for blow in blows]
    entry.assumed += (sentence for blow in blows for sentence in blow.assumed)
    riders = dict.fromkeys(rider for blow in blows for rider in blow.riders)
    entry.abilities[:0] = (
        Ability(
            rider, "rider", blows=tuple(place for place, blow in enumerate(blows) if rider in blow.riders)
        )
        for rider in riders
    )
