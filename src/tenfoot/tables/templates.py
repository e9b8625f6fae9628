"""What a result's text asks for: dice to roll, and other tables to roll on.

Tenfoot's own spelling is braces, as in "{2d6} {Beasts|lower}". Those of Obsidian, Foundry and plain
English are read too, so that a file need not be retyped.
"""

import re
from collections.abc import Callable
from urllib.parse import unquote

from tenfoot.frozen import frozen

_FIGURE = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,3}|[0-9]{1,9})"
_TERM = r"[0-9]{0,3}d(?:[0-9]{1,7}|%|(?<=[0-9]d)f)(?:k[hl]?[0-9]|[kd][hl][0-9]?)?"
_TIMES_BY = rf"(?: ?[*x×] ?{_FIGURE})"
_SUM = rf"{_TERM}{_TIMES_BY}?(?: ?[-+−] ?(?:{_TERM}{_TIMES_BY}?|{_FIGURE})){{0,5}}"
AMOUNT = re.compile(
    rf"(?<![\w%])(?:(?<![-+−.,/]){_FIGURE} ?[+*x×] ?)?(?:\({_SUM}\)(?={_TIMES_BY})|{_SUM}){_TIMES_BY}?"
    r"(?=[csegp]p\b|(?![\w%]))",
    re.IGNORECASE,
)
"""Dice as they stand in a result, with all their arithmetic: "50+2d6", or "1d6 × 1,000" before "gp"."""

_NAME = r"[\w'’ -]{1,60}"
_WHERE = r"(?:,? (?:below|above|opposite|overleaf)\b| \((?:see )?(?:below|above)\))?"
_MARKED = re.compile(
    r"@(?P<kind>\w{1,20})\[(?P<address>[^\[\]]{1,200})\](?:\{(?P<label>[^{}]{0,200})\})?"
    r"|`dice(?:[-+]|-mod)?: ?(?P<roller>[^`]{1,200})`?"
    r"|\[\[(?P<link>[^\[\]]{1,200})\]\](?:\{[^{}]{0,200}\})?"
    r"|\{\{(?P<doubled>[^{}]{1,200})\}\}|(?<!\dd)\{(?P<braced>[^{}]{1,200})\}"
    r"|\[(?P<bracketed>[^\[\]]{1,120})\]"
    r"|\b(?:(?:re-?)?roll(?: again)?(?: (?:an? )?(?P<die>[0-9]{0,2}d[0-9%]{1,4}(?:[-+][0-9]{1,3})?))?"
    r"(?: (?P<times>once|twice|thrice|(?:[2-9]|two|three|four|five|six)(?= times))(?: times)?)?"
    r" (?:on|from)|see|consult|use|go to) (?:the )?"
    rf"(?:(?P<numbered>(?:sub-?)?table \w{{1,3}})\b|(?P<titled>{_NAME}?) (?:sub-?)?(?:table|chart)\b"
    rf"|(?P<untitled>{_NAME}?)(?= below\b| above\b| ?[^\w'’ -]|$)){_WHERE}"
    rf"|(?P<bare>{AMOUNT.pattern})",
    re.IGNORECASE,
)
# "Undead (see subtable)": the row's own words name the table.
_POINTS_ON = re.compile(
    rf"(?P<name>{_NAME}?)(?: ?[(:,;.–—-] ?| )(?:see|roll(?: again)?(?: on)?|use)(?: the)?"
    r"(?: (?:sub-? ?)?table(?: below| above)?| below| above)\)?\.?",
    re.IGNORECASE,
)
_NOTATION = re.compile(r"[(\s]*[0-9]*d[0-9%(f](?![a-z]{3})|.*\b[0-9]+d[0-9]", re.IGNORECASE)
_AGAIN = re.compile(
    r"(?:re-?roll|roll(?= again| twice| thrice| (?:two|three|2|3) (?:more )?times))(?: again)?"
    r"(?: (?P<times>twice|thrice|two|three|2|3)(?:(?: more)? times)?)?(?: again| more)?(?: on this table)?"
    r"(?:$|[.,;!]| \(| and (?:combine|add|use|take|keep|ignore))",
    re.IGNORECASE,
)
_SUB_TABLE = re.compile(r"(\w{1,3}) [-–—] (.{1,60})")
_TIMES = {"twice": 2, "thrice": 3, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_TIMES |= {str(number): number for number in range(2, 10)}

_COINS = {"cp", "sp", "ep", "gp", "pp", "gold", "silver", "copper", "men", "women", "people", "children"}
_LINKING_WORDS = {"on", "to", "or", "of", "for", "per", "and", "as", "is", "in", "with", "if", "vs", "plus"}
_RULE_WORDS = re.compile(r"damage|dmg|hp|hd|hit|di(c?e)|(round|turn|minute|hour|day|week|point|roll)s?")
# After one of these, dice in brackets are what it does, and not how many there are.
_HARMS = re.compile(
    r"\b(?:\w*(?:sword|axe|bow|hammer|staff|ball|bolt|blade)|dagger|knife|mace|club|spear|lance|flail|sling"
    r"|halberd|pike|polearm|javelin|dart|arrow|whip|rapier|sab(?:re|er)|scimitar|cutlass|cudgel|pistol|musket"
    r"|rifle|gun|bomb|weapon|attack|bite|claw|sting|breath|touch|blast|trap|pit|fall|falling|poison|acid|burn"
    r"|damage|heal|healing|potion|wound|hp|roll|table|check|save|die|dice)(?:e?s)?(?:$| of | \+)",
    re.IGNORECASE,
)

FILTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"(?<!\S)\w", lambda letter: letter[0].upper(), text),
    "capital": lambda text: text[:1].upper() + text[1:],
    "a": lambda text: f"{'an' if text.lower().startswith(tuple('aeiou')) else 'a'} {text}",
}
GLUE = "glue"
DIFFERENT = re.compile(r"([1-9][0-9]?) different")


