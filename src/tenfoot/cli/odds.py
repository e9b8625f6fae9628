"""`tenfoot odds`: the chance of each outcome of some dice, or of a rule."""

import json
from pathlib import Path
from typing import Any

import click

from tenfoot.cli.options import QuestionCommand, question_from, setting_options, working
from tenfoot.errors import TenfootError
from tenfoot.files import write_whole
from tenfoot.questions.dice import dice_odds, expressions_in
from tenfoot.questions.odds import Odds
from tenfoot.questions.subjects import names_a_rule
from tenfoot.report.figures import odds_csv, odds_json
from tenfoot.report.odds import odds_text


@click.command(cls=QuestionCommand)
@click.argument("words", metavar="DICE... | BOOK:RULE [ARGUMENT]...", nargs=-1, required=True)
@setting_options
@click.option("--fractions", is_flag=True, help="Show exact fractions too.")
@click.option("--csv", "as_csv", is_flag=True, help="Print the figures as CSV.")
@click.option("--plot", type=Path, metavar="FILE", help="Write a chart, as .svg, .png or .pdf.")
def command(**options: Any) -> None:
    """Give the odds of dice or of a rule: exact if that is possible, and otherwise playtested.

    \b
    tenfoot odds "2d6 >= 10" "3d6kh2 >= 10"
    tenfoot odds grappling:grapple "6 kobolds" "fighter 4" --set armour_ignored=5
    """
    with working("Working out the odds"):
        answers = _answers(options)
    if options["plot"]:
        _plot(answers, options["plot"])
    if options["as_json"]:
        click.echo(json.dumps([odds_json(odds) for odds in answers]))
    elif options["as_csv"]:
        click.echo(odds_csv(answers), nl=False)
    else:
        click.echo(odds_text(answers, options["fractions"]))


def _answers(options: dict[str, Any]) -> list[Odds]:
    words = [word.strip() for word in options["words"]]
    if names_a_rule(words[0]):
        from tenfoot.questions.question import pose
        from tenfoot.questions.solving import rule_odds

        return [rule_odds(pose(question_from(options)), options["seed"])]
    if options["books"] or options["rulings"] or options["monsters"]:
        raise TenfootError("--with, --set and --monsters are for rules, such as bx:fight, and not for dice.")
    return [dice_odds(text, options["seed"]) for text in expressions_in(words)]


def _plot(answers: list[Odds], path: Path) -> None:
    from tenfoot.report.charts import KINDS, odds_chart

    kind = next((kind for kind in KINDS if path.suffix.lower() == f".{kind}"), None)
    if kind is None:
        raise TenfootError(f"A chart's name ends in .svg, .png or .pdf, and {path} does not.")
    write_whole(path, odds_chart(answers, kind))
