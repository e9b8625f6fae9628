"""Into the Odd: saves, damage and fights."""

from fractions import Fraction

import pytest
from at_the_table import percent, played, solved


@pytest.mark.parametrize(("score", "in_twenty"), [(0, 1), (3, 3), (6, 6), (9, 9), (19, 19), (25, 19)])
def test_a_save_is_at_or_under_with_1_and_20_certain(score, in_twenty):
    assert solved("odd:save", score).chance(True) == Fraction(in_twenty, 20)


def test_the_duel_of_str_3_and_str_10():
    odds = solved("odd:duel", "creature (hp=3, strength=3)", "creature (hp=3, strength=10)")
    assert percent(odds, "first wins") == 54.4410


def test_one_blow_on_str_3():
    # 4 and 5 leave STR 2 and 1, for saves of 2 and 1 in 20; 6 kills.
    odds = solved("odd:attack", "creature", "creature (hp=3, strength=3)")
    assert odds.chance("killed") == Fraction(1, 6)
    assert odds.chance("critical damage") == Fraction(18 + 19, 6 * 20)


def test_low_str_leaves_no_room_for_critical_damage():
    assert solved("odd:beat_down", "creature", "creature (strength=1)").chance("killed") == 1
    # With no hp and STR 2, only a 1 and then a failed save comes short of death.
    odds = solved("odd:beat_down", "creature", "creature (hp=0, strength=2)")
    assert odds.chance("critical damage") == Fraction(1, 6) * Fraction(19, 20)


def test_the_save_is_against_the_reduced_str():
    told = played("odd:attack", "creature", "soldier (hp=2)", dice=[6, 10])
    assert told.outcome == "critical damage"
    assert told.changed == {"soldier.hp": 0, "soldier.strength": 9, "soldier.critical": True}


def test_armour_may_stop_everything():
    assert played("odd:attack", "creature", "boiler man", dice=[2]).changed == {}


def test_exactly_no_hp_needs_a_save_only_by_ruling():
    assert played("odd:attack", "creature", "explorer", dice=[3]).outcome == "still standing"
    told = played("odd:attack", "creature", "explorer", dice=[3, 11], save_at_zero_hp=True)
    assert told.outcome == "critical damage"


@pytest.mark.parametrize(("flags", "sides"), [("impaired", 4), ("enhanced", 12), ("impaired, enhanced", 8)])
def test_impaired_and_enhanced_attacks(flags, sides):
    assert list(solved("odd:roll_damage", f"soldier ({flags})", "creature").weights) == [*range(1, sides + 1)]


def test_every_attacker_counts_or_only_the_highest():
    gang = ("odd:side_acts", "2 cutthroats", "veteran")
    assert played(*gang, dice=[3, 5]).changed == {"veteran.hp": 4}
    assert played(*gang, dice=[3, 5], several_attackers="highest").changed == {"veteran.hp": 6}


def test_a_fight_of_two_is_the_duel():
    pair = ("creature (strength=3)", "creature")
    odds = solved("odd:fight", *pair, first_turn="party", morale=False)
    assert percent(odds, "party wins") == 54.4410
    assert odds.tallies["rounds"] == solved("odd:duel", *pair).tallies["rounds"]


def test_monsters_flee_when_half_are_down():
    # A DEX save to go first, a blow, a failed STR save, and a failed WIL save.
    told = played("odd:fight", "soldier", "2 cutthroats", dice=[10, 5, 9, 9])
    assert told.outcome == "monsters flee"
    assert solved("odd:fight", "urchin", "cutthroat (fearless)").chance("monsters flee") == 0


def test_rest():
    hurt = "explorer (hp=0, max_hp=3, strength=4, max_strength=10, critical)"
    assert played("odd:rest", hurt).changed == {"explorer.hp": 3, "explorer.critical": False}
    assert played("odd:rest", hurt, "week").changed["explorer.strength"] == 10


def test_a_level_raises_the_scores_that_the_die_beats():
    changed = played("odd:gain_level", "explorer", dice=[4, 10, 11, 3]).changed
    assert changed == {"explorer.hp": 7, "explorer.max_hp": 7, "explorer.dex": 11}


def test_a_cairn_stat_block_fights(cli, tmp_path):
    path = tmp_path / "apes.txt"
    path.write_text("Ape: 6 HP, 1 Armor, 14 STR, 12 DEX, 6 WIL, claws (d8)\n")
    result = cli(f"play odd:attack ape explorer --monsters '{path}' --seed 1")
    assert "Ape strikes explorer: d8" in result.stdout


@pytest.mark.parametrize(("ruling", "mean"), [("cancel", 3.5), ("impaired", 2.5), ("enhanced", 6.5)])
def test_an_attack_that_is_both_impaired_and_enhanced(ruling, mean):
    both = ("odd:roll_damage", "creature (impaired, enhanced)", "creature")
    assert solved(*both, impaired_and_enhanced=ruling).mean == mean
