"""`tenfoot monsters`, with B/X's own tables as the source of what is worked out."""

import json

import pytest
from folders import keep

from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question


@pytest.fixture
def monsters(cli, tmp_path):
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
    keep(home, {"monsters/bog.txt": "slurper HD 1 AC 7 1d6 ML 7"})
    result = cli(command)
    assert result.exit_code == 0 and "slurper" in result.stdout.lower()


def test_a_handout_reads_back_as_the_monsters_that_it_printed(cli, tmp_path):
    (tmp_path / "mine.txt").write_text(
        "Drake: AC 2 [17], HD 7, Att 2 × claw (1d4), sting (1d6 + poison) or breath, ML 8; "
        "+2 to saves; hoots\n"
        "Hulk HD 6+3 AC 4 1d6/1d6 F6 MV 12 ML 10; regenerates 3 hp per round; immune to fire and cold\n"
    )
    assert cli("handout --monsters mine.txt -o printed.md").exit_code == 0
    written, printed = (
        json.loads(cli(f"monsters {name} --json").stdout) for name in ("mine.txt", "printed.md")
    )
    for monster in written + printed:
        del monster["line"], monster["worked_out"], monster["assumed"]
    assert printed == written
    assert (printed[0]["poison_blows"], printed[0]["left_out"], printed[1]["regains"]) == ([3], ["hoots"], 3)


def test_a_fight_says_which_stats_the_block_did_not_give(cli, tmp_path):
    (path := tmp_path / "newt.txt").write_text("newt HD 1 AC 7 ML 12")
    assert "as in the book: attacks=1d6" in cli(f'odds bx:fight "fighter 1" newt --monsters {path}').stdout


def test_a_rolled_character_and_a_fifth_edition_block(cli, tmp_path):
    (path := tmp_path / "hero.txt").write_text(cli("table rockets --seed 3").stdout)
    [hero] = json.loads(cli(f"monsters {path} --json").stdout)
    assert (hero["name"], hero["health"], hero["armour"], hero["will"]) == ("Doctor Quennell", 4, 8, 2)
    path.write_text("Imp\nArmor Class 15\nHit Points 7 (2d6)\nChallenge 1/4 (50 XP)\n")
    assert "fifth edition" in cli(f"monsters {path}").stderr


def test_namesakes_are_told_apart_by_their_files(tmp_path):
    files = [tmp_path / "bog.txt", tmp_path / "fen.txt"]
    for hp, path in enumerate(files, 1):
        path.write_text(f"ogre HD 4 AC 5 hp {hp}")
    typed = ("fighter 1", "bog's ogre, 2 fen's ogres, stock ogre")
    _, *ogres = pose(Question("bx", "fight", typed, monsters=tuple(files))).cast.records
    assert [ogre.fields["hp"] for ogre in ogres] == [1, 2, 2, 19]
