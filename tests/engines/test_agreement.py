"""On generated rules, the three engines agree with one another and with CPython."""

from collections import Counter

import cpython
import pytest
from generated_rules import books
from hypothesis import given, settings
from hypothesis import strategies as st

from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.engines import machine
from tenfoot.engines.exact.solver import solve
from tenfoot.engines.native.player import FailedRunError
from tenfoot.engines.native.sampling import samples, tape_of
from tenfoot.engines.sources import by_default, taped
from tenfoot.errors import FaultsError
from tenfoot.language.shelf import UnsavedBook
from tenfoot.program.dice_values import Dice

ARGUMENTS = ("creature (hp=2, luck=1, keen)", "creature (brave, keen), creature (hp=1, weapon=d3)", "3")
FAILED = "failed"
rule_files = st.randoms(use_true_random=True).map(books)


def posed(texts):
    game, house = UnsavedBook("generated", texts[0]), UnsavedBook("house", texts[1])
    return pose(Question(game, "main", ARGUMENTS, (house,)))


def as_an_outcome(value, records):
    """Odds do not tell one mustered creature from another."""
    is_new = not isinstance(value, int | str) and value not in records[:3]
    return "a newcomer" if is_new else comparable(value, records)


def comparable(value, records):
    if isinstance(value, Dice | cpython.Dice):
        return f"{value.count}d{value.sides}+{value.bonus}"
    if isinstance(value, list | tuple):
        return tuple(comparable(item, records) for item in value)
    return f"record {records.index(value)}" if value in records else value


def under_cpython(code, answer, totals=False):
    """The result, the tallies and every field of every record."""
    names = cpython.loaded(code, answer, totals)
    first, second, third = records = [names["Creature"]() for _ in range(3)]
    first.hp, first.luck, second.brave, third.hp, third.weapon = 2, 1, True, 1, cpython.Dice(1, 3)
    first.keen = second.keen = True
    try:
        result = names["main"](first, [second, third], 3)
    except (OverflowError, ZeroDivisionError, IndexError, ValueError):
        return FAILED, {}, []
    records += names["newcomers"]
    fields = [
        {name: comparable(getattr(record, name), records) for name in type(record).__annotations__}
        for record in (names["scene"], *records)
    ]
    return as_an_outcome(result, records), {name: n for name, n in names["tallies"].items() if n}, fields


def on_the_machine(question, source):
    try:
        run = machine.run(
            question.program, question.rule, question.rulings, question.cast, source, totals=True
        )
    except FaultsError:
        return FAILED, {}, []
    assert run.waiting_for is None
    records = list(run.after)[1:]
    fields = [
        {name: comparable(v, records) for name, v in after.items() if name != "keen"}
        for after in run.after.values()
    ]
    return as_an_outcome(run.result, records), {name: n for name, n in run.tallies.items() if n}, fields


def from_tape(tape):
    answers = iter(tape)

    def answer(least, most):
        next_one = next(answers)
        assert least <= next_one <= most
        return next_one

    return answer


@settings(max_examples=120)
@given(rule_files, st.integers(0, 1000))
def test_a_native_run_replays_on_the_machine_and_under_cpython(text, seed):
    question = posed(text)
    tape = tape_of(question.pruned, seed, 0)
    expected = under_cpython(cpython.compiled("\n".join(text)), from_tape(tape), totals=True)
    assert on_the_machine(question, by_default(taped(tape))) == expected
    if expected[0] == FAILED:
        with pytest.raises(FaultsError) as native:
            list(samples(question.pruned, seed, runs=1))
        with pytest.raises(FaultsError) as replayed:
            machine.run(
                question.program,
                question.rule,
                question.rulings,
                question.cast,
                by_default(taped(tape)),
                True,
            )
        (fault,), told = native.value.faults, str(replayed.value)
        assert str(fault.place) in told
        assert fault.problem in told
        return
    (sample,) = samples(question.pruned, seed, runs=1)
    assert [as_an_outcome(result, question.cast.records) for result in sample.results] == [expected[0]]
    assert {name: n for name, (n,) in sample.tallies.items() if n} == expected[1]


@settings(max_examples=60)
@given(rule_files)
def test_watching_a_house_rule_changes_no_run(text):
    def ends(pruned):
        try:
            *_, sample = samples(pruned, seed=1, runs=40, threads=1)
        except FailedRunError as failure:
            return failure.run, failure.faults
        return sample.results, {name: counts for name, counts in sample.tallies.items() if any(counts)}

    question = posed(text)
    assert ends(question.watched) == ends(question.pruned)


@settings(max_examples=120)
@given(rule_files)
def test_exact_odds_equal_brute_force(text):
    question, code = posed(text), cpython.compiled("\n".join(text))
    ends, unreached = cpython.enumerated(lambda answer: under_cpython(code, answer)[:2], most_tapes=400)
    chances, tallies = Counter(), Counter()
    for (result, counted), chance in ends:
        chances[result] += chance
        tallies.update({name: amount * chance for name, amount in counted.items()})
    try:
        solution = solve(question.pruned, budget=300_000)
    except FaultsError:
        assert FAILED in chances or unreached
        return
    if solution is None:
        assert unreached, "a rule of under 400 tapes is within the budget"
        return
    solved = {
        as_an_outcome(result, question.cast.records): chance for result, chance in solution.chances.items()
    }
    cut = 1 - sum(solved.values())
    for result in solved.keys() | chances.keys():
        assert chances[result] - cut <= solved.get(result, 0) <= chances[result] + unreached
    if not unreached:
        assert solved == chances
        assert {name: mean for name, mean in solution.tallies.items() if mean} == {
            n: m for n, m in tallies.items() if m
        }
