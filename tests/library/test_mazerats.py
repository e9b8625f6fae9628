"""Maze Rats: danger rolls, attacks and fights."""

from fractions import Fraction

import pytest
from at_the_table import played, solved

import tenfoot


@pytest.mark.parametrize(
    ("advantage", "chances"), [(False, ["1/6", "5/18", "5/12"]), (True, ["77/216", "113/216", "49/72"])]
)
def test_danger_rolls(advantage, chances):
    found = [solved("mazerats:danger", bonus, advantage).chance("safe") for bonus in range(3)]
    assert found == [*map(Fraction, chances)]


@pytest.mark.parametrize(
    ("armour", "chances"), [(6, ["7/12", "13/18", "5/6"]), (8, ["5/18", "5/12", "7/12"])]
)
def test_an_attack_must_beat_armour(armour, chances):
    target = f"creature (armour={armour})"
    found = [solved("mazerats:attack", f"creature (attack_bonus={bonus})", target) for bonus in range(3)]
    assert [1 - odds.chance("missed") for odds in found] == [*map(Fraction, chances)]


def test_the_defender_wins_ties():
    # Of 1,296 throws, 146 tie.
    assert solved("mazerats:opposed", 1, 1).chance("attacker wins") == Fraction((1296 - 146) // 2, 1296)


def test_heavy_armour_forbids_advantage_on_dex():
    assert solved("mazerats:face_danger", "black knight", "dex", True).chance("safe") == Fraction(1, 6)
    assert solved("mazerats:face_danger", "black knight", "will", True).chance("safe") == Fraction(49, 72)


@pytest.mark.parametrize(
    ("weapon", "dice", "damage"),
    [
        ("light", [4, 5], 3),
        ("heavy", [4, 5], 4),
        ("unarmed", [4, 5], 2),
        ("unarmed", [3, 4], 1),
        ("light", [6, 6], 12),
        ("heavy", [6, 6], 14),
    ],
)
def test_damage_and_criticals(weapon, dice, damage):
    told = played("mazerats:attack", f"bandit (weapon={weapon})", "creature (health=20)", dice=dice)
    assert told.changed == {"creature.health": 20 - damage}


def test_a_shield_is_broken_to_stop_a_killing_blow():
    blow = ("mazerats:attack", "bandit", "adventurer 1")
    assert played(*blow, dice=[6, 6]).changed == {"adventurer 1.armour": 7, "adventurer 1.shield": False}
    assert played(*blow, dice=[4, 5]).changed == {"adventurer 1.health": 3}
    assert played(*blow, dice=[6, 6], break_shields="never").outcome == "killed"


def test_a_heavy_weapon_leaves_no_hand_for_a_shield():
    assert played("mazerats:attack", "bandit", "adventurer 1 (weapon=heavy)", dice=[4, 4]).outcome == "hit"


def test_ambushers_go_first_with_advantage():
    told = played("mazerats:fight", "creature", "bandit", dice=[1, 5, 5], ambush="monsters")
    assert told.outcome == "party falls"


def test_only_ranged_weapons_attack_until_the_sides_meet():
    told = played("mazerats:fight", "creature", "bandit", dice=[6, 1, 5, 5], rounds_apart=1)
    assert told.outcome == "party falls"


def test_equals_have_an_even_fight():
    assert solved("mazerats:fight", "creature", "creature", morale=False).chance("party wins") == Fraction(
        1, 2
    )


@pytest.mark.parametrize(
    ("monsters", "dice"),
    [
        ("2 giant rats", [5, 4, 1, 1]),
        ("giant rat (leader), 2 bandits", [5, 4, 1, 1, 1, 1]),
        ("giant rat", [4, 4, 1, 1]),
    ],
)
def test_morale_is_tested_at_half_numbers_a_lost_leader_or_half_health(monsters, dice):
    assert played("mazerats:fight", "creature", monsters, dice=[6, 1, *dice, 4, 5]).outcome == "monsters flee"


def test_health_follows_level_or_dice():
    assert played("mazerats:wound", "adventurer 7", 1, "bandit").changed == {"adventurer 7.health": 15}
    told = played("mazerats:begin_fight", "creature", "bandit chief", dice=[6, 5], roll_health=True)
    assert told.changed["bandit chief.health"] == 11


def test_reactions():
    odds = solved("mazerats:reaction")
    assert [6 * odds.chance(mood) for mood in ("hostile", "wary", "friendly", "helpful")] == [1, 2, 2, 1]


def test_healing():
    hurt = "adventurer 3 (health=2, max_health=8)"
    assert played("mazerats:heal", hurt).changed == {"adventurer 3.health": 3}
    assert played("mazerats:heal", hurt, "safe day").changed == {"adventurer 3.health": 8}


def test_levels_alternate_abilities_and_features():
    assert played("mazerats:gain_level", "adventurer 1").changed["adventurer 1.will"] == 1
    assert played("mazerats:gain_level", "adventurer 2").changed["adventurer 2.attack_bonus"] == 2
    assert played("mazerats:gain_level", "adventurer 7").changed == {}


def test_someone_with_no_health_has_already_lost():
    assert solved("mazerats:fight", "creature (health=0)", "creature").chance("party falls") == 1


def test_a_harmful_spell_is_resisted_on_a_danger_roll_and_ignores_armour():
    """A bandit has WIL +0 and 3 health, so only a double 1 leaves it alive."""
    odds = solved("mazerats:cast_spell", "adventurer 1", "bandit (armour=10)")
    assert [odds.chance(end) * 216 for end in ("resisted", "hurt", "killed")] == [36, 5, 175]


def test_a_slot_fills_with_a_named_spell():
    told = played("mazerats:fill_spell_slots", "adventurer 1 (spell_slots=1)", dice=[5, 1, 1, 6, 6, 3])
    assert told.outcome == 1 and "has the spell Acorn Wheelbarrow." in told.story


def test_a_caster_opens_with_its_spell_and_has_it_only_once():
    found = tenfoot.odds(
        "mazerats:adventure", "adventurer 7 (spell_slots=1, armour=20)", "bone sentry", seed=1
    )
    assert float(found.tallies["spells cast"]) == pytest.approx(0.5, abs=0.01)
    assert found.tallies["encounters won"] == 3


def test_a_recruit_is_rolled_up():
    told = played("mazerats:roll_up", "recruit", dice=[4])
    assert told.changed == {
        "recruit.attack_bonus": 1,
        "recruit.dex": 2,
        "recruit.will": 1,
        "recruit.unrolled": False,
    }
