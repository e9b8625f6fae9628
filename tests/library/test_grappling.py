"""Joel Priddy's grapple."""

from fractions import Fraction

import pytest
from at_the_table import percent, played, solved

import tenfoot


@pytest.mark.parametrize(
    ("kobolds", "hero", "ignored", "figures"),
    [
        ("6 kobolds", "fighter 1", 0, [11.7649, 47.7503, 0, 40.4848]),
        ("6 kobolds (knife)", "fighter 1", 0, [11.7649, 14.8902, 34.4506, 38.8943]),
        ("6 kobolds", "fighter 4", 0, [11.7649, 0.7100, 0, 87.5251]),
        ("6 kobolds (knife)", "fighter 4", 5, [0.8304, 2.3872, 1.9532, 94.8292]),
        ("9 kobolds (knife)", "fighter 4", 9, [0.8304, 2.3872, 1.9532, 94.8292]),
    ],
)
def test_the_odds_of_a_swarm(kobolds, hero, ignored, figures):
    odds = solved("grappling:grapple", kobolds, hero, armour_ignored=ignored)
    assert [percent(odds, outcome) for outcome in ("missed", "pinned", "killed", "broke free")] == figures


def test_the_flat_part_counts_and_con_does_not():
    contest = ("grappling:contest", "hobgoblin", "fighter 1 (con=18)")
    assert played(*contest, dice=[4, 4]).outcome == "pinned"
    assert played(*contest, dice=[4, 4], flat_part_counts=False).outcome == "struggling"
    assert played(*contest, dice=[4, 4], con_counts=True).outcome == "broke free"


@pytest.mark.parametrize(
    ("deed", "told"), [("disarm", "is disarmed"), ("tie up", "is tied up"), ("push", "at 10 feet a round")]
)
def test_what_is_done_with_the_pinned(deed, told):
    assert told in played("grappling:contest", "orc", "fighter 1", dice=[8, 1], once_pinned=deed).story


def test_both_may_let_go_on_a_tie():
    assert (
        played("grappling:grapple", "orc", "elf 1", dice=[20, 3, 3], let_go_on_a_tie=True).outcome == "let go"
    )


def test_one_save_for_all_the_knives_unless_ruled_otherwise():
    contest = ("grappling:contest", "2 kobolds (knife)", "fighter 2")
    assert played(*contest, dice=[4, 4, 1, 1, 12, 3]).changed["fighter 2.hp"] == 6
    assert played(*contest, dice=[4, 4, 1, 1, 12, 3, 11], save_for_each_knife=True).changed["fighter 2.dead"]
    assert played(*contest, dice=[4, 4, 1, 1], spare_the_pinned=True).changed == {"fighter 2.pinned": True}


def test_the_death_save_against_a_plain_stab():
    # Eleven saves in twenty fail, and a d4 kills one in four of the rest.
    odds = solved("grappling:go_for_the_kill", "kobold (knife)", "fighter 1")
    assert odds.chance("killed") == Fraction(11, 20) + Fraction(9, 80)


def test_a_tie_wounds_one_of_each_side():
    told = played("grappling:contest", "2 orcs (knife)", "wolf", dice=[3, 3, 2, 2, 4, 1])
    assert told.changed == {"wolf.hp": 7, "orc #1.hp": 3}


def test_an_armed_defender_wounds_each_holder_it_throws_off():
    told = played("grappling:contest", "2 orcs", "fighter 1 (knife)", dice=[1, 1, 8, 1, 3])
    assert told.changed == {"orc #1.hp": 3, "orc #1.stunned": 1, "orc #2.hp": 1, "orc #2.stunned": 1}


def test_in_a_fight_a_tie_takes_a_round_and_the_thrown_lose_one():
    tie, thrown, free_blow = [1, 6, 20, 3, 3], [6, 1, 2, 5], [1, 6, 20, 8]
    told = played("grappling:fight", "fighter 1", "orc (grapples)", dice=tie + thrown + free_blow)
    assert told.outcome == "party wins"


def test_a_pin_wins_a_duel_but_ends_with_its_holder():
    assert (
        played("grappling:fight", "elf 1", "orc (grapples)", dice=[1, 6, 20, 8, 1]).outcome == "party falls"
    )
    rescued = played("grappling:fight", "elf 1, dwarf 1", "orc (grapples)", dice=[1, 6, 20, 8, 1, 20, 8])
    assert (rescued.outcome, rescued.changed.get("elf 1.pinned")) == ("party wins", None)


def test_a_pin_on_each_side_does_not_stall_the_fight():
    dice = [6, 1, 20, 1, 8, 1, 20, 8, 1]
    told = played("grappling:fight_round", "elf 1, dwarf 1 (grapples)", "2 skeletons (grapples)", dice=dice)
    assert told.changed["elf 1.helpless"] and told.changed["skeleton #1.helpless"]


def test_kobolds_do_better_by_stabbing_a_hero():
    def falls(kobolds):
        return tenfoot.playtest("grappling:fight", "fighter 4", kobolds, runs=20_000, seed=1).interval(
            "party falls"
        )

    assert falls("6 kobolds")[0] > 3 * falls("6 kobolds (knife, grapples)")[1]


@pytest.mark.parametrize(("book", "by_default"), [("grappling", True), ("odnd", False), ("choke", True)])
def test_a_grappler_with_no_room_strikes_or_waits(book, by_default):
    def second_orc_strikes(strikes, **rulings):
        crowd = (f"{book}:melee", "2 orcs (grapples)", "fighter 4")
        told = played(*crowd, dice=[15, 15, 3] if strikes else [15], most_grapplers=1, **rulings)
        return told.changed.get("fighter 4.hp") == 18 - 3

    assert second_orc_strikes(by_default) == by_default
    assert second_orc_strikes(not by_default, extras_strike=not by_default) != by_default
