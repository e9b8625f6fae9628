"""The values of single stats. Each reader sets its fields, and returns the text that it did not use."""

import re

from tenfoot.bestiary.dice_text import DICE, RANGE, notation
from tenfoot.bestiary.entries import Findings, Stat, unreadable

SAVES = ("save_death", "save_wands", "save_paralysis", "save_breath", "save_spells")

_END = r"\**(?![^ ,;(\[])"
_POINTS = r"(?:hp|hit ?points?|points?)\b"
_ONLY_POINTS = re.compile(rf"(?i)({DICE}|{RANGE}|\d{{1,3}}) ?{_POINTS}{_END}")
_FRACTIONS = {
    "1/2": "1d4",
    "½": "1d4",
    "0.5": "1d4",
    ".5": "1d4",
    "0,5": "1d4",
    "1/4": "1d2",
    "¼": "1d2",
    "0.25": "1d2",
    "1/8": "1d1",
}
_FRACTION = re.compile(rf"({'|'.join(map(re.escape, _FRACTIONS))}){_END}")
_HIT_DICE = re.compile(
    rf"(?i)(?P<count>[1-9]\d{{0,2}})(?:d(?P<sides>[1-9]\d?))?\**(?: ?(?P<sign>[+-]) ?(?P<bonus>\d{{1,3}}))?"
    rf"(?P<more>(?:\**(?: to | or |/)\d\d?(?:\+\d)?(?![\dd])){{0,6}}){_END}"
)
_POINTS_AFTER = re.compile(rf"(?i) ?[(\[](?:(?:hp:? ?)?(\d{{1,4}})(?: ?{_POINTS})?|{DICE} ?{_POINTS})[)\]]")
_BONUS_AFTER = re.compile(r" ?\((?:AB )?\+(\d{1,2})\)")

_CLASSES = {
    "fighter": "fighter|ftr|f|l|level|monster",
    "cleric": "cleric|cl|c",
    "magic-user": "magic[- ]?user|mage|wizard|m-?u|m",
    "thief": "thief|th|t",
    "dwarf": "dwarf|dw|d",
    "elf": "elf|e",
    "halfling": "halfling|hf|h",
}
_SAVES_AS = re.compile(rf"(?i)(?:as )?({'|'.join(_CLASSES.values())})[ :.-]{{0,3}}(\d\d?)(?!\w)")
_NORMAL_HUMAN = re.compile(r"(?i)(?:as )?(?:n[hm]\b|normal (?:hu)?man|0[ -]level(?: human)?)")
_FIVE_SAVES = re.compile("(?i)" + r"[ ,/;]{1,2}".join(rf"(?:{letter}:? ?)?(\d\d?)" for letter in "DWPBS"))
LOOSE_SAVE = re.compile(r"(?i)(?<![^ ,;])(?:(?:f|cl?|mu?|th?|e|h|dw)\d\d?|n[hm])(?![^ ,;])")


def read_hit_dice(stat: Stat, findings: Findings, thac0_at_no_bonus: int) -> str:
    text, fields = stat.value, findings.fields
    match: re.Match[str] | None
    if (match := _ONLY_POINTS.match(text)) and (dice := notation(match[1])):
        fields["hit_dice"] = dice if "d" in dice else "1d1"
        if "d" not in dice:
            fields["hp"] = dice
    elif match := _FRACTION.match(text):
        fields["hit_dice"] = _FRACTIONS[match[1]]
    elif match := _HIT_DICE.match(re.sub(r"^[dD](?=\d)", "1d", text)):
        text = match.string
        count, bonus = int(match["count"]), int(match["bonus"] or 0)
        is_range = match["sign"] == "-" and bonus > count and not match["sides"]
        added = f"{match['sign']}{bonus}" if bonus and not is_range else ""
        fields["hit_dice"] = f"{count}d{match['sides'] or 8}{added}"
        if is_range or match["more"]:
            findings.assumed.append(f"HD {match[0].rstrip('*')} is a range, so the lowest is used.")
    else:
        raise unreadable(stat, "Hit Dice", "HD 4, HD 4+1, HD 1-1 or HD 1/2")
    rest = text[match.end() :]
    for _ in range(2):
        if points := _POINTS_AFTER.match(rest):
            fields.update({"hp": points[1]} if points[1] else {})
            rest = rest[points.end() :]
        if attack := _BONUS_AFTER.match(rest):
            fields["thac0"] = str(thac0_at_no_bonus - int(attack[1]))
            rest = rest[attack.end() :].lstrip("*")
    return rest


def read_hit_points(stat: Stat, findings: Findings) -> str:
    match = re.match(
        rf"(\d{{1,5}})((?:(?:, ?|/| and )\d{{1,3}}(?![\w-]| (?!each)[a-z]))*)(?: each| ?{_POINTS})?{_END}",
        stat.value,
    )
    if not match:
        raise unreadable(stat, "hit points", "hp 19")
    findings.fields["hp"] = str(int(match[1]))
    if match[2]:
        findings.assumed.append(
            f"Hit points are listed for several creatures, so the first, {match[1]}, is used."
        )
    return stat.value[match.end() :]


