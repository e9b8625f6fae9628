"""Our spelling for what rulebooks and other dice tools write. It is offered, and never assumed."""

import re

_LONGEST = 200
_NUMBER = r"(-?[0-9]+)"
_MORE = "(?: or (?:more|higher|better|above|over|greater)| ?[+])"
_LESS = " or (?:less|lower|below|under|fewer)"
_SIGNS = {
    ">=": "at least|no less than",
    "<=": "at most|no more than",
    ">": "over|above|beats?|(?:more|greater|higher) than",
    "<": "under|below|(?:less|lower) than",
    "==": "exactly|equals?",
}
_ON = " (?:on|with|from) (?:an? )?"

# Each is applied in turn, to text in lower case with single spaces.
_RESPELLINGS = (
    (r"^(?:[/!.]r(?:oll)?|roll(?:ing)?|output) | named \".*\"$", ""),
    # Rulebooks
    (rf"^(?:an? )?{_NUMBER}{_MORE}{_ON}(.+)", r"\2 >= \1"),
    (rf"^(?:an? )?{_NUMBER}{_LESS}{_ON}(.+)", r"\2 <= \1"),
    (rf"^([0-9]+)(?:-| to )([0-9]+){_ON}(.+)", r"\1 <= \3 <= \2"),
    *((rf"^(?:{words}) {_NUMBER}{_ON}(.+)", rf"\2 {sign} \1") for sign, words in _SIGNS.items()),
    (rf"^(?:an? )?{_NUMBER}{_ON}(.+)", r"\2 == \1"),
    (rf"(?<=[\w)!%]),? (?:is |for |vs\.? )?{_NUMBER}{_MORE}$", r" >= \1"),
    (rf"(?<=[\w)!%]),? (?:is |for |vs\.? )?{_NUMBER}{_LESS}$", r" <= \1"),
    *((rf",? (?:is )?(?:{words}) (?=-?[0-9])", f" {sign} ") for sign, words in _SIGNS.items()),
    # AnyDice
    (r"\[explode ([0-9]*d[0-9]+)\]", r"\1!"),
    (r"\[(h|l)(?:ighest|owest) ([0-9]+) of ([^\[\]]+)\]", r"\3k\1\2"),
    (r"\[highest of ([^\[\]]+) and ([^\[\]]+)\]", r"max(\1, \2)"),
    (r"\[lowest of ([^\[\]]+) and ([^\[\]]+)\]", r"min(\1, \2)"),
    (r"\[count ([0-9]+) in ([^\[\]]+)\]", r"\2cs\1"),
    # Chat bots
    (r"(?<=[0-9]) ?ie([0-9]+)", r"!>=\1"),
    (r"(?<=[0-9]) ?i?e(?![a-jl-z])", "!"),
    (r"(?<=[0-9]) ?ir([0-9]+)", r"rr<=\1"),
    (r"(?<=[0-9]) ?t([0-9]+)", r"cs>=\1"),
)


def respelt(plain_text: str) -> str:
    """A guess at the same roll in our notation, which may not be notation either."""
    text = " ".join(plain_text.split())
    for pattern, ours in _RESPELLINGS if len(text) <= _LONGEST else ():
        text = re.sub(pattern, ours, text)
    return text
