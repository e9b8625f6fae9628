"""The full playtest, and mass combat."""

import csv
from contextlib import contextmanager
from pathlib import Path

import pytest

import tenfoot
from tenfoot.cli import asking as command

pytestmark = pytest.mark.usefixtures("small_games")


def test_the_length_of_a_fight(figures, said):
    [found] = figures("playtest coin.rules:until_six --runs 100000 --seed 1")
    spread = {each["value"]: each["p"] for each in found["spreads"]["rounds"]}
    assert [spread[n] for n in (1, 2, 3)] == pytest.approx([1 / 6, 5 / 36, 25 / 216], abs=0.004)
    # 1 - (5/6)^n passes a half at 4, and 95% at 17.
    assert "median 4, nine runs in ten from 1 to 17" in said(
        "playtest coin.rules:until_six --runs 100000 --seed 1"
    )


def test_precision_takes_the_runs_that_it_needs_and_few_more():
    found = tenfoot.playtest("coin.rules:until_six", precision=0.001, seed=1)
    low, high = found.interval(True)
    assert max(found.chance(True) - low, high - found.chance(True)) <= 0.001
    needed = 0.2 * 0.8 * (1.96 / 0.001) ** 2
    assert needed * 0.98 < found.runs < needed * 1.15


def test_threads_change_no_figure(figures):
    line = 'playtest bx:fight "4 fighter 1" "6 goblins" --precision 0.5% --seed 3 --threads'
    assert figures(f"{line} 1") == figures(f"{line} 3")


def test_like_creatures_share_a_row_unless_their_place_matters(said):
    line = 'playtest bx:fight "3 fighter 1" "2 orcs, ogre" --runs 3000 --seed 1'
    assert "fighter 1 #1 to #3, each" in said(line)
    assert "fighter 1 #2 " in said(f"{line} --set targets=first --set morale=no".replace("2 orcs, ", ""))


def test_the_run_that_is_shown_ended_that_way(figures, said):
    [found] = figures('playtest bx:fight "fighter 1" orc --runs 200 --seed 2 --show "Party Falls"')
    assert found["shown"]["outcome"] == "party falls"
    assert "Fighter 1 dies." in found["shown"]["log"]
    falls = next(each["p"] for each in found["outcomes"] if each["outcome"] == "party falls")
    assert {each["creature"]: each["p"] for each in found["deaths"]}["fighter 1"] == falls
    assert 'None of these 50 runs ended in "lost"' in said("playtest coin.rules:toss 9 --runs 50 --show lost")


def test_ctrl_c_prints_the_figures_so_far(said, monkeypatch):
    @contextmanager
    def impatient(doing, meanwhile):
        def stop(done, planned):
            if done > 1000:
                raise KeyboardInterrupt

        yield stop

    monkeypatch.setattr(command, "progress_shown", impatient)
    text = said("playtest coin.rules:toss --runs 1000000000", status=130)
    assert "won" in text
    assert "by Ctrl-C" in text


def test_csv_and_chart(cli):
    done = cli('playtest bx:fight "fighter 1" orc --runs 500 --csv --plot chart.pdf')
    kinds = {row["measure"] for row in csv.DictReader(done.stdout.splitlines())}
    assert kinds == {"chance", "tally", "spread of rounds", "death"}
    assert Path("chart.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--runs 10 --precision 1%", "not both"),
        ("--precision 0.5", "write 0.5% or 0.005"),
        ("--precision nan", "A precision is from"),
        ("--precision fine", "written like 0.5%"),
        ("--runs 10000000000 --show wun", 'Did you mean "won"?'),
        ("1..3 --show won", "cannot go with a range"),
    ],
)
def test_refusals(said, options, cause):
    assert cause in said(f"playtest coin.rules:toss {options}", status=2)


def test_two_thousand_creatures(cli):
    done = cli('playtest bx:fight "1000 fighter 1" "1000 goblins" --set morale=no --runs 60 --seed 1')
    assert "fighter 1 #1 to #1000, each" in done.stdout
    assert len(done.stdout.splitlines()) < 60


@pytest.mark.parametrize("name", ["play", "odds", "playtest", "compare --try shields"])
def test_one_creature_too_many(said, name):
    assert "at most 2,000 creatures" in said(f'{name} bx:fight "1000 fighter 1" "1001 goblins"', status=2)
