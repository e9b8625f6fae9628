"""One run of a rule: the verdict, the story, and what changed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from tenfoot.casting.in_force import Rulings
from tenfoot.chances.odds import NEVER_ENDS, STILL_GOING, Outcome
from tenfoot.chances.odds_data import json_outcome, lasted_json
from tenfoot.chances.shares import lasted_text, outcome_text
from tenfoot.document.blocks import Document, Heading, Paragraph, Story, Words, text_of
from tenfoot.document.escaping import one_line
from tenfoot.document.names import capitalised
from tenfoot.engines.events import Folded
from tenfoot.notes import Note
from tenfoot.remedies import ShowEveryDie
from tenfoot.stories.narration import in_brief, story_lines, value_text
from tenfoot.stories.playing import Change, Play

_OPENING_OF_A_LONG_STORY = 60
_AND_SO_ON: dict[Outcome, str] = {
    NEVER_ENDS: "And so on, for ever.",
    STILL_GOING: "And so on, until it was stopped.",
}


def present_play(play: Play) -> Document:
    notes, command = [*play.notes, *play.rulings.notes()], ""
    if play.playtest_run is not None:
        notes.append(Note(f"Run {play.playtest_run + 1:,} of the playtest with seed {play.seed}."))
    elif play.seed is not None:
        notes.append(Note(f"Seed {play.seed}"))
        command = f"tenfoot play {play.question} --seed {play.seed}"
    story = Story(_told(play))
    if play.is_whole and len(brief := in_brief(play.story)) < sum(
        not isinstance(e, Folded) for e in play.story
    ):
        story = Story(story_lines(brief), in_full=story.lines)
        notes.insert(0, Note("This is told in brief.", remedy=ShowEveryDie()))
    body = [story, Story(change_lines(play.changes), "small")]
    return Document(f"{capitalised(ending_text(play))}.", body, notes, command=command)


def with_its_run(playtest: Document, run: Play | None, runs: int, ending: str) -> Document:
    """A playtest, and then the story of the run that was asked for."""
    if run is None:
        return replace(
            playtest, body=[*playtest.body, Paragraph(f'None of these {runs:,} runs ended in "{ending}".')]
        )
    story = present_play(replace(run, rulings=Rulings(), notes=()))
    return replace(playtest, body=[*playtest.body, Heading(story.title), *story.body, story.closing])


def ending_text(play: Play) -> str:
    return lasted_text(play.after) if play.after else outcome_text(play.outcome)


def play_json(play: Play) -> dict[str, Any]:
    after = {"after": lasted_json(play.after)} if play.after else {}
    return {"outcome": json_outcome(play.outcome), **after, "seed": play.seed, "log": log_of(play)}


def log_of(play: Play) -> list[str]:
    return list(map(text_of, _told(play)))


def _told(play: Play) -> Sequence[Words]:
    if play.is_whole:
        return story_lines(play.story)
    opening = story_lines(play.story[:_OPENING_OF_A_LONG_STORY])
    return [*opening, _AND_SO_ON.get(play.outcome, "And so on, to an end that is too far off to tell.")]


def change_lines(changes: Sequence[Change]) -> list[str]:
    """A line for each way that records changed, naming all those that changed so."""
    changed_alike: dict[str, list[Any]] = {}
    for record, own in groupby(changes, lambda change: change.record):
        changed_alike.setdefault(", ".join(map(_change, own)), []).append(record)
    return [
        one_line(f"{capitalised(value_text(tuple(records)))}: {how}")
        for how, records in changed_alike.items()
    ]


def _change(change: Change) -> str:
    name = change.field.replace("_", " ")
    if isinstance(change.after, bool):
        return name if change.after else f"no longer {_what_it_did(change.prose) or name}"
    return f"{name} {value_text(change.before)} → {value_text(change.after)}"


def _what_it_did(prose: str) -> str:
    """Such as "carries a shield", from a field's description. The name of a state serves as it is."""
    clause = re.match(r"(?!Is |Was |This |Its )[A-Z][a-z]+s [^.,:;{]{1,30}(?=[.,:;])", prose)
    return clause[0][0].lower() + clause[0][1:] if clause else ""
