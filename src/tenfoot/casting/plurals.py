"""The names of several creatures, or things."""

import re
from functools import lru_cache

_PLURAL_ENDINGS = {
    r"(?:(?<=l)|(?<=ar|ie|ea))f|(?<=kni)fe": "ves",
    r"(?<!hu)(?<!sha)man": "men",
    r"(?<=[^aeiou])y": "ies",
    r"(?<=[sx])|(?<=[cs]h)": "es",
    r"": "s",
}
_ENDING = re.compile("|".join(f"({ending})$" for ending in _PLURAL_ENDINGS))


@lru_cache(maxsize=2048)
def plural(name: str) -> str:
    found = _ENDING.search(name, max(0, len(name) - 3))
    assert found and found.lastindex
    return name[: found.start()] + list(_PLURAL_ENDINGS.values())[found.lastindex - 1]


def singulars(word: str) -> list[str]:
    """What a word may be the plural of."""
    stems = (word[:cut] + ending for cut, ending in ((-1, ""), (-2, ""), (-3, "y"), (-3, "f"), (-3, "fe")))
    return [stem for stem in stems if plural(stem) == word]
