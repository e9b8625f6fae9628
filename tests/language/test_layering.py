"""Books laid on books. Expected values are worked by hand from the small rules here."""

import pytest
from folders import keep

import tenfoot

BASE = """
bonus: int = 1
class Creature:
    hp: int = 4
def _secret():
    return 100
def score(n: int, times: int = 1):
    return n * times + bonus
def total(c: Creature):
    return score(c.hp) + _secret()
"""


@pytest.fixture
def shelf(tmp_path):
    def write(**books):
        for name, text in books.items():
            (tmp_path / f"{name}.rules").write_text(text)

    write(
        base=BASE,
        doubled='builds_on("base")\n@replaces\ndef score(n, times):\n    return 2 * usual(n, times)',
        raised='builds_on("base")\n@replaces\ndef score(x, y):\n    return usual(x) + 3',
    )
    return write


def result(*arguments, **settings):
    return tenfoot.play("base:total", *arguments or ["creature"], **settings).outcome


def test_a_replacement_is_called_by_the_rules_below_it_and_order_matters(shelf):
    assert result() == 105
    assert result(books=["doubled", "raised"]) == 113
    assert result(books=["raised", "doubled"]) == 116


def test_a_book_named_twice_is_laid_once(shelf):
    assert result(books=["doubled", "doubled.rules", "base"]) == 110


def test_private_names_stay_in_their_book_and_fields_are_added(shelf):
    shelf(
        lucky='builds_on("base")\nclass Creature:\n    luck: int = 2\ndef _secret():\n    return 1000\n'
        "@replaces\ndef total(c):\n    return usual(c) + c.luck + _secret()"
    )
    assert result("creature (luck=5)", books=["lucky"], rulings={"bonus": 0}) == 1109


def test_a_private_field_is_out_of_another_books_reach(shelf):
    shelf(
        keeper='builds_on("base")\nclass Creature:\n    _mark: int = 0',
        prying='builds_on("keeper")\n@replaces\ndef total(c):\n    c._mark = 1\n    return usual(c)',
    )
    with pytest.raises(tenfoot.TenfootError, match='"_mark" is private to the book "keeper"'):
        result(books=["prying"])


def test_a_house_rule_may_add_an_outcome(shelf):
    shelf(
        coin='def toss():\n    return "heads"',
        edge='builds_on("coin")\n@replaces\ndef toss():\n    return "edge" if roll(d4) == 1 else usual()',
    )
    assert tenfoot.odds("edge:toss").chance("edge") == 0.25


def test_a_test_narrows_a_ruling_for_its_own_branch_only(shelf):
    shelf(
        narrow='way: Literal["none", "trip", "push"] = "push"\ncap: int | None = 2\n'
        'def cost(of: Literal["trip", "push"]):\n    return 1 if of == "trip" else 5\n'
        'def f():\n    n = 0\n    if way != "none":\n        n = cost(way)\n'
        "    if cap is not None:\n        n += cap\n"
        '    return n + (way == "none") + (cap is None)'
    )
    assert tenfoot.play("narrow:f").outcome == 7
    assert tenfoot.play("narrow:f", rulings={"way": "none", "cap": "none"}).outcome == 2


def test_a_ruling_does_not_clash_with_a_local_of_a_book_that_knows_nothing_of_it(shelf):
    shelf(
        ruled='builds_on("base")\nextra: int = 50',
        local='builds_on("base")\n@replaces\ndef total(c):\n    extra = 1\n    return usual(c) + extra',
    )
    assert result(books=["ruled", "local"]) == result(books=["local", "ruled"]) == 106


def test_the_rules_below_are_checked_again_when_an_edit_bears_on_them(shelf):
    house = 'builds_on("told")\n@replaces\ndef luck():\n    return {}'
    shelf(told='def luck():\n    return 1\ndef f():\n    say(f"{luck()}")', edited=house.format("2"))
    assert tenfoot.play("edited:f").log == ["2"]
    shelf(edited=house.format("roll(d6)"))
    with pytest.raises(tenfoot.TenfootError, match="Narration may not roll"):
        tenfoot.play("edited:f")


def test_a_constant_below_cannot_be_changed_from_above(shelf):
    shelf(low="CRIT = 20\ndef f():\n    return CRIT", high='builds_on("low")\nCRIT = 19')
    with pytest.raises(tenfoot.TenfootError, match="CRIT is already set in a book below"):
        tenfoot.play("high:f")


def test_rivals_are_refused_with_the_reason(shelf):
    shelf(rival='builds_on("base")\nconflicts_with("doubled", "Both change the score.")')
    with pytest.raises(tenfoot.TenfootError, match=r"cannot be used together\. Both change the score\."):
        result(books=["doubled", "rival"])


def test_a_house_rule_for_another_game_is_refused_as_such(shelf):
    shelf(other=BASE, more='builds_on("other")')
    with pytest.raises(tenfoot.TenfootError, match='"more" is a house rule for "other"'):
        result(books=["more"])


def test_stock_creatures_come_from_the_file_beside_the_book(shelf, tmp_path):
    (tmp_path / "base.csv").write_text("name,hp\ncave wolf,7\n")
    assert result("Cave-Wolves") == 108


def test_the_users_own_folder_is_searched_by_name(shelf, home):
    keep(home, {"rules/Kept.rules": "def seven():\n    return 7"})
    assert tenfoot.play("kept:seven").outcome == 7


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_rule_file_reads_the_same_however_it_was_saved(shelf, tmp_path, encoding):
    text = 'def f():\r\n\tsay("2 × ½ épée, 2d6")\r\n\treturn 1\r\n'
    (tmp_path / "saved.rules").write_bytes(text.encode(encoding))
    assert tenfoot.play("saved:f").log == ["2 × ½ épée, 2d6"]
