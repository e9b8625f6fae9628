"""`tenfoot rank`: how strong each monster is."""

from pathlib import Path
from typing import Any, Literal

import click

from tenfoot.cli.options import (
    ac_option,
    book_option,
    csv_option,
    json_option,
    plot_option,
    seed_option,
    set_option,
    typed_rulings,
    with_option,
)
from tenfoot.cli.progress import progress_shown
from tenfoot.cli.showing import check_output, show
from tenfoot.questions.ranking import rank
from tenfoot.report.markup import escape
from tenfoot.report.ranking import ranking_csv, ranking_json, ranking_text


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

    def chart(kind: Literal["svg", "png", "pdf"]) -> bytes:
        from tenfoot.report.bench_charts import ranking_chart

        return ranking_chart(found, kind)

    show(options, lambda: ranking_text(found), lambda: ranking_json(found), lambda: ranking_csv(found), chart)
    for fault in found.faults:
        click.echo(escape(f"\n{fault}"), err=True)
