"""Minions."""

from fractions import Fraction

from at_the_table import played, solved


def test_any_hit_kills():
    assert solved("minions:attack", "magic-user 1", "ogre (minion)").chance("killed") == Fraction(7, 20)


def test_a_save_spares_a_minion_but_only_halves_for_others():
    told = played("minions:cast", "elf 1", "2 zombies (minion), zombie", dice=[6, 16, 15, 16])
    assert told.changed == {"zombie #2.hp": 0, "zombie #2.dead": True, "zombie #3.hp": 6}
    assert solved("minions:cast", "elf 1", "zombie (minion)", save_spares_minions=False).mean == 1


def test_a_minion_rolls_no_hit_points():
    told = played("minions:fight", "elf 1", "zombie (minion)", dice=[4, 6, 1, 20, 1], roll_hp=True)
    assert told.outcome == "party wins"


def test_hit_points_given_to_a_minion_do_not_count_in_a_fight():
    assert (
        played("minions:fight", "elf 1", "zombie (minion, hp=5)", dice=[6, 1, 20, 1]).outcome == "party wins"
    )
