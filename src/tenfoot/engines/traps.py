"""Proves that a run which was cut short could never have ended.

The run is followed again from its start. Now and then, at the head of a loop, the exact engine looks at
every state that can still come. If none is a way out, the run is in a trap. Finding no proof proves nothing.
"""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress

from tenfoot.dice.weights import TooLarge
from tenfoot.engines.evaluating import Frame
from tenfoot.engines.events import Source
from tenfoot.engines.exact.reserve import RESERVES, with_a_reserve
from tenfoot.engines.exact.solver import Solver
from tenfoot.engines.layout import World
from tenfoot.engines.machine import Machine
from tenfoot.engines.routines import Meter, OutOfStepsError, Routine
from tenfoot.errors import FaultsError
from tenfoot.program.pruning import Pruned

# Roughly microseconds, as the exact engine counts them.
_FOR_ONE_LOOK = 300_000
_FOR_ONE_RUN = 800_000
_FOR_RUNS_WITHOUT_PROOF = 1_500_000
_PASSES_BEFORE_A_LOOK = frozenset(4 * 8**n for n in range(1, 7))


class _TrappedError(Exception):
    """Carries the tallies that grow for ever in the trap."""


class Traps:
    """The traps of one question. Those that are found are kept, since its runs mostly fall into the same."""

    def __init__(self, pruned: Pruned) -> None:
        self.pruned, self.meter = with_a_reserve(pruned, max(RESERVES)), Meter(0, items_to_a_step=4)
        self.solver = Solver(self.pruned, self.meter)
        self.known: dict[Hashable, dict[Hashable, frozenset[str]]] = {}
        self.spent = self.spent_in_vain = 0

    @property
    def has_given_up(self) -> bool:
        return self.spent_in_vain >= _FOR_RUNS_WITHOUT_PROOF

    def catch(self, source: Source, totals: bool = False) -> frozenset[str] | None:
        """The tallies that grow for ever, if the run with these dice is proved endless; otherwise None."""
        passes: Counter[tuple[Routine, int]] = Counter()

        def at_a_loop(routine: Routine, at: int, frame: Frame, world: World) -> None:
            passes[routine, at] += 1
            self._check(routine, at, frame, world, passes[routine, at] in _PASSES_BEFORE_A_LOOK)

        machine = Machine(self.solver.layout, self.solver.routines, source, totals, at_a_loop)
        self.meter.left = _FOR_ONE_RUN
        growing: frozenset[str] | None = None
        try:
            machine.run(self.pruned.entry, self.pruned.cast.arguments)
        except _TrappedError as trapped:
            growing = trapped.args[0]
        spent = _FOR_ONE_RUN - max(self.meter.left, 0)
        self.spent += spent
        self.spent_in_vain += spent * (growing is None)
        return growing

    def _check(self, routine: Routine, at: int, frame: Frame, world: World, look: bool) -> None:
        footprint = self.solver.footprint(routine, tuple(self.solver.layout.records), frozenset())
        known = self.known.setdefault((routine, footprint.unchanging(world)), {})
        state = footprint.state(at, frame, world)
        if look and state not in known:
            held_back = max(0, self.meter.left - _FOR_ONE_LOOK)
            self.meter.left -= held_back
            # A state from which the rule can fail is no trap.
            with suppress(OutOfStepsError, TooLarge, FaultsError):
                known |= self.solver.trap(routine, footprint, at, frame, world)
            self.meter.left = max(self.meter.left, 0) + held_back
        if state in known:
            raise _TrappedError(known[state])
