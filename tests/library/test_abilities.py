"""Every trait and spell of B/X, played from a tape. What the dice must do is worked out from the book.

The usual victim is a fighter 9: 40 hit points, AC 4, and saves of 8, 9, 10, 10 and 12.
"""

from pathlib import Path

import pytest
from at_the_table import played

import tenfoot
from tenfoot.language.loading import load_rules

DRILL = Path(__file__).with_name("drill.rules")
HERO = "fighter 9"
HIT, MISS, SAVED, FAILED = 19, 1, 20, 1


def drill(side, dice, *said, foes=HERO, rounds=1, reply=False, finish=False, **rulings):
    return f"{DRILL}:drill", (side, foes, rounds, reply, finish), dice, said, rulings


def rule(name, arguments, dice, *said, **rulings):
    return (f"{DRILL}:{name}", arguments, dice, said, rulings)


def caster(spell, level=1, more=""):
    return f"magic-user {level} (spells={spell}{more})"


TRAITS = {
    "undead": drill("pit viper", [HIT, 1], "takes d4 [1] damage, leaving 8 hp", foes="zombie"),
    "takes_orders": rule(
        "take_turns", (f"{HERO} (takes orders)", "orc"), [6, 1, MISS, MISS], "What do you do?"
    ),
    "slow": rule("take_turns", (HERO, "zombie"), [1, 6, MISS, MISS], "Fighter 9 misses.\nTo hit fighter 9"),
    "warded": drill(HERO, [HIT, 8], "Wight is unharmed", foes="wight"),
    "immune": drill(caster("fire ball", 5), [MISS], "Magic-user 5 misses", foes="fire giant"),
    "fireproof": drill(f"{HERO} (torch)", [HIT, 4], "Hellhound is unharmed", foes="hellhound"),
    "resistant": drill(f"{HERO} (silver)", [HIT, 7], "takes 3 damage, leaving 15 hp", foes="wraith"),
    "flammable": drill(
        caster("fire ball", 5), [3] * 5 + [FAILED], "needing 18", "takes 20 damage", foes="wood golem"
    ),
    "hardy": rule("save", ("warp beast", "death"), [8], "saves against death: d20 [8], needing 8"),
    "displaced": drill(HERO, [MISS], "needing 12", foes="warp beast"),
    "invisible": drill(HERO, [MISS], "cannot find pixie", "needing 13", foes="pixie", rounds=2),
    "blinks": drill("blink dog", [MISS], "blinks away", "cannot find blink dog", reply=True),
    "unmissable": drill(f"{HERO} (torch)", [4], "Fighter 9 hits", "takes d4 [4]", foes="green slime"),
    "regeneration": drill(
        HERO, [HIT, 8, MISS, MISS, MISS], "regenerates, and has 25 hp", foes="troll", rounds=4
    ),
    "scarred_by_fire": drill(
        f"{HERO} (torch)",
        [HIT, 2, MISS, MISS, MISS],
        "regenerates, and has 12 hp",
        foes="troll (hp=12, max_hp=14)",
        rounds=4,
    ),
    "rises_again": drill(
        HERO,
        [HIT, 8, 1, 1, MISS, MISS],
        "Troll dies",
        "gets up again, with 3 hp",
        foes="troll (hp=1), ogre",
        rounds=3,
    ),
    "splits": drill(HERO, [HIT, 8, 1, MISS, MISS], "splits into 2", foes="ochre jelly", reply=True),
    "flaming_blood": drill(
        f"{HERO} (magic_weapon=1)", [HIT, 1, FAILED, 6, 6], "leaving 28 hp", foes="bronze golem"
    ),
    "traps_weapons": drill(
        HERO, [HIT, 1, FAILED, HIT, 2], "without a weapon", "d2 [2]", foes="iron living statue", rounds=2
    ),
    "paralysis": drill("ghoul", [HIT, 1, 10, HIT, 1, 9], "Fighter 9 saves", "Fighter 9 is paralysed"),
    "petrification": drill("cockatrice", [HIT, 1, 9], "turned to stone"),
    "poison": drill("wyvern", [HIT, 1, 1, HIT, 1, 7], "is poisoned", "Fighter 9 dies"),
    "sickening_poison": drill("giant centipede", [HIT, FAILED], "too ill to go on"),
    "dancing_poison": drill(
        "tarantella",
        [HIT, 1, FAILED, FAILED, MISS],
        "Elf 9 joins the dance",
        "needing 8",
        foes=f"{HERO}, elf 9",
        rounds=2,
    ),
    "filthy": drill("giant rat", [HIT, 1, 1, FAILED], "has caught a disease"),
    "disease": drill("mummy (no terror)", [HIT, 1], "has caught a disease"),
    "lycanthropy": drill("werewolf", [HIT, 3, 2], "has caught lycanthropy", foes="fighter 2"),
    "energy_drain": drill("spectre", [HIT, 2], "to level 8, and has 34 hp", "to level 7, and has 30 hp"),
    "strength_drain": drill("shadow", [HIT, 1], "weakened to STR 9"),
    "knocks_out": drill(
        "giant vampire bat", [HIT, 1, FAILED, 1], "falls senseless for 1 round", "comes round"
    ),
    "feeds_on_sleepers": drill(
        "giant vampire bat",
        [HIT, 1, FAILED, 5, 4],
        "drinks the blood",
        "leaving 35 hp",
        foes=f"{HERO}, orc",
        rounds=2,
    ),
    "knocks_down": drill("horned chameleon", [MISS, MISS, HIT], "is knocked down", reply=True),
    "swarms_over": drill("rat", [HIT, 1, 2, FAILED], "goes down under them", reply=True),
    "one_attack_a_pack": drill("10 rats", [MISS, MISS], "Rat #1 misses", "Rat #6 misses"),
    "lodged_stinger": drill("killer bee", [HIT, 1, SAVED], "stops to draw it", "leaving 38 hp"),
    "dies_after_stinging": drill("killer bee", [HIT, 1, SAVED], "Killer bee dies"),
    "rusts": drill("rust monster", [HIT, HIT, 1], "falls to pieces", "without a weapon", reply=True),
    "ruins_armour": drill("grey ooze", [HIT, 1, 1], "armour of fighter 9 falls to pieces"),
    "slime": drill("green slime", [HIT, 1] + [MISS] * 6, "is turned to slime", rounds=7),
    "choking_spores": drill("yellow mould", [1, 1, FAILED], "begins to choke", "Fighter 9 dies", finish=True),
    "spore_cloud": drill("yellow mould", [2, 1, 6, SAVED], "Spores billow over", "leaving 34 hp", rounds=2),
    "ferocious": drill("giant shrew", [MISS, MISS, FAILED], "Fighter 3 flees", foes="fighter 3"),
    "hug": drill("owl bear", [HIT, 1, HIT, 1, 8, 8, MISS], "hugs fighter 9", "leaving 22 hp"),
    "grab_and_sting": drill("giant scorpion", [HIT, 1, MISS, MISS], "needing 12", "needing 10"),
    "clings": drill("rock python", [HIT, 1, 4, 4], "fastens on", "keeps its hold", "leaving 31 hp", rounds=2),
    "severable": drill(
        "giant octopus", [HIT, 1] + [MISS] * 8 + [HIT, 6], "needing 8", "loses a tentacle", reply=True
    ),
    "grab": drill("rhagodessa", [HIT, MISS, 8, 8], "grabs fighter 9", "leaving 24 hp", rounds=2),
    "swallows": drill(
        "caecilia",
        [19, 1, MISS, 8, MISS],
        "swallows fighter 9 whole",
        "needing 10",
        "digests",
        "leaving 31 hp",
        rounds=2,
        reply=True,
    ),
    "many_heads": drill("hydra (hp=24, max_hp=40)", [MISS] * 3, "Hydra misses"),
    "breath": drill(
        "white dragon", [SAVED, 2, MISS, MISS, MISS], "breathes cold", "takes 13 damage", rounds=2
    ),
    "one_head_breathes": drill(
        "chimera", [1, 2, 2, 2, FAILED] + [MISS] * 4, "breathes fire", "leaving 34 hp"
    ),
    "at_home_in_its_breath": drill(caster("fire ball", 5), [4] * 5, "takes 10 damage", foes="red dragon"),
    "petrifying_breath": drill("gorgon", [1, FAILED], "breathes over", "turned to stone"),
    "petrifying_gaze": drill(
        "medusa", [SAVED, MISS, MISS], "meets the gaze", "needing 10", "medusa, needing 10", reply=True
    ),
    "charm": drill("dryad", [13], "needing 14", "is charmed"),
    "charming_song": drill("harpy", [FAILED], "hears the song", "is charmed"),
    "stench": drill("troglodyte", [FAILED] + [MISS] * 4, "sickened", "troglodyte, needing 11", reply=True),
    "terror": drill("mummy", [FAILED, MISS], "rooted with terror", reply=True),
    "aura": drill("flame salamander", [8] + [MISS] * 3, "The fire of flame salamander", "leaving 32 hp"),
    "throws_lightning": drill("storm giant", [SAVED, MISS], "throws lightning", "takes 33 damage", rounds=2),
    "biting_swarm": drill(
        "insect swarm", [], "leaving 39 hp", "leaving 20 hp", foes=f"{HERO}, magic-user 9 (no stays back)"
    ),
    "flutters": drill("10 bats", [MISS], "flutter about the head", "needing 10", reply=True),
    "whirlwind": drill(
        "lesser air elemental", [FAILED, MISS], "is swept aside", foes="fighter 1", reply=True
    ),
    "crushes_the_earthbound": drill("lesser earth elemental", [HIT, 8, 8], "leaving 24 hp"),
    "blistering_spray": drill(
        "oil beetle", [HIT, MISS, MISS], "is blistered", "beetle, needing 12", reply=True
    ),
    "blinding_spit": drill("spitting cobra", [HIT, FAILED], "is blinded"),
    "stunning_attack": drill("bull shark", [HIT, FAILED], "against paralysis", "is stunned", reply=True),
    "stealthy": rule("begin_fight", (HERO, "bugbear"), [3, MISS], "The party is surprised"),
    "watchful": rule("caught_off_guard", ("cloud giant", "bugbear"), [2], "Surprise: d6 [2]", "no"),
    "quick": rule(
        "take_turns", (HERO, "pit viper"), [6, 1, MISS, MISS], "Pit viper misses.\nTo hit pit viper"
    ),
    "quick_to_start": rule("fight", ("fighter 1", "giant shrew"), [6, 1, HIT, 6], "The monsters add 6"),
    "stiff": rule(
        "take_turns", (HERO, "wood golem"), [3, 3, MISS, MISS], "Fighter 9 misses.\nTo hit fighter 9"
    ),
    "poor_aim": drill("cyclops", [MISS], "needing 8"),
    "battle_rage": drill("berserker", [MISS], "needing 12"),
    "hates_the_sun": drill("orc", [MISS], "needing 16", daylight=True),
    "dives": drill("stirge", [MISS, MISS], "needing 13", "needing 15", rounds=2),
    "swoops": drill("giant hawk", [HIT, 6], "leaving 28 hp", foes=f"{HERO} (off_guard)"),
    "charges": drill("triceratops", [HIT, 2, 2, 2], "leaving 28 hp", rounds=2, rounds_apart=1),
    "tramples": drill("elephant", [3, HIT, 1, 1, 1, 1], "tramples fighter 9", "needing 4", "leaving 36 hp"),
    "stampedes": drill("20 wild horses", [1, HIT, 20], "tramples orc", "Orc dies", foes="orc"),
    "throws_rocks": drill("stone giant", [HIT, 6, 6, 6], "shoots and hits", "leaving 22 hp", rounds_apart=1),
    "tail_spikes": drill("manticore", [MISS] * 24, "shoots and misses", rounds=5, rounds_apart=5),
    "picks_the_largest": drill("tyrannosaurus rex", [MISS], "To hit fighter 9", foes=f"orc, {HERO}"),
    "leader": rule("nerve", ("orc (dead), orc leader", HERO), [MISS, 4, 4], "Morale 8", "stand"),
    "follower": rule("nerve", ("goblin king (dead), goblin", HERO), [MISS, 4, 4], "Morale 7", "break"),
    "pack_morale": rule("nerve", ("wolf (dead), 3 wolves", HERO), [MISS, 4, 4], "Morale 8"),
    "relentless": rule("nerve", ("driver ant (dead), driver ant", HERO), [MISS], "Fighter 9 misses"),
    "fears_fire": rule(
        "nerve", ("troll, troll (dead, no rises again)", f"{HERO} (torch)"), [HIT, 1, 4, 5], "Morale 8"
    ),
    "flighty": rule("nerve", ("bat", HERO), [MISS, 6, 6], "Morale 6", "break"),
    "turns_undead": drill("cleric 1", [3, 4, 1, 1], "Skeleton #2 is turned", foes="3 skeletons"),
    "backstabs": drill("thief 1", [HIT, 8], "needing 10", "takes 16 damage", foes=f"{HERO} (off_guard)"),
    "elven": drill("ghoul", [HIT, 1, MISS, MISS], "cannot be paralysed", foes="elf 9"),
    "small": drill("giant toad", [20, 1], "swallows halfling 8", foes="halfling 8"),
    "nimble": drill("ogre", [MISS], "needing 13", foes="halfling 8"),
    "good_shot": drill("halfling 1 (shoots)", [MISS], "needing 14", rounds_apart=1),
    "arcane": drill("medium", [8, 8], "casts sleep", foes="orc"),
    "divine": drill("cleric 4", [FAILED], "casts hold person", foes="orc"),
    "dragon_spells": drill(
        "red dragon (breaths=0)", [1] * 10 + [SAVED], "casts lightning bolt", "takes 5 damage"
    ),
    "incorporeal": drill(caster("web"), [MISS], "Magic-user 1 misses", foes="shadow"),
    "stays_back": drill("orc", [MISS], "To hit fighter 9", foes=f"magic-user 1, {HERO}"),
}

