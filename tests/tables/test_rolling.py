"""Rolling, odds and flaws. Expected chances are counted by hand or by brute force."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tenfoot.chances.of_tables import table_odds
from tenfoot.errors import TenfootError
from tenfoot.tables.consulting import table, table_faults
from tenfoot.tables.reading import read_tables


def read(text):
    return read_tables(text.encode(), "notes.md")


def chances(file, **options):
    (odds,) = table_odds(file, **options).odds
    return {outcome: odds.chance(outcome) for outcome in odds.weights}


REACTION = read("Reaction (2d6)\n2 or less Attack\n3-5 Wary\n6-8 Unsure\n9-11 Wary\n12+ Friendly")
FLAWED = read("d8 Flawed\n1-3 Ash\n3-4 Elm\n6-8 Oak {Shrubs}\n9 Yew")
GEMS = "\n\n## Gems\n- opal\n- blue Jade\n^stones\n"


def test_odds_follow_the_curve_and_equal_texts_are_one():
    assert chances(REACTION) == {
        "Attack": Fraction(1, 36),
        "Wary": Fraction(18, 36),
        "Unsure": Fraction(16, 36),
        "Friendly": Fraction(1, 36),
    }


def test_rolls_follow_the_odds():
    seen = Counter(roll.text for roll in table(REACTION, times=7200, seed=1).rolls)
    expected = {"Attack": 200, "Wary": 3600, "Unsure": 3200, "Friendly": 200}
    assert sum((seen[text] - count) ** 2 / count for text, count in expected.items()) < 16.27  # χ², 99.9%


@given(
    st.lists(st.tuples(st.integers(-2, 14), st.integers(0, 5)), min_size=2, max_size=6), st.integers(-4, 4)
)
def test_odds_of_any_flawed_table_match_brute_force(spans, modifier):
    rows = [(low, low + more, f"row {number}") for number, (low, more) in enumerate(spans)]
    lowest, highest = min(row[0] for row in rows), max(row[1] for row in rows)
    counts = Counter()
    for dice in product(range(1, 7), repeat=2):
        total = sum(dice) + modifier
        total = min(total, highest) if modifier > 0 else max(total, lowest) if modifier < 0 else total
        counts.update([text for low, high, text in rows if low <= total <= high][:1])
    file = read("|2d6|x|\n|-|-|\n" + "".join(f"|{low} to {high}|{text}|\n" for low, high, text in rows))
    if counts:
        assert chances(file, modifier=modifier) == {t: Fraction(n, counts.total()) for t, n in counts.items()}
    else:
        with pytest.raises(TenfootError, match="No roll of 2d6"):
            table(file, modifier=modifier)


def test_a_modifier_counts_along_a_d66():
    file = read("d66 Steps\n11-16 First\n21 Seventh\n22-66 Later")
    assert table(file, modifier=1, dice=[16]).text == "Seventh"
    assert table(file, modifier=9, dice=[66]).text == "Later"


def test_check_names_each_flaw_by_line():
    assert [(fault.place.line, fault.problem.split(":")[0]) for fault in table_faults(FLAWED)] == [
        (3, "Overlap"),
        (4, "Dangling reference"),
        (4, "Gap"),
        (5, "Out of reach"),
    ]


def test_a_flawed_table_rolls_as_its_warnings_say():
    rolls = table(FLAWED, times=2, dice="3 5 7")
    assert rolls.text == "Ash\nOak {Shrubs}"
    assert [throw.kept for throw in rolls.rolls[1].dice] == [False, True]
    assert len(rolls.warnings) == 4


def test_a_row_with_no_range_is_named():
    (gap, unread) = sorted(table_faults(read("|d2|x|\n|-|-|\n|1|Ash|\n|Z|Elm|")), key=lambda f: f.place.line)
    assert "no row for 2" in gap.problem
    assert (unread.place.line, unread.problem) == (4, '"Z" is not a range, so its row is left out.')


@pytest.mark.parametrize(
    ("written", "dice", "text"),
    [
        ("{2d6+1} rats", [9], "9 rats"),
        ("[[1d4]] or [[/r 1d6]] or `dice: 1d8` or [d10]", [1, 2, 3, 4], "1 or 2 or 3 or 4"),
        ("2d4 rats", [5], "5 rats"),
        ("A nest of 2d4 giant rats with 1d6x10 gp", [5, 30], "A nest of 5 giant rats with 30 gp"),
        ("Takes 1d6 fire damage for 1d4 rounds {Gems}", [1], "Takes 1d6 fire damage for 1d4 rounds opal"),
        ("{@ gems}, {{GEMS}}, [Gems], [[Gems]]", [1, 1, 2, 1], "opal, opal, blue Jade, opal"),
        ("`dice: [[Notes#^stones]]` ring", [1], "opal ring"),
        ("@RollTable[Gems] @UUID[Item.abc]{Ring}", [1], "opal Ring"),
        ("Roll on the Gems table", [1], "opal"),
        ("A box (roll twice on the gems table)", [1, 2], "A box (opal, blue Jade)"),
        ("[[Troll]] a[n] {Gems}", [1], "Troll a[n] opal"),
        ("{Gems|upper} {Gems|lower} {Gems|title}", [2, 2, 2], "BLUE JADE blue jade Blue Jade"),
        ("{Gems|a|capital}", [1], "An opal"),
        ("Fire- {Gems|capital|glue}", [1], "Fireopal"),
        ("{Gems|2 different}", [1, 1, 2], "opal, blue Jade"),
    ],
)
def test_results_hold_dice_and_references(written, dice, text):
    rolls = table(read(f"# Find\n- {written}{GEMS}"), dice=dice)
    assert (rolls.text, rolls.warnings) == (text, ())


def test_roll_twice_never_repeats_itself():
    file = read("d4 Loot\n1 Tin\n2-3 Gold\n4 Roll twice, keeping both.")
    assert table(file, dice="4 1 4 2").text == "Roll twice, keeping both: Tin, Gold"
    assert table_odds(file).variety.count == 2 + 2 * 2


TERRAIN = read(
    "# Wilds\n|d2|Hills, Moors|Town|\n|-|-|-|\n|1|A - Beast|A - Folk|\n|2|Fog|Rain|\n\n"
    "# Sub-Table A: All\n|d2|Beast|Folk, Town|\n|-|-|-|\n|1|Elk|Monk|\n|2|Fox|Cook|"
)


def test_columns():
    assert table(TERRAIN, dice=[2]).rolls[0].fields == (("Hills, Moors", "Fog"), ("Town", "Rain"))
    assert table(TERRAIN, column="moors", dice=[1, 2]).text == "A - Beast: Fox"
    assert table(TERRAIN, column="2", dice=[1, 1]).text == "A - Folk: Monk"
    assert table(TERRAIN, pick="table a", separately=True, dice=[1, 2]).text == "Beast: Elk; Folk, Town: Cook"
    with pytest.raises(TenfootError, match='Did you mean "Town"'):
        table(TERRAIN, column="Twon")


def test_a_cycle_is_refused_by_name_and_spares_other_tables():
    file = read(f"# Hen\n- {{Egg}}\n- x\n# Egg\n- {{Hen}}\n- y{GEMS}")
    with pytest.raises(TenfootError, match=r'notes.md:5.*Cycle: "Hen" → "Egg" → "Hen"'):
        table(file)
    assert [fault.place.line for fault in table_faults(file)] == [5]
    assert table(file, pick="gems", dice=[1]).text == "opal"


def test_unique():
    assert sorted(table(REACTION, times=4, unique=True, seed=2).text.split()) == sorted(chances(REACTION))
    with pytest.raises(TenfootError, match="only 4 different results"):
        table(REACTION, times=5, unique=True)


def test_results_that_read_alike_are_counted_once():
    assert table_odds(read(f"# Find\n- {{Gems}}\n- opal\n- {{2d4}} rats{GEMS}")).variety.count == 2 + 7


@pytest.mark.parametrize(
    ("dice", "cause"),
    [
        ("13", "cannot come up 13"),
        ("7 7", "only 1 can be used"),
        ("seven", "whole numbers"),
        ([], "is needed"),
    ],
)
def test_wrong_dice_by_hand(dice, cause):
    with pytest.raises(TenfootError, match=cause):
        table(REACTION, dice=dice)


def chain(length, copies):
    return read(
        "".join(f"# t{n}\n- {f'{{t{n + 1}}}' * copies}\n" for n in range(length)) + f"# t{length}\n- a\n- b"
    )


def test_references_cannot_blow_up():
    with pytest.raises(TenfootError, match="too much to roll"):
        table(chain(20, 10))
    assert table_odds(chain(20, 10)).variety.count is None
    with pytest.raises(TenfootError, match="30 tables deep"):
        table(chain(2000, 1))
    with pytest.raises(TenfootError, match="too much to roll"):
        table(read("- " + "{30000d6}" * 500))
