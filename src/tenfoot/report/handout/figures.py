"""Odds for the page: a table that is its own bar chart, over what the figures rest on."""

import re
from collections.abc import Iterator
from itertools import accumulate

from tenfoot.errors import listed
from tenfoot.program.values import spell
from tenfoot.questions.handout import Figure
from tenfoot.questions.odds import Odds
from tenfoot.questions.question import Posed, Question
from tenfoot.questions.typed import matching
from tenfoot.report.bands import bands_of, names_of
from tenfoot.report.handout.blocks import Block, Grid, Heading, Paragraph, Span, Together, plain, small_print
from tenfoot.report.handout.prose import as_heading, in_words, short_title
from tenfoot.report.wording import interval, mean_text, method_line, outcome_text, share, tally_text

_MOST_BANDS = 21


def figure_blocks(figure: Figure, anchor: str, in_chapter: bool = False) -> Together:
    odds, question, posed = figure.odds, figure.question, figure.posed
    blocks: list[Block]
    if question and posed:
        title = f"Odds: {in_words(posed.rule.name)}" if in_chapter else as_heading(posed.rule.name)
        books = [short_title(book) for book in posed.program.books]
        mark = (
            []
            if in_chapter
            else plain(" with ".join([books[0], *([listed(books[1:])] if books[1:] else [])]))
        )
        setting = list(_setting(question, posed))
        blocks = [Heading(title, 2, anchor, mark), *([Paragraph(setting)] if setting else [])]
    else:
        blocks = [Heading(odds.question, 2, anchor), Paragraph(plain(odds.reading))]
    if list(odds.weights) != ["done"]:
        blocks.append(_grid(odds))
    averages = [f"{name} {tally_text(odds, name)}" for name in odds.tallies]
    if mean := mean_text(odds):
        averages.insert(0, f"result {mean}" if averages else mean)
    if averages:
        blocks.append(Paragraph([Span("On average: ", italic=True), Span(f"{'; '.join(averages)}.")]))
    return Together([*blocks, small_print(" ".join(_grounds(odds)))])


def _setting(question: Question, posed: Posed) -> Iterator[Span]:
    """Each argument under its name, and then the rulings that this question alone changes."""
    names = [parameter.name for parameter in posed.rule.parameters]
    named, in_order = {}, []
    for argument in question.arguments:
        word, equals, value = argument.partition("=")
        if equals and (name := matching(word, names)):
            named[name] = value.strip()
        else:
            in_order.append(argument)
    typed = named | dict(zip((name for name in names if name not in named), in_order, strict=False))
    given = [(name, typed[name]) for name in names if name in typed]
    changed = [name for written in question.rulings if (name := matching(written, posed.rulings))]
    for name, value in (*given, *((name, spell(posed.rulings[name])) for name in changed)):
        yield Span(f"{as_heading(name)}: ", italic=True)
        yield Span(f"{_without_code(value)}. ")


def _grid(odds: Odds) -> Grid:
    bands, names = bands_of([odds], _MOST_BANDS), names_of([odds])
    labels = [*(band.label for band in bands), *map(outcome_text, names)]
    weights = [*(band.weights[0] for band in bands), *(odds.weights.get(name, 0) for name in names)]
    columns = {"Result": labels, "Chance": [share(odds, weight) for weight in weights]}
    if bands:
        from_top = list(accumulate(band.weights[0] for band in reversed(bands)))[::-1]
        columns["At least"] = [*(share(odds, weight) for weight in from_top), *[""] * len(names)]
    if odds.method == "sampled":
        columns["95% interval"] = [interval(odds, weight) for weight in weights]
    rows = [[plain(cell) for cell in row] for row in zip(*columns.values(), strict=True)]
    sides = ("<" if names else "^") + ">" * (len(columns) - 1)
    return Grid([list(columns)], rows, sides, keys=0, bars=[weight / max(weights) for weight in weights])


def _grounds(odds: Odds) -> Iterator[str]:
    yield method_line(odds)
    if odds.rulings:
        yield f"Rulings: {'; '.join(f'{in_words(name)} {value}' for name, value in odds.rulings.items())}."
    if odds.decisions:
        yield f"Choices assumed: {' '.join(map(_without_code, odds.decisions))}"
    # That it was sampled is said above, and a player has no use for a command to type.
    for note in odds.notes:
        if "too many" not in note:
            yield re.sub(r' "tenfoot .*', "", note)


def _without_code(text: str) -> str:
    for sign, printed in ((">=", "≥"), ("<=", "≤"), ("!=", "≠"), ("==", "="), ("_", " ")):
        text = text.replace(sign, printed)
    return re.sub(r"\b([a-z]+)\.(?=[a-z])", r"\1’s ", re.sub(r"(?<=\w)=(?=\S)", " ", text))
