"""Reading notation: what each spelling means, what is refused, and what the refusal says."""

import random
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenfoot.dice.expression import Plain, as_plain, is_whole, plain
from tenfoot.dice.notation import parse
from tenfoot.dice.present_rolls import faces, present_rolls
from tenfoot.dice.reading_aloud import reading
from tenfoot.dice.rolling import roll
from tenfoot.document.terminal import terminal
from tenfoot.errors import FaultsError, TenfootError

SPELLINGS = {
    "1d20": ["D20", "d20", " 1d20 ", "(d20)", "+d20", "1 d 20"],
    "1d100": ["d%", "d00", "D100"],
    "4dF": ["4df", "4d{1,0,-1}"],
    "1d66": ["d66"],
    "1d(66)": ["d(66)", "d(60+6)"],
    "3d6*10": ["3d6x10", "3d6 × 10", "3D6 X 10", "3d6x 10", "3d6x(10)"],
    "3d6*1d4": ["3d6xd4"],
    "3d6*1000": ["3d6 x 1,000"],
    "max(1,100)": ["max(1, 100)", "MAX(1,100)"],
    "1d6-1": ["1d6 + -1", "d6−1", "d6 – 1", "d6\u00a0- 1"],
    "1d6*1.5": ["d6 * 1.50"],
    "2d6+1 >= 10": ["2d6+1>=10", "2d6 + 1 ≥ 10"],
    "1d6 <= 2": ["2-in-6", "2 in 6", "d6≤2"],
    "1d6 == 5": ["d6=5"],
    "1d6 != 5": ["d6 != 5", "d6 !=5", "(d6)!=5", "d6≠5"],
    "4d6kh3": ["4d6k3", "4d6 keep 3", "4d6 keep the highest 3", "4d6 keep best 3", "4d6 kh3", "4d6kh(1+2)"],
    "5d6kh3": ["{5d6}kh3"],
    "2d20kl1": ["2d20kl", "2d20 keep lowest"],
    "4d6dl1": ["4d6d1", "4d6dl", "4d6 drop lowest", "4d6 drop 1", "4d6, drop the lowest"],
    "4d6dh1": ["4d6 drop highest"],
    "1d6!": ["d6x", "d6 !"],
    "1d6!o": ["d6xo"],
    "1d6!5": ["d6!==5", "d6x=5"],
    "1d10!>=9": ["d10x>=9", "d10!≥9", "d10!>= 9"],
    "1d10! >= 9": ["d10! >=9"],
    "1d6!p5": ["d6!p=5"],
    "3d6cs6": ["3d6cs=6", "3d6cs==6"],
    "3d6cs!=6": ["3d6 cs != 6"],
    "4dFro==-1": ["4dFro-1"],
    "5d10!>=9cs>=8": ["5d10cs>=8x>=9"],
    "6d10!!kh4": ["(4+2)d10!!kh(2+2)"],
    "2d6[Fire]+1 # Big Axe": ["2d6 [ Fire ] + 1 #Big Axe"],
    "4d6!kh3": ["{4d6!}kh3", "{4d6![fire]}k3"],
    "{1d4,1d6,1d8}dh1dl1": ["{d4+d6+d8}dh1dl1"],
    "{1d6,1d6,1d8}kh2-1": ["{2d6-1+d8}kh2"],
    "1-(1d6-1)": ["1 - (d6 - 1)"],
}


