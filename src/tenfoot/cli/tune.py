"""`tenfoot tune`: ask for the result, and get the numbers."""

from typing import Any

import click

from tenfoot.bench.tuning import tune
from tenfoot.casting.question import Question
from tenfoot.casting.subjects import names_a_rule
from tenfoot.chances.solving import Effort
from tenfoot.cli.asking import work_out
from tenfoot.cli.options import (
    QuestionCommand,
    csv_option,
    plot_option,
    question_from,
    question_options,
    showing_options,
    words_in,
)
from tenfoot.errors import TenfootError


@click.command(cls=QuestionCommand)
@question_options
@click.option(
    "--want", default="", metavar="NAME=AMOUNT", help="An outcome's chance, a tally's mean, or the mean."
)
@click.option(
    "--match", "like", metavar="QUESTION", help="Aim at the figure of this other question, or dice."
)
@click.option("--runs", type=int, metavar="N", help="How many runs the nearest settings get.")
@csv_option
@plot_option
@showing_options
def command(**options: Any) -> None:
    """Search the ranges of a question, or of dice, for the settings that come nearest to what you want.

    \b
    tenfoot tune bx:fight "4 fighter 2" "1..40 orcs" --want "party falls=10%"
    tenfoot tune bx:fight "fighter 4" "ogre (hp=5..40)" --want rounds=4
    tenfoot tune "2d6+0..6 >= 10" --match "d20 >= 9"
    """
    question, like = _subject(options), options["like"] and _to_match(options["like"], options)
    seed, runs = options["seed"], options["runs"]
    work_out("Tuning", lambda tell: tune(question, options["want"], like, Effort(seed, tell, runs)), options)


def _subject(options: dict[str, Any]) -> Question | str:
    if names_a_rule(options["words"][0].strip()):
        return question_from(options)
    if options["books"] or options["rulings"]:
        raise TenfootError("--with and --set are for rules, such as bx:fight, and not for dice.")
    return " ".join(options["words"]).strip()


@click.command(cls=QuestionCommand, add_help_option=False)
@question_options
def _question(**options: Any) -> None:
    """Only reads the words of --match."""


def _to_match(typed: str, options: dict[str, Any]) -> Question | str:
    try:
        words = _question.make_context("match", words_in(typed)).params
    except (ValueError, click.UsageError) as error:
        raise TenfootError(f"Cannot read --match {typed[:80]}: {error}") from None
    return _subject(words | {"monsters": (*options["monsters"], *words["monsters"])})
