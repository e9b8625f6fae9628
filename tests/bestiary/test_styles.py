"""Each style of stat block, against values worked out from its text."""

import pytest

from tenfoot.bestiary.reading import read_bestiary
from tenfoot.errors import TenfootError


def read(text, **options):
    return read_bestiary(text.encode(), "notes.md", **options)


def only(text, **options):
    bestiary = read(text, **options)
    assert not bestiary.faults
    (block,) = bestiary.blocks
    return block


def words_of(block):
    return tuple(ability.words for ability in block.abilities)


def holds(block, expected):
    wanted = dict(pair.split("=") for pair in expected.split())
    assert {name: block.fields.get(name) for name in wanted} == wanted


BOG_APE = "ac=6 hit_dice=3d8+1 attacks=1d4/1d4/1d8 morale=8"
STYLES = {
    "shorthand": "Bog Ape HD 3+1 AC 6 1d4/1d4/1d8 F3 ML 8",
    "lower case": "Bog Ape hd3+1 ac6 d4/d4/d8 f3 ml8",
    "capitals": "Bog Ape HD 3+1 AC 6 1D4/1D4/1D8 F3 ML 8",
    "number first": "Bog Ape: 3+1 HD, AC 6, 2x1d4 + 1d8, ML 8",
    "OSE line": "**Bog Ape:** **AC** 6 [13], **HD** 3+1* (14hp), **Att** 2 × claw (1d4), 1 × bite (1d8), "
    "**THAC0** 16 [+3], **MV** 90’ (30’), **SV** D12 W13 P14 B15 S16 (3), **ML** 8, **XP** 1,250, **TT** D",
    "OSE wrapped": "* {1d4} Bog Ape\n  |\n  AC 6 [13], HD\n  3+1 (14hp), Att 2 × claw\n"
    "  (1d4), 1 × bite (1d8), MV\n"
    "  90’ (30’), ML 8,\n  TT D\n  . Stench: –1 to hit.",
    "OSE table": "# Bog Ape\n\nLives in bogs.\n\n| Armor Class | 6 [13] |\n|---|---|\n| Hit Dice | 3+1 |\n"
    "| Attacks | 2 × claw (1d4), 1 × bite (1d8) |\n| Morale | 8 |\n| Number Appearing | 1d6 (2d6) |",
    "OSE block": "Bog Ape\nA shaggy brute\nArmour Class 6 [13]\nHit Dice 3+1\n"
    "Attacks 2 × claw (1d4), 1 × bite (1d8)\nMorale 8\n▶ Leader: A 5HD (22hp) ape leads each troop.",
    "module": "Bog Ape (4): AC 6; HD 3+1; hp 14; #AT 3; D 1-4/1-4/1-8; MV 90' (30'); Save F3; ML 8; AL N",
    "module in prose": "By the pool squats 1 Bog Ape (AC 6; HD 3+1; #AT 3; D 1-4/1-4/1-8; ML 8), asleep.",
    "two columns": "Bog Ape\nArmor Class: 6   No. Appearing: 1-6\nHit Dice: 3 + 1   Save As: Fighter: 3\n"
    "Attacks: 2 claws/1 bite   Morale: 8\nDamage: 1-4/1-8   Alignment: Neutral",
    "LL line": "Bog Ape (2) [AL N, MV 90' (30'), AC 6, HD 3+1, #AT 3, DG 1d4/1d4/1d8, SV F3, ML 8]",
    "LL block": "Bog Ape\nNo. Enc.: 1d6\nMovement: 90' (30')\nArmor Class: 6\nHit Dice: 3 + 1\n"
    "Attacks: 3 (2 claws, bite)\nDamage: 1d4/1d4/1d8\nSave: F3\nMorale: 8\nHoard Class: None",
    "Basic Fantasy line": "Bog Ape: AC 14, HD 3+1, #At 2 claws/1 bite, Dam 1d4/1d8, Mv 30', Sv F3, Ml 8",
    "Basic Fantasy block": "Bog Ape*\nArmor Class: 14 (11)\nHit Dice: 3+1*\nNo. of Attacks: 2 claws, 1 bite\n"
    "Damage: 1d4 claw, 1d8 bite, all plus stench\nSave As: Fighter: 3\nMorale: 8\n\n"
    "For each adult in the lair there will be about two young, which have 1-1 Hit Dice and Armor Class 11.",
    "S&W line": "Bog Ape: HD 3+1; AC 6[13]; Atk 2 claws (1d4), bite (1d8); "
    "Move 9; Save 14; Morale 8; CL/XP 4/120",
    "two lines": "Bog Ape\nHD 3+1 AC 6\n1d4/1d4/1d8 F3 ML 8",
    "attacks listed": "Bog Ape\nAC: 6\nHD: 3+1\nAttacks:\n- 2 claws (1d4)\n- bite (1d8)\nMorale: 8",
    "values below": "Bog Ape\nARMOR CLASS:\n6\nHIT DICE:\n3+1\nDAMAGE:\n1-4/1-4/1-8\nMORALE:\n8",
    "bullets": "## Bog Ape\n- **AC:** 6\n- **HD:** 3+1\n- **Attacks:** claw/claw/bite 1d4/1d4/1d8\n"
    "- **Stench:** Sickens.\n- **Morale:** 8",
    "table of rows": "| Monster | AC | HD | Damage | ML |\n|-|-|-|-|-|\n"
    "| Bog Ape | 6 | `3+1` | 1d4/1d4/1d8 | 8 |",
    "pasted cells": "Name\tAC\tHD\tDamage\tML\nBog Ape\t6\t3+1\t1d4/1d4/1d8\t8",
    "pasted CSV": "Name,AC,HD,Damage,ML\nBog Ape,6,3+1,1d4/1d4/1d8,8",
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\n\n"])
def test_every_style_gives_the_same_creature(style, line_end):
    block = only(STYLES[style].replace("\n", line_end))
    assert block.name == "Bog Ape"
    holds(block, BOG_APE)


@pytest.mark.parametrize(
    ("stats", "expected"),
    [
        ("HD 1–1", "hit_dice=1d8-1"),
        ("HD 7-9", "hit_dice=7d8"),
        ("HD 3 to 7**", "hit_dice=3d8"),
        ("HD ½ (2hp)", "hit_dice=1d4 hp=2"),
        ("HD 1/2 (1d4 hit points)", "hit_dice=1d4"),
        ("HD 1d4 hp", "hit_dice=1d4"),
        ("ML 7 HD 1d4 hp", "morale=7 hit_dice=1d4"),
        ("HD 2 attacks 1d4", "hit_dice=2d8 attacks=1d4"),
        ("HD 2, MV (20')", "move=60"),
        ("HD 1 hp", "hp=1"),
        ("HD 9 (+8)", "hit_dice=9d8 thac0=11"),
        ("HD 3d6+2", "hit_dice=3d6+2"),
        ("HD 1, hp 4, 3, 5", "hp=4"),
        ("HD 2, AB +2", "thac0=17"),
        ("HD 2, SV NM", "save_level=0"),
        ("HD 2, Save MU3", "save_class=magic-user save_level=3"),
        ("HD 2, 1d8 D2", "save_class=dwarf save_level=2 attacks=1d8"),
        ("HD 2, SV D11 W12 P14 B16 S15 (Cleric 2)", "save_death=11 save_breath=16 save_class=cleric"),
        ("HD 4, Save 13", "save_death=13 save_spells=13"),
        ("HD 12, Save 3", "save_death=3"),
        ("HD 4, Save 2", "save_level=2"),
        ("HD 9, THAC0 12, Save 9", "save_level=9"),
        ("HD 2, Move 12", "move=120"),
        ('HD 2, MV 9"', "move=90"),
        ("HD 2, MV 10' (3')", "move=10"),
    ],
)
def test_stats(stats, expected):
    holds(only(f"Newt: AC 7, {stats}"), expected)


@pytest.mark.parametrize(
    ("written", "routine", "abilities"),
    [
        ("Att 1 × fist (3d10 + 1d10 heat)", "3d10+1d10", ()),
        ("Att 2 × claw (1d3 + paralysis)", "1d3/1d3", ("paralysis",)),
        ("Att claw (1d4) + bite (1d6)", "1d4/1d6", ()),
        ("Att 1d6 + 1d4 rounds asleep", "1d6", ("1d4 rounds asleep",)),
        ("Att touch (1d6 + 1 level drain)", "1d6", ("1 level drain",)),
        ("Att [2 × claw (1d8), bite (4d8)] or breath", "1d8/1d8/4d8", ("breath",)),
        ("Att 2 × tusk (2d4) or trample (4d8)", "2d4/2d4", ("trample (4d8)",)),
        ("Att 2 or 4 × weapon (1d6)", "1d6/1d6", ()),
        ("Att 1d8 × tentacle (1d3), bite (1d6)", "1d3/1d6", ()),
        ("Att 8 × tentacle (paralysis)", "0/0/0/0/0/0/0/0", ("paralysis",)),
        ("Att None", "0", ()),
        ("Att bite (1hp)", "1", ()),
        ("Att 2 claws 1d4+1, bite 1d10", "1d4+1/1d4+1/1d10", ()),
        ("#AT 2; D 2-7", "1d6+1/1d6+1", ()),
        ("#AT 1; D 2-8+1", "2d4+1", ()),
        ("#AT 1 bite; D 2d8+1 bite", "2d8+1", ()),
        ("#AT 1 bite, 2 fins; Dam 1d4 fin, 2d8 bite", "2d8/1d4/1d4", ()),
        ("#AT 1 tongue or 1 bite; Dam tongue grab or 1d4+1 bite", "1d4+1", ("tongue (grab)",)),
        ("#AT 1 club or 1 rock; Dam 7d6 club, 4d6 rock", "7d6", ("1 rock (4d6)",)),
        ("#AT 2 weapons; Dam 1d6 or by weapon", "1d6/1d6", ()),
        ("#AT 1 fist, defensive spray; Dam 3d10 fist, 2d6 spray", "3d10", ("defensive spray (2d6)",)),
        ("#AT 1 bite; Dam 1d6 bite, 2d6 squeeze", "1d6", ("2d6 squeeze",)),
        ("Att 2 clubs (2d8/3d6)", "2d8/3d6", ()),
        ("Att 2 claws/1 bite (1d3/1d3/1d6)", "1d3/1d3/1d6", ()),
        ("Att 3 (1d3, 1d3, 1d6)", "1d3/1d3/1d6", ()),
        ("Att 2 fists, 2d8 each", "2d8/2d8", ()),
        ("2 attacks 1d4", "1d4/1d4", ()),
        ("2 attacks, 1d4 damage", "1d4/1d4", ()),
        ("Att 2@1d4", "1d4/1d4", ()),
        ("3×1d3", "1d3/1d3/1d3", ()),
        ("1d6 (2 attacks)", "1d6/1d6", ()),
        ("1d4 1d4 1d8", "1d4/1d4/1d8", ()),
        ("dmg 2d6kh1", "2d6kh1", ()),
    ],
)
def test_attacks(written, routine, abilities):
    block = only(f"Newt: AC 7, HD 2, {written}")
    assert (block.fields["attacks"], words_of(block), block.left_out) == (routine, abilities, ())


@pytest.mark.parametrize(
    ("written", "told", "descending"),
    [
        ("AC 7 [12]", "ascending", 7),
        ("AC 12 [7]", None, 7),
        ("AC 3 (16)", None, 3),
        ("AC –2 [21]", None, -2),
        ("AC 13 (11)", None, 6),
        ("AAC 14", None, 5),
        ("AC 14", None, 5),
        ("AC 10", "ascending", 9),
        ("AC 10", "descending", 10),
        ("AC 8", "ascending", 11),
    ],
)
def test_armour_class(written, told, descending):
    assert only(f"Newt HD 1 {written} 1d4", ac=told).fields["ac"] == str(descending)


def test_a_guess_at_armour_class_is_said_with_the_option_that_settles_it():
    assert "--ac descending" in only("Newt HD 1 AC 14").assumed[0]
    assert "--ac ascending" in only("Newt HD 1 AC 5").assumed[0]


def test_unclear_armour_class_is_refused_unless_the_file_settles_it():
    assert "--ac ascending" in str(read("Newt HD 1 AC 10").faults[0])
    assert read("Newt HD 1 AC 10\nEft HD 1 AC 15").blocks[0].fields["ac"] == "9"
    assert read("Newt HD 1 AC 10\nEft HD 1 AC 5").blocks[0].fields["ac"] == "10"
    assert read("Newt HD 1 AC 8\nEft HD 1 AC 15").faults[0].place.line == 1


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        (
            "Hag: STR 7, DEX 15, WIL 17, 12hp, Armour 1, Claws (d6).",
            "Hag",
            "hp=12 armour=1 will=17 damage=1d6",
        ),
        (
            "Thug 3 HP 1 Armor 12 STR 9 DEX 8 WIL club (d8)",
            "Thug",
            "hp=3 armour=1 strength=12 will=8 damage=1d8",
        ),
        ("Living Armor: 3 HP, 2 Armor, 10 STR, sword (d8)", "Living Armor", "hp=3 armour=2"),
        ("---\nlayout: page\n---\n# Yeti\n\n9 HP, 14 STR, claws (d6+d6), rock (d8)", "Yeti", "damage=2d6kh1"),
    ],
)
def test_into_the_odd_and_cairn(text, name, expected):
    block = only(text)
    assert block.name == name
    holds(block, expected)


