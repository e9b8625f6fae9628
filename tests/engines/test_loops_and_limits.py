"""Loops, endless tails and failures. Each expected value has its working beside it."""

import math
import threading
from fractions import Fraction

import icepool
import pytest
import wasmtime
from at_the_table import posed

import tenfoot
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.chances.playtesting import playtest
from tenfoot.chances.solving import exact_odds
from tenfoot.engines.native import on_a_desk
from tenfoot.engines.native.emitting import emit
from tenfoot.language.shelf import UnsavedBook
from tenfoot.stories.playing import play, replay


def test_gamblers_ruin_is_exact_with_its_mean_length():
    # From 3, to 0 or 10, at even odds: wins 3/10 of the time, in 3 * 7 tosses on average.
    odds = exact_odds(
        posed(
            'coins = 3\nwhile 0 < coins < 10:\n    tally("tosses")\n'
            "    coins += 2 * roll(d2) - 3\nreturn coins"
        )
    )
    assert (odds.method, odds.chance(10), odds.tallies) == ("exact", Fraction(3, 10), {"tosses": 21})


def test_a_counter_that_only_narration_reads_leaves_a_loop_exact():
    odds = exact_odds(posed('n = 0\nwhile roll(d6) < 6:\n    n += 1\n    say(f"Try {n}.")\nreturn True'))
    assert (odds.method, odds.chance(True)) == ("exact", 1)


def test_an_endless_tail_is_bounded():
    odds = exact_odds(posed("n = 1\nwhile roll(d6) < 6:\n    n += 1\nreturn n"))
    assert odds.method == "bounded"
    assert 0 < odds.unresolved <= Fraction(1, 10**12)
    assert odds.chance(20) == Fraction(5, 6) ** 19 / 6


def test_a_long_finite_chain_is_finished_though_its_end_is_unlikely():
    odds = exact_odds(posed("n = 0\nwhile n < 40 and roll(d20) == 20:\n    n += 1\nreturn n"))
    assert (odds.method, odds.chance(40)) == ("exact", Fraction(1, 20**40))


STUCK = """
tally("before", 5000)
if roll(d4) == 1:
    while True:
        tally("turns", roll(d2))
return "done"
"""


def test_a_loop_with_no_way_out_never_ends_in_every_engine():
    question = posed(STUCK)
    odds, sample = exact_odds(question), playtest(question, seed=1, runs=100)
    assert (odds.chance("never ends"), odds.tallies) == (Fraction(1, 4), {"before": 5000, "turns": None})
    assert (sample.runs, sample.tallies) == (100, {"before": 5000, "turns": None})
    assert sample.weights["never ends"] + sample.weights["done"] == 100
    assert 10 < sample.weights["never ends"] < 45
    assert play(posed("while True:\n    say('Again.')")).outcome == "never ends"


def test_dice_inside_a_roll_are_each_rolled():
    odds = exact_odds(posed("return roll(max(d6, d8) * 2 - d4 + (d6 if roll(d2) == 1 else 3) + 3d6kh2)"))
    d = icepool.d
    expected = icepool.highest(d(6), d(8)) * 2 - d(4) + (d(2) == 1).if_else(d(6), 3) + d(6).highest(3, 2)
    assert {n: odds.chance(n) for n in odds.weights} == {n: expected.probability(n) for n in expected}


@pytest.mark.parametrize("dice", ["d20", "5d7", "d66", '"2d6! + 1"', "[d4, 3d6kh2 + 1, d4]", '"4dF"'])
def test_the_native_dice_are_fair(dice):
    question = posed(f"return roll({dice})")
    exact, sample = exact_odds(question), playtest(question, seed=5, runs=200_000)
    expected = {n: float(exact.chance(n)) * 200_000 for n in exact.weights if exact.chance(n) > 1e-4}
    chi_squared = sum((sample.weights.get(n, 0) - mean) ** 2 / mean for n, mean in expected.items())
    assert chi_squared < len(expected) + 4 * math.sqrt(2 * len(expected))
    assert all(replay(question, 5, run).outcome == n for n, run in list(sample.first_run.items())[:3])


