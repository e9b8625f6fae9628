"""Traits, spells, conditions, tables and roles, in a small game whose odds can be worked out by hand."""

import json
from fractions import Fraction

import pytest
from at_the_table import played, solved

import tenfoot
from tenfoot.errors import TenfootError

GAME = """
roles(each_round=tick, after_fight=rest, gone=is_out)
roles(wins=["party triumphs"], losses=["all is lost"], yardstick="creature")
Spell = any_spell()
LOOT = table(\"""
| roll | coins | find  |
|------|-------|-------|
| 1-3  | 0     | dust  |
| 4-5  | 10    | beads |
| 6    | 100   | gem   |
\""")

class Creature:
    hp: int = 1

def tick(creature: Creature):
    pass

def rest(creature: Creature):
    pass

def is_out(creature: Creature):
    return creature.hp <= 0

def bonus(creature: Creature) -> int:
    return 0

def hits(creature: Creature, needed: int = 5):
    return roll(d6) + bonus(creature) >= needed

def power(spell: Spell) -> int:
    return 0

def coins():
    return LOOT[roll(d6)].coins

def hits_after(creature: Creature, rounds: int):
    for _ in range(rounds):
        tick(creature)
    return hits(creature)

def fight(party: list[Creature], monsters: list[Creature]):
    return "party triumphs" if roll(dice(1, len(party) + len(monsters))) <= len(party) else "all is lost"

@trait("keen", "sharp eyes")
class keen:
    keenness: int = worded(1, "by {}")

    def bonus(self):
        return self.keenness

@condition(lasts="rounds")
class inspired:
    def bonus(self):
        return 2

@spell
class big_bang:
    def power(self):
        return roll(d4)
"""


@pytest.fixture
def game(tmp_path):
    (book := tmp_path / "game.rules").write_text(GAME)
    return book


@pytest.mark.parametrize(
    ("rule", "arguments", "outcome", "chance"),
    [
        ("hits", ["creature"], True, Fraction(2, 6)),
        ("hits", ["creature (keen)"], True, Fraction(3, 6)),
        ("hits", ["creature (sharp eyes by 3)"], True, Fraction(5, 6)),
        ("hits", ["creature (keen, inspired=1)"], True, Fraction(5, 6)),
        ("hits_after", ["creature (inspired=2)", 1], True, Fraction(4, 6)),
        ("hits_after", ["creature (inspired=2)", 2], True, Fraction(2, 6)),
        ("coins", [], 10, Fraction(2, 6)),
        ("power", ["big bang"], 4, Fraction(1, 4)),
    ],
)
def test_both_engines_give_the_odds(game, rule, arguments, outcome, chance):
    assert solved(f"{game}:{rule}", *arguments).chance(outcome) == chance
    sample = tenfoot.playtest(f"{game}:{rule}", *arguments, runs=20_000, seed=1)
    assert float(sample.chance(outcome)) == pytest.approx(float(chance), abs=0.015)


def test_the_machine_plays_them(game):
    assert played(f"{game}:coins", dice=[6]).outcome == 100
    told = played(f"{game}:hits_after", "creature (keen, inspired=2)", 1, dice=[2])
    assert (told.outcome, told.changed) == (True, {"creature.inspired": 1})


def test_a_replacement_names_only_its_first_parameters(game):
    (house := game.with_name("house.rules")).write_text(
        'builds_on("game")\n@replaces\ndef hits(creature):\n    return usual(creature) or usual(creature)\n'
    )
    assert solved(f"{house}:hits", "creature", 6).chance(True) == Fraction(11, 36)


def test_rank_goes_by_the_declared_outcomes(cli, game):
    game.with_suffix(".csv").write_text("name,hp\nrat,1\n")
    [rat] = json.loads(cli(f"rank --book {game} --json --seed 1").stdout)
    assert rat["worth"] == pytest.approx(1, abs=0.15)


def test_rank_refuses_an_outcome_that_is_nobodys(cli, game):
    game.write_text(
        GAME.replace(
            '    return "party triumphs" if',
            '    if roll(d6) == 1:\n        return "a truce"\n    return "party triumphs" if',
        )
    )
    game.with_suffix(".csv").write_text("name,hp\nrat,1\n")
    refused = cli(f"rank --book {game}")
    assert refused.exit_code == 2 and '"a truce"' in refused.stderr and "roles(wins=" in refused.stderr


def test_a_house_rule_may_use_a_name_that_the_game_has_since_taken(tmp_path):
    (book := tmp_path / "mine.rules").write_text(
        'builds_on("bx")\ndaylight: int = 3\nclass Creature:\n    poison: int = 2\n'
        "def heal(creature: Creature):\n    return creature.poison + daylight\n"
    )
    assert solved(f"{book}:heal", "orc").chance(5) == 1
    assert played(f"{book}:attack", "pit viper", "fighter 9", dice=[19, 1, 1]).outcome == "killed"


def test_a_house_rule_may_list_the_outcomes_that_a_fight_once_had(tmp_path):
    (book := tmp_path / "mine.rules").write_text(
        'builds_on("bx")\ndef brawl(party: list[Creature], monsters: list[Creature]) -> '
        'Literal["party wins", "party falls", "monsters flee"]:\n    return fight(party, monsters)\n'
    )
    assert solved(f"{book}:brawl", "fighter 1", "gargoyle").chance("party wins") == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("@trait(3)\nclass odd:\n    pass", "words that stat blocks have"),
        ('@trait("odd")\nclass odd:\n    def bonus(creature):\n        return 1', '"self"'),
        ('@condition(lasts="ages")\nclass odd:\n    pass', '"this fight"'),
        ('@trait("odd")\nclass odd:\n    def bonsu(self):\n        return 1', 'Did you mean "bonus"'),
        ("def odd():\n    return LOOT[1].coin", "coins"),
        ("roles(winz=[])", 'Did you mean "wins"'),
    ],
)
def test_a_mistake_is_named_with_its_fix(game, text, said):
    (house := game.with_name("house.rules")).write_text(f'builds_on("game")\n{text}\n')
    with pytest.raises(TenfootError, match=said):
        tenfoot.odds(f"{house}:coins")
