"""What `odds`, `playtest`, `compare` and `play` share: from their options to an answer on the screen."""

import sys
from collections.abc import Callable
from typing import Any

import click

from tenfoot.bench.answering import Asked, Found, How, answer
from tenfoot.bench.showing import Showing
from tenfoot.chances.odds import Interrupted, Progress
from tenfoot.cli.options import question_from
from tenfoot.cli.output import STOPPED_BY_CTRL_C, Options, check_output, show
from tenfoot.cli.progress import Meanwhile, progress_shown
from tenfoot.document.terminal import terminal


def asked_from(options: Options, how: How) -> Asked:
    effort: Options = {name: options.get(name) for name in ("seed", "runs", "precision", "threads")}
    return Asked(
        question_from(options),
        how,
        options.get("tries", ()),
        None,
        **effort,
        order_by=options.get("order_by") or "",
    )


def show_found(found: Found, options: Options) -> None:
    showing = Showing(
        found, options.get("outcomes", ()), options.get("tallies", ()), options.get("fractions", False)
    )
    show(options, showing.document, showing.json, showing.csv)


def answer_on_screen(doing: str, asked: Asked, options: Options) -> None:
    """Someone who is watching sees a sample while the solver works."""
    sample = Meanwhile()

    def show_sample(found: Found) -> None:
        sample.text = terminal(Showing(found).document())

    work_out(
        doing,
        lambda tell: answer(asked, tell, show_sample if sys.stderr.isatty() else None),
        options,
        meanwhile=sample,
    )


def work_out(
    doing: str,
    work: Callable[[Progress], Found],
    options: Options,
    shown: Callable[[Any, Options], None] = show_found,
    meanwhile: Meanwhile | None = None,
) -> None:
    """Ctrl-C shows the figures so far."""
    check_output(options)
    try:
        with progress_shown(doing, meanwhile) as progress:
            found = work(progress)
    except Interrupted as stopped:
        click.echo("Stopped. These are the figures so far.", err=True)
        shown(stopped.so_far, options)
        raise click.exceptions.Exit(STOPPED_BY_CTRL_C) from None
    shown(found, options)
