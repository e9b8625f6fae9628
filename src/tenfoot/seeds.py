"""Seeds. Every chance result has one, so that it can be shown again."""

import random

from tenfoot.errors import TenfootError

LARGEST_SEED = 2**63 - 1
_FRESH = random.SystemRandom()


def settle_seed(seed: int | None) -> int:
    """The seed asked for, or a fresh one short enough to type."""
    if seed is None:
        return _FRESH.randrange(1_000_000_000)
    if not 0 <= seed <= LARGEST_SEED:
        raise TenfootError(f"A seed is a whole number from 0 to {LARGEST_SEED}.")
    return seed
