"""`tenfoot monsters`: show how a file's stat blocks were read, or list a book's stock creatures."""

import json
from pathlib import Path
from typing import Literal

import click

from tenfoot.bestiary.reading import read_bestiary_file
from tenfoot.cli.options import ac_option, book_option, json_option, with_option
from tenfoot.errors import FaultsError
from tenfoot.questions.monsters import monsters, stock_monsters
from tenfoot.report import monsters as report


@click.command()
@click.argument("file", type=Path, required=False)
@book_option
@with_option
@ac_option
@json_option
def command(
    file: Path | None,
    book: str | None,
    books: tuple[str, ...],
    ac: Literal["ascending", "descending"] | None,
    as_json: bool,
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
    for line in report.choices_of_book(answer):
        click.echo(line, err=True)
    if as_json:
        click.echo(json.dumps(report.monsters_json(answer)))
    else:
        click.echo(report.monsters_text(answer) if file else report.stock_text(answer))
    for fault in answer.faults:
        click.echo(f"\n{fault}", err=True)
