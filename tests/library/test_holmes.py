"""Parting blows and weapon speed."""

from fractions import Fraction

from at_the_table import percent, played, solved


def test_a_parting_blow():
    assert percent(solved("holmes:parting_blow", "orc", "fighter 1"), "hit") == 45


def test_each_of_the_routed_takes_one_on_top_of_the_usual_attack():
    rout = ("holmes:fight", "fighter 1", "3 orcs (morale=2)")
    assert played(*rout, dice=[1, 6, 11, 8, 10, 10, 10]).story.count("parting blow") == 3
    assert played(*rout, dice=[1, 6, 10, 10], one_blow_each=True).story.count("parting blow") == 1


def test_there_is_none_before_the_sides_meet():
    told = played("holmes:fight", "fighter 1", "orc (morale=2)", dice=[1, 6], rounds_apart=1)
    assert told.outcome == "monsters flee"


def test_a_dagger_strikes_twice():
    stab = ("holmes:attack", "kobold (knife)", "fighter 4")
    assert solved(*stab).chance("missed") == Fraction(14, 20) ** 2
    assert solved(*stab, weapon_speed=False).chance("missed") == Fraction(14, 20)


def test_a_heavy_weapon_strikes_every_other_round():
    dice = [6, 1, 1, 1, 6, 1, 1, 6, 1, 20, 8]
    assert played("holmes:fight", "fighter 1 (heavy)", "orc", dice=dice).outcome == "party wins"


def test_a_heavy_weapon_may_start_in_the_second_round():
    dice = [6, 1, 1, 6, 1, 20, 8]
    told = played("holmes:fight", "fighter 1 (heavy)", "orc", dice=dice, heavy_strikes_first=False)
    assert told.outcome == "party wins"
