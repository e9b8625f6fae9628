"""Tenfoot beside its last release, which is taken from this repository's history, and beside C."""

import compileall
import io
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import best_in_turns, by_the_clock, faster, no_slower, output_of

import tenfoot
from tenfoot.files import cache_folder

RELEASE = "330748b"
HERE = Path(__file__).parent
TENFOOT = [sys.executable, "-m", "tenfoot"]
PLAYTEST = """
import time, tenfoot
def fight(runs):
    start = time.process_time()
    tenfoot.playtest("bx:fight", "4 fighter 2", "12 goblins", books={books}, runs=runs, seed=1, threads=1)
    return time.process_time() - start
fight(100)
print(min(fight(200_000) for _ in range(3)))
"""
# Both have their libraries and their grammar loaded before the clock starts.
EXACT_ODDS = """
import time, tenfoot
def odds(*question):
    start = time.process_time()
    assert tenfoot.odds(*question).method == "exact"
    return time.process_time() - start
odds(*{first!r})
print(odds(*{then!r}))
"""
DUEL = f"{HERE / 'melee.rules'}:duel"
EXACT_QUESTIONS = {
    "100d20": (["2d2kh1"], ["100d20"]),
    "100d10kh50": (["2d2kh1"], ["100d10kh50"]),
    "a duel": (
        [DUEL, "creature", "creature"],
        [DUEL, "creature (hp=16, needs=11, damage=d8)", "creature (hp=16, needs=13, damage=d10)"],
    ),
}
COMPARISON = ("compare", "bx:fight", "fighter 4", "6 kobolds (knife, grapples)", "--try", "grappling")
ANOTHER_FIGHT = ("compare", "bx:fight", "4 fighter 2", "12 goblins", "--runs", "100", "--try")


def in_turns(measure, old, times):
    return best_in_turns([partial(measure, source) for source in (HERE.parent / "src", old)], times)


def run(source, *command):
    environment = os.environ | {"PYTHONPATH": str(source)}
    return subprocess.run(command, env=environment, capture_output=True, check=True, text=True).stdout


def printed_by(script):
    return lambda source: float(run(source, sys.executable, "-c", script))


def whole(words, after=None):
    """With `after`, the cache holds only what those commands leave in it."""

    def measure(source):
        if after is not None:
            shutil.rmtree(cache_folder(), ignore_errors=True)
        for earlier in after or ():
            run(source, *TENFOOT, *earlier)
        return by_the_clock(lambda: run(source, *TENFOOT, *words), 1)

    return measure


def engines(old):
    for name, books, least in (("with no house rule", [], 1), ("with shields", ["shields"], 2)):
        times = in_turns(printed_by(PLAYTEST.format(books=books)), old, 3)
        yield faster(f"200,000 fights of 4 against 12, {name}", *times, RELEASE, least)
    # icepool takes as long beside either, so no ratio against it has fallen if we are no slower.
    for name, (first, then) in EXACT_QUESTIONS.items():
        times = in_turns(printed_by(EXACT_ODDS.format(first=first, then=then)), old, 9)
        yield no_slower(f"The exact odds of {name}", *times, RELEASE, 1)


def commands(old):
    ours, theirs = (
        json.loads(run(source, *TENFOOT, *COMPARISON, "--json", "--seed=1"))
        for source in (HERE.parent / "src", old)
    )
    assert all(now["runs"] >= then["runs"] for now, then in zip(ours, theirs, strict=True))
    yield no_slower("The README's comparison", *in_turns(whole(COMPARISON), old, 9), RELEASE, 0.5)
    for name, after in (
        ("after another fight under the same books", [(*ANOTHER_FIGHT, "grappling")]),
        ("after another fight under another house rule", [(*ANOTHER_FIGHT, "shields")]),
        ("as the first command after installing", []),
    ):
        now, then = in_turns(whole(COMPARISON, after), old, 5)
        print(f"The same, {name}: {now:.2f} s, {now / then:.2f} times as long as {RELEASE}")
    times = in_turns(whole(["rank"], after=[]), old, 2)
    yield no_slower("Ranking the stock monsters", *times, f"{RELEASE}'s 19", 5)


def beside_c(folder):
    program = str(Path(folder) / "melee")
    output_of(["cc", "-O2", "-o", program, str(HERE / "melee.c")])

    def ours():
        sides, start = ("4 creatures (hp=13, needs=12, damage=d8)", "12 creatures"), time.process_time()
        found = tenfoot.playtest(f"{HERE / 'melee.rules'}:fight", *sides, runs=1_000_000, threads=1)
        return time.process_time() - start, found.chance("party wins")

    turns = [(ours(), tuple(map(float, output_of([program, "1000000"]).split()))[::-1]) for _ in range(5)]
    (seconds, chance), (seconds_in_c, chance_in_c) = map(min, zip(*turns, strict=True))
    assert abs(chance - chance_in_c) < 0.003
    yield no_slower("A million plain melees", seconds, seconds_in_c, "C", 3)


def beside_a_sweep():
    question = ("bx:fight", "4 fighter 2", "1..40 orcs")
    runs = tenfoot.tune(*question, want="party falls=10%", seed=1).nearest.odds.runs
    tuned = by_the_clock(lambda: tenfoot.tune(*question, want="party falls=10%", seed=1), 2)
    yield no_slower(
        "Tuning over 40 values",
        tuned,
        by_the_clock(lambda: tenfoot.sweep(*question, runs=runs), 1),
        "the sweep",
        0.33,
    )


with tempfile.TemporaryDirectory() as folder:
    packed = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=HERE.parent)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    os.environ["XDG_CACHE_HOME"] = str(Path(folder) / "cache")
    old = Path(folder) / "src"
    for source in (HERE.parent / "src", old):
        compileall.compile_dir(source, quiet=1)
    met = [*engines(old), *commands(old), *beside_c(folder), *beside_a_sweep()]
sys.exit(not all(met))
