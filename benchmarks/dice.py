"""Dice odds beside icepool, and `tenfoot roll` beside d20. Run it as `python benchmarks/dice.py`.

It exits with 1 if a target is missed. Memory is measured on Linux and macOS.
"""

import sys
import sysconfig
import tempfile
import venv
from pathlib import Path

from timing import best_cold, faster, no_slower, output_of, verdict, whole_processes

# Both sides have their libraries loaded, and ours its grammar, before the clock starts.
OURS = "from tenfoot.chances.of_dice import dice_odds\ndice_odds('2d2kh1')"
THEIRS = "from icepool import d\nd(2).highest(2, 1)"

WHOLE_QUESTION = """
import resource, sys, time
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.present_odds import present_odds
from tenfoot.document.terminal import terminal
odds = dice_odds(sys.argv[1])
terminal(present_odds([odds]))
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(odds.method, time.process_time(), peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def beside_icepool(text: str, theirs: str, at_least: float) -> bool:
    ours = best_cold(OURS, f"assert dice_odds({text!r}).method == 'exact'")
    return faster(text, ours, best_cold(THEIRS, theirs, times=3), "icepool", at_least)


def beside_d20() -> bool:
    # d20 needs an old Lark, so it cannot share our environment.
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = str(Path(folder, "Scripts" if sys.platform == "win32" else "bin", "python"))
        output_of([python, "-m", "pip", "install", "d20==1.1.2"])
        tenfoot = str(Path(sysconfig.get_path("scripts"), "tenfoot"))
        met = []
        for text in ("2d6", "4d6kh3"):
            with_d20 = [python, "-c", f"import d20; print(d20.roll({text!r}))"]
            theirs, ours = whole_processes(with_d20, [tenfoot, "roll", text])
            met.append(no_slower(f"tenfoot roll {text}", ours, theirs, "d20", 1.5))
    return all(met)


def within_limits(text: str) -> bool:
    runs = [output_of([sys.executable, "-c", WHOLE_QUESTION, text]).split() for _ in range(3)]
    method, seconds, megabytes = min((run[0], float(run[1]), float(run[2])) for run in runs)
    met = method == "exact" and seconds <= 2 and megabytes <= 500
    figures = f"{method} in {seconds:.2f} s and {megabytes:.0f} MB, from start-up to report"
    return verdict(text, figures, "exact within 2 s and 500 MB", met)


if __name__ == "__main__":
    results = [
        beside_icepool("100d20", "100 @ d(20)", 50),
        beside_icepool("100d10kh50", "d(10).highest(100, 50)", 15),
        beside_d20(),
        *(within_limits(text) for text in ("1000d6", "200d20kh100") if sys.platform != "win32"),
    ]
    sys.exit(not all(results))
