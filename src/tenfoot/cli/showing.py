"""How `odds`, `playtest` and `compare` give their answers: as text, JSON or CSV, and as a chart."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import click

from tenfoot.errors import TenfootError
from tenfoot.files import write_whole
from tenfoot.questions.odds import Interrupted

if TYPE_CHECKING:
    from tenfoot.questions.sweeping import Sweep

STOPPED_BY_CTRL_C = 130

_Kind = Literal["svg", "png", "pdf"]
_KINDS: dict[str, _Kind] = {".svg": "svg", ".png": "png", ".pdf": "pdf"}


def check_output(options: dict[str, Any]) -> None:
    """Refuse, before any work, what could not be shown after it."""
    if options["as_json"] and options["as_csv"]:
        raise TenfootError("Ask for --json or --csv, and not both.")
    if path := options.get("plot"):
        if path.suffix.lower() not in _KINDS:
            raise TenfootError(f"A chart's name ends in .svg, .png or .pdf, and {path} does not.")
        if not path.parent.is_dir():
            raise TenfootError(f"Cannot write {path}: there is no folder {path.parent}.")


def show(
    options: dict[str, Any],
    text: Callable[[], str],
    as_json: Callable[[], object],
    as_csv: Callable[[], str],
    chart: Callable[[_Kind], bytes] | None = None,
) -> None:
    """The figures come first, so that a chart which cannot be written does not lose them."""
    if options["as_csv"]:
        click.echo(as_csv(), nl=False)
    else:
        click.echo(json.dumps(as_json()) if options["as_json"] else text())
    path: Path | None = options.get("plot")
    if chart and path:
        write_whole(path, chart(_KINDS[path.suffix.lower()]))


def show_sweep(sweep: "Sweep", options: dict[str, Any]) -> None:
    from tenfoot.questions.measures import chosen_measures
    from tenfoot.report.sweeps import sweep_csv, sweep_json, sweep_text

    named = options["outcomes"], options["tallies"]
    measures = chosen_measures(sweep.answers, *named) if any(named) else []

    def chart(kind: _Kind) -> bytes:
        from tenfoot.report.sweep_charts import sweep_chart

        return sweep_chart(sweep, kind, measures)

    show(
        options,
        lambda: sweep_text(sweep, measures, options.get("fractions", False)),
        lambda: sweep_json(sweep),
        lambda: sweep_csv(sweep, measures),
        chart,
    )


@contextmanager
def shown_if_stopped(
    show_so_far: Callable[[Any, dict[str, Any]], None], options: dict[str, Any]
) -> Iterator[None]:
    try:
        yield
    except Interrupted as stopped:
        click.echo("Stopped. These are the figures so far.", err=True)
        show_so_far(stopped.so_far, options)
        raise click.exceptions.Exit(STOPPED_BY_CTRL_C) from None
