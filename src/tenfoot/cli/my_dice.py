"""Asks the person at the keyboard for real dice and decisions. Prompts go to stderr."""

import re
import sys
from collections import deque
from collections.abc import Sequence

import click

from tenfoot.casting.typed import matching
from tenfoot.document.blocks import text_of
from tenfoot.document.escaping import one_line
from tenfoot.document.names import capitalised
from tenfoot.engines.events import Event, Face, Folded, Picked, Question, Request, Thrown
from tenfoot.engines.sources import seeded
from tenfoot.errors import TenfootError, listed
from tenfoot.seeds import settle_seed
from tenfoot.stories.narration import purpose_of, story_lines, value_text, words_text

_SHORT_ANSWERS = {"y": "yes", "n": "no"}


class AtTheTable:
    """A source for the machine. Picks at random, and dice that the person skips, come from the seed."""

    def __init__(self, seed: int | None) -> None:
        self.rolled_for_them = seeded(settle_seed(seed))
        self.typed: deque[int] = deque()
        self.told = 0
        self.leaving_it_to_us = False
        click.echo("Type the faces of your dice. An empty line rolls them for you.", err=True)

    def __call__(self, request: Request, story: Sequence[Event]) -> int | None:
        if isinstance(request, Question):
            self._catch_up(story)
            return _decide(request)
        if isinstance(request, Face):
            self.leaving_it_to_us &= request.thrown_so_far > 0
            while not self.leaving_it_to_us:
                if not self.typed:
                    self._catch_up(story)
                    self._ask_for(request)
                elif 1 <= (face := self.typed.popleft()) <= request.sides:
                    return face
                else:
                    click.echo(f"A d{request.sides} shows 1 to {request.sides}, not {face}.", err=True)
                    self.typed.clear()
        return self.rolled_for_them(request, story)

    def _catch_up(self, story: Sequence[Event]) -> None:
        """Tell the story as far as the last thing said; the throws after it may yet be part of a sentence."""
        end = next(
            (
                at
                for at in range(len(story), self.told, -1)
                if not isinstance(story[at - 1], Thrown | Picked | Folded)
            ),
            self.told,
        )
        for line in story_lines(story[self.told : end]):
            click.echo(text_of(line), err=True)
        self.told = end

    def _ask_for(self, request: Face) -> None:
        wanted = f"the next d{request.sides} of {request.of}" if request.thrown_so_far else str(request.of)
        line = _read(f"{purpose_of(request)}. Roll {wanted}:")
        faces = re.split(r"[\s,+]+", line)
        self.leaving_it_to_us = not line
        if line and not all(re.fullmatch(r"[0-9]{1,7}", face) for face in faces):
            click.echo("Type each die's face, with spaces between and without any bonus: 3 5 1", err=True)
        elif line:
            # A d10 shows 0 for 10, and percentile dice 00 for 100.
            self.typed += (
                int(face) or (request.sides if request.sides in (10, 100) else 0) for face in faces
            )


def _decide(question: Question) -> int:
    options = [value_text(option) for option in question.options]
    asked = f"{capitalised(str(question.who))}: {words_text(question.words)}"
    while True:
        line = _read(f"{asked} ({' / '.join(options)}) [{options[question.default]}]")
        if not line:
            return question.default
        if chosen := matching(_SHORT_ANSWERS.get(line.casefold(), line), options):
            return options.index(chosen)
        if re.fullmatch(r"[0-9]{1,7}", line) and 1 <= int(line) <= len(options) and options != ["no", "yes"]:
            return int(line) - 1
        click.echo(one_line(f"Answer {listed(options, 'or')}."), err=True)


def _read(prompt: str) -> str:
    click.echo(f"{one_line(prompt)} ", nl=False, err=True)
    line = sys.stdin.readline()
    if not sys.stdin.isatty():
        click.echo(one_line(line), err=True)
    if not line:
        raise TenfootError("The answers ran out before the rule had ended.")
    return line.strip()
