"""Running text as logical lines: without markup, with wrapped ones joined, and cut into stats and notes."""

import re
from collections.abc import Iterator
from dataclasses import field, replace
from itertools import pairwise

from tenfoot.bestiary.cutting import Cut, cut_line
from tenfoot.bestiary.entries import ATTACK_LINES, CORE, ODD_SCORES, stat_labelled
from tenfoot.bestiary.markup import plain
from tenfoot.bestiary.notes import HEADED
from tenfoot.bestiary.vocabulary import AMOUNT, OWN_LABELS, has
from tenfoot.errors import Place
from tenfoot.frozen import frozen

_LONGEST_JOIN = 1000
_MOST_WRAPS = 12

_FRONT_MATTER = re.compile(r"\s*---\n(?:[\w-]+:[^\n]*\n){1,50}---\n")
# A rolled character is printed as labels with their values lined up.
_ALIGNED = re.compile(r"(?m)^Name {2,}\S.*(?:\n[A-Z][A-Za-z]*(?: [A-Za-z]+){0,2} {2,}\S.*){2,}")
_BULLET = re.compile(r"(?:[*+•.>-]|\d{1,3}[.)]|[▶►] ?)(?: |$)|[▶►•]")
_HEADING = re.compile(r"(#{1,6}) (?!of attacks|at\b)", re.IGNORECASE)
_RUNS_ON = re.compile(r"(?:[,;+/(]|\b(?:or|and|by|x))$", re.IGNORECASE)
_RUNS_IN = re.compile(r"[(\[/]|(?:or|and|plus|x) ")


@frozen
class Line:
    place: Place
    text: str
    cells: tuple[str, ...] = ()
    heading: int = 0
    """The level of a Markdown heading."""
    bullet: bool = False
    cuts: list[Cut] = field(default_factory=list)
    after_gap: bool = False

    def stats(self) -> set[str]:
        return self.cuts[-1].stats() if self.cuts else set()


def read_lines(text: str, file: str) -> Iterator[Line]:
    held: Line | None = None
    wraps = 0
    for line in _lines(text, file):
        if held and wraps < _MOST_WRAPS and len(held.text) < _LONGEST_JOIN and (joint := _joint(held, line)):
            joined = f"{held.text}{joint}{line.text}"
            held, wraps = replace(held, text=joined, cuts=cut_line(joined)), wraps + 1
            continue
        if held:
            yield held
        held, wraps = line, 0
    if held:
        yield held


def _lines(text: str, file: str) -> Iterator[Line]:
    front = _FRONT_MATTER.match(text)
    skipped = front[0].count("\n") if front and not re.search(r"(?im)^(?:ac|hd|hp):", front[0]) else 0
    text = _ALIGNED.sub(lambda sheet: re.sub(r"(?m)^(.+?) {2,}", "\\1\t", sheet[0]), text)
    for number, (above, raw) in enumerate(pairwise(["", *text.split("\n")[skipped:]]), skipped + 1):
        if not re.search(r"[^\W_]", raw):
            continue
        words = plain(raw)
        cells: tuple[str, ...] = ()
        if ("|" in words or "\t" in raw.strip()) and not _BULLET.match(words):
            parts = words.strip("|").split("|") if "|" in words else map(plain, raw.split("\t"))
            cells = tuple(part.strip() for part in parts)
            ends = (
                ": " if stat_labelled(cell) and not column % 2 else "; " for column, cell in enumerate(cells)
            )
            words = "".join(cell.rstrip(":") + end for cell, end in zip(cells, ends, strict=True) if cell)
            words = words.removesuffix("; ").strip()
        words = words.removeprefix("> ")
        heading, bullet = _HEADING.match(words), _BULLET.match(words)
        if lead := heading or bullet:
            words = words[lead.end() :].strip(" #" if heading else " ")
        if words:
            level = len(heading[1]) if heading else 0
            place = Place(file, number, 1, raw)
            yield Line(place, words, cells, level, bool(bullet), cut_line(words), not above.strip())


def _joint(above: Line, line: Line) -> str:
    """What joins a line to the one above, if it carries that on."""
    if above.cells or line.cells or above.heading or line.heading or above.stats() & line.stats() & CORE:
        return ""
    if above.text.startswith(OWN_LABELS):  # A PDF wraps them anywhere.
        return " " * (not above.text.endswith(".") and not line.text.startswith(OWN_LABELS))
    if line.text.startswith(OWN_LABELS):
        return ""
    is_listed = line.bullet and not line.cuts and has(AMOUNT, line.text) and not line.text.endswith(".")
    if is_listed and not above.bullet and above.stats() == {"attacks"}:
        return " " if above.text.endswith(":") else ", "
    if line.bullet and not re.match(r"\s*(?:[+>]|\d+[.)])", line.place.text):
        return ""
    is_wrapped_note = (
        above.bullet and HEADED.match(above.text) and len(above.text) > 40 and not line.after_gap
    )
    if is_wrapped_note and not line.bullet and not line.stats() >= {"ac", "hit_dice"}:
        # After a full stop, a few words alone are the next creature's name.
        return " " * (above.text[-1] not in ".)" or len(line.text) > 35 or line.text.endswith("."))
    if above.cuts and not above.cuts[-1].after and not (above.bullet and HEADED.match(above.cuts[0].before)):
        return " " * _carries_on_stats(above, line)
    is_unfinished = len(above.text) > 30 and above.text[-1] not in ".!?"
    return " " * (is_unfinished and line.text[0].islower() and not line.stats() & CORE)


def _carries_on_stats(above: Line, line: Line) -> bool:
    before, cut = line.cuts[0].before if line.cuts else line.text, above.cuts[-1]
    names_a_creature = line.cuts and re.match(r"[^\W\d][^()]*(?:\(\d+\)\W*)?$", before)
    if names_a_creature and above.stats() & CORE and len(line.stats() & (CORE | ODD_SCORES)) > 1:
        return False
    if not cut.pieces[-1].value:
        return bool(before) or (cut.pieces[-1].stat == "save" and line.text[0] in "dD")
    if (
        above.text.count("(") > above.text.count(")")
        or _RUNS_ON.search(above.text)
        or _RUNS_IN.match(line.text)
    ):
        return True
    if (
        above.stats() & CORE
        and above.stats().isdisjoint(ATTACK_LINES)
        and re.match(rf"(?i)(\d ?x ?)?{AMOUNT}", before)
    ):
        return not line.stats() & above.stats() and not has("[a-z]{3}", before)
    if len(cut.pieces) > 1 and re.search("[,;]", above.text) and not above.text.endswith("."):
        is_more_stats = line.cuts and not line.stats() & above.stats() and not HEADED.match(before + "x")
        if is_more_stats or (not line.cuts and re.match(r"[a-z\d]", line.text) and len(above.text) > 50):
            return True
    is_attack = cut.pieces[-1].stat in ("attacks", "damage") and not line.cuts
    return is_attack and bool(re.match(r"\d|[a-z][a-z ]{0,20}\(\d{0,2}d?\d", line.text))
