"""The names of several creatures, or things."""

import re
from functools import lru_cache

_PLURAL_ENDINGS = [
    (r"(l|ar|ie|ea)f$", r"\1ves"),
    (r"(?<=kn)ife$", "ives"),
    (r"(?<!hu)(?<!sha)man$", "men"),
    (r"([^aeiou])y$", r"\1ies"),
    (r"(s|x|ch|sh)$", r"\1es"),
    (r"$", "s"),
]


@lru_cache(maxsize=4096)
def plural(name: str) -> str:
    return next(
        re.sub(ending, changed, name) for ending, changed in _PLURAL_ENDINGS if re.search(ending, name)
    )


def singulars(word: str) -> list[str]:
    """What a word may be the plural of."""
    stems = (word[:cut] + ending for cut, ending in ((-1, ""), (-2, ""), (-3, "y"), (-3, "f"), (-3, "fe")))
    return [stem for stem in stems if plural(stem) == word]
