"""Runs a compiled rule many times, in short batches that are shared among threads.

Batches are sized by the steps that runs take, never by the clock, and are counted in order. So a seed
gives the same figures on any computer and any number of threads, wherever the caller stops.
"""

import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cached_property

from tenfoot.engines.native import image as memory
from tenfoot.engines.native.emitting import Emitted, emit
from tenfoot.engines.native.player import CutRun, Player, Sample
from tenfoot.errors import FaultsError
from tenfoot.program.pruning import Pruned
from tenfoot.program.types import Type
from tenfoot.threads import in_order, threads_for

_STEPS_IN_A_BATCH = 2_000_000
_MORE_STEPS_FOR_LONG_RUNS = 200_000_000
"""About a second."""
_LONG_RUNS_TRIED = 2
_STEPS_TO_FALL_INTO_A_TRAP = 200_000

Proof = Callable[[Callable[[], list[int]]], frozenset[str] | None]
"""Given a way to get the start of a run's tape, what `Traps.catch` makes of it."""


def samples(
    pruned: Pruned,
    seed: int,
    runs: int,
    threads: int | None = None,
    proof: Proof | None = None,
    cut_at: int | None = None,
    wanted: Callable[[Sample], int] | None = None,
) -> Generator[Sample, None, None]:
    """Everything so far, after each batch, until `runs` are done or the caller has seen enough.

    The first runs that use up their steps, and are not proved endless, are tried with far more. If one then
    ends, every run is given as many. With `cut_at`, a run has that many steps and no more. `wanted` says how
    many runs the caller expects to want, so that threads work no further ahead.
    """
    emitted, result, threads = emit(pruned), pruned.entry.result, threads_for(threads)
    recorder, usual = _Recorder(pruned, seed), cut_at or pruned.cast.step_budget
    longer, tries_left = usual + _MORE_STEPS_FOR_LONG_RUNS, 0 if cut_at else _LONG_RUNS_TRIED

    def judged(run: CutRun) -> CutRun:
        return (
            replace(run, growing=proof(lambda: recorder.tape(run.number, _STEPS_TO_FALL_INTO_A_TRAP)))
            if proof
            else run
        )

    def ends_at_last(run: CutRun) -> bool:
        return not Player(emitted, result).play(seed, run.number, run.number + 1, longer, True).cut_runs

    def judged_unless_long(batch: Sample) -> Sample | None:
        nonlocal tries_left
        cut = []
        for run in map(judged, batch.cut_runs):
            if run.growing is None and tries_left:
                tries_left -= 1
                if ends_at_last(run):
                    tries_left = 0
                    return None
            cut.append(run)
        return replace(batch, cut_runs=tuple(cut))

    def is_far_ahead(first: int) -> bool:
        return wanted is not None and first >= wanted(so_far)

    so_far = Sample()
    for budget in (usual, longer):
        left = range(so_far.runs, runs)
        batches = _batches(emitted, result, seed, left, threads, budget, budget > usual, is_far_ahead)
        with closing(batches):
            for batch in batches:
                if (settled := judged_unless_long(batch)) is None:
                    break
                so_far += settled
                yield so_far


def tape_of(pruned: Pruned, seed: int, run: int) -> list[int]:
    """The dice and picks of one run, for the machine to replay with `totals`. A long run's stop short."""
    return _Recorder(pruned, seed).tape(run, pruned.cast.step_budget)


class _Recorder:
    def __init__(self, pruned: Pruned, seed: int) -> None:
        self.pruned, self.seed = pruned, seed

    @cached_property
    def player(self) -> Player:
        return Player(emit(self.pruned, recording=True), self.pruned.entry.result)

    def tape(self, run: int, steps: int) -> list[int]:
        with suppress(FaultsError):  # the tape of a run that fails leads the machine to the same failure
            self.player.play(self.seed, run, run + 1, steps, may_fill=True)
        return list(self.player.read(f"<{self.player.get('taped')}i", self.player.emitted.settings["tape"]))


def _batches(
    emitted: Emitted,
    result: Type,
    seed: int,
    runs: range,
    threads: int,
    budget: int,
    may_fill: bool,
    is_far_ahead: Callable[[int], bool],
) -> Generator[Sample, None, None]:
    own = threading.local()

    def play(first: int, size: int) -> Sample:
        # An instance belongs to one thread.
        own.player = getattr(own, "player", None) or Player(emitted, result)
        return own.player.play(seed, first, min(first + size, runs.stop), budget, may_fill)  # type: ignore[no-any-return]

    largest = memory.MOST_ENTRIES // (len(emitted.channels) + 1)
    done, steps, size = 0, 0, 2
    while done < len(runs) and steps < _STEPS_IN_A_BATCH // 10 and done < largest:
        pilot = play(runs.start + done, min(size, largest))
        yield pilot
        done, steps, size = done + pilot.runs, steps + pilot.steps, size * 4
    size = max(1, min(largest, _STEPS_IN_A_BATCH * done // max(steps, 1)))
    yield from in_order(lambda first: play(first, size), runs[done::size], threads, is_far_ahead)
