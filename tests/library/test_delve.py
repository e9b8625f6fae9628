"""A trip into the dungeon, against the reference document's figures and sums done by hand."""

from fractions import Fraction

import pytest
from at_the_table import played, solved

import tenfoot
from tenfoot.casting.monsters import stock_monsters
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.engines import machine
from tenfoot.engines.sources import seeded

PARTY = "2 fighter 1, cleric 1, magic-user 1, thief 1"
HOUSE_RULES = [
    "grappling", "odnd", "choke", "holmes", "subdual", "maneuvers", "minions", "terrain", "shields",
]  # fmt: skip
HOARDS = {
    "A": 18000, "B": 2000, "C": 1000, "D": 3900, "E": 2300, "F": 7700, "G": 23000, "H": 60000, "I": 11000,
    "J": 25 / 4 + 200 / 10, "K": 180, "L": 240, "M": 50000, "S": 5, "T": 17, "U": 160, "V": 330,
}  # fmt: skip
# A door that opens, an empty room and no treasure, and then no wanderers.
EMPTY_ROOM = [6, 1, 6, 6]


def playtested(rule, *arguments, runs=20_000, books=(), **rulings):
    return tenfoot.playtest(f"delve:{rule}", *arguments, books=books, rulings=rulings, runs=runs, seed=1)


@pytest.fixture
def house_rule(tmp_path):
    def saved(text):
        (tmp_path / "mine.rules").write_text(f'builds_on("delve")\n{text}')
        return [str(tmp_path / "mine.rules")]

    return saved


@pytest.mark.parametrize(("kind", "average"), HOARDS.items())
def test_treasure_has_its_published_average(kind, average):
    """Those are given to two figures, or sometimes to one. J's is summed here, as its 25 is too rough."""
    assert float(playtested("treasure", kind, runs=200_000).mean) == pytest.approx(average, rel=0.06)


def test_reactions():
    odds = solved("delve:reaction", "fighter 1", "orc")
    in_twenty = {"murderous": 1, "hostile": 9, "indifferent": 9, "friendly": 1}
    assert {mood: odds.chance(mood) * 20 for mood in in_twenty} == in_twenty
    assert solved("delve:reaction", "fighter 1 (charisma=18)", "orc").chance("murderous") == 0
    assert solved("delve:reaction", "fighter 1", "zombie").chance("murderous") == 1


@pytest.mark.parametrize(
    ("party", "monsters", "chance"),
    [("thief 1", "goblin", 1), ("fighter 1", "goblin", Fraction(1, 2)), ("fighter 1", "ghoul", 0)],
)
def test_getting_away(party, monsters, chance):
    assert solved("delve:evade", party, monsters).chance(True) == chance


@pytest.mark.parametrize(
    ("party", "on_treasure", "chance"),
    [
        ("fighter 1", False, Fraction(1, 6)),
        ("dwarf 1", False, Fraction(1, 3)),
        ("dwarf 1", True, 0),
        ("thief 1", True, Fraction(1, 100)),
    ],
)
def test_finding_traps(party, on_treasure, chance):
    assert solved("delve:is_made_safe", party, on_treasure).chance(True) == chance


@pytest.mark.parametrize(
    ("monster", "points"), [("ghoul", 25), ("kobold", 5), ("ogre (xp=0)", 125), ("goblin (xp=0)", 5)]
)
def test_experience_for_monsters(monster, points):
    assert solved("delve:worth_in_experience", monster).mean == points


def test_a_quiet_trip_ends_with_the_light():
    """Two torches are 12 turns. Three rooms take two turns each, and a rest; the way out, one more."""
    told = played("delve:expedition", "fighter 1", dice=[*EMPTY_ROOM * 3, 6], torches=2)
    assert told.outcome == "out of light"
    assert "Turn 7: out of light" in told.story and told.story.endswith(
        "Turn 8: 1 of 1 come home, with 0 gp. A share is 0 XP."
    )


def test_treasure_is_shared_as_experience_by_those_who_come_home():
    # 300 sp, then 20 gp, and neither gems nor jewellery.
    treasure = [6, 1, 1, 3, 1, 2, 100, 100, 6]
    told = played(
        "delve:expedition",
        "fighter 1 (strength=16), thief 1 (dex=5)",
        dice=[*treasure, *EMPTY_ROOM * 2, 6],
        torches=2,
    )
    assert told.changed == {"fighter 1.experience": 27, "thief 1.experience": 20}


def test_a_death_turns_the_party_back():
    # A trap with no treasure is not found, springs, and is gas. The first in line fails to save.
    told = played("delve:expedition", "fighter 1, dwarf 1", dice=[6, 6, 6, 6, 1, 2, 1, 6])
    assert (told.outcome, told.changed["fighter 1.dead"]) == ("a casualty", True)


def test_wanderers_come_once_in_twelve_turns_and_hold_a_third_of_the_rooms(house_rule):
    harmless = house_rule(
        "@replaces\ndef encounter(party, monsters, in_a_room):\n"
        '    tally("at home" if in_a_room else "wandering")\n    return False\n'
        "@replaces\ndef face_trap(party):\n    pass\n"
        '@adds\ndef come_home(party):\n    tally("even turns", scene.turn // 2)\n'
    )
    found = playtested("expedition", PARTY, books=harmless).tallies
    assert float(found["at home"] / found["rooms"]) == pytest.approx(1 / 3, rel=0.01)
    assert float(found["wandering"] / found["even turns"]) == pytest.approx(1 / 6, rel=0.015)


