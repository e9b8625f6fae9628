"""Reads who is meant by what a user types: "2d4 kobolds with knives, fighter 2 called Brannock"."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tenfoot.bestiary.blocks import StatBlock
from tenfoot.casting.plurals import plural, singulars
from tenfoot.casting.typed import as_name
from tenfoot.errors import TenfootError, listed, nearest, unknown
from tenfoot.program.counts import ROLLED
from tenfoot.program.dice_values import Dice, read_dice
from tenfoot.remedies import AddMonsters, Retype

_LONGEST_TEXT = 100_000
_LONGEST_NAME = 4
"""In words."""
_MOST_KINDS_OFFERED = 10
_LOOSE_RANGE = re.compile(r"(?i)(?<![\dd])(\d{1,6}) ?(?:[-–—]|to|through) ?(\d{1,6})(?![\dd])")


class Entry(NamedTuple):
    how_many: int | Dice
    block: StatBlock | None
    bracketed: str


def read_entry(entry: str, of_class: str, known: Mapping[str, StatBlock]) -> Entry:
    own_names = (as_name(of_class), as_name(plural(of_class)))
    readings: list[tuple[int | Dice, str]] = [(1, entry)]
    if counted := re.fullmatch(r"(\d{1,12})\s*[x×]?\s+(.*)", entry, re.S):
        readings.append((int(counted[1]), counted[2]))
    elif counted := re.fullmatch(rf"({ROLLED})\s*[x×]?\s+(.*)", entry, re.S):
        readings.append((read_dice(counted[1]), counted[2]))
    for count, rest in readings:
        # A name may have brackets of its own, as in "golem (bronze) (hp=50)".
        for cut in [len(rest), *(match.start() for match in re.finditer(r"\(", rest))][:4]:
            name = as_name(rest[:cut])
            if name in known or name in own_names:
                return Entry(count, known.get(name), rest[cut:])
    if called := re.fullmatch(r"(?i)(.+?) (?:named|called) ([^()]+?) ?(\(.*)?", entry[:1000], re.S):
        return read_entry(f"{called[1]} (name={called[2]}) {called[3] or ''}".strip(), of_class, known)
    if equipped := re.fullmatch(r"(?i)([^()]+?) (?:armed )?with ([^()]+?) ?(\(.*)?", entry, re.S):
        flags = (re.sub(r"(?i)^(?:an?|the) ", "", each) for each in equipped[2].split(" and "))
        return read_entry(f"{equipped[1]} ({', '.join(flags)}) {equipped[3] or ''}".strip(), of_class, known)
    if ranged := _LOOSE_RANGE.search(entry.partition("(")[0]):
        instead = f"{entry[: ranged.start()]}{ranged[1]}..{ranged[2]}{entry[ranged.end() :]}"
        problem = (
            f'"{entry[:80]}" seems to hold a range. '
            "A range is written with two dots, and gives an answer for each value."
        )
        raise TenfootError(problem, Retype(entry, instead))
    raise _unknown(readings[-1][1].partition("(")[0].strip(), of_class, known)


def creatures_named_in(text: str, blocks: Iterable[StatBlock]) -> str:
    """Those that a sentence names, as they would be typed: "3 goblins, 1 ogre"."""
    known, found = by_spelling(blocks), []
    words = re.findall(r"[^\W_]+(?:['’-][^\W_]+)*|[().;:]", text[:2000])
    at = 0
    while at < len(words):
        runs = (words[at : at + size] for size in range(_LONGEST_NAME, 0, -1))
        spelt = ((len(run), as_name(" ".join(order))) for run in runs for order in (run, [*run[1:], run[0]]))
        size, name = next(((size, name) for size, name in spelt if name in known), (1, ""))
        if name:
            before, after = words[at - 1] if at else "", words[at + size : at + size + 3]
            counts = (before, after[1] if after[::2] == ["(", ")"] else "", "1")
            count = next(each for each in counts if re.fullmatch(rf"\d{{1,4}}|{ROLLED}", each))
            one = " ".join(part.strip() for part in known[name].name.split(",")[::-1])
            found.append(f"{count} {one if count == '1' else name.replace('_', ' ')}")
        at += size
    return ", ".join(found)


def with_flag(text: str, flag: str) -> str:
    """The same creatures, each with a flag added."""
    return ", ".join(
        f"{each[:-1]}, {flag})" if each.endswith(")") else f"{each} ({flag})" for each in entries_in(text)
    )


def entries_in(text: str) -> list[str]:
    if len(text) > _LONGEST_TEXT:
        raise TenfootError(f"A list of creatures may be {_LONGEST_TEXT:,} characters long.")
    entries, depth, start = [], 0, 0
    for at, sign in enumerate(f"{text},"):
        depth += (sign == "(") - (sign == ")")
        if depth < 0:
            break
        if sign == "," and depth == 0:
            entries.append(text[start:at].strip())
            start = at + 1
    if depth or any("(" in entry and not entry.endswith(")") for entry in entries):
        raise TenfootError(
            f'The brackets of "{text[:80]}" are amiss. Write it as in "6 kobolds (knife, hp=3), ogre".'
        )
    return [entry for entry in entries if entry]


def by_spelling(blocks: Iterable[StatBlock]) -> dict[str, StatBlock]:
    # "Giant, Hill" is typed as "hill giant" or "giant hill", since a comma parts one creature from the next.
    ones = {
        as_name(" ".join(words)): block
        for block in blocks
        for words in (block.name.split(",")[::-1], block.name.split(","))
    }
    plurals = {
        spelling: block
        for name, block in ones.items()
        for first, joint, last in [name.rpartition("_")]
        for spelling in (
            plural(name),
            f"{name}{'es' if name.endswith('o') else 's'}",
            f"{name}s",
            plural(first) + joint + last,
        )
    }
    return plurals | ones


def _unknown(name: str, of_class: str, known: Mapping[str, StatBlock]) -> TenfootError:
    names = [*dict.fromkeys(block.name.replace(",", "") for block in known.values()), of_class.lower()]
    problem = f'There is no {of_class.lower()} called "{name[:80]}".'
    if re.match(r"\d*d\d", name):
        hint = 'A count is a number or simple dice, and then a space: "7 kobolds", "2d6+1 kobolds".'
    elif re.search(r"\sand\s|[+&;]", name):
        hint = 'Join creatures with commas: "2 orcs, ogre".'
    elif first_level := known.get(f"{as_name(name)}_1"):
        hint = f'Give its level, as in "{first_level.name}".'
    elif (levelled := re.fullmatch(r"(.+)_\d+", as_name(name[:80]))) and f"{levelled[1]}_1" in known:
        highest = next(level for level in itertools.count(1) if f"{levelled[1]}_{level + 1}" not in known)
        hint = f"Its levels run from 1 to {highest}."
    elif (titled := re.fullmatch(r"(.+?)(?: the |: ?)(.+)", name[:80])) and as_name(titled[2]) in known:
        hint = f'To give it a name, write "{titled[2]} named {titled[1]}".'
    elif meant := _reworded(name, known):
        hint = f'Did you mean "{meant.name}"?'
    elif kinds := _kinds_of(name, names):
        return TenfootError(f"{problem} Did you mean {listed(kinds, 'or')}?", AddMonsters())
    else:
        own = f'For one of your own, write "{of_class.lower()} (field=value, ...)".'
        return unknown(problem, name, names, own, AddMonsters() if known else None)
    return TenfootError(f"{problem} {hint}")


def _reworded(name: str, known: Mapping[str, StatBlock]) -> StatBlock | None:
    """The creature behind "an orc", "level 3 fighter" or "3rd-level fighter"."""
    plain = re.sub(r"(?i)\b(?:an?|the|level|lvl)\b|(?<=\d)(?:st|nd|rd|th)\b-?", " ", name[:80]).split()
    return known.get(as_name(" ".join(sorted(plain, key=str.isdigit))))


def _kinds_of(name: str, names: Sequence[str]) -> list[str]:
    """In quotes, those with its last word: each dragon for "dragon", and no squid for "giant spider"."""
    sort, _, last = as_name(name[:80]).rpartition("_")
    nouns = {last, *singulars(last)}
    parted = {each: as_name(each).rpartition("_") for each in names}
    kinds = {its_sort: each for each, (its_sort, _, noun) in parted.items() if noun in nouns}
    near = nearest(sort, kinds)
    return [f'"{each}"' for each in ([kinds[near]] if near else kinds.values())][:_MOST_KINDS_OFFERED]
