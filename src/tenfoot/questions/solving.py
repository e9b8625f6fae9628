"""The odds of a rule: exact where that is quick enough, and otherwise playtested."""

import math
from dataclasses import replace
from fractions import Fraction

from tenfoot.engines.exact.solver import solve
from tenfoot.questions.odds import NEVER_ENDS, Odds
from tenfoot.questions.outcomes import in_showing_order, refuse_without_odds, tally_names
from tenfoot.questions.question import Posed

# Roughly microseconds. A duel is nearly always within reach, so it is worth waiting for; a crowd seldom is.
_BUDGET_FOR_A_DUEL = 6_000_000
_BUDGET_FOR_A_CROWD = 700_000
_RUNS = 200_000
_STEPS = 150_000_000


def rule_odds(posed: Posed, seed: int | None = None) -> Odds:
    return exact_odds(posed) or sampled_odds(posed, seed)


def exact_odds(posed: Posed) -> Odds | None:
    """Exact or bounded odds, or None if there are too many states."""
    refuse_without_odds(posed.rule)
    pruned = posed.pruned
    solution = solve(pruned, _BUDGET_FOR_A_DUEL if len(posed.cast.records) <= 2 else _BUDGET_FOR_A_CROWD)
    if solution is None:
        return None
    chances = in_showing_order(posed.rule, solution.chances)
    if solution.endless:
        chances[NEVER_ENDS] = chances.get(NEVER_ENDS, Fraction(0)) + solution.endless
    total = math.lcm(*(chance.denominator for chance in chances.values()))
    weights = {
        outcome: chance.numerator * (total // chance.denominator) for outcome, chance in chances.items()
    }
    return Odds(
        question=posed.title,
        method="exact" if sum(weights.values()) == total else "bounded",
        weights=weights,
        total=total,
        tallies={name: solution.tallies.get(name, Fraction(0)) for name in tally_names(pruned)},
        rulings=posed.rulings_assumed(pruned),
        decisions=pruned.decisions,
        notes=posed.notes,
    )


def sampled_odds(posed: Posed, seed: int | None) -> Odds:
    """A playtest of about a second."""
    from tenfoot.questions.playtesting import playtest

    found = playtest(posed, seed, runs=_RUNS, most_steps=_STEPS)
    return replace(
        found, notes=("This has too many states to solve exactly, so it was playtested.", *found.notes)
    )
