"""The shipped tables, against the rolls and rules that their games print."""

from itertools import product

import pytest
from folders import keep

from tenfoot.chances.of_tables import table_odds
from tenfoot.errors import TenfootError
from tenfoot.tables.consulting import table, table_faults
from tenfoot.tables.opening import named_tables, table_names
from tenfoot.tables.reading import read_tables


@pytest.mark.parametrize(
    ("dice", "name"),
    [
        ("61-12-13-65", "Telebiological Amplification Web"),
        ("53-66-55-46", "Protowarp Preservation Prism"),
        ("44-41-34-63", "Neuromineral Evocation Visor"),
        ("46-46-11-11", "Null Phase Abjuration Baton"),
        ("61-63-11-11", "Teleocular Abjuration Baton"),
        ("46-63-11-11", "Null-ocular Abjuration Baton"),
    ],
)
def test_wonders(dice, name):
    assert table("wonders", dice=dice).text == name
    parts = named_tables("wonders").tables[1]
    sheet = "Gadgets\n\t\tA\tB\tC\tD\n" + "".join(
        "\t".join([*str(r.span.low), *r.cells]) + "\n" for r in parts.rows
    )
    assert table(read_tables(sheet.encode(), "gadgets.tsv"), dice=dice).text == name


def test_no_two_rolls_give_the_same_wonder():
    d66 = [10 * ten + unit for ten, unit in product(range(1, 7), repeat=2)]
    dice = [roll for a, b in product(d66, d66) for roll in (a, b, 11, 11)]
    assert len({roll.text for roll in table("wonders", times=36**2, dice=dice).rolls}) == 36**2
    answer = table_odds("wonders")
    assert [len(odds.weights) for odds in answer.odds] == [36] * 4
    assert answer.variety.count == 1_679_616


def test_rockets_characters_follow_the_rules():
    characters = [dict(roll.fields) for roll in table("rockets", times=300, seed=1).rolls]
    humans = {"Wild Human", "Clave Human", "Time-lost Human"}
    assert {c["Kind"] for c in characters} == {
        *humans,
        "Inventor",
        "Atlantean",
        "Selenite",
        "Martian",
        "Robot",
    }
    for character in characters:
        assert sorted(character[ability] for ability in ("STR", "DEX", "WIL")) == ["+0", "+1", "+2"]
        assert (character["Health"], character["Armour"][0]) == ("4", "8")
        assert len(set(character["Items"].split(", "))) == 6
        has_wonder = character["Kind"] in ("Inventor", "Robot")
        assert ("Wonder" in character) == character.get("Reliability die", "").startswith("d4") == has_wonder


@pytest.mark.parametrize("name", ["rockets", "wonders"])
def test_shipped_tables_need_no_remark(name):
    assert table_faults(named_tables(name)) == []
    assert table(name).notes == ()


def test_the_users_own_files_have_names(home):
    keep(home, {"tables/Moon Loot.txt": "1 Dust\n2 A {wonders}"})
    assert table_names() == ["Moon Loot", "maze-spells", "rockets", "wonders"]
    assert table("moon-loot", dice="2 53 66 55 46").text == "A Protowarp Preservation Prism"


def test_a_name_is_never_a_path(tmp_path):
    (tmp_path / "secret.txt").write_text("1 a\n2 b")
    with pytest.raises(TenfootError, match="no table file"):
        named_tables(str(tmp_path / "secret.txt"))
    rolls = table(read_tables(f"- {{{tmp_path / 'secret.txt'}}}".encode(), "paste"))
    assert "Dangling" in rolls.warnings[0].problem
