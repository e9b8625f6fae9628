"""Shows on stderr how long work is going: a bar for someone watching, and otherwise a line now and then."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from tenfoot.questions.odds import Progress

SECONDS_BETWEEN_LINES = 8


@contextmanager
def progress_shown(doing: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _in_lines(doing)
        return
    from rich import progress
    from rich.console import Console

    columns = (progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn())
    with progress.Progress(
        progress.SpinnerColumn(), doing, *columns, console=Console(stderr=True), transient=True
    ) as bar:
        task = bar.add_task(doing, total=None)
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
