"""What a result's text asks for: dice to roll, and other tables to roll on.

Tenfoot's own spelling is braces, as in "{2d6} {Beasts|lower}". Those of Obsidian, Foundry and plain
English are read too, so that a file need not be retyped.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from tenfoot.tables.die import DICE

_MARKED = re.compile(
    r"@(?P<kind>\w{1,20})\[(?P<address>[^\[\]]{1,200})\](?:\{(?P<label>[^{}]{0,200})\})?"
    r"|`dice: ?(?P<roller>[^`]{1,200})`?"
    r"|\[\[(?P<link>[^\[\]]{1,200})\]\](?:\{[^{}]{0,200}\})?"
    r"|\{\{(?P<doubled>[^{}]{1,200})\}\}|(?<!\dd)\{(?P<braced>[^{}]{1,200})\}"
    r"|\[(?P<bracketed>[^\[\]]{1,120})\]"
    r"|\b(?:roll(?: (?P<times>once|twice|thrice))? on|see) (?:the )?"
    r"(?:(?P<numbered>(?:sub-?)?table \w{1,3})\b|(?P<titled>[\w'’ -]{1,60}?) (?:sub-?)?table\b)"
    r"|\broll on (?:the )?(?P<untitled>[\w'’ -]{1,60})(?![\w'’ -])"
    rf"|(?P<bare>{DICE.pattern})",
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
_TIMES = {"twice": 2, "two": 2, "2": 2, "thrice": 3, "three": 3, "3": 3}

_COINS = {"cp", "sp", "ep", "gp", "pp", "gold", "silver", "copper", "men", "women", "people", "children"}
_LINKING_WORDS = {"on", "to", "or", "of", "for", "per", "and", "as", "is", "in", "with", "if", "vs", "plus"}
_RULE_WORDS = re.compile(r"damage|dmg|hp|hd|hit|di(c?e)|(round|turn|minute|hour|day|week|point|roll)s?")

FILTERS: dict[str, Callable[[str], str]] = {
    "lower": str.lower,
    "upper": str.upper,
    "title": lambda text: re.sub(r"(?<!\S)\w", lambda letter: letter[0].upper(), text),
    "capital": lambda text: text[:1].upper() + text[1:],
    "a": lambda text: f"{'an' if text.lower().startswith(tuple('aeiou')) else 'a'} {text}",
}
GLUE = "glue"
DIFFERENT = re.compile(r"([1-9][0-9]?) different")


@dataclass(frozen=True)
class DiceCall:
    written: str
    notation: str


@dataclass(frozen=True)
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


Part = str | DiceCall | TableCall


def read_template(text: str, column: str) -> list[Part]:
    """A result's text in parts. `column` is the heading that it stands under."""
    if sub_table := _SUB_TABLE.fullmatch(text):
        name = f"table {sub_table[1]} {sub_table[2]}"
        if not _MARKED.search(text):
            return [TableCall(text, (name, f"{name} {column}"), certain=False, lead=f"{text}: ")]
    parts: list[Part] = []
    done = 0
    for match in _MARKED.finditer(text):
        parts += (text[done : match.start()], _call(match, column))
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
        return DiceCall(written, written) if _counts_things(match, column) else written
    if match["kind"]:
        label = match["label"] or match["address"]
        if "RollTable" not in (match["kind"], *match["address"].split(".")):
            return label
        return TableCall(label, (label, match["address"].rpartition(".")[2]))
    if name := match["titled"] or match["numbered"] or match["untitled"]:
        if name.lower() in ("this", "same", "the", "a"):
            return written
        certain = not match["untitled"] and written[0] in "rR"
        return TableCall(written, (name, f"{name} table"), (), _TIMES.get(str(match["times"]), 1), certain)
    if inside := match["braced"] or match["doubled"]:
        name, *filters = (word.strip() for word in inside.removeprefix("@").split("|"))
        if _NOTATION.match(name) and not filters and not inside.startswith("@"):
            return DiceCall(written, name)
        return TableCall(written, (name,), tuple(word.lower() for word in filters))
    inside = (match["roller"] or match["link"] or match["bracketed"]).strip()
    notation = re.sub(r"^/(?:r|roll|gmr) ", "", inside)
    if DICE.fullmatch(notation) or (not match["bracketed"] and _NOTATION.match(notation)):
        return DiceCall(written, notation)
    target, _, label = inside.strip("[]").partition("|")
    name = re.split(r"[#^]", target)[-1]
    shown = written if match["bracketed"] else f"{{{name}}}" if match["roller"] else label or name
    return TableCall(shown, (name,), certain=bool(match["roller"]))


def _counts_things(dice: re.Match[str], column: str) -> bool:
    """Whether unmarked dice say how many ("2d6 wolves"), or belong to a rule ("1d6 damage")."""
    after = re.match(r"(?: ([^\W\d]+))?(?: ([^\W\d]+))?", dice.string[dice.end() : dice.end() + 60].lower())
    words = [word for word in after.groups() if word] if after else []
    if not words:
        whole = dice[0] == dice.string
        return whole and not any(map(_RULE_WORDS.fullmatch, re.findall(r"\w+", column.lower())))
    if len(words) > 1 and (words[0].endswith("s") or words[0] in _COINS):
        words.pop()
    if words[0] in _LINKING_WORDS or any(map(_RULE_WORDS.fullmatch, words)):
        return False
    return dice.start() == 0 or any(word in _COINS or re.search(r"[^su]s$", word) for word in words)
