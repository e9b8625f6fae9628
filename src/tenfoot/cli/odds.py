"""`tenfoot odds`: the chance of each outcome of some dice, or of a rule."""

from typing import TYPE_CHECKING, Any, Literal

import click

from tenfoot.cli.options import (
    QuestionCommand,
    figure_options,
    fractions_option,
    question_from,
    setting_options,
)
from tenfoot.cli.progress import progress_shown
from tenfoot.cli.showing import check_output, show, show_sweep, shown_if_stopped
from tenfoot.errors import TenfootError
from tenfoot.questions.dice import dice_odds, expressions_in
from tenfoot.questions.odds import Odds, Progress
from tenfoot.questions.ranges import ranges_in
from tenfoot.questions.subjects import names_a_rule
from tenfoot.report.figures import odds_csv, odds_json
from tenfoot.report.odds import odds_text

if TYPE_CHECKING:
    from tenfoot.questions.sweeping import Sweep


@click.command(cls=QuestionCommand)
@click.argument("words", metavar="DICE... | BOOK:RULE [ARGUMENT]...", nargs=-1, required=True)
@setting_options
@fractions_option
@figure_options
def command(**options: Any) -> None:
    """Give the odds of dice or of a rule: exact if that is possible, and otherwise playtested.

    One range, A..B, gives a line of results, and two give a grid.

    \b
    tenfoot odds "2d6 >= 10" "3d6kh2 >= 10"
    tenfoot odds grappling:grapple "6 kobolds" "fighter 4" --set armour_ignored=5
    tenfoot odds grappling:grapple "1..6 kobolds" "fighter 1..4" --outcome pinned
    """
    check_output(options)
    words = [word.strip() for word in options["words"]]
    is_rule = names_a_rule(words[0])
    if not is_rule and (options["books"] or options["rulings"] or options["monsters"]):
        raise TenfootError("--with, --set and --monsters are for rules, such as bx:fight, and not for dice.")
    if any(map(ranges_in, [*words[is_rule:], *options["rulings"]])):
        with shown_if_stopped(show_sweep, options), progress_shown("Sweeping") as progress:
            sweep = _sweep(words, options, progress)
        show_sweep(sweep, options)
        return
    if options["outcomes"] or options["tallies"]:
        raise TenfootError(
            '--outcome and --tally choose what a sweep shows. Add a range, as in "1..6 kobolds".'
        )
    with progress_shown("Working out the odds") as progress:
        answers = _answers(words, options, progress)

    def chart(kind: Literal["svg", "png", "pdf"]) -> bytes:
        from tenfoot.report.charts import odds_chart

        return odds_chart(answers, kind)

    show(
        options,
        lambda: odds_text(answers, options["fractions"]),
        lambda: [odds_json(odds) for odds in answers],
        lambda: odds_csv(answers),
        chart,
    )


def _answers(words: list[str], options: dict[str, Any], progress: Progress) -> list[Odds]:
    if not names_a_rule(words[0]):
        try:
            return [dice_odds(text, options["seed"]) for text in expressions_in(words)]
        except TenfootError:
            from tenfoot.questions.question import refuse_half_a_question

            refuse_half_a_question(words[0])
            raise
    from tenfoot.questions.question import pose
    from tenfoot.questions.solving import rule_odds

    return [rule_odds(pose(question_from(options)), options["seed"], progress)]


def _sweep(words: list[str], options: dict[str, Any], progress: Progress) -> "Sweep":
    from tenfoot.questions.sweeping import sweep_dice, sweep_odds

    if names_a_rule(words[0]):
        return sweep_odds(question_from(options), options["seed"], progress)
    return sweep_dice(words, options["seed"], progress)
