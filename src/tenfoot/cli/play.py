"""`tenfoot play`: run a rule once, and show every die."""

from functools import partial
from typing import Any

import click

from tenfoot.bench.answering import answer
from tenfoot.bench.sweeping import is_sweep
from tenfoot.casting.posing import pose
from tenfoot.cli.asking import asked_from, show_found, work_out
from tenfoot.cli.my_dice import AtTheTable
from tenfoot.cli.options import (
    QuestionCommand,
    every_die_option,
    question_options,
    showing_options,
)
from tenfoot.stories.playing import play_from


@click.command(cls=QuestionCommand)
@question_options
@click.option("--my-dice", is_flag=True, help="Roll real dice, and make the decisions yourself.")
@every_die_option
@showing_options
def command(**options: Any) -> None:
    """Play a rule once: the verdict, every die, and what changed.

    \b
    tenfoot play grappling:grapple "6 kobolds (knife)" "fighter 1" --seed 7
    """
    asked = asked_from(options, "play")
    if options["my_dice"] and not is_sweep(asked.question):
        show_found(play_from(pose(asked.question), AtTheTable(options["seed"])), options)
    else:
        work_out("Playing", partial(answer, asked), options)
