"""One attack line as routines of blows, by the grammar in `attack_line.lark`. No word of it is dropped."""

import re
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from tenfoot.bestiary import vocabulary
from tenfoot.bestiary.entries import UnreadableError
from tenfoot.bestiary.vocabulary import AMOUNT, BLOW, CONDITION, DICE, NO_BLOW, has, notation
from tenfoot.errors import TenfootError

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

MOST_ATTACKS = 100
_FIX = "Write them like 2 claws (1d4), bite (1d8), or 1d4/1d4/1d8."
_NUMBER_WORDS = ["one", "two", "three", "four", "five", "six", "seven", "eight"]
_ELEMENT = "fire|flame|heat|cold|frost|acid|lightning|shock|electric(?:al|ity)?"
_MORE_DAMAGE = re.compile(rf"(?i)({AMOUNT}|\d{{1,3}})( (?:{_ELEMENT}))?(?: damage| dmg)?")
_SAYS_NOTHING = re.compile(r"(?i)(?:(?:points? of )?damage|dmg|hp|points?|each|melee|\W)*")
_NOTATION = re.compile(r"(?i)\S*d\d+(?:k[hl]?\d|d[hl]\d|!|r[or]|m(?:in|ax)\d)\S*|\{\S*")
_SUM = rf"{AMOUNT}(?:[+-]\d\d?)?"
_DAMAGE_APART = re.compile(  # claw/claw/bite 1d4/1d4/1d8
    rf"(?i)(?P<blows>(?:(?!{AMOUNT})[^()])*?[^ ,()])"
    rf"(?:(?: \(?|\()(?P<amounts>{_SUM}(?:(?: ?/ ?|, ){_SUM})+)\)?|, (?P<each>{_SUM})(?: each| damage)?)"
)
_RESPELLINGS = [
    (r"^Att ", ""),
    (rf"(?<![\w(])({DICE}(?:[+-]\d)?) (?={DICE})", r"\1/"),  # 1d4 1d4 1d8
    (rf"(\d ?x ?{DICE}) ?\+ ?(?={DICE})", r"\1, "),  # 2x1d3 + 1d6
    (
        rf"^\d\d? ?\(((?!.*{AMOUNT})(?:\d\d? [a-z]|[^()]*[a-z](?:[,/]| or ))[^()]*)\)$",
        r"\1",
    ),  # 3 (2 claws, bite)
]
_GARBLED = re.compile(r"(?i)\?|\b\d+d\b|\b\d\d?-(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\b")


class TooManyError(UnreadableError):
    """Past a stated limit, which refuses the whole block."""


@dataclass(eq=False)
class Blow:
    """One item of a line. It may yet prove to be a special attack, or only a remark."""

    text: str
    name: str = ""
    count: int | None = None
    damage: list[str] = field(default_factory=list)
    """Several, as in `2 clubs (2d8/3d6)`, where the blows differ."""
    times: int = 1
    """The number after the damage in `1d6 x 2`, which may repeat it or multiply it."""
    bonus: int | None = None
    riders: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    is_remark: bool = False

    def is_special(self) -> bool:
        return has(NO_BLOW, self.name) and not has(BLOW, self.name)

    def strikes(self) -> bool:
        """Whether it is rolled to hit, and the block says what a hit does."""
        is_told = self.damage or (self.riders and (self.name or self.count))
        return bool(is_told) and not self.is_remark and not self.is_special()

    def is_untold(self) -> bool:
        """Whether it is plainly a blow, but the block does not say what a hit does."""
        is_a_blow = has(BLOW, self.name) or (not self.name and bool(self.count))
        return is_a_blow and not (self.is_remark or self.damage or self.riders)

    def words(self) -> set[str]:
        return {word.removesuffix("s") for word in re.findall(r"[a-z]{3,}", self.name.lower())}

    def one_by_one(self) -> list["Blow"]:
        """A blow for each roll to hit."""
        count, damage, assumed = self.count, self.damage, self.assumed
        if self.times not in (1, count) and count is None and self.times < 10:
            count, assumed = self.times, [*assumed, f'"{self.text}" is read as {self.times} attacks.']
        elif self.times not in (1, count):
            damage = [re.sub(r".*[-+].*", r"(\g<0>)", dice) + f"*{self.times}" for dice in damage]
        if len(damage) > 1 and count in (None, len(damage)):
            each = [[dice] for dice in damage]
        else:
            each = [damage[:1]] * (1 if count is None else count)
            assumed = assumed + [_first_is_used(self)] * (len(damage) > 1)
        return [replace(self, count=1, times=1, damage=dice, assumed=assumed) for dice in each]


