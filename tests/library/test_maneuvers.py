"""Simple combat maneuvers."""

from fractions import Fraction

import pytest
from at_the_table import played, solved


@pytest.mark.parametrize(
    ("target", "rulings", "in_20"),
    [
        ("ogre", {}, [13, 1, 6]),
        ("ogre (hp=8)", {}, [13, 7, 0]),
        ("ogre", {"natural_20_forces": False}, [13, 0, 7]),
    ],
)
def test_the_defender_chooses_except_on_a_natural_20(target, rulings, in_20):
    odds = solved("maneuvers:maneuver", "fighter 1", target, **rulings)
    assert [20 * odds.chance(outcome) for outcome in ("missed", "effect", "damage")] == in_20


@pytest.mark.parametrize(
    ("effect", "changed"),
    [("disarm", {"orc.unarmed": True}), ("trip", {"orc.prone": 2}), ("push back", {"orc.stunned": 1})],
)
def test_an_effect_does_no_damage(effect, changed):
    assert played("maneuvers:maneuver", "elf 1", "orc", effect, dice=[13]).changed == changed
    assert played("maneuvers:attack", f"elf 1 (maneuver={effect})", "orc", dice=[13]).changed == changed


def test_teeth_cannot_be_knocked_away():
    assert played("maneuvers:maneuver", "elf 1", "wolf", "disarm").outcome == "impossible"


def test_the_prone_are_at_a_disadvantage():
    assert solved("maneuvers:attack", "orc", "orc (prone=1)").chance("missed") == Fraction(10, 20)
    assert solved("maneuvers:attack", "orc (prone=1)", "orc").chance("missed") == Fraction(14, 20)


def test_in_a_fight_a_maneuver_that_has_worked_is_not_tried_again():
    told = played(
        "maneuvers:fight", "elf 1 (maneuver=push back, no spells)", "orc", dice=[6, 1, 13, 6, 1, 13, 8]
    )
    assert told.outcome == "party wins"


def test_rulings_say_how_long_an_effect_lasts():
    hit = ("maneuvers:maneuver", "elf 1", "orc")
    assert played(*hit, "trip", dice=[13], rounds_prone=3).changed == {"orc.prone": 4}
    assert played(*hit, "disarm", dice=[13], disarmed_pick_up=True).changed == {"orc.stunned": 1}


def test_the_winner_picks_its_weapon_up_again():
    told = played("maneuvers:fight", "fighter 1", "orc (maneuver=disarm, hp=1)", dice=[1, 6, 20, 20, 2])
    assert "Fighter 1 is disarmed." in told.story
    assert (told.outcome, "fighter 1.unarmed" in told.changed) == ("party wins", False)
