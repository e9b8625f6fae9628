"""A playtest: a rule run many times on the native engine, and what came of it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import field
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from tenfoot.casting.posing import Posed
from tenfoot.chances.long_runs import Prover, counting_tallies, least_lasted
from tenfoot.chances.odds import NEVER_ENDS, STILL_GOING, Interrupted, Odds, Outcome, Progress, StillGoing
from tenfoot.chances.outcomes import conceivable, in_showing_order, refuse_without_odds, tally_names
from tenfoot.engines import machine
from tenfoot.engines.sources import by_default, taped
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.intervals import Z_95
from tenfoot.notes import Note
from tenfoot.program.game import FATES
from tenfoot.program.values import Record
from tenfoot.seeds import LARGEST_SEED, settle_seed

if TYPE_CHECKING:
    from tenfoot.engines.native.player import Sample

MOST_RUNS = 10**10
MOST_THREADS = 256
FINEST_PRECISION, COARSEST_PRECISION = 0.00001, 0.05
_USUAL_RUNS = 1_000_000
_USUAL_STEPS = 1_000_000_000
_FEWEST_RUNS = 100
_STEPS_TO_WASTE = 2_000_000_000
"""On runs that are cut short, or on making up the fewest runs."""
_TO_SPEND_ON_PROOFS = 8_000_000
"""Roughly microseconds."""
_BETWEEN_STREAMS = 0x2545F4914F6CDD1D


@frozen
class Playtest(Odds):
    """Sampled odds, with what only a playtest can tell."""

    spreads: Mapping[str, Mapping[int, int]] = field(default_factory=dict)
    """For each tally, how many runs brought it to each value. Those that were still going are left out."""
    length: str = ""
    """The tally that says how long a fight, or whatever held several, lasted."""
    lost: Mapping[str, int] = field(default_factory=dict)
    """In how many runs each creature was left alive but lost, if it ever was."""
    risen: Mapping[str, int] = field(default_factory=dict)
    """And in how many it gained a level."""
    deaths: Mapping[str, int] = field(default_factory=dict)
    """For each creature, the runs in which it died."""
    alike: tuple[tuple[str, ...], ...] = ()
    """The creatures of `deaths`, in groups that began the same and on the same side."""
    first_run: Mapping[Outcome, int] = field(default_factory=dict)
    """For each outcome, the number of a run that ended that way."""
    first_in_play: Mapping[str, int] = field(default_factory=dict)
    """And for each house rule, of one in which it came into play."""

    def fate(self, role: str) -> Mapping[str, int]:
        return {"dead": self.deaths, "lost": self.lost, "risen": self.risen}[role]

    def spread_names(self, tallies: Sequence[str] = ()) -> list[str]:
        """Those of the tallies that have a spread; by default, the length of a fight."""
        return [name for name in tallies or [self.length] if name in self.spreads]


def playtest(
    posed: Posed,
    seed: int | None = None,
    runs: int | None = None,
    threads: int | None = None,
    most_steps: int | None = None,
    progress: Progress | None = None,
    precision: float | None = None,
    cut_at: int | None = None,
) -> Playtest:
    """So many runs, or until each chance is known to within `precision`, or as many as take a few seconds.

    With `cut_at`, a run that takes so many steps is still going, and nothing is spent on learning more.
    Ctrl-C raises `Interrupted`, with the playtest so far.
    """
    from tenfoot.engines.native.player import FailedRunError
    from tenfoot.engines.native.sampling import samples, tape_of

    refuse_without_odds(posed.rule)
    check_effort(runs, precision, threads)
    if precision is not None:
        runs = _runs_for(precision, 0.5)
    elif runs is None:
        runs, most_steps = _USUAL_RUNS, _USUAL_STEPS
    seed, so_far, notes = settle_seed(seed), None, []
    prover = Prover(posed)
    wanted = partial(_runs_planned, runs=runs, most_steps=most_steps, precision=precision)
    try:
        batches = samples(posed.watched, seed, runs, threads, None if cut_at else prover, cut_at, wanted)
        with closing(batches):
            for so_far in batches:
                planned = min(runs, wanted(so_far))
                wasted = sum(run.steps for run in so_far.cut_runs)
                # A few such runs among very many that end are no reason to stop.
                used_up = max(
                    wasted / _STEPS_TO_WASTE * (2 * wasted > so_far.steps), prover.spent / _TO_SPEND_ON_PROOFS
                )
                if progress:
                    progress(so_far.runs, max(so_far.runs, min(planned, so_far.runs / (used_up or 1e-12))))
                if so_far.runs >= planned:
                    break
                if used_up >= 1:
                    notes.append(_stopped(so_far, "since runs that go on so long are slow"))
                    break
    except FailedRunError as failed:
        # Only the machine knows which line of a house rule led there.
        tape = by_default(taped(tape_of(posed.watched, seed, failed.run)))
        machine.run(posed.program, posed.entry, posed.rulings, posed.cast, tape, totals=True)
        raise
    except KeyboardInterrupt:
        if so_far is None:
            raise
        raise Interrupted(_summary(posed, so_far, seed, [_stopped(so_far, "by Ctrl-C")])) from None
    assert so_far is not None
    return _summary(posed, so_far, seed, notes)


@contextmanager
def compiling_meanwhile(playing: Posed, then: Posed, threads: int | None) -> Iterator[None]:
    """Fights and the compiler leave Python idle, which is when it can prune and write out the next rule."""
    from tenfoot.engines.native.emitting import emit
    from tenfoot.engines.native.player import Player
    from tenfoot.threads import meanwhile, threads_for

    if threads_for(threads) == 1:
        yield
        return
    refuse_without_odds(playing.rule)
    emit(playing.watched)  # first, or the two would only take turns at Python
    with meanwhile(lambda: Player(emit(then.watched), then.entry.result), lambda: then.pruned):
        yield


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


def _runs_planned(so_far: "Sample", runs: int, most_steps: int | None, precision: float | None) -> int:
    if precision is not None:
        endless = sum(run.growing is not None for run in so_far.cut_runs)
        counts = [*so_far.results.values(), endless, len(so_far.cut_runs) - endless]
        return max(
            _FEWEST_RUNS, _runs_for(precision, max(min(n, so_far.runs - n) for n in counts) / so_far.runs)
        )
    if not most_steps:
        return runs
    within_reach = [
        math.ceil(so_far.runs * steps / max(so_far.steps, 1)) for steps in (most_steps, _STEPS_TO_WASTE)
    ]
    return max(within_reach[0], min(_FEWEST_RUNS, within_reach[1]))


def _runs_for(precision: float, chance: float) -> int:
    """Wilson's interval ends where a chance is Z standard errors from what was seen; this solves for runs."""
    far_end = min(0.5, chance + precision)
    return math.ceil(far_end * (1 - far_end) * (Z_95 / precision) ** 2)


