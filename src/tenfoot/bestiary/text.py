"""Entries from running text: one-line stats, blocks of labelled lines, and Markdown tables.

One pass gathers each creature's stats, takes its name from the same line or from above, and takes its
abilities from below.
"""

import re
from collections.abc import Iterator

from tenfoot.bestiary.columns import is_header, read_rows
from tenfoot.bestiary.entries import ODD_SCORES, OLD_SCHOOL, Entry, Stat, stat_labelled
from tenfoot.bestiary.lines import ABILITY, CORE, Line, read_lines
from tenfoot.bestiary.names import creature_name
from tenfoot.bestiary.scanning import Found
from tenfoot.errors import Fault
from tenfoot.sheets import SheetRow

DESCRIPTION = "anything in its description"
_NOT_A_NAME = re.compile(
    r"(?i)stat(?:s|istics| ?block)|combat|description|(?:special )?abilities|notes?|traits"
)


def read_text_entries(text: str, file: str) -> Iterator[Entry | Fault]:
    """An entry is given as soon as it is begun, so it is whole only once the text has all been read."""
    gatherer = _Gatherer(file)
    for line in read_lines(text, file):
        gatherer.take(line)
        yield from gatherer.results
        gatherer.results.clear()
    gatherer.end_table()
    yield from gatherer.results


def _is_whole(found: Found, text: str) -> bool:
    """Whether stats in mid-line are a creature's block, not a mention in prose."""
    stats = found.names()
    if not stats & OLD_SCHOOL and not ("hp" in stats and (stats & ODD_SCORES or re.search(r"\(d\d", text))):
        return False
    before = found.before.rstrip()
    if len(before.split()) > 7 and before[-1] not in ":(.[-)":
        return len(stats) > 3
    if len(stats) > 2 or {"ac", "hit_dice"} <= stats:
        return True
    is_sentence = text.endswith(".") and not re.search(r"d\d", text)
    return not is_sentence and len(found.before.split()) <= 4 and len(text.split()) <= 16