def read_thac0(stat: Stat, findings: Findings, thac0_at_no_bonus: int, is_bonus: bool) -> str:
    match = re.match(rf"([-+]?\d\d?)(?: ?[\[(][-+]?\d\d?[\])])?{_END}", stat.value)
    if not match:
        raise unreadable(stat, *(("an attack bonus", "AB +2") if is_bonus else ("a THAC0", "THAC0 17")))
    number = int(match[1])
    findings.fields["thac0"] = str(thac0_at_no_bonus - number if is_bonus or "+" in match[1] else number)
    return stat.value[match.end() :]


def read_morale(stat: Stat, findings: Findings) -> str:
    match = re.match(r"(\d\d?)(?![\w.])( ?\([^()]*\)|[/-]\d\d?| or [a-z\d ]+)?", stat.value)
    if not match or not 2 <= int(match[1]) <= 12:
        if not match and not re.search(r"(?i)\d\)|special|see |varies|fearless", stat.value):
            raise unreadable(stat, "a morale", "ML 8")
        findings.left_out.append(f"morale {stat.value}, which is not a score from 2 to 12")
        return ""
    findings.fields["morale"] = str(int(match[1]))
    if match[2] and (other := match[2].strip(" ()/-").removeprefix("or ")) and not other.startswith("see "):
        findings.left_out.append(f"morale {other}")
    return stat.value[match.end() :]


def read_move(stat: Stat, findings: Findings, by_the_round: bool) -> str:
    match = re.match(
        r"(?i)(?P<mode>[a-z]{2,9}\.?:? )?(?P<number>\d{1,4})(?![\dd])(?P<unit>''|'|\"| ?(?:ft|feet)\b\.?)?"
        r"(?: ?\(\d{1,3}(?:'| ?ft\.?)?\))?",
        stat.value,
    )
    if in_combat := re.fullmatch(r"\((\d{1,3})'\)", stat.value):
        findings.fields["move"] = str(int(in_combat[1]) * 3)
        return ""
    if not match:
        findings.left_out.append(f"move {stat.value}")
        return ""
    feet = int(match["number"])
    if by_the_round:
        findings.assumed.append(f"Move {feet}' is by the round, so its base is {feet * 3}'.")
        feet *= 3
    elif match["unit"] in ('"', "''") or (not match["unit"] and feet < 40 and feet % 10):
        findings.assumed.append(f"Move {feet} is in tens of feet, so it is {feet * 10}'.")
        feet *= 10
    findings.fields["move"] = str(feet)
    rest = stat.value[match.end() :]
    if re.search(rf"(?<!\w){DICE}", rest) or LOOSE_SAVE.search(rest):
        return rest
    if rest.strip() or match["mode"]:
        findings.left_out.append(f"move {stat.value}")
    return ""


def read_saves(stat: Stat, findings: Findings) -> str:
    text, fields = stat.value, findings.fields
    if five := _FIVE_SAVES.match(text):
        fields.update(zip(SAVES, five.groups(), strict=True))
        row = re.match(r" ?\(([^()]*)\)", text[five.end() :])
        if row and _read_save_row(row[1], findings, bare_is_level=True) is not None:
            return text[five.end() + row.end() :]
        return text[five.end() :]
    single = re.match(rf"(\d\d?)\+?{_END}(?! \d\d?\b)", text)
    if single and not stat.label.casefold().endswith("as") and _is_target(int(single[1]), fields):
        fields.update(dict.fromkeys(SAVES, single[1]))
        findings.assumed.append(f"The single save of {single[1]} stands for all five.")
        return text[single.end() :]
    rest = _read_save_row(text, findings, bare_is_level=bool(single))
    if rest is None:
        raise unreadable(stat, "saves", "SV F4, SV 13 or SV D12 W13 P14 B15 S16")
    if single:
        findings.assumed.append(f"Save {single[1]} is read as that of a level {single[1]} fighter.")
    return rest


def _is_target(save: int, fields: dict[str, str]) -> bool:
    """Whether a lone number is the roll to make, as in Swords & Wizardry, or the level that it saves as.

    A target falls from about 17 as Hit Dice rise. A level is seldom over the Hit Dice, and goes with a THAC0.
    """
    dice = int(fields.get("hit_dice", "1d").partition("d")[0])
    if save > dice + 2:
        return save + dice > 10
    return "thac0" not in fields and save + dice >= 13 and (save <= 6 or save + dice < 20)


def _read_save_row(text: str, findings: Findings, bare_is_level: bool) -> str | None:
    if match := _NORMAL_HUMAN.match(text):
        findings.fields.update(save_class="fighter", save_level="0")
    elif (match := _SAVES_AS.match(text)) and not re.match(r"(?i),? w ?\d", text[match.end() :]):
        name = next(name for name, spelt in _CLASSES.items() if re.fullmatch(spelt, match[1], re.IGNORECASE))
        findings.fields.update(save_class=name, save_level=str(int(match[2])))
    elif bare_is_level and (match := re.match(r"\d\d?\b", text)):
        findings.fields.update(save_class="fighter", save_level=str(int(match[0])))
    else:
        return None
    return text[match.end() :]


def read_score(name: str, stat: Stat, findings: Findings) -> str:
    match = re.match(rf"\d{{1,3}}{_END}", stat.value)
    if not match:
        raise unreadable(stat, f"a score for {stat.label}", f"{stat.label} {1 if name == 'armour' else 12}")
    findings.fields[name] = str(int(match[0].rstrip("*")))
    return stat.value[match.end() :]
