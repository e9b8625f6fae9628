"""What the shell can ask of a Worker. One Worker serves the pages, and others each do a job at a time."""

import pickle
import random
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from tenfoot.errors import TenfootError
from tenfoot.web.answers.rules import warm_up
from tenfoot.web.books import games
from tenfoot.web.browser import packs
from tenfoot.web.browser.home import lay_out
from tenfoot.web.browser.serving import Server
from tenfoot.web.site.hosted import read_site
from tenfoot.web.tasks import BROKE_OFF, Progress, attempted

_SECONDS_BETWEEN_TELLINGS = 0.1

server = Server()


def _wake() -> None:
    random.seed()
    packs.lay(packs.FIRST)
    sys.meta_path.insert(0, packs.Fetcher())


def _restore(pieces: Mapping[str, memoryview]) -> None:
    server.home.restore({key: bytes(piece) for key, piece in pieces.items()})


def _work(job: memoryview) -> bytes:
    from browser import tell

    told = 0.0

    def now_and_then(progress: Progress) -> None:
        nonlocal told
        if progress.meanwhile or not progress.planned or time.monotonic() > told + _SECONDS_BETWEEN_TELLINGS:
            told = time.monotonic()
            tell(pickle.dumps(("progress", progress)))

    files, task = pickle.loads(job)
    lay_out(files)
    return pickle.dumps(attempted(task, now_and_then))


_CALLS: dict[str, Callable[..., Any]] = {
    "wake": _wake,
    "open": lambda address, published: server.open(read_site(address, bytes(published))),
    "restore": _restore,
    "warm to serve": lambda: len(games()),
    "warm to work": warm_up,
    "respond": lambda method, address, headers, body: server.respond(method, address, headers, bytes(body)),
    "review": server.crew.review,
    "hear": lambda name, news: server.crew.hear(name, *pickle.loads(news)),
    "fail": lambda name, why: server.crew.hear(name, "refusal", TenfootError(why or BROKE_OFF)),
    "work": _work,
}


def call(name: str, given: list[Any]) -> dict[str, Any]:
    """If it lacks any files, its value counts for nothing, and it must be made again once they are there."""
    packs.wanted.clear()
    value = None
    with suppress(packs.NotFetched):
        value = _CALLS[name](*given)
    if packs.wanted:
        return {"lacks": sorted(packs.wanted)}
    return {"value": value, "lacks": [], "orders": server.crew.take_orders()}
