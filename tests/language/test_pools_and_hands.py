"""Rules that see each die and each card, against icepool and the known odds of poker."""

from fractions import Fraction
from math import comb

import pytest
from at_the_table import played, solved
from icepool import Again, d2, d6, d10, highest

import tenfoot

BOOK = """
DECK = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13] * 4

def largest_set(n: int):
    shown = faces(dice(n, 6))
    return max(sum(face == wanted for face in shown) for wanted in range(1, 7))

def second_best_score():
    scores = [roll(3d6) for _ in range(6)]
    return sorted(scores)[-2]

def poker():
    hand = pick(DECK, 5)
    most, next_most = sorted([sum(card == rank for card in hand) for rank in range(1, 14)], reverse=True)[:2]
    return 10 * most + next_most

def best_three(n: int):
    return roll(highest(dice(n, 6) + 1, 3))

def worst(n: int):
    return roll(lowest(dice(n, 6)))

def successes(n: int):
    return sum(face >= 8 for face in faces(explode(dice(n, 10)), "Pool"))

def too_many(n: int):
    return len(pick([1, 2], n))
"""


@pytest.fixture(autouse=True)
def written(book):
    book(BOOK)


def chances(rule, *arguments):
    odds = solved(f"mine.rules:{rule}", *arguments)
    return {outcome: odds.chance(outcome) for outcome in odds.weights}


def of(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes()}


def test_ten_dice_of_a_pool_are_exact():
    assert chances("largest_set", 10) == of(d6.pool(10).largest_count())


def test_six_sorted_scores_are_exact():
    assert chances("second_best_score") == of((3 @ d6).pool(6)[-2])


def test_a_hand_of_five_cards_is_exact():
    hands = {41: 624, 32: 3744, 31: 54912, 22: 123552, 21: 1098240, 11: 1317888}
    assert chances("poker") == {kind: Fraction(ways, comb(52, 5)) for kind, ways in hands.items()}


@pytest.mark.parametrize("n", [1, 3, 9])
def test_keeping_some_of_a_named_number_of_dice(n):
    assert chances("best_three", n) == of(d6.highest(n, min(n, 3)) + 1)
    assert chances("worst", n) == of(d6.lowest(n, 1))


def test_an_exploding_pool_counts_its_extra_dice():
    one = d10.map(lambda face: 1 + Again if face == 10 else int(face >= 8), again_depth=20, again_end=0)
    found = chances("successes", 4)
    assert [float(found[n]) for n in range(8)] == pytest.approx(
        [float((4 @ one).probability(n)) for n in range(8)]
    )


def test_a_playtest_agrees():
    found = tenfoot.playtest("mine.rules:poker", runs=200_000, seed=1)
    assert float(found.chance(21)) == pytest.approx(1098240 / comb(52, 5), abs=0.005)


def test_every_face_and_pick_is_told():
    assert played("mine.rules:successes", 2, dice=[10, 3, 8])[:2] == (2, "Pool: 2d10 [10 3].\nPool: d10 [8].")
    assert (
        played("mine.rules:best_three", 4, dice=[2, 6, 1, 5]).story
        == "4d6 [2 6 1 5]. Keeping the highest: 2, 5, 6."
    )


def test_picks_are_told(book):
    book(
        'def omen():\n    bird = pick(["crow", "owl", "wren"], "Bird")\n    return len(pick([1, 2, 3, 4], 2))'
    )
    assert played("mine.rules:omen").story == "Bird, out of 3: crow.\nPicked, out of 4: 1, 2."


@pytest.mark.parametrize("command", ["odds", "playtest", "play"])
@pytest.mark.parametrize("count", [3, -1])
def test_picking_more_than_there_is_fails_at_its_line(said, command, count):
    assert "does not have so many items" in said(f"{command} mine.rules:too_many n={count}", status=2)


def test_a_book_may_have_its_own_rule_called_faces(book):
    book("def faces(n: int):\n    return n + 1\n\ndef muster():\n    return faces(2)")
    assert chances("muster") == {3: 1}


def test_an_order_that_is_seen_is_kept(book):
    book("def first():\n    rolls = [roll(d6) for _ in range(3)]\n    return rolls[0] + 0 * max(rolls)")
    assert chances("first") == of(d6)


SUMS_OF_DICE = """
ARMS = {{"club": d6}}

def better_of_two(damage: Dice):
    return max(roll(damage), roll(damage))

def each_twice(lots: list[Dice]):
    return sum(roll(lot) + roll(lot) for lot in lots)

def wanted(long_sword: bool = True):
    return roll(d2 + {})
"""


@pytest.mark.parametrize(
    ("inside", "expected"),
    [
        ("better_of_two(d6 + d10)", (d6 + d10).highest(2, 1)),
        ("better_of_two(d6 - d10 + 1)", (d6 - d10 + 1).highest(2, 1)),
        ("better_of_two(damage=d6 * 2)", (d6 * 2).highest(2, 1)),
        ("better_of_two(d6 // 2 if long_sword else d10)", (d6 // 2).highest(2, 1)),
        ("each_twice([d6 + d10, d6])", 4 @ d6 + 2 @ d10),
        ("each_twice([lot * 2 for lot in [d6, d10]])", 2 @ (d6 * 2) + 2 @ (d10 * 2)),
        ("better_of_two([d6 + d10, d6][0])", (d6 + d10).highest(2, 1)),
        ("better_of_two(pick([d6 + d10]))", (d6 + d10).highest(2, 1)),
        ('better_of_two(ARMS.get("flail", d6 + d10))', (d6 + d10).highest(2, 1)),
        ("sum(better_of_two(lot) for lot in [d6 + d10])", (d6 + d10).highest(2, 1)),
        ("better_of_two(roll(d6 + d10))", d6 + d10),
        ("better_of_two(dice(d2 + d2, 6))", (2 @ d2).map(lambda count: (count @ d6).highest(2, 1))),
        ("min(d6 + d10)", 2),
        ("max(d6 * 2 - d10)", 11),
        ("(d6 + d6).count", 2),
        ("sum([d6 * 2] * 3)", 3 @ (d6 * 2)),
        ("sum(2 * [d6 + d10])", 2 @ (d6 + d10)),
        ("max([d6 + d10, d6])", highest(d6 + d10, d6)),
    ],
)
def test_inside_a_roll_a_sum_of_dice_stays_dice_for_whatever_asks_for_dice(book, inside, expected):
    book(SUMS_OF_DICE.format(inside))
    assert chances("wanted") == of(d2 + expected)
