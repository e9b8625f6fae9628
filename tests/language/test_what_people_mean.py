"""Dice arithmetic, rewritten rules, warnings, blame, and what counts as coming into play."""

import re
from fractions import Fraction

import icepool
import pytest
from at_the_table import played, solved

import tenfoot
from tenfoot.books.contents import check_book, contents_of
from tenfoot.books.copying import house_rule_from
from tenfoot.errors import FaultsError
from tenfoot.files import LIBRARY
from tenfoot.language.cautions import cautions_for
from tenfoot.language.shelf import UnsavedBook, books_in

ON_BX = 'builds_on("bx")\n'
ON_A_20 = (
    ON_BX
    + """@replaces
def land_blow(attacker, target, damage, natural_20):
    if natural_20:
        {}
    usual(attacker, target, damage, natural_20)
"""
)


def share_in_play(name, *sides):
    found = tenfoot.playtest("bx:fight", *sides or ("fighter 1", "orc"), books=[name], runs=40_000, seed=1)
    return float(found.house_rules[name])


@pytest.mark.parametrize("line", ["damage = damage * 2", "damage = roll(damage) * 2", "damage *= 2"])
def test_a_natural_20_does_double_damage(book, line):
    # Twelve hit points take a 20, and then a 6, 7 or 8.
    odds = solved(f"{book(ON_A_20.format(line))}:attack", "fighter 1", "orc (hp=12)")
    assert odds.chance("killed") == Fraction(1, 20) * Fraction(3, 8)


@pytest.mark.parametrize(
    ("made", "expected"),
    [
        ("given // 2", (2 @ icepool.d6 + 1) // 2),
        ("given + d4 + given", 4 @ icepool.d6 + 2 + icepool.d4),
        ("3 * (given - d8)", (2 @ icepool.d6 + 1 - icepool.d8) * 3),
        ("10 - given", 9 - 2 @ icepool.d6),
        ('given * 2 + dice("2d4kh1")', (2 @ icepool.d6 + 1) * 2 + icepool.d4.highest(2, 1)),
        ("d1 * max(given * -2) + min(given - d4)", icepool.Die([-6 - 1])),
    ],
)
def test_dice_that_are_made_from_others(book, made, expected):
    book(f"def f(given: Dice):\n    made = {made}\n    return roll(made)\n")
    question = ("mine:f", "2d6+1")
    exact, sampled = solved(*question), tenfoot.playtest(*question, runs=40_000, seed=1)
    for total in expected:
        assert exact.chance(total) == expected.probability(total)
        assert sampled.chance(total) == pytest.approx(expected.probability(total), abs=0.01)


def test_dice_made_alike_are_equal_in_every_engine(book):
    book('def f(n: int):\n    made = dice(1, 6) * pick([n, 3]) + d4\n    return made == dice("1d6*2+1d4")\n')
    assert solved("mine:f", 2).chance(True) == Fraction(1, 2)
    assert tenfoot.playtest("mine:f", 2, runs=10_000, seed=1).chance(True) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("ask", [tenfoot.odds, tenfoot.play, tenfoot.playtest])
@pytest.mark.parametrize("step", ["made * 1001", "made + d4 + d8", "made // (made.count - 1)"])
def test_dice_that_grow_without_end_or_are_divided_by_zero_fail(book, ask, step):
    book(f"def f():\n    made = d6\n    for _ in range(10):\n        made = {step}\n    return roll(made)\n")
    with pytest.raises(FaultsError, match=r"mine.rules:4:.*(no such dice|divides by zero)"):
        ask("mine:f")


def test_a_name_gathers_dice_in_a_loop_and_a_rule_gives_either(book):
    book(
        "def g(n: int):\n    if n > 1:\n        return d4\n    return 5\n"
        "def f():\n    total = 0\n    for n in range(3):\n        total += g(n)\n    return roll(total)\n"
    )
    assert solved("mine:f").mean == 10 + Fraction(5, 2)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (ON_A_20.format("doubled = roll(damage) * 2"), 5, '"doubled" is set here, and nothing reads it'),
        (ON_A_20.format("damage *= 2") + "    damage += 1\n", 7, "before the line with usual"),
        (
            ON_A_20.format("damage *= 2").replace("20:", "20 == 20:"),
            4,
            "never true: natural_20 is a yes or no",
        ),
        ("def f():\n    die = roll(2d6)\n    return die > 12\n", 3, "never true: die is from 2 to 12"),
        ("def f():\n    return 0 < roll(d20)\n", 2, "always true"),
        (ON_A_20.format('say("Ouch!")'), 3, "changes nothing"),
        (ON_A_20.format('save(target, "death")'), 5, "thrown away"),
        (
            ON_A_20.format("damage *= 2 if attacker.mad else 1") + "class Creature:\n    mad: bool = False\n",
            8,
            'Nobody has "mad"',
        ),
        (
            ON_A_20.format("target.sore = True") + "class Creature:\n    sore: bool = False\n",
            8,
            "no rule reads it",
        ),
        (ON_A_20.format("damage *= 2") + "times: int = 2\n", 7, 'No rule reads the ruling "times"'),
        (ON_BX + "def after_hit(attacker: Creature):\n    attacker.hp += 1\n", 2, "will not call this one"),
        (ON_A_20.format('"miss"'), 5, "A text on a line of its own"),
        (ON_A_20.format("target.hp = roll(target.hp - 3d6)"), 5, "write injure(target, 3d6)"),
        (
            ON_A_20.format("damage *= 2").replace("    usual", "    else:\n        usual"),
            5,
            "nothing reads it",
        ),
        (house_rule_from("bx", "surprised").replace("<= on", "< on"), 8, "still read the book's words"),
        ('"""A 20 does double damage."""', 1, "no rule in it yet"),
        (house_rule_from("bx", "fall"), 7, "the same as the book's"),
    ],
)
def test_what_can_have_no_effect_is_warned_of_and_any_fix_ends_the_warning(text, line, words):
    (caution,) = cautions_for(UnsavedBook("mine", text))
    assert caution.place.line == line
    assert words in f"{caution.problem} {caution.fix}"
    if caution.mend:
        assert not cautions_for(UnsavedBook("mine", caution.mend.applied_to(text)))


