"""A last gasp against Tunnels & Trolls spells."""

from itertools import permutations

import pytest
from at_the_table import percent, played, solved

SPELL = ("lastgasp:take_that", "creature (intelligence=15)")


def test_the_chance_of_a_kill():
    assert percent(solved(*SPELL, "creature", 1), "killed") == 62.3543


def test_there_is_no_roll_unless_the_spell_would_kill():
    assert played(*SPELL, "veteran").changed == {"veteran.con": 5}


def test_len_keeps_7_con():
    told = played("lastgasp:take_that", "wizard (level=2)", "rogue (luck=23)", 1, dice=[4, 5])
    assert told.changed == {"rogue.con": 7}


def test_a_margin_of_0_is_death_unless_ruled_otherwise():
    assert played(*SPELL, "warrior", dice=[3, 5]).outcome == "killed"
    assert played(*SPELL, "warrior", dice=[3, 5], least_con_kept=1).changed == {"warrior.con": 1}
    assert played(*SPELL, "warrior", dice=[3, 4], least_con_kept=1).outcome == "killed"


def test_it_never_heals():
    assert played(*SPELL, "rogue (con=2)", dice=[5, 6]).changed == {}


def test_it_takes_effect_in_a_fight():
    told = played("tnt:fight_round", "rogue", "wizard", dice=[2, 3, 1, 1, 1], books=["lastgasp"])
    assert told.changed["rogue.con"] == 1


@pytest.mark.parametrize("books", [*permutations(["spellsave", "lastgasp", "archery"])])
def test_stacked_in_any_order_a_kill_must_get_past_both_rolls(books):
    odds = solved("tnt:take_that", SPELL[1], "creature", 1, books=books)
    assert odds.chance("killed") == pytest.approx(0.875866 * 0.623543, abs=1e-6)
