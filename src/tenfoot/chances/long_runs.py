"""What can be said of runs that were cut short: whether they never end, and how far they had got."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from tenfoot.casting.posing import Posed
from tenfoot.chances.odds import Lasted
from tenfoot.engines.sources import taped
from tenfoot.program.effects import called_from
from tenfoot.program.instructions import Call, Constant, For, Loop, Tally
from tenfoot.program.walking import walk

if TYPE_CHECKING:
    from tenfoot.engines.native.player import CutRun
    from tenfoot.engines.traps import Traps


class Prover:
    """Tries to prove a playtest's cut runs endless. The exact engine is loaded only if there is one."""

    def __init__(self, posed: Posed) -> None:
        self._posed = posed
        self._traps: Traps | None = None

    def __call__(self, tape: Callable[[], list[int]]) -> frozenset[str] | None:
        from tenfoot.engines.traps import Traps

        self._traps = self._traps or Traps(self._posed.pruned)
        return None if self._traps.has_given_up else self._traps.catch(taped(tape()), totals=True)

    @property
    def spent(self) -> int:
        return self._traps.spent if self._traps else 0


def lasted(posed: Posed, tallies: Mapping[str, int], steps: int) -> Lasted:
    rounds = tallies.get(posed.program.game.length, 0)
    return Lasted(rounds, "rounds") if rounds > 0 else Lasted(steps, "steps")


def least_lasted(posed: Posed, runs: Sequence[CutRun]) -> Lasted:
    """A round figure that all of them reached."""
    tallies = {name: min(run.tallies[name] for run in runs) for name in runs[0].tallies}
    length, unit = lasted(posed, tallies, min(run.steps for run in runs))
    return Lasted(length - length % 10 ** max(0, len(str(length)) - 2), unit)


def counting_tallies(posed: Posed, runs: Sequence[CutRun]) -> dict[str, bool]:
    """The tallies that a loop had been adding to when runs were cut, each with whether it can only grow."""
    if not runs:
        return {}
    pruned = posed.pruned
    everything = [statement for rule in pruned.rules.values() for statement in walk(rule.body)]
    looped = walk(tuple(statement for statement in everything if isinstance(statement, Loop | For)))
    for key in {statement.rule for statement in looped if isinstance(statement, Call)}:
        looped += tuple(s for rule in called_from(key, pruned.rules).values() for s in walk(rule.body))
    may_fall = {each.name for each in everything if isinstance(each, Tally) and not _only_adds(each)}
    names = {statement.name for statement in looped if isinstance(statement, Tally)}
    return {name: name not in may_fall for name in names if any(run.tallies.get(name) for run in runs)}


def _only_adds(tally: Tally) -> bool:
    match tally.amount:
        case Constant(int(amount)):
            return amount >= 0
    return tally.amount.type.kind == "bool"