def read_line(attacks: str, damage: str) -> tuple[list[list[Blow]], list[list[Blow]]]:
    """For each of the two, the routines that the creature may choose among. Raises `UnreadableError`."""
    apart = _DAMAGE_APART.fullmatch(attacks)
    if apart and not damage and not re.fullmatch(r"1\D*", apart["blows"]):
        attacks, damage = apart["blows"], apart["amounts"] or apart["each"]
    # Beside dice, as in `1d6/1`, a number cannot be a count.
    is_all_damage = bool(re.fullmatch(r"[\dd+*-]+(?:/[\dd+*-]+)+", attacks))
    return _read(attacks, is_all_damage), _read(damage, numbers_are_damage=True)


def _read(text: str, numbers_are_damage: bool) -> list[list[Blow]]:
    if not text or _NOTATION.fullmatch(text):
        return (
            [[Blow(dice, damage=[_checked(dice)]) for dice in text.split("/")[:MOST_ATTACKS]]] if text else []
        )
    from lark import UnexpectedInput

    garbled = UnreadableError(f'has attacks that cannot be read: "{text[:40]}"', _FIX)
    if _GARBLED.search(text):
        raise garbled
    for pattern, spelling in _RESPELLINGS:
        text = re.sub(pattern, spelling, text, flags=re.IGNORECASE)
    try:
        routines = _routines(_parser().parse(text), text, numbers_are_damage)
    except UnexpectedInput:
        raise garbled from None
    if any(
        sum(blow.count or blow.times % 10 or 1 for blow in routine if not blow.is_remark) > MOST_ATTACKS
        for routine in routines
    ):
        raise TooManyError(f"has more than {MOST_ATTACKS} attacks", "Check the number before the damage.")
    return routines


def _checked(dice: str) -> str:
    from tenfoot.dice.notation import parse

    try:
        parse(dice)
    except TenfootError:
        raise UnreadableError(
            f'has damage that cannot be read: "{dice[:40]}"', "Write it like 2d6kh1."
        ) from None
    return dice


@cache
def _parser() -> "Lark":
    from lark import Lark

    grammar = (files("tenfoot.bestiary") / "attack_line.lark").read_text(encoding="utf-8")
    grammar = re.sub(r"<(?!NAMES)([A-Z_]+)>", lambda name: getattr(vocabulary, name[1]), grammar)
    return Lark(grammar, start="line", parser="lalr", g_regex_flags=re.IGNORECASE)


def _routines(line: "Tree[Token]", text: str, numbers_are_damage: bool) -> list[list[Blow]]:
    routines: list[list[Blow]] = []
    for choice in line.children:
        blows: list[Blow] = []
        others: list[list[Blow]] = []
        item: Any
        for item in choice.children:  # type: ignore[union-attr]
            if item.data == "line":
                first, *rest = _routines(item, text, numbers_are_damage) or [[]]
                blows, others = blows + first, others + rest
            elif item.children:
                blows.append(_blow(item.children, text, numbers_are_damage, is_first=not blows))
        if len(blows) > 1 and not any(blow.name or blow.damage != blows[0].damage for blow in blows):
            for blow in blows[:-1]:  # `1d3/1d3/1d3 + paralysis`
                blow.riders = blow.riders or blows[-1].riders
        if routines and blows and blows[0].is_special():
            routines[-1] += blows[1:]  # In `claw, bite or breath, tail` the tail belongs with the claw.
            del blows[1:]
        routines += filter(None, [blows, *others])
    return routines


