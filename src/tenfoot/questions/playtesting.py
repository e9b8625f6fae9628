"""A playtest: a rule run many times on the native engine, and what came of it."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import groupby
from typing import TYPE_CHECKING

from tenfoot.errors import TenfootError
from tenfoot.program.values import Record
from tenfoot.questions.measures import find_outcome, outcomes_in
from tenfoot.questions.odds import NEVER_ENDS, Z_95, Interrupted, Odds, Outcome, Progress
from tenfoot.questions.outcomes import conceivable, in_showing_order, refuse_without_odds, tally_names
from tenfoot.questions.playing import Play, replay
from tenfoot.questions.question import Posed
from tenfoot.seeds import LARGEST_SEED, settle_seed

if TYPE_CHECKING:
    from tenfoot.engines.native.player import Sample

HOW_TO_CALL_ON_IT = "Its book lists the flags and rulings that call on it."
MOST_RUNS = 10**10
MOST_THREADS = 256
FINEST_PRECISION, COARSEST_PRECISION = 0.00001, 0.05
_USUAL_RUNS = 1_000_000
_USUAL_STEPS = 1_000_000_000
_FEWEST_RUNS = 100
_STEPS_TO_WASTE = 2_000_000_000
"""On runs that never end."""
_BETWEEN_STREAMS = 0x2545F4914F6CDD1D


@dataclass(frozen=True)
class Playtest(Odds):
    """Sampled odds, with what only a playtest can tell."""

    spreads: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """For each tally, how many runs brought it to each value."""
    deaths: Mapping[str, int] = field(default_factory=dict)
    """For each creature, the runs in which it died."""
    alike: tuple[tuple[str, ...], ...] = ()
    """The creatures of `deaths`, in groups that began the same and on the same side."""
    first_run: Mapping[Outcome, int] = field(default_factory=dict)
    """For each outcome, the number of a run that ended that way."""


def playtest(
    posed: Posed,
    seed: int | None = None,
    runs: int | None = None,
    threads: int | None = None,
    most_steps: int | None = None,
    progress: Progress | None = None,
    precision: float | None = None,
) -> Playtest:
    """So many runs, or until each chance is known to within `precision`, or as many as take a few seconds.

    Ctrl-C raises `Interrupted`, with the playtest so far.
    """
    from tenfoot.engines.native.sampling import samples

    refuse_without_odds(posed.rule)
    check_effort(runs, precision, threads)
    if precision is not None:
        runs = _runs_for(precision, 0.5)
    elif runs is None:
        runs, most_steps = _USUAL_RUNS, _USUAL_STEPS
    seed, so_far, notes = settle_seed(seed), None, []
    try:
        with closing(samples(posed.watched, seed, runs, threads)) as batches:
            for so_far in batches:
                planned = min(runs, max(_FEWEST_RUNS, _runs_planned(so_far, runs, most_steps, precision)))
                if progress:
                    progress(so_far.runs, max(planned, so_far.runs))
                if so_far.runs >= planned:
                    break
                if len(so_far.endless_runs) * posed.cast.step_budget >= _STEPS_TO_WASTE:
                    notes.append(_stopped(so_far, "since runs that never end are slow"))
                    break
    except KeyboardInterrupt:
        if so_far is None:
            raise
        raise Interrupted(_summary(posed, so_far, seed, [_stopped(so_far, "by Ctrl-C")])) from None
    assert so_far is not None
    return _summary(posed, so_far, seed, notes)


def stream_seed(seed: int, stream: int) -> int:
    """One of many seeds that follow from the user's, and whose playtests share no runs."""
    return (seed + stream * _BETWEEN_STREAMS) % (LARGEST_SEED + 1)


def check_effort(runs: int | None, precision: float | None, threads: int | None) -> None:
    if runs is not None and precision is not None:
        raise TenfootError("Give a number of runs or a precision, and not both.")
    if runs is not None and not 1 <= runs <= MOST_RUNS:
        raise TenfootError(f"A playtest takes from 1 to {MOST_RUNS:,} runs.")
    if precision is not None and not FINEST_PRECISION <= precision <= COARSEST_PRECISION:
        raise TenfootError(
            f"A precision is from {FINEST_PRECISION:.3%} to {COARSEST_PRECISION:.0%}. "
            "For half a point either way, write 0.5% or 0.005."
        )
    if threads is not None and not 1 <= threads <= MOST_THREADS:
        raise TenfootError(f"A playtest takes from 1 to {MOST_THREADS} threads.")


def show_run(posed: Posed, found: Playtest, typed: str) -> Play | None:
    """The first run that had this outcome, narrated; or None if the playtest never met it."""
    known: list[Outcome] = [*outcomes_in([found]), NEVER_ENDS, *(posed.rule.result.choices or ())]
    if posed.rule.result.kind == "int" and re.fullmatch(r"\s*-?\d{1,12}\s*", typed):
        known.append(int(typed))
    elif posed.rule.result.has_records:
        known += [*map(str, posed.cast.records), "none"]
    outcome = find_outcome(typed, known)
    if outcome not in found.first_run or found.seed is None:
        return None
    return replay(posed, found.seed, found.first_run[outcome])


def _runs_planned(so_far: "Sample", runs: int, most_steps: int | None, precision: float | None) -> int:
    if precision is not None:
        counts = [*so_far.results.values(), len(so_far.endless_runs)]
        return _runs_for(precision, max(min(n, so_far.runs - n) for n in counts) / so_far.runs)
    return math.ceil(so_far.runs * most_steps / max(so_far.steps, 1)) if most_steps else runs


def _runs_for(precision: float, chance: float) -> int:
    """Wilson's interval ends where a chance is Z standard errors from what was seen; this solves for runs."""
    far_end = min(0.5, chance + precision)
    return math.ceil(far_end * (1 - far_end) * (Z_95 / precision) ** 2)


def _stopped(sample: "Sample", why: str) -> str:
    return f"The playtest was stopped after {sample.runs:,} runs, {why}."


def _summary(posed: Posed, sample: "Sample", seed: int, notes: list[str]) -> Playtest:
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
        notes=(*(never_came_into_play(book) for book in idle), *notes, *posed.notes),
        spreads=finite,
        deaths={str(record): deaths for record, deaths in sample.deaths.items()},
        alike=_alike(posed, sample.deaths),
        first_run=first_run,
    )


def _alike(posed: Posed, mortals: Mapping[Record, int]) -> tuple[tuple[str, ...], ...]:
    sides = (argument if isinstance(argument, tuple) else (argument,) for argument in posed.cast.arguments)
    return tuple(
        tuple(map(str, group))
        for side in sides
        for _, group in groupby(
            (each for each in side if isinstance(each, Record) and each in mortals),
            lambda record: (record.name, record.fields),
        )
    )


def _moment(spread: Mapping[int, int], power: int, runs: int) -> Fraction:
    return Fraction(sum(value**power * count for value, count in spread.items()), runs)


def _margin(spread: Mapping[int, int], runs: int) -> float:
    variance = _moment(spread, 2, runs) - _moment(spread, 1, runs) ** 2
    # A tally that was never seen to move may still do so: by the rule of three, in up to 3 of these runs.
    return max(Z_95 * math.sqrt(variance / max(runs - 1, 1)), 3 / runs)


def never_came_into_play(book: str) -> str:
    return f'The house rule "{book}" never came into play. {HOW_TO_CALL_ON_IT}'
