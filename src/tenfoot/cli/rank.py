"""`tenfoot rank`: how strong each monster is."""

from pathlib import Path
from typing import Any

import click

from tenfoot.cli.options import typed_rulings
from tenfoot.cli.progress import progress_shown
from tenfoot.cli.showing import check_output, show
from tenfoot.questions.ranking import rank
from tenfoot.report.markup import escape
from tenfoot.report.ranking import ranking_csv, ranking_json, ranking_text


@click.command()
@click.argument("file", type=Path, required=False)
@click.option("--book", metavar="BOOK", help="The game: bx, unless the stat blocks fit another better.")
@click.option("--with", "books", multiple=True, metavar="BOOK", help="Lay a house rule on top.")
@click.option("--set", "rulings", multiple=True, metavar="RULING=VALUE", help="Change a ruling.")
@click.option("--yardstick", metavar="CREATURE", help="Measure against this creature, and not the book's.")
@click.option(
    "--ac",
    type=click.Choice(["ascending", "descending"], case_sensitive=False),
    help="Which way AC runs in the file.",
)
@click.option("--seed", type=int, metavar="N", help="Repeat an earlier result.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the figures as CSV.")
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
    show(options, lambda: ranking_text(found), lambda: ranking_json(found), lambda: ranking_csv(found))
    for fault in found.faults:
        click.echo(escape(f"\n{fault}"), err=True)