def test_several_under_one_heading_keep_their_own_abilities():
    blocks = read(
        "# Statues\n- **Mindless:** All of them.\n## Tin\nAC 4, HD 2\n- **Rusts:** In rain.\n"
        "## Jade\nAC 2, HD 5\n- **Undead:** Silent.\n- **Glows; Hums:** Faintly."
    ).blocks
    assert [(block.name, words_of(block)) for block in blocks] == [
        ("Tin", ("Rusts", "Mindless")),
        ("Jade", ("Undead", "Glows", "Hums", "Mindless")),
    ]
    assert [block.fields.get("undead") for block in blocks] == [None, "yes"]


def test_creatures_side_by_side():
    blocks = read("| | Newt | Eft |\n|-|-|-|\n| Armor Class | 6 | 5 |\n| Hit Dice | 3 | 4 |").blocks
    assert [(b.name, b.fields["ac"], b.fields["hit_dice"]) for b in blocks] == [
        ("Newt", "6", "3d8"),
        ("Eft", "5", "4d8"),
    ]


def test_one_line_never_swallows_the_next():
    text = "Mook: 2hp, Armour 1, knife (d6)\nAttack Dog HD 1 AC 7 1d4\nSpeed Demon HD 3 AC 2,\nelk hd 4 ac 7"
    assert [block.name for block in read(text).blocks] == ["Mook", "Attack Dog", "Speed Demon", "elk"]


