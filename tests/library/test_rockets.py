"""An Exaltation of Rockets: Wonders used, repaired and upgraded."""

from fractions import Fraction

import pytest
from at_the_table import played, solved


@pytest.mark.parametrize(
    ("sides", "mean", "fewest"), [(4, 2, 1), (6, 5, 2), (8, 9, 3), (10, 14, 4), (12, 20, 5), (20, 30, 6)]
)
def test_how_long_a_wonder_lasts(sides, mean, fewest):
    odds = solved("rockets:uses", sides)
    assert odds.mean == pytest.approx(mean, abs=1e-9)
    assert min(odds.weights) == fewest


def test_the_last_use_may_be_ruled_to_fail():
    assert solved("rockets:uses", 6, last_use_works=False).mean == pytest.approx(4)


def test_an_upgrade_outlasts_a_second_wonder():
    assert solved("rockets:uses_in_all", "2 wonders").mean == pytest.approx(2 + 2)
    assert solved("rockets:uses_in_all", "wonder (sides=6)").mean == pytest.approx(5)


@pytest.mark.parametrize(
    ("wonder", "dice", "outcome", "changed"),
    [
        ("wonder", [3], "works", {}),
        ("wonder", [2], "breaks", {"wonder.broken": True}),
        ("wonder (broken)", [], "broken", {}),
        ("wonder (sides=20, best_sides=20)", [1], "steps down", {"wonder.sides": 12}),
        ("wonder (sides=8)", [2], "steps down", {"wonder.sides": 6, "wonder.best_sides": 8}),
    ],
)
def test_using_a_wonder(wonder, dice, outcome, changed):
    told = played("rockets:use", wonder, dice=dice)
    assert (told.outcome, told.changed) == (outcome, changed)


def test_repair_restores_the_upgraded_die():
    broken = "wonder (best_sides=10, broken)"
    assert played("rockets:repair", broken).changed == {"wonder.sides": 10, "wonder.broken": False}
    by_ruling = played("rockets:repair", broken, repair_keeps_upgrades=False)
    assert by_ruling.changed == {"wonder.best_sides": 4, "wonder.broken": False}
    assert played("rockets:repair", "wonder").outcome == "already sound"


@pytest.mark.parametrize(
    ("wonder", "outcome", "changed"),
    [
        ("wonder", "upgraded", {"wonder.sides": 6, "wonder.best_sides": 6}),
        ("wonder (sides=6, best_sides=12)", "upgraded", {"wonder.sides": 8, "wonder.best_sides": 20}),
        ("wonder (broken)", "upgraded", {"wonder.best_sides": 6}),
        ("wonder (sides=12, best_sides=20)", "at its best", {}),
        ("wonder (built_in)", "not allowed", {}),
    ],
)
def test_upgrading_a_wonder(wonder, outcome, changed):
    told = played("rockets:upgrade", wonder)
    assert (told.outcome, told.changed) == (outcome, changed)


@pytest.mark.parametrize(
    ("character", "wonder", "rulings", "outcome"),
    [
        ("inventor", "wonder", {}, "upgrade"),
        ("inventor", "wonder", {"new_level_choice": "new"}, "new Wonder"),
        ("inventor", "wonder (sides=20)", {}, "new Wonder"),
        ("robot", "wonder (built_in)", {}, "neither"),
        ("robot", "wonder (built_in)", {"robots_upgrade": True, "new_level_choice": "new"}, "upgrade"),
        ("martian", "wonder", {}, "neither"),
    ],
)
def test_what_a_level_brings(character, wonder, rulings, outcome):
    told = played("rockets:level_up", character, wonder, **rulings)
    assert told.outcome == outcome
    assert told.changed[f"{character}.health"] == 6


def test_a_wonder_helps_in_a_fight_only_where_the_table_says_so():
    assert solved("rockets:attack", "inventor", "creature").chance("missed") == Fraction(5, 12)
    told = played("rockets:fight", "inventor (wonder_sides=4)", "tripod thrall", dice=[6, 1, 2, 1, 5, 4])
    assert told.outcome == "party wins"
    assert told.changed["inventor.wonder_sides"] == 0


def test_it_stacks_with_time_rats_in_either_order():
    sides = ("inventor (wonder_sides=4)", "minute mite")
    first, second = (
        solved("mazerats:fight", *sides, books=books)
        for books in (["rockets", "timerats"], ["timerats", "rockets"])
    )
    assert first.chance("party wins") == second.chance("party wins")
    assert first.tallies["Wonders used"] > 0


def test_a_rolled_inventor_or_robot_has_a_wonder_in_hand():
    with_one = [
        die
        for die in range(1, 9)
        if "recruit.wonder_sides" in played("rockets:roll_up", "recruit", dice=[die, 1]).changed
    ]
    assert with_one == [4, 8]


def test_a_character_from_the_table_fights_with_its_wonder(cli, said, tmp_path):
    (tmp_path / "hero.txt").write_text(cli("table rockets --seed 3").stdout)
    told = said(
        f'play rockets:fight "doctor quennell" "tripod thrall" --monsters "{tmp_path / "hero.txt"}" --seed 1'
    )
    assert "Doctor Quennell: Use your Wonder? Yes. Reliability: d4" in told