SPELLS = {
    "sleep": drill(caster("sleep"), [2, 2], "Sleep takes 2 orcs and gnoll", foes="bugbear, gnoll, 2 orcs"),
    "magic_missile": drill(caster("magic missile", 6), [6, 6, 6], "leaving 33 hp", "leaving 19 hp"),
    "charm_person": drill(caster("charm person"), [11], "Fighter 9 is charmed"),
    "shield": drill(caster("shield"), [MISS], "needing 17", foes="orc (shoots)", reply=True, rounds_apart=1),
    "web": drill(caster("web"), [], "Orc is stuck fast", "Troll is caught", foes="orc, troll", reply=True),
    "mirror_image": drill(
        caster("mirror image"), [1, MISS], "destroys a double", "Orc #2 misses", foes="2 orcs", reply=True
    ),
    "fire_ball": drill(
        caster("fire ball", 5), [3] * 5 + [SAVED, FAILED], "takes 7", "leaving 4 hp", foes="2 ogres"
    ),
    "lightning_bolt": drill(
        caster("lightning bolt", 5), [1] * 5 + [FAILED] * 3, "Orc #3 dies", foes="4 orcs"
    ),
    "haste": drill(f"{caster('haste')}, {HERO}", [MISS, MISS], "casts haste", foes="ogre"),
    "confusion": drill(
        caster("confusion"), [1, 1, 1, 6, 6, MISS, 3, 4], "own side", "bewildered", foes="2 orcs", reply=True
    ),
    "cloudkill": drill(
        caster("cloudkill"), [FAILED, SAVED, SAVED], "Orc #1 dies", "leaving 3 hp", foes="3 orcs"
    ),
    "hold_monster": drill(caster("hold monster"), [15], "needing 16", "Troll is paralysed", foes="troll"),
    "death_spell": drill(
        caster("death spell"), [2] * 4 + [FAILED, SAVED], "Ogre #1 dies", "Ogre #2 saves", foes="3 ogres"
    ),
    "disintegrate": drill(caster("disintegrate"), [7], "Fighter 9 dies"),
    "cure_light_wounds": drill("cleric 2, fighter 2 (hp=1, max_hp=9)", [6, MISS], "and has 8 hp"),
    "cure_serious_wounds": drill(
        caster("cure serious wounds", 9, ", hp=1, max_hp=22"), [6, 6], "and has 15 hp"
    ),
    "protection_from_evil": drill(
        "cleric 3", [MISS], "casts protection", "needing 16", foes="orc (shoots)", reply=True, rounds_apart=1
    ),
    "bless": drill(caster("bless"), [HIT, 1], "needing 14", "leaving 38 hp", rounds=2, rounds_apart=1),
    "hold_person": drill(
        caster("hold person"), [2, FAILED, SAVED], "Orc #1 is paralysed", "Orc #2 saves", foes="3 orcs"
    ),
    "silence": drill(
        caster("silence"), [FAILED, MISS], "is silenced", "Medium misses", foes="medium", reply=True
    ),
    "striking": drill(
        f"{caster('striking')}, {HERO}", [HIT, 2, 3], "glows", "leaving 13 hp", foes="gargoyle"
    ),
    "neutralize_poison": drill(
        "pit viper",
        [HIT, 1, FAILED],
        "Fighter 9 dies",
        "rid of the poison",
        foes=f"{HERO}, cleric 8",
        finish=True,
    ),
}