@pytest.mark.parametrize("tidy", SPELLINGS)
def test_spellings_of_one_meaning_are_equal(tidy):
    assert str(parse(tidy)) == tidy
    assert {parse(text) for text in SPELLINGS[tidy]} == {parse(tidy)}


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("", 1, ["no dice"]),
        ("d6r1", 3, ["ro1", "rr1"]),
        ("2d6r<=2", 4, ["ro<=2", "rr<=2"]),
        ("d6!=5", 3, ["!5", "spaces"]),
        ("d1!", 1, ["never ends"]),
        ("2+d6rr<=6", 3, ["never ends"]),
        ("2d1daro", 1, ["never ends"]),
        ("3d6daro", 4, ["exactly 2 dice", "taro"]),
        ("2d6darokh1", 8, ["roll over"]),
        ("4d6kh3kl1", 7, ["Only dh and dl"]),
        ("d6!>4!", 6, ["already explode"]),
        ("5d10df1", 5, ["cs>=8df1"]),
        ("5d10cs", 7, ["which faces count"]),
        ("d6cs>=d4", 7, ["fixed number"]),
        ("2d6 fire", 5, ["2d6[fire]"]),
        ("2d6 kobolds", 5, ['"kobolds"']),
        ("2d6 d8", 5, ["sign is missing"]),
        ("d20 adv", 5, ["2d20kh1"]),
        ("flor(d6/2)", 1, ['"floor"']),
        ("2d6+", 5, ["missing"]),
        ("2d", 3, ["sides"]),
        ("d0", 1, ["0 sides"]),
        ("(2d6", 1, ["never closed"]),
        ("2d6)", 4, ["closes nothing"]),
        ("2d6[fire", 4, ["label"]),
        ("(2d6+1)kh1", 8, ["no dice to work on"]),
        ("{d6,d8}!", 8, ["inside the braces"]),
        ("{2d6*2}kh1", 1, ["no comma", "{2d6*2,1d8}kh1"]),
        ("{2d6-d4}kh1", 1, ["no comma"]),
        ("6#4d6kh3", 1, ["separate rolls", "Write 4d6kh3 alone"]),
        ("3d6!>6", 4, ["Roll20", ">=6", '" > 6"']),
        ("2d6ro<1", 4, ["Roll20", "<=1"]),
        ("5d10cs>10", 5, ["Roll20", ">=10"]),
        ("2d6 => 7", 6, [">="]),
        ("d6/(2-2)", 3, ["zero"]),
        ("(1/0)d6", 3, ["zero"]),
        ("(d4/2)d6", 1, ["whole", "floor"]),
        ("(-1)d6", 1, ["-1 dice"]),
        ("d6 == 1 or 2", 1, ["works on tests"]),
        ("max(2d6)", 1, ["2d6kh1"]),
        ("matching(d6+1)", 1, ["one pool"]),
        ("100001d6", 1, ["100,000"]),
        ("60000d6+60000d6", 9, ["100,000"]),
        ("100000d1000!>1", 1, ["1,000,000"]),
        ("d" + "9" * 5000, 2, ["too long"]),
        ("1+" * 5000 + "1", 10_001, ["10,000"]),
        ("(" * 101 + "1" + ")" * 101, 101, ["100 deep"]),
        ("-" * 5000 + "d6", 102, ["100 deep"]),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_has_a_caret_and_a_fix(text, column, words):
    with pytest.raises(FaultsError) as refusal:
        parse(text)
    (fault,) = refusal.value.faults
    assert fault.place.column == column
    assert fault.fix
    for word in words:
        assert word in str(fault)


@pytest.mark.parametrize("opening", ["(", "(1+", "max(1,", "1d(", "4d6kh(", "{"])
def test_the_deepest_nesting_allowed_works(opening):
    expression = parse(opening * 100 + "d6" + ("}" if opening == "{" else ")") * 100)
    assert parse(str(expression)) == expression
    assert hash(expression) == hash(parse(f" {expression}"))
    assert faces(roll(expression, lambda sides: 1))
    assert reading(expression)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("4d8+1", Plain(4, 8, 1)),
        ("d6 - 2", Plain(1, 6, -2)),
        ("2+d6", Plain(1, 6, 2)),
        ("d(66)", Plain(1, 66, 0)),
        ("-3", Plain(0, 0, -3)),
        *((text, None) for text in ["d66", "d666+1", "4dF", "2-d6", "d6+d6", "d6!", "3d6cs6", "d6*2", "1.5"]),
    ],
)
def test_plain_dice(text, found):
    assert as_plain(parse(text)) == found
    if found:
        assert as_plain(parse(str(plain(*found)))) == found


def test_whole_numbers():
    assert all(is_whole(parse(t)) for t in ["2d6!", "floor(d6/2)", "d6/2//1", "(d20>9)*d8", "{d6/2,d4}cs>1"])
    assert not any(is_whole(parse(t)) for t in ["d6/2", "d6>2 # hit", "d6//2/2", "abs(d6*0.5)", "{d6/2,d4}"])


