"""The answer to a question about a rule: its odds, a comparison, a playtest, a sweep, or one run of it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tenfoot.errors import TenfootError
from tenfoot.questions import comparing, sweeping
from tenfoot.questions.comparing import Comparison
from tenfoot.questions.examples import example_of
from tenfoot.questions.measures import Measure, prevails_in
from tenfoot.questions.odds import Odds, Outcome
from tenfoot.questions.playing import Play, play
from tenfoot.questions.playtesting import Playtest, playtest
from tenfoot.questions.question import book_name
from tenfoot.questions.solving import Series
from tenfoot.report import playtest as playtests
from tenfoot.report.comparison import comparison_csv, comparison_rows, comparison_small_print
from tenfoot.report.estimates import IN_BRACKETS, change_text
from tenfoot.report.figures import odds_csv
from tenfoot.report.markup import FORMATS
from tenfoot.report.play import change_lines, log_of, play_small_print, play_text
from tenfoot.report.verdicts import verdict
from tenfoot.report.wording import prevails_text
from tenfoot.seeds import settle_seed
from tenfoot.web.answers.figures import Figures, downloads, seed_of
from tenfoot.web.answers.sweeps import swept
from tenfoot.web.asking import Asked, address_of
from tenfoot.web.pages import fragment
from tenfoot.web.work import Answer
from tenfoot.web.workers import Tell, telling

_MOST_LINES_TOLD = 3000
_HEADING = re.compile(r"\w+ \d+\.")
"""A line such as `Round 2.`"""


def answer(asked: Asked, tell: Tell) -> Answer:
    if sweeping.is_sweep(asked.question):
        return _sweep(asked, tell)
    if asked.example:
        return _example(asked, *asked.example, tell)
    if asked.how == "play":
        return replace(_story(play(asked.variants()[-1], asked.seed)), seed=asked.seed)
    if asked.tries or asked.rival:
        return _compared(asked, tell)
    (posed,) = asked.variants()
    if asked.how == "playtest":
        return _playtested(playtest(posed, asked.seed, asked.runs, progress=telling(tell, "Playtesting")))
    odds = Series(1, asked.seed, telling(tell, "Working out the odds"), asked.runs).odds(posed)
    return Answer(_figures([odds], [odds.question]), downloads("odds", odds_csv, [odds]), seed_of([odds]))


def _figures(answers: Sequence[Odds], names: Sequence[str], **more: Any) -> str:
    figures = Figures(answers, names)
    context: dict[str, Any] = {
        "verdicts": (),
        "change": None,
        "means": (),
        "spread": None,
        "deaths": (),
        "lost": (),
    }
    prevails = [prevails_text(odds) for odds in answers] if prevails_in(answers) else []
    context |= {"said": figures.small_print, "prevails": prevails}
    return fragment("answers/odds.html", figures=figures, **context | more)


def _playtested(found: Playtest) -> Answer:
    spreads = [Figures([playtests.spread_of(found, n)], [n]) for n in playtests.spread_names(found)]
    html = _figures(
        [found],
        [found.question],
        spread=next(iter(spreads), None),
        deaths=list(playtests.death_rows(found)),
        lost=list(playtests.death_rows(found, lost=True)),
    )
    return Answer(html, downloads("playtest", playtests.playtest_csv, found), found.seed)


def _compared(asked: Asked, tell: Tell) -> Answer:
    progress = telling(tell, "Comparing")
    if asked.rival is None:
        found = comparing.compare(asked.question, asked.tries, asked.seed, progress, asked.runs)
    else:
        series = Series(2, asked.seed, progress, asked.runs)
        found = comparing.compare_posed(asked.variants(), [asked.rival], series)
        found = replace(found, names=(book_name(asked.question.book), *found.names[1:]))
    if line := sweeping.tried_line(found):
        return swept(line, lambda point: None)
    rows = comparison_rows(found)
    means = rows[next((n + 2 for n, row in enumerate(rows) if not row.label), len(rows)) :]
    bracketed = any(change.startswith("(") for row in rows for change in row.changes)
    html = _figures(
        found,
        found.names,
        verdicts=[verdict(found, variant) for variant in range(1, len(found))],
        change=partial(_change, found),
        means=means,
        said=[*[IN_BRACKETS] * bracketed, *comparison_small_print(found)],
    )
    return Answer(html, downloads("comparison", comparison_csv, found), seed_of(found))


def _change(found: Comparison, variant: int, outcome: Outcome) -> str:
    return change_text(found.change_in(variant, Measure("chance", outcome)), 100)


def _sweep(asked: Asked, tell: Tell) -> Answer:
    question, progress = asked.question, telling(tell, "Sweeping")
    if asked.how == "play":
        raise TenfootError("One run cannot be played over a range. Give one value, or ask for the odds.")
    if asked.rival:
        question = replace(question, book=asked.rival)
    if asked.tries:
        sweep = sweeping.sweep_comparison(question, asked.tries, asked.seed, progress, asked.runs)
    elif asked.how == "playtest":
        sweep = sweeping.sweep_playtest(question, asked.seed, progress, asked.runs)
    else:
        sweep = sweeping.sweep_odds(question, asked.seed, progress, asked.runs)

    def link(point: sweeping.Point) -> str | None:
        """To the same figures: a point that was sampled is asked with the same seed and as many runs."""
        if not all(isinstance(book, str) for book in (question.book, *asked.tries)):
            return None  # a book that is not saved has no page
        runs = max((odds.total for odds in point.answers if odds.method == "sampled"), default=None)
        seed = {asked.seed_field: asked.seed} if runs or asked.seed_field == "seed" else {}
        at = sweeping.question_at(question, point.values)
        return address_of(at, asked.tries, how=asked.how, runs=asked.runs or runs, **seed)

    return swept(sweep, link)


def _example(asked: Asked, variant: int, outcome: str, tell: Tell) -> Answer:
    telling(tell, "Looking for an example")(0, 0)
    variants = asked.variants()
    if variant >= len(variants):
        raise TenfootError("The question has changed since that answer. Ask it again.")
    # Each click is a different example, whatever seed the figures have.
    return _story(example_of(variants[variant], outcome, settle_seed(None)), f"{variant}:{outcome}")


def _story(played: Play, another: str = "") -> Answer:
    log = log_of(played)
    return Answer(
        fragment(
            "answers/story.html",
            played=played,
            log=log[:_MOST_LINES_TOLD],
            is_heading=_HEADING.fullmatch,
            untold=len(log[_MOST_LINES_TOLD:]),
            changes=change_lines(played.changes),
            said=play_small_print(played),
            copies={format: play_text(played, format) for format in FORMATS},
            another=another,
        )
    )
