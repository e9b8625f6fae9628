"""`tenfoot playtest`: run a rule a great many times."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import click

from tenfoot.cli.options import QuestionCommand, figure_options, question_from, question_options
from tenfoot.cli.progress import progress_shown
from tenfoot.cli.showing import check_output, show, show_sweep, shown_if_stopped
from tenfoot.errors import TenfootError
from tenfoot.questions.measures import chosen_measures
from tenfoot.questions.playtesting import Playtest, playtest, show_run
from tenfoot.questions.question import Posed, pose
from tenfoot.questions.sweeping import is_sweep, sweep_playtest
from tenfoot.report.markup import one_line
from tenfoot.report.play import play_json, play_text
from tenfoot.report.playtest import playtest_csv, playtest_json, playtest_text, precision_note


@click.command(cls=QuestionCommand)
@question_options
@click.option(
    "--runs", type=int, metavar="N", help="How many runs. By default, as many as take a few seconds."
)
@click.option("--precision", metavar="MARGIN", help="Run until each chance is known this well, as in 0.1%.")
@click.option("--show", "shown", metavar="OUTCOME", help="Narrate one of the runs that ended this way.")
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
    check_output(options)
    question = question_from(options)
    effort = {name: options[name] for name in ("seed", "runs", "threads")}
    effort["precision"] = _precision(options["precision"])
    if options["shown"] is not None and (is_sweep(question) or options["as_csv"]):
        raise TenfootError("--show tells the story of one run, so it cannot go with a range or with --csv.")
    if is_sweep(question):
        with shown_if_stopped(show_sweep, options), progress_shown("Playtesting") as progress:
            sweep = sweep_playtest(question, progress=progress, **effort)
        show_sweep(sweep, options)
        return
    if options["outcomes"]:
        raise TenfootError(
            "--outcome chooses what a sweep shows. To see a run that ended that way, use --show."
        )
    posed = pose(question)
    if options["tallies"] or options["shown"] is not None:
        _check_names(posed, options)
    with shown_if_stopped(partial(_show, posed), options), progress_shown("Playtesting") as progress:
        found = playtest(posed, progress=progress, **effort)
    _show(posed, found, options)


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


def _show(posed: Posed, found: Playtest, options: dict[str, Any]) -> None:
    chosen = chosen_measures([found], tallies=options["tallies"]) if options["tallies"] else []
    tallies = [str(measure.name) for measure in chosen]
    if options["precision"]:
        found = replace(found, notes=(precision_note(found), *found.notes))
    run, story = None, ""
    if options["shown"] is not None:
        run = show_run(posed, found, options["shown"])
        missing = f'None of these {found.total:,} runs ended in "{one_line(options["shown"])}".'
        story = f"\n\n{play_text(replace(run, rulings={}, notes=())) if run else missing}"

    def as_json() -> list[dict[str, Any]]:
        shown = run and play_json(run) | {"run": (run.playtest_run or 0) + 1}
        return [playtest_json(found) | ({"shown": shown} if story else {})]

    def chart(kind: Literal["svg", "png", "pdf"]) -> bytes:
        from tenfoot.report.bench_charts import playtest_chart

        return playtest_chart(found, kind, tallies)

    show(
        options,
        lambda: playtest_text(found, tallies) + story,
        as_json,
        lambda: playtest_csv(found, tallies),
        chart,
    )