def test_plain_dice_are_rolled_without_heavy_libraries():
    script = (
        "import sys; from tenfoot.cli.main import main; main(['roll', '4d8+1'], standalone_mode=False);"
        "print(sorted({'lark', 'flint', 'numpy', 'icepool', 'rich'} & set(sys.modules)))"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines()[-1] == "[]"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("4d6k3", "The total of four 6-sided dice, keeping the highest 3."),
        ("5d10>=8", "Whether the total of five 10-sided dice is at least 8."),
        ("5d10cs>=8", "The number that show 8 or more among five 10-sided dice."),
        ("d20ro1+2", "One 20-sided die, rerolling 1 once, plus 2."),
        ("2*(d6+1)", "2, times (one 6-sided die, plus 1)."),
        ("d66", "One d66 (6-sided dice read as tens and units)."),
    ],
)
def test_it_is_said_back_in_words(text, words):
    assert reading(parse(text)) == words


def test_a_trigger_that_no_face_meets_is_pointed_out():
    assert "to test the total" in reading(parse("d6!>=8"))
    assert "to test the total" not in reading(parse("d6!>=6"))


@pytest.mark.parametrize(
    ("text", "faces"),
    [("2d6ro<2", "(only 1; for 2 as well"), ("d6!>5", "(only 6; for 5"), ("d10!>7", "(8 to 10; for 7")],
)
def test_a_strict_trigger_names_its_faces(text, faces):
    assert faces in reading(parse(text)) and "Roll20" in reading(parse(text))


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("10 or more on 2d6", "2d6 >= 10"),
        ("2d6 at least 10", "2d6 >= 10"),
        ("2D6 10+", "2d6 >= 10"),
        ("Roll 10+ on 2d6+1", "2d6+1 >= 10"),
        ("d20 12 or less", "1d20 <= 12"),
        ("under 12 on a d20", "1d20 < 12"),
        ("1–2 on d6", "1 <= 1d6 <= 2"),
        ("output [highest 3 of 4d6]", "4d6kh3"),
        ('output [lowest 1 of 2d20] + 2 named "bad luck"', "2d20kl1+2"),
        ("output [explode d6]", "1d6!"),
        ("10d2ie2k3", "10d2!>=2kh3"),
        ("2d6 e6", "2d6!6"),
        ("/r 6d10 t7", "6d10cs>=7"),
    ],
)
def test_our_spelling_is_offered(text, ours):
    with pytest.raises(FaultsError) as refusal:
        parse(text)
    assert refusal.value.faults[0].fix == f"Here that is written {ours}"


def test_a_count_before_a_hash_asks_for_so_many_rolls(cli):
    assert cli("roll 6#4d6kh3 --seed 1").stdout == cli("roll 4d6kh3 --times 6 --seed 1").stdout
    rolled = [line.split()[0] for line in cli("roll 2#d8 d4 --times 2").stdout.splitlines() if "=" in line]
    assert rolled == ["1d8"] * 4 + ["1d4"] * 2
    assert (cli("odds 6#4d6kh3").exit_code, cli("roll 0#d6").exit_code) == (2, 2)
    assert str(parse("6 # days of food")) == "6 # days of food"


PIECES = [
    *"0123669dddd(){}[],+-*/x!<>=%#. f\n\x1b≥İ²٣",
    *["2d6", "d4", "d66", "kh", "dl", "ro", "rr", "cs", "df", "min", "max", "daro", "!!", "!p", "//", "-in-"],
    *[" and ", " or ", "not ", "floor(", "run(", "matching(", " keep ", "lowest", "[a]", "1,000", ">=", "!="],
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=8))
def test_any_text_is_rolled_or_refused(text):
    with suppress(TenfootError):
        expression = parse(text)
        try:
            again = parse(str(expression))
        except TenfootError:
            again = None
        assert again == expression
        assert reading(expression).endswith(".")
        throws = random.Random(0)
        assert "\x1b" not in terminal(
            present_rolls([[roll(expression, lambda sides: throws.randint(1, sides))]])
        )
