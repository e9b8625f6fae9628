"""A campaign outlives its rule files."""

import pytest

from tenfoot.campaign import edits
from tenfoot.campaign.sheets import sheet_of
from tenfoot.campaign.state import StoredDice
from tenfoot.errors import TenfootError

LUCK = """
builds_on("bx")

gift: int = 1

class Creature:
    luck: int = 3

def pray(creature: Creature):
    creature.luck += gift + roll(d4)
"""


@pytest.fixture
def referee(begin, write_book):
    write_book("luck", LUCK)
    referee = begin("luck", real_dice=True)
    referee.add("fighter 2 (luck=7)")
    return referee


def use(referee, *books):
    referee.move(lambda campaign: edits.change_books(campaign.state, books))


def test_a_field_and_a_ruling_are_kept_while_their_book_is_put_away(referee):
    referee.move(lambda campaign: edits.change_rulings(campaign.state, {"gift": "10"}))
    use(referee, "bx")
    referee.move(lambda campaign: edits.change_rulings(campaign.state, {"morale": "no"}))
    referee.run("wound", target=1, damage=2, source=1)
    use(referee, "luck")
    referee.run("pray", creature=1)
    referee.reply("2")
    assert (referee.fields(1)["luck"], referee.fields(1)["hp"]) == (7 + 10 + 2, 7)


def test_a_new_field_is_filled_in_as_for_a_new_creature(referee, write_book):
    write_book(
        "luck",
        LUCK.replace("luck: int = 3", "luck: int = 3\n    grit: int = 0")
        + "\n@replaces\ndef fill_in(creature):\n    usual(creature)\n    creature.grit = 5 * creature.level\n"
        + "    creature.luck = 0\n",
    )
    referee.run("wound", target=1, damage=1, source=1)
    assert (referee.fields(1)["grit"], referee.fields(1)["luck"]) == (10, 7)
    assert referee.last.changes == ("Fighter 2: hp 9 → 8",)


def test_a_value_that_no_longer_suits_its_field_is_told_of_and_not_lost(referee, write_book):
    write_book("luck", 'builds_on("bx")\n\nclass Creature:\n    luck: Dice = d6\n')
    referee.run("wound", target=1, damage=1, source=1)
    assert referee.last.notes == (
        'The "luck" of fighter 2 is 7, where the rules now want dice, so it counts as 1d6.',
    )
    referee.overrule(1, hp="3")
    assert referee.fields(1)["luck"] == 7
    referee.overrule(1, luck="d8")
    assert referee.fields(1)["luck"] == StoredDice("1d8")


def test_a_ruling_that_no_longer_suits_is_told_of(referee, write_book):
    referee.move(lambda campaign: edits.change_rulings(campaign.state, {"gift": "10"}))
    write_book("luck", 'builds_on("bx")\n\ngift: bool = False\n')
    referee.run("wound", target=1, damage=1, source=1)
    assert referee.last.notes == ('The ruling "gift" can no longer be 10, so it is no.',)


@pytest.mark.parametrize("change", [("d4", "d6"), (" + roll(d4)", ""), ("pray", "beg")])
def test_a_waiting_step_does_not_go_on_under_other_rules(referee, write_book, change):
    referee.run("pray", creature=1)
    write_book("luck", LUCK.replace(*change))
    with pytest.raises(TenfootError, match="The rules have changed"):
        referee.reply("2")
    assert referee.fields(1)["luck"] == 7


def test_without_its_book_a_campaign_can_be_overruled_but_runs_no_rule(referee, write_book):
    referee.move(lambda campaign: edits.add_thing(campaign.state, "Wonder", "Ray"))
    write_book("luck", LUCK).unlink()
    referee.overrule(1, luck="9", damage="d10")
    assert {slot.name: slot.typed for slot in sheet_of(referee.now.state, 1).slots}["damage"] == "1d10"
    assert referee.fields(1)["luck"] == 9
    # The missing book may have had its own way with Wonders, so the shipped one does not stand in.
    with pytest.raises(TenfootError, match='no book called "luck"'):
        referee.run("use", "thing rule", wonder=2)


def test_a_book_is_never_a_path(begin, tmp_path):
    (tmp_path / "elsewhere.rules").write_text(LUCK)
    with pytest.raises(TenfootError, match="no book called"):
        begin(str(tmp_path / "elsewhere.rules"))
