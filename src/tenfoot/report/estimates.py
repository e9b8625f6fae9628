"""What comparisons, sweeps and playtests share: figures with margins, wide tables and brief small print."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction

from rich.cells import cell_len

from tenfoot.errors import listed
from tenfoot.questions.measures import MEAN, Estimate, Measure, outcomes_in, tallies_in
from tenfoot.questions.odds import CHANGES_NOTHING, Odds
from tenfoot.questions.playtesting import never_came_into_play
from tenfoot.questions.solving import TOO_MANY_STATES
from tenfoot.report.figures import Cell, fraction_text, rulings_cell
from tenfoot.report.markup import one_line
from tenfoot.report.wording import (
    WIDTH,
    aligned,
    chance_text,
    decimal,
    outcome_text,
    percent,
    still_going_said,
    tally_text,
    wrapped,
)

Lines = list[str]
Column = list[str]

IN_BRACKETS = "A change in brackets cannot be told from noise."


def measure_name(measure: Measure) -> str:
    if measure.kind == "mean":
        return "mean"
    is_number = not isinstance(measure.name, bool | str)
    return f"chance of {outcome_text(measure.name)}" if is_number else outcome_text(measure.name)


def every_measure(answers: Sequence[Odds]) -> list[Measure]:
    return [
        *(Measure("chance", outcome) for outcome in outcomes_in(answers)),
        *([MEAN] if any(odds.numbers for odds in answers) else []),
        *(Measure("tally", name) for name in tallies_in(answers)),
    ]


def figure_text(measure: Measure, odds: Odds, fractions: bool = False) -> str:
    """A chance as a percentage, or a mean with no more digits than its margin supports."""
    figure = measure.of(odds)
    if figure is None:
        return tally_text(odds, str(measure.name)) if measure.kind == "tally" else "none"
    is_chance = measure.kind == "chance"
    text = chance_text(odds, measure.name) if is_chance else amount_text(figure)
    if fractions and odds.method == "exact" and figure.value.denominator > 1:
        return f"{text} ({fraction_text(figure.value.numerator, figure.value.denominator)})"
    return text


def amount_text(figure: Estimate, scale: int = 1, sign: str = "") -> str:
    """The value alone. A `scale` of 100 gives a chance in points."""
    value = float(figure.value) * scale
    if figure.sampled and figure.margin:
        return f"{value:{sign}z.{_places(figure, scale)}f}"
    if not figure.is_clear:
        return "0"
    places = 2 if scale > 1 and abs(value) >= 1 else 4
    return ("+" if sign and value > 0 else "") + decimal(value, places)


def margin_text(figure: Estimate, scale: int = 1) -> str:
    places = _places(figure, scale)
    return f"{math.ceil(figure.margin * scale * 10**places) / 10**places:.{places}f}"


def change_text(change: Estimate | None, scale: int, with_margin: bool = True) -> str:
    """Such as "+14.13 ± 0.20", in brackets if it may be noise."""
    if change is None:
        return ""
    text = amount_text(change, scale, "+")
    if change.sampled and with_margin:
        text += f" ± {margin_text(change, scale)}"
    return f"({text})" if change.sampled and not change.is_clear else text


def scale_of(measure: Measure) -> int:
    return 100 if measure.kind == "chance" else 1


def _places(figure: Estimate, scale: int) -> int:
    if scale > 1 and figure.margin > 0.0001:
        return 2
    return min(4, max(0, 1 - math.floor(math.log10(figure.margin * scale or 1))))


def in_panels(fixed: Sequence[Column], groups: Sequence[Sequence[Column]]) -> Iterator[Lines]:
    """Groups of columns beside the fixed ones, in as many tables as the width needs."""

    def table(shown: Iterable[Sequence[Column]]) -> Lines:
        return aligned(zip(*fixed, *(column for group in shown for column in group), strict=True), "<>")

    def width(columns: Iterable[Column]) -> int:
        return sum(max(map(cell_len, column)) + 2 for column in columns)

    panel: list[Sequence[Column]] = []
    for group in groups:
        if panel and width([*fixed, *group, *(column for each in panel for column in each)]) - 2 > WIDTH:
            yield table(panel)
            panel = []
        panel.append(group)
    yield table(panel)


def paragraphs(blocks: Iterable[Lines]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def as_lines(statements: Iterable[str]) -> Lines:
    return [line for statement in statements for line in wrapped(statement, "  ")]


def figure_cells(figure: Estimate | None) -> list[Cell]:
    """For CSV: the value, and its interval unless it is exact."""
    if figure is None:
        return [None, None, None]
    return [float(figure.value), *((figure.low, figure.high) if figure.margin else (None, None))]


def method_cells(odds: Odds) -> list[Cell]:
    return [odds.method, odds.runs, odds.seed, rulings_cell(odds.rulings)]


METHOD_COLUMNS = ("method", "runs", "seed", "rulings")


def methods_in_brief(answers: Sequence[Odds], sampled_ones: str) -> list[str]:
    """How some answers were found. `sampled_ones` says which were sampled, if only some were."""
    sampled = [odds for odds in answers if odds.method == "sampled"]
    cut = max((odds.unresolved for odds in answers), default=0)
    solved = (
        f"Bounded: endless tails were cut, each leaving out {float(cut):.1e} or less." if cut else "Exact."
    )
    if not sampled:
        return [solved]
    runs = _span([f"{end(odds.total for odds in sampled):,}" for end in (min, max)])
    why = ", having too many states to solve" if TOO_MANY_STATES in sampled[0].notes else ""
    effort = f"{runs} runs{' each' * (len(sampled) > 1)}, seed {sampled[0].seed}."
    if len(sampled) == len(answers):
        return [f"Sampled{why}: {effort}"]
    return [f"Sampled{why}: {sampled_ones}, {effort} The rest: {solved[0].lower()}{solved[1:]}"]


def assumptions_in_brief(answers: Mapping[str, Sequence[Odds]], unsaid: Iterable[str] = ()) -> list[str]:
    """What each named series of answers rests on. Nothing is said twice, nor of the `unsaid` house rules."""
    every = [odds for series in answers.values() for odds in series]
    first, *others = (_steady_rulings(series) for series in answers.values())
    added: dict[str, list[str]] = {}
    for name, rulings in zip(list(answers)[1:], others, strict=True):
        if own := [ruling for ruling in rulings if ruling not in first and ruling != name]:
            added.setdefault(", ".join(own), []).append(name)
    shares: dict[str, list[Fraction]] = {}
    for odds in every:
        for book, part in odds.house_rules.items():
            shares.setdefault(book, []).append(part)
    known = {TOO_MANY_STATES, *map(never_came_into_play, shares)}
    # A field that only one variant reads is what the variants are about.
    known |= {
        n
        for odds in every
        for n in odds.notes
        if CHANGES_NOTHING in n and any(n not in o.notes for o in every)
    }
    return [
        *still_going_said(every),
        *([f"Rulings: {', '.join(first)}"] if first else []),
        *(f"With {listed(map(one_line, names))}: {rulings}" for rulings, names in added.items()),
        *decisions_in_brief(decision for odds in every for decision in odds.decisions),
        *(in_play_text(book, parts) for book, parts in shares.items() if book not in unsaid),
        *dict.fromkeys(note for odds in every for note in odds.notes if note not in known),
    ]


def decisions_in_brief(decisions: Iterable[str]) -> list[str]:
    each = [decision.rstrip(".") for decision in dict.fromkeys(decisions)]
    return [f"Assumed: {'. '.join(each)}."] if each else []


def in_play_text(book: str, shares: Sequence[Fraction]) -> str:
    if not any(shares):
        return never_came_into_play(book)
    return f'"{book}" came into play in {_span([percent(min(shares)), percent(max(shares))])} of runs.'


def _steady_rulings(answers: Sequence[Odds]) -> list[str]:
    """Those that are not being swept."""
    values: dict[str, set[str]] = {}
    for odds in answers:
        for name, value in odds.rulings.items():
            values.setdefault(name, set()).add(value)
    return [f"{name}={min(seen)}" for name, seen in values.items() if len(seen) == 1]


def _span(ends: Sequence[str]) -> str:
    return " to ".join(dict.fromkeys(ends))
