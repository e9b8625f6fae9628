"""The grapple of 1975."""

from at_the_table import percent, played, solved

ATTACKS = [6, 10, 18, 20, 3]
CONTEST = [4, 4, 3, 4, 4, 4]


def test_two_orcs_on_a_hero():
    odds = solved("odnd:contest", "2 orcs", "fighter 4")
    assert [percent(odds, end) for end in ("pinned", "struggling", "thrown off")] == [3.5880, 2.4884, 93.9236]


def test_the_orcs_and_the_hero():
    told = played("odnd:grapple", "5 orcs", "fighter 4", dice=ATTACKS + CONTEST)
    assert (told.outcome, told.changed) == ("thrown off", {"orc #3.stunned": 4, "orc #4.stunned": 3})
    assert "needing 15" in told.story
    assert "7 turns of stun" in told.story


def test_the_same_round_as_part_of_a_fight():
    dice = [3 + 1, 6 - 1, *ATTACKS, *CONTEST]
    told = played("odnd:fight_round", "fighter 4", "10 orcs (grapples)", dice=dice, most_grapplers=5)
    assert told.changed == {"orc #3.stunned": 4, "orc #4.stunned": 3}


def test_every_hit_die_is_a_d6():
    odds = solved("odnd:contest", "kobold", "magic-user 1")
    assert (odds.chance("pinned") * 36, odds.chance("struggling") * 36) == (15, 6)
    assert solved("odnd:contest", "kobold", "magic-user 1", half_hit_die="d3").chance("pinned") * 18 == 3


def test_a_tie_keeps_the_weapon_idle_and_a_pin_ends_the_fight():
    assert (
        played("odnd:fight", "elf 1", "orc (grapples)", dice=[1, 6, 20, 3, 3, 6, 1, 6, 1]).outcome
        == "party falls"
    )


def test_the_pinned_are_helpless():
    assert solved("odnd:attack", "orc", "fighter 4 (pinned)").chance("missed") == 0
