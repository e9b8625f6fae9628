"""What reading a bestiary gives: the stat blocks that were understood, and a fault for each that was not."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from tenfoot.errors import Fault, Place


@dataclass(frozen=True)
class Ability:
    """Words of a stat block that no field holds. A book's traits may know them."""

    words: str
    """As written, or a note's heading: "paralysis", "breath (3d6)", "regenerates 3 hp per round"."""
    role: Literal["rider", "attack", "note"] = "note"
    """A rider comes with a blow that hits. An attack is made in place of the routine."""
    detail: str = ""
    """What stands under a heading."""
    blows: tuple[int, ...] = ()
    """For a rider, the places in the field `attacks` that carry it, counted from 0."""


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Bestiary:
    blocks: tuple[StatBlock, ...]
    faults: tuple[Fault, ...] = ()
