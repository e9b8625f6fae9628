"""Tunnels & Trolls: saving rolls, melee and spells."""

import pytest
from at_the_table import percent, played, solved

JAX = "warrior (weapon=4d6+3, adds=12, armour=0)"
ROLAND = "veteran (weapon=3d6+4, adds=15, armour=0)"
THEIR_DICE = [1, 1, 5, 6, 2, 2, 6]


@pytest.mark.parametrize(("attribute", "level", "chance"), [(12, 1, 49.2241), (15, 5, 0.9716)])
def test_saving_rolls(attribute, level, chance):
    assert percent(solved("tnt:saving_roll", attribute, level), "made") == chance


def test_the_chance_of_each_roll_needed():
    needs = [4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 20, 25]
    found = [percent(solved("tnt:saving_roll", 20 - need, 1, minimum_roll=4), "made", 2) for need in needs]
    assert found == [94.44, 88.89, 77.62, 66.36, 49.22, 37.65, 25.59, 19.25, 12.41, 8.99, 3.05, 0.97]


@pytest.mark.parametrize(("minimum", "one_in"), [(5, 9), (4, 18)])
def test_a_low_roll_always_fails(minimum, one_in):
    odds = solved("tnt:saving_roll", 100, 1, minimum_roll=minimum)
    assert odds.chance("missed") == pytest.approx(1 / one_in)


def test_a_margin_is_counted_from_the_target():
    told = played("tnt:saving_margin", 23, 2, dice=[4, 5])
    assert told.outcome == 7
    assert "= 9, made by 7." in told.story


def test_doubles_add_and_roll_over():
    assert played("tnt:saving_margin", 12, 1, dice=[1, 1, 3, 3, 1, 2]).outcome == 3


def test_jax_loses_to_roland_by_1():
    told = played("tnt:fight_round", JAX, ROLAND, dice=THEIR_DICE)
    assert "The party's total is 28.\nThe monsters' total is 29." in told.story
    assert told.changed == {"warrior.con": 13}


def test_jax_and_roland_each_roll_a_six_for_spite():
    told = played("tnt:fight_round", JAX, ROLAND, dice=THEIR_DICE, spite=True)
    assert told.changed == {"warrior.con": 12, "veteran.con": 19}


def test_spite_passes_through_armour():
    told = played("tnt:fight_round", "warrior (armour=20)", "orc", dice=[1, 1, 1, 6, 6, 1], spite=True)
    assert told.changed == {"warrior.con": 12}


def test_personal_adds():
    assert played("tnt:personal_adds", "creature (strength=15, dex=7, luck=9)").outcome == 3 - 2


@pytest.mark.parametrize(
    ("rating", "rulings", "count", "adds"),
    [
        (24, {}, 3, 12),
        (9, {}, 1, 5),
        (9, {"monster_dice_fall": False}, 3, 5),
        (9, {"adds_round_up": False}, 1, 4),
    ],
)
def test_a_monster_fights_by_its_rating(rating, rulings, count, adds):
    odds = solved("tnt:combat_roll", f"orc (monster_rating={rating}, max_monster_rating=24)", **rulings)
    assert (min(odds.weights), max(odds.weights)) == (count + adds, 6 * count + adds)


def test_losers_share_the_hits_and_warriors_double_their_armour():
    loss = ("tnt:share_hits", "warrior, rogue", 17, "orc")
    assert played(*loss).changed == {"warrior.con": 14 - (9 - 6), "rogue.con": 12 - (8 - 3)}
    assert played(*loss, warriors_double_armour=False).changed["warrior.con"] == 14 - (9 - 3)
    assert played(*loss, share_evenly=False).changed == {"warrior.con": 14 - (17 - 6)}


def test_equals_have_an_even_fight():
    odds = solved("tnt:fight", "creature", "creature")
    assert odds.chance("party wins") == odds.chance("party falls") == 0.5


def test_monsters_flee_only_by_ruling():
    told = played("tnt:fight", "veteran", "orc", dice=[4, 4, 4, 4, 2, 2, 2], flee_below_percent=50)
    assert told.outcome == "monsters flee"


def test_take_that_you_fiend_is_a_cliff():
    kills = [
        solved("tnt:take_that", f"creature (intelligence={score})", "creature (armour=9)", 1).chance("killed")
        for score in (10, 11, 12, 15)
    ]
    assert kills == [0, 0, 1, 1]


@pytest.mark.parametrize(("ruling", "damage"), [("double", 120), ("add", 60), ("same", 15)])
def test_higher_levels(ruling, damage):
    told = played("tnt:take_that", "wizard (wizardry=20)", "dragon", 4, higher_levels=ruling)
    assert (told.outcome, told.changed) == ("hurt", {"dragon.monster_rating": 200 - damage})


@pytest.mark.parametrize(
    ("target", "level", "outcome"),
    [
        ("creature (meteoric_iron)", 3, "no effect"),
        ("creature (meteoric_iron)", 4, "killed"),
        ("creature (wizardry=16)", 4, "no effect"),
        ("creature (wizardry=15)", 1, "killed"),
    ],
)
def test_meteoric_iron_and_wizardry(target, level, outcome):
    assert played("tnt:take_that", "wizard", target, level).outcome == outcome


@pytest.mark.parametrize(
    ("warrior_dice", "ogre_dice", "changed"),
    [
        ([1, 1, 1], [3, 3, 3], {"ogre.monster_rating": 25}),
        ([6, 6, 6], [3, 3, 3], {"ogre.monster_rating": 25 - (25 - 22)}),
        ([1, 1, 1], [6, 6, 6], {"ogre.monster_rating": 25, "wizard.con": 10 - (31 - 25) // 2}),
    ],
)
def test_the_spell_wards_off_damage_but_never_deals_it_twice(warrior_dice, ogre_dice, changed):
    told = played("tnt:fight_round", "warrior, wizard", "ogre", dice=warrior_dice + ogre_dice)
    assert told.changed == {"wizard.casts": 1, **changed}


def test_the_slain_may_be_ruled_to_strike_back():
    assert played("tnt:fight", "wizard", "goblin (monster_rating=15)").changed.get("wizard.con") is None
    told = played("tnt:fight", "wizard", "goblin (monster_rating=15)", dice=[6, 6], spells_land_first=False)
    assert told.changed["wizard.con"] == 10 - (20 - 15)


def test_hellbomb_burst_destroys_everything():
    assert played("tnt:hellbomb", "archmage", "dragon, 3 orcs, warrior (meteoric_iron)").outcome == 5
    assert played("tnt:hellbomb", "archmage", "2 orcs, orc (dead)").outcome == 2
    assert solved("tnt:fight", "archmage", "2 dragons").chance("party wins") == 1


def test_someone_with_no_con_has_already_lost():
    assert solved("tnt:fight", "creature (con=0)", "creature").chance("party falls") == 1
