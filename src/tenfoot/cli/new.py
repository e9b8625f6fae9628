"""`tenfoot new`: write a house rule to start from."""

from pathlib import Path

import click

from tenfoot.errors import TenfootError
from tenfoot.files import write_whole
from tenfoot.language.shelf import SUFFIX, shelved_books, starting_text


@click.command()
@click.argument("file")
def command(file: str) -> None:
    """Write FILE.rules: a small, commented house rule for B/X, to change into your own."""
    path = Path(file if file.casefold().endswith(SUFFIX) else file + SUFFIX)
    if path.exists():
        raise TenfootError(f"{path} already exists, and has been left as it is. Choose another name.")
    if path.stem.casefold() in shelved_books():
        raise TenfootError(f'There is already a book called "{path.stem}". Choose another name.')
    write_whole(path, starting_text().encode())
    name = f'"{path}"' if " " in str(path) else str(path)
    click.echo(f"Wrote {path}. Open it in any text editor, and then try:\n")
    click.echo(f"  tenfoot check {name}")
    click.echo(f'  tenfoot compare bx:fight "fighter 1" orc --try {name}')
