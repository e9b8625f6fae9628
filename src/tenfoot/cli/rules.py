"""`tenfoot rules`: list the books, or read one."""

from dataclasses import replace

import click

from tenfoot.cli.options import typed_rulings
from tenfoot.language.layering import written_out
from tenfoot.language.shelf import SUFFIX, shelved_books
from tenfoot.questions.books import contents_of, shelf
from tenfoot.questions.question import find_rule
from tenfoot.questions.typed import matching
from tenfoot.report.books import contents_text, feature_text, shelf_text, written_text


@click.command()
@click.argument("book", metavar="[BOOK[:RULE]]", required=False)
@click.option(
    "--set", "rulings", multiple=True, metavar="RULING=VALUE", help="Read it with a ruling changed."
)
def command(book: str | None, rulings: tuple[str, ...]) -> None:
    """Show a book's rules in prose, with their arguments, its rulings and commands to try.

    BOOK:RULE also shows how that rule is written, and how to replace it.
    """
    if book is None:
        click.echo(shelf_text(shelf()))
        return
    name, _, wanted = book.rpartition(":") if ":" in book and not book.endswith(SUFFIX) else (book, "", "")
    contents = contents_of(name, typed_rulings(rulings))
    if not wanted:
        click.echo(contents_text(contents))
        return
    features = {feature.name: feature for feature in contents.features}
    if not matching(wanted, contents.program.in_force) and (known := matching(wanted, features)):
        click.echo(
            feature_text(contents, features[known], written_out(contents.book.path, features[known].place))
        )
        return
    rule = contents.program.as_written(find_rule(contents.program, wanted, name))
    if rule.book != contents.book.name:
        path = next(below.path for below in contents.program.books if below.name == rule.book)
        contents = contents_of(rule.book if rule.book in shelved_books() else path)
    entries = tuple(entry for entry in contents.entries if entry.rule.name == rule.name)
    click.echo(
        contents_text(
            replace(contents, prose="", entries=entries, rulings=(), fields={}, examples=(), features=())
        )
    )
    click.echo(f"\n{written_text(rule, written_out(contents.book.path, rule.place))}")
