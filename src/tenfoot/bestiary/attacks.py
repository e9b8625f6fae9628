"""Attack routines, from one stat (`2 claws (1d3), bite (1d6)`) or two (`2 claws/1 bite` and `1-3/1-3/1-6`).

Text is a choice of routines parted by "or", and a routine is a list of blows. The first routine that
does damage is kept; everything else is named as left out.
"""

import re
from dataclasses import dataclass, replace
from itertools import chain, repeat

from tenfoot.bestiary.dice_text import DICE, RANGE, has_dice, notation
from tenfoot.bestiary.entries import Findings, UnreadableError
from tenfoot.bestiary.markup import split_outside_brackets, trimmed

MOST_ATTACKS = 100
_NO_DAMAGE = "0"
"""An empty routine would only mean that none was given."""

_NATURAL = (
    "bite|claw|talon|beak|horn|gore|sting|stinger|tail|hoof|hoove|tusk|tentacle|pincer|fang|butt|fin|"
    "mandible|peck|paw|jaw|antler|teeth"
)
_BLOW = rf"(?:{_NATURAL}|weapon|sword|club|spear|axe|dagger|mace|fist|kick|slam)s?\b"
_NOT_A_BLOW = re.compile(r"(?i)\b(?:breath|gaze|spray|defensive|spells?|special|poison|paralysis|hug)\b")
_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "eight": 8}

_OR = re.compile(r"(?i),? \bor\b |^or ")
# A plus sign joins two blows in `claw (1d4) + bite` and `2 claws + 1 bite`, but not in `1d8+1 bite`.
_AND = re.compile(
    rf"(?i)[,;/&]| and |(?<=\)) ?\+|\+(?= ?(?:\d\d? ?x|(?:{DICE} )?{_BLOW}))"
    rf"|(?<=[a-z]) ?\+(?= ?\d\d? {_BLOW})"
)
_COUNT = re.compile(
    rf"(?i)(?:(?P<least>\d{{1,3}})(?P<more>(?:-| to |~)\d{{1,3}})?(?: ?[x*] ?| (?=\D)|$)"
    rf"|(?P<word>{'|'.join(_NUMBER_WORDS)}) )"
)
_COUNT_AFTER = re.compile(r"(?i)\(?(?<![a-z])[x*] ?(\d{1,2})\b\)?")
_FIRST_DAMAGE = re.compile(rf"(?<![\w.])(?:{DICE}|{RANGE})(?![a-wyzA-WYZ!'])")
_FLAT_DAMAGE = re.compile(r"(?i)\d{1,3}(?= ?(?:hp|points?|pts?|damage|dmg|each)\b|$| ?\+ ?[a-z]| [a-z])")
_ADDED = re.compile(
    rf"(?i)(?P<words>(?: [a-z]+){{0,3}}?) ?(?P<sign>[+-]|plus) ?(?P<term>{DICE}|{RANGE}|\d{{1,3}}(?![\dd]))"
    r"(?!(?: [a-z]+)? ?(?:rounds?|turns?|levels?|per|days?|hours?|if|to hit|str|con|drain|'|%)(?![a-z]))"
)
_AMOUNT = rf"(?:{DICE}|{RANGE})(?:[+-]\d\d?)?"
_LISTED_APART = re.compile(
    rf"(?P<blows>[^()]*?[^ ,()])(?:(?: \(?|\()(?P<amounts>{_AMOUNT}(?:(?:/|, ){_AMOUNT})+)\)?"
    rf"|, (?P<each>{_AMOUNT})(?: each| damage)?)"
)
_RIDER = re.compile(r"(?i)\+|\bplus\b|\bor\b|[,;(]|\band\b|\bif\b|\bper\b|\bsave\b")
_EMPTY_WORDS = re.compile(
    r"(?i)\b(?:all|each|damage|dmg|points?|hp|see (?:below|above|text))\b|^(?:plus|and)\b"
)


@dataclass(frozen=True)
class _Blow:
    text: str
    count: int
    words: frozenset[str]
    damage: str | None = None
    riders: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()


