"""`tenfoot monsters`: show how a file's stat blocks were read, or list a book's stock creatures."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

import click

from tenfoot.bestiary.reading import read_bestiary_file
from tenfoot.casting.monsters import monsters, stock_monsters
from tenfoot.casting.present_monsters import monsters_json, present_monsters, present_stock
from tenfoot.cli.options import ac_option, book_option, format_option, json_option, with_option
from tenfoot.cli.output import show
from tenfoot.document.escaping import one_line
from tenfoot.errors import FaultsError


@click.command()
@click.argument("file", type=Path, required=False)
@book_option
@with_option
@ac_option
@json_option
@format_option
def command(
    file: Path | None,
    book: str | None,
    books: tuple[str, ...],
    ac: Literal["ascending", "descending"] | None,
    **options: Any,
) -> None:
    """Show what a file's stat blocks become, or list a book's stock creatures.

    FILE may be text, Markdown, CSV or a workbook. To use its creatures in a question, add --monsters FILE.
    """
    if file is None:
        answer = stock_monsters(book, books)
    else:
        answer = monsters(read_bestiary_file(file, ac), book, books)
    if not answer.monsters:
        raise FaultsError(*answer.faults)
    shown = present_monsters(answer) if file else present_stock(answer)
    for note in shown.notes:
        click.echo(one_line(note), err=True)
    show(options, lambda: replace(shown, notes=()), lambda: monsters_json(answer))
    for fault in answer.faults:
        click.echo(f"\n{fault}", err=True)
