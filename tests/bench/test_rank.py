"""Rankings, in a game where a monster's worth is its weight over a peasant's."""

import csv
import pickle
from pathlib import Path

import pytest
from pypdf import PdfReader

import tenfoot

pytestmark = pytest.mark.usefixtures("small_games")


def test_stock_foes_are_rated_and_class_levels_are_not(figures):
    mountain, ox, hen = figures("rank --book tug.rules --seed 1")
    assert (mountain["name"], mountain["low"], mountain["high"]) == ("mountain", 500, None)
    assert (ox["name"], ox["not_modelled"]) == ("ox", ["kicks"])
    assert (ox["worth"], hen["worth"]) == pytest.approx((3, 0.5), rel=0.12)


def test_the_report(said):
    text = said("rank --book tug.rules --seed 1")
    for words in ("over 500", "3 v 1: ", "Not modelled: ox: kicks", 'half end in "hurrah"'):
        assert words in text


def test_the_chart_names_each_monster_and_what_is_off_the_scale(said):
    said("rank --book tug.rules --seed 1 --plot worth.pdf")
    drawn = PdfReader("worth.pdf").pages[0].extract_text()
    assert all(words in drawn for words in ("mountain", "over 500", "ox *", "hen", "Sampled"))


def test_rulings_and_another_yardstick():
    found = tenfoot.rank(book="tug.rules", rulings={"handicap": 4}, yardstick="knight 1", seed=1)
    worths = {rating.name: rating.worth for rating in pickle.loads(pickle.dumps(found)).ratings}
    assert (worths["ox"], worths["peasant"], worths["hen"]) == pytest.approx((6, 2, 1), rel=0.12)
    assert found.rulings == {"handicap": "4"}


def test_a_twin_of_the_yardstick_is_worth_one(cli):
    Path("foes.csv").write_text('name,ac,hit_dice,thac0,attacks,morale\n"Twin, Evil",4,1d8,19,1d8,12\n')
    [twin] = csv.DictReader(cli("rank foes.csv --ac descending --seed 1 --csv").stdout.splitlines())
    assert twin["name"] == "Twin, Evil"
    assert float(twin["worth"]) == pytest.approx(1, abs=0.08)


def test_a_game_that_cannot_be_ranked(said):
    Path("tug.rules").write_text(Path("tug.rules").read_text().replace("def fight", "def brawl"))
    assert "it needs a rule fight(" in said("rank --book tug.rules", status=2)


def test_sure_things_and_stalemates_claim_no_precision(figures):
    game = Path("tug.rules").read_text().partition("    ours =")[0]
    Path("tug.rules").write_text(
        game + "    while monsters[0].weight > 100:\n        roll(d6)\n"
        '    return "hurrah" if 10 * len(party) > monsters[0].weight * len(monsters) else "alas"\n'
    )
    found = {each["name"]: each for each in figures("rank --book tug.rules --seed 1")}
    assert (found["ox"]["low"], found["ox"]["high"]) == (3, 4)
    assert (found["mountain"]["worth"], found["mountain"]["high"]) == (None, None)
