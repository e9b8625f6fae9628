"""Adam's grapple."""

from fractions import Fraction

import pytest
from at_the_table import percent, played, solved

WIN, TIE, LOSS = [4, 1], [2, 2], [1, 4]


@pytest.mark.parametrize(
    ("holders", "target", "chance"),
    [
        ("fighter 1", "magic-user 1", 48.5058),
        ("fighter 4", "magic-user 4", 81.7832),
        ("6 kobolds", "fighter 4", 0.5943),
    ],
)
def test_the_chance_of_a_choke(holders, target, chance):
    assert percent(solved("choke:hold", holders, target), "choked out") == chance


@pytest.mark.parametrize(
    ("grappler", "safe"),
    [
        ("elf 1", True),
        ("elf 1 (unarmed)", False),
        ("elf 1 (two_handed)", False),
        ("elf 1 (unarmed, knife)", True),
    ],
)
def test_a_free_attack_may_spoil_the_close(grappler, safe):
    assert solved("choke:close", grappler, "orc").chance(True) == Fraction(8, 20) * (
        1 if safe else Fraction(14, 20)
    )


def test_claws_count_as_a_weapon():
    assert played("choke:close", "wolf", "orc", dice=[20]).outcome is True
    assert played("choke:close", "wolf", "orc", dice=[20, 1], claws_count=False).outcome is False


def test_as_a_stunt_the_target_may_take_the_blow():
    assert played("choke:close", "elf 1", "ogre", dice=[19, 5], close_is_a_stunt=True).changed == {
        "ogre.hp": 14
    }
    assert played("choke:close", "elf 1", "ogre", dice=[20], close_is_a_stunt=True).outcome is True


def test_the_better_bonus_counts_and_no_penalty_does():
    assert (
        played("choke:contest", "orc (strength=13, dex=16)", "orc (dex=3, strength=3)", dice=[2, 4]).outcome
        == "tie"
    )


def test_a_tie_keeps_the_count_and_a_choke_lasts_d6_rounds():
    told = played("choke:hold", "orc", "elf 1", dice=[*WIN, *TIE, *WIN, *WIN, 5])
    assert (told.outcome, told.changed) == ("choked out", {"elf 1.helpless": True, "elf 1.out_cold": 6})
    assert played("choke:hold", "orc", "elf 1", dice=[*WIN, *WIN, *LOSS]).changed == {}


def test_tougher_targets_take_longer():
    assert [played("choke:wins_to_choke", f"fighter {n}").outcome for n in (1, 3, 4, 6, 7)] == [3, 3, 4, 4, 5]
    assert played("choke:wins_to_choke", "fighter 7", tougher_take_longer=False).outcome == 3


def test_the_held_may_be_dragged():
    assert solved("choke:contest", "orc", "orc", holders_drag=True).tallies["feet dragged"] == 5 * Fraction(
        28, 64
    )


def test_what_cannot_be_grappled_or_choked():
    for target in ("grey ooze", "chimera", "ogre (ungrappleable)"):
        assert played("choke:grapple", "fighter 9", target).outcome == "cannot be grappled"
    assert solved("choke:hold", "orc", "skeleton").chance("held") == Fraction(1, 2)
    assert set(solved("choke:hold", "troll", "iron living statue").weights) == {"held", "broke free"}


def test_others_pile_on_after_a_win_against_the_worse_ac_with_no_free_attack():
    dice = [15, *WIN, 11, 1, 2, 2, 1, 2, 2, 3]
    assert played("choke:grapple", "orc, orc (unarmed)", "elf 1", dice=dice).outcome == "choked out"
    assert (
        played("choke:grapple", "2 orcs", "elf 1", dice=[15, *WIN, *LOSS], piling_on=False).outcome
        == "broke free"
    )
    pooled = played("choke:grapple", "2 orcs", "elf 1", dice=[15, 15, 1, 1, 6], pile_from_start=True)
    assert pooled.outcome == "broke free"


def test_a_reversal_needs_no_close():
    reversed_, squeeze = [1, 6, 20, *LOSS], [6, 1, *WIN]
    told = played(
        "choke:fight", "elf 1 (grapples, unarmed)", "orc (grapples)", dice=[*reversed_, *squeeze * 3, 1]
    )
    assert (told.outcome, told.changed["orc.out_cold"]) == ("party wins", 1)


def test_the_choked_come_to_and_fight_on():
    choking = [6, 1, 20, *WIN, 1, 6, 1, *WIN, 1, 6, 1, *WIN, 1, 1]
    one_round_out, woken = [6, 1, 1, 1], [1, 6, 20, 6]
    dice = choking + one_round_out + woken
    told = played("choke:fight", "elf 1 (grapples, no spells)", "orc, skeleton", dice=dice, targets="first")
    assert told.story.index("Round 4") < told.story.index("Orc comes to") < told.story.index("Round 5")
    assert told.outcome == "party falls"


def test_a_held_target_strikes_only_by_ruling():
    turn = ("choke:fight_round", "fighter 1 (grapples)", "orc")
    close_and_win = [6, 1, 15, *WIN]
    assert "fighter 1.hp" not in played(*turn, dice=close_and_win).changed
    assert played(*turn, dice=[*close_and_win, 15, 3], held_may_strike=True).changed["fighter 1.hp"] == 4 - 3
