"""Finds a run of a rule that ends a given way, however seldom it does."""

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from tenfoot.casting.posing import Posed
from tenfoot.chances.measures import find_outcome, outcomes_in
from tenfoot.chances.odds import NEVER_ENDS, PREVAILS, STILL_GOING, Outcome
from tenfoot.chances.playtesting import Playtest, playtest
from tenfoot.engines.events import Event, Face, Request
from tenfoot.engines.sources import seeded
from tenfoot.errors import TenfootError
from tenfoot.notes import Note
from tenfoot.program.values import spell
from tenfoot.stories.playing import Play, play_from, replay

LOADED = Note("This is so rare that the dice were loaded to find it.")

_PLAYTESTS = (500, 300_000)
_MOST_STEPS = 300_000_000
_MOST_LOADED_DICE = 100_000
_MOST_LOADED_RUNS = 5_000
_LOADINGS = (0.5, 0.9, 0.99)
"""How often a loaded die shows its favoured face. Never always, or an exploding one would not stop."""


def show_run(posed: Posed, found: Playtest, typed: str) -> Play | None:
    """The first run that had this outcome, narrated; or None if the playtest never met it."""
    known: list[Outcome] = [
        *outcomes_in([found]),
        NEVER_ENDS,
        STILL_GOING,
        *(posed.rule.result.choices or ()),
    ]
    if posed.rule.result.kind == "int" and re.fullmatch(r"\s*-?\d{1,12}\s*", typed):
        known.append(int(typed))
    elif posed.rule.result.has_records:
        known += [*map(str, posed.cast.records), "none"]
    met = [
        each for each in found.meant_by(find_outcome(typed, [*known, PREVAILS])) if each in found.first_run
    ]
    if not met or found.seed is None:
        return None
    outcome = min(met, key=found.first_run.__getitem__)
    shown = replay(posed, found.seed, found.first_run[outcome])
    if shown.is_whole:
        return shown
    # The playtest followed it much further than its story can be told.
    after = found.still_going.after if found.still_going and outcome == STILL_GOING else None
    return replace(shown, outcome=outcome, after=after, changes=())


def example_of(posed: Posed, outcome: str, seed: int) -> Play:
    """A run of a playtest if one ends that way, and otherwise a run with loaded dice."""
    for runs in _PLAYTESTS:
        found = playtest(posed, seed, runs, most_steps=_MOST_STEPS)
        if shown := show_run(posed, found, outcome):
            return shown
    dice = _LoadedDice(seed)
    with suppress(TenfootError):
        for _ in range(_MOST_LOADED_RUNS):
            dice.reload()
            if spell((played := play_from(posed, dice)).outcome) == outcome:  # type: ignore[arg-type]
                return replace(played, notes=(LOADED, *played.notes))
    raise TenfootError(
        f'No example of "{outcome[:80]}" came up in {found.total:,} runs, nor with loaded dice.'
    )


class _LoadedDice:
    """For the length of a run, each roller's die of each purpose leans high, leans low or is fair."""

    def __init__(self, seed: int) -> None:
        self._chance, self._fair, self._left = random.Random(seed), seeded(seed + 1), _MOST_LOADED_DICE
        self.reload()

    def reload(self) -> None:
        self._favoured: dict[object, int | None] = {}
        self._loading = self._chance.choice(_LOADINGS)

    def __call__(self, request: Request, story: Sequence[Event]) -> int | None:
        self._left -= 1
        if self._left < 0:
            return None
        if isinstance(request, Face):
            roller = getattr(next(iter(request.among), None), "name", "")
            face = self._favoured.setdefault(
                (roller, request.rule, request.into, request.sides),
                self._chance.choice((1, request.sides, None)),
            )
            if face and self._chance.random() < self._loading:
                return face
        return self._fair(request, story)