def test_unreadable_entries_are_reported_by_line_and_the_rest_load():
    bestiary = read("Newt HD 1 AC 7\nblob HD ?? AC 5\nwolf 2+2 7 1d6\nimp HD 1 AC 2 1d\nEft HD 2 AC 6")
    assert [block.name for block in bestiary.blocks] == ["Newt", "imp", "Eft"]
    assert list(bestiary.blocks[1].unread) == ["attacks"]
    assert [fault.place.line for fault in bestiary.faults] == [2, 3, 4]
    assert bestiary.faults[0].problem == 'blob has Hit Dice that cannot be read: "??".'


def test_creatures_that_share_a_name_are_told_apart():
    blocks = read("Newt HD 1 AC 7\nNewt HD 2 AC 7\nNewt HD 1 AC 7").blocks
    assert [block.name for block in blocks] == ["Newt", "Newt 2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no stat blocks"), ("Milk, eggs.", "no stat blocks"), ("x" * 2_200_000, "too large")],
    ids=["empty", "prose", "huge"],
)
def test_refusals(text, cause):
    with pytest.raises(TenfootError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("3 orcs (asleep)", "orc"),
        ("* {1d6} {@mood} dire wolves", "dire wolf"),
        ("Zombies (4)", "Zombie"),
        ("2d4 harpies", "harpy"),
        ("Lizard Men (6)", "Lizard Man"),
        ("2 witches", "witch"),
        ("Old Bones", "Old Bones"),
        ("1 Cyclops", "Cyclops"),
    ],
)
def test_a_counted_name_is_made_singular(written, name):
    assert only(f"{written}: AC 6, HD 1, 1d6").name == name


def test_a_label_after_its_number_is_no_note():
    block = only("Troll: 14 HP, 1 Armor, 14 STR, 12 DEX, 4 WIL, claws (d8)")
    assert (block.abilities, block.left_out, block.fields["will"]) == ((), (), "4")
