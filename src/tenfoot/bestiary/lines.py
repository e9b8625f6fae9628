"""Running text as logical lines: without markup, with wrapped ones joined, and with their stats found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from tenfoot.bestiary.dice_text import has_dice
from tenfoot.bestiary.entries import ODD_SCORES, OLD_SCHOOL, stat_labelled
from tenfoot.bestiary.markup import plain
from tenfoot.bestiary.scanning import Found, scan
from tenfoot.errors import Place

_LONGEST_JOIN = 1000
_MOST_WRAPS = 12
CORE = OLD_SCHOOL | {"hp"}

_FRONT_MATTER = re.compile(r"\s*---\n(?:[\w-]+:[^\n]*\n){1,50}---\n")
_BULLET = re.compile(r"(?:[*+•.>-]|\d{1,3}[.)]|[▶►] ?)(?: |$)|[▶►•]")
_HEADING = re.compile(r"#{1,6} (?!of attacks|at\b)", re.IGNORECASE)
_RUNS_ON = re.compile(r"(?:[,;+/(]|\b(?:or|and|by|x))$", re.IGNORECASE)
ABILITY = re.compile(r"([^\W\d][^:.]{1,60}): \S")


@dataclass(frozen=True)
class Line:
    place: Place
    text: str
    cells: tuple[str, ...] = ()
    heading: bool = False
    bullet: bool = False
    found: list[Found] = field(default_factory=list)

    def stats(self) -> set[str]:
        return self.found[-1].names() if self.found else set()


def read_lines(text: str, file: str) -> Iterator[Line]:
    return _unwrapped(_lines(text, file))


def _lines(text: str, file: str) -> Iterator[Line]:
    front = _FRONT_MATTER.match(text)
    skipped = front[0].count("\n") if front and not re.search(r"(?im)^(?:ac|hd|hp):", front[0]) else 0
    for number, raw in enumerate(text.split("\n")[skipped:], skipped + 1):
        if not re.search(r"[^\W_]", raw):
            continue
        place = Place(file, number, 1, raw)
        words = plain(raw)
        cells: tuple[str, ...] = ()
        if ("|" in words or "\t" in raw.strip()) and not _BULLET.match(words):
            parts = words.strip("|").split("|") if "|" in words else map(plain, raw.split("\t"))
            cells = tuple(part.strip() for part in parts)
            words = "".join(
                f"{cell.rstrip(':')}: " if stat_labelled(cell) else f"{cell}; " for cell in cells if cell
            )
            words = words.removesuffix("; ").strip()
        heading, bullet = _HEADING.match(words), _BULLET.match(words)
        if lead := heading or bullet:
            words = words[lead.end() :].strip(" #" if heading else " ")
        if words:
            yield Line(place, words, cells, bool(heading), bool(bullet), scan(words))


def _unwrapped(lines: Iterator[Line]) -> Iterator[Line]:
    held: Line | None = None
    wraps = 0
    for line in lines:
        if held and wraps < _MOST_WRAPS and _wraps(held, line):
            wraps += 1
            is_listed = _lists_an_attack(held, line) and not held.text.endswith(":")
            text = f"{held.text}{',' if is_listed else ''} {line.text}"
            held = replace(held, text=text, found=scan(text))
            continue
        if held:
            yield held
        held, wraps = line, 0
    if held:
        yield held


def _wraps(above: Line, line: Line) -> bool:
    """Whether a line carries on the stats of the line above."""
    if not above.found or above.cells or line.heading or len(above.text) > _LONGEST_JOIN:
        return False
    if line.cells or above.stats() & line.stats() & CORE:
        return False
    if _lists_an_attack(above, line):
        return True
    names_a_creature = line.found and re.match(r"[^\W\d][^()]*(?:\(\d+\)\W*)?$", line.found[0].before)
    if names_a_creature and above.stats() & CORE and len(line.stats() & (CORE | ODD_SCORES)) > 1:
        return False
    if line.bullet and not re.match(r"\s*(?:[+>]|\d+[.)])", line.place.text):
        return False
    stat, _, value = above.found[-1].stats[-1]
    opens_with_label = bool(line.found) and not line.found[0].before
    if above.found[-1].after:
        return False
    if not value:
        return not opens_with_label or (stat == "save" and line.text[0] in "dD")
    if above.text.count("(") > above.text.count(")") or _RUNS_ON.search(above.text):
        return True
    if line.text[0] in "([/" or re.match(r"(?:or|and|plus|x) ", line.text):
        return True
    if above.stats() & CORE and not has_dice(above.text) and not line.stats() & (CORE | above.stats()):
        unlabelled = line.found[0].before if line.found else line.text
        if has_dice(unlabelled) and not re.search(r"[A-Za-z]{3}", unlabelled):
            return True
    inline = len(above.found[-1].stats) > 1 and bool(re.search("[,;]", above.text))
    if inline and line.found and not above.text.endswith("."):
        return not line.stats() & above.stats() and not ABILITY.match(line.found[0].before + "x")
    is_attack = stat in ("attacks", "damage") and not line.found
    return is_attack and bool(re.match(r"\d|[a-z][a-z ]{0,20}\(\d{0,2}d?\d", line.text))


def _lists_an_attack(above: Line, line: Line) -> bool:
    is_item = line.bullet and not line.found and has_dice(line.text) and not line.text.endswith(".")
    return is_item and not above.bullet and above.stats() == {"attacks"}
