"""Reading dice notation. Every character is either understood or refused, with a caret and a fix."""

import re
from functools import lru_cache

from tenfoot.dice.expression import Expression, plain
from tenfoot.dice.mistakes import mistake

LONGEST_TEXT = 10_000

# Most dice are plain, and reading those here saves loading the parser. Nothing matched is past a limit.
_PLAIN = re.compile(r"([1-9]\d{0,4})?d(?!666?\b)([1-9]\d{0,8})(?: *([+-]) *([1-9]\d{0,8}))?", re.ASCII | re.I)
_NUMBER = re.compile(r"-?\d{1,9}", re.ASCII)
_REPEATS = re.compile(r"\s*([0-9]{1,9})\s*#\s*(?=[-({\s]*(?:[0-9.]+[-+*\s]*)?d[0-9%f({](?![a-z]{3}))", re.I)


def split_repeats(text: str) -> tuple[int, str]:
    """How many rolls some text asks for, and of what: `6#4d6kh3` is six, as it is to chat bots."""
    found = _REPEATS.match(text)
    return (int(found[1]), text[found.end() :]) if found else (1, text)


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """The expression that the text spells. Raises `FaultsError` if it spells none."""
    if len(text) > LONGEST_TEXT:
        problem = f"This is {len(text):,} characters long, and the limit is {LONGEST_TEXT:,}."
        raise mistake(text, LONGEST_TEXT, problem, "Gather like dice: 3d6 for d6+d6+d6.")
    if found := _REPEATS.match(text):
        problem = f'"{found[1]}#" asks for separate rolls, and this is a place for one.'
        raise mistake(text, found.start(1), problem, f"Write {text[found.end() :][:40].strip()} alone.")
    if found := _PLAIN.fullmatch(text.strip()):
        count, sides, sign, bonus = found.groups()
        return plain(int(count or 1), int(sides), int(sign + bonus) if sign else 0)
    if _NUMBER.fullmatch(text.strip()):
        return plain(0, 0, int(text.strip()))

    from tenfoot.dice.grammar import read

    return read(text)
