"""One entry to one stat block. Text among the stats either sets a field or is named as left out."""

import re
from dataclasses import replace

from tenfoot.bestiary import stats
from tenfoot.bestiary.armour_class import Evidence, is_basic_fantasy, read_armour_class
from tenfoot.bestiary.attacks import read_attacks, read_weapon
from tenfoot.bestiary.blocks import StatBlock
from tenfoot.bestiary.dice_text import has_dice
from tenfoot.bestiary.entries import (
    ARMOUR_CLASSES,
    ODD_SCORES,
    OLD_SCHOOL,
    Entry,
    Findings,
    Stat,
    UnreadableError,
)
from tenfoot.bestiary.markup import split_outside_brackets, trimmed
from tenfoot.errors import TenfootError

LONGEST_STAT = 400
LONGEST_NAME = 100

_BLANK = re.compile(r"(?i)-*|n/?a|none|nil")
_SUM = r"[1-9]d[1-9]\d?(?:\+[1-9]d[1-9]\d?)?(?:[+-]\d)?"
_NOTATION = re.compile(rf"{_SUM}(?:/{_SUM}){{0,9}}")
_FANCY_DICE = re.compile(r"(?i)\S*d\d+(?:k[hl]?\d|d[hl]\d|!|r[or]|m(?:in|ax)\d)\S*|\{\S*")
_UNDEAD = re.compile(
    r"(?i)\b(?:undead|skeleton|zombie|ghoul|ghast|wight|wraith|mummy|spect(?:re|er)|vampire|lich|ghost)s?$"
)
_SEMICOLON = re.compile(";")
_COMMA = re.compile("[,;]")


def interpret(entry: Entry, evidence: Evidence) -> StatBlock:
    """Raises `UnreadableError`."""
    _refuse_the_unfit(entry)
    given = {key: stat for key, stat in entry.stats.items() if _says_something(key, stat)}
    entry = replace(entry, stats=given)
    findings = Findings()
    if entry.old_school or given.keys() & OLD_SCHOOL or ("thac0" in given and "strength" not in given):
        _read_old_school(entry, evidence, findings)
    else:
        _read_odd(entry, findings)
    for key in ("special", "special_defence"):
        findings.left_out.extend(
            split_outside_brackets(entry.value(key), _COMMA if entry.columns is None else _SEMICOLON)
        )
    findings.left_out.extend(entry.abilities)
    if given.keys() & OLD_SCHOOL:
        _mark_traits(entry, findings)
    findings.fields.update(entry.columns or {})
    return StatBlock(
        entry.name,
        {name: value for name, value in findings.fields.items() if value},
        entry.place,
        tuple(dict.fromkeys(findings.assumed)),
        tuple(dict.fromkeys(filter(None, findings.left_out))),
    )


def _says_something(key: str, stat: Stat) -> bool:
    """A dash or "none" is a blank, except that to have no attacks is a fact."""
    return bool(stat.value) if key == "attacks" else not _BLANK.fullmatch(stat.value)


def _refuse_the_unfit(entry: Entry) -> None:
    if len(entry.name) > LONGEST_NAME:
        raise UnreadableError(f"has a name of over {LONGEST_NAME} letters", "Shorten it.")
    for key, stat in entry.stats.items():
        if len(stat.value) > LONGEST_STAT and not key.startswith("special"):
            fix = "End the stats with a full stop, or put the description on a line of its own."
            raise UnreadableError(f"has over {LONGEST_STAT} letters after {stat.label}", fix, stat)
        if not stat.value and entry.columns is None and key in OLD_SCHOOL:
            raise UnreadableError(f"has nothing after {stat.label}", "Fill it in.", stat)


