"""The recipes, against sums done here and dice given here."""

import re
from fractions import Fraction

import icepool
import pytest
from at_the_table import played, solved

import tenfoot
from tenfoot.bench.trials import first_question, run_where_it_mattered
from tenfoot.books.blanks import Blanks
from tenfoot.books.contents import contents_of
from tenfoot.books.present_books import what_players_read
from tenfoot.books.recipes import recipe_groups, recipe_text
from tenfoot.casting.posing import pose
from tenfoot.language.cautions import cautions_for
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import RECIPES, UnsavedBook, books_in

NAMES = [recipe.name for group in recipe_groups() for recipe in group.recipes]
FIGHTER_HITS_ORC, ORC_HITS_FIGHTER = Fraction(8, 20), Fraction(6, 20)


def test_every_recipe_is_in_one_group():
    assert sorted(NAMES) == sorted(books_in(RECIPES))
    assert {rule for group in recipe_groups() for rule in group.rules} <= load_rules(["bx"]).in_force.keys()


@pytest.mark.parametrize("name", NAMES)
def test_a_recipe_is_short_has_blanks_and_matters_in_its_own_question(name):
    text, question = recipe_text(name), first_question(name)
    blanks = Blanks(UnsavedBook("mine", text))
    assert len(text.split()) < 200
    assert blanks.rulings or blanks.tables
    assert what_players_read(contents_of(name))
    assert not cautions_for(blanks.book)
    posed = pose(question)
    if name in posed.house_books:
        assert run_where_it_mattered(posed, name, seed=1)


def test_exploding_damage():
    # 20 or more takes two 8s and then a 4 or more.
    odds = solved("bx:attack", "fighter 1", "orc (hp=20)", books=["exploding"])
    assert odds.chance("killed") == pytest.approx(
        FIGHTER_HITS_ORC * Fraction(1, 64) * Fraction(5, 8), abs=1e-12
    )
    told = played("bx:attack", "fighter 1", "ogre", dice=[20, 8, 8, 2], books=["exploding"])
    assert told.changed == {"ogre.hp": 1}
    assert "Ogre takes 1d8! [8! 8! 2] = 18 damage" in told.story


def test_each_die_explodes_by_itself_and_the_bonus_is_added_once():
    question = ("exploding:roll_damage", "orc", "orc", "2d4+1")
    exact, sampled = solved(*question), tenfoot.playtest(*question, runs=20_000, seed=1)
    expected = 2 @ icepool.d4.explode(depth=30) + 1
    for total in range(2, 20):
        assert exact.chance(total) == pytest.approx(expected.probability(total), abs=1e-12)
        assert sampled.chance(total) == pytest.approx(expected.probability(total), abs=0.01)


@pytest.mark.parametrize(("dice", "total"), [("3d1", 3), ("5", 5)])
def test_dice_that_cannot_explode_are_only_rolled(dice, total):
    assert solved("exploding:roll_damage", "orc", "orc", dice).chance(total) == 1


def test_armour_that_soaks():
    # Chain and shield stop 2, so only a 6 takes all 4 hit points, and a 1 or a 2 takes none.
    assert solved("soak:attack", "orc", "fighter 1").chance("killed") == ORC_HITS_FIGHTER / 6
    assert played("soak:attack", "orc", "fighter 1", dice=[20, 1]).changed == {}


def test_exploding_dice_are_soaked_once():
    # 10 hit points and 2 soaked take two 6s.
    odds = solved("bx:attack", "orc", "fighter 1 (hp=10)", books=["exploding", "soak"])
    assert odds.chance("killed") == pytest.approx(ORC_HITS_FIGHTER / 36, abs=1e-12)


def test_death_and_dismemberment():
    # A 4, 5 or 6 fells the fighter with 0, 1 or 2 left over. 2d6 is at most 4, 5 or 6 in 6, 10 or 15 ways.
    odds = solved("dismember:attack", "orc", "fighter 1")
    assert odds.chance("killed") == ORC_HITS_FIGHTER * Fraction(6 + 10 + 15, 6 * 36)
    assert odds.tallies["limbs lost"] == ORC_HITS_FIGHTER * Fraction(20 + 20 + 18, 6 * 36)
    assert played("dismember:fight", "fighter 1", "orc", dice=[1, 6, 20, 4, 6, 6]).outcome == "party falls"


def test_cleave_runs_on_until_a_foe_lives_or_none_is_left():
    kill = Fraction(9, 20) * Fraction(7, 8)
    odds = solved("cleave:melee_turn", "fighter 1", "3 kobolds")
    assert odds.chance("hit") == Fraction(9, 20) * Fraction(1, 8) * (1 + kill + kill**2)
    assert played("cleave:fight", "fighter 1", "2 kobolds", dice=[6, 1, 20, 8, 20, 8]).outcome == "party wins"


