"""Over many seeds, a 95% interval covers the true figure about 95% of the time: not less, and not always.

With 400 seeds, the share covered has a standard error of 1.1 points; the bounds are three of those.
"""

import math
import random

import pytest

from tenfoot.bench import ladder
from tenfoot.bench.comparing import compare_posed, pose_variants
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.chances.measures import MEAN, Measure, sampled_chance
from tenfoot.chances.playtesting import playtest
from tenfoot.chances.solving import Effort, Series

pytestmark = pytest.mark.usefixtures("small_games")

SEEDS = range(400)
ABOUT_95 = pytest.approx(0.95, abs=0.033)
UNTIL_SIX = Question("coin.rules", "until_six")
YES, ROUNDS = Measure("chance", True), Measure("tally", "rounds")


def covered(estimates, truth):
    return sum(each.low <= truth <= each.high for each in estimates) / len(estimates)


def test_chances_and_tallies():
    posed = pose(UNTIL_SIX)
    found = [playtest(posed, seed, runs=600, threads=1) for seed in SEEDS]
    assert covered([YES.of(each) for each in found], 4 / 20) == ABOUT_95
    assert covered([ROUNDS.of(each) for each in found], 6) == ABOUT_95


def test_means():
    posed = pose(Question("coin.rules", "other"))
    assert covered([MEAN.of(playtest(posed, seed, runs=600, threads=1)) for seed in SEEDS], 3.5) == ABOUT_95


def test_a_rare_chance_that_was_run_to_a_precision():
    posed = pose(Question("coin.rules", "until_six", rulings={"needed": "1"}))
    found = [playtest(posed, seed, precision=0.02, threads=1) for seed in SEEDS]
    assert covered([YES.of(each) for each in found], 1 / 20) == ABOUT_95


def test_changes(monkeypatch):
    monkeypatch.setattr("tenfoot.chances.solving.exact_odds", lambda *given: None)
    posed = pose_variants(UNTIL_SIX, ["needed=5"])
    found = [
        compare_posed(posed, ["needed=5"], Series(2, Effort(seed, runs=600, threads=1))) for seed in SEEDS
    ]
    assert covered([each.change(1, True) for each in found], 1 / 20) == ABOUT_95
    assert covered([each.change_in(1, ROUNDS) for each in found], 0) == ABOUT_95


@pytest.mark.parametrize("worth", [0.5, 3, 7.5])
def test_ratings(worth):
    """The fights are stood in for by a known curve, which is even at `worth`."""
    runs, hits = 600, 0
    for seed in SEEDS:
        draw, seen = random.Random(seed), {}

        def chance_at(step, draw=draw, seen=seen):
            true = 1 / (1 + (worth / ladder.worth_at(ladder.LADDER[step])) ** 3)
            if step not in seen:
                won = round(draw.gauss(runs * true, math.sqrt(runs * true * (1 - true))))
                seen[step] = sampled_chance(min(max(won, 0), runs), runs)
            return seen[step]

        _, low, high = ladder.even_fight(chance_at)
        hits += low <= worth <= high
    assert hits / len(SEEDS) == ABOUT_95
