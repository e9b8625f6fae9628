"""A campaign's steps put into words, and its log as text, Markdown or BBCode."""

import re
from collections.abc import Iterable, Iterator, Sequence

from tenfoot.campaign.narrator import Narrator
from tenfoot.campaign.state import Entry, Line, Marked, Waiting
from tenfoot.engines.events import Event
from tenfoot.report.markup import Format, bold, escape, italic, lines, one_line, struck
from tenfoot.report.narration import capitalised, story_lines, value_text, words_text
from tenfoot.report.play import change_lines


def _story(events: Sequence[Event]) -> tuple[Line, ...]:
    return tuple(tuple(_unmarked(line)) for line in story_lines(events, "bbcode"))


def _unmarked(bbcode: str) -> Iterator[str | Marked]:
    """Of the three formats, BBCode is the one whose marks cannot be mistaken for a user's own text."""
    for at, piece in enumerate(re.split(r"(\[[bs]\].*?\[/[bs]\])", bbcode)):
        text = (piece[3:-4] if at % 2 else piece).replace("[\u200b", "[")
        if text:
            yield Marked(text, "bold" if piece[1] == "b" else "struck") if at % 2 else text


NARRATOR = Narrator(_story, words_text, value_text, change_lines)


def story_of(entry: Entry | Waiting) -> Sequence[Line]:
    """Without an opening line that only repeats the title, as "Round 2." does."""
    return entry.story[1:] if entry.story[:1] == ((f"{entry.title}.",),) else entry.story


def log_text(name: str, entries: Iterable[Entry], format: Format) -> str:
    title = escape(one_line(name), format)
    heading = f"# {title}" if format == "markdown" else bold(title, format)
    return "\n\n".join([heading, *(_entry_text(entry, format) for entry in entries)]) + "\n"


def _entry_text(entry: Entry, format: Format) -> str:
    def plain(text: str) -> str:
        return escape(capitalised(one_line(text)), format)

    told = [
        bold(plain(entry.title), format),
        *(_line_text(line, format) for line in story_of(entry)),
        *([bold(plain(f"{entry.outcome}."), format)] if entry.outcome else []),
        *(italic(plain(line), format) for line in (*entry.changes, *entry.notes)),
    ]
    return lines(told, format)


def _line_text(line: Line, format: Format) -> str:
    return "".join(
        escape(piece, format)
        if isinstance(piece, str)
        else (bold if piece.style == "bold" else struck)(escape(piece.text, format), format)
        for piece in line
    )
