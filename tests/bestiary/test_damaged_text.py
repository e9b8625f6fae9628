"""Whatever is typed, reading ends in stat blocks, faults or a clear refusal."""

import random

from tenfoot.bestiary.reading import read_bestiary
from tenfoot.dice.notation import parse
from tenfoot.errors import TenfootError

WHOLE = (
    "Newt: AC 6 [13] , HD 3+1* (14hp) , Att 2 × claw (1d4 + poison) or bite (2-8) , SV F3 , ML 8 (9) , MV 9",
    "Newt \n Armor Class: 14 \n Hit Dice: 9 (+8) \n No. of Attacks: 2 claws , 1 bite \n "
    "Damage: 1d4 claw / 1-8",
    "Newt \n 4 HP , 1 Armor , 14 STR , claws (d8+d8) , club (d10)",
    "name , AC , HD , attacks , damage \n Newt , 6 , 1-1 , 2 , 1d6",
    "| | Newt | Eft | \n | AC | 6 | 5 | \n | HD | 3 | 4 |",
)
PIECES = [*" ".join(WHOLE).split(" "), *"()[]|+-/*#.;:\t\x1b½²٣ſ0", "d0", "0d6", "999", "or", "x", "9-1"]


def damaged(chance):
    words = chance.choice(WHOLE).split(" ")
    for _ in range(chance.randint(1, 6)):
        spot = chance.randrange(len(words) + 1)
        words[spot : spot + chance.randint(0, 2)] = [
            chance.choice(PIECES) + chance.choice(["", *PIECES[-20:]])
        ]
    return " ".join(words)


def test_damaged_blocks_never_crash_or_give_dice_that_cannot_be_rolled():
    chance, dice = random.Random(1), set()
    for _ in range(1500):
        try:
            bestiary = read_bestiary(damaged(chance).encode(), chance.choice(["a.md", "a.csv"]))
        except TenfootError:
            continue
        for block in bestiary.blocks:
            assert block.name.isprintable()
            assert all(text.isprintable() for text in (*block.fields.values(), *block.left_out))
            if "hit_dice" in block.fields:
                dice.update(f"{block.fields['hit_dice']}/{block.fields.get('attacks', '1')}".split("/"))
    assert len(dice) > 20
    for text in dice:
        parse(text)
