"""`tenfoot odds`: the chance of each outcome of some dice, or of a rule."""

from functools import partial
from typing import Any

import click

from tenfoot.casting.ranges import ranges_in
from tenfoot.casting.subjects import names_a_rule
from tenfoot.chances.odds_data import odds_csv, odds_json
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.present_odds import present_odds
from tenfoot.cli.options import (
    QuestionCommand,
    figure_options,
    fractions_option,
    setting_options,
    working,
)
from tenfoot.cli.output import check_output, show
from tenfoot.dice.throwing import expressions_in
from tenfoot.errors import TenfootError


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
    words = [word.strip() for word in options["words"]]
    is_rule = names_a_rule(words[0])
    if not is_rule and (options["books"] or options["rulings"] or options["monsters"]):
        raise TenfootError("--with, --set and --monsters are for rules, such as bx:fight, and not for dice.")
    sweeps = any(map(ranges_in, [*words[is_rule:], *options["rulings"]]))
    if not sweeps and (options["outcomes"] or options["tallies"]):
        raise TenfootError(
            '--outcome and --tally choose what a sweep shows. Add a range, as in "1..6 kobolds".'
        )
    if not (is_rule or sweeps):
        return _dice(words, options)
    # Plain dice are answered without loading the language and its engines.
    from tenfoot.bench.sweeping import sweep_dice
    from tenfoot.cli.asking import answer_on_screen, asked_from, work_out

    if not is_rule:
        return work_out("Sweeping", partial(sweep_dice, words, options["seed"]), options)
    return answer_on_screen(
        "Sweeping" if sweeps else "Working out the odds", asked_from(options, "odds"), options
    )


def _dice(words: list[str], options: dict[str, Any]) -> None:
    check_output(options)
    try:
        with working("Working out the odds"):
            answers = [dice_odds(text, options["seed"]) for text in expressions_in(words)]
    except TenfootError:
        from tenfoot.casting.question import refuse_half_a_question

        refuse_half_a_question(words[0])
        raise
    show(
        options,
        lambda: present_odds(answers, options["fractions"]),
        lambda: list(map(odds_json, answers)),
        lambda: odds_csv(answers),
    )
