"""What passes between the server and a worker: a task, its progress, and its answer."""

import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

from tenfoot.document.blocks import Document
from tenfoot.document.formats import CHART_KINDS, FORMATS, chart_file, rendered
from tenfoot.errors import Fault, TenfootError
from tenfoot.frozen import frozen

MOST_AT_ONCE = 6
LONGEST_TASK_MINUTES = 10
OWN_FAULT = "That met a fault in Tenfoot itself. Its window, or the browser's console, has the details."
BROKE_OFF = "That work broke off, most likely for lack of memory."

_Result = TypeVar("_Result")


class Progress(NamedTuple):
    doing: str
    done: float = 0
    planned: float = 0
    meanwhile: Document | None = None
    """A first sample, to show until the answer comes."""


Tell = Callable[[Progress], None]
Task = Callable[[Tell], _Result]
"""It is sent to another process, so it is a module's function or a `partial` of one."""


class CancelledError(TenfootError):
    """The task was stopped before its end."""


class Crew(Protocol):
    """Whatever does the work: processes on a desk, and Workers in a browser."""

    def call(self, function: Callable[[], _Result]) -> _Result:
        """Short work that a page cannot be shown without. It never waits behind questions."""

    def begin(self, task: Task[_Result], tell: Tell, wanted: Callable[[], bool]) -> Future[_Result]:
        """It ends in a result or a refusal, and is cancelled once it is no longer `wanted`."""

    def pause(self, until: threading.Event, seconds: float) -> None:
        """Wait, if a route can do so here."""


def attempted(task: Task[Any], tell: Tell) -> tuple[str, Any]:
    """What a worker sends back."""
    try:
        return "result", task(tell)
    except TenfootError as error:
        return "refusal", error
    except Exception:
        traceback.print_exc()
        return "refusal", TenfootError(OWN_FAULT)


def unheard(progress: Progress) -> None:
    """For work whose progress nobody is shown."""


def telling(tell: Tell, doing: str) -> Callable[[float, float], None]:
    """What a question reports its progress to."""
    return lambda done, planned: tell(Progress(doing, done, planned))


class File(NamedTuple):
    """Something to download. It is made only when asked for."""

    label: str
    name: str
    make: Callable[[], str | bytes]


class Part(NamedTuple):
    document: Document
    copies: Mapping[str, str]
    files: Sequence[File] = ()
    tab: str = ""
    """If the parts have these, one is shown at a time."""


@frozen
class Answer:
    parts: Sequence[Part] = ()
    seed: int | None = None
    """What a bookmark needs to repeat it, if its figures were left to chance."""
    faults: Sequence[Fault] = ()
    rolled_with: int | None = None
    """The seed of a roll, which a shared link repeats and a bookmark does not."""
    another: str = ""
    """For an example, what asks for another like it."""
    opening: str = ""
    html: str = ""
    files: Sequence[File] = ()
    """These three are for what only the page shows."""

    @property
    def every_file(self) -> list[File]:
        return [*self.files, *(file for part in self.parts for file in part.files)]


def part(
    document: Document,
    name: str = "",
    as_csv: Callable[[], str] | None = None,
    charts: bool = True,
    tab: str = "",
) -> Part:
    """With a `name` for its files, it can be downloaded."""
    files = [File("CSV", f"{name}.csv", as_csv)] if as_csv else []
    if name and charts:
        files += (
            File(f"{kind.upper()} chart", f"{name}.{kind}", partial(chart_file, document, kind))
            for kind in CHART_KINDS
        )
    return Part(document, {format: rendered(document, format) for format in FORMATS}, files, tab)
