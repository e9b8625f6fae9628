"""A campaign's steps put into words, and its log as a document."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tenfoot.campaign.game import Game
from tenfoot.campaign.state import Entry, Line, Marked, State, Waiting
from tenfoot.campaign.values import as_records
from tenfoot.document.blocks import Document, Span, Story, Words
from tenfoot.document.names import capitalised
from tenfoot.engines.events import Event
from tenfoot.stories.narration import story_lines
from tenfoot.stories.playing import Change
from tenfoot.stories.present_play import change_lines


def stored_story(events: Sequence[Event]) -> tuple[Line, ...]:
    return tuple(map(stored_line, story_lines(events)))


def stored_line(line: Sequence[Span]) -> Line:
    runs = (
        (style, "".join(s.text for s in run)) for style, run in groupby(line, lambda s: (s.bold, s.struck))
    )
    return tuple(
        Marked(text, "bold" if bold else "struck") if bold or struck else text
        for (bold, struck), text in runs
        if text
    )


def difference(before: State, after: State, game: Game | None = None) -> tuple[str, ...]:
    """How the public fields of the records in both states differ."""
    old, new = as_records(before), as_records(after)
    prose = {
        (of, name): each.prose
        for of, fields in (game.classes if game else {}).items()
        for name, each in fields.items()
    }
    changes = [
        Change(
            new[id], name, old[id].fields[name], new[id].fields[name], prose.get((kept.of_class, name), "")
        )
        for id, kept in after.records.items()
        if id in old
        for name, stored in kept.fields.items()
        if not name.startswith("_") and before.records[id].fields.get(name, stored) != stored
    ]
    return tuple(change_lines(changes))


def story_of(entry: Entry | Waiting) -> Sequence[Line]:
    """Without an opening line that only repeats the title, as "Round 2." does."""
    return entry.story[1:] if entry.story[:1] == ((f"{entry.title}.",),) else entry.story


def present_log(name: str, entries: Iterable[Entry]) -> Document:
    return Document(name, [Story(list(_lines(entry))) for entry in entries], kind="booklet")


def _lines(entry: Entry) -> Iterator[Words]:
    yield [Span(capitalised(entry.title), bold=True)]
    for line in story_of(entry):
        yield [
            Span(p) if isinstance(p, str) else Span(p.text, p.style == "bold", struck=p.style == "struck")
            for p in line
        ]
    if entry.outcome:
        yield [Span(capitalised(f"{entry.outcome}."), bold=True)]
    yield from ([Span(capitalised(line), italic=True)] for line in (*entry.changes, *entry.notes))
