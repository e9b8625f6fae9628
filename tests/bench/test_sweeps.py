"""Ranges, and the lines and grids that come of them."""

import csv
import pickle
import re
from fractions import Fraction
from pathlib import Path

import pytest
from shown import text_shown

import tenfoot
from tenfoot.bench.sweeping import sweep_odds
from tenfoot.casting.question import Question
from tenfoot.casting.ranges import ranges_in, with_values
from tenfoot.chances import solving
from tenfoot.chances.odds import Interrupted
from tenfoot.chances.solving import Effort
from tenfoot.cli import progress

pytestmark = pytest.mark.usefixtures("small_games")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1..3 kobolds", ["1 kobolds", "2 kobolds", "3 kobolds"]),
        ("orc (ac=1..-1)", ["orc (ac=1)", "orc (ac=0)", "orc (ac=-1)"]),
        ("d20-1..1", ["d20-1", "d20+0", "d20+1"]),
        ("d20 - 1..2", ["d20 - 1", "d20 - 2"]),
        ("d20 >= −1...0", ["d20 >= -1", "d20 >= 0"]),
        ("fighter 1 (hp=10..30..10)", [f"fighter 1 (hp={n})" for n in (10, 20, 30)]),
        ("2d6..d10", ["2d6", "2d8", "2d10"]),
    ],
)
def test_spellings_of_a_range(typed, meant):
    [found] = ranges_in(typed)
    assert [with_values(typed, [value]) for value in found.values] == meant


def test_labels_and_faces_are_not_ranges():
    assert not ranges_in("d{1..6} + d6 [rooms 1..3]")


def test_a_grid_of_an_argument_and_a_ruling(figures):
    found = figures("odds coin.rules:toss -1..1 --set needed=3..4")
    assert [each["at"] for each in found][:2] == [{"bonus=-1..1": -1, "needed=3..4": n} for n in (3, 4)]
    assert [each["outcomes"][0]["fraction"] for each in found] == ["1/2", "1/3", "2/3", "1/2", "5/6", "2/3"]


def test_the_spread_and_the_steepest_step(said):
    text = said('odds "2d6 >= 6..9"')
    # 26, 21, 15 and 10 in 36
    assert "27.78% to 72.22%, a spread of 44.44 points" in text
    assert "Steepest step: -16.67 points, from 2d6 >= 7 to 2d6 >= 8." in text


def test_counts_and_fields_from_python():
    found = tenfoot.sweep("tug.rules:fight", "1..2 peasants", "ox (weight=10..20..10)")
    chances = {point.values: point.odds.chance("hurrah") for point in pickle.loads(pickle.dumps(found))}
    assert chances == {(n, w): Fraction(10 * n, 10 * n + w) for n in (1, 2) for w in (10, 20)}
    with pytest.raises(tenfoot.TenfootError, match=r"use tenfoot\.sweep"):
        tenfoot.odds("coin.rules:toss", "1..3")


def test_a_sampled_point_can_be_asked_again_alone(figures):
    swept = figures("playtest coin.rules:toss 0..1 --runs 500 --seed 4")
    [alone] = figures("playtest coin.rules:toss 1 --runs 500 --seed 4")
    assert swept[1]["outcomes"] == alone["outcomes"]


def test_csv_of_a_swept_comparison(cli):
    done = cli("compare coin.rules:toss 0..1 --try edge.rules --outcome WON --csv")
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [float(row["won"]) for row in rows] == pytest.approx([1 / 2, 3 / 4, 2 / 3, 3 / 4])
    assert [float(row["won change"]) for row in rows[1::2]] == pytest.approx([1 / 4, 1 / 12])


def test_no_point_beyond_a_failure_is_solved(monkeypatch):
    tried, solve = [], solving.exact_odds

    def only_small(posed, budget, when_slow):
        tried.append(len(posed.cast.records))
        return solve(posed, budget) if tried[-1] < 4 else None

    monkeypatch.setattr(solving, "exact_odds", only_small)
    found = sweep_odds(Question("tug.rules", "fight", ("6..1 peasants", "ox")), Effort(1))
    assert tried == [2, 3, 4]
    assert [point.odds.method for point in found] == ["sampled"] * 4 + ["exact"] * 2
    assert text_shown(found).count("~") == 4 + 1


def test_progress_goes_to_stderr(cli, monkeypatch):
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
    done = cli("odds coin.rules:toss 1..2")
    assert "Sweeping: 50% done." in done.stderr
    assert "Sweeping" not in done.stdout


def test_ctrl_c_keeps_the_finished_points():
    def stop(done, planned):
        if done >= 4:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        sweep_odds(
            Question("coin.rules", "toss", ("0..2",), rulings={"needed": "3..4"}), Effort(progress=stop)
        )
    assert "stopped after 3 of 6 points" in text_shown(stopped.value.so_far)


@pytest.mark.parametrize(
    ("line", "figure"),
    [("odds 1..3d6", "10.5"), ("compare coin.rules:toss 0..1 --set needed=3..4 --try edge.rules", "+8.33")],
)
def test_charts(cli, line, figure):
    assert cli(f"{line} --plot chart.svg").exit_code == 0
    assert figure in Path("chart.svg").read_text(encoding="utf-8")


def test_a_line_chart_names_its_axis_and_speaks_only_of_what_it_draws(cli):
    cli('compare odd:attack creature "creature (hp=1..3)" --try save_at_zero_hp=yes --plot chart.svg')
    texts = re.findall(r">([^<>]+)</text>", Path("chart.svg").read_text(encoding="utf-8"))
    assert {"hp", "Exact."} <= set(texts)
    assert not any("Changes" in text for text in texts)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("odds coin.rules:toss 1..40 --set needed=1..40", "1,600 points, and the limit is 1,000"),
        ("odds d6+1..99999999999", "the limit is 1,000"),
        ("odds 1..2d4..6+1..2", "this has 3"),
        ("odds d6+1..5..0", "steps of 0"),
        ('odds bx:fight "fighter 1..15" orc', '"fighter 15"'),
        ("odds coin.rules:toss 1..2 --outcome wun", 'Did you mean "won"?'),
        ("odds coin.rules:until_six --set needed=1..2 --tally round", 'Did you mean "rounds"?'),
        ("odds coin.rules:toss --outcome won", "Add a range"),
    ],
)
def test_refusals(said, line, cause):
    assert cause in said(line, status=2)


def test_a_house_rule_that_is_idle_in_one_variant_is_said_to_be_so_there_alone(said):
    question = 'terrain:fight "fighter 1" "4..5 goblins" --set frontage=2 --try frontage=0 --runs 100'
    assert 'For frontage: 0 alone. The house rule "Terrain" never' in said(f"compare {question}")


@pytest.mark.parametrize("base", ["bx", "grappling"])
def test_a_book_that_changes_how_creatures_are_made_is_never_called_idle(said, tmp_path, base):
    (tmp_path / "tough.rules").write_text(f'builds_on("{base}")\n@adds\ndef fill_in(c):\n    c.hp = 9\n')
    told = said(f'compare bx:fight "2 fighter 1" "3 orcs" --runs 2000 --try "{tmp_path / "tough.rules"}"')
    assert "Any change" not in told and '"Tough" never came' not in told
