"""One run of a rule, with its whole story and what it changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from tenfoot.casting.in_force import Rulings
from tenfoot.casting.posing import Posed
from tenfoot.chances.long_runs import lasted
from tenfoot.chances.odds import NEVER_ENDS, STILL_GOING, Lasted, Outcome, Progress
from tenfoot.chances.outcomes import outcome_of
from tenfoot.engines import machine
from tenfoot.engines.events import Event, Request, Source
from tenfoot.engines.sources import by_default, seeded, taped
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.notes import Note
from tenfoot.program.values import Record, Value
from tenfoot.seeds import settle_seed

_ANSWERS_BETWEEN_TELLINGS = 2000


class Change(NamedTuple):
    record: Record
    field: str
    before: Value
    after: Value
    prose: str = ""
    """The field's description."""


@frozen
class Play:
    question: str
    outcome: Outcome
    story: tuple[Event, ...]
    changes: tuple[Change, ...]
    rulings: Rulings
    notes: tuple[Note, ...]
    seed: int | None
    """None where a person rolled the dice."""
    playtest_run: int | None = None
    """Which run of that seed's playtest this is, if it is one."""
    is_whole: bool = True
    """Whether the story goes on to the run's end."""
    after: Lasted | None = None
    """How long it had lasted, if it was still going."""


def play(posed: Posed, seed: int | None = None, progress: Progress | None = None) -> Play:
    seed = settle_seed(seed)
    dice, asked = seeded(seed), count(1)

    def source(request: Request, story: Sequence[Event]) -> int | None:
        if progress and next(asked) % _ANSWERS_BETWEEN_TELLINGS == 0:
            progress(0, 0)
        return dice(request, story)

    played = _told(posed, _run(posed, source), seed)
    if not played.is_whole:
        from tenfoot.engines.traps import Traps

        if Traps(posed.pruned).catch(seeded(seed)) is not None:
            return replace(played, outcome=NEVER_ENDS, after=None)
    return played


def play_from(posed: Posed, source: Source) -> Play:
    """With dice and decisions from a person, or from a tape."""
    return _told(posed, _run(posed, source), None)


def replay(posed: Posed, seed: int, run: int) -> Play:
    """One of the very runs of a playtest. One too long to tell is still going where its story stops."""
    from tenfoot.engines.native.sampling import tape_of

    tape = by_default(taped(tape_of(posed.watched, seed, run)))
    done = machine.run(posed.program, posed.entry, posed.rulings, posed.cast, tape, totals=True)
    # The tape of a run that was cut off simply stops.
    return _told(posed, replace(done, endless=True) if done.waiting_for else done, seed, run)


def _changes_in(posed: Posed, run: machine.Run, totals: bool) -> tuple[Change, ...]:
    """The public fields that a run left different, among those who were there at its start."""
    before: Mapping[Record, Mapping[str, Value]] = {record: record.fields for record in posed.cast.records}
    if posed.opening:
        before = machine.run(
            posed.program, posed.opening.alone, posed.rulings, posed.cast, taped(run.tape), totals
        ).after
    return tuple(
        Change(record, name, before[record][name], value, posed.program.classes[record.of_class][name].prose)
        for record in posed.cast.records
        for name, value in run.after[record].items()
        if not name.startswith("_") and value != before[record][name]
    )


def _run(posed: Posed, source: Source) -> machine.Run:
    done = machine.run(posed.program, posed.entry, posed.rulings, posed.cast, source)
    if done.waiting_for:
        raise TenfootError(f"The dice ran out after {len(done.tape)} answers, before the rule had ended.")
    return done


def _told(posed: Posed, run: machine.Run, seed: int | None, playtest_run: int | None = None) -> Play:
    outcome = STILL_GOING if run.endless else outcome_of(posed.rule, run.result)
    after = lasted(posed, run.tallies, posed.cast.step_budget) if run.endless else None
    rulings = posed.rulings_assumed(posed.pruned, narrating=True)
    changes = _changes_in(posed, run, totals=playtest_run is not None)
    told = posed.title, outcome, run.story, changes, rulings, (*posed.notes, *posed.notes_on(run.after))
    return Play(*told, seed, playtest_run, not run.endless, after)
