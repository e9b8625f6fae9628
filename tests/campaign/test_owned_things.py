"""Things that a book says a creature can own: Wonders, and any others."""

import pytest

from tenfoot.campaign import edits
from tenfoot.errors import TenfootError


def with_a_wonder(begin, owner, **settings):
    referee = begin("rockets", **settings)
    referee.add(owner)
    referee.move(lambda campaign: edits.add_thing(campaign.state, "Wonder", "Ray", owner=1))
    return referee


def test_a_robots_wonder_obeys_the_ruling(begin):
    referee = with_a_wonder(begin, "robot")
    referee.move(lambda campaign: edits.change_rulings(campaign.state, {"robots_upgrade": "no"}))
    referee.run("upgrade", "thing rule", wonder=2)
    assert (referee.last.outcome, referee.fields(2)["sides"]) == ("not allowed", 4)


def test_taking_a_new_wonder_adds_one(begin):
    referee = with_a_wonder(begin, "inventor")
    referee.run("level_up", character=1, wonders=2)
    while waiting := referee.now.waiting:
        referee.reply(
            str(waiting.wanted.options.index("yes")) if "new Wonder" in waiting.wanted.question else ""
        )
    assert [(kept.of_class, kept.owner) for kept in referee.now.state.records.values()][1:] == [
        ("Wonder", 1)
    ] * 2


def test_an_inventor_is_asked_to_use_the_wonder_that_she_owns(begin):
    referee = with_a_wonder(begin, "inventor (wonder_sides=0)", real_dice=True)
    referee.add("wild human", "foes")
    referee.run("attack", attacker=1, target=3)
    assert referee.now.waiting.wanted.question == "Use your Wonder?"
    referee.reply()
    referee.reply("1")
    referee.reply(leave_the_rest=True)
    assert referee.fields(2)["broken"] is True


def test_a_wonder_has_a_die(begin):
    with pytest.raises(TenfootError, match="1 or more"):
        with_a_wonder(begin, "inventor").overrule(2, sides="0")


def test_any_book_can_give_creatures_things(begin, write_book):
    write_book(
        "potions",
        """builds_on("bx")
roles(deeds=[drink])
owns(Potion, badge="{doses}")

class Potion:
    doses: int = 2
    owner: Creature | None = None

def drink(potion: Potion):
    if potion.owner is not None:
        potion.doses -= 1
        heal(potion.owner, 3)
""",
    )
    referee = begin("potions")
    referee.add("fighter 4 (hp=1, max_hp=18)")
    referee.move(lambda campaign: edits.add_thing(campaign.state, "Potion", owner=1))
    referee.run("drink", "thing rule", potion=2)
    assert (referee.fields(1)["hp"], referee.fields(2)["doses"]) == (4, 1)
