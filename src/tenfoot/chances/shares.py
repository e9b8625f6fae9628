"""The figures of one answer as text, with no more certainty than its method gives."""

import math
from decimal import Decimal
from fractions import Fraction

from tenfoot.chances.odds import PREVAILS, STILL_GOING, Lasted, Odds, Outcome
from tenfoot.document.escaping import one_line
from tenfoot.document.numerals import decimal, percent, percent_range, with_margin
from tenfoot.intervals import Z_95, wilson_interval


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
    return percent_range(low, high)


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
