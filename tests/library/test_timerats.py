"""Time Rats: turn order by intent."""

from fractions import Fraction

from at_the_table import played, solved

import tenfoot

WINS, LOSES = [6, 6, 1, 1], [1, 1, 6, 6]


def test_talkers_then_runners_then_doers_then_fighters():
    dice = [*LOSES, 1, 1, 1, 1, 1, 1, 6, 1, 1, 1, 1]
    party = "bodyguard, tinker, courier, diplomat"
    story = played("timerats:fight_round", party, "killing machine", dice=dice).story
    deeds = ["Diplomat talks", "Courier runs", "Tinker works", "Killing machine attacks", "Bodyguard attacks"]
    assert sorted(deeds, key=story.index) == deeds


def test_a_stalled_foe_does_not_attack():
    told = played("timerats:fight_round", "diplomat, tinker", "killing machine", dice=[*WINS, 1, 1])
    assert "stops to argue" in told.story
    assert "attacks" not in told.story


def test_a_runner_who_gets_clear_is_safe_and_helps_the_doers():
    dice = [6, 6, 1, 1, 4, 4, 1, 1]
    told = played("timerats:fight_round", "courier, tinker", "killing machine", dice=dice)
    assert told.changed == {"killing machine.steps_done": 1}
    assert "attacks tinker" in told.story


def test_a_plan_foils_what_weapons_cannot():
    told = played("timerats:fight", "3 tinkers", "killing machine", dice=[4, 4] * 3)
    assert told.outcome == "party wins"
    assert told.changed == {"killing machine.steps_done": 3, "killing machine.foiled": True}


def test_a_lone_talker_turns_to_doing():
    assert played("timerats:fight", "diplomat", "minute mite", dice=[4, 4]).outcome == "party wins"


def test_the_doer_acts_before_the_fighter():
    # The tinker succeeds 15 times in 36. Otherwise any hit, 21 in 36, kills.
    odds = solved("timerats:fight", "tinker (health=1)", "minute mite")
    assert odds.chance("party wins") == Fraction(15, 36) / (1 - Fraction(21, 36) * Fraction(15, 36))


def test_fighters_alone_play_plain_maze_rats():
    sides = ("adventurer 1", "bandit")
    plain, timed = solved("mazerats:fight", *sides), solved("timerats:fight", *sides)
    assert [timed.chance(outcome) for outcome in plain.weights] == [*map(plain.chance, plain.weights)]


def test_wits_do_better_than_weapons_against_the_killing_machine():
    wits, weapons = (
        tenfoot.playtest("timerats:fight", party, "killing machine", runs=2000, seed=1)
        for party in ("diplomat, courier, 2 tinkers", "4 bodyguards")
    )
    assert wits.interval("party wins")[0] > weapons.interval("party wins")[1]


def test_a_runner_has_a_head_start_by_ruling():
    assert solved("timerats:run", "courier").chance("clear") == Fraction(49, 72)
    assert solved("timerats:run", "courier", head_start=False).chance("clear") == Fraction(5, 12)


def test_the_monsters_may_lead():
    race = ("timerats:fight", "tinker (steps_to_foil=1)", "tinker (steps_to_foil=1)")
    assert played(*race, dice=[6, 6]).outcome == "party wins"
    assert played(*race, dice=[6, 6], party_leads=False).outcome == "party falls"


def test_a_plan_that_was_half_done_does_not_outlast_the_fight():
    told = played("timerats:fight", "tinker (steps_to_foil=3)", "tinker (steps_to_foil=2)", dice=[6] * 6)
    assert told.outcome == "party wins"
    assert sorted(told.changed.values()) == [True, 2]
