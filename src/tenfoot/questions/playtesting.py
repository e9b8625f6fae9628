"""A playtest: a rule run many times on the native engine, and what came of it."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction

from tenfoot.engines.native.sampling import Sample, samples
from tenfoot.errors import TenfootError
from tenfoot.questions.odds import NEVER_ENDS, Z_95, Odds, Outcome
from tenfoot.questions.outcomes import conceivable, in_showing_order, refuse_without_odds, tally_names
from tenfoot.questions.question import Posed
from tenfoot.seeds import settle_seed

MOST_RUNS = 10**10
MOST_THREADS = 256
_USUAL_RUNS = 1_000_000
_USUAL_STEPS = 1_000_000_000
_FEWEST_RUNS = 100
_STEPS_WASTED_ON_ENDLESS_RUNS = 2_000_000_000


@dataclass(frozen=True)
class Playtest(Odds):
    """Sampled odds, with what only a playtest can tell."""

    spreads: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """For each tally, how many runs brought it to each value."""
    deaths: Mapping[str, int] = field(default_factory=dict)
    """For each creature, the runs in which it died."""
    first_run: Mapping[Outcome, int] = field(default_factory=dict)
    """For each outcome, the number of a run that ended that way."""


def playtest(
    posed: Posed,
    seed: int | None = None,
    runs: int | None = None,
    threads: int | None = None,
    most_steps: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Playtest:
    """Without `runs`, as many as take a few seconds. `progress` is told the runs done and the runs planned."""
    refuse_without_odds(posed.rule)
    if runs is None:
        runs, most_steps = _USUAL_RUNS, _USUAL_STEPS
    if not 1 <= runs <= MOST_RUNS:
        raise TenfootError(f"A playtest takes from 1 to {MOST_RUNS:,} runs.")
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise TenfootError(f"A playtest takes from 1 to {MOST_THREADS} threads.")
    seed, so_far, notes = settle_seed(seed), Sample(), []
    with closing(samples(posed.watched, seed, runs, threads)) as batches:
        for so_far in batches:
            if progress:
                progress(so_far.runs, runs)
            if (
                len(so_far.endless_runs) * posed.cast.step_budget >= _STEPS_WASTED_ON_ENDLESS_RUNS
                and so_far.runs < runs
            ):
                notes.append(
                    f"The playtest stopped after {so_far.runs:,} runs, since runs that never end are slow."
                )
                break
            if most_steps and so_far.steps >= most_steps and so_far.runs >= _FEWEST_RUNS:
                break
    return _summary(posed, so_far, seed, notes)


def _summary(posed: Posed, sample: Sample, seed: int, notes: list[str]) -> Playtest:
    pruned, runs = posed.watched, sample.runs
    weights, first_run = (
        in_showing_order(posed.rule, sample.results),
        in_showing_order(posed.rule, sample.first_run),
    )
    if sample.endless_runs:
        weights[NEVER_ENDS] = weights.get(NEVER_ENDS, 0) + len(sample.endless_runs)
        first_run[NEVER_ENDS] = sample.endless_runs[0]
        notes.append(f'A run counts as "{NEVER_ENDS}" once it has taken {posed.cast.step_budget:,} steps.')
    spreads = {
        name: dict(sorted(sample.tallies.get(name, Counter()).items())) for name in tally_names(pruned)
    }
    finite = {name: spread for name, spread in spreads.items() if name not in sample.infinite}
    idle = [book for book in posed.house_books if not sample.came_into_play[book]]
    return Playtest(
        question=posed.title,
        method="sampled",
        weights=weights,
        total=runs,
        tallies={name: _moment(finite[name], 1, runs) if name in finite else None for name in spreads},
        tally_margins={name: _margin(spread, runs) for name, spread in finite.items()},
        seed=seed,
        rulings=posed.rulings_assumed(pruned),
        decisions=pruned.decisions,
        house_rules={book: Fraction(sample.came_into_play[book], runs) for book in posed.house_books},
        unseen=tuple(outcome for outcome in conceivable(pruned) if outcome not in weights),
        notes=(*(_never_came_into_play(book) for book in idle), *notes, *posed.notes),
        spreads=finite,
        deaths={str(record): deaths for record, deaths in sample.deaths.items()},
        first_run=first_run,
    )


def _moment(spread: Mapping[int, int], power: int, runs: int) -> Fraction:
    return Fraction(sum(value**power * count for value, count in spread.items()), runs)


def _margin(spread: Mapping[int, int], runs: int) -> float:
    variance = _moment(spread, 2, runs) - _moment(spread, 1, runs) ** 2
    return Z_95 * math.sqrt(variance / max(runs - 1, 1))


def _never_came_into_play(book: str) -> str:
    return f'The house rule "{book}" never came into play. "tenfoot rules {book}" shows the flags and rulings that call on it.'
