"""The kinds of word that stat blocks are made of, as patterns to be matched without regard to case.

These tell a blow from a remark. What any ability does is for a book to say.
"""

import re

DICE = r"\d{0,3}d\d{1,3}(?!\d)"
RANGE = r"\d\d? ?- ?\d{1,3}(?![\dd])"
AMOUNT = rf"(?:{DICE}|{RANGE})"
POINTS = r"(?:hp|hit ?points?|points?|pts?)\b"
NATURAL = (
    r"(?:(?:snake)?bite|claw|talon|beak|horn|gore|sting|stinger|tail|hoof|hoove|tusk|tentacle|pincer|fang|"
    r"butt|fin|mandible|peck|paw|jaw|antler|teeth)s?\b"
)
BLOW = (
    rf"(?:{NATURAL}|(?:attack|weapon|[a-z]*(?:sword|axe|bow|hammer)|club|spear|dagger|knife|mace|staff|whip|"
    r"blade|fist|kick|punch|slam|strike|blow|touch|wing|spike|spine|feeler|tendril|pseudopod|trample)s?\b)"
)
NO_BLOW = r"(?:breath|breathe|gaze|spray|spell|magic|song|aura|wail|shriek|hug|swallow|poison|special)s?\b"
"""Attacks that are not a roll to hit and then a roll for damage, even where they come with dice."""
CONDITION = r"(?:if|when|while|unless|once|after|against|vs|versus|on|upon)\b"
PROSE = (
    rf"(?:{CONDITION}|(?:an?|the|in|into|at|to|of|for|from|with|within|without|by|per|every|until|than|"
    r"is|are|has|have|can|may|must|its?|their|that|who|only|but|not?|see|near|under|as)\b)(?!-[a-z])"
)
"""Words that a sentence needs and a stat does not."""
UNIT = (
    r"(?: ?[%']|(?: [a-z]+)? ?"
    r"(?:(?:round|turn|minute|hour|day|level|hd|str|strength|con|dex|wis|int|drain)s?|ft|feet|to hit)\b)"
)
"""What shows that the number before it is not damage."""
COMMA = r",(?!(?<=\d,)\d{3}(?![\d']))"
FULL_STOP = r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\bno)(?<!\bapp)(?<!\benc)(?<!\batt)(?<!\bft)\.(?= |$)"


def has(kind: str, text: str) -> bool:
    return bool(re.search(rf"(?i)(?:(?<![\w.])|(?<=\dx)){kind}", text))


def notation(text: str) -> str | None:
    """Dice, a range such as `2-8`, or a number. None for what no ordinary dice give."""
    text = text.replace(" ", "").lower()
    if "d" in text or "-" not in text:
        return None if re.search(r"^0+d|d0+$", text) else f"1{text}" if text.startswith("d") else text
    low, high = map(int, text.split("-"))
    usual_sides = (4, 6, 8, 10, 12, 20, 3, 2, 100)
    if high <= low:
        return None
    if low == 1 or (low and high % low == 0 and high // low in usual_sides[:6]):
        return f"{low}d{high // low}"
    for count in range(1, 21):
        sides, over = divmod(high - low + count, count)
        if not over and sides in usual_sides:
            return f"{count}d{sides}" + (f"{low - count:+}" if low != count else "")
    return None


OWN_LABELS = OTHER_FIELDS, UNPLAYED, ASSUMED = "Other fields:", "In no odds:", "Taken as read:"
"""How the lines start that only Tenfoot's own handouts add to a stat block."""