@pytest.mark.parametrize("name", books_in(LIBRARY))
def test_a_shipped_book_draws_no_warning_and_each_rule_opens_as_it_is_written(name):
    assert not cautions_for(name)
    entries = [entry for entry in contents_of(name).entries if not entry.rule.part]
    private = [e for e in entries if re.search(r"\b_[a-zA-Z]", house_rule_from(name, e.rule.name))]
    for entry in (*private, *entries[::10]):
        text = house_rule_from(name, entry.rule.name)
        assert entry.rule.place.text in text
        assert not check_book(UnsavedBook("mine", text))


def test_a_warning_stops_nothing_and_stands_beside_the_answer(book, cli, said):
    book(ON_A_20.format("doubled = roll(damage) * 2"))
    assert said("check mine") == "mine: no mistakes, 1 warning"
    answer = said('compare bx:fight "fighter 1" orc --try mine')
    assert 'line 5: "doubled" is set here' in answer
    assert "never came into play" in answer


def test_a_rewritten_rule_keeps_the_traits_and_house_rules_laid_on_it(book):
    book(house_rule_from("bx", "routine").replace("[d2]", "[d3]"))
    assert played("mine:attack", "fighter 1 (unarmed)", "ogre", dice=[19, 3]).changed == {"ogre.hp": 16}
    assert "d4 [4]" in played("mine:attack", "fighter 1 (torch)", "ogre", dice=[19, 4]).story
    book(house_rule_from("bx", "land_blow").replace("else rolled", "else rolled + 1"), "sharper.rules")
    assert played("crits:attack", "orc", "ogre", dice=[20, 3], books=["sharper"]).changed["ogre.hp"] == 19 - 7


def test_a_house_rule_can_be_rewritten_but_no_rule_by_two_books(book):
    book(house_rule_from("shields", "wound").replace("ac += 1", "ac += 2"))
    assert played("mine:attack", "orc", "fighter 1", dice=[19, 6]).changed["fighter 1.ac"] == 6
    with pytest.raises(FaultsError, match='"mine" has rewritten wound already'):
        tenfoot.play(
            "mine:attack", "orc", "orc", books=[book(house_rule_from("shields", "wound"), "other.rules")]
        )


