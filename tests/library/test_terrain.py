"""Doorways, trapdoors, cover and footing."""

from fractions import Fraction

import pytest
from at_the_table import played, solved

import tenfoot


@pytest.mark.parametrize(
    ("rulings", "blows"), [({"frontage": 2}, 4), ({"frontage": 1, "party_frontage": 3}, 4), ({}, 9)]
)
def test_only_the_front_ranks_fight(rulings, blows):
    told = tenfoot.play("terrain:fight", "4 fighter 9", "5 trolls (attacks=d2)", rulings=rulings, seed=1)
    assert "\n".join(told.log).partition("Round 2.")[0].count("To hit") == blows


def test_the_back_rank_shoots():
    told = played(
        "terrain:fight", "dwarf 1, elf 1 (shoots, no spells)", "orc", dice=[6, 1, 13, 6], frontage=1
    )
    assert (told.outcome, "Elf 1 shoots" in told.story) == ("party wins", True)


def test_a_doorway_against_hundreds():
    def kills(frontage):
        fight = ("terrain:fight", "4 fighter 9", "300 skeletons")
        test = tenfoot.playtest(*fight, rulings={"frontage": frontage}, runs=100, seed=1)
        assert test.chance("never ends") == 0
        return test.tallies["monster deaths"]

    assert kills(2) > 10 * kills(0)


@pytest.mark.parametrize("trapdoors", [1, 3])
def test_each_trapdoor_lets_one_through_a_round(trapdoors):
    told = tenfoot.play("terrain:fight", "fighter 9", "9 skeletons", rulings={"trapdoors": trapdoors}, seed=1)
    first_round = "\n".join(told.log).partition("Round 2.")[0]
    assert (first_round.count("climbs out"), first_round.count("To hit")) == (trapdoors, 1)


def test_a_mage_picks_minions_off_at_a_trapdoor():
    fight = ("terrain:fight", "magic-user 1 (at_will, spell_targets=9)", "3 zombies (minion)")
    told = played(*fight, dice=[1, 6, 1, 15] * 3, books=["minions"], trapdoors=1)
    assert (told.outcome, "magic-user 1.hp" in told.changed) == ("party wins", False)


def test_what_spoils_the_trapdoor():
    def wins(mage="magic-user 5 (at_will)", zombies="6 zombies (minion)", trapdoors=1):
        settings = {"books": ["minions"], "rulings": {"trapdoors": trapdoors}, "runs": 3000, "seed": 1}
        return tenfoot.playtest("terrain:fight", mage, zombies, **settings).interval("party wins")

    worse = [
        wins(trapdoors=3),
        wins(zombies="4 zombies (minion), 2 zombies"),
        wins(mage="magic-user 5 (casts=2)"),
    ]
    assert max(high for _, high in worse) < wins()[0]


@pytest.mark.parametrize(
    ("attacker", "target", "rulings", "shot", "blow"),
    [
        ("elf 1", "orc (cover=3)", {}, 5, 8),
        ("elf 1", "orc (total_cover)", {}, 0, 8),
        ("elf 1 (high_ground)", "orc", {}, 9, 9),
        ("elf 1 (high_ground)", "orc (high_ground)", {}, 8, 8),
        ("elf 1", "orc", {"ground": "rubble"}, 4, 7),
        ("elf 1 (sure_footed)", "orc", {"ground": "rubble"}, 8, 8),
        ("elf 1", "orc", {"rain": True}, 4, 8),
        ("elf 1", "orc", {"ground": "soil"}, 8, 8),
        ("elf 1", "orc", {"ground": "soil", "rain": True}, 8, 7),
    ],
)
def test_hits_in_twenty(attacker, target, rulings, shot, blow):
    assert 20 * solved("terrain:shoot", attacker, target, **rulings).chance(True) == shot
    assert 20 * solved("terrain:attack", attacker, target, **rulings).chance("missed") == 20 - blow


def test_a_slip_loses_the_attack():
    assert solved("terrain:keeps_footing", "orc", rain=True).chance(False) == Fraction(1, 6)
    assert (
        played("terrain:fight", "elf 1 (no spells)", "orc", dice=[6, 1, 1, 2, 20, 6], rain=True).outcome
        == "party falls"
    )


def test_mud_slows_the_approach():
    assert played("terrain:rounds_to_meet", rounds_apart=2, ground="soil", rain=True).outcome == 4


def test_the_penalty_for_unsteady_aim_is_a_ruling():
    shot = ("terrain:missile_bonus", "orc", "orc")
    assert played(*shot, ground="rubble").outcome == -4
    assert played(*shot, ground="rubble", unsteady_aim_penalty=1).outcome == -1


def test_monsters_that_flee_are_below_a_trapdoor_no_longer():
    told = played("terrain:fight", "fighter 1", "3 orcs (morale=2)", dice=[1, 6, 1], trapdoors=1)
    assert told.outcome == "monsters flee"
    assert not [field for field in told.changed if field.endswith(".below")]
