"""The crew in a browser. It only gives orders: the shell starts Workers, and ends one to cancel its job."""

import pickle
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple, TypeVar

from tenfoot.errors import TenfootError
from tenfoot.web.browser.home import files_in_folder
from tenfoot.web.tasks import LONGEST_TASK_MINUTES, CancelledError, Task, Tell

_Result = TypeVar("_Result")


class _Job(NamedTuple):
    ending: Future[Any]
    tell: Tell
    wanted: Callable[[], bool]
    deadline: float


class Foreman:
    def __init__(self) -> None:
        self._jobs: dict[str, _Job] = {}
        self._orders: list[dict[str, Any]] = []

    def call(self, function: Callable[[], _Result]) -> _Result:
        return function()

    def begin(self, task: Task[_Result], tell: Tell, wanted: Callable[[], bool]) -> Future[_Result]:
        name = secrets.token_hex(8)
        self._jobs[name] = _Job(Future(), tell, wanted, time.monotonic() + 60 * LONGEST_TASK_MINUTES)
        self._orders.append({"begin": name, "job": pickle.dumps((files_in_folder("*/**/*"), task))})
        return self._jobs[name].ending

    def pause(self, until: threading.Event, seconds: float) -> None:
        """Nothing can wait here, so the shell holds the reply back and then looks again."""
        self.review()
        if not until.is_set():
            self._orders.append({"pause": seconds})

    def review(self) -> None:
        for name, job in list(self._jobs.items()):
            if not job.wanted():
                self._stop(name, CancelledError("Cancelled."))
            elif time.monotonic() > job.deadline:
                late = f"That was stopped after {LONGEST_TASK_MINUTES} minutes, which is the page's limit."
                self._stop(name, TenfootError(late))

    def _stop(self, name: str, why: TenfootError) -> None:
        self._orders.append({"stop": name})
        self.hear(name, "refusal", why)

    def hear(self, name: str, kind: str, value: Any) -> None:
        if name not in self._jobs:
            return
        if kind == "progress":
            self._jobs[name].tell(value)
        elif kind == "refusal":
            self._jobs.pop(name).ending.set_exception(value)
        else:
            self._jobs.pop(name).ending.set_result(value)

    def take_orders(self) -> list[dict[str, Any]]:
        orders, self._orders = self._orders, []
        return orders
