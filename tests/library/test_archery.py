"""Tunnels & Trolls archery, with a dodge."""

import pytest
from at_the_table import percent, played, solved

ARCHER = "creature (dex=15)"


@pytest.mark.parametrize(("feet", "chance"), [(30, 69.0951), (100, 18.6170)])
def test_the_chance_to_hit_a_dodger(feet, chance):
    assert percent(solved("archery:shoot", ARCHER, "creature", feet), "hit") == chance


def test_two_archers():
    assert percent(solved("archery:volley", ARCHER, ARCHER, "creature", 30), "hit", 2) == 91.16


def test_without_the_dodge_it_is_a_plain_saving_roll():
    assert percent(solved("archery:shoot", ARCHER, "creature (dodges=no)", 100), "hit", 2) == 25.59
    assert percent(solved("archery:shoot", ARCHER, "creature", 100, dodges=False), "hit", 2) == 25.59


def test_a_margin_of_6_turns_a_need_of_4_into_10():
    shot = ("archery:shoot", "archer", "rogue (luck=16)", 30)
    dodged = played(*shot, dice=[5, 6, 4, 6])
    assert dodged.outcome == "dodged"
    assert "made by 6" in dodged.story
    assert "needing 10" in dodged.story
    hit = played(*shot, dice=[5, 6, 4, 5, 2, 2, 2, 2])
    assert (hit.outcome, hit.changed) == ("hit", {"rogue.con": 12 - (8 + 3 - 3)})


def level(size, feet, **rulings):
    return played("archery:shot_level", f"creature (size={size})", feet, **rulings).outcome


def test_range_bands():
    feet = [0, 30, 31, 100, 101, 200, 201, 300, 301, 500]
    assert [level("normal", each) for each in feet] == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5]
    assert level("normal", 30, edge_is_nearer=False) == 2
    assert played("archery:shoot", "archer", "orc", 501).outcome == "out of range"
    assert played("archery:volley", "archer", "archer", "orc", 501).outcome == "out of range"


def test_size_moves_the_level_but_never_below_1():
    assert [level(size, 200) for size in ("tiny", "small", "large", "huge")] == [5, 4, 2, 1]
    assert level("huge", 30) == 1


def test_a_volley_forces_one_level_2_dodge_and_lands_one_arrow():
    told = played("archery:volley", "archer", "archer", "ogre", 30, dice=[3, 4, 3, 5, 5, 6, 1, 1, 1, 1])
    assert f"needing {25 - 12 + 2 + 3}" in told.story
    assert told.changed == {"ogre.monster_rating": 40 - (4 + 3)}


def test_one_success_is_an_ordinary_shot():
    assert (
        played("archery:volley", "archer", "archer", "ogre", 30, dice=[1, 2, 3, 4, 4, 6]).outcome == "dodged"
    )


def test_an_opening_shot_can_end_a_fight():
    told = played("tnt:fight", "archer", "goblin", dice=[5, 6, 1, 2, 4, 4, 4, 4], books=["archery"])
    assert told.outcome == "party wins"


def test_an_archer_shoots_only_from_behind_a_comrade():
    screened = played("archery:fight_round", "warrior, archer", "goblin", dice=[1, 2, 1, 1, 1, 1, 1])
    assert "Archer shoots" in screened.story
    assert "Archer rolls" not in screened.story
    assert "Archer rolls" in played("archery:fight_round", "archer", "goblin", dice=[1, 1, 1, 1]).story


def test_archers_pair_up_by_ruling():
    dice = [5, 6, 5, 6, 1, 2, 4, 4, 4, 4]
    told = played("archery:fight", "2 archers", "goblin", dice=dice, archers_pair_up=True)
    assert "tries to dodge: level 2" in told.story


def test_archers_may_be_kept_from_shooting_into_melee():
    assert played("archery:keeps_back", "archer", "warrior").outcome is True
    assert played("archery:keeps_back", "archer", "warrior", shoot_into_melee=False).outcome is False


def test_an_arrow_counts_towards_the_total_only_by_ruling():
    shot, dice = ("archery:strike_from_afar", "archer", "ogre"), [5, 6, 1, 2, 2, 2, 2, 2]
    assert played(*shot, dice=dice).outcome == 0
    assert played(*shot, dice=dice, arrows_ward=True).outcome == 8 + 3
