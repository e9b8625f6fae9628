"""B/X, against the printed tables and against sums done here."""

from fractions import Fraction
from functools import cache

import pytest
from at_the_table import played, solved

from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question

# Hit Die, hit points a level after the ninth, AC, damage, and for each band: top level, THAC0, five saves.
CLASSES = {
    "fighter": (8, 2, 4, 8, "3 19 12 13 14 15 16, 6 17 10 11 12 13 14, 9 14 8 9 10 10 12, "
                            "12 12 6 7 8 8 10, 14 10 4 5 6 5 8"),
    "cleric": (6, 1, 4, 6, "4 19 11 12 14 16 15, 8 17 9 10 12 14 12, 12 14 6 7 9 11 9, 14 12 3 5 7 8 7"),
    "magic-user": (4, 1, 9, 4, "5 19 13 14 13 16 15, 10 17 11 12 11 14 12, 14 14 8 9 8 11 8"),
    "thief": (4, 2, 7, 8, "4 19 13 14 13 16 15, 8 17 12 13 11 14 13, 12 14 10 11 9 12 10, 14 12 8 9 7 10 8"),
    "dwarf": (8, 3, 4, 8, "3 19 8 9 10 13 12, 6 17 6 7 8 10 10, 9 14 4 5 6 7 8, 12 12 2 3 4 4 6"),
    "elf": (6, 2, 4, 8, "3 19 12 13 13 15 15, 6 17 10 11 11 13 12, 9 14 8 9 9 10 10, 10 12 6 7 8 8 8"),
    "halfling": (6, 0, 4, 6, "3 19 8 9 10 13 12, 6 17 6 7 8 10 10, 8 14 4 5 6 7 8"),
}  # fmt: skip
# AC, hit points, THAC0, morale, move, and the save against death.
MONSTERS = {
    "normal human": (9, 2, 20, 6, 120, 14), "kobold": (7, 2, 19, 6, 60, 14), "goblin": (6, 3, 19, 7, 60, 14),
    "orc": (6, 4, 19, 6, 120, 12), "hobgoblin": (6, 5, 18, 8, 90, 12), "gnoll": (5, 9, 18, 8, 90, 12),
    "bugbear": (5, 14, 16, 9, 90, 12), "ogre": (5, 19, 15, 10, 90, 10), "troll": (4, 30, 13, 10, 120, 10),
    "wolf": (7, 11, 17, 6, 180, 12), "dire wolf": (6, 19, 15, 8, 150, 12), "skeleton": (7, 4, 19, 12, 60, 12),
    "zombie": (8, 9, 18, 12, 60, 12), "ghoul": (6, 9, 18, 9, 90, 12), "chimera": (4, 40, 12, 9, 120, 8),
    "iron living statue": (2, 18, 16, 11, 30, 10), "bronze golem": (0, 90, 6, 12, 240, 6),
    "grey ooze": (8, 13, 17, 12, 10, 12), "ochre jelly": (8, 22, 15, 12, 30, 12),
}  # fmt: skip
SKILLS = {
    "climb": "87 88 89 90 91 92 93 94 95 96 97 98 99 99",
    "traps": "10 15 20 25 30 40 50 60 70 80 90 95 97 99",
    "hide": "10 15 20 25 30 36 45 55 65 75 85 90 95 99",
    "move silently": "20 25 30 35 40 45 55 65 75 85 95 96 98 99",
    "open locks": "15 20 25 30 35 45 55 65 75 85 95 96 97 99",
    "pick pockets": "20 25 30 35 40 45 55 65 75 85 95 99 99 99",
    "hear noise": "2 2 3 3 3 3 4 4 4 4 5 5 5 5",
}
SAVES = ["save_death", "save_wands", "save_paralysis", "save_breath", "save_spells"]


def fields_of(names):
    return [record.fields for record in pose(Question("bx", "standing", (", ".join(names),))).cast.records]


@pytest.mark.parametrize("name", CLASSES)
def test_every_level_of_a_class(name):
    die, after_ninth, ac, damage, printed = CLASSES[name]
    bands = [[*map(int, band.split())] for band in printed.split(",")]
    levels = range(1, bands[-1][0] + 1)
    for level, found in zip(levels, fields_of(f"{name} {n}" for n in levels), strict=True):
        band = next(band for band in bands if level <= band[0])
        assert [found[field] for field in ["thac0", *SAVES]] == band[1:]
        assert found["hp"] == min(level, 9) * (die + 1) // 2 + max(0, level - 9) * after_ninth
        assert (found["ac"], found["morale"], found["shield"]) == (ac, 12, ac == 4)
        assert str(found["damage"]).removeprefix("1") == f"d{damage}"


