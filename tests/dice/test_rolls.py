"""Rolls with known faces, how they are shown, and the `roll` command."""

import json

import pytest
from markdown_it import MarkdownIt

from tenfoot.dice.notation import parse
from tenfoot.dice.present_rolls import faces
from tenfoot.dice.rolling import roll
from tenfoot.document.blocks import Document, Story, text_of
from tenfoot.document.escaping import escape
from tenfoot.document.formats import rendered


def rolled(text, *tape):
    left = list(tape)
    result = roll(parse(text), lambda sides: left.pop(0))
    assert not left
    return result


@pytest.mark.parametrize(
    ("text", "tape", "shown"),
    [
        ("4d4", [4, 3, 4, 3], "4d4 [4 3 4 3] = 14"),
        ("3d6kh2", [5, 1, 4], "3d6kh2 [5 (1) 4] = 9"),
        ("7", [], "7"),
        ("d66+1", [3, 5], "1d66 [35] + 1 = 36"),
        ("2dF", [1, 3], "2dF [-1 1] = 0"),
        ("(d4)d6", [2, 6, 5], "(1d4 [2])d6 [6 5] = 11"),
        ("2d6!", [6, 2, 6, 1], "2d6! [6! 6! 1 2] = 15"),
        ("2d6!!kh1", [6, 5, 3], "2d6!!kh1 [6!+3 (5)] = 9"),
        ("2d6!kh1", [6, 5, 3], "2d6!kh1 [6! (3) (5)] = 6"),
        ("2d6kl1!", [6, 5], "2d6kl1! [(6) 5] = 5"),
        ("d6!p", [6, 6, 1], "1d6!p [6! 6→5! 1→0] = 11"),
        ("d6!o", [6, 6], "1d6!o [6! 6] = 12"),
        ("2d6daro", [2, 2, 5, 5, 1, 3], "2d6daro [2! 2! 5! 5! 1 3] = 18"),
        ("d20ro1", [1, 1], "1d20ro1 [(1r) 1] = 1"),
        ("d6rr1", [1, 1, 4], "1d6rr1 [(1r) (1r) 4] = 4"),
        ("2d6min2", [1, 4], "2d6min2 [1→2 4] = 6"),
        ("3d10cs>=8df1", [8, 1, 9], "3d10cs>=8df1 [8* 1f 9*] = 1"),
        ("{d8,d6+1}kh1", [3, 3], "{1d8 [3], 1d6 [3] + 1}kh1 [(3) 4] = 4"),
        ("run(4d6)", [2, 6, 3, 2], "run(4d6 [2 6 3 2]) = 2"),
        ("d6/4", [5], "1d6 [5] / 4 = 1.25"),
        ("d6/3", [5], "1d6 [5] / 3 = 5/3"),
        ("d6[fire] # axe", [2], "1d6 [2] [fire] = 2  # axe"),
        ("3d6 >= 12", [6, 4, 4], "3d6 [6 4 4] = 14 >= 12: success by 2"),
        ("d20 <= 9", [12], "1d20 [12] <= 9: failure by 3"),
        ("d6 > d6", [3, 3], "1d6 [3] > 1d6 [3]: failure on a tie"),
        ("d6 = 1 or d6 = 1", [1, 2], "1d6 [1] == 1 or 1d6 [2] == 1: success"),
    ],
)
def test_each_die_is_shown(text, tape, shown):
    assert text_of(faces(rolled(text, *tape))) == shown


def test_markdown_and_bbcode():
    line = Document("", [Story([faces(rolled("2d6kh1[b]*2", 1, 4))])])
    assert rendered(line, "markdown") == r"2d6kh1 [~~1~~ 4] \[b\] \* 2 = **8**"
    assert rendered(line, "bbcode") == "2d6kh1 [[s]1[/s] 4] [\u200bb] * 2 = [b]8[/b]"


@pytest.mark.parametrize(
    "text",
    [
        "2d6*10 or 1d4*5",
        "# a",
        "> a",
        "- a",
        "1. a",
        "<b>a</b>",
        "[a](b)",
        "`a` _b_ ~~c~~",
        "&amp;",
        "a\\",
        "---",
    ],
)
def test_escaped_text_is_plain_text_to_markdown(text):
    opening, inline, _ = MarkdownIt().enable("strikethrough").parse(escape(text, "markdown"))
    assert opening.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_terminal_codes_are_dropped():
    assert escape("a\x1b[31m\x07b\u202e\nc") == "a[31mb\nc"


def test_a_seed_repeats_a_roll(cli):
    first = cli("roll 4d6kh3 --times 6").stdout
    seed = first.splitlines()[-1].removeprefix("Seed ").removesuffix(".")
    assert first.count("4d6kh3 [") == 6
    assert "keeping the highest 3" in first
    assert cli(f"roll 4d6kh3 --times 6 --seed {seed}").stdout == first


def test_json_accounts_for_every_die(cli):
    rolls = json.loads(cli("roll 4d6kh3 d1000000 d1000000 'd20 >= 11' --seed 5 --json").stdout)
    scores, one, other, test = rolls
    assert scores["total"] == sum(sorted(die["value"] for die in scores["dice"])[1:])
    assert sorted(die["marks"] for die in scores["dice"]) == [[], [], [], ["dropped"]]
    assert one["total"] != other["total"]
    assert test["margin"] == test["dice"][0]["value"] - 11
    assert test["total"] is (test["margin"] >= 0)


@pytest.mark.parametrize(
    ("words", "expressions"),
    [
        ("-2d20kh1", ["-2d20kh1"]),
        ("-d6+10", ["-1d6+10"]),
        ("2d6 + 1", ["2d6+1"]),
        ("d20 -1", ["1d20-1"]),
        ("4d6 drop lowest", ["4d6dl1"]),
        ("d20 2d6", ["1d20", "2d6"]),
    ],
)
def test_words_as_the_shell_splits_them(cli, words, expressions):
    assert [each["expression"] for each in json.loads(cli(f"roll {words} --json").stdout)] == expressions


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("roll 2d6+", "^"),
        ("roll d6 --time 3", '"--times"'),
        ("roll d6 --times 0", "from 1 to"),
        ("roll 1000d6 --times 5000", "limit"),
        ("roll d6 --seed -1", "seed"),
    ],
)
def test_refusals(cli, line, words):
    result = cli(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr
