"""The small pieces that every report shares: chances, numbers, methods, assumptions and aligned tables.

A chance is never shown as 0% if it is known that it can happen, nor as 100% if it can fail.
"""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction

from rich.cells import cell_len

from tenfoot.errors import listed
from tenfoot.questions.odds import (
    CHANGES_NOTHING,
    NOT_MODELLED,
    PREVAILS,
    STILL_GOING,
    Z_95,
    Lasted,
    Odds,
    Outcome,
    wilson_interval,
)
from tenfoot.report.markup import one_line

WIDTH = 80
LONGEST_BAR = 30

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LARGE_NUMBERS = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))


def percent(chance: Fraction | float) -> str:
    """Two decimals, or four within 1% of impossible or certain: 16.67%, 0.9716%, <0.0001%."""
    if chance <= 0 or chance >= 1:
        return "0%" if chance <= 0 else "100%"
    share = float(chance) * 100
    if not 0.0001 <= share <= 99.9999:
        return "<0.0001%" if share < 1 else ">99.9999%"
    return f"{share:.2f}%" if 1 <= share <= 99 else f"{share:.4f}".removesuffix("00") + "%"


def one_in(chance: Fraction | float) -> str:
    """Such as "1 in 36", "1 in 2.4" or "1 in 60.5 million"; nothing for what is impossible or certain."""
    if not 0 < chance < 1:
        return ""
    tries = 1 / Fraction(chance)
    if tries >= 10**15:
        return f"1 in 10^{round(math.log10(tries.numerator) - math.log10(tries.denominator))}"
    for size, name in _LARGE_NUMBERS:
        if tries >= size:
            return f"1 in {decimal(tries / size, 1)} {name}"
    if tries < Fraction(101, 100):
        return "nearly always"
    return f"1 in {round(tries):,}" if tries >= 100 else f"1 in {decimal(tries, 1 if tries >= 10 else 2)}"


def share(odds: Odds, weight: int, outcome: Outcome | None = None) -> str:
    """A weight of an answer as a percentage. Only an exact answer can show that something is impossible."""
    if weight < odds.total and odds.undecided(outcome):
        if weight:
            return (
                f"≥{_share_seen(odds, weight)}" if weight * 10**6 > odds.total else _share_seen(odds, weight)
            )
        most = math.ceil(odds.sampled_interval(0)[1] * 10_000) / 10_000
        return f"<{percent(most)}" if most < 0.99 else "unknown"
    return _share_seen(odds, weight)


def _share_seen(odds: Odds, weight: int) -> str:
    if odds.method == "sampled" and weight in (0, odds.total):
        doubt = wilson_interval(0, odds.total)[1] * 100
        places = min(4, max(0, 1 - math.floor(math.log10(doubt))))
        doubt = math.ceil(doubt * 10**places) / 10**places
        return f">{100 - doubt:.{places}f}%" if weight else f"<{doubt:.{places}f}%"
    if weight == odds.total or (weight == 0 and odds.method == "exact"):
        return percent(weight)
    if odds.method == "sampled" and _is_coarse(min(weight, odds.total - weight), odds.total):
        return f"{weight / odds.total:.2%}"
    # Reducing a fraction of thousands of digits would cost more than the rest of the report.
    return percent(min(max(weight / odds.total, 1e-9), 1 - 1e-9))


def chance_text(odds: Odds, outcome: Outcome) -> str:
    """As `share`. A named outcome that was not met before a tail was cut is seldom possible, but may be."""
    weight = odds.weight(outcome)
    if odds.method == "bounded" and isinstance(outcome, str) and (not weight or len(odds.weights) == 1):
        return f"≈{percent(bool(weight))}"
    return share(odds, weight, outcome)


def _is_coarse(hits: int, runs: int) -> bool:
    """Whether two decimals show a sampled chance, and any more would show only noise."""
    return min(hits, Z_95 * math.sqrt(hits)) * 10_000 >= runs


def interval(odds: Odds, weight: int, outcome: Outcome | None = None) -> str:
    """The 95% interval of a weight in a sample: "49.10 to 49.72%"."""
    low, high = odds.sampled_interval(weight, outcome)
    if weight in (0, odds.total):
        return "every run" if weight else "never seen"
    return f"{percent(low).removesuffix('%')} to {percent(high)}"


def decimal(value: Fraction | float, places: int = 4) -> str:
    """A number without needless zeros. A small one keeps its first digits, so that only 0 shows as 0."""
    number = float(value)
    if abs(number) >= 1e15 or 0 < abs(number) < 10**-places:
        return f"{number:.4g}" if abs(number) > 1 else f"{number:.2g}"
    return f"{Decimal(f'{number + 0.0:.{places}f}').normalize():f}"


def outcome_text(outcome: Outcome) -> str:
    if isinstance(outcome, bool):
        return "yes" if outcome else "no"
    if isinstance(outcome, str):
        return one_line(outcome)
    return str(outcome) if outcome.denominator == 1 and abs(int(outcome)) < 10**20 else decimal(outcome)


def lasted_text(after: Lasted) -> str:
    return f"{STILL_GOING} after {after.length:,} {after.unit.removesuffix('s' * (after.length == 1))}"


def outcome_label(odds: Odds, outcome: Outcome) -> str:
    """As `outcome_text`, where there is only the one answer to speak of."""
    if outcome == STILL_GOING and odds.still_going:
        return lasted_text(odds.still_going.after)
    return outcome_text(outcome)


