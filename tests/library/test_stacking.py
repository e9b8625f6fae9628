"""The house rules over B/X, laid on one another."""

from itertools import combinations, permutations

import pytest
from at_the_table import solved

import tenfoot
from tenfoot.books.contents import contents_of
from tenfoot.casting.posing import pose
from tenfoot.stories.playing import play

GRAPPLES = ["grappling", "odnd", "choke"]
# Each book's flags for the party and the monsters, and the rulings that bring it into play.
IN_USE = {
    **dict.fromkeys(GRAPPLES, ("grapples", "grapples", {})),
    "holmes": ("heavy", "knife", {}),
    "subdual": ("subdues", "subdues", {}),
    "maneuvers": ("maneuver=trip", "maneuver=push back", {}),
    "minions": ("minion=no", "minion", {}),
    "terrain": ("high_ground", "cover=2", {"frontage": 2, "trapdoors": 2, "ground": "rubble"}),
    "shields": ("splinters", "shield", {}),
}
OTHERS = [book for book in IN_USE if book not in GRAPPLES]


def fight(books):
    party, monsters, rulings = zip(*(IN_USE[book] for book in sorted(books)), strict=True)
    sides = f"fighter 2 ({', '.join(party)}), cleric 2", f"3 orcs ({', '.join(monsters)}), goblin"
    return sides, {name: value for some in rulings for name, value in some.items()}


def playtested(books, runs):
    sides, rulings = fight(books)
    return tenfoot.playtest("bx:fight", *sides, books=books, rulings=rulings, runs=runs, seed=1, threads=1)


@pytest.mark.parametrize(
    "pair", [pair for pair in combinations(IN_USE, 2) if pair[1] not in GRAPPLES], ids="+".join
)
def test_the_order_of_a_pair_makes_no_difference(pair):
    one_way, the_other = playtested(pair, 300), playtested(pair[::-1], 300)
    assert one_way.weights == the_other.weights
    assert "never ends" not in one_way.weights
    assert all(one_way.house_rules[book] > 0 for book in pair)


@pytest.mark.parametrize("grapple", GRAPPLES)
def test_everything_at_once(grapple):
    books = [grapple, *OTHERS]
    one_way, the_other = playtested(books, 3000), playtested(books[::-1], 3000)
    assert one_way.weights == the_other.weights
    assert "never ends" not in one_way.weights
    assert all(one_way.house_rules[book] > 0 for book in books)


@pytest.mark.parametrize("pair", [*permutations(GRAPPLES, 2)], ids="+".join)
def test_two_grapples_are_refused(pair):
    with pytest.raises(
        tenfoot.TenfootError, match=r"cannot be used together\. Each is a whole way to grapple"
    ):
        tenfoot.play("bx:fight", "orc", "orc", books=pair)


@pytest.mark.parametrize("book", IN_USE)
def test_an_unused_house_rule_changes_nothing_and_says_so(book):
    duel = ("bx:fight", "thief 2", "orc")
    assert solved(*duel, books=[book]).weights == solved(*duel).weights
    crowd = ("bx:fight", "2 thief 3", "3 skeletons")
    test = tenfoot.playtest(*crowd, books=[book], runs=300, seed=1)
    assert test.weights == tenfoot.playtest(*crowd, runs=300, seed=1).weights
    assert "never came into play" in test.notes[0]


@pytest.mark.parametrize("book", ["bx", *IN_USE])
def test_a_book_is_fit_to_print(book):
    contents = contents_of(book)
    assert [entry.rule.name for entry in contents.entries if not entry.prose] == []
    assert [ruling.name for ruling in contents.rulings if not ruling.prose] == []
    assert contents.examples
    for example in contents.examples:
        assert play(pose(example), seed=1).story
