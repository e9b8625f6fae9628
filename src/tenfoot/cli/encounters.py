"""`tenfoot encounters`: how many of each monster a party can meet."""

from pathlib import Path
from typing import Any

import click

from tenfoot.bench.encounters import encounters
from tenfoot.bench.present_encounters import encounters_csv, encounters_json, present_encounters
from tenfoot.cli.options import (
    ac_option,
    book_option,
    csv_option,
    json_option,
    seed_option,
    set_option,
    showing_options,
    typed_rulings,
    with_option,
)
from tenfoot.cli.output import check_output, show
from tenfoot.cli.progress import progress_shown
from tenfoot.document.escaping import escape


@click.command()
@click.argument("party")
@click.argument("file", type=Path, required=False)
@click.option(
    "--danger", default="10%", metavar="CHANCE", help="The most chance of defeat: 10% if not given."
)
@click.option("--only", default="", metavar="NAMES", help="Words of the monsters' names, between commas.")
@book_option
@with_option
@set_option
@ac_option
@seed_option
@json_option
@csv_option
@showing_options
def command(**options: Any) -> None:
    """Find how many of each monster of a file, or of a book's stock foes, a party can meet.

    \b
    tenfoot encounters "3 fighter 2, cleric 2" --only "orc, ghoul, ogre"
    tenfoot encounters "4 fighter 1" my-monsters.txt --danger 25% --with shields
    """
    check_output(options)
    settings = {
        name: options[name] for name in ("party", "danger", "file", "only", "book", "books", "ac", "seed")
    }
    with progress_shown("Fighting each monster") as progress:
        found = encounters(rulings=typed_rulings(options["rulings"]), progress=progress, **settings)
    show(
        options,
        lambda: present_encounters(found),
        lambda: encounters_json(found),
        lambda: encounters_csv(found),
    )
    for fault in found.faults:
        click.echo(escape(f"\n{fault}"), err=True)
