"""`tenfoot playtest`: run a rule a great many times."""

import json
from typing import Any

import click

from tenfoot.cli.options import QuestionCommand, question_from, question_options, working
from tenfoot.questions.playtesting import playtest
from tenfoot.questions.question import pose
from tenfoot.report.figures import odds_json
from tenfoot.report.odds import odds_text


@click.command(cls=QuestionCommand)
@question_options
@click.option(
    "--runs", type=int, metavar="N", help="How many runs. By default, as many as take a few seconds."
)
@click.option("--threads", type=int, metavar="N", help="How many cores to use. It changes no figure.")
def command(**options: Any) -> None:
    """Playtest a rule many times, on every core.

    \b
    tenfoot playtest bx:fight "4 fighter 2, cleric 2" "12 goblins" --with shields --runs 1000000
    """
    with working("Playtesting"):
        found = playtest(pose(question_from(options)), options["seed"], options["runs"], options["threads"])
    click.echo(json.dumps([odds_json(found)]) if options["as_json"] else odds_text([found]))