def test_every_monster():
    columns = ["ac", "hp", "thac0", "morale", "move", "save_death"]
    assert [tuple(found[c] for c in columns) for found in fields_of(MONSTERS)] == [*MONSTERS.values()]


def test_thac0_follows_hit_dice():
    printed = [19, 18, 17, 16, 15, 14, 13, 12, 12, 11, 11, 10, 10, 9, 9, 8, 8, 7, 7, 6, 6, 5, 5]
    assert [f["thac0"] for f in fields_of(f"creature (hit_dice={n}d8)" for n in range(1, 24))] == printed


@pytest.mark.parametrize("skill", SKILLS)
def test_thief_skills(skill):
    for level, chance in enumerate(map(int, SKILLS[skill].split()), 1):
        found = solved("bx:thief_skill", f"thief {level}", skill).chance(True)
        assert found == Fraction(chance, 6 if skill == "hear noise" else 100)


def test_a_high_level_pocket_is_harder():
    assert solved("bx:thief_skill", "thief 14", "pick pockets", 12).chance(True) == Fraction(90, 100)


def test_ability_modifiers():
    found = [played("bx:modifier", score).outcome for score in (3, 4, 5, 6, 8, 9, 12, 13, 15, 16, 17, 18)]
    assert found == [-3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3]


def test_wisdom_counts_only_against_magic():
    assert solved("bx:save", "fighter 1 (wisdom=18)", "spells").chance(True) == Fraction(8, 20)
    assert solved("bx:save", "fighter 1 (wisdom=18)", "death").chance(True) == Fraction(9, 20)


@pytest.mark.parametrize(
    ("attacker", "target", "in_20"),
    [
        ("orc", "fighter 1", 6),
        ("orc (strength=16)", "fighter 1 (dex=13)", 7),
        ("orc", "fighter 1 (retreating)", 9),
        ("orc", "fighter 1 (helpless)", 20),
        ("orc", "creature (ac=-3)", 1),
        ("orc (strength=13)", "creature (ac=-3)", 2),
        ("bronze golem", "creature", 19),
    ],
)
def test_the_chance_to_hit(attacker, target, in_20):
    assert 1 - solved("bx:attack", attacker, target).chance("missed") == Fraction(in_20, 20)


@pytest.mark.parametrize(("reach", "in_20"), [("short", 10), ("medium", 9), ("long", 8)])
def test_missiles_use_dex_and_range(reach, in_20):
    odds = solved("bx:shoot", "elf 1 (dex=13, strength=18)", "orc", missile_range=reach)
    assert odds.chance(True) == Fraction(in_20, 20)


def test_routines_bare_hands_and_the_least_damage():
    assert played("bx:attack", "troll", "ogre", dice=[20, 6, 1, 20, 10]).changed == {"ogre.hp": 3}
    assert played("bx:attack", "troll", "kobold", dice=[20, 6]).outcome == "killed"
    assert solved("bx:attack", "orc (unarmed)", "kobold (helpless)").chance("killed") == Fraction(1, 2)
    assert played("bx:attack", "orc (strength=3)", "ogre", dice=[20, 1]).changed == {"ogre.hp": 18}


def test_stabbing_the_helpless():
    # Two d4s make 4 or more in 13 ways of 16.
    odds = solved("bx:attack_together", "2 kobolds", "fighter 1 (helpless)")
    assert odds.chance("killed") == Fraction(13, 16)


def test_a_backstab():
    assert solved("bx:backstab", "thief 1", "fighter 1").chance("missed") == Fraction(9, 20)
    assert played("bx:backstab", "thief 1", "ogre", dice=[10, 4]).changed == {"ogre.hp": 11}


