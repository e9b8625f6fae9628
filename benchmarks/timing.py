"""Times a thing beside its baseline, and prints the ratio against its target.

Machines differ, so targets are ratios within one run. Each figure is the best of several, in CPU time, which
other work on the machine disturbs least.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence


def best_of(
    work: Callable[[], object], times: int = 5, clock: Callable[[], float] = time.process_time
) -> float:
    """CPU seconds for a call in this process."""

    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(times))


def by_the_clock(work: Callable[[], object], times: int = 5) -> float:
    return best_of(work, times, time.perf_counter)


def best_in_turns(measures: Sequence[Callable[[], float]], times: int) -> list[float]:
    """So that a slow spell of the machine falls on all alike."""
    turns = [[measure() for measure in measures] for _ in range(times)]
    return [min(each) for each in zip(*turns, strict=True)]


def best_cold(setup: str, statement: str, times: int = 5) -> float:
    """CPU seconds for a statement in a fresh process, where no cache can help. The setup is not timed."""
    script = (
        f"import time\n{setup}\nstart = time.process_time()\n{statement}\nprint(time.process_time() - start)"
    )
    return min(float(output_of([sys.executable, "-c", script])) for _ in range(times))


def whole_processes(*commands: Sequence[str], batches: int = 6) -> list[float]:
    """CPU seconds for each command from start to exit. Windows does not count them, so it uses the clock.

    They take turns, so that a slow spell of the machine falls on all alike.
    """

    def spent() -> float:
        counted = os.times()
        return time.perf_counter() if os.name == "nt" else counted.children_user + counted.children_system

    # The count is in hundredths of a second, so take the mean of a batch.
    def batch(command: Sequence[str]) -> float:
        start = spent()
        for _ in range(5):
            output_of(command)
        return (spent() - start) / 5

    turns = [[batch(command) for command in commands] for _ in range(batches)]
    return [min(times) for times in zip(*turns, strict=True)]


def output_of(command: Sequence[str]) -> str:
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def faster(name: str, ours: float, baseline: float, peer: str, at_least: float) -> bool:
    """Print how many times faster we are. Gives whether the target is met."""
    figures = f"{baseline / ours:.1f} times as fast as {peer} ({_ms(ours)} against {_ms(baseline)})"
    return verdict(name, figures, f"at least {at_least:g}", baseline / ours >= at_least)


def no_slower(name: str, ours: float, baseline: float, peer: str, at_most: float) -> bool:
    """Print how many times as long we take. Gives whether the target is met."""
    figures = f"{ours / baseline:.2f} times as long as {peer} ({_ms(ours)} against {_ms(baseline)})"
    return verdict(name, figures, f"at most {at_most:g}", ours / baseline <= at_most)


def verdict(name: str, figures: str, target: str, met: bool) -> bool:
    print(f"{name}: {figures}; target {target}: {'met' if met else 'MISSED'}", flush=True)
    return met


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"
