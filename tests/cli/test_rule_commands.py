"""play, odds, rules, check and new, as a user types them."""

import json
import re
import shlex
import subprocess
import sys
import textwrap

import pytest

import tenfoot
from tenfoot.files import LIBRARY

GRAPPLE = 'grappling:grapple "6 kobolds" "fighter 4"'
FOUR_TAKE_HOLD = "15 16 17 18 1 2\n4 3 4 3\n2 5 1 4\n\n"
BOOKS = sorted(path.stem for path in LIBRARY.glob("*.rules"))


def test_real_dice_are_narrated_as_a_referee_would(cli):
    played = cli(f"play {GRAPPLE} --my-dice", FOUR_TAKE_HOLD)
    assert played.stdout.startswith("Pinned.\n")
    assert "d20 [15] [16] [17] [18] [1] [2]. 4 of 6 kobolds take hold.\n" in played.stdout
    assert "4d4 [4 3 4 3] = 14 against 4d8 [2 5 1 4] = 12.\n" in played.stdout
    assert "\nFighter 4: holders none → 4 kobolds, pinned\n" in played.stdout
    assert "Roll 4d4:" in played.stderr


def test_a_face_that_the_die_lacks_is_asked_for_again_and_decisions_are_the_players(cli):
    played = cli('play shields:attack orc "fighter 4" --my-dice', "21\nx\n20\n1\nmaybe\ny\n")
    assert "A d20 shows 1 to 20, not 21." in played.stderr
    assert "Answer no or yes." in played.stderr
    assert "ac 4 → 5" in played.stdout


def test_running_out_of_answers_is_said(cli):
    played = cli(f"play {GRAPPLE} --my-dice", "15\n")
    assert (played.exit_code, played.stdout) == (2, "")
    assert "ran out" in played.stderr


@pytest.mark.parametrize(("format", "bold"), [("markdown", "**"), ("bbcode", "[b]")])
def test_a_post_ends_with_the_command_that_replays_it(cli, format, bold):
    post = cli(f"play {GRAPPLE} --format {format}").stdout
    command = re.search(r"tenfoot (play .* --seed \d+)", post)[1]
    assert post.startswith(bold)
    assert cli(f"{command} --format {format}").stdout == post


def test_json_has_the_agreed_keys(cli):
    played = json.loads(cli(f"play {GRAPPLE} --seed 7 --json").stdout)
    assert (set(played), played["seed"]) == ({"outcome", "seed", "log"}, 7)
    (odds,) = json.loads(cli(f"odds {GRAPPLE} --json").stdout)
    # Each of six kobolds misses 14 times in 20.
    assert odds["outcomes"][0] == {
        "outcome": "missed",
        "p": pytest.approx(0.7**6),
        "fraction": "117649/1000000",
    }
    assert (odds["method"], odds["mean"]) == ("exact", None)


def test_odds_name_their_rulings_and_decisions(cli):
    text = " ".join(cli('odds shields:attack orc "fighter 1" --set worth_a_shield=3').stdout.split())
    assert "worth_a_shield=3" in text
    assert "Splinter your shield? Yes, if the blow would kill or is worth a shield." in text
    assert "morale=" not in text


