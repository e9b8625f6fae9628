"""`tenfoot check`: find the mistakes in rule files and tables."""

from pathlib import Path

import click

from tenfoot.errors import Fault
from tenfoot.language.shelf import SUFFIX, books_at_hand
from tenfoot.report.markup import escape


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.pass_context
def command(ctx: click.Context, files: tuple[str, ...]) -> None:
    """Check rule files and tables, and name every mistake by its line. Exits with 1 if there are any."""
    total = 0
    for name in files:
        faults = _faults(name)
        total += len(faults)
        for fault in faults:
            click.echo(escape(f"{fault}\n"), err=True)
        found = {0: "no mistakes", 1: "1 mistake"}.get(len(faults), f"{len(faults):,} mistakes")
        click.echo(escape(f"{name}: {found}"), err=bool(faults))
    ctx.exit(1 if total else 0)


def _faults(name: str) -> list[Fault]:
    is_book = name.casefold() in books_at_hand() or Path(name + SUFFIX).is_file()
    if name.casefold().endswith(SUFFIX) or (is_book and not Path(name).is_file()):
        from tenfoot.questions.books import check_book

        return check_book(name)
    from tenfoot.questions.tables import check_tables

    return check_tables(Path(name))
