"""Creatures that rules call up, and questions that roll their own."""

from fractions import Fraction
from itertools import product

import pytest
from at_the_table import percent, played, solved

import tenfoot
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.chances.solving import exact_odds

BOOK = """
builds_on("bx")

MET = table(\"""
| d4 | who                  |
| 1  | 2d4 goblins          |
| 2  | Beetle, Fire (1d2)   |
| 3  | an ogre and 2 orcs   |
| 4  | Skeleton             |
\""")

def hit_points_met():
    return sum(c.hp for c in muster(roll(MET).who))

def ambush(hero: Creature, kind: str):
    return fight([hero], muster(kind))

def horde(size: int):
    return len(muster("kobold", size))

def twin(creature: Creature):
    creature.hp -= 1
    copy = muster(creature)[0]
    copy.hp -= 1
    return 10 * creature.hp + copy.hp

def anyone(hero: Creature):
    return pick([hero] + muster("orc", 3))

def strength_of(side: list[Creature]):
    return sum(c.strength for c in side)

def hit_points_of(side: list[Creature]):
    return sum(c.max_hp for c in side)
"""
LATECOMER = """
builds_on("bx")

@adds
def reinforcements(party, monsters):
    return muster("orc") if scene.round == 0 else []
"""


@pytest.fixture(autouse=True)
def written(tmp_path):
    (tmp_path / "mine.rules").write_text(BOOK)
    (tmp_path / "late.rules").write_text(LATECOMER)


def test_a_tables_phrases_are_counted_and_mustered():
    # A goblin has 3 hit points, a fire beetle 6, an ogre 19, and an orc or a skeleton 4.
    mean = (5 * 3 + Fraction(3, 2) * 6 + 19 + 2 * 4 + 4) / 4
    assert solved("mine.rules:hit_points_met").mean == mean
    assert float(tenfoot.playtest("mine.rules:hit_points_met", runs=100_000, seed=1).mean) == pytest.approx(
        mean, abs=0.1
    )


def test_a_mustered_creature_fights_with_its_abilities():
    assert percent(solved("mine.rules:ambush", "fighter 2", "ghoul", morale=False), "party falls") == 93.4316


def test_a_creature_from_a_file_can_be_mustered(tmp_path, figures, said):
    (tmp_path / "bog.txt").write_text(
        "Bog orc: AC 6 [13], HD 1, Att 1 × spear (1d6), ML 12; hums tunelessly\n"
    )
    own, typed = (
        figures(f'odds {rule} "fighter 1" "bog orc" --monsters bog.txt')[0]["outcomes"]
        for rule in ("mine.rules:ambush", "bx:fight")
    )
    assert own == typed
    assert "Not modelled for Bog orc: hums" in said(
        'odds mine.rules:ambush "fighter 1" "bog orc" --monsters bog.txt'
    )


@pytest.mark.parametrize("command", ["odds", "playtest", "play"])
def test_a_kind_that_there_is_not_is_named_at_the_line(said, command):
    refusal = said(f'{command} mine.rules:ambush "fighter 1" kobolt', status=2)
    assert refusal.startswith("mine.rules:16:") and 'called "kobolt". Did you mean "kobold"?' in refusal


@pytest.mark.parametrize("command", ["odds", "playtest --runs 10", "play"])
def test_the_limit_on_a_scene(said, command):
    assert "2000" in said(f"{command} mine.rules:horde 2000").replace(",", "")
    assert "at most 2,000 creatures" in said(f"{command} mine.rules:horde 2001", status=2)


def test_a_copy_is_of_the_creature_as_it_stands_and_is_its_own():
    assert solved("mine.rules:twin", "orc").mean == played("mine.rules:twin", "orc").outcome == 32


def test_newcomers_are_one_outcome():
    assert solved("mine.rules:anyone", "ogre").chance("a newcomer") == Fraction(3, 4)
    assert set(tenfoot.playtest("mine.rules:anyone", "ogre", runs=100, seed=1).weights) == {
        "ogre",
        "a newcomer",
    }


def test_one_who_joins_before_the_first_round_might_have_been_there_all_along():
    late = tenfoot.playtest("bx:fight", "fighter 3", "orc", books=["late.rules"], runs=200_000, seed=1)
    both = exact_odds(pose(Question("bx", "fight", ("fighter 3", "2 orcs"))), budget=20_000_000)
    assert [float(late.chance(end)) for end in both.weights] == pytest.approx(
        [float(both.chance(end)) for end in both.weights], abs=0.005
    )
    assert (
        "The monsters are joined by orc #2."
        in tenfoot.play("bx:fight", "fighter 3", "orc", books=["late.rules"]).log
    )


def test_a_rolled_count_is_the_mixture_of_its_fights():
    each = [solved("bx:fight", "fighter 1", side).chance("party falls") for side in ("kobold", "2 kobolds")]
    assert solved("bx:fight", "fighter 1", "1d2 kobolds").chance("party falls") == sum(each) / 2


def test_a_rolled_field_brings_what_follows_from_it():
    each = [
        solved("mine.rules:hit_points_of", f"fighter 2 (con={con}, level={level})").mean
        for con, level in product((15, 16, 17), (1, 2))
    ]
    assert each == [5, 11, 6, 13, 6, 13]
    assert solved("mine.rules:hit_points_of", "fighter 2 (con=d3+14, level=d2)").mean == Fraction(
        sum(each), 6
    )


def test_each_creature_rolls_its_own_and_the_rest_of_the_side_stays():
    side = "1d2-1 orcs (strength=100), 1d2 orcs (strength=d2), ogre (strength=1000)"
    odds = solved("mine.rules:strength_of", side)
    assert odds.chance(1001) == odds.chance(1101) == Fraction(1, 8) and odds.chance(1104) == Fraction(1, 16)
    assert set(tenfoot.playtest("mine.rules:strength_of", side, runs=2000, seed=1).weights) == set(
        odds.weights
    )


def test_only_those_who_are_always_there_have_a_chance_of_dying():
    found = tenfoot.playtest("bx:fight", "fighter 3 (con=3d6)", "2d4 orcs", runs=100, seed=1)
    assert list(found.deaths) == ["fighter 3", "orc #1", "orc #2"]


def test_a_story_shows_the_rolls_and_counts_changes_from_them():
    told = played("bx:attack", "fighter 1 named Brannock", "orc (hp=1d8, name=Old Snaggle)", dice=[7, 20, 2])
    assert told.story.startswith("HP of Old Snaggle: d8 [7].") and "Brannock hits" in told.story
    assert told.changed == {"Old Snaggle.hp": 5}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('bx:attack "1d2 orcs" ogre', "is up to 2"),
        ('bx:fight ogre "1d6! orcs"', "has none"),
        ('bx:fight ogre "100d100 orcs"', "could come to 10,000"),
        ('bx:fight ogre "orc (hp=2d)"', "whole number"),
        ('bx:fight ogre "Grak the orc"', '"orc named Grak"'),
        ('bx:fight ogre "orc (name=)"', "A name has from 1 to 80"),
    ],
)
def test_refusals(said, line, cause):
    assert cause in said(f"odds {line}", status=2)
