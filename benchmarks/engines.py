"""The speed of playtests, of exact odds and of compiling, each beside its baseline in the same run."""

import itertools
import random
import sys
from fractions import Fraction
from pathlib import Path

import icepool
from timing import best_of, by_the_clock, faster, no_slower, output_of, verdict

import tenfoot
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.chances.playtesting import playtest
from tenfoot.language.shelf import UnsavedBook, starting_text

sys.path.append(str(Path(__file__).parent.parent / "tests"))
import cpython

MELEE = Path(__file__).with_name("melee.rules")
HERO, FOE = {"hp": 13, "needs": 12, "damage": cpython.Dice(1, 8)}, {}


def melee(scale, runs, threads=1):
    sides = f"{4 * scale} creatures (hp=13, needs=12, damage=d8)", f"{12 * scale} creatures"
    return tenfoot.playtest(f"{MELEE}:fight", *sides, runs=runs, seed=1, threads=threads)


def melee_under_cpython(runs):
    """The same file, with the quickest dice that plain Python has."""
    uniform = random.Random(1).random

    def roll(dice):
        total = dice.bonus
        for _ in range(dice.count):
            total += int(uniform() * dice.sides) + 1
        return total

    text = MELEE.read_text().replace("roll(d20)", "roll(D20)").replace("roll(d2)", "roll(D2)")
    names = cpython.loaded(cpython.compiled(text, check_range=False), answer=None)
    names.update(roll=roll, pick=lambda items: items[int(uniform() * len(items))])
    names.update(D20=cpython.Dice(1, 20), D2=cpython.Dice(1, 2))

    def creature(fields):
        made = names["Creature"]()
        vars(made).update(fields)
        return made

    fights = (
        names["fight"]([creature(HERO) for _ in range(4)], [creature(FOE) for _ in range(12)])
        for _ in range(runs)
    )
    return sum(result == "party wins" for result in fights) / runs


def playtests():
    assert abs(melee(1, 100_000).chance("party wins") - melee_under_cpython(10_000)) < 0.02
    ours, theirs = (
        best_of(lambda: melee(1, 1_000_000), 3),
        best_of(lambda: melee_under_cpython(10_000), 3) * 100,
    )
    yield faster("A million melees of 4 against 12", ours, theirs, "CPython", at_least=30)
    two, one = (by_the_clock(lambda n=n: melee(1, 1_000_000, threads=n), 3) for n in (2, 1))
    yield faster("The same on two threads", two, one, "one thread", at_least=1.6)
    large = best_of(lambda: melee(10, 50_000), 3) * 20
    yield no_slower("A million of 40 against 120", large, ours, "4 against 12", at_most=30)


def full_fights():
    """In a process of its own, so that the peak of memory is its own. That figure needs Linux."""
    peaks = []
    for runs in (1_000_000, 5_000_000):
        script = (
            "import time, tenfoot\nstart = time.perf_counter()\n"
            f"tenfoot.playtest('bx:fight', '4 fighter 2', '12 goblins', books=['shields'], runs={runs})\n"
            "peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]\n"
            "print(time.perf_counter() - start, peak)"
        )
        seconds, kilobytes = map(float, output_of([sys.executable, "-c", script]).split())
        peaks.append(kilobytes / 1024)
        figures = f"{seconds:.1f} s, {peaks[-1]:.0f} MB"
        met = seconds < runs / 100_000 and peaks[-1] < 200
        yield verdict(f"{runs:,} bx:fights with shields", figures, "seconds a million, under 200 MB", met)


def duel():
    sides = "creature (hp=16, needs=11, damage=d8)", "creature (hp=16, needs=13, damage=d10)"
    return tenfoot.odds(f"{MELEE}:duel", *sides).chance("first wins")


def duel_in_icepool():
    first_blow = (icepool.d20 >= 11).if_else(icepool.d8, 0)
    second_blow = (icepool.d20 >= 13).if_else(icepool.d10, 0)

    def one_round(state, dealt, taken):
        first, second = state
        if first == 0 or second == 0:
            return state
        second = max(0, second - dealt)
        return (max(0, first - taken) if second else first), second

    ends = icepool.map(one_round, icepool.Die([(16, 16)]), first_blow, second_blow, repeat="inf", star=False)
    return Fraction(sum(n for (_, second), n in ends.items() if second == 0), ends.denominator())


def exact_duel():
    assert duel() == duel_in_icepool()
    yield faster(
        "An exact duel at 16 hit points", best_of(duel), best_of(duel_in_icepool, 1), "icepool", at_least=30
    )


def editing():
    """A house rule over bx, changed each time, is checked, compiled and run once."""
    edits = itertools.count(random.randrange(10**6))  # so that no earlier run has compiled the same

    def ask_again():
        text = starting_text().replace("damage + extra", f"damage + extra + {next(edits)}")
        question = Question("bx", "fight", ("4 fighter 2", "12 goblins"), (UnsavedBook("mine", text),))
        playtest(pose(question), seed=1, runs=1)

    seconds = by_the_clock(ask_again, 10)
    yield verdict(
        "Editing a rule and asking again", f"{seconds * 1000:.0f} ms", "under 150 ms", seconds < 0.15
    )


if __name__ == "__main__":
    met = [result for group in (playtests, full_fights, exact_duel, editing) for result in group()]
    sys.exit(0 if all(met) else 1)
