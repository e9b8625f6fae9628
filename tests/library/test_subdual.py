"""The flat of the blade."""

from fractions import Fraction

from at_the_table import played, solved


def test_the_odds_of_one_blow():
    assert solved("subdual:subdue", "fighter 1", "orc").chance("subdued") == Fraction(8, 20) * Fraction(5, 8)


def test_bruises_are_counted_apart():
    assert played("subdual:subdue", "elf 1", "ogre", dice=[20, 5]).changed == {"ogre.bruises": 5}


def test_wounds_and_bruises_add_up_unless_ruled_otherwise():
    stab = ("subdual:attack", "elf 1", "orc (bruises=2)")
    assert played(*stab, dice=[20, 2]).changed == {"orc.hp": 2, "orc.helpless": True}
    assert played(*stab, dice=[20, 2], wounds_count=False).changed == {"orc.hp": 2}


def test_a_flag_says_who_can_be_subdued():
    for target in ("skeleton", "wolf", "orc (subduable=no)"):
        assert played("subdual:subdue", "elf 1", target).outcome == "cannot be subdued"
    assert played("subdual:subdue", "elf 1", "wolf (subduable)", dice=[20, 1]).outcome == "bruised"


def test_a_duel_is_won_as_often_but_nobody_is_killed():
    by_the_book, gently = (
        solved("bx:fight", "elf 1 (no spells)", "orc"),
        solved("subdual:fight", "elf 1 (subdues, no spells)", "orc"),
    )
    assert gently.chance("party wins") == by_the_book.chance("party wins") == gently.tallies["subdued"]
    assert gently.tallies["monster deaths"] == 0


def test_missiles_cannot_be_pulled():
    assert played("subdual:shoot", "elf 1 (subdues)", "orc", dice=[20, 6]).changed["orc.dead"]


def test_the_subdued_come_round_when_their_side_wins():
    party = "elf 1 (no spells, hp=1), fighter 1"
    told = played("subdual:fight", party, "orc (subdues)", dice=[1, 6, 20, 3, 20, 8])
    assert "Elf 1 falls unconscious." in told.story
    assert (told.outcome, "elf 1.helpless" in told.changed) == ("party wins", False)
