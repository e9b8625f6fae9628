"""The crew on a desk: processes that do the server's reckoning.

FLINT holds the GIL and aborts when memory runs out, so no question is worked out in the server itself.
Workers are kept warm between tasks, and a task is cancelled by killing its worker.
"""

import gc
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from tenfoot.errors import TenfootError
from tenfoot.files import user_folder
from tenfoot.web.tasks import (
    BROKE_OFF,
    LONGEST_TASK_MINUTES,
    MOST_AT_ONCE,
    CancelledError,
    Progress,
    Task,
    Tell,
    attempted,
    unheard,
)

_MOST_IDLE = 3
_MOST_CALLS = 2
_GLANCE = 0.05

_Result = TypeVar("_Result")


class _Worker:
    def __init__(self, warm_up: Callable[[], object]) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, warm_up), daemon=True)
        self.process.start()
        theirs.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    def __init__(self, warm_up: Callable[[], object] = tuple) -> None:
        """Each worker calls `warm_up` while nobody is waiting."""
        self._warm_up = warm_up
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()
        self._room = threading.Semaphore(MOST_AT_ONCE)
        self._room_for_calls = threading.Semaphore(_MOST_CALLS)
        self._watchers = ThreadPoolExecutor(4 * MOST_AT_ONCE)
        self._closed = False

    def warm(self) -> None:
        """See that a worker stands ready."""
        with self._lock:
            if not self._idle and not self._closed:
                self._idle.append(_Worker(self._warm_up))

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().kill()

    def call(self, function: Callable[[], _Result]) -> _Result:
        return self._run(self._room_for_calls, partial(_silently, function), unheard, lambda: True)

    def begin(self, task: Task[_Result], tell: Tell, wanted: Callable[[], bool]) -> Future[_Result]:
        return self._watchers.submit(self._run, self._room, task, tell, wanted)

    def pause(self, until: threading.Event, seconds: float) -> None:
        until.wait(seconds)

    def _run(
        self, room: threading.Semaphore, task: Task[_Result], tell: Tell, wanted: Callable[[], bool]
    ) -> _Result:
        deadline = time.monotonic() + LONGEST_TASK_MINUTES * 60

        def check() -> None:
            if self._closed or not wanted():
                raise CancelledError("Cancelled.")
            if time.monotonic() > deadline:
                raise TenfootError(
                    f"That was stopped after {LONGEST_TASK_MINUTES} minutes, which is the page's limit. "
                    "The command line has none."
                )

        while not room.acquire(timeout=_GLANCE):
            tell(Progress("Waiting for other questions to finish"))
            check()
        try:
            kind, value = self._on_a_worker(task, tell, check)
        finally:
            room.release()
        if kind == "refusal":
            raise value
        result: _Result = value
        return result

    def _on_a_worker(self, task: Task[Any], tell: Tell, check: Callable[[], None]) -> tuple[str, Any]:
        worker = self._take()
        try:
            worker.pipe.send((str(user_folder()), task))
            while True:
                check()
                if worker.pipe.poll(_GLANCE):
                    kind, value = worker.pipe.recv()
                    if kind != "progress":
                        break
                    tell(value)
        except BaseException as error:
            worker.kill()
            if isinstance(error, EOFError | OSError):
                raise TenfootError(BROKE_OFF) from None
            raise
        self._put_back(worker)
        return kind, value

    def _take(self) -> _Worker:
        """The worker used last, whose caches are warmest. Another is readied for the next question."""
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.process.is_alive()]
            worker = self._idle.pop() if self._idle else _Worker(self._warm_up)
        self.warm()
        return worker

    def _put_back(self, worker: _Worker) -> None:
        with self._lock:
            self._idle.append(worker)
            while len(self._idle) > (0 if self._closed else _MOST_IDLE):
                self._idle.pop(0).kill()


def _silently(function: Callable[[], _Result], tell: Tell) -> _Result:
    return function()


def _serve(pipe: Connection, warm_up: Callable[[], object]) -> None:
    # Ctrl-C reaches every process in the terminal, and is the server's to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    gc.set_threshold(100_000)  # Most objects here stay alive, so looking through them is waste.
    warm_up()
    try:
        while True:
            os.environ["TENFOOT_HOME"], task = pipe.recv()
            pipe.send(attempted(task, lambda progress: pipe.send(("progress", progress))))
    except (EOFError, OSError):
        return


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