@pytest.mark.parametrize("name", TRAITS | SPELLS)
def test_it_does_what_the_book_says(name):
    subject, arguments, dice, said, rulings = (TRAITS | SPELLS)[name]
    told = played(subject, *arguments, dice=dice, **rulings)
    story = f"{told.story}\n{told.outcome}".replace("False", "no")
    assert [words for words in said if words not in story] == [], story


@pytest.mark.parametrize(("kind", "tested"), [("trait", TRAITS), ("spell", SPELLS)])
def test_none_is_left_without_a_tape(kind, tested):
    assert {each.name for each in load_rules(["bx"]).features if each.kind == kind} == set(tested)


@pytest.mark.parametrize(
    ("party", "monsters"), [("fighter 4", "ogre, bat (dead)"), ("fighter 4 (flighty)", "ogre")]
)
def test_only_flighty_monsters_test_morale_every_round(party, monsters):
    def flees(*sides):
        return tenfoot.playtest("bx:fight", *sides, runs=20_000, seed=1).chance("monsters flee")

    steady = flees(party.replace(" (flighty)", ""), monsters.replace("bat", "orc"))
    assert flees(party, monsters) == pytest.approx(steady, abs=0.01)


def test_one_who_has_lost_a_two_handed_weapon_no_longer_acts_last():
    assert played("bx:acts_last", "fighter 1 (two_handed)").outcome is True
    assert played("bx:acts_last", "fighter 1 (two_handed, disarmed)").outcome is False
