"""Steps on the shipped books. Real dice make every expected value a matter of reading the rule."""

import pytest
from markdown_it import MarkdownIt

from tenfoot.campaign import edits, playing
from tenfoot.campaign.game import open_game
from tenfoot.campaign.sheets import sheet_of
from tenfoot.campaign.state import SCENE, Marked, Reference, StoredDice
from tenfoot.errors import TenfootError

FIGHTER, FOE = 1, 2
SPIN = """
class Creature:
    hp: int = 1

def spin(c: Creature):
    c.hp = 5
    while c.hp > 0:
        say("Round we go.")
"""


@pytest.fixture
def duel(begin):
    referee = begin("bx", real_dice=True)
    referee.add("fighter 4", name="Brannoc")
    referee.add("ogre", "foes")
    return referee


def test_real_dice_are_asked_for_and_nothing_changes_until_the_step_ends(duel):
    duel.run("attack", attacker=FIGHTER, target=FOE)
    assert duel.now.waiting.wanted.sides == 20
    duel.reply("20")
    assert (duel.now.waiting.wanted.sides, duel.now.head, duel.fields(FOE)["hp"]) == (8, 3, 19)
    duel.reply("7")
    assert (duel.now.waiting, duel.fields(FOE)["hp"], duel.last.outcome) == (None, 12, "hit")
    assert duel.last.changes == ("Ogre: hp 19 → 12",)
    assert Marked("20", "bold") in duel.last.story[0]


@pytest.mark.parametrize(
    ("typed", "message"),
    [("21", "A d20 shows 1 to 20, not 21"), ("12-", "each die's face"), ("20 3 4", "1 more"), ("20 9", "d8")],
)
def test_bad_faces_are_refused_and_the_step_still_waits(duel, typed, message):
    duel.run("attack", attacker=FIGHTER, target=FOE)
    before = duel.now
    with pytest.raises(TenfootError, match=message):
        duel.reply(typed)
    assert duel.now == before


def test_a_reply_can_be_taken_back(duel):
    duel.run("attack", attacker=FIGHTER, target=FOE)
    first = duel.now.waiting
    duel.reply("20")
    duel.move(playing.take_back)
    assert duel.now.waiting == first
    duel.reply("1")
    assert duel.last.outcome == "missed"


def test_rolling_for_the_referee_covers_one_handful(begin):
    referee = begin("grappling", real_dice=True)
    referee.add("fighter 4")
    referee.add("3 kobolds", "foes")
    referee.run("contest", holders="2 3 4", defender=FIGHTER)
    referee.reply("2")
    assert (referee.now.waiting.wanted.dice, referee.now.waiting.wanted.thrown) == ("3d4", (2,))
    referee.reply()
    assert (referee.now.waiting.wanted.dice, len(referee.now.waiting.tape)) == ("4d8", 3)
    referee.reply(leave_the_rest=True)
    assert referee.now.waiting is None


@pytest.mark.parametrize(("answer", "hp", "shield"), [("1", 18, False), ("0", 15, True), ("", 15, True)])
def test_decisions_are_put_to_the_referee(begin, answer, hp, shield):
    referee = begin("shields")
    referee.add("fighter 4, ogre")
    referee.run("wound", target=FIGHTER, damage=3, source=FOE)
    assert referee.now.waiting.wanted.options == ("no", "yes")
    referee.reply(answer)
    assert (referee.fields(FIGHTER)["hp"], referee.fields(FIGHTER)["shield"]) == (hp, shield)


def test_a_fight_goes_round_by_round(duel):
    duel.fight("begin fight")
    duel.fight("fight round")
    assert duel.now.waiting.wanted.label == "party"
    duel.reply("6 1")
    assert duel.now.waiting.wanted.rule == "attack roll: Brannoc; ogre"
    duel.reply("20 8 1")
    assert (duel.last.title, duel.fields(FOE)["hp"], duel.fields(SCENE)["round"]) == ("Round 1", 11, 1)
    duel.overrule(FOE, hp="2")
    duel.fight("fight round")
    duel.reply("6 1 20 2")
    assert (duel.last.title, duel.last.outcome, duel.fields(FOE)["dead"]) == ("Round 2", "party wins", True)
    assert duel.now.state.setup.rounds is None
    assert SCENE not in duel.now.state.records


def test_the_dead_of_one_fight_stay_out_of_the_next(duel):
    duel.overrule(FOE, dead="yes")
    with pytest.raises(TenfootError, match="A fight needs"):
        duel.fight("begin fight")
    duel.add("2 goblins", "foes")
    duel.fight("begin fight")
    assert duel.last.title == "A fight begins: Brannoc against 2 goblins"
    assert duel.now.state.records[FOE].side == "aside"


@pytest.mark.parametrize(
    "book", ["bx", "grappling", "choke", "mazerats", "timerats", "rockets", "odd", "tnt"]
)
def test_every_game_can_be_fought_to_its_end(begin, book):
    referee = begin(book, asks=False)
    yardstick = open_game(referee.now.state.setup).program.game.yardstick
    referee.add(f"3 {yardstick}")
    referee.add(yardstick, "foes")
    referee.fight("begin fight")
    referee.fight("fight on")
    assert referee.last.outcome in ("party wins", "party falls", "monsters flee")
    assert all(sheet_of(referee.now.state, id).gauges for id in (1, 2, 3))


def test_a_choke_count_is_kept_from_step_to_step(begin):
    referee = begin("choke", real_dice=True, asks=False)
    referee.add("fighter 1, magic-user 1")
    for wins in (1, 2):
        referee.run("contest", holders=FIGHTER, target=FOE)
        referee.reply("8 1")
        assert ("rolls_lost", wins) in [(g.name, g.value) for g in sheet_of(referee.now.state, FOE).gauges]
    referee.run("contest", holders=FIGHTER, target=FOE)
    referee.reply("8 1 4")
    assert (referee.last.outcome, referee.fields(FOE)["out_cold"]) == ("choked out", 1 + 4)


