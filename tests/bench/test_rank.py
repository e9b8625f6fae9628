"""Rankings, in a game where a monster's worth is its weight over a peasant's."""

import csv
import pickle
from pathlib import Path

import pytest

from tenfoot import api


def test_stock_foes_are_rated_and_class_levels_are_not(figures):
    mountain, ox, hen = figures("rank --book tug.rules --seed 1")
    assert (mountain["name"], mountain["low"], mountain["high"]) == ("mountain", 500, None)
    assert (ox["name"], ox["not_modelled"]) == ("ox", ["kicks"])
    assert (ox["worth"], hen["worth"]) == pytest.approx((3, 0.5), rel=0.12)


def test_the_report(said):
    text = said("rank --book tug.rules --seed 1")
    for words in ("over 500", "one is a match for", "Not modelled: ox: kicks", 'half end in "hurrah"'):
        assert words in text


def test_rulings_and_another_yardstick():
    found = api.rank(book="tug.rules", rulings={"handicap": 4}, yardstick="knight 1", seed=1)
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
