"""The values of single stats. Each reader sets its fields, and returns the text that it did not use."""

import re

from tenfoot.bestiary.dialects import descending
from tenfoot.bestiary.entries import Entry, Stat, stat_labelled, unreadable
from tenfoot.bestiary.vocabulary import AMOUNT, DICE, POINTS, notation

SAVES = ("save_death", "save_wands", "save_paralysis", "save_breath", "save_spells")

_END = r"\**(?![^ ,;(\[/])"
_ONLY_POINTS = re.compile(rf"(?i)({AMOUNT}|\d{{1,3}}) ?{POINTS}{_END}")
_FRACTIONS = {"1d4": r"1/2|½|0?[.,]5", "1d2": r"1/4|¼|0\.25", "1d1": "1/8"}
_HIT_DICE = re.compile(
    rf"(?i)(?P<count>[1-9]\d{{0,2}}|(?=d))(?:d(?P<sides>[1-9]\d?))?\**"
    rf"(?: ?(?P<sign>[+-]) ?(?P<bonus>\d{{1,3}}))?"
    rf"(?P<more>(?:\**(?: to | or | ?/ ?)\d\d?(?:\+\d)?(?![\dd])){{0,6}}){_END}"
)
_POINTS_AFTER = re.compile(
    rf"(?i) ?[(\[](?:(?:hp:? ?)?(\d{{1,4}})((?: ?[/,] ?\d{{1,4}})*)(?: ?{POINTS}( per hd)?)?"
    rf"|{DICE} ?{POINTS}|1d8)[)\]]"
)
_BONUS_AFTER = re.compile(r" ?\((?:AB )?\+(\d{1,2})\)\**")

_CLASSES = {
    "fighter": "fighter|ftr|f|l|level|monster",
    "cleric": "cleric|cl|c",
    "magic-user": "magic[- ]?user|mage|wizard|m-?u|m",
    "thief": "thief|th|t",
    "dwarf": "dwarf|dw|d",
    "elf": "elf|e",
    "halfling": "halfling|hf|h",
}
_SAVES_AS = re.compile(
    rf"(?i)(?:as |class )?({'|'.join(_CLASSES.values())})(?:[ :.-]{{0,3}}|,? level )(\d\d?)(?!\w)"
)
_NORMAL_HUMAN = re.compile(r"(?i)(?:as )?(?:n[hm]\b|normal (?:hu)?man|0[ -]level(?: human)?)")
_FIVE_SAVES = re.compile(
    "(?i)" + r"[ ,/;]{1,2}".join(rf"(?:(?:{save[5]}|{save[5:]}):? ?)?(\d\d?)" for save in SAVES)
)


def read_hit_dice(stat: Stat, entry: Entry) -> str:
    text, fields = stat.value, entry.fields
    fractions = ((dice, re.match(f"(?:{spelt}){_END}", text)) for dice, spelt in _FRACTIONS.items())
    fraction, match = next((pair for pair in fractions if pair[1]), ("", None))
    if match:
        fields["hit_dice"] = fraction
    elif (match := _ONLY_POINTS.match(text)) and (dice := notation(match[1])):
        fields.update({"hit_dice": dice} if "d" in dice else {"hit_dice": "1d1", "hp": dice})
    elif (match := _HIT_DICE.match(text)) and (match["count"] or match["sides"]):
        count, bonus = int(match["count"] or 1), int(match["bonus"] or 0)
        is_range = match["sign"] == "-" and bonus > count and not match["sides"]
        added = f"{match['sign']}{bonus}" if bonus and not is_range else ""
        fields["hit_dice"] = f"{count}d{match['sides'] or 8}{added}"
        if is_range or match["more"]:
            entry.assumed.append(f"HD {match[0].rstrip('*')} is a range, so the first is used.")
    else:
        raise unreadable(stat, "Hit Dice", "HD 4, HD 4+1, HD 1-1 or HD 1/2")
    rest = text[match.end() :]
    for _ in range(2):
        if points := _POINTS_AFTER.match(rest):
            if points[1]:
                times = int(fields["hit_dice"].partition("d")[0]) if points[3] else 1
                fields.setdefault("hp", str(int(points[1]) * times))
            if points[2]:
                entry.assumed.append(f"Of the hit points {points[0].strip()}, the first are used.")
            rest = rest[points.end() :]
        if attack := _BONUS_AFTER.match(rest):
            fields["thac0"] = str(descending(int(attack[1]), entry))
            rest = rest[attack.end() :]
    return rest


def read_hit_points(stat: Stat, entry: Entry) -> str:
    dice = r"[1-9]\d?d[1-9]\d?(?: ?[+-] ?\d{1,3})?"
    match = re.match(
        rf"(?i)(?:(\d{{1,5}})(?: each| ?{POINTS})?(?: ?\(({dice})\))?|({dice})){_END}", stat.value
    )
    if not match:
        raise unreadable(stat, "hit points", "hp 19")
    if match[1]:
        entry.fields["hp"] = str(int(match[1]))
    if rolled := match[2] or match[3]:
        entry.fields["hit_dice"] = rolled.replace(" ", "").lower()
    return stat.value[match.end() :]