@pytest.mark.parametrize("rule", ["attack", "shoot"])
def test_a_critical_hit_in_melee_or_by_missile(rule):
    assert played(f"crits:{rule}", "orc", "ogre", dice=[20, 5]).changed == {"ogre.hp": 9}


def test_a_fumble_costs_the_next_turn_and_no_more():
    fumbles, stands_idle, kills = [6, 1, 1, 4, 2], [6, 1, 2], [6, 1, 19, 8]
    told = played("fumbles:fight", "fighter 1", "orc", dice=[*fumbles, *stands_idle, *kills])
    assert told.outcome == "party wins"


def test_individual_initiative():
    first, ends = Fraction(21, 36), 1 - (1 - FIGHTER_HITS_ORC) * (1 - ORC_HITS_FIGHTER)
    odds = solved("initiative:fight", "fighter 1 (hp=1)", "orc (hp=1)")
    assert (
        odds.chance("party wins") == (first + (1 - first) * (1 - ORC_HITS_FIGHTER)) * FIGHTER_HITS_ORC / ends
    )
    assert odds.tallies["rounds"] == 1 / ends


def test_individual_initiative_keeps_morale_and_the_line_of_battle():
    fled = played("initiative:fight", "fighter 1", "2 orcs", dice=[6, 1, 1, 20, 8, 6, 6])
    assert fled.outcome == "monsters flee"
    # Only one of the three orcs can reach the door, so one attack is rolled on each side.
    dice = [6, 3, 2, 1, 2, 2]
    told = played("initiative:fight_round", "fighter 1", "3 orcs", dice=dice, books=["terrain"], frontage=1)
    assert told.story.count("misses") == 2


@pytest.mark.parametrize("grapple", ["grappling", "choke", "odnd"])
def test_all_stack_with_each_other_and_with_the_library(grapple):
    stacked = ["initiative", "soak", "exploding", "dismember", "cleave", "crits", "fumbles", "shock"]
    books = [*stacked, grapple, "shields", "holmes", "terrain"]
    found = tenfoot.playtest(
        "bx:fight", "2 fighter 2", "2 orcs, 3 goblins (grapples)", books=books, runs=500, seed=1
    )
    assert found.chance("never ends") == 0
    assert all(found.house_rules[name] > 0 for name in stacked)


def test_advantage_is_the_better_of_two():
    missed = solved("advantage:attack", "fighter 1 (has_advantage)", "orc").chance("missed")
    assert missed == (1 - FIGHTER_HITS_ORC) ** 2


@pytest.mark.parametrize(("orcs", "needed"), [(1, 15), (3, 13), (9, 11)])
def test_ganging_up(orcs, needed):
    told = played("ganging-up:melee", f"{orcs} orcs", "fighter 1", dice=[2] * orcs)
    assert told.story.count(f"needing {needed}:") == orcs


def test_escalation_grows_by_the_round_for_characters_alone():
    told = played("escalation:fight", "fighter 1", "orc", dice=[6, 1, 2, 2, 6, 1, 2, 2, 6, 1, 11, 8])
    assert re.findall(r"needing (\d+)", told.story) == ["13", "15", "12", "15", "11"]


@pytest.mark.parametrize(
    ("question", "dice", "changed"),
    [
        (("full-damage:attack", "fighter 1 (strength=16)", "ogre"), [20], {"ogre.hp": 9}),
        (("crit-table:attack", "orc", "ogre"), [20, 6, 1, 2, 3], {"ogre.hp": 13, "ogre.stunned": 1}),
        (("fumbles:attack", "orc", "ogre"), [1, 6, 2], {"orc.hp": 2}),
        (("class-damage:attack", "fighter 1", "ogre"), [19, 10], {"ogre.hp": 9}),
        (("shock:attack", "fighter 1", "orc"), [2], {"orc.hp": 3}),
        (("shock:attack", "orc", "fighter 1"), [2], {}),
        (("death-save:attack", "orc", "fighter 1"), [19, 6, 12], {"fighter 1.hp": 0}),
        (("notches:attack", "fighter 1", "ogre"), [2], {"fighter 1.notches": 1}),
        (("notches:attack", "fighter 1 (notches=2)", "ogre"), [19, 8], {"ogre.hp": 13}),
        (("usage-die:shoot", "halfling 1 (shoots)", "ogre"), [2, 2], {"halfling 1.dwindled": 1}),
        (("bleeding:attack", "orc (wounding)", "ogre"), [19, 1, 2, 3], {"ogre.hp": 18, "ogre.bleeding": 3}),
        (("bleeding:round_passes", "ogre (bleeding=2)"), [], {"ogre.hp": 18, "ogre.bleeding": 1}),
        (
            ("death-throes:attack", "ogre", "orc (bursts)"),
            [19, 9, 2, 5],
            {"ogre.hp": 14, "orc.hp": 0, "orc.dead": True},
        ),
        (("power-attack:attack", "fighter 1", "ogre"), [13], {}),
        (("power-attack:attack", "fighter 1", "ogre"), [16, 1], {"ogre.hp": 15}),
        (
            ("cantrip:side_acts", "magic-user 1 (no spells)", "ogre"),
            [19, 4],
            {"ogre.hp": 15, "magic-user 1.busy": True},
        ),
        (("concentration:spoil_spell", "elf 1"), [15], {}),
        (("concentration:spoil_spell", "elf 1"), [14], {"elf 1.spoilt": True}),
        (
            ("bind-wounds:recover", "fighter 3 (hp=5, max_hp=13, fresh_wounds=2)"),
            [4],
            {"fighter 3.hp": 7, "fighter 3.fresh_wounds": 0},
        ),
        (
            ("second-wind:use_ability", "fighter 3 (hp=5, max_hp=13)", "fighter 1", "orc"),
            [6],
            {"fighter 3.hp": 11, "fighter 3.winded": True},
        ),
        (("deaths-door:round_passes", "fighter 1 (hp=1)"), [], {}),
    ],
)
def test_one_use_of_a_recipe(question, dice, changed):
    assert played(*question, dice=dice).changed == changed


