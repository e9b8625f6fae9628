"""Odds for the page: a table that is its own bar chart, over what the figures rest on."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from tenfoot.errors import listed
from tenfoot.program.rulebook import Program, Rule
from tenfoot.questions.handout import Figure
from tenfoot.questions.measures import MEAN, Measure, chosen_measures
from tenfoot.questions.odds import Odds
from tenfoot.questions.playtesting import HOW_TO_CALL_ON_IT
from tenfoot.questions.question import Question, arguments_by_name, find_rule
from tenfoot.questions.solving import TOO_MANY_STATES
from tenfoot.questions.sweeping import Sweep
from tenfoot.report.bands import bands_of, names_of
from tenfoot.report.estimates import decisions_in_brief, figure_text, measure_name
from tenfoot.report.handout.blocks import Block, Grid, Heading, Paragraph, Span, Together, plain, small_print
from tenfoot.report.handout.prose import as_heading, in_words, short_title
from tenfoot.report.sweeps import sweep_small_print
from tenfoot.report.wording import (
    decimal,
    interval,
    method_line,
    outcome_label,
    share,
    still_going_said,
)

_MOST_BANDS = 21


def figure_blocks(figure: Figure, anchor: str, in_chapter: bool = False) -> Together:
    answer, question = figure.answer, figure.question
    if question:
        opening = _rule_opening(question, anchor, in_chapter)
    else:
        reading = [Paragraph(plain(answer.reading))] if isinstance(answer, Odds) else []
        opening = [Heading(answer.question, 2, anchor), *reading]
    return Together([*opening, *(_odds(answer) if isinstance(answer, Odds) else _sweep(answer))])


def _rule_opening(question: Question, anchor: str, in_chapter: bool) -> list[Block]:
    program = question.program()
    rule = find_rule(program, question.rule, "")
    game, *house_rules = map(short_title, program.books)
    if in_chapter:
        heading = Heading(f"Odds: {in_words(rule.name)}", 2, anchor)
    else:
        books = f"{game} with {listed(house_rules)}" if house_rules else game
        heading = Heading(as_heading(rule.name), 2, anchor, plain(books))
    setting = list(_setting(question, rule, program))
    return [heading, *([Paragraph(setting, kind="entry")] if setting else [])]


def _odds(odds: Odds) -> Iterator[Block]:
    if list(odds.weights) != ["done"]:
        yield _grid(odds)
    means = {"result": MEAN} if odds.mean is not None else {}
    means |= {name: Measure("tally", name) for name in odds.tally_names}
    if means:
        averages = "; ".join(f"{name}\u00a0{_mean(measure, odds)}" for name, measure in means.items())
        yield Paragraph([Span("On average: ", italic=True), Span(f"{averages}.")], kind="entry")
    rulings = ", ".join(f"{in_words(name)} {value}" for name, value in odds.rulings.items())
    decisions = decisions_in_brief(odds.decisions)
    yield _grounds(
        [
            method_line(odds),
            *still_going_said([odds]),
            *([f"Rulings: {rulings}"] if rulings else []),
            *decisions,
            *odds.notes,
        ]
    )


def _mean(measure: Measure, odds: Odds) -> str:
    found = measure.of(odds)
    if found is None:
        return figure_text(measure, odds)
    if found.sampled:
        # Two places are enough for a player. The margin is rounded up, so that it still covers the truth.
        margin = math.ceil(100 * (found.margin + abs(found.value - round(found.value, 2)))) / 100
        return f"{float(round(found.value, 2)):,.2f}\u00a0±\u00a0{margin:,.2f}"
    return "under 0.01" if found.is_clear and 0 < found.value < 0.005 else decimal(round(found.value, 2))


def _sweep(sweep: Sweep) -> Iterator[Block]:
    """A row for each point. A lone figure gets bars."""
    measures = chosen_measures(sweep.answers)
    is_mixed = len({odds.method == "sampled" for odds in sweep.answers}) > 1
    header = [*(_without_code(axis.label) for axis in sweep.axes), *map(measure_name, measures)]
    rows = [
        [
            *map(str, point.values),
            *(
                "~" * (is_mixed and point.odds.method == "sampled") + figure_text(m, point.odds)
                for m in measures
            ),
        ]
        for point in sweep
    ]
    values = [figure.value for figure in sweep.figures(measures[0]).values()]
    has_bars = len(measures) == 1 and len(values) == len(rows) and min(values) >= 0 < max(values)
    yield Grid(
        [[name[:1].upper() + name[1:] for name in header]],
        [list(map(plain, row)) for row in rows],
        "^" * len(sweep.axes) + ">" * len(measures),
        keys=len(sweep.axes),
        bars=[float(value / max(values)) for value in values] if has_bars else (),
    )
    yield _grounds(sweep_small_print(sweep, measures))


def _setting(question: Question, rule: Rule, program: Program) -> Iterator[Span]:
    """Each argument under its name, and then the rulings that this question alone changes."""
    typed = arguments_by_name(question, rule, program)
    given = [(p.name, typed[p.name].strip()) for p in rule.parameters if p.name in typed]
    for name, value in (*given, *question.rulings.items()):
        yield Span(f"{as_heading(name)}: ", italic=True)
        yield Span(f"{_without_code(value)}. ")


def _grid(odds: Odds) -> Grid:
    bands, names = bands_of([odds], _MOST_BANDS), names_of([odds])
    labels = [*(band.label for band in bands), *(outcome_label(odds, name) for name in names)]
    weights = [*(band.weights[0] for band in bands), *(odds.weights.get(name, 0) for name in names)]
    counted = list(zip(weights, [*[None] * len(bands), *names], strict=True))
    columns = {"Result": labels, "Chance": [share(odds, *each) for each in counted]}
    if bands:
        from_top = list(accumulate(band.weights[0] for band in reversed(bands)))[::-1]
        columns["At least"] = [*(share(odds, weight) for weight in from_top), *[""] * len(names)]
    if odds.method == "sampled":
        columns["95% interval"] = [interval(odds, *each) for each in counted]
    rows = [[plain(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
    sides = ("<" if names else "^") + ">" * (len(columns) - 1)
    return Grid([list(columns)], rows, sides, keys=0, bars=[weight / max(weights) for weight in weights])


def _grounds(statements: Sequence[str]) -> Paragraph:
    """A player has no use for advice to the referee, nor for why something was sampled."""
    kept = (said.removesuffix(f" {HOW_TO_CALL_ON_IT}") for said in statements if said != TOO_MANY_STATES)
    return small_print(" ".join(f"{_without_code(said).removesuffix('.')}." for said in kept))


def _without_code(text: str) -> str:
    for sign, printed in ((">=", "≥"), ("<=", "≤"), ("!=", "≠"), ("==", "="), ("_", " ")):
        text = text.replace(sign, printed)
    text = re.sub(r"\b([a-z]+)\.(?=(?!(?:rules|md|txt|csv|xlsx)\b)[a-z]{2})", r"\1’s ", text)
    return re.sub(r"(?<=\w)=(?=\S)", " ", text)
