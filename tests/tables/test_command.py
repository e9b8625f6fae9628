"""`tenfoot table`, as it is typed: its output, its saved files and its ratings."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tenfoot.chances.of_tables import table_odds
from tenfoot.tables import ratings
from tenfoot.tables.consulting import table, table_faults
from tenfoot.tables.opening import open_tables

HOARD = """\
# Hoard (2d6)
2 or less =1+1 <b> a|b *stars*\\* & [x]
3-8 {1d6} of `dice: [[#^shiny]]`
9-11 {Metal|upper} and {Worth}
12+ Roll twice

| d66 | Gem |
|-|-|
| 11-36 | Opal |
| 41-66 | Jade |
^shiny

# Bars
| d% | Metal | Worth |
|-|-|-|
| 01-90 | Tin | 2d6 gp |
| 91-00 | Gold | -5 |
"""


@pytest.fixture(autouse=True)
def hoard(tmp_path):
    (tmp_path / "hoard.md").write_text(HOARD)


def test_a_roll_shows_its_dice(cli):
    assert (
        cli("table wonders --dice 61-12-13-65").stdout
        == "Telebiological Amplification Web  [d66: 61, 12, 13, 65]\n"
    )


def test_the_seed_shown_repeats_the_roll(cli):
    first = cli("table rockets --times 3")
    assert cli(f"table rockets --times 3 --seed {first.stderr.split()[-1]}").stdout == first.stdout


def test_json(cli):
    answer = json.loads(cli("table hoard.md --table gem --dice 41 --json").stdout)
    assert answer["rolls"] == [
        {
            "text": "Jade",
            "fields": [],
            "dice": [{"die": "d66", "total": 41, "table": "Gem", "modifier": 0, "kept": True}],
        }
    ]


def test_odds(cli):
    (answer,) = json.loads(cli("table hoard.md --column metal --modifier -5 --odds --json").stdout)
    assert answer["method"] == "exact"
    assert {each["outcome"]: each["fraction"] for each in answer["outcomes"]} == {
        "Tin": "19/20",
        "Gold": "1/20",
    }
    assert "1,679,616 possible results" in cli("table wonders --odds").stdout


@pytest.mark.parametrize("suffix", [".md", ".csv", ".json"])
def test_saved_tables_roll_as_before(cli, suffix):
    assert cli(f"table hoard.md --output saved{suffix}").exit_code == 0
    assert table_faults(open_tables(f"saved{suffix}")) == []
    assert table(f"saved{suffix}", times=200, seed=1).text == table("hoard.md", times=200, seed=1).text
    assert table_odds(f"saved{suffix}").variety == table_odds("hoard.md").variety


@pytest.mark.parametrize("name", ["wonders", "rockets"])
@pytest.mark.parametrize("suffix", [".md", ".csv"])
def test_saved_generators_roll_as_before(cli, name, suffix):
    cli(f"table {name} --output saved{suffix}")
    assert table(f"saved{suffix}", times=20, seed=1).text == table(name, times=20, seed=1).text


def test_csv_holds_no_formula(cli):
    cells = [
        cell for row in csv.reader(cli("table hoard.md --format csv").stdout.splitlines()) for cell in row
    ]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_foundry_gets_dice_that_it_understands(cli):
    assert json.loads(cli("table hoard.md --table gem --format foundry").stdout)["formula"] == "1d6*10+1d6"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("table wondres", 'Did you mean "wonders"?'),
        ("table missing.md", "Cannot read missing.md"),
        ("table hoard.md --table Brs", 'Did you mean "Bars"?'),
        ("table hoard.md --times 0", "from 1 to 100,000"),
        ("table hoard.md --odds --times 3", "--times does not go with --odds"),
        ("table hoard.md --output hoard.md", "Choose another name"),
        ("table hoard.md --output hoard.doc", "Cannot tell a format"),
    ],
)
def test_refusals(cli, line, cause):
    result = cli(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_verdicts_are_remembered_and_no_result_is_asked_twice(cli):
    cli("table wonders --rate --seed 1", typed="k\nwhat\nk\nu\nc\nq\n")
    result = cli("table wonders --rate --seed 1", typed="k\n" * 8)
    # Wilson's interval for 1 of 10, as statistics texts give it.
    assert "1 of 10 rated, or 10.0% (sampled; 95% interval 1.8% to 40.4%)" in result.stdout


def test_the_words_to_blame():
    verdicts = [
        ratings.Verdict(f"{first} {last}", (first, last), clunker=last == "Paste" or first == "Null")
        for first in ("Null", "Geo", "Holo", "Tele", "Vita")
        for last in ("Paste", "Ray", "Orb")
    ]
    assert ratings.summarise(verdicts).blamed == (
        ("Paste", ratings.Share(5, 5)),
        ("Null", ratings.Share(3, 3)),
    )


def test_ratings_in_format_1_are_counted_and_not_asked_again(cli, home):
    """The release made these: a clunker and three keeps, from the same seed."""
    home.mkdir()
    with closing(sqlite3.connect(home / "ratings.sqlite3")) as store:
        store.executescript(Path(__file__).with_name("ratings-format-1.sql").read_text(encoding="utf-8"))
    rated = cli("table wonders --rate --seed 1", typed="c\n")
    assert "Clunkers: 2 of 5 rated" in rated.stdout and "Dynoelemental Examination Disk" not in rated.output


def test_ratings_from_a_newer_version_are_left_alone(cli, home):
    cli("table wonders --rate", typed="k\n")
    with closing(sqlite3.connect(home / "ratings.sqlite3")) as store:
        store.execute("PRAGMA user_version = 99")
    assert "newer Tenfoot" in cli("table wonders --rate", typed="k\n").stderr
