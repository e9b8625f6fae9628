"""What a trip into the dungeon costs beyond its fights, and whether memory grows with the number of runs.

To time the very same fights alone, each is fought twice, the first time by copies of those in it. The cost of
the fights is what that adds to a trip in which the copies are made and do nothing.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

from timing import best_in_turns, best_of, no_slower, output_of, verdict

import tenfoot

PARTY, RUNS = "2 fighter 1, cleric 1, magic-user 1, thief 1", 200_000
TWICE = """
builds_on("delve")

@replaces
def fight(party, monsters):
    usual([muster(c)[0] for c in party], [muster(c)[0] for c in monsters])
    return usual(party, monsters)
"""
ONLY_COPIED = """
builds_on("delve")

@replaces
def fight(party, monsters):
    tally("copies", len([muster(c)[0] for c in party]) + len([muster(c)[0] for c in monsters]))
    return usual(party, monsters)
"""
MEMORY = """
import resource, sys, tenfoot
tenfoot.playtest("delve:expedition", "{party}", runs={runs}, seed=1)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def seconds(*house_rules: str) -> list[float]:
    """Of the runs alone, without loading and compiling."""
    with tempfile.TemporaryDirectory() as folder:
        books = [Path(folder) / f"timed-{n}.rules" for n in range(len(house_rules))]
        for book, text in zip(books, house_rules, strict=True):
            book.write_text(text)

        def trips(book: Path, runs: int) -> float:
            laid = [book] if book.read_text() else []
            playtest = partial(tenfoot.playtest, "delve:expedition", PARTY, books=laid, seed=1, threads=1)
            return best_of(lambda: playtest(runs=runs), 1)

        best = best_in_turns([partial(trips, book, runs) for book in books for runs in (10, RUNS)], 7)
    return [many - few for few, many in zip(best[::2], best[1::2], strict=True)]


trips, fought_twice, only_copied = seconds("", TWICE, ONLY_COPIED)
fights = fought_twice - only_copied
is_quick = no_slower(f"{RUNS:,} expeditions", trips, fights, "their fights", 2)
few, many = (
    int(output_of([sys.executable, "-c", MEMORY.format(party=PARTY, runs=n)])) for n in (RUNS, 10 * RUNS)
)
figures = f"{many / few:.2f} times that of a tenth as many ({many // 1024} MB against {few // 1024} MB)"
is_flat = verdict(f"Memory for {10 * RUNS:,} expeditions", figures, "at most 1.1", many / few <= 1.1)
sys.exit(not (is_quick and is_flat))
