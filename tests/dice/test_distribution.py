"""Exact odds against worked figures, brute force and icepool; and the rollers against the exact odds."""

import heapq
import math
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tenfoot.chances.of_dice import dice_odds
from tenfoot.dice import sampling
from tenfoot.dice.distribution import distribution, plain_sum
from tenfoot.dice.expression import Plain
from tenfoot.dice.notation import parse
from tenfoot.dice.rolling import roll
from tenfoot.dice.throwing import roll_dice
from tenfoot.dice.weights import TooLarge
from tenfoot.errors import TenfootError

d = icepool.d


def chances(text, **options):
    found = distribution(parse(text), **options)
    assert list(found.weights) == sorted(found.weights)
    assert all(weight > 0 for weight in found.weights.values())
    return {outcome: Fraction(weight, found.total) for outcome, weight in found.weights.items()}


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("2d20kh1", "553/40"),
        ("2d6kh3", "7"),
        ("2d6ro<=2", "25/3"),
        ("2d6ro<2", "47/6"),
        ("d66", "77/2"),
        ("d(66)", "67/2"),
        ("3d6 - 3", "15/2"),
        ("4d12+10", "36"),
        ("0d6", "0"),
        ("4dF", "0"),
        ("d%", "101/2"),
        ("(1d4)d6", "35/4"),
        ("d{1,1,2,3}", "7/4"),
        ("d6rr1", "4"),
        ("4d6min2", "44/3"),
        ("5d10cs>=8df1", "1"),
        ("(d20 >= 11) * 2d6", "7/2"),
        ("1000d6", "3500"),
    ],
)
def test_exact_means(text, mean):
    odds = dice_odds(text)
    assert (odds.method, odds.mean) == ("exact", Fraction(mean))


@pytest.mark.parametrize(
    ("text", "mean"),
    [("5d10cs>=8x>=9", 15 / 8), ("2d2!", 6), ("d6!p", 4), ("2d6daro", 8.4), ("300d6!", 1260)],
)
def test_means_with_an_endless_tail(text, mean):
    odds = dice_odds(text)
    assert odds.method == "bounded"
    assert 0 < odds.unresolved <= Fraction(1, 10**12)
    assert float(odds.mean) == pytest.approx(mean, rel=1e-10)


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("2d6 > 4", "5/6"),
        ("1d20ro1 == 1", "1/400"),
        ("2-in-6", "1/3"),
        ("2d2 > 1d3", "2/3"),
        ("6 <= 2d6 <= 8", "4/9"),
        ("d6 = 1 or not d6 < 6 and d2 = 1", "17/72"),
        ("matching(5d6) = 5", "1/1296"),
        ("run(5d6) = 5", "240/7776"),
    ],
)
def test_exact_chances(text, chance):
    assert dice_odds(text).chance(True) == Fraction(chance)


def test_the_cases_that_trip_other_tools():
    assert max(chances("1d6!o")) == 12
    assert len(chances("d66")) == 36
    assert chances("4d20 / 4")[Fraction(5, 4)] == Fraction(4, 20**4)
    assert list(chances("1d6 - 1d6")) == list(range(-5, 6))
    assert round(float(dice_odds("2d6daro >= 25").chance(True)) * 100, 4) == 0.9716
    assert list(chances("round(d{-3,-1,1,3}/2)")) == [-2, -1, 1, 2]
    assert list(chances("d{-3,3}//2")) == [-2, 1]


def test_whole_results_are_ints():
    for text in ["4d4/2", "d6/2+d6/2", "max(d6>3, 0)", "{d6>3}", "abs(d6>3)", "-(d6>3)", "{d4/2,d4/2}kh1"]:
        assert all(type(n) is int for n in chances(text) if n.denominator == 1), text


@pytest.mark.parametrize(
    "text", ["d6!", "3d6! + 2d6daro - d4!!", "(1d3!)d2!", "4d6!kh3", "{d6!,d4,d4}kh2", "max(d6!,d8!) > d4!"]
)
def test_no_more_than_the_tail_is_left_out(text):
    tail = Fraction(1, 10**18)
    assert 0 < 1 - sum(chances(text, tail=tail).values()) <= tail


