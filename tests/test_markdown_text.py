import pytest

from tenfoot.markdown_text import plain_text


@pytest.mark.parametrize(
    "text",
    [
        "2d6*10 gp or 1d4*5 sp",
        "(1d4+1)*10 gp or (1d6+1)*5 sp",
        "2d6 * 10 gp or 1d4 * 5 sp",
        "HD 2*, AC 5, HD 3*",
        "3** (13hp) or 4** (18hp)",
        "Gargoyle*, Wight*",
        "* see below",
        "roll on {minor_magic_items} and {major_magic_items}",
        "the tomb of <name> & sons, AC <5",
        "AC 7 [12](leather)",
        "[[Gems|a gem]] and `dice: 1d6`",
        r"C:\notes",
        "Name: ____",
        "",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain_text(text) == text
    assert plain_text(f"**Note:** {text}") == f"Note: {text}"


@pytest.mark.parametrize(
    ("markdown", "words"),
    [
        ("**AC** 5, *HD* 2*, __MV__ 120, _ML_ 8", "AC 5, HD 2*, MV 120, ML 8"),
        ("**AC:**5 **HD:**3**", "AC:5 HD:3**"),
        ("***Troll.*** Big", "Troll. Big"),
        ("**a *very* big 2**", "a very big 2"),
        ("***very* big**", "very big"),
        ("**big (*very*)**", "big (very)"),
        ("**Ghoul (HD 2*)**", "Ghoul (HD 2*)"),
        ("**HD 4****", "HD 4**"),
        ("*2d6*10 gp*", "2d6*10 gp"),
        ("**1-3** Orcs", "1-3 Orcs"),
        ("[Orcs](https://example.org/Orc_(monster)) and ![a map](map.png)", "Orcs and a map"),
        ("[**Orcs**](orcs) [1](#note)", "Orcs 1"),
        (r"HD 2\*\* \| \[x\]", "HD 2** | [x]"),
        ("Tom &amp; Jerry&#39;s &frac12;", "Tom & Jerry's ½"),
        ('one<br>two <span class="x">three</span>', "one two three"),
    ],
)
def test_markup_goes(markdown, words):
    assert plain_text(markdown) == words
