"""What a referee does when nobody is fighting. Dice are real, so that the book says what must follow."""

import pytest
from folders import keep

from tenfoot.campaign import edits, playing, store
from tenfoot.campaign.deeds import at_the_table, deeds_of
from tenfoot.campaign.game import open_game
from tenfoot.campaign.rolls import tables_to_roll
from tenfoot.errors import TenfootError


@pytest.fixture
def referee(begin):
    referee = begin("bx", "delve", real_dice=True)
    referee.add("fighter 4", name="Brannoc")
    referee.add("cleric 2", name="Dee")
    return referee


def lasting(referee):
    return referee.now.state.setup.lasting


def test_dice_that_name_creatures_offer_them(referee):
    referee.run("2d4+1 goblins", "dice")
    referee.reply("3 4")
    assert (referee.last.outcome, referee.last.named) == ("8 goblins", "8 goblins")


def test_a_kept_table_is_rolled_with_the_dice_in_its_row(referee, home):
    keep(home, {"tables/crypt.md": "| d4 | Met |\n|-|-|\n| 1-3 | Dust |\n| 4 | 1d6 ghouls, feeding |\n"})
    [key] = [each.key for each in tables_to_roll(None) if each.key.startswith("crypt")]
    referee.run(key, "table")
    referee.reply("4 2")
    assert (referee.last.outcome, referee.last.named) == ("2 ghouls, feeding", "2 ghouls")


def test_every_table_on_offer_can_be_rolled(begin):
    referee = begin("bx", "delve")
    for table in tables_to_roll(open_game(referee.now.state.setup)):
        referee.run(table.key, "table")
        assert referee.last.story or referee.last.outcome


def test_healing_stops_at_the_maximum_and_no_hit_points_is_death(referee):
    referee.run("injure", victim=1, damage="2d6")
    referee.reply("1 2")
    assert referee.fields(1)["hp"] == 15
    referee.run("mend", patient=1, healing=5)
    assert referee.fields(1)["hp"] == 18
    referee.run("injure", victim=1, damage=18)
    assert referee.fields(1)["dead"] is True
    with pytest.raises(TenfootError, match="Brannoc is dead"):
        referee.run("attack", attacker=1, target=2)
    assert deeds_of(referee.now.state.records[1], referee.now.state, open_game(referee.now.state.setup)) == []


def test_a_spell_is_used_and_comes_back_with_rest(referee):
    referee.run("injure", victim=1, damage=10)
    referee.run("spend_spell", caster=2, party="1 2")
    while referee.now.waiting:
        referee.reply("2" if hasattr(referee.now.waiting.wanted, "sides") else "")
    assert (referee.fields(1)["hp"], referee.fields(2)["spells"]) == (8 + 2 + 1, ())
    referee.run("rest", party="1 2")
    referee.reply("3")
    assert (referee.fields(1)["hp"], referee.fields(2)["spells"]) == (14, ("cure light wounds",))


def test_a_level_brings_a_hit_die_and_what_the_tables_say(referee):
    referee.add("fighter 3")
    before = referee.fields(3)["max_hp"]
    referee.run("gain_level", character=3)
    referee.reply("7")
    assert [referee.fields(3)[name] for name in ("level", "max_hp", "thac0", "save_death")] == [
        4,
        before + 7,
        17,
        10,
    ]


def test_turns_burn_the_torch_and_bring_wanderers_every_other_one(referee):
    referee.run("dungeon_turn", party="1 2")
    assert (referee.now.waiting, lasting(referee)["turn"], lasting(referee)["light"]) == (None, 1, 5)
    referee.run("dungeon_turn", party="1 2")
    referee.reply("1")
    referee.reply(leave_the_rest=True)
    met = [referee.now.state.records[id] for id in referee.last.newcomers]
    assert ({kept.side for kept in met}, lasting(referee)["light"]) == ({"aside"}, 4)


def test_treasure_and_monsters_become_experience_in_town(begin):
    referee = begin("bx", "delve", asks=False)
    referee.add("2 fighter 1 (hp=500, morale=12)")
    referee.add("2 skeletons", "foes")
    referee.fight("begin fight")
    referee.fight("fight on")
    referee.run("take_treasure", party="1 2", gold_pieces=4000)
    referee.run("return_to_town", party="1 2")
    # A skeleton is worth 10.
    assert (referee.fields(1)["experience"], referee.fields(1)["purse"]) == (2010, 2000)
    assert "has the experience for level 2" in referee.log()


def test_what_a_referee_does_most_comes_first(referee):
    names = [rule.name for rule in at_the_table(open_game(referee.now.state.setup))]
    assert names[:2] == ["save", "attack"]
    assert not {"is_down", "judge_attack"} & set(names)


def test_the_reply_that_ended_a_step_can_be_taken_back_alone(referee):
    referee.run("injure", victim=1, damage="3d6")
    for face in "126":
        referee.reply(face)
    now = referee.now
    waiting = playing.reopened(store.as_it_was(now, now.head - 1), referee.last)
    referee.move(lambda campaign: store.GoTo(now.head - 1, waiting))
    referee.reply("3")
    assert referee.fields(1)["hp"] == 18 - 1 - 2 - 3


@pytest.mark.parametrize("called", ["Ann, Bob, Cy", "Ann, Bob and Cy", "Ann; Bob; Cy"])
def test_several_names_go_one_to_each(referee, called):
    referee.add("3 fighter 1", name=called)
    assert referee.last.title == "Now in the party: Ann, Bob and Cy"
    with pytest.raises(TenfootError, match="3 names for 2 creatures"):
        referee.add("2 fighter 1", name=called)


def test_a_count_may_be_multiplied_dice(referee):
    referee.add("2d6x10 orcs", "foes")
    assert len(referee.now.state.records) - 2 in range(20, 121, 10)


def test_the_log_says_changes_in_words(begin):
    referee = begin("bx", "grappling")
    referee.add("orc")
    referee.overrule(1, dead="yes")
    referee.overrule(1, dead="no")
    referee.move(lambda campaign: edits.change_rulings(campaign.state, {"armour_ignored": "2"}))
    assert "no longer dead" in referee.log()
    assert "Armour ignored: 0 → 2" in referee.log()
