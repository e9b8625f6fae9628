"""Asks a shipped book a question as a test needs it: solved, or played with the dice of a worked example."""

from typing import NamedTuple

import tenfoot
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question, split_rule
from tenfoot.engines.events import Face, Lot
from tenfoot.engines.sources import by_default
from tenfoot.language.shelf import UnsavedBook
from tenfoot.program.values import spell
from tenfoot.stories.playing import play_from
from tenfoot.stories.present_play import log_of


def solved(subject, *arguments, books=(), **rulings):
    odds = tenfoot.odds(subject, *arguments, books=books, rulings=rulings)
    assert odds.method != "sampled"
    return odds


def percent(odds, outcome, places=4):
    return round(float(100 * odds.chance(outcome)), places)


class Told(NamedTuple):
    outcome: object
    story: str
    changed: dict
    """The new value of each field that changed, as in {"orc #1.hp": 0}."""


def played(subject, *arguments, dice=(), books=(), **rulings):
    """Uses up exactly these dice. A pick at random takes the first, and a decision its default."""
    left = list(dice)

    def answer(request, story):
        if isinstance(request, Lot):
            return 0
        assert isinstance(request, Face) and left and left[0] <= request.sides, (request, left)
        return left.pop(0)

    spelt = {name: spell(value) for name, value in rulings.items()}
    question = Question(*split_rule(subject), tuple(map(spell, arguments)), tuple(books), spelt)
    play = play_from(pose(question), by_default(answer))
    assert not left
    changed = {f"{change.record}.{change.field}": change.after for change in play.changes}
    return Told(play.outcome, "\n".join(log_of(play)), changed)


def posed(body, before=""):
    """The question that a rule with this body asks, in a book of its own."""
    lines = "\n    ".join(body.strip("\n").split("\n"))
    return pose(Question(UnsavedBook("mine", f"{before}\ndef main():\n    {lines}"), "main"))