def _read_old_school(entry: Entry, evidence: Evidence, findings: Findings) -> None:
    given, loose = dict(entry.stats), [text[:LONGEST_STAT] for text in entry.loose]
    if "armour" in given and not given.keys() & ARMOUR_CLASSES:
        given["ac"] = given.pop("armour")
        entry = replace(entry, stats=given)
    basic_fantasy = is_basic_fantasy(entry, evidence)
    no_bonus = 20 if basic_fantasy else 19
    if given.keys() & ARMOUR_CLASSES:
        loose.append(read_armour_class(entry, evidence, findings))
    if "hit_dice" in given:
        loose.append(stats.read_hit_dice(given["hit_dice"], findings, no_bonus))
    if "hp" in given:
        loose.append(stats.read_hit_points(given["hp"], findings))
    if entry.columns is None and not given.keys() & {"hit_dice", "hp"}:
        raise UnreadableError("has neither Hit Dice nor hit points", "Add one of them, as in HD 2.")
    for key in ("attack_bonus", "thac0"):
        if key in given:
            loose.append(stats.read_thac0(given[key], findings, no_bonus, is_bonus=key == "attack_bonus"))
    if "morale" in given:
        loose.append(stats.read_morale(given["morale"], findings))
    if "move" in given:
        loose.append(stats.read_move(given["move"], findings, by_the_round=basic_fantasy))
    loose.extend(
        stats.read_score(key, given[key], findings) for key in ("strength", "dex", "will") if key in given
    )
    texts = [entry.value("attacks"), entry.value("damage"), *loose]
    if "save" in given:
        texts.append(stats.read_saves(given["save"], findings))
    else:
        texts = [_take_loose_save(text, entry, findings) for text in texts]
    _read_attacks(
        texts[0], texts[1], [trimmed(text) for text in texts[2:]], findings, in_cell=entry.columns is not None
    )


def _take_loose_save(text: str, entry: Entry, findings: Findings) -> str:
    code = stats.LOOSE_SAVE.search(text)
    if not code and re.search(r"\d[dD]\d", text):
        code = re.search(r"(?<=[\d)] )D\d\d?$", text)  # After other dice, `D4` is a dwarf's save.
    if not code or "save_class" in findings.fields:
        return text
    stats.read_saves(Stat("", code[0], entry.place), findings)
    return f"{text[: code.start()]} {text[code.end() :]}".strip(" ,;")


def _read_attacks(attacks: str, damage: str, loose: list[str], findings: Findings, in_cell: bool) -> None:
    unlabelled = next((text for text in loose if has_dice(text) or re.fullmatch(r"\d+d", text)), None)
    if unlabelled and not damage and not has_dice(attacks):
        loose.remove(unlabelled)
        attacks, damage = (attacks, unlabelled) if attacks else (unlabelled, "")
    whole = damage if not attacks else attacks if not damage else ""
    if in_cell and _NOTATION.fullmatch(whole):
        findings.fields["attacks"] = whole
    elif _FANCY_DICE.fullmatch(whole):
        findings.fields["attacks"] = _checked_notation(whole)
    elif attacks or damage:
        read_attacks(attacks, damage, findings)
    findings.left_out.extend(loose)


def _checked_notation(routine: str) -> str:
    from tenfoot.dice.notation import parse

    try:
        for dice in routine.split("/"):
            parse(dice)
    except TenfootError:
        raise UnreadableError(
            f'has damage that cannot be read: "{routine[:40]}"', "Write it like 1d8 or 2d6kh1."
        ) from None
    return routine


def _read_odd(entry: Entry, findings: Findings) -> None:
    given = entry.stats
    if entry.columns is None and "hp" not in given:
        raise UnreadableError("has neither Hit Dice nor hit points", "Add one of them, as in HD 2 or 4 HP.")
    loose = [stats.read_hit_points(given["hp"], findings)] if "hp" in given else []
    loose += [stats.read_score(key, stat, findings) for key, stat in given.items() if key in ODD_SCORES]
    weapons = [entry.value("damage"), entry.value("attacks"), *loose, *entry.loose]
    if _FANCY_DICE.fullmatch(weapons[0]):
        findings.fields["damage"] = _checked_notation(weapons.pop(0))
    read_weapon(", ".join(filter(None, (text.strip(" ,;")[:LONGEST_STAT] for text in weapons))), findings)
    findings.left_out.extend(
        f"{given[key].label} {given[key].value}" for key in ("morale", "move", "save") if key in given
    )


def _mark_traits(entry: Entry, findings: Findings) -> None:
    if "*" in entry.value("hit_dice") and not entry.abilities and not entry.value("special"):
        findings.left_out.append("the special abilities marked *")
    if "undead" in (entry.columns or {}):
        return
    if any(ability.casefold() == "undead" for ability in findings.left_out):
        findings.fields["undead"] = "yes"
    elif _UNDEAD.search(entry.name):
        findings.fields["undead"] = "yes"
        findings.assumed.append("It is undead, going by its name.")
