"""Creatures that a rule musters in a campaign."""

LATE = """
builds_on("bx")

@adds
def reinforcements(party, monsters):
    return muster("orc", 2) if scene.round == 0 else []

def rumour():
    return len(muster("ogre", 3))
"""


def sides(referee):
    return {
        str(kept): kept.side for kept in referee.now.state.records.values() if kept.of_class == "Creature"
    }


def test_reinforcements_join_the_foes_and_are_kept(begin, write_book):
    write_book("late", LATE)
    referee = begin("bx", "late")
    referee.add("fighter 9")
    referee.add("orc", "foes")
    referee.fight("begin fight")
    referee.fight("fight round")
    assert sides(referee) == {"fighter 9": "party", "orc": "foes", "orc #2": "foes", "orc #3": "foes"}
    assert "The monsters are joined by 2 orcs." in referee.log() and referee.fields(4)["max_hp"] == 4
    referee.fight("fight on")
    assert referee.last.outcome and len(sides(referee)) == 4


def test_those_that_nothing_keeps_hold_of_are_not_stored(begin, write_book):
    write_book("late", LATE)
    referee = begin("bx", "late")
    referee.run("rumour")
    assert (referee.last.outcome, sides(referee)) == ("3", {})


def test_a_whole_expedition_leaves_only_the_party(begin):
    referee = begin("bx", "delve")
    referee.add("2 fighter 5")
    referee.run("expedition", party="1 2")
    assert list(sides(referee)) == ["fighter 5 #1", "fighter 5 #2"] and "Room 1" in referee.log()


def test_typed_dice_are_rolled_for_each_creature(begin):
    referee = begin("bx")
    referee.add("30 orcs (hp=1d8)", "foes")
    rolled = {(referee.fields(id)["hp"], referee.fields(id)["max_hp"]) for id in range(1, 31)}
    assert len(rolled) > 1 and rolled <= {(hp, hp) for hp in range(1, 9)}
