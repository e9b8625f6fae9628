"""One run of a rule as text, Markdown, BBCode or JSON: the verdict, the story, and what changed."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from tenfoot.questions.odds import NEVER_ENDS, STILL_GOING, Outcome
from tenfoot.questions.playing import Change, Play
from tenfoot.report.figures import json_outcome, lasted_json
from tenfoot.report.markup import Format, bold, escape, italic, lines, one_line
from tenfoot.report.narration import capitalised, story_lines, value_text
from tenfoot.report.wording import caveats_apart, lasted_text, outcome_text, rulings_said

_OPENING_OF_A_LONG_STORY = 60
_AND_SO_ON: dict[Outcome, str] = {
    NEVER_ENDS: "And so on, for ever.",
    STILL_GOING: "And so on, until it was stopped.",
}


def play_text(play: Play, format: Format = "text", with_story: bool = True) -> str:
    caveats, said = (
        [italic(escape(one_line(line), format), format) for line in part]
        for part in caveats_apart(play_small_print(play, format))
    )
    blocks = [
        [bold(escape(f"{capitalised(ending_text(play))}.", format), format), *caveats],
        log_of(play, format) if with_story else [],
        [escape(line, format) for line in change_lines(play.changes)],
        said,
    ]
    return "\n\n".join(lines(block, format) for block in blocks if block)


def ending_text(play: Play) -> str:
    return lasted_text(play.after) if play.after else outcome_text(play.outcome)


def play_json(play: Play) -> dict[str, Any]:
    after = {"after": lasted_json(play.after)} if play.after else {}
    return {"outcome": json_outcome(play.outcome), **after, "seed": play.seed, "log": log_of(play)}


def log_of(play: Play, format: Format = "text") -> list[str]:
    if play.is_whole:
        return story_lines(play.story, format)
    opening = story_lines(play.story[:_OPENING_OF_A_LONG_STORY], format)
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
        return name if change.after else f"{name}: no"
    return f"{name} {value_text(change.before)} → {value_text(change.after)}"


def play_small_print(play: Play, format: Format = "text") -> list[str]:
    said = [*play.notes, *rulings_said(play.rulings)]
    if play.playtest_run is not None:
        said.append(f"Run {play.playtest_run + 1:,} of the playtest with seed {play.seed}.")
    elif play.seed is not None:
        said.append(
            f"Seed {play.seed}" if format == "text" else f"tenfoot play {play.question} --seed {play.seed}"
        )
    return said