@pytest.mark.parametrize(
    ("text", "peer"),
    [
        ("30d20", lambda: 30 @ d(20)),
        ("20d10kh7", lambda: d(10).highest(20, 7)),
        ("15d8dh4", lambda: d(8).lowest(15, 11)),
        ("9d6dh2dl3", lambda: d(6).pool(9)[3:7].sum()),
        ("8d6ro1kh3cs>=5", lambda: d(6).reroll([1], depth=1).pool(8).highest(3).keep_outcomes([5, 6]).size()),
        ("{d4,d6,d8,d10,d12}kh2", lambda: icepool.highest(d(4), d(6), d(8), d(10), d(12), keep=2)),
        ("{4d6kh3,4d6kh3}cs>=15", lambda: 2 @ (d(6).highest(4, 3) >= 15)),
        ("(2d4)d(d6)", lambda: icepool.map(lambda n, sides: n @ d(sides), 2 @ d(4), d(6))),
        ("3d6!", lambda: 3 @ d(6).explode(depth=20)),
        ("6d10!!kh4", lambda: d(10).explode(depth=13).highest(6, 4)),
        ("3d4!kh2", lambda: d(4).explode_to_pool(3, depth=8).highest(2).sum()),
        ("3d6*10 + 2d4*15 - d8", lambda: (3 @ d(6)) * 10 + (2 @ d(4)) * 15 - d(8)),
    ],
)
def test_against_icepool(text, peer):
    ours, theirs = chances(text), peer()
    slack = Fraction(1, 10**11) if "!" in text else 0
    for outcome in {*ours, *theirs}:
        assert abs(ours.get(outcome, 0) - theirs.probability(outcome)) <= slack


@settings(max_examples=40)
@given(
    st.integers(1, 9), st.lists(st.integers(-4, 12), min_size=1, max_size=6), st.integers(0, 10), st.data()
)
def test_generated_keeps_against_icepool(count, faces, amount, data):
    how = data.draw(st.sampled_from(["kh", "kl", "dh", "dl"]))
    pool, staying = icepool.Die(faces).pool(count), amount if how[0] == "k" else max(0, count - amount)
    theirs = (pool.highest(staying) if how in ("kh", "dl") else pool.lowest(staying)).sum()
    ours = chances(f"{count}d{{{','.join(map(str, faces))}}}{how}{amount}")
    assert ours == {outcome: theirs.probability(outcome) for outcome in theirs}


def test_plain_sums_against_every_throw():
    totals = Counter(sum(faces) + 1 for faces in product(range(1, 5), range(1, 7), range(1, 5), range(1, 5)))
    found = plain_sum([Plain(1, 4, 2), Plain(1, 6, -4), Plain(2, 4), Plain(0, 0, 3)])
    assert (found.weights, found.total) == (totals, 384)
    assert plain_sum([]).weights == {0: 1}


class OutOfFaces(Exception):
    pass


def brute_force(expression, most_rolls=1500):
    """Roll every sequence of faces, the likeliest first. Gives the chances found, and what is unexplored."""
    found, waiting = Counter(), [(1, ())]
    for _ in range(most_rolls):
        if not waiting:
            break
        one_in, tape = heapq.heappop(waiting)
        faces = list(reversed(tape))

        def throw(sides, faces=faces):
            if not faces:
                raise OutOfFaces(sides)
            return faces.pop()

        try:
            found[roll(expression, throw).total] += Fraction(1, one_in)
        except OutOfFaces as wanted:
            (sides,) = wanted.args
            for face in range(1, sides + 1):
                heapq.heappush(waiting, (one_in * sides, (*tape, face)))
    return found, 1 - sum(found.values())


def joined(*parts):
    return st.tuples(*(st.sampled_from(p) if isinstance(p, list) else p for p in parts)).map("".join)


