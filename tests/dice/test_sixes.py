"""Any die from d6s: fair, as quick as the published method, and true to its printed grid."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from tenfoot.dice.sixes import chart_for, roll_by

MEAN_ROLLS = {2: "1", 3: "1", 4: "1.5", 5: "1.2", 8: "2.5", 10: "2.2", 12: "2", 20: "2.7", 100: "4.4"}


@pytest.mark.parametrize(("sides", "mean"), [*MEAN_ROLLS.items(), (7, "72/35"), (30, "2.2")])
def test_mean_rolls(sides, mean):
    assert chart_for(sides).mean_rolls == Fraction(mean)


def first_time_rolls(sides):
    """Every roll that needs no die rolled again."""
    chart = chart_for(sides)
    for tape in product(range(1, 7), repeat=sum(stage.dice for stage in chart.stages)):
        left = list(tape)
        try:
            yield tape, roll_by(chart, lambda sides, left=left: left.pop(0)).result
        except IndexError:
            continue


@pytest.mark.parametrize("sides", [*range(2, 38), 60, 100, 101])
def test_every_side_is_equally_likely(sides):
    counts = Counter(result for _, result in first_time_rolls(sides))
    assert sorted(counts) == list(range(1, sides + 1))
    assert len(set(counts.values())) == 1


def test_the_grid_agrees_with_the_roll(cli):
    lines = cli("d6 d20").stdout.splitlines()
    assert "2.7" in lines[-1]
    grid = {int(line.split("|")[0]): line.split("|")[1].split() for line in lines[3:7]}
    for (first, second), result in first_time_rolls(20):
        assert int(grid[first][second - 1]) == result == second + 5 * (first - 1)


def test_rolling_by_the_chart_shows_each_d6(cli):
    *rolls, seed = cli("d6 d4 --roll --times 30 --seed 1").stdout.splitlines()
    assert (len(rolls), seed) == (30, "Seed 1.")
    assert all(re.fullmatch(r"d4 from d6s \[(\([56]r\) )*([1-4])\] = \2", line) for line in rolls)
    assert any("r)" in line for line in rolls)


@pytest.mark.parametrize(("die", "words"), [("d1", "2 to"), ("2d8", "one plain die"), ("d66", "d(66)")])
def test_refusals(cli, die, words):
    result = cli(f"d6 {die}")
    assert result.exit_code == 2
    assert words in result.stderr
