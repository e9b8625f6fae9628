"""Nothing of one fight is left to spoil the next, and players may choose for themselves."""

import pytest

from tenfoot.campaign import edits
from tenfoot.campaign.state import Reference


def foes(referee):
    return [str(kept) for kept in referee.now.state.records.values() if kept.side == "foes"]


def pinning(begin, holder, held, side="party"):
    """The first pins the second with Run a rule."""
    referee = begin("bx", "grappling", real_dice=True, asks=False)
    referee.add(holder, side)
    referee.add(held, "foes" if side == "party" else "party")
    referee.run("grapple", grapplers=1, defender=2)
    referee.reply("20")
    while waiting := referee.now.waiting:
        referee.reply("6" if waiting.wanted.dice.startswith("8") else "1")
    assert (referee.fields(2)["pinned"], referee.fields(2)["holders"]) == (True, (Reference(1),))
    return referee


def test_a_holder_is_free_once_the_one_he_pinned_is_cleared_away(begin):
    referee = pinning(begin, "fighter 8 (grapples)", "kobold")
    referee.move(lambda campaign: edits.remove(campaign.state, [2]))
    assert referee.fields(1)["holding"] is False


@pytest.mark.parametrize("how", ["removed", "killed", "overruled"])
def test_a_pin_ends_with_its_holder(begin, how):
    referee = pinning(begin, "fighter 8 (grapples)", "fighter 1", side="foes")
    if how == "removed":
        referee.move(lambda campaign: edits.remove(campaign.state, [1]))
    elif how == "killed":
        referee.run("injure", victim=1, damage=100)
    else:
        referee.overrule(1, dead="yes")
    referee.add("orc", "foes")
    referee.fight("begin fight")
    assert (referee.fields(2)["pinned"], referee.now.state.setup.rounds) == (False, 0)


def test_those_who_fled_are_no_part_of_the_next_fight(begin):
    referee = begin("bx", asks=False)
    referee.add("fighter 9")
    referee.add("6 goblins (morale=2)", "foes")
    referee.fight("begin fight")
    referee.fight("fight on")
    assert referee.last.outcome == "monsters flee"
    referee.add("2 orcs", "foes")
    referee.fight("begin fight")
    assert foes(referee) == ["orc #1", "orc #2"]


def test_rolled_hit_points_are_rolled_once_and_heal_nobody(begin):
    referee = begin("bx", asks=False)
    referee.move(lambda campaign: edits.change_rulings(campaign.state, {"roll_hp": "yes"}))
    referee.add("fighter 9")
    referee.add("ogre", "foes")
    referee.fight("begin fight")
    most = referee.fields(1)["max_hp"]
    referee.move(lambda campaign: edits.call_off_fight(campaign.state))
    referee.run("injure", victim=1, damage=3)
    referee.fight("begin fight", seed=2)
    assert (referee.fields(1)["hp"], referee.fields(1)["max_hp"]) == (most - 3, most)


def test_a_waiting_round_shows_the_hit_points_of_its_story(begin):
    referee = begin("bx", real_dice=True)
    referee.add("fighter 4")
    referee.add("ogre", "foes")
    referee.fight("begin fight")
    referee.fight("fight round")
    referee.reply("6 1 20 8")
    assert (referee.now.as_shown.records[2].fields["hp"], referee.fields(2)["hp"]) == (11, 19)


def test_a_player_chooses_the_action_the_spell_and_its_target(begin):
    referee = begin("bx", real_dice=True, orders=True)
    referee.add("magic-user 2 (spells=sleep/magic missile)")
    referee.add("orc, ogre", "foes")
    referee.fight("begin fight")
    referee.fight("fight round")
    referee.reply("6 1")
    for wanted in ("cast a spell", "magic missile", "ogre"):
        referee.reply(str(referee.now.waiting.wanted.options.index(wanted)))
    referee.reply("4")
    shown = referee.now.as_shown.records
    assert (shown[3].fields["hp"], shown[1].fields["spells"]) == (19 - 5, ("sleep",))