def _blow(tokens: "list[Token]", line: str, numbers_are_damage: bool, is_first: bool) -> Blow:
    opening = "(" * line[: tokens[0].start_pos].rstrip().endswith("(")
    blow = Blow(opening + line[tokens[0].start_pos : tokens[-1].end_pos].strip())
    is_amount = numbers_are_damage and not any(token.type in ("DAMAGE", "FLAT") for token in tokens)
    remarks = []
    for before, token in zip([None, *tokens], tokens, strict=False):
        words = token.strip()
        match token.type:
            case "NUMBER" if not is_amount and words.isdigit():
                blow.count = int(words)
            case "COUNT":
                blow.count = _fewest(words, blow)
            case "DAMAGE" | "FLAT" | "NUMBER" if not blow.damage or (before and before.type == token.type):
                blow.damage.append(_dice(words, blow))
            case "DAMAGE" | "FLAT" | "OTHER":
                blow.assumed.append(_first_is_used(blow))
            case "HEAD" | "NAME" if not _SAYS_NOTHING.fullmatch(words):
                blow.name = f"{blow.name} {words.rstrip(':')}".strip()
            case "BONUS":
                blow.bonus = int(words.split()[0])
            case "TIMES":
                blow.times = int(re.sub(r"\D", "", words))
            case "REMARK" if has("by weapon", words):
                blow.name = blow.name or "weapon"
                blow.assumed += [_first_is_used(blow)] if blow.damage else []
            case "PHRASE" if re.fullmatch(BLOW, words):
                blow.name = f"{blow.name} {words}".strip()
            case "RIDER":
                _add(re.sub(r"(?i)^(?:all )?(?:[+&]|and|plus) ?", "", words), blow)
            case "PHRASE" if not blow.damage and re.fullmatch(AMOUNT, words):
                _add(words, blow)
            case "PHRASE" | "REMARK" if not _SAYS_NOTHING.fullmatch(words):
                # In `1d6 per round` the dice are both the blow and what follows from it.
                goes_on = before and before.type == "DAMAGE" and re.match(r"(?i)per |/", words)
                blow.riders.append(line[before.start_pos : token.end_pos] if before and goes_on else words)
                remarks += [words] if token.type == "REMARK" or re.match(CONDITION, words) else []
    is_named = has(BLOW, blow.name) or blow.is_special()
    if remarks:
        opens_well = is_named or (
            bool(blow.damage) and (blow.count is not None or (is_first and not blow.name))
        )
        blow.is_remark = not opens_well or (not is_first and has(CONDITION, remarks[0]))
    elif not is_first and not is_named and blow.count is None and tokens[0].type == "NAME":
        blow.is_remark = bool(re.match(r"\w+[^s\W]s\b", blow.name))  # A verb, as in `regenerates 1d6`.
    return blow


def _first_is_used(blow: Blow) -> str:
    return f'In "{blow.text}", the first damage is used.'


def _fewest(count: str, blow: Blow) -> int:
    if count.lower() in _NUMBER_WORDS:
        return _NUMBER_WORDS.index(count.lower()) + 1
    fewest = int(re.split(r"\D", count)[0] or 1)
    if not count.rstrip(" xX*@").isdigit():
        blow.assumed.append(f'"{blow.text}" is taken as {fewest}, the fewest.')
    return fewest


def _add(rider: str, blow: Blow) -> None:
    """Plain dice after a plus sign are more damage. Anything else rides on the blow."""
    more = _MORE_DAMAGE.fullmatch(rider)
    if more and (blow.damage or not more[1].isdigit()):
        blow.damage[-1:] = ["+".join([*blow.damage[-1:], _dice(more[1], blow)])]
        if not more[1].isdigit() and (more[2] or not blow.name):
            blow.assumed.append(f'"{blow.text}" is read as one blow, with the dice added.')
    else:
        blow.riders.append(rider)


def _dice(text: str, blow: Blow) -> str:
    amount, modifiers = re.split(rf"(?i)^({AMOUNT}|\d+)", text)[1:]
    dice = notation(amount)
    if dice is None:
        raise UnreadableError(f'has damage that no dice give: "{amount}"', "Write it like 1d8 or 2-8.")
    if "-" in amount and not amount.startswith("1-"):
        blow.assumed.append(f"Damage {amount} is read as {dice}.")
    return dice + re.sub(r"[^-+\d]", "", modifiers)
