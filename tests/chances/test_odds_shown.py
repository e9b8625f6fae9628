"""Odds as text, JSON, CSV and charts, and as rolls on other dice."""

import csv
import io
import json
import re
from fractions import Fraction

import pytest
from pypdf import PdfReader
from shown import text_shown

from tenfoot.casting.in_force import Rulings
from tenfoot.chances.bands import bands_of
from tenfoot.chances.odds import NEVER_ENDS, Odds
from tenfoot.chances.odds_data import odds_csv, odds_json
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.one_die import equivalent
from tenfoot.chances.present_odds import present_odds
from tenfoot.chances.shares import share
from tenfoot.document.formats import chart_file
from tenfoot.document.numerals import one_in, percent, percent_range
from tenfoot.document.spreadsheet import csv_text
from tenfoot.notes import Note

PLAYTEST = Odds(
    "brawl $x^{$ [b]\x1b[31m",
    "sampled",
    {"pinned": 4100, "=thrown off": 5880, NEVER_ENDS: 20},
    10_000,
    tallies={"rounds": Fraction(352, 100), "blows": None},
    tally_margins={"rounds": 0.0412},
    seed=7,
    rulings=Rulings(armour_ignored="5"),
    decisions=("Splinter your shield? yes",),
    house_rules={"choke": Fraction(1, 4)},
    unseen=("killed",),
    notes=(Note("Mind the step."),),
)
SOMETIMES_ENDLESS = Odds("walk", "exact", {**dict.fromkeys(range(500), 1), NEVER_ENDS: 500}, 1000)
LONG_ROWS = Odds("table", "exact", {f"{n} " + "goblins and more " * 9: n for n in range(1, 60)}, 1770)


def text_of(*questions, **options):
    return text_shown([dice_odds(question) for question in questions], **options)


def row(text, label):
    return next(line.split() for line in text.splitlines() if line.strip().startswith(f"{label}  "))


@pytest.mark.parametrize(
    ("text", "chance", "nearer"),
    [
        ("2d6 >= 10", "1/6", 3),
        ("2d6+1 >= 10", "5/18", 6),
        ("2d6+2 >= 10", "5/12", 8),
        ("3d6kh2 >= 10", "77/216", 7),
        ("3d6kh2+1 >= 10", "113/216", 10),
        ("3d6kh2+2 >= 10", "49/72", 14),
        ("2d6 > 6", "7/12", 12),
        ("2d6+1 > 6", "13/18", 14),
        ("2d6+2 > 6", "5/6", 17),
    ],
)
def test_priddys_maze_rats_table(text, chance, nearer):
    assert dice_odds(text).chance(True) == Fraction(chance)
    found = equivalent(Fraction(chance), 20)
    assert found.nearer == nearer
    assert found.below < Fraction(chance) * 20 < found.above == found.below + 1
    assert f"{nearer} ({nearer * 5}%)*" in text_of(text)


def test_equivalents_that_fit_or_fall_halfway():
    assert row(text_of("2d6 >= 10"), "X-in-6") == ["X-in-6", "1-in-6", "(16.67%)"]
    assert row(text_of("d6! >= 5"), "X-in-6") == ["X-in-6", "2-in-6", "(33.33%)"]
    assert row(text_of("d8 = 1"), "d20") == ["d20", "2", "(10%)", "or", "3", "(15%)"]
    assert "5 (25%)" in text_shown([Odds("danger", "exact", {"safe": 1, "harmed": 3}, 4)])


def test_a_histogram():
    text = text_of("2d6", fractions=True)
    assert row(text, "4")[:5] == ["4", "8.33%", "91.67%", "16.67%", "1/12"]
    assert "Mean 7, standard deviation 2.4152, from 2 to 12." in text
    assert "5th 3, 25th 5, median 7, 75th 9, 95th 11" in text
    assert text.endswith("Exact.")


def test_side_by_side():
    text = text_of("d4", "2d2", "d6 > 2", "d6 > 5")
    assert row(text, "3") == ["3", "25.00%", "50.00%", "50.00%", "75.00%"]
    assert row(text, "Mean") == ["Mean", "2.5", "3"]
    assert row(text.partition("on one die")[2], "d6 > 2")[3:7] == ["66.67%", "13*", "or", "14"]


def test_nothing_possible_is_shown_as_impossible_or_certain():
    tiny = Fraction(1, 6**1000)
    assert [percent(p) for p in (0, tiny, 1 - tiny, 1)] == ["0%", "<0.0001%", ">99.9999%", "100%"]
    assert [percent(p) for p in (0.009716, 0.99996, 77 / 216)] == ["0.9716%", "99.9960%", "35.65%"]
    assert [one_in(p) for p in (Fraction(1, 36), 0.4, 6**-10, tiny)] == [
        "1 in 36",
        "1 in 2.5",
        "1 in 60.5 million",
        "1 in 10^778",
    ]
    every_run = Odds("win", "sampled", {True: 1000}, 1000, seed=1)
    for text in (text_of("1000d6 = 6000"), text_of("d6! >= 500"), text_shown([every_run])):
        assert not re.search(r"(?<![\d.])(0|100)(\.0+)?%", text)


