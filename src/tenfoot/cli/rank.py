"""`tenfoot rank`: how strong each monster is."""

from pathlib import Path
from typing import Any

import click

from tenfoot.bench.present_ranking import present_ranking
from tenfoot.bench.ranking import rank
from tenfoot.bench.ranking_data import ranking_csv, ranking_json
from tenfoot.cli.options import (
    ac_option,
    book_option,
    csv_option,
    json_option,
    plot_option,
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
@click.argument("file", type=Path, required=False)
@book_option
@with_option
@set_option
@click.option("--yardstick", metavar="CREATURE", help="Measure against this creature, and not the book's.")
@ac_option
@seed_option
@json_option
@csv_option
@plot_option
@showing_options
def command(**options: Any) -> None:
    """Rate each monster of a file, or a book's stock foes, by how many yardsticks make an even fight.

    In bx the yardstick is a first-level fighter.

    \b
    tenfoot rank
    tenfoot rank my-monsters.txt --with shields --set morale=no
    """
    check_output(options)
    settings = {name: options[name] for name in ("file", "book", "books", "ac", "yardstick", "seed")}
    with progress_shown("Ranking") as progress:
        found = rank(rulings=typed_rulings(options["rulings"]), progress=progress, **settings)
    show(options, lambda: present_ranking(found), lambda: ranking_json(found), lambda: ranking_csv(found))
    for fault in found.faults:
        click.echo(escape(f"\n{fault}"), err=True)
