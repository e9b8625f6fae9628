"""A small invented file for each kind of oddity that real collections have, against what its words say."""

import json
from pathlib import Path

import pytest

from tenfoot.dice.foundry import to_foundry
from tenfoot.dice.notation import parse
from tenfoot.tables.opening import named_paths, named_tables

FILES = Path(__file__).with_name("odd_files")


def odds_of(cli, name, more=""):
    done = cli(f"table {FILES / name} --odds --json {more}")
    [odds] = json.loads(done.stdout)
    return [round(100 * each["p"], 2) for each in odds["outcomes"]]


@pytest.mark.parametrize(
    ("name", "more", "chances"),
    [
        ("two-dice-first-blank.md", "--table 2", [30, 20, 30, 20]),
        ("independent-chances.md", "", [25, 60, 10, 27]),
        ("large-weights.csv", "", [28.57, 71.42, 0.01]),
        ("fine-weights.csv", "", [96.88, 3.12]),
        ("rows-on-one-line.md", "", [40, 35, 20, 5]),
        ("bold-header-as-row.md", "", [33.33] * 3),
        ("worded-references.md", "--follow", [12.5] * 6 + [25]),
        ("foundry-keep-formula.json", "", [2.78, 8.33, 13.89, 19.44, 25, 30.56]),
        ("foundry-drawn.json", "", [100]),
    ],
)
def test_the_chances_are_those_written(cli, name, more, chances):
    assert odds_of(cli, name, more) == chances


@pytest.mark.parametrize(
    ("name", "dice", "result"),
    [
        ("wrapped-line-number.txt", "2", "A humming orb."),
        ("indented-sub-list.md", "5,1", "Raiders: Orcs"),
        ("coins-unrolled.txt", "1,9", "9cp"),
        ("number-appearing-unrolled.md", "1,4", "Mudlings (4)"),
        ("half-rolled-sum.txt", "1,56", "A jar holding 56 silver pieces"),
        ("obsidian-dice-flags.md", "1,5", "You age 5 years"),
        ("foundry-overlap.json", "1", "Sword; and 10 gp"),
    ],
)
def test_a_roll_gives_one_finished_result(cli, name, dice, result):
    assert cli(f"table {FILES / name} --dice {dice}").stdout.partition("  [")[0] == result


def exported_for_foundry(cli, source):
    """Checked against RollTableData and TableResultData in Foundry's API reference, versions 12 to 14.

    A row's `description` is not among those. Version 13 shows it in place of `text`.
    """
    table = json.loads(cli(f"table {source} --format foundry").stdout)
    shape = {"name": str, "formula": str, "replacement": bool, "displayRoll": bool, "results": list}
    assert {key: type(value) for key, value in table.items()} == shape
    shape = {"type": str, "text": str, "description": str, "weight": int, "range": list, "drawn": bool}
    for row in table["results"]:
        low, high = row["range"]
        assert (row["type"], type(low), type(high), low <= high) == ("text", int, int, True)
        assert ({key: type(value) for key, value in row.items()}, row["weight"]) == (shape, high - low + 1)
    return table


@pytest.mark.parametrize("name", sorted(named_paths(shipped=True)))
def test_every_shipped_table_is_exported_as_foundry_defines_one(cli, name):
    for place in range(1, len(named_tables(name).tables) + 1):
        assert exported_for_foundry(cli, f"{name} --table {place}")["results"]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("d66", "1d6*10+1d6"), ("d66+1", "(1d6*10+1d6)+1"), ("1d(1d6)", "1d(1d6)"), ("(1d6)d6", "(1d6)d6")],
)
def test_brackets_in_a_formula_for_foundry(ours, theirs):
    assert to_foundry(parse(ours)) == theirs


def test_a_foundry_export_has_its_dice_in_foundrys_notation(cli):
    table = exported_for_foundry(cli, FILES / "foundry-export.md")
    assert [row["text"] for row in table["results"][:2]] == ["[[3d6*10]] gp", "[[1d6x]] rats"]
    assert table["name"] == "Tunnels & Trolls loot"
