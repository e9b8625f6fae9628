"""A creature's name, out of the text that stands before its stats."""

import re

_COUNT = re.compile(r"(?i)^(?:\d{0,3}d\d{1,3}(?:[+-]\d{1,3})?|\d{1,3}(?:-\d{1,3})?(?: ?x)?|an?|the) ")
_SEVERAL = re.compile(r"[({](?!1[)}])\d[\dd+-]*[)}]")
_SINGULAR_ENDINGS = [
    (r"(?<=l|r)ves$", "f"),
    (r"(?<=ie)ves$", "f"),
    (r"(?<=m)en$", "an"),
    (r"(?<!zomb)(?<!ix)(?<!brown)(?<!aer)ies$", "y"),
    (r"(?<=ss|ch|sh|.x)es$", ""),
    (r"(?<!s|u)(?<!cyclop)s$", ""),
]


def creature_name(text: str) -> str:
    """`3 orcs (asleep):` gives `orc`. Left plural, it would not take the place of a book's own orc."""
    text = text[-200:]
    name = re.sub(r"\{[^{}]*\}|\([^()]*\)", "", text).strip(' :;,.-=([*|"')
    name = (
        re.split(r"(?<=\w{3})[.!?] |; ", name)[-1]
        .removeprefix("and ")
        .removeprefix("Name: ")
        .removeprefix("Name ")
    )
    if len(name.split()) > 4 and (counted := re.search(r".* (\d[\dd+-]* \D+)$", name)):
        name = counted[1]
    is_several = _SEVERAL.search(text) or re.match(r"(?!1 )\d\S* ", name)
    name = " ".join(_COUNT.sub("", name.strip()).split())
    return _singular(name) if is_several else name


def asides_in_name(text: str) -> list[str]:
    """The words in brackets that `creature_name` drops."""
    return re.findall(r"\(([^()]*[A-Za-z]{2}[^()]*)\)", text[-200:])


def is_summary(name: str) -> bool:
    """Whether a spreadsheet's row sums up the others."""
    return bool(re.fullmatch(r"(?i)(?:(?:grand )?total|average)s?:?", name))


def _singular(name: str) -> str:
    for ending, singular in _SINGULAR_ENDINGS:
        if match := re.search(ending, name, re.IGNORECASE):
            return name[: match.start()] + (singular.upper() if name.isupper() else singular)
    return name
