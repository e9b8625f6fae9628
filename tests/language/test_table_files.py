"""A rule rolls on a table that is kept in a file, in whatever format."""

import json
from fractions import Fraction

import pytest
from at_the_table import solved
from folders import keep

WEATHER = {
    "weather.md": "# Weather\n\n| d6 | Result |\n|---|---|\n| 1-4 | rain |\n| 5-6 | fog |\n",
    "weather.txt": "1–4 rain\n5–6 fog\n",
    "Weather.CSV": "Roll;Result\n1-4;rain\n\n5-6;fog\n",
    "weather.json": json.dumps(
        {
            "name": "Weather",
            "formula": "1d6",
            "results": [{"text": "rain", "range": [1, 4]}, {"text": "fog", "range": [5, 6]}],
        }
    ),
}
BOOK = 'WEATHER = table("weather")\n\ndef today():\n    """Roll for it."""\n    return roll(WEATHER).result\n'


@pytest.mark.parametrize("name", WEATHER)
def test_any_format_gives_the_same_odds_and_handout(book, cli, name):
    book(BOOK)
    book(WEATHER[name], name)
    assert solved("mine.rules:today").chance("rain") == Fraction(2, 3)
    assert "| 1–4 | rain |" in cli("handout mine.rules").stdout


def test_a_changed_table_is_read_again(book):
    book(BOOK)
    book("1-4 rain\n5-6 fog\n", "weather.txt")
    assert solved("mine.rules:today").chance("fog") == Fraction(1, 3)
    book("1-3 rain\n4-6 fog\n", "weather.txt")
    assert solved("mine.rules:today").chance("fog") == Fraction(1, 2)


def test_a_table_in_the_users_folder_and_a_column_by_its_heading(book, home):
    keep(home, {"tables/loot.md": "| 2d6 | Poor | Rich |\n|-|-|-|\n| 2-11 | 1 | 1d4 |\n| 12 | 2 | 100 |\n"})
    book('RICH = table("loot", "Rich")\n\ndef loot():\n    return roll(roll(RICH).rich)\n')
    assert solved("mine.rules:loot").mean == Fraction(35, 36) * Fraction(5, 2) + Fraction(100, 36)


def test_a_gap_in_the_file_is_refused_at_the_books_line(book, said):
    book(BOOK)
    book("1-2 rain\n5-6 fog\n", "weather.txt")
    refusal = said("odds mine.rules:today", status=2)
    assert refusal.startswith("mine.rules:1:") and "3" in refusal.partition(" ")[2]


def test_a_table_is_found_by_a_word_and_printed(book, cli):
    book(
        'ARMS = table("""\n| weapon | damage |\n| sword | d8 |\n| dagger | d4 |\n""")\n'
        'PRICE = {"sword": 10, "dagger": 3}\n\n'
        'def blow(weapon: Literal["sword", "dagger"]):\n    """Strike."""\n'
        "    return roll(ARMS[weapon].damage) + PRICE[weapon]\n"
    )
    assert solved("mine.rules:blow", "dagger").mean == Fraction(11, 2)
    printed = cli("handout mine.rules").stdout
    assert "| dagger | d4 |" in printed and "| sword | 10 |" in printed


def test_an_answer_says_when_a_users_file_stands_in_for_a_shipped_one(home, said):
    keep(home, {"tables/maze-spells.csv": "d4,Deeds,Moods,Stuffs,Shapes\n1-2,Xa,Xa,Xa,Xa\n3-4,Xa,Xa,Xa,Xa\n"})
    told = said('play mazerats:fill_spell_slots "adventurer 1 (spell_slots=1)"')
    assert "has the spell Xa Xa." in told and "Your own maze-spells.csv takes the place" in told
