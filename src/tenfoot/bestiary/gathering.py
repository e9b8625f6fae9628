"""Entries from running text: one-line stats, blocks of labelled lines, and tables.

One pass gathers each creature's stats, takes its name from the same line or from above, and takes its notes
from below.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from tenfoot.bestiary.blocks import Ability
from tenfoot.bestiary.columns import read_tables
from tenfoot.bestiary.cutting import Cut, Piece
from tenfoot.bestiary.dialects import refused_game
from tenfoot.bestiary.entries import CORE, ODD_SCORES, OLD_SCHOOL, UNLABELLED, Entry, Stat
from tenfoot.bestiary.lines import Line, read_lines
from tenfoot.bestiary.names import asides_in_name, creature_name
from tenfoot.bestiary.notes import HEADED, notes_listed, take_prose
from tenfoot.bestiary.printed import is_printed, take_other_fields, take_printed
from tenfoot.bestiary.vocabulary import ASSUMED, OTHER_FIELDS, UNPLAYED
from tenfoot.errors import Fault
from tenfoot.sheets import SheetRow

_MOST_SHARED_NOTES = 30
_PLAIN_TITLE = 7
"""The level of a title that is no Markdown heading."""
_NOT_A_NAME = re.compile(
    r"(?i)(?:stat(?:s|istics| ?block)|combat|description|(?:special )?abilities|notes?|traits):?"
)
_UNLABELLED_STATS = re.compile(r"[^\W\d][^\d:]{0,40} \d\S* \d[^.]*")


def read_text_entries(text: str, file: str) -> Iterator[Entry | Fault]:
    """An entry is given as soon as it is begun, so it is whole only once the text has all been read."""
    gatherer = _Gatherer()
    for has_cells, run in groupby(read_lines(text, file), lambda line: bool(line.cells)):
        if has_cells:
            lines = list(run)
            title = creature_name(gatherer.title.text) if gatherer.title else ""
            if rows := list(
                read_tables([SheetRow(line.place.line, line.cells) for line in lines], file, title)
            ):
                gatherer.entry = gatherer.title = None
                yield from rows
                continue
        for line in lines if has_cells else run:
            gatherer.take(line)
            yield from gatherer.results
            gatherer.results.clear()
    gatherer.pass_over_title()


class _Gatherer:
    """Takes logical lines in order, and builds the entries."""

    def __init__(self) -> None:
        self.results: list[Entry | Fault] = []
        self.entry: Entry | None = None
        self.stat_lines: list[Line] = []
        self.given: set[str] = set()
        """The stats that the entry has so far, and the labels of its asides."""
        self.taking_stats = False
        self.title: Line | None = None
        """The last line that could be the next creature's name."""
        self.hangs_from_the_entry = False
        self.preamble: list[str] = []
        """The labelled lines between that title and its stats."""
        self.shared: dict[int, list[Ability]] = {}
        """By level, the notes straight under each heading that is in force. They hold for all beneath it."""

    def take(self, line: Line) -> None:
        if is_printed(line.place.text):
            take_printed(line, self._begin(line, ""))
            self.taking_stats = False
        elif self.entry and line.text.startswith(OTHER_FIELDS):
            take_other_fields(line.text, self.entry)
        elif line.text.startswith((UNPLAYED, ASSUMED, "Printed by Tenfoot")):
            self.taking_stats = False  # A handout's small print is not about the creature.
        elif len(line.cuts) == 1 and not line.cuts[0].before and (entry := self._block_for(line)):
            self._add(line.cuts[0], line, entry)
        elif creatures := [cut for cut in line.cuts if _is_a_creature(cut, line.text)]:
            for cut in creatures:
                self._add(cut, line, self._begin(line, cut.before))
        else:
            self._take_prose(line)
        if self.entry and not self.entry.game:
            self.entry.game = refused_game(line.text)

    def _block_for(self, line: Line) -> Entry | None:
        """The entry that a line of labelled stats carries on or begins. None if the line is a note."""
        stats, first = line.stats(), line.cuts[0].pieces[0]
        is_sentence = line.text.endswith(".") and len(stats) < 2 and not re.match(r"[-+]?\d", first.value)
        is_new = self.given.isdisjoint(map(_key, line.cuts[0].pieces))
        if self.entry and self.title and self.taking_stats and is_new and not stats & CORE:
            take_prose(self.title.text, self.entry)  # It stood among the stats, so it was no title.
            self.title = None
        if self.entry and not self.title:
            if len(self.given) == 1 and self.stat_lines[0].cuts[0].before:
                self.given.clear()  # The line above may prove to be all a name, as in `Hell Hound, 4 HD`.
                return self.entry
            is_a_note = (
                line.bullet and not any(above.bullet for above in self.stat_lines[-1:]) and len(stats) < 2
            )
            is_labelled = line.text[len(first.label) :].startswith(":") and not is_sentence
            if first.stat == "special" or (is_new and not is_a_note and (self.taking_stats or is_labelled)):
                return self.entry
            if is_a_note or not stats & CORE:
                if self.taking_stats and stats and not line.bullet and not is_sentence:
                    fix = "Remove one, or put the next creature's name above it."
                    self.results.append(
                        Fault(line.place, f"{first.label} is given twice, so this line is not used.", fix)
                    )
                return None
        return None if first.stat == "special" or is_sentence else self._begin(line, "")

    def _begin(self, line: Line, before: str) -> Entry:
        place = line.place
        if self.title and (not creature_name(before) or _NOT_A_NAME.fullmatch(creature_name(before))):
            before, place = self.title.text, self.title.place
        else:
            self.pass_over_title()
        entry = Entry(creature_name(before), place, left_out=self.preamble)
        self.preamble = []
        entry.shared_notes = [note for notes in self.shared.values() for note in notes[:_MOST_SHARED_NOTES]]
        entry.assumed += (
            f'"({aside})" is not taken as part of its name.' for aside in asides_in_name(before)
        )
        self.shared.pop(_PLAIN_TITLE, None)
        self.entry, self.stat_lines, self.given, self.title, self.taking_stats = entry, [], set(), None, True
        self.results.append(entry)
        return entry

    def pass_over_title(self) -> None:
        """A line that named no creature after all belongs to the block that it hangs from."""
        title, self.preamble = self.title, []
        if self.entry and title and self.hangs_from_the_entry:
            self.entry.left_out.append(title.text)

    def _add(self, cut: Cut, line: Line, entry: Entry) -> None:
        special = ""
        for piece in cut.pieces:
            if piece.stat == "special" or piece.stat in self.given:
                special += f"; {piece.value}"
            elif piece.stat != "aside":
                if piece.stat in entry.stats:
                    entry.name = creature_name(self.stat_lines[0].text)
                    entry.abilities.clear()
                entry.stats[piece.stat] = Stat(piece.label, piece.value, line.place)
            self.given |= {_key(piece)} - {"special"}
        entry.abilities += notes_listed(special + "".join(cut.notes))
        take_prose("".join(cut.after).lstrip(" .,;"), entry)
        self.stat_lines.append(line)

    def _take_prose(self, line: Line) -> None:
        text = ": ".join(line.cells) if len(line.cells) == 2 else line.text
        is_among_stats = self.taking_stats and not self.title
        follows_a_one_liner = is_among_stats and len(self.stat_lines) == 1 < len(self.given)
        if _NOT_A_NAME.fullmatch(text):
            return
        if follows_a_one_liner and not line.bullet and _UNLABELLED_STATS.fullmatch(text) and not line.cuts:
            fix = "Label its stats, as in: ogre HD 4+1 AC 5 1d10 F4 ML 10"
            self.results.append(Fault(line.place, "This line cannot be read as a stat block.", fix))
        elif self._could_be_title(line, text):
            self.pass_over_title()
            self.hangs_from_the_entry = not (self.title or line.heading or line.after_gap)
            level = line.heading or _PLAIN_TITLE
            self.shared = {
                **{above: notes for above, notes in self.shared.items() if above < level},
                level: [],
            }
            self.taking_stats = is_among_stats and not line.heading and len(self.stat_lines) > 1
            self.title = line
        elif self.title:
            self.taking_stats = False
            if line.bullet and HEADED.match(text):
                take_prose(text, Entry("", line.place, abilities=self.shared[max(self.shared)]), line.bullet)
            elif HEADED.match(text) and len(text) < 60 and not text.endswith("."):
                self.preamble.append(text)
        elif self.entry:
            self.taking_stats &= line.bullet or (bool(HEADED.match(text)) and len(text) < 60)
            take_prose(text, self.entry, line.bullet)

    def _could_be_title(self, line: Line, text: str) -> bool:
        if line.heading or text.startswith("Name: "):
            return True
        name = creature_name(text)
        words = re.findall(r"\S*[^\W\d]{2}\S*", name)
        if not 0 < len(words) <= 7 or len(text) > 80 or text[-1] in ".!?," or HEADED.match(text):
            return False
        if line.bullet and self.title:
            return not (self.title.heading and text[0].isalpha())
        if line.bullet and self.entry:  # A list of creatures has a bullet for each name.
            return bool(re.match(r"\s*(?:[-*+•] |\d+[.)])", self.entry.place.text))
        if not self.title:
            return True
        # Under a line that could be the name, this one is likelier a description unless it looks like a name.
        if re.match(r"(?i)(?:an?|tiny|small|medium|large|huge) [a-z]", text) and not name.istitle():
            return False
        return name.istitle() or name.isupper() or len(words) <= 2 or (len(words) == 3 and "," not in name)


def _key(piece: Piece) -> str:
    return f"aside {piece.label.casefold()}" if piece.stat == "aside" else piece.stat


def _is_a_creature(cut: Cut, text: str) -> bool:
    """Whether stats in mid-line are a creature's block, not a mention in prose."""
    stats, before = cut.stats(), cut.before.rstrip()
    if not stats & OLD_SCHOOL and not ("hp" in stats and stats & (ODD_SCORES | {UNLABELLED})):
        return False
    if len(before.split()) > 7 and before[-1] not in ":(.[-)":
        return len(stats) > 3
    if len(stats) > 2 or {"ac", "hit_dice"} <= stats:
        return True
    is_sentence = HEADED.match(before) or (text.endswith(".") and UNLABELLED not in stats)
    return not is_sentence and len(before.split()) <= 4 and len(text.split()) <= 16
