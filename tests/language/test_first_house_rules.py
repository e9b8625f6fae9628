"""The house rules that people write first, as the manual gives them, against sums done here."""

from fractions import Fraction

import icepool
import pytest
from at_the_table import played, solved
from manual import ROOT, blocks

import tenfoot

BOOKS = {block.title: block.text for block in blocks(ROOT / "docs" / "library-bx.md") if block.title}
FIGHTER_HITS_ORC, ORC_HITS_FIGHTER = Fraction(8, 20), Fraction(6, 20)


@pytest.fixture(autouse=True)
def saved_books(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in BOOKS.items():
        (tmp_path / name).write_text(text)


def test_exploding_damage():
    # 20 or more takes two 8s and then a 4 or more.
    odds = solved("bx:attack", "fighter 1", "orc (hp=20)", books=["exploding"])
    assert odds.chance("killed") == pytest.approx(
        FIGHTER_HITS_ORC * Fraction(1, 64) * Fraction(5, 8), abs=1e-12
    )
    told = played("bx:attack", "fighter 1", "ogre", dice=[20, 8, 8, 2], books=["exploding"])
    assert told.changed == {"ogre.hp": 1}
    assert "Damage: d8 [8] [8] [2]. Ogre takes 18 damage" in told.story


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
    fumbles, stands_idle, kills = [6, 1, 1, 2], [6, 1, 2], [6, 1, 19, 8]
    told = played("crits:fight", "fighter 1", "orc", dice=[*fumbles, *stands_idle, *kills])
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
    books = [*BOOKS, grapple, "shields", "holmes", "terrain"]
    found = tenfoot.playtest(
        "bx:fight", "2 fighter 2", "2 orcs, 3 goblins (grapples)", books=books, runs=500, seed=1
    )
    assert found.chance("never ends") == 0
    assert all(found.house_rules[name.removesuffix(".rules")] > 0 for name in BOOKS)