@pytest.mark.parametrize("ask", [tenfoot.odds, tenfoot.play, tenfoot.playtest])
@pytest.mark.parametrize(
    ("text", "how"),
    [
        (
            "def attack(attacker, target):\n    return usual(attacker, choose_target(attacker, []))",
            "This line leads",
        ),
        ("def routine(attacker):\n    return usual(attacker)[:0]", "What this line did leads later"),
    ],
)
def test_a_failure_in_the_base_book_points_at_the_house_rule(book, ask, text, how):
    book(f"{ON_BX}@replaces\n{text}\n")
    with pytest.raises(FaultsError, match=rf"^mine.rules:4:5: {how} to a failure at bx"):
        ask("mine:backstab" if "routine" in text else "mine:attack", "thief 1", "orc")


def test_a_roll_while_creatures_are_made_points_at_the_house_rule(book):
    book(f"{ON_BX}@replaces\ndef modifier(score):\n    return roll(d3)\n")
    with pytest.raises(FaultsError, match=r"^mine.rules:4:5: This line is run by fill_in"):
        tenfoot.play("mine:attack", "thief 1", "orc")


def test_dismemberment_is_in_play_only_when_someone_falls(book):
    book(
        ON_BX
        + """class Creature:
    out: bool = False
@replaces
def is_down(creature):
    return creature.dead or creature.hp <= 0 or creature.helpless or creature.out
@replaces
def fall(target, beyond_zero, source):
    if target.level > 0:
        tally("rolls on the table")
        target.out = roll(2d6) > 6
    if not target.out:
        usual(target, beyond_zero, source)
"""
    )
    assert share_in_play("mine") == pytest.approx(
        solved("bx:fight", "fighter 1", "orc").chance("party falls"), abs=0.01
    )


@pytest.mark.parametrize("rule", ["attack_roll", "take_turns", "fight_round", "wound", "standing", "fight"])
def test_a_copy_is_never_in_play(book, rule):
    assert share_in_play(book(house_rule_from("bx", rule)), "2 fighter 1, elf 2", "3 orcs, ghoul") == 0


def test_a_change_to_a_copy_is_in_play_when_it_tells(book):
    book(house_rule_from("bx", "attack_roll").replace("on_the_matrix - bonus", "on_the_matrix - 3 - bonus"))
    found = tenfoot.playtest("bx:attack", "orc", "ogre", books=["mine"], runs=40_000, seed=1)
    assert found.house_rules["mine"] == pytest.approx(3 / 20, abs=0.01)


def test_watching_a_rule_changes_no_run_even_where_the_usual_one_would_fail(book):
    book(
        "def share(n: int):\n    return 12 // n\ndef f():\n    return share(roll(d3) - 1) + roll(d2)\n",
        "game.rules",
    )
    book('builds_on("game")\n@replaces\ndef share(n):\n    return 12 // max(1, n)\n')
    book("def f():\n    return 12 // max(1, roll(d3) - 1) + roll(d2)\n", "plain.rules")
    watched = tenfoot.playtest("mine:f", runs=3_000, seed=1)
    assert watched.weights == tenfoot.playtest("plain:f", runs=3_000, seed=1).weights
    assert watched.house_rules["mine"] == pytest.approx(1 / 3, abs=0.03)


def test_a_riposte_follows_a_natural_1_in_melee_alone(book):
    book(
        ON_BX
        + """@replaces
def judge_attack(attacker, target, die, needed):
    if die == 1:
        free_attack(target, attacker)
    return usual(attacker, target, die, needed)
"""
    )
    assert played("mine:melee_turn", "ogre", "orc", dice=[1, 19, 5]).changed == {"ogre.hp": 14}
    assert played("mine:melee_turn", "ogre", "orc", dice=[1, 1]).changed == {}
    assert played("mine:side_acts", "elf 1 (shoots, no spells), ogre", "orc", dice=[1, 2]).changed == {}


def test_the_summoned_join_next_round_and_nobody_is_no_difference(book):
    book(
        ON_BX + "@adds\ndef end_round(party, monsters):\n"
        '    summon(muster("goblin", roll(d20) // 20 * (scene.round == 1)))\n'
    )
    told = played("mine:fight", "fighter 1", "orc", dice=[6, 1, 2, 2, 20, 1, 6, 19, 6, 2])
    assert "The monsters are joined by goblin." in told.story
    assert share_in_play("mine") == pytest.approx(1 / 20, abs=0.005)


def test_an_addition_that_calls_a_rule_to_no_effect_is_no_difference(book):
    book(ON_BX + "@adds\ndef enter_fight(creature):\n    heal(creature, roll(d6))\n")
    assert (share_in_play("mine"), share_in_play("mine", "fighter 1 (hp=1, max_hp=4)", "orc")) == (0, 1)