@frozen
class DiceCall:
    written: str
    notation: str


@frozen
class TableCall:
    written: str
    """What stands in the result if there is no such table."""
    names: tuple[str, ...]
    """The table's name, or several to try in turn."""
    filters: tuple[str, ...] = ()
    times: int = 1
    certain: bool = True
    """Whether it can only be a reference, so that a missing table is a fault."""
    lead: str = ""
    """Words to keep in front of the other table's result."""
    die: str = ""
    """The dice that it says to roll there."""


Part = str | DiceCall | TableCall


def read_template(text: str, column: str) -> list[Part]:
    """A result's text in parts. `column` is the heading that it stands under."""
    if sub_table := _SUB_TABLE.fullmatch(text):
        name = f"table {sub_table[1]} {sub_table[2]}"
        if not _MARKED.search(text):
            return [TableCall(text, (name, f"{name} {column}"), certain=False, lead=f"{text}: ")]
    if (pointer := _POINTS_ON.fullmatch(text)) and not AMOUNT.search(text):
        return [TableCall(text, _spellings(pointer["name"]), certain=False, lead=f"{pointer['name']}: ")]
    parts: list[Part] = []
    done = 0
    while match := _MARKED.search(text, done):
        call = _call(match, column)
        # Words such as "see 2d6 wolves" name no table, and may hold dice.
        if match["untitled"] and AMOUNT.search(match["untitled"]):
            parts.append(text[done : match.start("untitled")])
            done = match.start("untitled")
            continue
        parts += (text[done : match.start()], call)
        done = match.end()
    return [part for part in (*parts, text[done:]) if part]


def further_rolls(text: str) -> int:
    """How many more rolls on its own table a result such as "Roll twice" calls for."""
    match = _AGAIN.match(text)
    return _TIMES.get((match["times"] or "").lower(), 1) if match else 0


def glue(before: str, word: str) -> str:
    """Join a word to a prefix: "Tele-" and "Sonic" give "Telesonic". With no hyphen they stay two words."""
    before = before.rstrip()
    if re.search(r"\w-$", before[-2:]):
        word = word.removeprefix("-")
        return before[:-1] + word[:1].lower() + word[1:]
    return before + word if word.startswith("-") or not before else f"{before} {word}"