def test_a_duel_matches_a_separate_calculation():
    def outcomes(hp, in_20, sides):
        hit = Fraction(in_20, 20)
        return [(hp, 1 - hit), *((hp - damage, hit / sides) for damage in range(1, sides + 1))]

    @cache
    def wins(fighter, ogre):
        total = repeat = 0
        for ogre_after, p in outcomes(ogre, 9, 8):
            for fighter_after, q in outcomes(fighter, 10, 10):
                if ogre_after <= 0:
                    total += p * q / (2 if fighter_after <= 0 else 1)
                elif (fighter_after, ogre_after) == (fighter, ogre):
                    repeat = p * q
                elif fighter_after > 0:
                    total += p * q * wins(fighter_after, ogre_after)
        return total / (1 - repeat)

    odds = solved("bx:fight", "fighter 4", "ogre")
    assert (odds.method, odds.chance("party wins")) == ("exact", wins(18, 19))


def test_tied_initiative_is_rolled_again_and_zombies_lose_it():
    assert played("bx:fight", "fighter 1", "orc", dice=[3, 3, 2, 1, 20, 8]).outcome == "party wins"
    assert played("bx:fight", "fighter 1", "zombie (hp=1)", dice=[1, 6, 20, 8]).outcome == "party wins"


def test_surprise_gives_a_free_round_to_one_side_only():
    assert played("bx:fight", "fighter 1", "orc", dice=[2, 20, 6], unaware="party").outcome == "party falls"
    both = played("bx:fight", "fighter 1", "orc", dice=[2, 1, 6, 1, 20, 8], unaware="both")
    assert both.outcome == "party wins"
    assert solved("bx:surprised").chance(True) == Fraction(1, 3)


def test_morale_is_tested_at_the_first_death_and_at_half_and_no_more():
    kill, holds = [6, 1, 20, 8], [3, 3]
    dice = [*kill, *holds, 1, 1, 1, 1, *kill, 1, 1, 1, *kill, *holds, 1, 1, *kill, 1, *kill]
    assert played("bx:fight", "fighter 1", "5 orcs", dice=dice, targets="first").outcome == "party wins"
    assert played("bx:fight", "fighter 1", "5 orcs", dice=[*kill, 3, 4]).outcome == "monsters flee"
    assert solved("bx:fight", "fighter 1", "2 orcs", morale=False).chance("monsters flee") == 0
    assert solved("bx:fight", "fighter 1", "orc (morale=2)", unaware="party").chance("party falls") == 0


def test_foes_strike_at_the_backs_of_the_routed():
    told = played("bx:fight", "fighter 1", "2 orcs (morale=2)", dice=[1, 6, 11, 8])
    assert (told.outcome, told.changed["orc #1.dead"]) == ("monsters flee", True)


def test_only_missiles_fly_until_the_sides_meet():
    told = played("bx:fight", "elf 1 (shoots, no spells)", "orc", dice=[1, 6, 13, 4], rounds_apart=1)
    assert told.outcome == "party wins"


def test_a_save_halves_a_spell():
    told = played("bx:cast", "elf 1 (spell_damage=2d6)", "ogre, troll", dice=[3, 4, 14, 13])
    assert told.changed == {"ogre.hp": 16, "troll.hp": 23}


def test_a_caster_who_is_hit_first_loses_the_spell():
    told = played("bx:fight_round", "magic-user 3 (casts=2)", "orc", dice=[1, 6, 20, 2])
    assert told.changed == {"magic-user 3.hp": 5, "magic-user 3.casts": 1}


def test_rolled_hit_points_are_at_least_1_a_die():
    assert played("bx:roll_hit_points", "fighter 2 (con=3)", dice=[1, 8]).outcome == 6


@pytest.mark.parametrize("attacker", ["orc (attacks=0)", "orc (damage=0)", "orc (attacks=0/0, strength=3)"])
def test_an_attack_listed_as_0_does_no_damage(attacker):
    assert solved("bx:attack", attacker, "kobold (hp=1, helpless)").chance("killed") == 0


def test_a_weak_arm_still_does_1_with_a_fixed_1():
    assert solved("bx:attack", "orc (damage=1, strength=8)", "kobold (hp=1, helpless)").chance("killed") == 1


@pytest.mark.parametrize("hp", [0, -3])
def test_a_creature_given_no_hit_points_is_down(hp):
    assert played("bx:fight", f"fighter 1 (hp={hp})", "orc").outcome == "party falls"


@pytest.mark.parametrize("targets", ["random", "weakest", "first", "asked"])
def test_a_turn_with_no_foe_standing_is_lost(targets):
    told = played("bx:melee_turn", "fighter 1", "orc (dead), orc (helpless)", targets=targets)
    assert (told.outcome, told.changed) == ("missed", {})
