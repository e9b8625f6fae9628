"""A saving roll against Tunnels & Trolls spells."""

import pytest
from at_the_table import percent, played, solved

import tenfoot

SPELL = ("spellsave:take_that", "creature (intelligence=15)")


def test_the_chance_of_a_kill():
    assert percent(solved(*SPELL, "creature", 1), "killed") == 87.5866


def test_len_rolls_9_and_makes_it_by_7():
    told = played("spellsave:take_that", "wizard (level=2)", "rogue (luck=23)", 1, dice=[4, 5])
    assert "made by 7" in told.story
    assert told.changed == {"rogue.con": 12 - (15 - 7)}


def test_the_level_is_the_casters_and_not_the_spells():
    assert played(*SPELL, "rogue (con=100)", 3, dice=[4, 5]).changed == {"rogue.con": 100 - (60 - 5)}


def test_a_miss_changes_nothing():
    assert played(*SPELL, "rogue (con=20)", dice=[1, 2]).changed == {"rogue.con": 5}


def test_a_great_save_leaves_no_damage():
    told = played(*SPELL, "rogue (luck=40)", dice=[5, 6])
    assert (told.outcome, told.changed) == ("no effect", {})


def test_another_attribute():
    assert percent(solved(*SPELL, "creature (luck=3)", save_on="dex"), "killed") == 87.5866


def test_monsters_may_be_denied_it():
    assert played(*SPELL, "orc", monsters_save=False).changed == {"orc.monster_rating": 9}


def test_it_softens_hellbomb_burst_unless_ruled_not_to():
    burst = ("spellsave:hellbomb", "archmage", "rogue (luck=60)")
    assert played(*burst, dice=[4, 5]).changed == {"rogue.con": 4}
    assert played(*burst, hellbomb_is_damage=False).outcome == 1


def test_it_takes_effect_in_a_fight():
    assert played("tnt:fight", "rogue", "wizard").outcome == "party falls"
    told = played("tnt:fight_round", "rogue", "wizard", dice=[4, 5, 1, 1, 1], books=["spellsave"])
    assert told.changed["rogue.con"] == 2


def test_it_is_refused_over_another_game():
    with pytest.raises(tenfoot.TenfootError, match='house rule for "tnt"'):
        tenfoot.odds("odd:save", 10, books=["spellsave"])
