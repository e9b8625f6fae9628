"""BOOK.RULING changes one book's ruling, where a bare name changes that of every book."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from folders import keep

import tenfoot

pytestmark = pytest.mark.usefixtures("small_games")

GAME = """
target: int = 6
def bonus() -> int:
    return 0
def throw() -> bool:
    return roll(d6) + bonus() >= target
"""
HOUSE_RULE = """
'''{name}

Try: throw
'''
builds_on("game")
size: int = {size}
@replaces
def bonus():
    '''{name} adds {{size}}.'''
    return usual() + size
"""


@pytest.fixture(autouse=True)
def books(home):
    rivals = {
        f"{name}.rules": HOUSE_RULE.format(name=name, size=size) for name, size in (("ale", 1), ("zeal", 2))
    }
    keep(home / "rules", {"game.rules": GAME, **rivals})


def sixths(answers):
    return [round(6 * each["p"]) for odds in answers for each in odds["outcomes"] if each["outcome"] is True]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", [1, 2, 3]),
        ("--set size=4", [1, 5, 5]),
        ("--set ale.size=4", [1, 5, 3]),
        ("--set ZEAL.Size=0", [1, 2, 1]),
        ("--set zeal.rules.size=0", [1, 2, 1]),
        ("--set ale.size=4 --set zeal.size=3", [1, 5, 4]),
        ("--set ale.size=0 --set size=4", [1, 1, 5]),
        ("--set size=4 --set ale.size=0", [1, 1, 5]),
        ("--set game.target=5", [2, 3, 4]),
        ("--set ale.target=5", [1, 3, 3]),
    ],
)
def test_a_comparison_keeps_rival_rulings_apart(cli, options, expected):
    assert (
        sixths(json.loads(cli(f"compare game:throw --try ale --try zeal {options} --json").stdout))
        == expected
    )


@pytest.mark.parametrize("held", ["size", "ale.size"])
@pytest.mark.parametrize("tried", ["size", "ale.size"])
def test_a_ruling_that_is_tried_outranks_the_one_that_is_set(cli, held, tried):
    said = cli(f"compare game:throw --with ale --set {held}=2 --try {tried}=3..4 --json").stdout
    assert sixths(json.loads(said)) == [3, 4, 5]


def test_it_can_be_swept_and_given_from_python():
    points = tenfoot.sweep("game:throw", tries=["ale", "zeal"], rulings={"ale.size": "3..4"})
    assert [[6 * odds.chance(True) for odds in point.answers] for point in points] == [[1, 4, 3], [1, 5, 3]]
    assert tenfoot.odds("ale:throw", rulings={"ale.size": 3}).chance(True) == Fraction(4, 6)


def test_a_handout_keeps_them_apart_in_its_prose_and_its_odds(cli, tmp_path):
    cli(f"handout ale zeal --set ale.size=4 -o '{tmp_path}/both.md'")
    ale, _, zeal = Path(tmp_path / "both.md").read_text(encoding="utf-8").partition("zeal adds 2.")
    assert "ale adds 4." in ale and "83.33%" in ale
    assert "50.00%" in zeal and "83.33%" not in zeal


@pytest.mark.parametrize(
    ("ruling", "message"),
    [
        ("zeal.size", 'No book in use is called "zeal". There is ale.size.'),
        ("game.size", "ale.size"),
        ("ale.sise", 'Did you mean "ale.size"?'),
        ("ale.", 'no ruling called "ale."'),
        (".size", 'no ruling called ".size"'),
    ],
)
def test_a_name_that_means_nothing_is_refused(cli, ruling, message):
    done = cli(f"odds game:throw --with ale --set {ruling}=3")
    assert done.exit_code and message in " ".join(done.stderr.split())
