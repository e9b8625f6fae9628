"""Games whose stat blocks look like those of B/X, but with ascending armour class and a move by the round."""

import re

from tenfoot.bestiary.entries import Entry

BASIC_FANTASY, DCC, FIFTH_EDITION = "Basic Fantasy", "Dungeon Crawl Classics", "fifth edition"

_REFUSED = {
    FIFTH_EDITION: r"\b(?:challenge|cr):? [\d/]{1,4} \((?:[\d,]+ xp|xp [\d,]+; pb)|\bpassive perception \d"
    r"|\b(?:melee|ranged) (?:weapon attack|spell attack|attack roll):",
    "third edition or Pathfinder": r"\btouch \d\d?, flat-footed \d",
}


def refused_game(line: str) -> str:
    """The game that a line gives away, of those whose attacks and saves cannot be carried over."""
    return next((game for game, mark in _REFUSED.items() if re.search(mark, line, re.IGNORECASE)), "")


def game_of(entry: Entry) -> str:
    if "action_dice" in entry.stats or re.match(r"(?i)fort\b", entry.value("save")):
        return DCC
    if "thac0" in entry.stats or not re.match(r"(?!10)\d\d(?!\d| ?[\[(/] ?-?\d\b)", entry.value("ac")):
        return ""
    if "hit_dice" not in entry.stats and re.match(r"\d+ ?\(\d+d\d", entry.value("hp")):
        return FIFTH_EDITION
    labels = " ".join(entry.stats[key].label for key in ("attacks", "damage", "save") if key in entry.stats)
    has_its_labels = re.search(r"(?i)^(?:no|#)|\bdam\b| as$", labels)
    return BASIC_FANTASY if has_its_labels and entry.value("save")[:1].isalpha() else ""


def descending(number: int, entry: Entry) -> int:
    """An ascending armour class turned round, or an attack bonus as a THAC0."""
    return (20 if entry.game == BASIC_FANTASY else 19) - number
