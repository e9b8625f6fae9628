"""The well-known house rules that a referee can start from, grouped by what they change."""

import re
import tomllib
from functools import cache
from typing import NamedTuple

from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.files import read_text
from tenfoot.language.layering import draft_of
from tenfoot.language.shelf import RECIPES, books_in


class Recipe(NamedTuple):
    name: str
    title: str
    about: str
    """Its first sentence."""


class Group(NamedTuple):
    title: str
    recipes: tuple[Recipe, ...]
    rules: tuple[str, ...]
    """Those of the usual game that govern the matter."""


@cache
def recipe_groups() -> tuple[Group, ...]:
    groups = tomllib.loads(read_text(RECIPES / "groups.toml"))
    return tuple(
        Group(title, tuple(map(_recipe, group["recipes"])), tuple(group["rules"]))
        for title, group in groups.items()
    )


def _recipe(name: str) -> Recipe:
    title, opening, *_ = draft_of(books_in(RECIPES)[name]).prose.split("\n\n")
    return Recipe(name, title, re.split(r"(?<=[.!]) |(?<=\"\.) ", " ".join(opening.split()))[0])


def recipe_text(name: str) -> str:
    recipes = books_in(RECIPES)
    if (path := recipes.get(name.casefold().replace("_", "-").replace(" ", "-"))) is None:
        hint = suggest(name, recipes, f"The recipes are {listed(recipes)}.")
        raise TenfootError(f'There is no recipe called "{name[:80]}". {hint}')
    return read_text(path)
