"""`tenfoot play`: run a rule once, and show every die."""

import json
from typing import Any

import click

from tenfoot.cli.my_dice import AtTheTable
from tenfoot.cli.options import QuestionCommand, format_option, question_from, question_options
from tenfoot.cli.progress import progress_shown
from tenfoot.errors import TenfootError
from tenfoot.questions.playing import play, play_from
from tenfoot.questions.question import pose
from tenfoot.questions.ranges import ranges_in
from tenfoot.report.play import play_json, play_text


@click.command(cls=QuestionCommand)
@question_options
@click.option("--my-dice", is_flag=True, help="Roll real dice, and make the decisions yourself.")
@format_option
def command(**options: Any) -> None:
    """Play a rule once: the verdict, every die, and what changed.

    \b
    tenfoot play grappling:grapple "6 kobolds (knife)" "fighter 1" --seed 7
    """
    if ranged := next(filter(ranges_in, (*options["words"][1:], *options["rulings"])), None):
        raise TenfootError(f'"{ranged[:80]}" holds a range, and play runs a rule once. Use odds or compare.')
    posed = pose(question_from(options))
    if options["my_dice"]:
        played = play_from(posed, AtTheTable(options["seed"]))
    else:
        with progress_shown("Playing") as progress:
            played = play(posed, options["seed"], progress)
    click.echo(json.dumps(play_json(played)) if options["as_json"] else play_text(played, options["format"]))
