"""`tenfoot monsters`, with B/X's own tables as the source of what is worked out."""

import json

import pytest


@pytest.fixture
def monsters(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, options="--json", name="mine.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return cli(f"monsters {name} {options}")

    return run


def test_what_a_block_leaves_out_is_worked_out(monsters):
    (ogre,) = json.loads(monsters("ogre HD 4+1 AC 5 1d10 F4 ML 10").stdout)
    expected = {"name": "ogre", "ac": 5, "hit_dice": "4d8+1", "attacks": ["1d10"], "hp": 19, "thac0": 15}
    assert ogre.items() >= {**expected, "morale": 10, "save_death": 10}.items()
    assert {"hp", "thac0"} <= set(ogre["worked_out"])
    assert "move=120" in ogre["assumed"][-1]


def test_a_bad_entry_goes_to_stderr_and_the_rest_are_shown(monsters):
    result = monsters("newt HD 1 AC 7 bite (1d2 + warts)\nblob HD ?? AC 5", "")
    assert result.exit_code == 0
    assert "attacks=1d2" in result.stdout
    assert "Left out    warts" in result.stdout
    assert result.stderr.strip().startswith("mine.txt:2:9: blob has Hit Dice")


def test_unclear_armour_class_is_refused_until_the_option_settles_it(monsters):
    refused = monsters("newt HD 1 AC 10")
    assert (refused.exit_code, refused.stdout, "--ac ascending" in refused.stderr) == (2, "", True)
    assert json.loads(monsters("newt HD 1 AC 10", "--ac ascending --json").stdout)[0]["ac"] == 9


def test_a_column_sets_any_field_and_an_unknown_one_is_named(monsters):
    result = monsters("name,HD,AC,Slow,Colour\nslug,2,8,yes,grey\neft,1,7,maybe", name="mine.csv")
    (slug,) = json.loads(result.stdout)
    assert (slug["slow"], slug["left_out"]) == (True, ["colour (not a field in bx)"])
    assert "mine.csv:3" in result.stderr


def test_a_block_of_another_game_finds_its_book(monsters, home):
    (home / "rules").mkdir(parents=True)
    fields = "".join(f"    {name}: int = 0\n" for name in ("hp", "pluck", "guile"))
    (home / "rules" / "capers.rules").write_text(f'"""Capers."""\n\nclass Creature:\n{fields}')
    result = monsters("name,hp,pluck,guile\nfox,3,2,5", name="mine.csv")
    assert json.loads(result.stdout)[0].items() >= {"book": "capers", "pluck": 2}.items()
    assert "capers" in result.stderr


def test_stock_creatures_have_the_printed_hit_points_and_thac0(cli):
    stock = {creature["name"]: creature for creature in json.loads(cli("monsters --json").stdout)}
    printed = {
        "normal human": (2, 20), "kobold": (2, 19), "goblin": (3, 19), "troll": (30, 13),
        "chimera": (40, 12), "bronze golem": (90, 6), "fighter 1": (4, 19), "fighter 4": (18, 17),
    }  # fmt: skip
    assert {name: (stock[name]["hp"], stock[name]["thac0"]) for name in printed} == printed
    assert (stock["orc"]["intelligent"], stock["wolf"]["intelligent"]) == (True, False)
    assert "ochre jelly" in cli("monsters").stdout


@pytest.mark.parametrize(
    "command",
    ["monsters Bog", "rank bog", "handout --monsters bog.txt", "odds bx:attack slurper orc --monsters bog"],
)
def test_every_command_finds_a_kept_file_by_name(cli, home, command):
    (home / "monsters").mkdir(parents=True)
    (home / "monsters/bog.txt").write_text("slurper HD 1 AC 7 1d6 ML 7")
    result = cli(command)
    assert result.exit_code == 0 and "slurper" in result.stdout.lower()