def test_a_referees_own_table_takes_the_place_of_ours(house_rule, tmp_path):
    (tmp_path / "crypt.txt").write_text("1-3 1d2 skeletons\n4 Ghoul (1)\n")
    books = house_rule(
        'CRYPT = table("crypt")\n'
        "@replaces\ndef wandering_monsters():\n    return muster(roll(CRYPT).result)\n"
    )
    posed = pose(Question("delve", "expedition", (PARTY,), tuple(books)))
    assert set(posed.pruned.models) == {"skeletons", "Ghoul", "pit viper"}


@pytest.mark.parametrize("book", HOUSE_RULES)
def test_every_house_rule_stacks_on_a_career(book):
    found = playtested("career", PARTY, runs=300, books=[book])
    assert set(found.weights) <= {"all rise", "some rise", "none rise"} and found.tallies["trips"] > 1


@pytest.mark.parametrize("level", [2, 3, 4, 6, 8])
def test_every_monster_of_every_level_can_be_met(level):
    found = playtested(
        "expedition",
        f"3 fighter {level}, cleric {level}, elf {level}, thief {level}",
        runs=2000,
        dungeon_level=level,
    )
    assert {"still going", "never ends"}.isdisjoint(found.weights) and found.tallies["fights"] > 1


def test_each_character_rises_dies_or_is_lost(figures):
    [found] = figures(f'odds delve:career "{PARTY}" --seed 1')
    for name in ("cleric 1", "thief 1", "fighter 1 #2"):
        fates = [
            each["p"]
            for fate in ("risen", "deaths", "lost")
            for each in found[fate]
            if each["creature"] == name
        ]
        assert sum(fates) == pytest.approx(1) and fates[0] > 0


def test_a_career_rests_between_trips(house_rule):
    """Each trip brings 500 XP, and costs a spell, a shield and hit points. An elf needs 4,000."""
    books = house_rule(
        "@replaces\ndef explore_room(party):\n    elf = party[0]\n"
        '    tally("fresh", elf.hp == 3 and elf.ac == 4 and elf.shield and len(elf.spells) == 1)\n'
        "    elf.hp, elf.shield, elf.ac, elf.spells = 1, False, 5, []\n    scene.gold += 500\n"
    )
    found = playtested("career", "elf 1", runs=10, books=books, wanderers_on=0)
    assert (found.tallies["trips"], found.tallies["fresh"], found.risen) == (8, 8, {"elf 1": 10})


def test_a_trip_is_told_in_brief_and_every_die_on_request(said):
    line = f'play delve:expedition "{PARTY}" --seed 5'
    assert "To hit" not in said(line) and "Room 1:" in said(line) and "--every-die" in said(line)
    assert "Wandering monsters: d6" in said(f"{line} --every-die")


def test_a_recruit_is_a_stock_character_of_its_class_but_for_what_was_rolled():
    stock = {each.block.name: each.fields for each in stock_monsters("delve").monsters}
    scores = {"strength", "intelligence", "wisdom", "dex", "con", "charisma"}
    rolled = {*scores, "hp", "max_hp", "ac", "shield", "move"}
    posed, classes = pose(Question("delve", "roll_up", ("recruit",))), set()
    for seed in range(150):
        run = machine.run(posed.program, posed.rule, posed.rulings, posed.cast, seeded(seed))
        fields, model = run.after[posed.cast.records[0]], stock[f"{run.result} 1"]
        assert {name for name in model if fields[name] != model[name]} <= rolled
        classes.add(run.result)
    assert len(classes) == 7


def test_scores_in_order_and_a_kit_that_the_gold_allows():
    # STR 15 and the rest 9, 5 hit points, and 80 gp: gear 15, a sword 10, chain 40 and a shield 10.
    told = played("delve:roll_up", "recruit", dice=[5, 5, 5, *[3] * 15, 5, 2, 3, 3])
    assert told.outcome == "fighter" and "a sword, chain mail and a shield" in told.story
    assert (told.changed["recruit.ac"], told.changed["recruit.hp"]) == (4, 5)


def test_arranged_scores_put_the_best_in_the_prime_requisite():
    told = played(
        "delve:roll_up", "recruit", dice=[*[3] * 12, 5, 5, 5, 6, 6, 6, 5, 2, 3, 3], arrange_scores=True
    )
    assert (told.changed["recruit.strength"], told.changed["recruit.con"]) == (18, 15)


def test_recruits_are_rolled_up_for_a_fight():
    log = tenfoot.play("delve:fight", "2 recruits", "orc", seed=1).log
    assert sum(line.count("STR: 3d6") for line in log) == 2 and any("Round 1." in line for line in log)


def test_an_answer_assumes_only_the_choice_of_class_that_is_made():
    assert playtested("roll_up", "recruit", runs=10).decisions == ("Which class? That of the best score.",)
