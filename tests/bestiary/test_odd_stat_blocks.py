"""A small invented file for each kind of oddity that real bestiaries have, against what its words say."""

from pathlib import Path

import pytest

from tenfoot.bestiary.reading import read_bestiary_file
from tenfoot.casting.monsters import monsters
from tenfoot.program.values import spell

RIGHT = {
    "note-becomes-hit-points.txt": "hp=30 regains=3",
    "note-dice-become-attack.txt": "attacks=1d6/1d6/1d10 surprises_on=4",
    "note-read-as-stat.txt": "hp=30 attacks=1d6/1d6 regains=3",
    "note-zeroes-attack.txt": "attacks=1d12",
    "full-stop-ends-block.txt": "morale=5 save_level=2 attacks=1d4",
    "hd-in-name-splits-block.txt": "ac=5 attacks=1d8 morale=9",
    "no-damage-becomes-d6.txt": "attacks=0/0/0/0/0/0 paralysis=yes",
    "bracket-routine.txt": "attacks=1d4/1d4/2d10 breath=yes",
    "multiplied-damage.txt": "attacks=1d8/1d8/1d4*10",
    "count-lost-with-rider.txt": "attacks=1d4/1d4/1d6 hug=yes hug_damage=2d6",
    "or-swallows-attack.txt": "attacks=1d6/1d6/3d8/1d4",
    "per-round-added.txt": "attacks=1d6 clings=yes clinging_damage=1d6",
    "rider-number-as-damage.txt": "attacks=0 levels_drained=2",
    "hit-points-dice-as-attack.txt": "hit_dice=7d8+14 hp=45",
    "bfrpg-unrecognised.txt": "ac=3 move=120",
    "phantom-monster.txt": "hit_dice=8d8 attacks=3d8",
    "one-stat-refuses-monster.md": "hp=9 unmissable=yes",
    "dcc-refused.txt": "ac=6 hit_dice=2d8 attacks=1d6+1 thac0=17",
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_last_monster_of_the_file(name):
    *others, monster = monsters(read_bestiary_file(Path(__file__).with_name("odd_files") / name)).monsters
    wanted = dict(pair.split("=") for pair in RIGHT[name].split())
    assert {field: spell(monster.fields[field]) for field in wanted} == wanted
    assert len(others) == (name == "bfrpg-unrecognised.txt")
