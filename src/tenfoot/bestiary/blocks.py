"""What reading a bestiary gives: the stat blocks that were understood, and a fault for each that was not."""

import re
from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from tenfoot.errors import Fault, Place
from tenfoot.frozen import frozen


@frozen
class Ability:
    """Words of a stat block that no field holds. A book's traits may know them."""

    words: str
    """As written, or a note's heading: "paralysis", "breath (3d6)", "regenerates 3 hp per round"."""
    role: Literal["rider", "attack", "choice", "note"] = "note"
    """A rider comes with a blow that hits. An attack is made in place of the routine, and so is a choice,
    which does plain damage and can be done without."""
    detail: str = ""
    """What stands under a heading."""
    blows: tuple[int, ...] = ()
    """For a rider, the places in the field `attacks` that carry it, counted from 0."""

    @classmethod
    def listed(cls, words: str) -> "Ability":
        """Words that end "on blow 3" or "on blows 1-8" go with those blows of the routine alone."""
        if not (rider := re.fullmatch(r"(.+) on blows? ([1-9]\d?)(?:-([1-9]\d?))?", words)):
            return cls(words)
        return cls(rider[1], "rider", blows=tuple(range(int(rider[2]) - 1, int(rider[3] or rider[2]))))


@frozen
class StatBlock:
    """One creature. A field's value is text, as a user would type it after `field=`; slashes join a list."""

    name: str
    fields: Mapping[str, str]
    place: Place
    assumed: tuple[str, ...] = ()
    """A sentence for each guess that the reader made."""
    left_out: tuple[str, ...] = ()
    """What the reader could make nothing of."""
    abilities: tuple[Ability, ...] = ()
    blows: tuple[str, ...] = ()
    """What the block calls each place in the field `attacks`, such as "claw". A name may be empty."""
    unread: Mapping[str, Fault] = field(default_factory=dict)
    """The fields whose stats could not be read. No figure may rest on a default in their place."""


@frozen
class Bestiary:
    blocks: tuple[StatBlock, ...]
    faults: tuple[Fault, ...] = ()
