"""How a command gives its answer: as a document in some format, as JSON or CSV, and as a chart."""

from collections.abc import Callable
from functools import cache
from typing import Any

import click

from tenfoot.document.blocks import Document
from tenfoot.document.escaping import one_line
from tenfoot.document.formats import CHART_KINDS, Format, chart_file, rendered
from tenfoot.document.terminal import terminal
from tenfoot.errors import TenfootError
from tenfoot.files import write_whole

STOPPED_BY_CTRL_C = 130

Options = dict[str, Any]


def check_output(options: Options) -> None:
    """Refuse, before any work, what could not be shown after it."""
    if options.get("as_json") and options.get("as_csv"):
        raise TenfootError("Ask for --json or --csv, and not both.")
    if path := options.get("plot"):
        if path.suffix.lower()[1:] not in CHART_KINDS:
            raise TenfootError(f"A chart's name ends in .svg, .png or .pdf, and {path} does not.")
        if not path.parent.is_dir():
            raise TenfootError(f"Cannot write {path}: there is no folder {path.parent}.")


def show(
    options: Options,
    document: Callable[[], Document],
    as_json: Callable[[], object] = list,
    as_csv: Callable[[], str] = str,
) -> None:
    """The figures come first, so that a chart which cannot be written does not lose them."""

    @cache
    def shown() -> Document:
        made = (
            document().with_every_die() if options.get("every_die") or options.get("my_dice") else document()
        )
        return made.in_full() if options.get("all_rulings") else made

    if options.get("as_csv"):
        click.echo(as_csv(), nl=False)
    elif options.get("as_json"):
        import json

        click.echo(json.dumps(as_json()))
    else:
        format: Format = options.get("format") or "text"
        click.echo(terminal(shown()) if format == "text" else rendered(shown(), format))
    if path := options.get("plot"):
        write_whole(path, chart_file(shown(), path.suffix.lower()[1:], warn))


def warn(said: str) -> None:
    click.echo(f"Warning: {one_line(said)}", err=True)
