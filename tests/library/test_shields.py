"""Shields shall be splintered."""

import pytest
from at_the_table import played

SPLINTERED = {"fighter 2.shield": False, "fighter 2.ac": 5}


@pytest.mark.parametrize(
    ("target", "damage", "changed"),
    [
        ("fighter 2", 6, SPLINTERED),
        ("fighter 2", 5, {"fighter 2.hp": 4}),
        ("fighter 2 (hp=2)", 2, SPLINTERED),
        ("fighter 2 (splinters=no)", 6, {"fighter 2.hp": 3}),
        ("thief 4", 6, {"thief 4.hp": 4}),
    ],
)
def test_a_shield_is_given_up_for_a_heavy_or_killing_blow(target, damage, changed):
    assert played("shields:attack", "orc", target, dice=[20, damage]).changed == changed


def test_it_turns_one_blow_of_a_fight():
    told = played("bx:fight", "fighter 1", "orc", dice=[1, 6, 15, 6, 1, 1, 6, 14, 6], books=["shields"])
    assert told.outcome == "party falls"


def test_no_shield_is_spent_on_a_blow_that_could_do_no_harm():
    assert "gargoyle.shield" not in played("shields:attack", "orc", "gargoyle (shield)", dice=[20, 6]).changed
    assert played("shields:attack", "orc (magic_weapon=1)", "gargoyle (shield)", dice=[20, 6]).changed == {
        "gargoyle.shield": False,
        "gargoyle.ac": 5,
    }
