"""Encounters, in a game whose every fight can be worked out by hand."""

import pytest

from tenfoot.bench.encounters import encounters
from tenfoot.bench.present_encounters import encounters_json
from tenfoot.errors import TenfootError

GAME = """
roles(yardstick="hero")

class Creature:
    menace: int = 0
    dead: bool = False

def fight(party: list[Creature], monsters: list[Creature]) -> Literal["party wins", "party falls"]:
    if roll(d100) > sum(c.menace for c in monsters):
        return "party wins"
    for member in party:
        member.dead = True
    return "party falls"
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "menace.csv").write_text("name,menace\nhero,0\nrat,3\npirate,7\nogre,40\nmoth,0\n")
    (tmp_path / "menace.rules").write_text(GAME)
    return tmp_path / "menace.rules"


def test_the_most_that_stay_within_the_danger(game):
    found = {
        each["name"]: each for each in encounters_json(encounters("2 heroes", "25.5%", book=game, seed=1))
    }
    counts = {name: each["within"] and each["within"]["monsters"] for name, each in found.items()}
    assert counts == {"ogre": None, "pirate": 3, "rat": 8, "moth": 200, "hero": 200}
    assert found["pirate"]["beyond"]["low"] < 0.28 < found["pirate"]["beyond"]["high"]
    assert found["pirate"]["within"]["deaths"] == pytest.approx(2 * 0.21, abs=0.05)


def test_only_those_that_are_named(game):
    assert [each.name for each in encounters("hero", "1 in 4", only="Rats", book=game).encounters] == ["rat"]
    with pytest.raises(TenfootError, match='Did you mean "ogre"'):
        encounters("hero", "10%", only="orge", book=game)


def test_the_command(game, figures, said):
    line = f'encounters "2 heroes" --book {game} --danger 25.5% --only pirates --seed 1'
    assert [(each["name"], each["within"]["monsters"]) for each in figures(line)] == [("pirate", 3)]
    assert "pirate 3 " in said(line)


def test_those_who_are_lost_alive_are_counted_beside_the_dead(game, figures, said):
    taken = GAME.replace("member.dead", "member.taken").replace('"hero"', '"hero", lost=Creature.taken')
    game.write_text(taken.replace("    dead:", "    taken: bool = False\n    dead:"))
    line = f'encounters "2 heroes" --book {game} --danger 25.5% --only pirates --seed 1'
    [pirates] = figures(line)
    assert (pirates["within"]["deaths"], pirates["within"]["lost"]) == (0, pytest.approx(2 * 0.21, abs=0.05))
    assert "Deaths Lost alive" in said(line)


def test_the_search_stops_short_of_fights_that_are_too_long(game, said):
    game.write_text(
        GAME.replace("    if roll", "    while len(monsters) > 5:\n        roll(d6)\n    if roll")
    )
    told = said(f"encounters hero --book {game} --only moth --seed 1")
    assert "moth 4 or more" in told and "too long to finish" in told and "A defeat is" not in told


def test_a_party_holds_no_range(game, said):
    assert "holds a range" in said(f'encounters "1..4 heroes" --book {game}', status=2)


def test_a_dangerous_monster_whose_fights_may_not_end_gets_no_number(game, said):
    stalls = "    if len(monsters) > 1 and roll(d4) == 1:\n        while True:\n            roll(d6)\n"
    game.write_text(GAME.replace("    if roll", f"{stalls}    if roll"))
    told = said(f"encounters hero --book {game} --only ogre --danger 45% --seed 1")
    assert "ogre is left out: some fights with it are too long to finish" in told
