"""Tuning, against figures that can be worked out by hand."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import tenfoot
from tenfoot.bench import tuning
from tenfoot.bench.scouting import scout
from tenfoot.errors import TenfootError

HILL = """
def climb(n: int, m: int = 0) -> Literal["top", "short"]:
    tally("steps", roll(d6) + n)
    return "top" if roll(d100) <= 81 - abs(n - 22) * (3 if n < 22 else 4) + m else "short"
"""


def chance_of_the_top(n):
    return Fraction(max(0, 81 - abs(n - 22) * (3 if n < 22 else 4)), 100)


@pytest.fixture
def hill(tmp_path):
    (tmp_path / "hill.rules").write_text(HILL)
    return f"{tmp_path / 'hill.rules'}:climb"


@pytest.fixture
def sampled(monkeypatch):
    monkeypatch.setattr(tuning, "exact_odds", lambda posed, budget: None)


@pytest.mark.parametrize(("percent", "nearest"), [(53, 29), (48, 11), (95, 22)])
def test_it_agrees_with_the_whole_sweep_on_a_curve_that_rises_and_falls(hill, sampled, percent, nearest):
    assert nearest == min(range(1, 41), key=lambda n: abs(chance_of_the_top(n) - Fraction(percent, 100)))
    covered = 0
    for seed in range(12):
        found = tenfoot.tune(hill, "1..40", want=f"top={percent}%", seed=seed)
        assert found.nearest.values == (nearest,)
        assert found.is_out_of_reach == (percent > 81)
        assert sum(point.odds.runs for point in found) < 40 * found.nearest.odds.runs / 6
        low, high = found.nearest.odds.interval("top")
        covered += low <= chance_of_the_top(nearest) <= high
    assert covered >= 10


def test_two_settings_with_the_same_chance_cannot_be_told_apart(hill, sampled):
    found = tenfoot.tune(hill, "1..40", want="top=57%", seed=1)
    assert {point.values for point in (found.nearest, *found.as_near)} == {(14,), (28,)}


def test_it_is_exact_where_it_can_be(hill):
    found = tenfoot.tune(hill, "1..40", want="steps=10.5")
    assert (found.nearest.values, found.nearest.odds.method, found.as_near) == ((7,), "exact", [])


def test_it_matches_another_answer_whose_outcome_has_another_name(hill):
    found = tenfoot.tune(hill, "1..20", want="top=yes", match=tenfoot.odds("d20 <= 9"))
    assert found.nearest.values == (10,)


@pytest.mark.parametrize("sizes", [(1000,), (40, 40), (10, 20, 30)])
def test_of_many_settings_few_are_tried_and_the_aim_is_found(sizes):
    gaps = {}

    def gap_at(place):
        gaps[place] = sum((n + 1) * at for n, at in enumerate(place)) - 37.25
        return gaps[place]

    scout(sizes, gap_at)
    assert (len(gaps) <= 250, min(map(abs, gaps.values()))) == (True, 0.25)


@pytest.mark.parametrize("want", ["yes=58%", "yes = 0.58", "58 %", "yes=7 in 12", "yes=7/12", "YES=58,3%"])
def test_an_aim_as_people_write_it(want):
    assert tenfoot.tune("2d6+0..6 >= 10", want=want).nearest.values == (3,)


@pytest.mark.parametrize(
    ("n", "want", "message"),
    [
        ("5", "top=10%", "Put a range"),
        ("1..9", "", "Say what you want"),
        ("1..9", "top", "Say what you want"),
        ("1..9", "top=10", "top=10%"),
        ("1..9", "top=110%", "from 0% to 100%"),
        ("1..9", "steps=10%", "is an average"),
        ("1..9", "tpo=10%", 'Did you mean "top"'),
        ("1..9", "top=often", "is not a number"),
    ],
)
def test_a_bad_aim_is_refused_with_its_cause(hill, n, want, message):
    with pytest.raises(TenfootError, match=message):
        tenfoot.tune(hill, n, want=want)


def test_the_command_says_it_in_words_and_its_json_is_a_sweeps(cli):
    asked = 'tune bx:attack "fighter 1" "orc (ac=0..9)" --want "hit+killed=30%"'
    assert 'Nearest to "hit + killed" at 30%: ac 4, with 30.00%.' in cli(asked).stdout
    first, *others = json.loads(cli(f"{asked} --json").stdout)
    assert (first["at"], first["out_of_reach"], len(others)) == ({"ac=0..9": 4}, False, 9)
    assert "Out of reach" in cli('tune "1..3d6" --want mean=20').stdout
    assert "2d6+3 >= 10, with 58.33%" in cli('tune "2d6+0..6 >= 10" --match "d20 >= 9"').stdout


@pytest.mark.parametrize(
    ("dice", "mean", "named"),
    [("1..6d6+0..2", 19.5, "5d6+2"), ("1..2d6-2..-1", 1.5, "1d6-2"), ("1..2d4..d8+0..3", 12, "2d8+3")],
)
def test_dice_with_several_ranges_are_named_as_they_would_be_typed(said, dice, mean, named):
    assert f": {named}, with {mean}." in said(f'tune "{dice}" --want mean={mean}')


def test_settings_whose_runs_never_end_are_said_to_have_no_mean(said):
    Path("wait.rules").write_text(
        'def wait(n: int):\n    while roll(d6) > n:\n        tally("turns")\n    return 1\n'
    )
    told = said("tune wait.rules:wait -1..3 --want turns=9")
    assert "since every setting that has a figure gives less. The nearest is n 1, with 5." in told
    assert '2 of the 5 settings tried cannot give a mean of "turns": some runs never end' in told
    assert "Narrow" not in told
    assert "some runs never end" in said("tune wait.rules:wait -1..0 --want turns=9", status=2)


def test_a_search_of_only_some_settings_does_not_call_the_aim_out_of_reach(said):
    assert said('tune "d4+1..1000" --want mean=5000').count("Not found") == 1
