"""Where the machine's answers come from when no person gives them."""

import random
from collections.abc import Iterable, Sequence

from tenfoot.engines.events import Event, Face, Lot, Question, Request, Source


def seeded(seed: int) -> Source:
    """Rolls every die, and takes the default of every decision."""
    chance = random.Random(seed)

    def answer(request: Request, story: Sequence[Event]) -> int | None:
        # Only random() is promised to give the same numbers in every version of Python.
        match request:
            case Face(sides):
                return int(chance.random() * sides) + 1
            case Lot(options):
                return int(chance.random() * len(options))
            case Question():
                return request.default
        return None

    return answer


def taped(tape: Iterable[int], then: Source | None = None) -> Source:
    """Gives the tape's answers in turn, and then those of `then`. Without it, the run stops there."""
    answers = iter(tape)

    def answer(request: Request, story: Sequence[Event]) -> int | None:
        recorded = next(answers, None)
        return then(request, story) if recorded is None and then else recorded

    return answer


def by_default(dice: Source) -> Source:
    """Takes the default of every decision, and leaves the rest to `dice`."""
    return lambda request, story: request.default if isinstance(request, Question) else dice(request, story)
