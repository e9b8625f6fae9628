"""`tenfoot check`: find the mistakes in rule files and tables."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from tenfoot.document.escaping import escape
from tenfoot.errors import Fault
from tenfoot.language.shelf import SUFFIX, books_at_hand


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.pass_context
def command(ctx: click.Context, files: tuple[str, ...]) -> None:
    """Check rule files and tables, and name every mistake by its line. Exits with 1 if there are any.

    A rule file is also warned of what can have no effect.
    """
    total = 0
    for name in files:
        faults, cautions = _faults_and_cautions(name)
        total += len(faults)
        for fault in (*faults, *(replace(each, problem=f"Warning: {each.problem}") for each in cautions)):
            click.echo(escape(f"{fault}\n"), err=True)
        found = {0: "no mistakes", 1: "1 mistake"}.get(len(faults), f"{len(faults):,} mistakes")
        found += {0: "", 1: ", 1 warning"}.get(len(cautions), f", {len(cautions):,} warnings")
        click.echo(escape(f"{name}: {found}"), err=bool(faults))
    ctx.exit(1 if total else 0)


def _faults_and_cautions(name: str) -> tuple[Sequence[Fault], Sequence[Fault]]:
    is_book = name.casefold() in books_at_hand() or Path(name + SUFFIX).is_file()
    if name.casefold().endswith(SUFFIX) or (is_book and not Path(name).is_file()):
        from tenfoot.books.contents import check_book
        from tenfoot.language.cautions import cautions_for

        return (faults, ()) if (faults := check_book(name)) else ((), cautions_for(name))
    from tenfoot.tables.consulting import check_tables

    return check_tables(Path(name)), ()
