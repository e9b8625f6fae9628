"""Each file in refused/ holds small programs, parted by a line of dashes.

A guilty line ends in "### words", which must be found in the problem or the fix given for that line.
Any other fault, and any that is missing, fails the test.

Where the editor cannot apply a fix itself, "==> text" gives what following the advice makes of a line. In it,
\\n starts another line at the same depth, and << one from the left margin.
"""

import re
from pathlib import Path

import pytest

from tenfoot.books.contents import check_book
from tenfoot.language.shelf import UnsavedBook


def programs():
    for path in sorted(Path(__file__).with_name("refused").glob("*.txt")):
        for number, text in enumerate(re.split(r"(?m)^---\n", path.read_text(encoding="utf-8")), 1):
            yield pytest.param(text, id=f"{path.stem}-{number}")


def unmarked(text):
    return re.sub(r" *(###|==>) .*", "", text)


def faults_in(text):
    return check_book(UnsavedBook("mine", text))


def by_hand(line):
    if "  ==> " not in line:
        return unmarked(line)
    indent = re.match(" *", line)[0]
    return "\n".join(
        each[2:] if each[:2] == "<<" else indent + each for each in line.split("  ==> ")[1].split(r"\n")
    )


@pytest.mark.parametrize("text", list(programs()))
def test_following_the_advice_gives_a_book_that_checks(text):
    lines = text.split("\n")
    assert not [
        each for each in faults_in(unmarked(text)) if each.mend and "==>" in lines[each.place.line - 1]
    ]
    mended = "\n".join(map(by_hand, lines))
    for _ in range(2 * len(lines)):
        if faults := faults_in(mended):
            assert faults[0].mend, str(faults[0])
            mended = faults[0].mend.applied_to(mended)
    assert not faults_in(mended)


@pytest.mark.parametrize("text", list(programs()))
def test_each_guilty_line_gets_its_message(text):
    lines = [line.partition("  ==> ")[0] for line in text.split("\n")]
    expected = {n: line.split("### ")[1] for n, line in enumerate(lines, 1) if "### " in line}
    faults = faults_in(unmarked(text))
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
