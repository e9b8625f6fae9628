"""A stack in which one house rule leaves another with no effect is refused, with the other order offered."""

import json
from fractions import Fraction

import pytest
from folders import keep

import tenfoot

pytestmark = pytest.mark.usefixtures("small_games")

GAME = """
def damage() -> int:
    return roll(d6)
def hits() -> bool:
    return roll(d2) == 2
def attack() -> int:
    return damage() if hits() else 0
"""
HOUSE_RULES = {
    "keen": "@replaces\ndef damage():\n    return usual() + 1",
    "flat": "@replaces\ndef damage():\n    return 10",
    "feeble": "@replaces\ndef damage():\n    return 1",
    "double": "@replaces\ndef damage():\n    return 2 * usual()",
    "simple": "@replaces\ndef attack():\n    return roll(d2)",
    "lucky": "@replaces\ndef damage():\n    return 10 if roll(d2) == 2 else usual()",
    "optional": "fixed: bool = False\n@replaces\ndef damage():\n"
    "    if fixed:\n        return 10\n    return usual()",
    "unreached": "@replaces\ndef damage():\n    if True:\n        return 10\n    return usual()",
    "sure": "@replaces\ndef damage():\n    return usual() + 1\n@replaces\ndef hits():\n    return True",
    "served": "def edge() -> int:\n    return 1\n@replaces\ndef damage():\n    return usual() + edge()",
    "keener": 'builds_on("keen")\n@replaces\ndef damage():\n    return 10',
    "bundle": 'builds_on("keen")\nbuilds_on("flat")',
}
ATTACK = "game:attack"


@pytest.fixture(autouse=True)
def shelf(home):
    books = {
        name: text if "builds_on" in text else f'builds_on("game")\n{text}'
        for name, text in HOUSE_RULES.items()
    }
    keep(home / "rules", {f"{name}.rules": text for name, text in {"game": GAME, **books}.items()})


def refusal(done):
    assert done.exit_code and not done.stdout
    return " ".join(done.stderr.split())


@pytest.mark.parametrize("command", ["odds", "play", "playtest"])
@pytest.mark.parametrize(
    ("lower", "upper"), [("keen", "flat"), ("served", "flat"), ("keen", "unreached")], ids=str
)
def test_both_books_are_named_and_the_other_order_works(cli, command, lower, upper):
    said = refusal(cli(f"{command} {ATTACK} --with {lower} --with {upper}"))
    assert f'"{upper}" replaces damage' in said and f'"{lower}", which changes damage, can have no' in said
    offered = said.rpartition("on game: ")[2]
    assert offered == f"--with {upper} --with {lower}"
    assert json.loads(cli(f"odds {ATTACK} {offered} --json").stdout)[0]["mean"] == 11 / 2


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("odds keen:attack --with flat", "--with flat --with keen"),
        (f"compare {ATTACK} --with keen --try flat", "--with flat --try keen"),
        (f"compare {ATTACK} --with keen --with flat --try double", "--with flat --with keen"),
        (f"odds {ATTACK} --with keen --with double --with flat", "--with flat --with keen --with double"),
        (f"odds {ATTACK} --with keen --with optional --set fixed=yes", "--with optional --with keen"),
        (f"compare {ATTACK} --with keen --with optional --try fixed=yes", "--with optional --with keen"),
    ],
)
def test_the_order_offered(cli, line, offered):
    assert refusal(cli(line)).endswith(f"on game: {offered}")


@pytest.mark.parametrize("pair", [("flat", "feeble"), ("keen", "simple")], ids=str)
def test_no_order_is_offered_where_none_would_help(pair):
    with pytest.raises(tenfoot.TenfootError, match=f'"{pair[1]}" .* "{pair[0]}".* other order is no better'):
        tenfoot.odds(ATTACK, books=pair)


def test_a_book_that_stacks_others_is_told_how_to_mend_itself(cli, tmp_path):
    for line in ("odds bundle:attack", f"handout bundle -o '{tmp_path}/rules.md'"):
        assert 'In "bundle", build on "flat" before "keen".' in refusal(cli(line))


@pytest.mark.parametrize(
    ("books", "mean"),
    [
        (("keen", "lucky"), Fraction(10 + Fraction(9, 2), 4)),
        (("keen", "optional"), Fraction(9, 4)),
        (("keen", "double"), Fraction(9, 2)),
        (("keen", "keener"), 5),
    ],
    ids=str,
)
def test_a_stack_that_can_count_or_was_meant_is_answered(books, mean):
    odds = tenfoot.odds(ATTACK, books=books)
    assert (odds.mean, odds.notes) == (mean, ())


def test_a_question_that_meets_neither_book_is_answered():
    assert tenfoot.odds("game:hits", books=["keen", "flat"]).chance(True) == Fraction(1, 2)


def test_a_book_that_loses_only_part_says_which():
    odds = tenfoot.odds(ATTACK, books=["sure", "flat"])
    assert odds.mean == 10
    assert 'what "sure" says of damage is not used' in odds.notes[0]


def test_shields_beneath_a_wound_of_ones_own(cli, home):
    (home / "rules/grim.rules").write_text(
        'builds_on("bx")\n@replaces\ndef wound(target, damage, source):\n'
        "    target.hp = 0\n    target.dead = True\n"
    )
    for line in ('odds bx:fight "fighter 1" orc', "rank"):
        said = refusal(cli(f"{line} --with shields --with grim"))
        assert '"shields", which changes wound' in said and said.endswith("--with grim --with shields")
    saved = tenfoot.odds("bx:fight", "fighter 1", "orc", books=["grim", "shields"])
    assert saved.tallies["shields splintered"] > 0
