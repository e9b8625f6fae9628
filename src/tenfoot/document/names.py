"""Names from rule files, as a reader meets them."""

import re

_CAPITALS = {"ac", "cha", "con", "dex", "hd", "hp", "int", "mr", "str", "thac0", "wil", "wis", "xp"}


def in_words(name: str) -> str:
    """Such as "worth a shield" or "roll HP"."""
    return " ".join(word.upper() if word in _CAPITALS else word for word in name.split("_") if word)


def as_heading(name: str) -> str:
    return capitalised(in_words(name))


def capitalised(sentence: str) -> str:
    return sentence if re.match(r"d\d", sentence) else sentence[:1].upper() + sentence[1:]
