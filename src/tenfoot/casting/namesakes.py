"""Telling apart creatures that share a name: "stock ogre", and "bog's ogre" for that of the file "bog"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from tenfoot.bestiary.blocks import StatBlock
from tenfoot.casting.typed import as_name


def owner(bestiary: str) -> str:
    """The word before a creature's name that says where it is from. The stock has no file's name."""
    return " ".join(re.findall(r"[^\W_]+", bestiary)) + "'s" if bestiary else "stock"


def typed_name(block: StatBlock) -> str:
    """A name such as "Giant, Hill" is turned round, since a comma parts one creature from the next."""
    return " ".join(part.strip() for part in reversed(block.name.split(",")))


def with_owners(
    stock: Sequence[StatBlock], own: Sequence[StatBlock], typed: Iterable[str]
) -> list[StatBlock]:
    """The stock and then the user's own, and before them each under its owner's name, where that is typed."""
    text = as_name(" ".join(typed))
    owners = {file: owner(PurePath(file).stem) for file in {block.place.file for block in own}}
    owned = [*((owner(""), block) for block in stock), *((owners[block.place.file], block) for block in own)]
    wanted = {word for word in (owner(""), *owners.values()) if as_name(word) in text}
    named = (replace(block, name=f"{word} {typed_name(block)}") for word, block in owned if word in wanted)
    return [*named, *stock, *own]