def read_thac0(stat: Stat, entry: Entry) -> str:
    match = re.match(rf"([-+]?\d\d?)(?: ?[\[(][-+]?\d\d?[\])])?{_END}", stat.value)
    is_bonus = stat_labelled(stat.label) == "attack_bonus"
    if not match:
        raise unreadable(stat, *(("an attack bonus", "AB +2") if is_bonus else ("a THAC0", "THAC0 17")))
    number = int(match[1])
    entry.fields["thac0"] = str(descending(number, entry) if is_bonus or "+" in match[1] else number)
    return stat.value[match.end() :]


def read_morale(stat: Stat, entry: Entry) -> str:
    match = re.match(r"0?(1[0-2]|[2-9])(?![\w.%])", stat.value)
    if not match:
        raise unreadable(stat, "a morale", "ML 8, with a score from 2 to 12")
    entry.fields["morale"] = match[1]
    return stat.value[match.end() :]


def read_move(stat: Stat, entry: Entry) -> str:
    if in_combat := re.fullmatch(r"\((\d{1,3})'\)", stat.value):
        entry.fields["move"] = str(int(in_combat[1]) * 3)
        return ""
    match = re.match(
        r"(?i)(?P<mode>[a-z]{2,9}\.?:? )?(?P<number>\d{1,4})(?![\dd])(?P<unit>''|'|\"| ?(?:ft|feet)\b\.?)?"
        r"(?: ?\(\d{1,3}(?:'| ?ft\.?)?\))?",
        stat.value,
    )
    if not match:
        raise unreadable(stat, "a move", "MV 120")
    feet = int(match["number"])
    if entry.game:
        entry.assumed.append(f"Move {feet}' is by the round, so its base is {feet * 3}'.")
        feet *= 3
    elif match["unit"] in ('"', "''") or (not match["unit"] and feet < 40 and feet % 10):
        entry.assumed.append(f"Move {feet} is in tens of feet, so it is {feet * 10}'.")
        feet *= 10
    entry.fields["move"] = str(feet)
    return (f"({match['mode'].strip()})" if match["mode"] else "") + stat.value[match.end() :]


def read_saves(stat: Stat, entry: Entry) -> str:
    text, fields = stat.value, entry.fields
    if five := _FIVE_SAVES.match(text):
        fields.update(zip(SAVES, five.groups(), strict=True))
        row = re.match(r" ?\(([^()]*)\)", text[five.end() :])
        if row and (rest := _read_save_row(row[1], entry, bare_is_level=True)) is not None:
            return (f"({row[1]})" if rest else "") + text[five.end() + row.end() :]
        return text[five.end() :]
    single = re.match(rf"(\d\d?)\+?{_END}(?! \d\d?\b)", text)
    if single and not stat.label.casefold().endswith("as") and _is_target(int(single[1]), fields):
        fields.update(dict.fromkeys(SAVES, single[1]))
        entry.assumed.append(f"The single save of {single[1]} stands for all five.")
        return text[single.end() :]
    rest = _read_save_row(text, entry, bare_is_level=bool(single))
    if rest is None:
        raise unreadable(stat, "saves", "SV F4, SV 13 or SV D12 W13 P14 B15 S16")
    if single:
        entry.assumed.append(f"Save {single[1]} is read as that of a level {single[1]} fighter.")
    if five := _FIVE_SAVES.fullmatch(rest.lstrip(", ")):
        fields.update(zip(SAVES, five.groups(), strict=True))
        return ""
    return rest


def _is_target(save: int, fields: dict[str, str]) -> bool:
    """Whether a lone number is the roll to make, as in Swords & Wizardry, or the level that it saves as.

    A target falls from about 17 as Hit Dice rise. A level is seldom over the Hit Dice, and goes with a THAC0.
    """
    dice = int(fields.get("hit_dice", "1d").partition("d")[0])
    if save > dice + 2:
        return save + dice > 10
    return "thac0" not in fields and save + dice >= 13 and (save <= 6 or save + dice < 20)


def _read_save_row(text: str, entry: Entry, bare_is_level: bool) -> str | None:
    if match := _NORMAL_HUMAN.match(text):
        entry.fields.update(save_class="fighter", save_level="0")
    elif (match := _SAVES_AS.match(text)) and not re.match(r"(?i),? w ?\d", text[match.end() :]):
        name = next(name for name, spelt in _CLASSES.items() if re.fullmatch(spelt, match[1], re.IGNORECASE))
        entry.fields.update(save_class=name, save_level=str(int(match[2])))
    elif bare_is_level and (match := re.match(r"\d\d?\b", text)):
        entry.fields.update(save_class="fighter", save_level=str(int(match[0])))
    else:
        return None
    return text[match.end() :]


def read_score(stat: Stat, entry: Entry, name: str) -> str:
    match = re.match(rf"\d{{1,3}}{_END}", stat.value)
    if not match:
        raise unreadable(stat, f"a score for {stat.label}", f"{stat.label} {1 if name == 'armour' else 12}")
    entry.fields[name] = str(int(match[0].rstrip("*")))
    return stat.value[match.end() :]
