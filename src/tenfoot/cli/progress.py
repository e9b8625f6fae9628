"""Shows on stderr how long work is going: a bar for someone watching, and otherwise a line now and then."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from tenfoot.chances.odds import Progress

if TYPE_CHECKING:
    from rich.text import Text

SECONDS_BETWEEN_LINES = 8


class Meanwhile:
    """What stands above the bar until the work is done."""

    text = ""

    def __rich__(self) -> "Text":
        from rich.text import Text

        return Text.from_ansi(
            self.text and f"{self.text}\n\nThat is a first sample. The full answer will take its place."
        )


@contextmanager
def progress_shown(doing: str, meanwhile: Meanwhile | None = None) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _in_lines(doing)
        return
    from rich import progress
    from rich.console import Console, Group
    from rich.live import Live

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    bar = progress.Progress(progress.SpinnerColumn(), doing, *columns)
    task = bar.add_task(doing, total=None)
    with Live(Group(meanwhile, bar) if meanwhile else bar, console=Console(stderr=True), transient=True):
        yield lambda done, planned: bar.update(task, completed=done, total=planned or None)


def _in_lines(doing: str) -> Progress:
    last = time.monotonic()

    def tell(done: float, planned: float) -> None:
        nonlocal last
        if time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            how_far = f"{min(done / planned, 0.99):.0%} done" if planned else "still going"
            click.echo(f"{doing}: {how_far}.", err=True)

    return tell
