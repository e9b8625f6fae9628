"""Each file in refused/ holds small programs, parted by a line of dashes.

A guilty line ends in "### words", which must be found in the problem or the fix given for that line.
Any other fault, and any that is missing, fails the test.
"""

import re
from pathlib import Path

import pytest

from tenfoot.language.shelf import UnsavedBook
from tenfoot.questions.books import check_book


def programs():
    for path in sorted(Path(__file__).with_name("refused").glob("*.txt")):
        for number, text in enumerate(re.split(r"(?m)^---\n", path.read_text(encoding="utf-8")), 1):
            yield pytest.param(text, id=f"{path.stem}-{number}")


@pytest.mark.parametrize("text", list(programs()))
def test_each_guilty_line_gets_its_message(text):
    expected = {n: line.split("### ")[1] for n, line in enumerate(text.split("\n"), 1) if "### " in line}
    faults = check_book(UnsavedBook("mine", re.sub(r" *### .*", "", text)))
    assert expected
    assert [fault.place.line for fault in faults] == list(expected), "\n".join(map(str, faults))
    for fault in faults:
        assert expected[fault.place.line] in f"{fault.problem} {fault.fix}"
        assert fault.fix


def test_a_fault_shows_its_place_under_a_caret_even_after_dice_and_accents():
    (fault,) = check_book(UnsavedBook("mine", 'def f():\n    return roll(2d6, "épée") + bonsu\n'))
    assert str(fault).splitlines()[:3] == [
        'mine.rules:2:32: Nothing here is called "bonsu".',
        '        return roll(2d6, "épée") + bonsu',
        "                                   ^",
    ]


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("return " + " + ".join(["x"] * 5000), "2,000 words"),
        ("return " + " + ".join(["x"] * 600), "120 deep"),
        ("return " + "-" * 900 + "x", "120 deep"),
        ("return " + "(" * 300 + "x" + ")" * 300, "cannot be read"),
        ("x = 1\n    " * 30_000 + "return x", "256 KB"),
    ],
    ids=["long", "chained", "negated", "bracketed", "large"],
)
def test_input_past_a_limit_is_refused_by_name(line, limit):
    (fault,) = check_book(UnsavedBook("mine", f"def f(x: int):\n    {line}\n"))
    assert limit in fault.problem


def test_layers_of_calls_that_multiply_are_refused():
    rules = "".join(f"def r{n}():\n    return r{n + 1}() + r{n + 1}()\n" for n in range(40))
    (fault,) = check_book(UnsavedBook("mine", f"{rules}def r40():\n    return 0\n"))
    assert "1,000,000 lines" in fault.problem
