"""Monsters made up at random are written in every style, with notes full of numbers, and read back."""

import re
from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenfoot.bestiary.reading import read_bestiary

NOTES = [
    "regenerates 3 hp per round",
    "surprises on 1-4",
    "heals 2d6 hp/day",
    "takes 1d8 damage from holy water",
    "flees if below 5 hp",
    "summons 2d4 rats of 1 HD",
    "shell gives AC 2 when hiding",
    "bursts for 3d6 damage when slain",
    "leaps 30' to attack at +2",
    "50% carry 2d6 gp",
    "victims save at -2 or sleep for 1d4 turns",
    "morale never breaks for 3 rounds",
]


class Monster(NamedTuple):
    ac: int
    hd: int
    plus: int
    claws: int
    claw: int
    bite: int
    morale: int
    notes: list[str]

    @property
    def dice(self):
        return f"{self.hd}{f'+{self.plus}' if self.plus else ''}"

    @property
    def routine(self):
        return "/".join([f"1d{self.claw}"] * self.claws + [f"1d{self.bite}"])

    @property
    def special(self):
        return "; ".join(self.notes)


sides = st.sampled_from([3, 4, 6, 8, 10])
monsters = st.builds(
    Monster,
    ac=st.integers(-2, 7),
    hd=st.integers(1, 12),
    plus=st.integers(0, 3),
    claws=st.integers(1, 4),
    claw=sides,
    bite=sides,
    morale=st.integers(3, 12),
    notes=st.lists(st.sampled_from(NOTES), min_size=1, max_size=3, unique=True),
)

STYLES = {
    "shorthand": lambda m: f"Newt HD {m.dice} AC {m.ac} {m.routine} F2 ML {m.morale}; {m.special}",
    "compact": lambda m: (
        f"Newt: AC{m.ac}[{19 - m.ac}],HD{m.dice},{m.claws}×claw(1d{m.claw}),bite(1d{m.bite}),"
        f"ML{m.morale}; {m.special}"
    ),
    "essentials": lambda m: (
        f"Newt: AC {m.ac} [{19 - m.ac}], HD {m.dice}, Att {m.claws} × claw (1d{m.claw}), "
        f"1 × bite (1d{m.bite}), ML {m.morale}. {m.special}."
    ),
    "module": lambda m: (
        f"Newts (4): AC {m.ac}; HD {m.dice}; #AT {m.claws + 1}; D {m.routine}; ML {m.morale}; {m.special}"
    ),
    "labyrinth lord": lambda m: (
        f"Newt (AL N, AC {m.ac}, HD {m.dice}, #AT {m.claws + 1}, DG {m.routine}, ML {m.morale}; {m.special})"
    ),
    "swords & wizardry": lambda m: (
        f"Newt: HD {m.dice}; AC {m.ac}[{19 - m.ac}]; Atk {m.claws} claws (1d{m.claw}), bite (1d{m.bite}); "
        f"Morale {m.morale}; Special: {', '.join(m.notes)}"
    ),
    "basic fantasy": lambda m: (
        f"Newt\nArmor Class: {20 - m.ac}\nHit Dice: {m.dice}\nNo. of Attacks: {m.claws} claws, 1 bite\n"
        f"Damage: 1d{m.claw} claw, 1d{m.bite} bite\nSave As: Fighter: 2\n"
        f"Morale: {m.morale}\nSpecial: {m.special}"
    ),
    "table": lambda m: (
        f"# Newt\n\n| Armour Class | {m.ac} [{19 - m.ac}] |\n|-|-|\n| Hit Dice | {m.dice} |\n"
        f"| Attacks | {m.claws} × claw (1d{m.claw}), 1 × bite (1d{m.bite}) |\n| Morale | {m.morale} |\n\n"
        + "".join(f"- **Oddity {'abc'[n]}:** {note}.\n" for n, note in enumerate(m.notes))
    ),
    "sheet": lambda m: (
        f"Name\tAC\tHD\tAttacks\tMorale\tSpecial\nNewt\t{m.ac}\t{m.dice}\t{m.routine}\t{m.morale}\t{m.special}"
    ),
}


LABELS = (
    "ac hd ml att atk at d dg al n f morale special armor armour class hit dice no of attacks damage save as "
    "fighter name newts"
)


def words(text):
    return set(re.findall(r"[a-z]+|\d+", text.lower()))


def numbers_of(m):
    """Those that the fields were checked against, in each spelling. A module also says that there are 4."""
    return words(
        f"{m.ac} {19 - m.ac} {20 - m.ac} {m.dice} {m.routine} {m.claws} {m.claws + 1} {m.morale} 2 4"
    )


def accounted_for(block):
    notes = [f"{each.words} {each.detail}" for each in block.abilities]
    blows = [f"{blow} {blow}s {blow.removesuffix('s')}" for blow in block.blows]
    return words(" ".join([block.name, *notes, *blows, *block.left_out, *block.assumed]))


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=60)
@given(monster=monsters)
def test_no_note_sets_a_stat_and_none_of_its_words_is_lost(style, monster):
    bestiary = read_bestiary(STYLES[style](monster).encode(), "newt.tsv" if style == "sheet" else "newt.md")
    [block] = bestiary.blocks
    assert not bestiary.faults
    assert [block.fields.get(name) for name in ("ac", "hit_dice", "hp", "attacks", "morale")] == [
        str(monster.ac),
        monster.dice.replace(str(monster.hd), f"{monster.hd}d8", 1),
        None,
        monster.routine,
        str(monster.morale),
    ]
    assert words(STYLES[style](monster)) - words(LABELS) - numbers_of(monster) <= accounted_for(block)
    assert words(monster.special) <= accounted_for(block)


@pytest.mark.parametrize("style", STYLES)
@settings(max_examples=120)
@given(monster=monsters, where=st.floats(0, 1))
def test_a_strange_word_anywhere_in_a_block_is_shown_or_refused(style, monster, where):
    text = STYLES[style](monster)
    start = text.rfind("\n") + 1 if style == "sheet" else 0
    gaps = [gap.start() for gap in re.finditer(r"(?m)[ ,;)\t]|(?<=.)$", text) if gap.start() > start]
    gaps = [at for at in gaps if not text[:at].endswith("(AL")]  # Any word may be an alignment.
    at = gaps[int(where * (len(gaps) - 1))]
    strange = f"{text[:at]} quibbling{text[at:]}"
    bestiary = read_bestiary(strange.encode(), "newt.tsv" if style == "sheet" else "newt.md")
    shown = [*map(accounted_for, bestiary.blocks), *(words(fault.place.text) for fault in bestiary.faults)]
    is_refused = bestiary.faults and not bestiary.blocks
    assert is_refused or any("quibbling" in each for each in shown), strange


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Newt HD 2 AC 5 1d6 ML 8\nSpits Acid", "Spits Acid"),
        ("Newt HD 2 AC 5 1d6 ML 8\nSpits Acid\nToad HD 1 AC 7 1d4 ML 6", "Spits Acid"),
        ("Newt\nNatural Defence: 16\nHit Dice: 2\nAttacks: 1d6", "Natural Defence: 16"),
    ],
)
def test_a_line_that_names_no_creature_is_left_out_in_sight(text, shown):
    assert read_bestiary(text.encode(), "newts.txt").blocks[0].left_out == (shown,)
