"""Rolling an expression many times, for odds that are too large to work out.

Small pools go through the ordinary roller. Large ones are thrown as arrays, with no record of each die.
The number of runs follows from a count of work, never from a clock, so a seed always gives the same sample.
"""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from tenfoot.dice.arithmetic import pattern_size, work_out
from tenfoot.dice.expression import Dice, Expression, Group, Pattern, may_be_fraction
from tenfoot.dice.modifiers import Clamp, Condition, Explode, Keep, Reroll, Value, kept_places
from tenfoot.dice.pools import Pool, check_throws, settle
from tenfoot.dice.rolling import group_dice, roll_pool, total_of

MOST_RUNS = 100_000
FEWEST_RUNS = 100

_WORK = 3_000_000
"""In steps of about a microsecond."""
_TRIAL_RUNS = 20
_LARGE_POOL = 30

Faces = NDArray[np.int64]


def sample(expression: Expression, seed: int) -> Counter[Value]:
    """How often each outcome came up, in as many runs as a few seconds allow."""
    sampler = _Sampler(seed)
    term = sampler.prepare(expression)

    def run() -> Value:
        sampler.throws = 0
        return term()

    for _ in range(_TRIAL_RUNS):
        run()
    most = MOST_RUNS // 20 if may_be_fraction(expression) else MOST_RUNS  # Fractions are slow to average.
    affordable = min(most, max(FEWEST_RUNS, int(_WORK * _TRIAL_RUNS / sampler.work)))
    return Counter(run() for _ in range(round(affordable, 1 - len(str(affordable)))))


class _Sampler:
    def __init__(self, seed: int) -> None:
        self._one = random.Random(seed)
        self._many = np.random.default_rng(seed)
        self.work = 0.0
        self.throws = 0.0

    def prepare(self, term: Expression, pattern: str | None = None) -> Callable[[], Value]:
        """A function that rolls the term. With a pattern, it measures that in place of the total."""
        if isinstance(term, Pattern):
            return self.prepare(term.pool, term.name)
        parts = [self.prepare(part) for part in term.parts]

        @lru_cache(maxsize=1000)
        def settled(values: tuple[Value, ...]) -> Pool:
            assert isinstance(term, Dice)
            self.work += 20
            return settle(term, values)

        def rolled() -> Value:
            self.work += 2 + len(parts)
            values = tuple([part() for part in parts])
            if isinstance(term, Group):
                self.work += 5 * len(parts) * (1 + len(term.modifiers))
                dice = group_dice(term, values)
            elif isinstance(term, Dice):
                pool = settled(values)
                self.throws += pool.throws
                check_throws(self.throws)
                if pool.throws >= _LARGE_POOL and not pool.rolls_over:
                    return self._large(pool, pattern)
                dice = roll_pool(pool, lambda: self._one.choice(pool.faces))
                self.work += 3 + 2.5 * max(pool.throws, len(dice))
            else:
                return work_out(term, values)
            if pattern:
                return pattern_size(pattern, (die.value for die in dice if die.kept))
            return total_of(dice, term.counting)

        return rolled

    def _large(self, pool: Pool, pattern: str | None) -> int:
        self.work += 20 * (1 + 2 * len(pool.steps)) + pool.throws / 80
        dice = self._fresh(pool.faces, pool.count)
        for step in pool.steps:
            match step:
                case Keep():
                    dice = np.sort(dice)[kept_places(step, len(dice))]
                case Clamp(how, limit):
                    dice = np.maximum(dice, limit) if how == "min" else np.minimum(dice, limit)
                case Reroll(once, trigger):
                    again = _meeting(trigger, dice)
                    thrown, ends = self._chains(pool.faces, int(again.sum()), None if once else trigger)
                    dice[again] = thrown[ends]
                case Explode():
                    dice = self._exploded(dice, step, pool.faces)
        if pattern:
            self.work += len(dice) / 30
            return _pattern_size(pattern, dice)
        if pool.counting:
            failures = _meeting(pool.counting.failure, dice).sum() if pool.counting.failure else 0
            return int(_meeting(pool.counting.success, dice).sum() - failures)
        return int(dice.sum())

    def _exploded(self, dice: Faces, explode: Explode, faces: Sequence[int]) -> Faces:
        trigger = explode.trigger_for(faces)
        exploding = _meeting(trigger, dice)
        thrown, ends = self._chains(faces, int(exploding.sum()), None if explode.how == "!o" else trigger)
        if explode.how == "!!":
            dice[exploding] += np.diff(np.cumsum(thrown)[ends], prepend=0)
            return dice
        return np.concatenate([dice, thrown - (explode.how == "!p")])

    def _chains(self, faces: Sequence[int], chains: int, again: Condition | None) -> tuple[Faces, Faces]:
        """Throw until so many dice fail to meet `again`. Gives every die, and where each chain ends."""
        if again is None or chains == 0:
            return self._fresh(faces, chains), np.arange(chains)
        batch = int(chains / (1 - again.share_of(faces)) * 1.1) + 10
        thrown = self._fresh(faces, batch)
        while len(ends := np.flatnonzero(~_meeting(again, thrown))) < chains:
            thrown = np.concatenate([thrown, self._fresh(faces, batch)])
        return thrown[: ends[chains - 1] + 1], ends[:chains]

    def _fresh(self, faces: Sequence[int], count: int) -> Faces:
        if isinstance(faces, range):
            return self._many.integers(faces.start, faces.stop, count)
        self.work += len(faces) / 15
        return self._many.choice(np.array(faces, dtype=np.int64), count)


def _meeting(condition: Condition, dice: Faces) -> NDArray[np.bool_]:
    return np.asarray(condition.met_by(dice))  # type: ignore[arg-type]


def _pattern_size(name: str, dice: Faces) -> int:
    values, counts = np.unique(dice, return_counts=True)
    if name == "matching":
        return int(counts.max(initial=0))
    # Along a run, a value less its place stays the same.
    return _pattern_size("matching", values - np.arange(len(values)))
