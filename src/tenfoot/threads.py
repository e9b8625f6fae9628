"""Shares work among the cores, and gives its results in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def cores() -> int:
    if sys.platform == "emscripten":  # a browser's Python has no threads
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def threads_for(wanted: int | None) -> int:
    return min(wanted or cores(), cores())


def in_order(
    work: Callable[[_Item], _Result],
    items: Iterable[_Item],
    threads: int,
    may_be_unwanted: Callable[[_Item], bool] = lambda item: False,
) -> Generator[_Result, None, None]:
    """It works only a little ahead, so a caller who has seen enough can close it."""
    if threads == 1:
        yield from map(work, items)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        under_way: deque[Future[_Result]] = deque()
        for item in items:
            while under_way and may_be_unwanted(item):
                yield under_way.popleft().result()
            try:
                under_way.append(pool.submit(work, item))
            except RuntimeError:  # the system would not start a thread
                under_way.append(Future())
                under_way[-1].set_result(work(item))
            if len(under_way) > 2 * threads:
                yield under_way.popleft().result()
        while under_way:
            yield under_way.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def meanwhile(needed_next: Callable[[], object], needed_later: Callable[[], object]) -> Iterator[None]:
    """Another core fills caches, and the first is waited for. Whatever fails is left to fail again."""
    pool, first = ThreadPoolExecutor(1), []
    with suppress(RuntimeError):  # the system would not start a thread
        first.append(pool.submit(needed_next))
        pool.submit(needed_later)
    pool.shutdown(wait=False)
    yield
    wait(first)
