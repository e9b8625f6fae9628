"""A run whose dice a person throws, told as far as her replies go."""

import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from tenfoot.casting.posing import Posed
from tenfoot.engines import machine
from tenfoot.engines.events import Event, Face, Question, Request, Source
from tenfoot.engines.sources import seeded, taped
from tenfoot.errors import TenfootError
from tenfoot.stories.playing import Play, play_from

NO_ANSWER = "That is not one of the answers."
ROLL = "roll"
THE_REST = "rest"
"""Replies that leave to chance the dice at hand, or all that is still to come."""


class Paused(NamedTuple):
    story: Sequence[Event]
    wanted: Face | Question
    thrown: Sequence[int]
    """The faces so far of the dice at hand."""


def play_by_hand(posed: Posed, replies: Sequence[str], seed: int) -> Play | Paused:
    """Any other reply is a die's face, or the position of a decision's answer."""
    run = machine.run(posed.program, posed.entry, posed.rulings, posed.cast, _Replies(replies, seeded(seed)))
    if isinstance(wanted := run.waiting_for, Face | Question):
        so_far = wanted.thrown_so_far if isinstance(wanted, Face) else 0
        return Paused(run.story, wanted, run.tape[len(run.tape) - so_far :])
    return play_from(posed, taped(run.tape))


class _Replies:
    def __init__(self, replies: Sequence[str], chance: Source) -> None:
        self._replies, self._chance, self._last = deque(replies), chance, ""

    def __call__(self, request: Request, story: Sequence[Event]) -> int | None:
        is_die = isinstance(request, Face) and not (self._last == ROLL and request.thrown_so_far)
        is_decision = isinstance(request, Question) and len(request.options) > 1
        if self._last != THE_REST and (is_die or is_decision):
            if not self._replies:
                return None
            self._last = self._replies.popleft()
            if self._last not in (ROLL, THE_REST):
                return _answer(request, self._last)
        return self._chance(request, story)


def _answer(request: Request, reply: str) -> int:
    if isinstance(request, Face) and re.fullmatch(r"[0-9]{1,7}", reply):
        return checked_face(int(reply), request.sides)
    if isinstance(request, Question) and reply in map(str, range(len(request.options))):
        return int(reply)
    raise TenfootError("Type the die's face, without any bonus." if isinstance(request, Face) else NO_ANSWER)


def checked_face(face: int, sides: int) -> int:
    if face == 0 and sides in (10, 100):
        return sides
    if not 1 <= face <= sides:
        raise TenfootError(f"A d{sides} shows 1 to {sides}, not {face}.")
    return face
