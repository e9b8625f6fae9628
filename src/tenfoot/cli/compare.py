"""`tenfoot compare`: what a house rule or a ruling changes."""

import json
from typing import Any

import click

from tenfoot.cli.options import QuestionCommand, question_from, question_options, working
from tenfoot.questions.comparing import compare
from tenfoot.report.comparison import comparison_json, comparison_text


@click.command(cls=QuestionCommand)
@question_options
@click.option(
    "--try", "tries", multiple=True, metavar="BOOK|RULING=VALUE", help="A variant, tried on its own."
)
@click.option("--fractions", is_flag=True, help="Show exact fractions too.")
def command(**options: Any) -> None:
    """Answer a question as it stands, and then with each thing to try.

    \b
    tenfoot compare bx:fight "fighter 4" "6 kobolds (knife, grapples)" --try grappling
    """
    with working("Comparing"):
        found = compare(question_from(options), options["tries"], options["seed"])
    click.echo(
        json.dumps(comparison_json(found))
        if options["as_json"]
        else comparison_text(found, options["fractions"])
    )
