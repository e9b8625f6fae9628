"""Work that a page shows: at once if it is quick, and otherwise as progress that can be cancelled.

A page keeps its work alive by asking after it. Work that nobody has asked after for a while is cancelled.
"""

import pickle
import re
import secrets
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from tenfoot.errors import TenfootError
from tenfoot.web.addresses import address_asked
from tenfoot.web.pages import download
from tenfoot.web.rendering import page
from tenfoot.web.routing import Router
from tenfoot.web.tasks import MOST_AT_ONCE, OWN_FAULT, Answer, CancelledError, Crew, Progress, Task

# In seconds.
_PAGE_WAITS = 0.6
POLL_WAITS = 0.3
_UNWATCHED = 20
_WORTH_FINISHING = 1

_MOST_KEPT = 100
_MOST_BYTES_KEPT = 100 * 1024**2
_MOST_UNDER_WAY = 4 * MOST_AT_ONCE

_Result = TypeVar("_Result")

router = Router()


@dataclass
class Work:
    tab: str = ""
    turn: int = 0
    """Which browser tab asked, and how many questions it had asked by then."""
    address: str = ""
    """The address that asked. That of a form which was posted has no query."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    progress: Progress = field(default_factory=lambda: Progress("Working it out"))
    started: float = field(default_factory=time.monotonic)
    watched: float = field(default_factory=time.monotonic)
    cancel_at: float = float("inf")
    answer: Answer | None = None
    size: int = 0
    """Of the answer, in bytes. The exact odds of 1000d20 take millions."""
    refusal: TenfootError | None = None
    over: threading.Event = field(default_factory=threading.Event)

    @property
    def cancelled(self) -> bool:
        return isinstance(self.refusal, CancelledError)

    @property
    def status(self) -> int:
        return 400 if self.refusal and not self.cancelled else 200

    @property
    def seconds(self) -> int:
        return round(time.monotonic() - self.started)

    def wanted(self) -> bool:
        return time.monotonic() < min(self.cancel_at, self.watched + _UNWATCHED)

    def tell(self, progress: Progress) -> None:
        self.progress = progress._replace(meanwhile=progress.meanwhile or self.progress.meanwhile)

    def end(self, ending: Future[Answer]) -> None:
        try:
            self.answer = ending.result()
            self.size = len(pickle.dumps(self.answer))
        except TenfootError as error:
            self.refusal = error.with_traceback(None)
        except Exception:
            traceback.print_exc()
            self.refusal = TenfootError(OWN_FAULT)
        finally:
            self.over.set()


class Desk:
    """A crew, and the work that it was given lately."""

    def __init__(self, crew: Crew) -> None:
        self.crew = crew
        self._kept: dict[str, Work] = {}
        self._lock = threading.Lock()

    def call(self, function: Callable[[], _Result]) -> _Result:
        return self.crew.call(function)

    def start(self, request: Request, task: Task[Answer], query: str = "") -> Work:
        """A tab's latest question takes the place of its others, in whatever order they arrive.

        `query` is given where the page filled in more than its address held.
        """
        asker = re.fullmatch(r"(\S+) ([0-9]{1,9})", request.headers.get("tenfoot-tab", ""))
        work = Work(asker[1], int(asker[2])) if asker else Work()
        work.address = address_asked(request, query)
        with self._lock:
            under_way = [each for each in self._kept.values() if not each.over.is_set()]
            if len(under_way) >= _MOST_UNDER_WAY:
                raise HTTPException(429, "Too many questions are under way. Wait for some, or cancel them.")
            same_tab = [each for each in (*under_way, work) if work.tab and each.tab == work.tab]
            for each in sorted(same_tab, key=lambda each: each.turn)[:-1]:
                # A new worker takes about as long to warm up.
                each.cancel_at = min(each.cancel_at, each.started + _WORTH_FINISHING)
            self._forget_the_oldest()
            self._kept[work.id] = work
        self.crew.begin(task, work.tell, work.wanted).add_done_callback(work.end)
        return self.after(work, _PAGE_WAITS)

    def after(self, work: Work, seconds: float) -> Work:
        """How it stands at its end, or after so long. A copy, so that it holds still while it is shown."""
        work.watched = time.monotonic()
        self.crew.pause(work.over, seconds)
        return Work(**vars(work))

    def attempt(self, request: Request, prepare: Callable[[], Task[Answer]], query: str = "") -> Work:
        """As `start`, but a form that cannot be read becomes refused work, shown in the same place."""
        try:
            return self.start(request, prepare(), query)
        except TenfootError as error:
            return Work(address=address_asked(request, query), refusal=error)

    def find(self, work_id: str) -> Work:
        if work := self._kept.get(work_id):
            return work
        raise HTTPException(404, "That answer is no longer kept. Ask the question again.")

    def _forget_the_oldest(self) -> None:
        size = 0
        for newer, each in enumerate(reversed([*self._kept.values()])):
            if each.over.is_set() and (newer >= _MOST_KEPT or size > _MOST_BYTES_KEPT):
                del self._kept[each.id]
            size += each.size


@router.get("/work/{work_id}")
def show(request: Request, desk: Desk, work_id: str) -> Response:
    work = desk.after(desk.find(work_id), POLL_WAITS)
    return page(request, "work.html", work.status, work=work)


@router.post("/work/{work_id}/cancel")
def cancel(request: Request, desk: Desk, work_id: str) -> Response:
    work = desk.find(work_id)
    work.cancel_at = 0
    return page(request, "work.html", work=desk.after(work, _WORTH_FINISHING))


@router.get("/work/{work_id}/{name}")
def file(desk: Desk, work_id: str, name: str) -> Response:
    answer = desk.find(work_id).answer
    for each in answer.every_file if answer else ():
        if each.name == name:
            return download(desk.call(each.make), name)
    raise HTTPException(404)