def read_attacks(attacks: str, damage: str, findings: Findings) -> None:
    """Set `attacks` from either stat or both, and `natural_weapons` where the blows are named so."""
    attacks, damage = _respelt(attacks, damage)
    named = _routines(attacks, bare_is_damage=False)
    dealt = _routines(damage, bare_is_damage=True)
    if any(blow.damage for routine in dealt for blow in routine):
        named = _routines(attacks, bare_is_damage=False, counts_only=True)
        everything = [blow for routine in dealt for blow in routine]
        if len(dealt) == 1 < len(named) == len(everything) == sum(map(len, named)):
            dealt = [[blow] for blow in everything]  # `gore or breath` beside `2d6, 3d6`
        besides = chain(dealt, repeat(dealt[-1]))
        choices = [_paired(routine, next(besides), everything) for routine in named] or dealt
    else:
        choices = named
    chosen = next((routine for routine in choices if any(blow.damage for blow in routine)), [])
    blows = [blow for blow in chosen if blow.damage]
    blows = [
        blow
        for blow in blows
        if not _NOT_A_BLOW.search(" ".join(blow.words)) or blow.words & _blow_words(blow)
    ] or blows
    if sum(blow.count for blow in blows) > MOST_ATTACKS:
        raise UnreadableError(f"has more than {MOST_ATTACKS} attacks", "Check the number before the damage.")
    for blow in blows:
        findings.assumed.extend(blow.assumed)
        findings.left_out.extend(blow.riders)
    if not blows:
        _without_damage(f"{attacks} {damage}".strip(), choices, findings)
        return
    findings.fields["attacks"] = "/".join(
        blow.damage for blow in blows for _ in range(blow.count) if blow.damage
    )
    findings.left_out.extend(_phrase(blow.text) for blow in chosen if blow not in blows)
    others = [_shown(routine) for routine in choices if routine is not chosen]
    if len(named) < 2 and choices is not dealt:
        others += [_shown(routine) for routine in dealt[1:]]
    findings.left_out.extend(f"or {other}" for other in others if other)
    if any(re.fullmatch(_NATURAL, word) for blow in blows for word in blow.words):
        findings.fields["natural_weapons"] = "yes"


def _shown(routine: list[_Blow]) -> str:
    return ", ".join(dict.fromkeys(blow.text for blow in routine))


def _respelt(attacks: str, damage: str) -> tuple[str, str]:
    """Rarer spellings made usual, with damage that is listed apart moved to its own stat."""
    attacks = re.sub(r" ?@ ?", " x ", attacks)
    attacks = re.sub(rf"(?i)^({_AMOUNT}) \((\d\d?) attacks?\)", r"\2 x \1", attacks)
    attacks = re.sub(rf"({DICE}(?:[+-]\d)?) (?={DICE}(?:[+-]\d)?(?: {DICE}|$))", r"\1/", attacks)
    if not damage and (apart := _LISTED_APART.fullmatch(attacks)) and not has_dice(apart["blows"]):
        return apart["blows"], apart["amounts"] or apart["each"]
    return re.sub(r"(?i)^\d\d? ?\((?!\d\d? ?hp)([^()]*[a-z][^()]*)\)$", _spelt_out, attacks), damage


def _spelt_out(total: re.Match[str]) -> str:
    """Labyrinth Lord's `3 (2 claws, bite)` lists its blows; `2 (claws)` only names them."""
    if has_dice(total[1]):
        return total[0]
    return total[1] if re.search(r"[,/\d]| or | and ", total[1]) else total[0].replace("(", " ").rstrip(")")


def _blow_words(blow: _Blow) -> set[str]:
    return {word for word in blow.words if re.match(_BLOW, word) or word in ("strike", "touch")}


def _without_damage(text: str, choices: list[list[_Blow]], findings: Findings) -> None:
    if re.fullmatch(r"(?i)(?:(?:none|nil|n/a|0|-+) ?)+", text):
        findings.fields["attacks"] = _NO_DAMAGE
    elif re.search(r"\d ?[dD](?![a-z])|(?<![A-Za-z])[dD]\d|\?|\d-[A-Z][a-z]{2}\b", text):
        raise UnreadableError(
            f'has attacks that cannot be read: "{text[:40]}"',
            "Write them like 2 claws (1d4), bite (1d8), or 1d4/1d4/1d8.",
        )
    elif re.search(rf"(?i){_BLOW}|^[\d ]*$", text) and not re.search(
        r"(?i)\((?!by weapon)|paralys|special$|drain", text
    ):
        findings.assumed.append(f'"{text}" gives no dice for damage, so each attack does 1d6.')
        blows = [blow for blow in (choices[0] if choices else []) if not _NOT_A_BLOW.match(blow.text)]
        findings.fields["attacks"] = "/".join(["1d6"] * min(MOST_ATTACKS, sum(b.count for b in blows) or 1))
        findings.left_out.extend(rider for blow in blows for rider in blow.riders)
    else:
        findings.fields["attacks"] = _NO_DAMAGE
        findings.assumed.append("Its attacks give no dice for damage, so it does none.")
        findings.left_out.append(text)


