"""A rule's heading and its tables, as players read them."""

import pytest

WOUNDS = '''"""Wounds"""
builds_on("bx")

SCARS = table("""
| d4  | scar | days |
| 1-3 | cut  | 2    |
| 4   | maim | 2d6  |
""")
PENALTIES = [0, 0, 0, -3, -3]
steps: list[int] = [1, 2, 4, 8]
depth: Dice = d8

def _scar():
    return roll(SCARS).scar

def scarred():
    """# Scars
    Take {depth} and one of {PENALTIES}.

    | Armour | Bonus
    | leather | +1 | surplus
    """
    return _scar()

@replaces
def judge_attack(attacker, target, die, needed):
    """A 20 always hits."""
    return usual(attacker, target, die, needed)
'''


@pytest.fixture
def printed(cli, tmp_path):
    (tmp_path / "wounds.rules").write_text(WOUNDS)
    return cli(f"handout {tmp_path / 'wounds.rules'}").stdout


def test_a_rule_has_its_own_heading_or_that_of_the_rule_it_replaces(printed):
    assert "\n## Scars\n\nTake 1d8 and" in printed and "\n## Hits and misses\n" in printed
    assert "Judge" not in printed and "Scarred" not in printed


@pytest.mark.parametrize(
    "row", ["| leather | +1 | surplus |", "| 4 | maim | 2d6 |", "| 4th | -3 |", "| 4th | 8 |"]
)
def test_tables_print_as_tables(printed, row):
    assert printed.count(f"\n{row}\n") == 1 and "0/0" not in printed


def test_the_base_game_prints_the_tables_that_its_rules_use(cli):
    assert "| 16-17 | +2 |" in cli("handout bx:modifier --no-examples").stdout


@pytest.mark.parametrize(
    ("declared", "fault"),
    [
        ("int = number(9, most=6)", "outside its own range, which is 6 or less"),
        ("bool = number(True, least=0)", "takes a whole number"),
        ("int = number(3, lowest=0)", "its least, its most or both"),
    ],
)
def test_a_bad_range_is_refused_at_its_line(cli, tmp_path, declared, fault):
    (tmp_path / "bad.rules").write_text(f"\nmost: {declared}\n")
    refused = cli(f"check {tmp_path / 'bad.rules'}").stderr
    assert "bad.rules:2:" in refused and fault in refused
