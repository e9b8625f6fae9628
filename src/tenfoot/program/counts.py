"""Reads how many creatures a phrase stands for: "2d4 goblins", "Goblin (2d4)", "an ogre and 3 orcs"."""

import re
from typing import NamedTuple

from tenfoot.program.dice_values import Dice, read_dice

ROLLED = r"(?i:\d{0,6}d\d{1,7}(?:k[hl]?\d|!)?(?: ?[-+x×*] ?\d{1,6}(?:d\d{1,7})?){0,2})"
_COUNT = rf"{ROLLED}|\d{{1,6}}"
_NEXT_GROUP = re.compile(rf"(?:,? and|,| \+| &) (?=(?:{_COUNT}|an?) [^\W\d])(?![^(]*\))")


class Group(NamedTuple):
    kind: str
    how_many: Dice


def groups_in(phrase: str) -> list[Group]:
    return [_group(part.strip()) for part in _NEXT_GROUP.split(phrase)]


def _group(part: str) -> Group:
    before = re.fullmatch(rf"(?P<count>{_COUNT}) (?:[x×] )?(?P<kind>.+)", part)
    if found := before or re.fullmatch(rf"(?P<kind>.+?) ?\((?P<count>{_COUNT})\)", part):
        return Group(found["kind"], read_dice(found["count"]))
    return Group(re.sub(r"(?i)^an? ", "", part), read_dice("1"))
