"""What reading a bestiary gives: the stat blocks that were understood, and a fault for each that was not."""

from collections.abc import Mapping
from dataclasses import dataclass

from tenfoot.errors import Fault, Place


@dataclass(frozen=True)
class StatBlock:
    """One creature. A field's value is text, as a user would type it after `field=`; slashes join a list."""

    name: str
    fields: Mapping[str, str]
    place: Place
    assumed: tuple[str, ...] = ()
    """A sentence for each guess that the reader made."""
    left_out: tuple[str, ...] = ()
    """The special abilities and riders that no field holds."""


@dataclass(frozen=True)
class Bestiary:
    blocks: tuple[StatBlock, ...]
    faults: tuple[Fault, ...] = ()
