"""A compiled rule inside its host: playing a batch of runs, and reading back what they came to."""

import struct
import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import field
from typing import TypeVar

from tenfoot.engines.native import image as memory
from tenfoot.engines.native.emitting import Emitted
from tenfoot.engines.native.functions import NO_SUCH_KIND
from tenfoot.errors import Fault, FaultsError, TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.instructions import Tally
from tenfoot.program.mustering import model_at
from tenfoot.program.operations import failure
from tenfoot.program.types import TEXT, Type
from tenfoot.program.values import Record, Value

if sys.platform == "emscripten":
    from tenfoot.engines.native.in_a_browser import Instance
else:
    from tenfoot.engines.native.on_a_desk import Instance

_T = TypeVar("_T")


class FailedRunError(FaultsError):
    """A failure, with the number of the run that met it."""

    def __init__(self, run: int, *faults: Fault) -> None:
        super().__init__(*faults)
        self.run, self.args = run, (run, *faults)


@frozen
class CutRun:
    """A run that was stopped before it had ended."""

    number: int
    steps: int
    tallies: Mapping[str, int]
    """As far as they had got."""
    growing: frozenset[str] | None = None
    """Once it is proved never to end, the tallies that grow for ever."""


@frozen
class Sample:
    """What some runs came to. Adding two gives what all of them came to."""

    runs: int = 0
    steps: int = 0
    results: Counter[Value] = field(default_factory=Counter)
    first_run: Mapping[Value, int] = field(default_factory=dict)
    """For each result, the number of a run that gave it."""
    cut_runs: tuple[CutRun, ...] = ()
    tallies: Mapping[str, Counter[int]] = field(default_factory=dict)
    """For each tally, how many runs brought it to each value. Those that were cut are among them."""
    came_into_play: Counter[str] = field(default_factory=Counter)
    fates: Mapping[tuple[Record, str], int] = field(default_factory=dict)
    first_in_play: Mapping[str, int] = field(default_factory=dict)
    """For each house rule, the number of a run in which it came into play."""

    def __add__(self, later: "Sample") -> "Sample":
        return Sample(
            self.runs + later.runs,
            self.steps + later.steps,
            _together(self.results, later.results),
            {**later.first_run, **self.first_run},
            self.cut_runs + later.cut_runs,
            {name: _together(self.tallies.get(name), counts) for name, counts in later.tallies.items()},
            self.came_into_play + later.came_into_play,
            {fate: self.fates.get(fate, 0) + count for fate, count in later.fates.items()},
            {**later.first_in_play, **self.first_in_play},
        )


def _together(so_far: Counter[_T] | None, batch: Counter[_T]) -> Counter[_T]:
    """Counter's own + goes through all that came before in Python, and a tally of gold has many values."""
    both = Counter(so_far)
    both.update(batch)
    return both


class Player:
    """One thread's copy of the module."""

    def __init__(self, emitted: Emitted, result: Type) -> None:
        self.emitted, self.result = emitted, result
        self.instance = Instance(emitted.text)
        self.instance.write(emitted.image.start, bytes(emitted.image.data))
        self._write(memory.SETTINGS, *map(emitted.settings.__getitem__, memory.SETTING_NAMES))

    def _write(self, start: int, *words: int) -> None:
        self.instance.write(start, struct.pack(f"<{len(words)}q", *words))

    def get(self, name: str) -> int:
        return self.instance.get(name)

    def read(self, shape: str, start: int) -> tuple[int, ...]:
        size = struct.calcsize(shape)
        return struct.unpack(shape, self.instance.read(start, start + size)) if size else ()

    def play(self, seed: int, first: int, end: int, budget: int, may_fill: bool = False) -> Sample:
        """Each run has `budget` steps. With `may_fill`, one that runs out of room is only cut."""
        self._write(memory.ORDERS, seed, first, end, budget)
        cut: list[CutRun] = []
        order = "play"
        while not self.instance.call(order):
            order, run = "play_on", self.get("current_run")
            if self.get("rehearsing"):
                self.instance.call("give_up_rehearsing")
                continue
            if (site := self.get("failed")) < 0 and not may_fill:
                raise TenfootError(
                    f"One run's lists filled the {memory.MEMORY >> 20} MB that a playtest has for them. "
                    "Look for a loop that never ends, or keep a count in place of a growing list."
                )
            if site > 0:
                what, place = self.emitted.sites[site - 1]
                if what == NO_SUCH_KIND:
                    image = self.emitted.image
                    model_at(place, str(image.value(self.get("missing"), TEXT)), image.layout.cast)
                raise FailedRunError(run, *failure(what, place).faults)
            counters = self.read(f"<{len(self.emitted.channels)}q", memory.CHANNELS + memory.WORD)
            channels = zip(self.emitted.channels, counters, strict=True)
            tallies = {name: n for (kind, name), n in channels if kind is Tally}
            cut.append(CutRun(run, budget - max(self.get("steps_left"), 0), tallies))
            self.instance.call("cut_short")
        return self._counted(end - first, tuple(cut))

    def _counted(self, runs: int, cut: tuple[CutRun, ...]) -> Sample:
        emitted = self.emitted
        results: Counter[Value] = Counter()
        first_run: dict[Value, int] = {}
        tallies = {name: Counter[int]() for kind, name in emitted.channels if kind is Tally}
        came_into_play: Counter[str] = Counter()
        first_in_play: dict[str, int] = {}
        entries, steps = self.read("<2q", memory.REPORT)
        words = self.read(f"<{4 * entries}q", memory.ENTRIES)
        for word, channel, count, first in zip(*(words[part::4] for part in range(4)), strict=True):
            if channel:
                kind, name = emitted.channels[channel - 1]
                if kind is Tally:
                    tallies[name][word] = count
                elif word:
                    came_into_play[name], first_in_play[name] = count, first
            elif word != memory.CUT_SHORT:
                value = emitted.image.value(word, self.result)
                results[value] += count
                first_run.setdefault(value, first)
        fates = dict(
            zip(emitted.fates, self.read(f"<{len(emitted.fates)}q", emitted.image.counters), strict=True)
        )
        return Sample(runs, steps, results, first_run, cut, tallies, came_into_play, fates, first_in_play)