def still_going_said(answers: Iterable[Odds]) -> list[str]:
    """One statement of what runs that were stopped mean for the figures, or none if there were none."""
    stopped = [(odds, odds.still_going) for odds in answers if odds.still_going]
    if not stopped:
        return []
    shortest = min((going.after for _, going in stopped), key=lambda after: (after.unit, after.length))
    said = f"Runs {lasted_text(shortest)} or more were stopped, and might yet have ended in any way."
    has_means = any(mean is not None for odds, _ in stopped for mean in odds.tallies.values())
    return [said + " Means that are given are of the other runs." * has_means]


def method_line(odds: Odds) -> str:
    """How the answer was found."""
    if odds.method == "sampled":
        seed = "" if odds.seed is None else f", seed {odds.seed}"
        return f"Sampled: {odds.total:,} runs{seed}. Ranges and ± are 95% intervals."
    if odds.method == "bounded":
        left_out = Decimal(odds.unresolved.numerator) / odds.unresolved.denominator
        return f"Bounded: an endless tail was cut, which leaves out a chance of {left_out:.1e}."
    return "Exact."


def rulings_said(rulings: Mapping[str, str]) -> list[str]:
    """One statement of them all, or none if there are none."""
    return [f"Rulings: {', '.join(f'{name}={value}' for name, value in rulings.items())}"] if rulings else []


def assumed(odds: Odds) -> list[str]:
    """Which rulings and decisions an answer rests on, and which house rules mattered, a statement each."""
    shares = listed(f"{name} in {percent(used)} of runs" for name, used in odds.house_rules.items())
    return [
        *rulings_said(odds.rulings),
        *(f"Assumed: {decision}" for decision in odds.decisions),
        *([f"House rules that came into play: {shares}."] if odds.house_rules else []),
    ]


def small_print(answers: Sequence[Odds], names: Sequence[str]) -> list[str]:
    """Methods, assumptions and notes. Each is said once, naming its answers unless it holds for all."""
    owners: dict[str, list[str]] = {}
    for statements in (
        lambda odds: [method_line(odds), *still_going_said([odds])],
        assumed,
        lambda odds: odds.notes,
    ):
        for name, odds in zip(names, answers, strict=True):
            for statement in dict.fromkeys(statements(odds)):
                owners.setdefault(statement, []).append(name)
    return [
        said if len(whose) == len(names) else f"{listed(whose)}: {said}" for said, whose in owners.items()
    ]


def caveats_apart(said: Sequence[str]) -> tuple[list[str], list[str]]:
    """What a figure leaves out belongs beside it. The rest is small print."""
    caveats = [line for line in said if NOT_MODELLED in line or CHANGES_NOTHING in line]
    return caveats, [line for line in said if line not in caveats]


def prevails_text(odds: Odds) -> str:
    within = f" ({interval(odds, odds.weight(PREVAILS), PREVAILS)})" if odds.method == "sampled" else ""
    return f"In all, the party prevails in {chance_text(odds, PREVAILS)} of fights{within}."


def tally_text(odds: Odds, name: str) -> str:
    """A tally's mean, with its margin if it was sampled."""
    if name in odds.open_tallies:
        least = odds.open_tallies[name]
        return "unknown" if least is None else f"at least {_rounded_down(least)}"
    mean = odds.tallies[name]
    if mean is None:
        return "infinite"
    return with_margin(mean, odds.tally_margins[name]) if name in odds.tally_margins else decimal(mean)


def _rounded_down(number: Fraction) -> str:
    """To three figures."""
    unit = Fraction(10) ** (math.floor(math.log10(number or 1)) - 2)
    return f"{Decimal(decimal(number // unit * unit)):,}"


def mean_text(odds: Odds) -> str:
    """The mean of numeric outcomes, with its margin if it was sampled."""
    if odds.mean is None or odds.standard_deviation is None:
        return ""
    if odds.method == "sampled":
        return with_margin(odds.mean, Z_95 * odds.standard_deviation / math.sqrt(odds.total))
    # A cut tail leaves a trace in the mean of, say, d6! - d6!.
    return decimal(round(odds.mean, 8) if odds.method == "bounded" else odds.mean)


def with_margin(mean: Fraction | float, margin: float) -> str:
    """Such as "3.52 ± 0.04", with no more digits than the margin supports."""
    places = min(6, max(0, 1 - math.floor(math.log10(margin)))) if 0 < margin < math.inf else 4
    return f"{decimal(mean, places)} ± {decimal(margin, places)}"


def bar(filled: float, width: int) -> str:
    """A bar that fills this share of its width, and shows a sliver for anything above nothing."""
    full, part = divmod(max(round(filled * width * 8), filled > 0), 8)
    return ("█" * full + _EIGHTHS[part]).rstrip()


def wrapped(text: str, indent: str = "", width: int = WIDTH) -> list[str]:
    """A user's or our own text as lines that fit, with those after the first indented."""
    return textwrap.wrap(one_line(text), width, subsequent_indent=indent, break_on_hyphens=False)


def aligned(rows: Iterable[Sequence[str]], sides: str) -> list[str]:
    """A plain table. `sides` has < or > for each column, and its last sign serves for any further ones."""
    table = [list(row) for row in rows]
    columns = max(map(len, table), default=0)
    widths = [max(cell_len(row[n]) for row in table if n < len(row)) for n in range(columns)]

    def padded(column: int, cell: str) -> str:
        padding = " " * (widths[column] - cell_len(cell))
        return cell + padding if sides[min(column, len(sides) - 1)] == "<" else padding + cell

    return ["  ".join(padded(n, cell) for n, cell in enumerate(row)).rstrip() for row in table]
