"""`tenfoot rules`: list the books, or read one."""

import click

from tenfoot.books.contents import contents_of, shelf
from tenfoot.books.present_books import present_book, present_one_rule, present_shelf
from tenfoot.cli.options import format_option, typed_rulings
from tenfoot.cli.output import show
from tenfoot.document.formats import Format
from tenfoot.language.shelf import SUFFIX


@click.command()
@click.argument("book", metavar="[BOOK[:RULE]]", required=False)
@click.option(
    "--set", "rulings", multiple=True, metavar="RULING=VALUE", help="Read it with a ruling changed."
)
@format_option
def command(book: str | None, rulings: tuple[str, ...], format: Format) -> None:
    """Show a book's rules in prose, with their arguments, its rulings and commands to try.

    BOOK:RULE also shows how that rule is written, and how to replace it.
    """
    if book is None:
        return show({"format": format}, lambda: present_shelf(shelf()))
    name, _, wanted = book.rpartition(":") if ":" in book and not book.endswith(SUFFIX) else (book, "", "")
    contents = contents_of(name, typed_rulings(rulings))
    return show(
        {"format": format}, lambda: present_one_rule(contents, wanted) if wanted else present_book(contents)
    )
