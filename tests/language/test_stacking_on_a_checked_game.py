"""A game that was checked before lends its rules to a stack, which comes out as if it had lent none."""

from pathlib import Path

import pytest

from tenfoot.files import LIBRARY
from tenfoot.language.layering import Stack
from tenfoot.language.loading import load_rules
from tenfoot.language.parsing import parse_book
from tenfoot.language.shelf import RECIPES, UnsavedBook, books_in

HOUSE_RULES = {
    "a new spell": "@spell\nclass itch:\n    def take_effect(self, caster, side, foes):\n        pass\n",
    "a name that gives way": "asleep: int = 3\nclass Creature:\n    paralysis: int = 2\n",
    "a rewritten rule": "@rewrites\ndef morale_holds(score):\n    return roll(d2) == 1\n",
    "a field that is now changed": (
        "class Creature:\n    blows: int = 0\n"
        "@adds\ndef missile_bonus(attacker, target):\n    attacker.blows += 1\n    return 1\n"
    ),
    "an outcome that is new": '@replaces\ndef fight():\n    return "truce"\n',
}


def assert_checked_alike(book):
    stack = Stack([book])
    lent, afresh = stack.linked(load_rules([stack.shipped_game])), stack.linked(None)
    assert [*map(repr, lent.rules.values())] == [*map(repr, afresh.rules.values())]
    assert lent.effects == afresh.effects


@pytest.mark.parametrize("book", [name for name in books_in(LIBRARY, RECIPES) if Stack([name]).shipped_game])
def test_each_shipped_house_rule(book):
    assert_checked_alike(book)


@pytest.mark.parametrize("change", HOUSE_RULES)
def test_a_house_rule_that_reaches_into_the_game(change):
    assert_checked_alike(UnsavedBook("mine", f'builds_on("bx")\n{HOUSE_RULES[change]}'))


def test_most_of_the_game_is_not_checked_again():
    game = load_rules(["bx"])
    rules = Stack(["shields"]).linked(game).rules
    assert sum(rules[key] is rule for key, rule in game.rules.items()) > len(game.rules) / 2


def test_a_copy_of_a_shipped_game_borrows_nothing():
    Path("bx.rules").write_text((LIBRARY / "bx.rules").read_text("utf-8") + "\n", "utf-8")
    assert Stack([Path("bx.rules"), "shields"]).shipped_game is None


def test_shipped_books_keep_to_the_limits_that_they_are_not_checked_for():
    for path in LIBRARY.rglob("*.rules"):
        assert parse_book(path.name, path.read_text("utf-8"))[2] == []
