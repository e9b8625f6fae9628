"""Reads the values that a user types for an argument, a ruling or a field."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tenfoot.errors import FaultsError, TenfootError, listed, suggest
from tenfoot.program.dice_values import Dice, read_dice
from tenfoot.program.rulebook import Setting
from tenfoot.program.types import Type
from tenfoot.program.values import LARGEST, SMALLEST, Value

_YES, _NO = ("yes", "y", "true", "on", "1", "x"), ("no", "n", "false", "off", "0")


@lru_cache(maxsize=8192)
def as_name(text: str) -> str:
    """A name with its letter case, spaces and hyphens evened out, for matching."""
    return re.sub(r"[\s_\-–]+", "_", text.strip().casefold())


def matching(text: str, names: Iterable[str]) -> str | None:
    names = list(names)
    return text if text in names else next((name for name in names if as_name(name) == as_name(text)), None)


def read_value(text: str, wanted: Type, what: str) -> Value:
    """Anything but records. `what` names the value in a refusal."""
    text = text.strip()
    if wanted.is_nested or wanted.kind == "tuple":
        raise TenfootError(f"{what} is {wanted}, which only a rule can give. Ask about one that does.")
    if text.casefold() in ("none", "") and (wanted.optional or wanted.kind == "list"):
        return None if wanted.optional else ()
    match wanted.kind:
        case "bool" if text.casefold() in _YES + _NO:
            return text.casefold() in _YES
        case "int" if re.fullmatch(r"[-+−]?\d{1,30}", text):
            if not SMALLEST <= (number := int(text.replace("−", "-"))) <= LARGEST:
                raise TenfootError(f"{what} is out of range: numbers run from {SMALLEST:,} to {LARGEST:,}.")
            return number
        case "text" if wanted.choices is None:
            return text
        case "text" if choice := matching(text, wanted.choices or ()):
            return choice
        case "dice":
            try:
                return read_dice(text)
            except FaultsError as error:
                raise TenfootError(f"{what} should be dice, such as 2d6+1. {error}") from None
        case "list" if not wanted.has_records:
            return tuple(
                read_value(item, wanted.item, what)
                for item in re.split(r"(?<!/)/(?!/)|,(?![^{(]*[})])", text)
            )
    if wanted.has_records:
        raise TenfootError(f"{what} refers to other creatures, so only a rule can set it.")
    expected = {"bool": "yes or no", "int": "a whole number"}.get(wanted.kind) or listed(
        wanted.choices or (), "or"
    )
    hint = suggest(text, wanted.choices or ())
    raise TenfootError(f'{what} should be {expected}, not "{text[:80]}". {hint}'.strip())


def read_setting(text: str, setting: Setting, what: str) -> Value:
    """The value of a ruling or a field, within any range that its book declares."""
    value = read_value(text, setting.type, what)
    if not setting.allows(value):
        raise TenfootError(f"{what} should be {setting.range}, not {value}.")
    return value


def reach_of(dice: Dice, what: str) -> tuple[int, int]:
    """The least and the most that dice can come to."""
    if not dice.notation:
        return dice.count + dice.bonus, dice.count * dice.sides + dice.bonus
    from tenfoot.dice.distribution import distribution

    odds = distribution(dice.expression)
    if sum(odds.weights.values()) < odds.total:
        raise TenfootError(f"{what} needs dice that have a highest total, and {dice} has none.")
    return int(min(odds.weights)), int(max(odds.weights))
