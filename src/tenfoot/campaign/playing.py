"""The steps that the rules take: one rule, or a round of a fight, with rolled or real dice.

A step that needs a die or a decision from the referee stops and keeps its tape. Each reply plays it again
from the start, so no half-run rule is ever stored.
"""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tenfoot.campaign.rolls import rolled
from tenfoot.campaign.sitting import RULES_CHANGED, played_by_the_rules
from tenfoot.campaign.state import (
    Action,
    Campaign,
    DecisionWanted,
    Entry,
    State,
    Step,
    Waiting,
)
from tenfoot.engines.events import Event, Face, Question, Request, Source
from tenfoot.engines.sources import seeded, taped
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.seeds import settle_seed
from tenfoot.stories.by_hand import NO_ANSWER, checked_face


@frozen
class Reply:
    """What the referee gives a waiting step."""

    text: str = ""
    """Faces of dice, or an option's position. Without it, dice are rolled and a decision is the default."""
    leave_the_rest: bool = False
    """Whether the step goes on to its end without stopping again."""


def start(campaign: Campaign, action: Action, seed: int | None = None) -> Step | Waiting:
    settings = campaign.settings
    referee = _Referee(seeded(settle_seed(seed)), settings.real_dice, settings.asks)
    return _played(campaign.state, replace(action, orders=settings.orders and settings.asks), referee)


def _played(state: State, action: Action, source: Source) -> Step | Waiting:
    return (rolled if action.kind in ("dice", "table") else played_by_the_rules)(state, action, source)


def resume(campaign: Campaign, reply: Reply, seed: int | None = None) -> Step | Waiting:
    waiting, settings, stops = _still_waiting(campaign), campaign.settings, not reply.leave_the_rest
    referee = _Referee(seeded(settle_seed(seed)), settings.real_dice and stops, settings.asks and stops)
    tape, text = waiting.tape, reply.text.strip()
    if isinstance(waiting.wanted, DecisionWanted):
        if text and text not in map(str, range(len(waiting.wanted.options))):
            raise TenfootError(NO_ANSWER)
        tape += (int(text) if text else waiting.wanted.default,)
    else:
        referee.faces += _faces(text)
        referee.left_to_us = 0 if text else 1
    result = _played(campaign.state, waiting.action, taped(tape, referee))
    if referee.faces:
        raise TenfootError(f"That is {len(referee.faces)} more than the dice that are wanted for now.")
    if isinstance(result, Waiting):
        return replace(result, earlier_stops=(*waiting.earlier_stops, len(waiting.tape)))
    return replace(
        result, entry=replace(result.entry, tape=waiting.tape, stops=waiting.earlier_stops, was_answered=True)
    )


def reopened(before: Campaign, entry: Entry) -> Waiting:
    """A step that a reply ended, as it was just before that reply. `before` is the campaign without it."""
    if not (entry.was_answered and entry.action):
        raise TenfootError("No reply ended that step, so there is none to take back.")
    return replace(_replayed(before, entry.action, entry.tape), earlier_stops=entry.stops)


def take_back(campaign: Campaign) -> Waiting | None:
    """A waiting step as it was before the last reply, or None if it has had none."""
    if campaign.waiting is None or not campaign.waiting.earlier_stops:
        return None
    waiting = _still_waiting(campaign)
    *earlier, last = waiting.earlier_stops
    return replace(_replayed(campaign, waiting.action, waiting.tape[:last]), earlier_stops=tuple(earlier))


def _still_waiting(campaign: Campaign) -> Waiting:
    """The tape means nothing unless today's rules tell the same story with it."""
    if (waiting := campaign.waiting) is None:
        raise TenfootError("No step is waiting for an answer.")
    today = _replayed(campaign, waiting.action, waiting.tape)
    if (today.story, today.wanted) != (waiting.story, waiting.wanted):
        raise TenfootError(RULES_CHANGED)
    return waiting


def _replayed(campaign: Campaign, action: Action, tape: Sequence[int]) -> Waiting:
    try:
        result = _played(campaign.state, action, taped(tape))
    except TenfootError:
        raise TenfootError(RULES_CHANGED) from None
    if not isinstance(result, Waiting):
        raise TenfootError(RULES_CHANGED)
    return result


def _faces(text: str) -> list[int]:
    # A phone's number pad has no space bar, so any of its signs will do between faces.
    faces = [face for face in re.split(r"[\s,.;+*#]+", text) if face]
    if not all(re.fullmatch(r"[0-9]{1,7}", face) for face in faces) or (text and not faces):
        raise TenfootError("Type each die's face, without any bonus: 3 5 1")
    return [int(face) for face in faces]


@dataclass
class _Referee:
    """A source that answers what it may, and leaves the rest for a person."""

    chance: Source
    real_dice: bool
    asks: bool
    faces: deque[int] = field(default_factory=deque)
    left_to_us: int = 0
    """1 when the referee has left us the dice at hand, and 2 once we have begun on them."""

    def __call__(self, request: Request, story: Sequence[Event]) -> int | None:
        if isinstance(request, Question) and self.asks and len(request.options) > 1:
            return None
        if isinstance(request, Face):
            if self.faces:
                return checked_face(self.faces.popleft(), request.sides)
            ours = self.left_to_us == 1 or (self.left_to_us == 2 and request.thrown_so_far > 0)
            self.left_to_us = 2 if ours else 0
            if self.real_dice and not ours:
                return None
        return self.chance(request, story)
