"""`tenfoot playtest`: run a rule a great many times."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from tenfoot.bench.answering import Asked, answer
from tenfoot.bench.showing import Showing
from tenfoot.bench.sweeping import is_sweep
from tenfoot.casting.posing import Posed, pose
from tenfoot.chances.measures import chosen_measures
from tenfoot.chances.playtest_data import playtest_json
from tenfoot.chances.playtesting import Playtest, playtest
from tenfoot.chances.present_playtest import precision_note
from tenfoot.cli.asking import asked_from, show_found, work_out
from tenfoot.cli.options import (
    QuestionCommand,
    every_die_option,
    figure_options,
    question_options,
    try_option,
)
from tenfoot.cli.output import show
from tenfoot.errors import TenfootError
from tenfoot.stories.examples import show_run
from tenfoot.stories.present_play import play_json, with_its_run


@click.command(cls=QuestionCommand)
@question_options
@click.option(
    "--runs", type=int, metavar="N", help="How many runs. By default, as many as take a few seconds."
)
@click.option("--precision", metavar="MARGIN", help="Run until each chance is known this well, as in 0.1%.")
@click.option("--show", "shown", metavar="OUTCOME", help="Narrate one of the runs that ended this way.")
@every_die_option
@try_option
@click.option("--threads", type=int, metavar="N", help="How many cores to use. It changes no figure.")
@figure_options
def command(**options: Any) -> None:
    """Playtest a rule many times, on every core. Ctrl-C prints the figures so far.

    --tally shows how a tally is spread. One range, A..B, gives a line of results, and two give a grid.

    \b
    tenfoot playtest bx:fight "4 fighter 2, cleric 2" "12 goblins" --with shields --runs 1000000
    tenfoot playtest bx:fight "4 fighter 1" ogre --precision 0.2% --show "party falls"
    tenfoot playtest bx:fight "4 fighter 1" "2..12 goblins" --tally "party deaths"
    """
    asked = asked_from(options | {"precision": _precision(options["precision"])}, "playtest")
    sweeps = is_sweep(asked.question) or asked.compares
    if options["shown"] is not None and (sweeps or options["as_csv"]):
        raise TenfootError("--show tells the story of one run, so it cannot go with a range, --try or --csv.")
    if sweeps:
        return work_out("Playtesting", partial(answer, asked), options)
    if options["outcomes"]:
        raise TenfootError(
            "--outcome chooses what a sweep shows. To see a run that ended that way, use --show."
        )
    if options["tallies"] or options["shown"] is not None:
        _check_names(pose(asked.question), options)
    return work_out("Playtesting", partial(answer, asked), options, partial(_show, asked))


def _precision(typed: str | None) -> float | None:
    if typed is None:
        return None
    try:
        return float(typed.strip().lstrip("±").removesuffix("%")) / (100 if "%" in typed else 1)
    except ValueError:
        raise TenfootError(f'A precision is written like 0.5% or 0.005, and not "{typed[:80]}".') from None


def _check_names(posed: Posed, options: dict[str, Any]) -> None:
    """A single run knows every name, so a slip is refused before a long playtest and not after it."""
    trial = playtest(posed, seed=0, runs=1)
    chosen_measures([trial], tallies=options["tallies"])
    if options["shown"] is not None:
        show_run(posed, replace(trial, first_run={}), options["shown"])


def _show(asked: Asked, found: Playtest, options: dict[str, Any]) -> None:
    if options["precision"]:
        found = replace(found, notes=(precision_note(found), *found.notes))
    if options["shown"] is None:
        return show_found(found, options)
    showing, run = (
        Showing(found, tallies=options["tallies"]),
        show_run(pose(asked.question), found, options["shown"]),
    )
    shown = run and play_json(run) | {"run": (run.playtest_run or 0) + 1}
    return show(
        options,
        lambda: with_its_run(showing.document(), run, found.total, options["shown"]),
        lambda: [playtest_json(found) | {"shown": shown}],
    )
