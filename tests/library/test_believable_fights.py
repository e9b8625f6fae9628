"""B/X with its abilities, against figures that were worked out apart from Tenfoot."""

import json

import pytest
from at_the_table import percent, played, solved

import tenfoot
from tenfoot.casting.monsters import stock_monsters

PARTY = "fighter 5, dwarf 5, cleric 5, elf 4, magic-user 5, thief 5, halfling 4"


@pytest.mark.parametrize(
    ("party", "monster", "falls"),
    [
        ("fighter 2", "ghoul", 93.4316),
        ("fighter 1", "carcass crawler", 99.9232),
        ("fighter 7", "cockatrice", 83.0405),
        ("fighter 9", "owl bear", 85.3891),
        ("fighter 1", "stirge", 33.7930),
        ("fighter 9", "white dragon", 98.9894),
        ("fighter 9", "troll", 99.6672),
        ("fighter 6 (magic_weapon=1)", "gargoyle", 56.6911),
    ],
)
def test_a_duel_with_the_ability(party, monster, falls):
    assert percent(solved("bx:fight", party, monster, morale=False), "party falls") == falls


@pytest.mark.parametrize(
    ("party", "monster", "falls"),
    [
        ("fighter 2", "ghoul (no paralysis)", 60.73),
        ("fighter 1", "carcass crawler (no paralysis)", 0),
        ("fighter 7", "cockatrice (no petrification)", 2.98),
        ("fighter 9", "owl bear (no hug)", 73.97),
        ("fighter 1", "stirge (no blood sucking, no dive attack)", 15.05),
        ("fighter 9", "white dragon (no breath)", 95.54),
        ("fighter 9", "troll (no regeneration)", 96.95),
    ],
)
def test_the_same_duel_without_it(party, monster, falls):
    assert percent(solved("bx:fight", party, monster, morale=False), "party falls", 2) == falls


@pytest.mark.parametrize("monster", ["gargoyle", "wight", "bronze golem"])
def test_plain_swords_never_win_and_the_party_runs(monster):
    found = tenfoot.playtest("bx:fight", "20 fighter 3", monster, runs=500, seed=1)
    assert dict(found.weights) == {"party flees": 500}


def test_the_party_prevails_by_every_declared_win(cli):
    question = 'playtest bx:fight "4 fighter 1" "4 orcs" --runs 20000 --seed 1'
    [answer] = json.loads(cli(f"{question} --json").stdout)
    chances = {each["outcome"]: each["p"] for each in answer["outcomes"]}
    assert answer["prevails"]["p"] == pytest.approx(chances["party wins"] + chances["monsters flee"])
    assert answer["prevails"]["p"] == pytest.approx(0.88, abs=0.015)
    assert "the party prevails in 8" in cli(question).stdout


def test_the_paralysed_of_a_fallen_party_are_lost_and_not_dead():
    found = tenfoot.playtest("bx:fight", "fighter 1", "5 carcass crawlers", runs=300, seed=1)
    assert (found.lost, found.tallies["party lost alive"], found.tallies["party deaths"]) == (
        {"fighter 1": 300},
        1,
        0,
    )


def test_those_of_a_party_that_wins_get_up_again():
    dice = [1, 6, 19, 1, 1, 19, 8]
    told = played("bx:fight", "fighter 2, fighter 3", "ghoul (hp=1)", dice=dice)
    assert "is paralysed" in told.story
    assert (told.outcome, told.changed) == (
        "party wins",
        {"fighter 2.hp": 8, "ghoul.hp": 0, "ghoul.dead": True},
    )


def test_slow_poison_lets_the_victim_fight_on_and_then_kills():
    told = played("bx:fight", "fighter 9, orc", "black widow (hp=1)", dice=[1, 6, 19, 1, 1, 1, 19, 1])
    assert (told.outcome, told.changed["fighter 9.dead"]) == ("party wins", True)


def test_a_drained_level_takes_thac0_saves_and_spells():
    told = played("bx:attack", "wight", "elf 4", dice=[19])
    assert {name: told.changed[f"elf 4.{name}"] for name in ("level", "thac0", "save_death", "hp")} == {
        "level": 3, "thac0": 19, "save_death": 12, "hp": 11,
    }  # fmt: skip
    assert told.changed["elf 4.spells"] == ("sleep", "magic missile", "web")


@pytest.mark.parametrize(
    ("cleric", "undead", "ways_in_36"),
    [
        (1, "skeleton", 21),
        (1, "zombie", 10),
        (1, "ghoul", 3),
        (1, "wight", 0),
        (2, "skeleton", 36),
        (6, "vampire", 3),
    ],
)
def test_turning_follows_the_book(cleric, undead, ways_in_36):
    assert (1 - solved("bx:turn_undead", f"cleric {cleric}", undead).chance(0)) * 36 == ways_in_36


# The book's spells of each level, less a cleric's of the fifth.
@pytest.mark.parametrize(
    ("name", "count"),
    [("magic-user 1", 1), ("magic-user 7", 8), ("magic-user 14", 22), ("elf 10", 14),
     ("cleric 1", 0), ("cleric 6", 6), ("cleric 14", 21)],
)  # fmt: skip
def test_a_caster_has_its_level_of_spells(name, count):
    [caster] = [each for each in stock_monsters().monsters if each.block.name == name]
    assert len(caster.fields["spells"]) == count


def test_few_stock_monsters_keep_an_ability_that_is_not_modelled():
    monsters = stock_monsters().monsters
    assert 0 < sum(bool(each.left_out) for each in monsters) <= 20
    assert not any(each.unknown_attacks for each in monsters)


def test_every_stock_monster_can_be_fought_by_every_class():
    names = [each.block.name for each in stock_monsters().monsters if not each.fields["level"]]
    for start in range(0, len(names), 28):
        foes = ", ".join(names[start : start + 28])
        found = tenfoot.playtest(
            "bx:fight",
            f"{PARTY}, 9 magic-user 14, 9 cleric 14",
            foes,
            runs=200,
            seed=1,
            rulings={"rounds_apart": "1"},
        )
        assert set(found.weights) <= {"party wins", "party falls", "monsters flee", "party flees"}


@pytest.mark.parametrize(
    "duel", [("cleric 2", "ghoul"), ("elf 2 (spells=mirror image/magic missile)", "stirge")]
)
def test_the_exact_and_the_native_engine_agree_on_spells_and_traits(duel):
    question = ("bx:fight", *duel)
    exact, sample = solved(*question), tenfoot.playtest(*question, runs=40_000, seed=1)
    for outcome in exact.weights:
        assert float(sample.chance(outcome)) == pytest.approx(float(exact.chance(outcome)), abs=0.01)


@pytest.mark.parametrize(("ruling", "spell"), [("most urgent", "sleep"), ("first listed", "magic missile")])
def test_an_answer_says_how_spells_are_chosen(ruling, spell):
    caster = "elf 2 (spells=magic missile/sleep)"
    odds = solved("bx:choose_spell", caster, "fighter 1", "orc", casts_first=ruling)
    assert (odds.chance(spell), odds.rulings["casts_first"]) == (1, ruling)