@pytest.mark.parametrize(
    "creatures",
    ["2 kobolds", "2 KOBOLD", "kobold, Kobold", "2x kobolds (knife=no)", " kobold (no knife) ,kobold (),"],
)
def test_creatures_may_be_typed_in_many_ways(cli, creatures):
    (odds,) = json.loads(cli(f'odds grappling:grapple defender=Magic_User-1 "{creatures}" --json').stdout)
    assert odds["outcomes"][0]["fraction"] == "81/400"  # each misses AC 9 on 1 to 9


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("odds grapling:grapple a b", 'Did you mean "grappling"?'),
        ("odds grappling:graple a b", 'Did you mean "grapple"?'),
        ("odds grappling", "as in grappling:grapple"),
        ('play bx:fight orc "1..3 orcs"', "holds a range"),
        ("odds fight orc orc", "as in bx:fight"),
        ("play attack orc orc", "as in bx:attack"),
        ("odds bx:fight orc vs orc", 'Leave out "vs"'),
        ('odds bx:fight "a 3rd-level fighter" orc', 'Did you mean "fighter 3"?'),
        ('odds bx:fight "2 giant spiders" orc', 'Did you mean "crab spider"?'),
        ("odds bx:fight dragon orc", 'Did you mean "black dragon", "blue dragon", '),
        ('odds bx:fight "blak dragon" orc', 'Did you mean "black dragon"?'),
        ('odds bx:fight "halfling 9" orc', "Its levels run from 1 to 8."),
        ('odds bx:fight "level 2 elf" orc', 'Did you mean "elf 2"?'),
        ('odds bx:fight "orc (str=16)" orc', 'Did you mean "strength"?'),
        ('odds bx:fight "orc (wis=16)" orc', 'Did you mean "wisdom"?'),
        ('odds bx:fight "orc (HD=2)" orc', 'Did you mean "hit_dice"?'),
        ('odds bx:fight "orc (AC 2)" orc', "Write ac=2."),
        ('odds bx:fight "orc (hit_dice=4+1)" orc', "Write hit_dice=4d8+1."),
        ('odds bx:fight "orc (attacks=2)" orc', "write attacks=d6/d6"),
        ("odds bx:fight orc orc --with shields,minions", "Give each its own --with"),
        ("odds bx:fight orc orc --set worth_a_shield=3", "Add --with shields."),
        ("play 2d6", "is not a rule"),
        ("odds missing.rules:f", "Cannot read missing.rules"),
        ('odds grappling:grapple "6 kobolds"', "still needs DEFENDER"),
        ("odds grappling:grapple 6 kobolds fighter 4", "Put quotes around creatures"),
        ('odds grappling:grapple "6 koblds" orc', 'Did you mean "kobold"?'),
        ("odds grappling:grapple orc fighter", 'as in "fighter 1"'),
        ('odds grappling:grapple orc "2 orcs"', "should be one creature"),
        ('odds grappling:grapple "orc (knive)" orc', 'Did you mean "knife"?'),
        ('odds grappling:grapple "orc (hp)" orc', "needs a value"),
        ('odds grappling:grapple "orc (hp=lots)" orc', "a whole number"),
        ('odds grappling:grapple "orc (damage=d)" orc', "should be dice"),
        ('odds grappling:grapple "orc (knife" orc', "brackets"),
        ('odds grappling:grapple "2d6orcs" orc', "A count is a number or simple dice"),
        ('odds grappling:grapple "2000 orcs" orc', "at most 2,000"),
        ('odds bx:fight "orc (knife)" orc', "--with"),
        (f"odds {GRAPPLE} --set armor_ignored=5", 'Did you mean "armour_ignored"?'),
        (f"odds {GRAPPLE} armour_ignored=5", "write --set armour_ignored=5"),
        (f"odds {GRAPPLE} --set once_pinned=disarn", 'Did you mean "disarm"?'),
        (f"odds {GRAPPLE} --set morale", "--set morale=yes"),
        (f"play {GRAPPLE} --seed -1", "A seed is"),
        ("odds bx:standing orc", "gives a list"),
        ("rules bz", 'There is no book called "bz"'),
        ("plya", 'Did you mean "play"?'),
    ],
)
def test_bad_input_is_refused_with_its_cause(cli, line, message):
    refused = cli(line)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert message in refused.stderr


def test_a_book_in_this_folder_is_not_taken_for_dice(cli, tmp_path):
    (tmp_path / "mine.rules").write_text("def luck():\n    return roll(d6)\n")
    assert "as in mine:luck" in cli("odds mine").stderr


