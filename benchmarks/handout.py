"""How long the whole library's booklet takes, from a cold start, with every book's odds.

The baseline is the two first questions of every book, answered at the usual effort of `tenfoot odds`.
"""

import sys
import tempfile
from pathlib import Path

from timing import best_cold, by_the_clock, no_slower, output_of, verdict

MOST_SECONDS = 10
RUNS = 3

ONE_BY_ONE = """
for book in shelved_books():
    for question in contents_of(book).examples[:2]:
        Series(1, Effort(1)).odds(pose(question))
"""
IMPORTS = """
from tenfoot.language.shelf import shelved_books
from tenfoot.books.contents import contents_of
from tenfoot.casting.posing import pose
from tenfoot.chances.solving import Effort, Series
"""


def main() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        words = ["handout", "--all", "--seed", "1", "-o", str(Path(folder) / "library.pdf")]
        clock = by_the_clock(lambda: output_of([sys.executable, "-m", "tenfoot", *words]), RUNS)
        cpu = best_cold("", f"from tenfoot.cli.main import main; main({words}, standalone_mode=False)", RUNS)
    figures = f"{clock:.1f} s by the clock, {cpu:.1f} s of CPU time"
    return all(
        [
            verdict("The whole library", figures, f"under {MOST_SECONDS} s", clock < MOST_SECONDS),
            no_slower(
                "The whole library", cpu, best_cold(IMPORTS, ONE_BY_ONE, 1), "its questions alone", 0.5
            ),
        ]
    )


if __name__ == "__main__":
    sys.exit(not main())
