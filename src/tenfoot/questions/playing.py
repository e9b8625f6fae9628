"""One run of a rule, with its whole story and what it changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from tenfoot.engines import machine
from tenfoot.engines.events import Event, Source
from tenfoot.engines.sources import by_default, seeded, taped
from tenfoot.errors import TenfootError
from tenfoot.program.values import Record, Value
from tenfoot.questions.odds import NEVER_ENDS, Outcome
from tenfoot.questions.outcomes import outcome_of
from tenfoot.questions.question import Posed
from tenfoot.seeds import settle_seed


class Change(NamedTuple):
    record: Record
    field: str
    before: Value
    after: Value


@dataclass(frozen=True)
class Play:
    question: str
    outcome: Outcome
    story: tuple[Event, ...]
    changes: tuple[Change, ...]
    rulings: Mapping[str, str]
    notes: tuple[str, ...]
    seed: int | None
    """None where a person rolled the dice."""
    playtest_run: int | None = None
    """Which run of that seed's playtest this is, if it is one."""


def play(posed: Posed, seed: int | None = None) -> Play:
    seed = settle_seed(seed)
    return _told(posed, _run(posed, seeded(seed)), seed)


def play_from(posed: Posed, source: Source) -> Play:
    """With dice and decisions from a person, or from a tape."""
    return _told(posed, _run(posed, source), None)


def replay(posed: Posed, seed: int, run: int) -> Play:
    """One of the very runs of a playtest."""
    from tenfoot.engines.native.sampling import tape_of

    tape = by_default(taped(tape_of(posed.watched, seed, run)))
    done = machine.run(posed.program, posed.rule, posed.rulings, posed.cast, tape, totals=True)
    # The tape of a run that was cut off simply stops.
    return _told(posed, replace(done, endless=True) if done.waiting_for else done, seed, run)


def changes_in(run: machine.Run) -> tuple[Change, ...]:
    """The public fields that a run left different."""
    return tuple(
        Change(record, name, record.fields[name], value)
        for record, fields in run.after.items()
        for name, value in fields.items()
        if record.of_class != "Scene" and not name.startswith("_") and value != record.fields[name]
    )


def _run(posed: Posed, source: Source) -> machine.Run:
    done = machine.run(posed.program, posed.rule, posed.rulings, posed.cast, source)
    if done.waiting_for:
        raise TenfootError(f"The dice ran out after {len(done.tape)} answers, before the rule had ended.")
    return done


def _told(posed: Posed, run: machine.Run, seed: int | None, playtest_run: int | None = None) -> Play:
    outcome = NEVER_ENDS if run.endless else outcome_of(posed.rule, run.result)
    rulings = posed.rulings_assumed(posed.pruned, narrating=True)
    return Play(posed.title, outcome, run.story, changes_in(run), rulings, posed.notes, seed, playtest_run)