class _Gatherer:
    """Takes logical lines in order, and builds the entries."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.results: list[Entry | Fault] = []
        self.table: list[SheetRow] = []
        self.current: list[Entry] = []
        """The entry being built, or one for each column where creatures stand side by side."""
        self.taking_stats = False
        self.title: Line | None = None
        """The last line that could be the next creature's name."""
        self.after_one_liner = False

    def take(self, line: Line) -> None:
        if is_header(line.cells):
            self.end_table()
            self.table = [SheetRow(line.place.line, line.cells)]
            return
        if self.table and line.cells:
            self.table.append(SheetRow(line.place.line, line.cells))
            return
        self.end_table()
        first = line.found[0] if line.found else None
        if first and len(line.cells) > 2 and len(first.stats) == 1 and self._take_side_by_side(line):
            return
        if first and not first.before and len(line.found) == 1 and self._is_block_line(line):
            self._add(first, line)
        elif whole := [found for found in line.found if _is_whole(found, line.text)]:
            for found in whole:
                self._begin(line, creature_name(found.before))
                self._add(found, line)
            self.after_one_liner = True
            return
        else:
            self._take_prose(line)
        self.after_one_liner = False

    def end_table(self) -> None:
        if self.table:
            self.results.extend(
                read_rows(self.table, self.file, creature_name(self.title.text) if self.title else "")
            )
            self.table, self.current, self.title = [], [], None

    def _is_block_line(self, line: Line) -> bool:
        """Whether a line that starts with a label gives stats. If it starts a block, that is begun."""
        stats = line.stats()
        stat, label, value = line.found[0].stats[0]
        is_special = stat.startswith("special")
        is_sentence = line.text.endswith(".") and len(stats) < 2 and not re.match(r"[-+]?\d", value)
        same_creature = bool(self.current) and not self.title
        if same_creature and not stats & self.current[0].stats.keys():
            has_colon = line.text[len(label) :].startswith(":")
            if self.taking_stats or (has_colon and (is_special or not is_sentence)):
                return True
        if is_special or is_sentence:
            return False
        if same_creature and not stats & CORE:
            if self.taking_stats and not line.bullet:
                fix = "Remove one, or put the next creature's name above it."
                self.results.append(
                    Fault(line.place, f"{label} is given twice, so this line is not used.", fix)
                )
            return False
        self._begin(line, "")
        return True

    def _begin(self, line: Line, name: str) -> None:
        place = line.place
        if self.title and (not name or _NOT_A_NAME.fullmatch(name)):
            name, place = creature_name(self.title.text), self.title.place
        self.current = [Entry(name, place)]
        self.results.extend(self.current)
        self.title, self.taking_stats = None, True

    def _add(self, found: Found, line: Line) -> None:
        entry = self.current[0]
        for stat, label, value in found.stats:
            if stat != "aside":
                entry.stats.setdefault(stat, Stat(label, value, line.place))
            elif rest := re.match(r"(?i)(?:xp \d+(?:,\d{3})*|al \w+)[,;]? ([^(].*)", f"{label} {value}"):
                entry.loose.extend([rest[1]] if re.search(r"\d", rest[1]) else [])
        if re.search(r"\d", found.after) and "hp" in found.names() and not found.names() & OLD_SCHOOL:
            entry.loose.append(found.after)
        elif found.after.strip(" ."):
            self._describe(found.after.lstrip(" .,;"))

    def _take_side_by_side(self, line: Line) -> bool:
        """A row that gives one stat for several creatures, whose names head the columns."""
        label, *values = line.cells
        stat = stat_labelled(label)
        if not stat:
            return False
        if self.title and len(self.title.cells) >= len(values):
            names = self.title.cells[-len(values) :]
            self.current = [Entry(creature_name(name), self.title.place) for name in names]
            self.results.extend(self.current)
            self.title, self.taking_stats = None, True
        if len(self.current) != len(values):
            return False
        shared = next((value for value in values if value), "") if not all(values) else ""
        for entry, value in zip(self.current, values, strict=True):
            if stat != "aside":
                entry.stats[stat] = Stat(label, value or shared, line.place)
        return True

    def _take_prose(self, line: Line) -> None:
        text = line.text
        ability = ABILITY.match(text)
        is_unknown_label = (ability or len(line.cells) == 2) and len(text) < 60 and not line.bullet
        if self.taking_stats and is_unknown_label and not text.startswith("Name: "):
            self._describe(text if ability else ": ".join(line.cells))
            return
        self.taking_stats = self.taking_stats and line.bullet and not ability
        if _NOT_A_NAME.fullmatch(text.rstrip(":")):
            return
        if (
            self.after_one_liner
            and not line.bullet
            and not ability
            and re.search(r"\dd\d|\d \d", text)
            and not text.endswith(".")
        ):
            fix = "Label its stats, as in: ogre HD 4+1 AC 5 1d10 F4 ML 10"
            self.results.append(Fault(line.place, "This line cannot be read as a stat block.", fix))
        elif self._could_be_title(line):
            self.title, self.taking_stats = line, False
        elif not self.title:
            self._describe(text)

    def _could_be_title(self, line: Line) -> bool:
        if line.heading or line.text.startswith("Name: ") or (len(line.cells) > 1 and not line.found):
            return True
        name = creature_name(line.text)
        words = name.split()
        if (
            not 0 < len(words) <= 7
            or len(line.text) > 80
            or line.text[-1] in ".!?,"
            or ABILITY.match(line.text)
        ):
            return False
        if self.title is None or line.bullet:
            return not (self.title and self.title.heading and line.text[0].isalpha())
        # Under a line that could be the name, this one is likelier a description unless it looks like a name.
        if re.match(r"(?i)(?:an?|tiny|small|medium|large) [a-z]", line.text) and not name.istitle():
            return False
        return name.istitle() or name.isupper() or len(words) <= 2 or (len(words) == 3 and "," not in name)

    def _describe(self, text: str) -> None:
        names = [match[1] for part in text.split(". ") if (match := ABILITY.match(part.strip()))]
        abilities = [name.strip() for listed in names for name in listed.split(";")]
        if re.fullmatch(r"(?i)(?:type: )?undead\.?", text):
            abilities = ["undead"]
        for entry in self.current:
            entry.abilities.extend(abilities or [DESCRIPTION])
