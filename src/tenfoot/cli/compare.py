"""`tenfoot compare`: what a house rule or a ruling changes."""

from typing import Any

import click

from tenfoot.cli.asking import answer_on_screen, asked_from
from tenfoot.cli.options import (
    QuestionCommand,
    figure_options,
    fractions_option,
    question_options,
    try_option,
)


@click.command(cls=QuestionCommand)
@question_options
@try_option
@click.option("--order-by", metavar="OUTCOME|TALLY", help="Put first the variant with the most of this.")
@click.option("--runs", type=int, metavar="N", help="How many runs of each, if they must be playtested.")
@fractions_option
@figure_options
def command(**options: Any) -> None:
    """Answer a question as it stands, and then with each thing to try.

    One range, A..B, gives a line of comparisons, and two give a grid.

    \b
    tenfoot compare bx:fight "fighter 4" "6 kobolds (knife, grapples)" --try grappling
    tenfoot compare grappling:grapple "6 kobolds" "fighter 4" --try armour_ignored=1..5
    tenfoot compare bx:fight "fighter 1..6" ogre --try shields --outcome "party falls"
    """
    answer_on_screen("Comparing", asked_from(options, "compare"), options)
