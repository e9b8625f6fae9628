"""Spreadsheets of creatures, and the stock creatures of B/X."""

import pytest

from tenfoot.bestiary.reading import read_bestiary, read_bestiary_file
from tenfoot.bestiary.stock import read_stock
from tenfoot.files import LIBRARY, read_text

SHEET = (
    "Name,Armor Class,HD,No. of Attacks,Damage,Save As,Knife,Special\nNéwt,6,1-1,2,1-4,NM,yes,swims; hides\n"
)


@pytest.mark.parametrize(
    "data",
    [
        SHEET.encode(),
        SHEET.encode("utf-16"),
        SHEET.replace(",6,", ",6.0,").replace("Néwt", "**Néwt**").encode() + b"Total,6,,2\n",
        SHEET.replace(",", "\t").replace("\n", "\r\n").encode("cp1252"),
        f"My monsters,,\n,,\n{SHEET}\n,,\n{SHEET.splitlines()[0]}\n".encode("utf-8-sig"),
        SHEET.replace("Armor Class", "ARMOUR CLASS").replace("Knife", " knife ").encode(),
    ],
)
def test_a_sheet_saved_any_way(data):
    (block,) = read_bestiary(data, "mine.csv").blocks
    assert (block.name, [each.words for each in block.abilities]) == ("Néwt", ["swims", "hides"])
    assert block.fields == {
        "ac": "6", "hit_dice": "1d8-1", "attacks": "1d4/1d4", "save_class": "fighter", "save_level": "0",
        "knife": "yes",
    }  # fmt: skip


def test_another_games_columns_pass_through_untouched():
    (block,) = read_bestiary(b"name,attack,armor,move,damage,luck\nrat,+1,6,3,2d6!,\n", "rats.csv").blocks
    assert block.fields == {"attack": "+1", "armor": "6", "move": "3", "damage": "2d6!"}


def test_into_the_odd_columns():
    (block,) = read_bestiary(b"Name,HP,Armor,STR,WIL,Attack\nHag,4,1,7,17,claws (d8)\n", "odd.csv").blocks
    assert block.fields == {"hp": "4", "armour": "1", "strength": "7", "will": "17", "damage": "1d8"}


def test_bad_rows_are_named_and_the_rest_load():
    bestiary = read_bestiary(b"name,ac,hd\nnewt,6,1-Jan\nGiant, Hill,4,8\n,5,1\neft,5,2\n", "mine.csv")
    assert [block.name for block in bestiary.blocks] == ["eft"]
    date, comma, nameless = bestiary.faults
    assert (date.place.line, "date" in date.fix) == (2, True)
    assert (comma.place.line, "more cells" in comma.problem) == (3, True)
    assert (nameless.place.line, "no name" in nameless.problem) == (4, True)


def test_a_column_given_twice_is_refused():
    assert "Two columns" in read_bestiary(b"name,HD,Hit Dice\nnewt,1,2\n", "mine.csv").faults[0].problem


def test_stock_creatures_need_no_guess():
    bestiary = read_bestiary_file(LIBRARY / "bx.csv")
    assert len(bestiary.blocks) == 4 * 14 + 12 + 10 + 8 + 223
    assert not bestiary.faults
    assert not any(block.assumed for block in bestiary.blocks)


@pytest.mark.parametrize(
    ("name", "hit_dice", "thac0"),
    [
        ("fighter 4", "4d8", "17"),
        ("fighter 14", "9d8+10", "10"),
        ("cleric 14", "9d6+5", "12"),
        ("magic-user 11", "9d4+2", "14"),
        ("thief 9", "9d4", "14"),
        ("dwarf 12", "9d8+9", "12"),
        ("elf 10", "9d6+2", "12"),
        ("halfling 8", "8d6", "14"),
        ("normal human", "1d4", "20"),
        ("troll", "6d8+3", None),
    ],
)
def test_stock_creatures_match_the_book(name, hit_dice, thac0):
    (fields,) = [
        block.fields for block in read_bestiary_file(LIBRARY / "bx.csv").blocks if block.name == name
    ]
    assert (fields["hit_dice"], fields.get("thac0")) == (hit_dice, thac0)


def test_the_quick_reading_of_stock_agrees_with_the_full_one():
    stock = LIBRARY / "bx.csv"
    quick, full = read_stock(read_text(stock), "bx.csv").blocks, read_bestiary_file(stock).blocks
    assert [(b.name, b.fields, set(b.abilities)) for b in quick] == [
        (b.name, b.fields, set(b.abilities)) for b in full
    ]


def test_stock_keeps_its_own_games_meanings_but_not_hit_dice_as_a_sum(tmp_path):
    stock = tmp_path / "game.csv"
    stock.write_text("name,ac,move\nrat,14,6\n")
    assert read_stock(read_text(stock), str(stock)).blocks[0].fields == {"ac": "14", "move": "6"}
    stock.write_text("name,hit_dice\nrat,4+1\n")
    assert read_stock(read_text(stock), str(stock)).blocks[0].fields == {"hit_dice": "4d8+1"}


def test_stock_as_a_spreadsheet_saves_it(tmp_path):
    stock = tmp_path / "game.csv"
    stock.write_text("name,ac,move\nrat,14.0,6.00\nTotal,14,6\n")
    assert [(b.name, b.fields) for b in read_stock(read_text(stock), str(stock)).blocks] == [
        ("rat", {"ac": "14", "move": "6"})
    ]