def test_lists_made_in_a_long_loop_are_given_back():
    # Kept, these would fill the native engine's memory many times over.
    body = "big = [n for n in range(100000)][:50000]\n"
    body += "total = 0\nfor n in range(200):\n    total += len([n] + big)\nreturn total"
    assert playtest(posed(body), seed=1, runs=2).chance(200 * 50_001) == 1


@pytest.mark.parametrize("by", ["1", "2", "7", "-7", "(roll(d1) + 6)", "(roll(d1) - 8)"])
@pytest.mark.parametrize("sign", ["//", "%"])
def test_the_native_engine_divides_as_python_does(sign, by):
    total = f"sum((n + 16) * (n * roll(d1) {sign} {by}) for n in range(-15, 16))"
    expected = eval(total.replace("roll(d1)", "1"))
    assert playtest(posed(f"return {total}"), seed=1, runs=1).chance(expected) == 1


def test_a_long_list_is_sorted_stably_by_the_native_engine():
    body = "xs = sorted(range(500), key=lambda n: n * 37 % 11, reverse=True)\n"
    body += "return sum(xs[n] * n for n in range(500))"
    expected = sum(x * n for n, x in enumerate(sorted(range(500), key=lambda n: n * 37 % 11, reverse=True)))
    assert playtest(posed(body), seed=1, runs=1).chance(expected) == 1


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("return 2147483647 + roll(d2)", "too large"),
        ("return (-2147483647 - roll(d1)) // -1", "too large"),
        ("return abs(-2147483647 - roll(d1))", "too large"),
        ("return 1 // (roll(d1) - 1)", "divides by zero"),
        ("return [1][roll(d2)]", "no item at this position"),
        ("return pick([n for n in range(roll(d1) - 1)])", "list is empty"),
        ("return max(n for n in range(roll(d1) - 1))", "list is empty"),
        ("return roll(dice(-roll(d2), 6))", "no such dice"),
        ("return (3d6kh2 + roll(d2)).count", "Only plain dice"),
        ('return choose(scene, "Which?", [1, 2], default=roll(d2) + 2)', "not among"),
        ("xs = [roll(d2)]\nfor _ in range(20):\n    xs = xs + xs\nreturn len(xs)", "past 100,000 items"),
        ("return len([n for n in range(100000 + roll(d2))])", "past 100,000 items"),
    ],
)
def test_a_failure_is_the_same_error_in_every_engine(body, problem):
    messages = set()
    for engine in (play, exact_odds, playtest):
        with pytest.raises(tenfoot.TenfootError, match=problem) as refusal:
            engine(posed(body))
        messages.add(str(refusal.value))
    (message,) = messages
    assert message.startswith("mine.rules:")
    assert "^" in message


def test_no_text_of_a_rule_file_enters_the_native_module():
    question = posed(
        'zebra = roll(d2)\ntally("zebra) (unreachable")\nreturn "zebra" if zebra == 1 else "okapi"'
    )
    assert "zebra" not in emit(question.pruned).text
    assert set(playtest(question, runs=100).weights) == {"zebra", "okapi"}


def test_the_seed_alone_fixes_a_playtest():
    fight = ("bx:fight", "2 fighter 2", "6 goblins")
    one, many, other = (
        tenfoot.playtest(*fight, runs=60_000, seed=s, threads=t) for s, t in ((1, 1), (1, 3), (2, 1))
    )
    assert (one.weights, one.tallies) == (many.weights, many.tallies)
    assert one.weights != other.weights


@pytest.mark.parametrize(
    "body",
    ["return usual(min(n, 3))", "return min(usual(n), 3)", "if n == 4:\n        wail()\n    return usual(n)"],
)
def test_a_house_rule_comes_into_play_only_when_it_makes_a_difference(body):
    base = 'def wail():\n    tally("wails")\n'
    base += "def harm(n: int):\n    return n\ndef main():\n    return harm(roll(d4))"
    house = f'builds_on("base")\n@replaces\ndef harm(n):\n    {body}'
    question = Question(UnsavedBook("base", base), "main", books=(UnsavedBook("house", house),))
    share = playtest(pose(question), seed=1, runs=40_000).house_rules["house"]
    assert share == pytest.approx(1 / 4, abs=0.01)


