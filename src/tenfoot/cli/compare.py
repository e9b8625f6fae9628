"""`tenfoot compare`: what a house rule or a ruling changes."""

from typing import Any, Literal

import click

from tenfoot.cli.options import (
    QuestionCommand,
    figure_options,
    fractions_option,
    question_from,
    question_options,
)
from tenfoot.cli.progress import progress_shown
from tenfoot.cli.showing import check_output, show, show_sweep, shown_if_stopped
from tenfoot.questions.comparing import Comparison, compare
from tenfoot.questions.measures import chosen_measures
from tenfoot.questions.sweeping import is_sweep, sweep_comparison, tried_line
from tenfoot.report.comparison import comparison_csv, comparison_json, comparison_text
from tenfoot.report.sweeps import sweep_text


@click.command(cls=QuestionCommand)
@question_options
@click.option(
    "--try", "tries", multiple=True, metavar="BOOK|RULING=VALUE", help="A variant, tried on its own."
)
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
    check_output(options)
    question, tries, seed = question_from(options), options["tries"], options["seed"]
    if is_sweep(question):
        with shown_if_stopped(show_sweep, options), progress_shown("Comparing") as progress:
            sweep = sweep_comparison(question, tries, seed, progress, options["runs"])
        show_sweep(sweep, options)
        return
    with progress_shown("Comparing") as progress:
        found = compare(question, tries, seed, progress, options["runs"])
    _show(found, options)


def _show(found: Comparison, options: dict[str, Any]) -> None:
    named, fractions = (options["outcomes"], options["tallies"]), options["fractions"]
    measures = chosen_measures(found, *named) if any(named) else []
    line = tried_line(found)

    def chart(kind: Literal["svg", "png", "pdf"]) -> bytes:
        from tenfoot.report.bench_charts import comparison_chart
        from tenfoot.report.sweep_charts import sweep_chart

        return sweep_chart(line, kind, measures) if line else comparison_chart(found, kind, measures)

    show(
        options,
        lambda: (
            sweep_text(line, measures, fractions) if line else comparison_text(found, fractions, measures)
        ),
        lambda: comparison_json(found),
        lambda: comparison_csv(found, measures),
        chart,
    )