@pytest.mark.parametrize("subject", ["bx:fall", "bx:attack_roll", "shields:wound", "shields:strike"])
def test_one_rule_is_shown_as_written_with_a_replacement_that_checks(cli, tmp_path, subject):
    written, _, start = cli(f"rules {subject}").stdout.partition("start a house rule with:\n")
    source = textwrap.dedent(written.split("As it is written:\n")[1].split("\nTo change")[0]).strip()
    assert f"def {subject.partition(':')[2]}(" in source
    assert any(f"\n\n{source}\n" in path.read_text(encoding="utf-8") for path in LIBRARY.rglob("*.rules"))
    (book := tmp_path / "mine.rules").write_text(textwrap.dedent(start))
    assert cli(f"check {shlex.quote(str(book))}").exit_code == 0


def test_help_gives_each_summary_whole(cli):
    assert "..." not in cli("--help").stdout.partition("Commands:")[2]


def test_python_rolls_a_table_with_your_own_dice(tmp_path):
    (file := tmp_path / "inn.md").write_text("|d2|Sign|Host|\n|-|-|-|\n|1|Boar|Ann|\n|2|Crown|Bob|\n")
    text = tenfoot.table(file, separately=True, dice=[2, 1]).text
    assert "Crown" in text and "Ann" in text


def test_a_negative_number_is_an_argument(cli):
    assert json.loads(cli("play bx:modifier -1 --json").stdout)["outcome"] == -3


def test_a_new_file_checks_and_its_commands_work(cli, tmp_path):
    commands = re.findall(r"tenfoot (.*)", cli("new mine").stdout)
    assert [cli(command).exit_code for command in commands] == [0, 0]
    (tmp_path / "mine.rules").write_text("def f():\n    return 1 / 2\ndef g():\n    return d6 > 2\n")
    assert cli("new mine.rules").exit_code == 2
    checked = cli("check mine.rules")
    assert checked.exit_code == 1
    assert "mine.rules: 2 mistakes" in checked.stderr


def test_a_rule_files_text_cannot_drive_the_terminal_or_a_forum(cli, tmp_path):
    (book := tmp_path / "loud.rules").write_text(
        'def f():\n    say("\\x1b[2J[url=x]*hi*")\n    return "\\x1b[0m"'
    )
    question = shlex.quote(f"{book}:f")
    assert "\x1b" not in cli(f"play {question}").stdout + cli(f"odds {question}").stdout
    assert "[url" not in cli(f"play {question} --format bbcode").stdout
    assert r"\*hi\*" in cli(f"play {question} --format markdown").stdout


def test_rules_fills_rulings_into_the_prose(cli):
    assert "Up to 9 grapplers" in cli("rules grappling:grapple --set most_grapplers=9").stdout
    assert "\n  At 0 hit points, a creature is dead.\n" in cli("rules bx:fall").stdout
    assert all(book in cli("rules").stdout for book in BOOKS)


@pytest.mark.parametrize("book", BOOKS)
def test_every_command_that_rules_offers_can_be_played(cli, book):
    offered = re.findall(r"Try: tenfoot \w+ (.*)", cli(f"rules {book}").stdout)
    assert offered
    for question in offered:
        played = cli(f"play {question} --seed 1")
        assert played.exit_code == 0, f"{question}: {played.stderr}"


def test_rolling_dice_loads_no_heavy_library():
    script = "import sys, tenfoot; tenfoot.roll('2d6'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert set(loaded.split()).isdisjoint({"flint", "wasmtime", "numpy", "icepool", "typst", "starlette"})


def test_chapters_of_one_name_in_two_folders_are_told_apart(said, tmp_path):
    for folder, rule in (("a", "one"), ("b", "two")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "spells.rules").write_text(f"def {rule}():\n    return 1\n")
    (tmp_path / "g.rules").write_text('chapter("a/spells")\nchapter("b/spells")\n')
    assert "def one" not in said(f"rules {tmp_path}/g.rules:two")
