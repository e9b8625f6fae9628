"""Dice as old books print them: `d6`, `2D4 + 1`, or a range such as `2-8`."""

import re

DICE = r"(?:\d{1,3})?[dD]\d{1,3}(?!\d)"
RANGE = r"\d{1,2} ?- ?\d{1,3}(?![\ddD])"

_SIDES = (4, 6, 8, 10, 12, 20, 3, 2, 100)


def notation(text: str) -> str | None:
    """The notation for dice, a range or a number. None for a range that no ordinary dice give."""
    text = text.replace(" ", "").lower()
    if "d" in text or "-" not in text:
        return f"1{text}" if text.startswith("d") else text
    low, high = map(int, text.split("-"))
    if high <= low:
        return None
    if low == 1 or (low and high % low == 0 and high // low in _SIDES[:6]):
        return f"{low}d{high // low}"
    for count in range(1, 21):
        sides, over = divmod(high - low + count, count)
        if not over and sides in _SIDES:
            return f"{count}d{sides}" + (f"{low - count:+}" if low != count else "")
    return None


def has_dice(text: str) -> bool:
    return bool(re.search(rf"(?:(?<![\w.])|(?<=\dx)){DICE}|(?<![\w.]){RANGE}", text))