def test_a_playtest_shows_all_that_it_assumed():
    text = text_shown([PLAYTEST])
    for words in [
        "40.04 to 41.97%",
        "never seen",
        "3.52 ± 0.041",
        "infinite",
        "10,000 runs, seed 7",
        "armour_ignored=5",
        "Splinter your shield? yes",
        '"choke" came into play in 25.00% of runs',
        "Mind the step.",
    ]:
        assert words in text
    assert "\x1b" not in text


@pytest.mark.parametrize(
    "text", ["1000d6", "d6!", "-d6!", "d100", "d20*d20", "100d6*10+3", "d30/d30", "d666"]
)
def test_bands_hold_each_outcome_once(text):
    odds = dice_odds(text)
    bands = bands_of([odds], 60)
    assert len(bands) <= 62
    assert sum(band.weights[0] for band in bands) == sum(odds.weights.values())
    for band in bands:
        assert band.weights[0] == sum(w for n, w in odds.weights.items() if band.low <= n <= band.high)


def test_reports_fit_the_terminal():
    dice = [
        dice_odds(text) for text in ["1000d6", "3d6!", "d20/3", "7", "8d6kh3 + 2d6daro - d4 > 15", "1 > 2"]
    ]
    answers = [*dice, PLAYTEST, SOMETIMES_ENDLESS, LONG_ROWS]
    for shown in [*([odds] for odds in answers), answers, answers * 3]:
        assert max(map(len, text_shown(shown).splitlines())) <= 80
    assert row(text_shown([SOMETIMES_ENDLESS]), NEVER_ENDS)[2] == "50.00%"


def test_json_of_each_method():
    assert odds_json(dice_odds("2d6 >= 10")) == {
        "question": "2d6 >= 10",
        "method": "exact",
        "mean": None,
        "tallies": {},
        "outcomes": [
            {"outcome": True, "p": 1 / 6, "fraction": "1/6"},
            {"outcome": False, "p": 5 / 6, "fraction": "5/6"},
        ],
    }
    assert json.dumps([each["outcome"] for each in odds_json(dice_odds("d2/2"))["outcomes"]]) == "[0.5, 1]"
    bounded = odds_json(dice_odds("d6!"))
    assert 0 < bounded["unresolved"] <= 1e-12
    assert bounded["outcomes"][0] == {"outcome": 1, "p": 1 / 6}
    sampled = odds_json(PLAYTEST)
    assert (sampled["runs"], sampled["seed"], sampled["tallies"]) == (
        10_000,
        7,
        {"rounds": 3.52, "blows": None},
    )
    assert sampled["outcomes"][0]["low"] == pytest.approx(0.4004, abs=1e-4)


def test_json_of_a_fraction_with_thousands_of_digits():
    odds = Odds("long shot", "exact", {True: 1, False: 10**5000 - 1}, 10**5000)
    assert json.loads(json.dumps(odds_json(odds)))["outcomes"][0]["fraction"] == "1/1" + "0" * 5000
    assert "1 in 10^5000" in text_shown([odds], fractions=True)


def test_csv():
    rows = list(csv.DictReader(io.StringIO(odds_csv([dice_odds("-d4"), PLAYTEST]))))
    first = ["'-d4", "-4", "0.25", "1.0", "0.25", "exact"]
    assert list(rows[0].values())[:6] == first
    assert (rows[5]["outcome"], rows[5]["runs"], rows[5]["rulings"]) == (
        "'=thrown off",
        "10000",
        "armour_ignored=5",
    )
    assert csv_text([["=1+1", " @a", "+1 sword", "-3", -3, Fraction(-1, 2), None, "a,b"]]) == (
        "'=1+1,' @a,'+1 sword,-3,-3,-0.5,,\"a,b\"\n"
    )


def test_charts_keep_users_text_and_say_their_method():
    (page,) = PdfReader(
        io.BytesIO(chart_file(present_odds([dice_odds("3d6"), dice_odds("d20!"), PLAYTEST]), "pdf"))
    ).pages
    for words in ["$x^{$", "mean 10.5", "41.00%", "Exact", "Bounded", "seed 7", "armour_ignored=5"]:
        assert words in page.extract_text()


def test_chart_files():
    assert chart_file(present_odds([LONG_ROWS, SOMETIMES_ENDLESS]), "png").startswith(b"\x89PNG")
    svg = chart_file(present_odds([dice_odds("7")]), "svg")
    assert b"<svg" in svg
    assert svg == chart_file(present_odds([dice_odds("7")]), "svg")


@pytest.mark.parametrize(
    ("hits", "runs", "shown"),
    [(3964, 4000, "99.10%"), (31, 5000, "0.62%"), (1, 40_000, "0.0025%"), (61_234, 10**7, "0.6123%")],
)
def test_a_sampled_chance_has_no_more_decimals_than_its_runs_support(hits, runs, shown):
    assert share(Odds("", "sampled", {True: hits, False: runs - hits}, runs), hits) == shown


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [
        (0.002848, 0.007102, "0.28 to 0.71%"),
        (0.985, 0.99234, "98.50 to 99.23%"),
        (0.000412, 0.000531, "0.0412 to 0.0531%"),
        (0.000044, 0.001415, "0.0044 to 0.1415%"),
    ],
)
def test_an_interval_has_no_more_digits_than_its_width_supports(low, high, shown):
    assert percent_range(low, high) == shown