KEEPS = ["kh1", "kh2", "kl1", "dl1", "dh1", "kh(d2)", "dh1dl1"]
THROWS = ["!", "!!", "!p", "!o", "!1", "!!<2", "!o>=2", "ro1", "ro>=3", "rr1", "min2", "max2", "daro"]
COUNTS = ["", "", "cs>=2", "cs3df1"]
pools = joined(
    ["1", "2", "2", "3", "(d2)", "0"],
    ["d3", "d4", "dF", "d{1,3,3}", "d(d2+2)"],
    st.lists(st.sampled_from(KEEPS + THROWS), max_size=3).map("".join),
)
terms = joined(pools, COUNTS) | joined(["matching(", "run("], pools, [")"])
small = st.sampled_from(["d2", "d3-2", "2", "2d2kh1", "d3/2", "(d3>1)"])
expressions = st.one_of(
    terms,
    joined(terms, [" + ", " - ", " * ", " >= ", " < ", " == ", " != "], small),
    joined(["floor(", "ceil(", "round(", "abs("], terms, [" / d3)", " // 2)"]),
    joined(["min(", "max("], terms, [","], small, [")"]),
    joined(["{"], terms, [","], small, [",d2}", "}"], ["", "min2", *KEEPS], ["", "max2"], COUNTS),
)


@settings(max_examples=130)
@given(expressions)
def test_generated_expressions_against_brute_force(text):
    try:
        expression = parse(text)
        exact = chances(text, tail=Fraction(1, 10**6))
    except TenfootError:
        assume(False)
    found, unexplored = brute_force(expression, most_rolls=700)
    cut = 1 - sum(exact.values())
    for outcome in {*exact, *found}:
        assert found[outcome] - cut <= exact.get(outcome, 0) <= found[outcome] + unexplored


def assert_fits(counts, exact):
    """The Kolmogorov-Smirnov test, at a level that a fair roller fails once in ten thousand seeds."""
    runs, gap = counts.total(), 0
    for outcome in sorted({*counts, *exact}):
        gap += counts[outcome] / runs - exact.get(outcome, 0)
        assert abs(gap) < math.sqrt(math.log(2e4) / 2 / runs)


@pytest.mark.parametrize("text", ["d20", "d66", "4d6kh3", "2d6daro", "3d4!p", "5d10cs>=8x>=9df1", "4d6!dl1"])
def test_rolls_follow_the_exact_odds(text):
    assert_fits(Counter(rolled.total for rolled in roll_dice(text, 4000, seed=1)), chances(text))


@pytest.mark.parametrize(
    "text",
    [
        "40d6 - d4",
        "40d6!",
        "40d4!p",
        "40d4!o>=3cs>=2df1",
        "40d4!!kh3",
        "40d6rr<=2min4",
        "40d{1,1,5}ro1kl20max4",
        "matching(30d6)",
        "run(30d12dl0)",
        "{3d6,d20}kh1",
    ],
)
def test_samples_follow_the_exact_odds(text, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_RUNS", 2000)
    assert_fits(sampling.sample(parse(text), 1), chances(text.replace("dl0", "")))


@pytest.mark.parametrize(
    "text", ["100000d6", "d1000000000", "5000d100kh2500", "matching(900d20)", "d100000!>1"]
)
def test_what_is_too_large_is_known_before_the_work(text):
    with pytest.raises(TooLarge):
        distribution(parse(text))


def test_what_is_too_large_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(sampling, "MOST_RUNS", 200)
    odds = dice_odds("100000d6", seed=3)
    assert (odds.method, odds.runs, odds.seed) == ("sampled", 200, 3)
    assert "too many possibilities" in odds.notes[0]
    assert abs(odds.mean - 350_000) < 4 * math.sqrt(100_000 * 35 / 12 / 200)
    assert dice_odds("100000d6", seed=3) == odds


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("6/(d2-1)", "divide by zero"),
        ("(d2-2)d6", "-1 dice"),
        ("d(d2)!", "never ends"),
        ("d(d2-1)", "0 sides"),
    ],
)
def test_dice_that_can_become_impossible_are_refused(text, words):
    with pytest.raises(TenfootError, match=words):
        dice_odds(text)
    with pytest.raises(TenfootError, match=words):
        roll(parse(text), lambda sides: 1)