def _stopped(sample: "Sample", why: str) -> str:
    return f"The playtest was stopped after {sample.runs:,} runs, {why}."


def _summary(posed: Posed, sample: "Sample", seed: int, notes: list[str]) -> Playtest:
    pruned, runs = posed.pruned, sample.runs
    weights, first_run = (
        in_showing_order(posed.rule, sample.results),
        in_showing_order(posed.rule, sample.first_run),
    )
    endless = [run for run in sample.cut_runs if run.growing is not None]
    going = [run for run in sample.cut_runs if run.growing is None]
    for outcome, cut in ((NEVER_ENDS, endless), (STILL_GOING, going)):
        if cut:
            weights[outcome] = weights.get(outcome, 0) + len(cut)
            first_run[outcome] = cut[0].number
    infinite = {name for run in endless for name in run.growing or ()}
    counted = {name: sample.tallies.get(name, Counter()) for name in tally_names(pruned, posed.rule)}
    spreads = {
        name: dict(sorted((spread - Counter(run.tallies.get(name, 0) for run in going)).items()))
        for name, spread in counted.items()
        if name not in infinite
    }
    still_counting = counting_tallies(posed, going)
    known = runs - len(going)
    open_tallies = {
        name: _least_mean(counted[name], runs) if still_counting.get(name) else None
        for name in spreads
        if name in still_counting or not known
    }
    settled = {name: spread for name, spread in spreads.items() if name not in open_tallies}
    fates = {
        fate: {
            each: sample.fates[each, fate] for each in posed.always_present if (each, fate) in sample.fates
        }
        for fate in FATES
    }
    deaths = fates["dead"]
    idle = [book for book in posed.house_books if not sample.came_into_play[book]]
    return Playtest(
        question=posed.title,
        method="sampled",
        weights=weights,
        total=runs,
        tallies={
            name: None if name in infinite else _moment(settled[name], 1, known)
            for name in counted
            if name not in open_tallies
        },
        tally_margins={name: _margin(spread, known) for name, spread in settled.items()},
        seed=seed,
        rulings=posed.rulings_assumed(pruned),
        decisions=pruned.meets.decisions,
        house_rules={book: Fraction(sample.came_into_play[book], runs) for book in posed.house_books},
        unseen=tuple(outcome for outcome in conceivable(pruned) if outcome not in weights),
        notes=(*map(posed.never_in_play, idle), *map(Note, notes), *posed.remarks),
        still_going=StillGoing(len(going), least_lasted(posed, going), open_tallies) if going else None,
        spreads={name: spread for name, spread in spreads.items() if spread},
        deaths={str(record): count for record, count in deaths.items()},
        lost={str(record): count for record, count in fates["lost"].items() if count},
        risen={str(record): count for record, count in fates["risen"].items()},
        alike=_alike(posed, deaths),
        game=posed.game,
        length=next(iter(counted)) if posed.program.game.length in counted else "",
        first_run=first_run,
        first_in_play=sample.first_in_play,
        in_words=posed.in_words,
        house_titles=posed.house_titles,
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


def _least_mean(spread: Mapping[int, int], runs: int) -> Fraction:
    """With 95% confidence, of a tally that can only grow from where it was stopped."""
    return max(Fraction(min(spread)), _moment(spread, 1, runs) - Fraction(_margin(spread, runs)))


def _margin(spread: Mapping[int, int], runs: int) -> float:
    variance = _moment(spread, 2, runs) - _moment(spread, 1, runs) ** 2
    # A tally that was never seen to move may still do so: by the rule of three, in up to 3 of these runs.
    return max(Z_95 * math.sqrt(variance / max(runs - 1, 1)), 3 / runs)