def test_a_hold_can_be_overruled_and_does_not_outlast_its_holder(begin):
    referee = begin("grappling")
    referee.add("fighter 4, 2 kobolds")
    referee.overrule(FIGHTER, holders="3 2")
    assert referee.fields(FIGHTER)["holders"] == (Reference(3), Reference(2))
    referee.move(lambda campaign: edits.remove(campaign.state, [3]))
    referee.add("ogre")
    assert referee.fields(FIGHTER)["holders"] == (Reference(2),)
    with pytest.raises(TenfootError, match="among the campaign's"):
        referee.overrule(FIGHTER, holders="9")


def test_overruling_reads_each_field_by_its_type(duel):
    duel.overrule(FOE, damage="2d6+1", attacks="d4/d4", save_class="Elf", save_level="", ac="-2")
    assert [duel.fields(FOE)[name] for name in ("damage", "attacks", "save_class", "save_level", "ac")] == [
        StoredDice("2d6+1"),
        (StoredDice("1d4"), StoredDice("1d4")),
        "elf",
        None,
        -2,
    ]
    before = duel.now
    with pytest.raises(TenfootError, match='"hp" should be a whole number'):
        duel.overrule(FOE, ac="5", hp="lots")
    duel.overrule(FOE, hp="19")
    assert duel.now == before


def test_newcomers_are_numbered_after_their_namesakes(begin):
    referee = begin("bx")
    referee.add("2 orcs, ogre", "foes")
    referee.add("orc, 2d1+1 goblins (attacks=d4/d6)", "foes")
    assert list(map(str, referee.now.state.records.values())) == [
        *("orc #1", "orc #2", "ogre", "orc #3"),
        *("goblin #1", "goblin #2", "goblin #3"),
    ]
    with pytest.raises(TenfootError, match="at most 500"):
        referee.add("494 orcs")


def test_kept_stat_blocks_can_be_added_though_another_file_is_unreadable(begin, home):
    referee = begin("bx")
    (home / "monsters").mkdir()
    (home / "monsters" / "broken.txt").write_text("nothing here")
    (home / "monsters" / "mine.txt").write_text("Bog hag: AC 4, HD 5, hp 23, Att 1d8, ML 9")
    referee.add("2 bog hags", "foes")
    assert (referee.fields(2)["hp"], referee.fields(2)["ac"]) == (23, 4)


def test_rulings_are_kept_used_and_told(begin):
    referee = begin("grappling", real_dice=True)
    referee.add("fighter 1, kobold")
    referee.move(
        lambda campaign: edits.change_rulings(campaign.state, {"armour_ignored": "5", "morale": "yes"})
    )
    assert referee.now.state.setup.rulings == {"armour_ignored": "5"}
    referee.run("take_hold", grapplers=FOE, defender=FIGHTER)
    referee.reply("10")
    assert (referee.last.outcome, referee.last.notes) == ("kobold", ("Rulings: armour ignored 5",))


@pytest.mark.parametrize("book", ["rockets", "bx"])
def test_a_wonder_wears_out_and_is_repaired(begin, book):
    referee = begin(book, real_dice=True)
    referee.add("creature")
    owner = referee.now.state.records[1]
    referee.move(lambda campaign: edits.add_thing(campaign.state, "Wonder", note="Hums.", owner=1))
    wonder = referee.now.state.records[2]
    assert (wonder.note, wonder.fields["sides"], len(wonder.name.split()) >= 3) == ("Hums.", 4, True)
    referee.run("upgrade", "thing rule", wonder=2)
    for face, sides, broken in (("3", 6, False), ("2", 4, False), ("1", 4, True)):
        referee.run("use", "thing rule", wonder=2)
        referee.reply(face)
        assert (referee.fields(2)["sides"], referee.fields(2)["broken"]) == (sides, broken)
    referee.run("repair", "thing rule", wonder=2)
    assert (referee.fields(2)["sides"], referee.fields(2)["broken"]) == (6, False)
    assert referee.now.state.records[1] == owner


def test_a_rule_that_never_ends_changes_nothing(begin, write_book):
    write_book("spin", SPIN)
    referee = begin("spin")
    referee.add("creature")
    with pytest.raises(TenfootError, match="still going after 2,000,100 steps, so nothing was changed"):
        referee.run("spin", c=1)
    assert referee.fields(1)["hp"] == 1


def test_names_stay_text_in_the_copied_log(begin):
    referee = begin("bx", real_dice=True)
    name = "[b]*Bob*[/b] <i>"
    referee.add("fighter 1", name=name)
    referee.run("save", creature=FIGHTER, against="death")
    referee.reply("12")
    assert f"{name} saves against death: d20 [12], needing 12." in referee.log("text")
    shown = "[b]*Bob*[/b] &lt;i&gt; saves against death: d20 [<strong>12</strong>], needing 12."
    assert shown in MarkdownIt().render(referee.log("markdown"))
    assert "[\u200bb]*Bob*[\u200b/b] <i> saves against death: d20 [[b]12[/b]]" in referee.log("bbcode")


def test_a_new_level_on_a_sheet_brings_what_follows_and_keeps_what_was_rolled(begin):
    referee = begin("bx")
    referee.add("elf 3 (hp=15, thac0=18)")
    referee.overrule(FIGHTER, level="4")
    fields = referee.fields(FIGHTER)
    assert [fields[name] for name in ("hp", "max_hp", "thac0", "save_death")] == [19, 19, 16, 10]
    assert list(fields["spells"]) == ["sleep", "magic missile", "web", "mirror image"]