LINKED = """
class Creature:
    hp: int = 1
class Scene:
    cap: int | None = None
    foe: Creature | None = None
    other: Creature | None = None
    awake: bool = True
"""


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        ("if roll(d2) + 1 > 2 and scene.cap is not None:\n    return scene.cap + 1\nreturn 0", 0),
        (
            "scene.foe = scene.other\nscene.awake = True\n"
            "return scene.foe is not None and roll(d2) > 1 and scene.foe.hp > 0 and scene.awake",
            False,
        ),
        ("return [2d6kh1, d4][roll(d1) - 1] == 2d6dl1", False),
    ],
)
def test_what_a_test_guards_is_never_worked_out(body, outcome):
    question = posed(body, before=LINKED)
    assert exact_odds(question).chance(outcome) == playtest(question, runs=50).chance(outcome) == 1


def test_none_and_the_text_none_are_two_outcomes():
    odds = exact_odds(posed('return None if roll(d4) == 1 else "none"'))
    assert (odds.chance("None"), odds.chance("none")) == (Fraction(1, 4), Fraction(3, 4))


def test_a_counter_that_is_only_compared_leaves_a_loop_exact():
    odds = exact_odds(posed("n = 0\nwhile roll(d6) < 6:\n    n += 1\nreturn 1 < n <= 3"))
    assert (odds.method, odds.chance(True)) == ("exact", Fraction(5, 6) ** 2 - Fraction(5, 6) ** 4)


def test_a_list_that_grows_for_ever_uses_up_the_budget():
    question = posed("rolls = [1]\nwhile True:\n    rolls = rolls + [1]")
    assert exact_odds(question) is None
    assert play(question).outcome == "still going"


def test_the_deepest_rules_allowed_run_in_every_engine():
    def ladder(name, rungs, last):
        tests = "".join(f"    {'el' * (n > 0)}if x == {-n}:\n        return 0\n" for n in range(rungs))
        return f"def {name}(x: int):\n{tests}    else:\n        return {last}\n"

    before = ladder("inner", 100, "x") + ladder("outer", 96, "inner(x)")
    question = posed("return outer(roll(d1))", before)
    assert (
        play(question).outcome == exact_odds(question).chance(1) == playtest(question, runs=2).chance(1) == 1
    )
    with pytest.raises(tenfoot.TenfootError, match="200 levels deep"):
        posed("return outer(1)", ladder("inner", 100, "x") + ladder("outer", 99, "inner(x)"))


def test_a_playtest_is_the_same_when_no_thread_can_be_started(monkeypatch):
    question, refused = posed("return roll(3d6)"), []
    usual = playtest(question, seed=1, runs=300_000)

    def start(thread):
        refused.append(thread)
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", start)
    alone = playtest(question, seed=1, runs=300_000)
    assert refused
    assert [alone.chance(total) for total in range(3, 19)] == [usual.chance(total) for total in range(3, 19)]


def test_running_out_of_stack_is_a_refusal(monkeypatch):
    config = wasmtime.Config()
    config.max_wasm_stack = 512
    monkeypatch.setattr(on_a_desk, "_ENGINE", wasmtime.Engine(config))
    monkeypatch.setattr(on_a_desk, "_compiled", on_a_desk._compiled.__wrapped__)
    # A rule that is called from one place only would be written into its caller.
    rule = (
        "def r{0}():\n    if roll(d2) == 1:\n        return r{1}() + 1\n    return r{1}()"
        + " + roll(d6)" * 30
    )
    rules = "".join(f"{rule.format(n, n + 1)}\n" for n in range(40))
    with pytest.raises(tenfoot.TenfootError, match="too deeply"):
        playtest(posed("return r0()", f"{rules}def r40():\n    return 0"), runs=2)


def test_a_call_is_one_state_for_each_value_of_its_arguments():
    # A state for each of the 10,000 pairs would take several times this budget.
    question = posed(
        "a = roll(d100)\nb = roll(d100)\nreturn beats(a + b)", "def beats(n: int):\n    return roll(d20) > n"
    )
    ways = sum(die > a + b for a in range(1, 101) for b in range(1, 101) for die in range(1, 21))
    assert exact_odds(question, budget=120_000).chance(True) == Fraction(ways, 200_000)