def test_one_at_deaths_door_bleeds_to_death_unless_the_fight_ends():
    felled, nobody_hits = [1, 6, 19, 6, 2], [1, 6, 2, 2]
    question = ("deaths-door:fight", "fighter 1, fighter 2", "orc")
    assert "fighter 1.dead" not in played(*question, dice=[*felled, 6, 1, 19, 8], dead_at=-5).changed
    assert played(*question, dice=[*felled, *nobody_hits, 6, 1, 19, 8], dead_at=-5).changed["fighter 1.dead"]


def test_a_kicker_is_added_to_average_and_to_rolled_hit_points():
    assert solved("kicker:average_hit_points", "fighter 1").mean == 4 + 4
    assert solved("kicker:roll_hit_points", "fighter 1").mean == Fraction(9, 2) + 4
    assert solved("kicker:average_hit_points", "orc").mean == 4


def test_initiative_that_is_rolled_once_holds():
    assert played("roll-once:fight", "fighter 1", "orc", dice=[1, 6, 2, 2, 2, 19, 8]).outcome == "party wins"


def test_a_lone_monster_wavers_at_half_its_hit_points():
    told = played("wounded-morale:fight", "fighter 1", "ogre (hp=16)", dice=[6, 1, 19, 8, 6, 5])
    assert told.outcome == "monsters flee"


def test_dread_costs_a_point_for_two_losses():
    assert solved("mounting-dread:morale_bonus", "orc", "5 orcs (dead), orc").mean == -2


def test_a_roll_to_cast_fizzles_works_or_keeps_the_spell():
    question = ("roll-to-cast:take_effect", "sleep", "magic-user 1", "magic-user 2", "orc")
    assert played(*question, dice=[2, 3]).changed == {}
    kept = played(*question, dice=[5, 5, 1, 1]).changed
    assert (kept["orc.asleep"], kept["magic-user 1.spells"]) == (True, ("sleep", "sleep"))


def test_a_parry_is_four_off_the_roll():
    assert solved("parry:attack", "orc", "fighter 1 (parrying=1)").chance("missed") == Fraction(18, 20)


def test_the_dice_mechanics():
    assert solved("partial-success:attempt", 1).chance("success at a cost") == Fraction(5 + 6 + 5, 36)
    assert solved("dice-pool:test", 3, 1).chance("failure") == Fraction(2, 3) ** 3
    assert solved("roll-under:check", 12, 2).chance("success") == Fraction(1, 2)


def test_class_damage_goes_for_missiles_too():
    assert "takes d4 [3]" in played("class-damage:shoot", "magic-user 1", "orc", dice=[20, 3]).story


def test_shock_does_nothing_where_a_hit_would_do_no_damage():
    assert tenfoot.odds("shock:attack", "orc (attacks=0)", "magic-user 1 (hp=1)").chance("killed") == 0


@pytest.mark.parametrize(("blessing", "flees"), [("", True), (", blessed", False)])
def test_the_wounded_waver_at_their_morale_as_it_stands(blessing, flees):
    ogre = f"ogre (hp=1, max_hp=20, morale=8{blessing})"
    told = played("wounded-morale:test_morale", ogre, "fighter 1", dice=[4, 5])
    assert ("ogre.retreating" in told.changed) is flees
