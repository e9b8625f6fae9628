"""Runs a compiled rule many times, in short batches that are shared among threads.

Batches are sized by the steps that runs take, never by the clock, and are counted in order. So a seed
gives the same figures on any computer and any number of threads, wherever the caller stops.
"""

import os
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from tenfoot.engines.native import image as memory
from tenfoot.engines.native.emitting import Emitted, emit
from tenfoot.engines.native.player import Player, Sample
from tenfoot.errors import FaultsError
from tenfoot.program.pruning import Pruned
from tenfoot.program.types import Type

_STEPS_IN_A_BATCH = 4_000_000


def samples(
    pruned: Pruned, seed: int, runs: int, threads: int | None = None
) -> Generator[Sample, None, None]:
    """Everything so far, after each batch, until `runs` are done or the caller has seen enough."""
    so_far = Sample()
    for batch in _batches(emit(pruned), pruned.entry.result, seed, runs, min(threads or _cores(), _cores())):
        so_far += batch
        yield so_far


def tape_of(pruned: Pruned, seed: int, run: int) -> list[int]:
    """The dice and picks of one run, for the machine to replay with `totals`."""
    emitted = emit(pruned, recording=True)
    player = Player(emitted, pruned.entry.result)
    with suppress(FaultsError):  # the tape of a run that fails leads the machine to the same failure
        player.play(seed, run, run + 1)
    return list(player.read(f"<{player.get('taped')}i", emitted.tape))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _batches(emitted: Emitted, result: Type, seed: int, runs: int, threads: int) -> Iterator[Sample]:
    own = threading.local()

    def play(first: int, size: int) -> Sample:
        # A wasmtime store belongs to one thread.
        own.player = getattr(own, "player", None) or Player(emitted, result)
        return own.player.play(seed, first, min(first + size, runs))  # type: ignore[no-any-return]

    largest = memory.MOST_ENTRIES // (len(emitted.channels) + 1)
    done, steps, size = 0, 0, 2
    while done < runs and steps < _STEPS_IN_A_BATCH // 4 and done < largest:
        pilot = play(done, min(size, largest))
        yield pilot
        done, steps, size = done + pilot.runs, steps + pilot.steps, size * 4
    size = max(1, min(largest, _STEPS_IN_A_BATCH * done // max(steps, 1)))
    pool = ThreadPoolExecutor(threads)
    try:
        under_way: deque[Future[Sample]] = deque()
        for first in range(done, runs, size):
            try:
                under_way.append(pool.submit(play, first, size))
            except RuntimeError:  # the system would not start a thread
                under_way.append(Future())
                under_way[-1].set_result(play(first, size))
            if len(under_way) > 2 * threads:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