def _call(match: re.Match[str], column: str) -> Part:
    written = match[0]
    if match["bare"]:
        return DiceCall(written, _as_meant(written)) if _counts_things(match, column) else written
    if match["kind"]:
        label = match["label"] or match["address"]
        if "RollTable" not in (match["kind"], *match["address"].split(".")):
            return label
        return TableCall(label, (label, match["address"].rpartition(".")[2]))
    if name := match["titled"] or match["numbered"] or match["untitled"]:
        is_order = written[0] in "rR"
        if name.lower() in ("this", "same", "the", "a") or not (is_order or _is_pointer(match)):
            return written
        times, certain = _TIMES.get(str(match["times"]).lower(), 1), is_order and not match["untitled"]
        return TableCall(written, _spellings(name), (), times, certain, die=match["die"] or "")
    if inside := match["braced"] or match["doubled"]:
        name, *filters = (word.strip() for word in inside.removeprefix("@").split("|"))
        if _NOTATION.match(name) and not filters and not inside.startswith("@"):
            return DiceCall(written, name)
        return TableCall(written, (name,), tuple(word.lower() for word in filters))
    if match["roller"]:
        return _roller_call(written, match["roller"])
    inside = (match["link"] or match["bracketed"]).strip()
    notation = re.sub(r"^/(?:r|roll|gmr) ", "", inside)
    if AMOUNT.fullmatch(notation) or (match["link"] and _NOTATION.match(notation)):
        return DiceCall(written, notation)
    target, _, label = inside.partition("|")
    name = re.split(r"[#^]", target)[-1]
    return TableCall(written if match["bracketed"] else label or name, (name,), certain=False)


def _roller_call(written: str, inside: str) -> Part:
    """Obsidian's dice roller. After a pipe comes a column's heading, or a flag for how to show the roll."""
    link = re.fullmatch(
        r"(?:([1-9][0-9]?)d?)?(?:\[\[([^\[\]]+)\]\]|\[[^\[\]]*\]\((.+)\))(?:\|(.*))?", inside.strip()
    )
    target = (link[2] or unquote(link[3]) if link else inside).partition("|")[0].strip()
    if not link and _NOTATION.match(target):
        return DiceCall(written, target)
    name = re.split(r"[#^]", target)[-1].removesuffix(".md")
    names = (f"{name} {link[4].partition('|')[0]}", name) if link and link[4] else (name,)
    return TableCall(f"{{{name}}}", names, times=int(link[1] or 1) if link else 1)


def _is_pointer(match: re.Match[str]) -> bool:
    """Whether "see" or "use" points at a table: "(see Undead)" does, and "you see wolves" does not."""
    before = match.string[max(match.start() - 2, 0) : match.start()]
    return not match["untitled"] or (match[0][0] not in "uU" and not re.search(r"\w $", before))


def _spellings(name: str) -> tuple[str, ...]:
    """A sentence says "the Animal table" of one that is headed "Animals"."""
    stem = re.sub(r"(?<!s)s$", "", name)
    forms = (name, stem, f"{name}s", f"{name}es", re.sub("y$", "ies", name), re.sub("(?:ies)$", "y", name))
    return tuple(dict.fromkeys(form + ending for ending in ("", " table", " subtable") for form in forms))


def _as_meant(amount: str) -> str:
    """A book's "1d4+1 × 100 gp" multiplies the whole roll."""
    found = re.fullmatch(rf"({_TERM} ?[-+−] ?[0-9]{{1,2}})({_TIMES_BY})", amount, re.IGNORECASE)
    return f"({found[1]}){found[2]}" if found else amount


def _counts_things(dice: re.Match[str], column: str) -> bool:
    """Whether unmarked dice say how many ("2d6 wolves"), or belong to a rule ("1d6 damage")."""
    text, start, end = dice.string, dice.start(), dice.end()
    after = re.match(r"(?: ?([^\W\d]+))?(?: ([^\W\d]+))?", text[end : end + 60].lower())
    words = [word for word in after.groups() if word] if after else []
    if not words:
        if any(map(_RULE_WORDS.fullmatch, re.findall(r"\w+", column.lower()))):
            return False
        # The number appearing: "Orcs (2d4)". A lone "(d6)" is a weapon's die, or the next table's.
        name = re.fullmatch(r"([^\W\d][^\d():;.]{0,60}) \(", text[:start]) if start < 70 else None
        if name and text[end : end + 1] == ")" and not (_HARMS.search(name[1]) or _HARMS.search(column)):
            return dice[0][0].isdigit() or bool(re.search(r"[^su]s$", name[1]))
        return dice[0] == text.removesuffix(".")
    if len(words) > 1 and (words[0].endswith("s") or words[0] in _COINS):
        words.pop()
    if words[0] in _LINKING_WORDS or any(map(_RULE_WORDS.fullmatch, words)):
        return False
    return dice.start() == 0 or any(word in _COINS or re.search(r"[^su]s$", word) for word in words)