def _routines(text: str, bare_is_damage: bool, counts_only: bool = False) -> list[list[_Blow]]:
    text = re.sub(r"(?i)(?<![\w-])(\d\d?) or (\d\d?)(?= x| [a-z]{3})", r"\1~\2", text)
    text = re.sub(rf"(\d ?x ?{DICE}) ?\+ ?(?={DICE})", r"\1, ", text)  # `2x1d3 + 1d6` is three blows.
    routines = []
    for choice in split_outside_brackets(text, _OR):
        if grouped := re.fullmatch(r"\[([^\[\]]*)\]", choice):
            choice = grouped[1]
        parts = split_outside_brackets(choice, _AND)
        routines.append([_blow(part, bare_is_damage, counts_only) for part in parts])
    return [routine for routine in routines if routine]


def _blow(text: str, bare_is_damage: bool, counts_only: bool) -> _Blow:
    rest, count, assumed = text, 1, []
    bracket = re.search(r"\(([^()]*)", text)
    in_brackets = bracket and (_FIRST_DAMAGE.search(bracket[1]) or _FLAT_DAMAGE.match(bracket[1]))
    is_times = re.match(rf"(?:{DICE}|{RANGE}|\d{{1,3}}) ?[x*] ?(?:[A-Za-z]|\d{{1,3}}[dD-])", text)
    may_count = counts_only or is_times or (not bare_is_damage and in_brackets)
    counted = _COUNT.match(text)
    if counted and (
        may_count or (not counted["more"] and (not bare_is_damage or _FIRST_DAMAGE.search(text)))
    ):
        count = int(counted["least"] or _NUMBER_WORDS[counted["word"].lower()])
        rest = text[counted.end() :]
        if counted["more"]:
            assumed.append(f'"{text.replace("~", " or ")}" is taken as {count}, the fewest.')
    elif may_count and (rolled := re.match(rf"({DICE})(?: ?x)?(?: (?=[a-z])|$)", text)):
        count, rest = int(rolled[1].lower().partition("d")[0] or 1), text[rolled.end() :]
        assumed.append(f'"{text}" is taken as {count}, the fewest.')
    elif after := _COUNT_AFTER.search(text):
        count, rest = int(after[1]), f"{text[: after.start()]} {text[after.end() :]}".strip()
        assumed.append(f'"{text}" is read as {count} attacks.')
    text = text.replace("~", " or ")
    name, damage, riders = _damage(rest, bare_is_damage, assumed)
    words = frozenset(word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", name.lower()))
    return _Blow(text, count, words, damage, tuple(filter(None, map(_phrase, riders))), tuple(assumed))


def _damage(text: str, bare_is_damage: bool, assumed: list[str]) -> tuple[str, str | None, list[str]]:
    """A blow's name, its damage, and its riders."""
    first = _first_damage(text, bare_is_damage)
    if not first or text.startswith("+"):
        name, riders = _before_riders(text, start=1)
        return name, None, [riders]
    damage, end = _term(first[0], assumed), first.end()
    while added := _ADDED.match(text, end):
        if _RIDER.search(added["words"]) or (added["words"] and "d" not in added["term"].lower()):
            break
        damage += ("-" if added["sign"] == "-" else "+") + _term(added["term"], assumed)
        end = added.end()
    before, after = text[: first.start()], text[end:]
    if not before and not after and damage.count("d") > 1:
        assumed.append(f"{damage} is read as one blow. Slashes would part it into several.")
    if before.count("(") > before.count(")"):
        before, _, inside = before.rpartition("(")
        after, _, beyond = after.partition(")")
        name, on_name = _before_riders(before)
        kind, riders = _before_riders(after)
        number = name if re.search(r"\d", name) else ""
        return name, damage, [number, on_name, inside, kind if end == first.end() else "", riders, beyond]
    if other := re.fullmatch(r" ?\(([^()]*\d[^()]*)\)( [a-z ]+)", after):  # `7d6 (8d6) club`
        return f"{before} {other[2]}", damage, [f"or {other[1]}"]
    words, riders = _before_riders(after)
    unexplained = [part for part in (before, words) if re.search(r"\d", part) or len(part.split()) > 3]
    effect = words if before and _NOT_A_BLOW.search(words) else ""
    name = f"{before} {text[first.end() : end]} {'' if effect else words}"
    return name, damage, [*unexplained, effect, riders]


def _first_damage(text: str, bare_is_damage: bool) -> re.Match[str] | None:
    """Dice may stand anywhere, but a plain number is damage only where no count could be."""
    opening = text.find("(") + 1
    candidates = (
        _FIRST_DAMAGE.search(text),
        _FLAT_DAMAGE.match(text) if bare_is_damage else None,
        _FLAT_DAMAGE.match(text, opening, max(text.find(")"), opening)) if opening else None,
    )
    return min((match for match in candidates if match), key=lambda match: match.start(), default=None)


def _before_riders(text: str, start: int = 0) -> tuple[str, str]:
    rider = _RIDER.search(text, start)
    return (text[: rider.start()], text[rider.start() :]) if rider else (text, "")


def _term(text: str, assumed: list[str]) -> str:
    dice = notation(text)
    if dice is None or re.search(r"d0+$", dice):
        raise UnreadableError(f'has damage that no dice give: "{text}"', "Write it like 1d8 or 2-8.")
    if "-" in text and not text.startswith("1-"):
        assumed.append(f"Damage {text} is read as {dice}.")
    return dice


def _phrase(text: str) -> str:
    text = re.sub(r"^\+ ?(?!\d+$)", "", trimmed(text))
    for _ in range(2):
        text = trimmed(" ".join(_EMPTY_WORDS.sub("", text).split())) if len(text) < 30 else text
    return text if re.search(r"[^\W_]", text) else ""


def _paired(routine: list[_Blow], beside: list[_Blow], everything: list[_Blow]) -> list[_Blow]:
    """The blows of one routine, each with its damage from the other stat."""
    amounts = [blow for blow in beside if blow.damage for _ in range(min(blow.count, MOST_ATTACKS + 1))]
    extras = tuple(_phrase(blow.text) for blow in beside if not blow.damage and _phrase(blow.text))
    singles = [replace(blow, count=1) for blow in routine for _ in range(min(blow.count, MOST_ATTACKS + 1))]
    strikes = [
        blow for blow in routine if _blow_words(blow) or not _NOT_A_BLOW.search(blow.text.partition("+")[0])
    ]

    def best(blow: _Blow) -> _Blow | None:
        match = max(everything, key=lambda other: (len(other.words & blow.words), bool(other.damage)))
        return match if match.words & blow.words else None

    matches = [best(blow) for blow in routine]
    pairs: list[tuple[_Blow, _Blow | None]]
    if len(amounts) == len(singles) > len(routine):
        pairs = list(zip(singles, amounts, strict=True))
    elif all(matches) and any(match and match.damage for match in matches):
        pairs = list(zip(routine, matches, strict=True))
    elif len(amounts) == len(routine):
        pairs = list(zip(routine, amounts, strict=True))
    elif len(amounts) == len(strikes) or len(amounts) == 1:
        supply = iter(amounts * len(strikes))
        pairs = [(blow, next(supply) if blow in strikes else None) for blow in routine]
    elif not amounts:
        return routine
    else:
        note = "The attacks and the damage do not pair off, so each damage listed is one attack."
        words = frozenset().union(*(blow.words for blow in strikes))
        return [
            replace(blow, count=1, words=words, riders=blow.riders + extras, assumed=(*blow.assumed, note))
            for blow in amounts
        ]
    unused = tuple(
        _phrase(blow.text)
        for blow in beside
        if blow.damage and all(blow is not amount for _, amount in pairs)
    )
    return [
        blow
        if amount is None
        else replace(
            blow,
            damage=amount.damage,
            riders=(
                *(rider for rider in blow.riders if rider.lower() not in amount.text.lower()),
                *amount.riders,
                *extras,
                *unused,
            ),
            assumed=blow.assumed + amount.assumed,
        )
        for blow, amount in pairs
    ]


def read_weapon(text: str, findings: Findings) -> None:
    """Set `damage` for Into the Odd or Cairn, where a creature strikes once, with any one of its weapons."""
    for part in split_outside_brackets(text, re.compile(r"[,;]|\. | or ")):
        blow = _blow(part, bare_is_damage=False, counts_only=False)
        if not blow.damage or "damage" in findings.fields:
            findings.left_out.append(f"or {trimmed(part)}" if blow.damage else trimmed(part))
            continue
        findings.fields["damage"] = blow.damage
        findings.left_out.extend(blow.riders)
        if blow.count > 1:
            findings.left_out.append(f"more than one attack: {trimmed(part)}")
        if re.search(r"(?i)(?<!\d)d\d+ ?\+ ?d\d", part):
            dice = blow.damage.split("+")
            best = f"{len(dice)}{dice[0][1:]}kh1" if len(set(dice)) == 1 else f"{{{','.join(dice)}}}kh1"
            findings.fields["damage"] = best
            findings.assumed.append(f'"{trimmed(part)}" is read as in Cairn: the highest die counts.')
