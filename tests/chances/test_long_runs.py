"""Long is not endless: "never ends" is said only where it is proved, and a cut run spoils no figure."""

import json
from fractions import Fraction

import pytest
from at_the_table import posed
from shown import text_shown

import tenfoot
from tenfoot.chances.measures import Measure
from tenfoot.chances.odds_data import odds_json
from tenfoot.chances.playtesting import playtest
from tenfoot.chances.solving import exact_odds
from tenfoot.engines.native import sampling
from tenfoot.program.values import Cast
from tenfoot.stories.examples import show_run
from tenfoot.stories.playing import play


@pytest.fixture
def short_limits(monkeypatch):
    """A run has 20,000 steps, and a long one 220,000."""
    monkeypatch.setattr(Cast, "step_budget", 20_000)
    monkeypatch.setattr(sampling, "_MORE_STEPS_FOR_LONG_RUNS", 200_000)


def test_a_finite_loop_of_millions_of_steps_is_never_called_endless():
    question = posed("for a in range(1500):\n    for b in range(1500):\n        n = a\nreturn 7")
    assert exact_odds(question).chance(7) == playtest(question, seed=1, runs=3).chance(7) == 1
    assert text_shown(play(question, 1)).startswith("Still going after 2,000,000 steps.")


def test_an_even_fight_in_heavy_armour_ends_after_tens_of_thousands_of_rounds():
    found = tenfoot.playtest("tnt:fight", "6 warriors", "6 warriors", runs=8, seed=1)
    assert set(found.weights) <= {"party wins", "party falls"}
    assert 40_000 < found.tallies["rounds"] < 120_000


def test_a_deadlock_is_endless_by_every_engine(short_limits):
    # Neither can roll more than 20 over the other, and each stops 100.
    fight = ("tnt:fight", "warrior (armour=50)", "warrior (armour=50)")
    exact, sample = tenfoot.odds(*fight), tenfoot.playtest(*fight, runs=20, seed=1)
    assert exact.chance("never ends") == sample.chance("never ends") == 1
    assert exact.tallies["rounds"] is sample.tallies["rounds"] is None
    assert tenfoot.play(*fight, seed=1).outcome == "never ends"


TRAP_OR_TREK = """
way = roll(d3)
n = 0
while way == 1 or (way == 2 and n + n < 60000):
    tally("rounds")
    n += way - 1
return "out"
"""


def test_runs_in_a_trap_are_told_from_those_that_are_only_long(short_limits):
    question = posed(TRAP_OR_TREK)
    found = playtest(question, seed=1, runs=60)
    assert set(found.weights) == {"out", "never ends"}
    assert found.interval("never ends")[0] < 1 / 3 < found.interval("never ends")[1]
    endings = {played.story[0].total: played.outcome for played in (play(question, s) for s in range(6))}
    assert endings == {1: "never ends", 2: "still going", 3: "out"}


@pytest.mark.parametrize(
    "loop",
    [
        "while roll(d100) + roll(d100) + roll(d100) > 3:\n    n = 1",
        "while roll(d6) < 7:\n    n = 1 // (roll(d100) + roll(d100) + roll(d100) - 3)",
        'while roll("d20!") < 200:\n    n = 1',
    ],
)
def test_the_least_way_out_is_no_trap(loop, short_limits):
    assert play(posed(loop), seed=1).outcome == "still going"


def test_a_trap_holds_only_for_the_fields_that_made_it(short_limits):
    before = """
class Scene:
    step: int = 0
def trek():
    n = 0
    while n + n < 2000000:
        n += scene.step
"""
    found = playtest(posed("scene.step = roll(d2) - 1\ntrek()", before), seed=2, runs=6)
    assert set(found.weights) == {"never ends", "still going"}


HALF_ARE_TOO_LONG = """
n = 0
goal = 1000000 if roll(d2) == 1 else 4
while n < goal:
    tally("rounds")
    tally("drift", roll(d3) - 1)
    n += 1
tally("prize", 10)
return "won" if roll(d2) == 1 else "lost"
"""


def test_runs_that_were_stopped_neither_drag_a_mean_down_nor_make_it_infinite(short_limits):
    found = playtest(posed(HALF_ARE_TOO_LONG), seed=1, runs=200)
    assert found.tallies == {"prize": 10}
    assert found.still_going.after == (20_000, "rounds")
    assert 5_000 < found.still_going.tallies["rounds"] < Fraction(1_000_004, 2)
    assert Measure("tally", "rounds").of(found) is Measure("tally", "drift").of(found) is None
    # Half of all runs are won in the end, though only a quarter were seen to be.
    assert found.interval("won")[0] < 0.5 < found.interval("won")[1]
    text = text_shown(found)
    assert "still going after 20,000 rounds" in " ".join(text.split())
    assert "at least" in text
    assert "infinite" not in text
    assert "never ends" not in text
    assert json.loads(json.dumps(odds_json(found)))["still_going"]["after"] == {"rounds": 20_000}


def test_an_outcome_that_no_run_reached_is_not_called_rare(short_limits):
    text = text_shown(playtest(posed(HALF_ARE_TOO_LONG.replace("else 4", "else 999999")), seed=1, runs=50))
    assert [line.split()[1] for line in text.splitlines() if line.startswith(("won", "lost"))] == [
        "unknown"
    ] * 2


def test_a_long_run_is_shown_with_the_end_that_the_playtest_found(short_limits):
    question = posed(HALF_ARE_TOO_LONG.replace("1000000", "30000").replace("else 4", "else 30001"))
    shown = text_shown(show_run(question, playtest(question, seed=1, runs=10), "won"))
    assert shown.startswith("Won.")
    assert "too far off to tell" in shown


def test_threads_change_nothing_where_runs_are_long(short_limits):
    question = posed(HALF_ARE_TOO_LONG.replace("1000000 if roll(d2)", "30000 if roll(d1000)"))
    one, two = (playtest(question, seed=1, runs=100_000, threads=n) for n in (1, 2))
    assert (one.weights, one.tallies, one.still_going) == (two.weights, two.tallies, None)
