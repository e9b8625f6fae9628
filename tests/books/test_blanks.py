"""Filling in a recipe's blanks, in Python and from the command line."""

import pytest

from tenfoot.books.blanks import Blanks
from tenfoot.books.contents import contents_of
from tenfoot.books.recipes import recipe_text
from tenfoot.errors import TenfootError
from tenfoot.language.shelf import UnsavedBook


def filled(recipe, title="", rulings=(), **tables):
    return Blanks(UnsavedBook("mine", recipe_text(recipe))).filled_in(title, dict(rulings), tables)


def test_only_the_blanks_that_differ_are_touched():
    text = filled("crits", "Deadly blows", {"crit times": "3", "crits_for": "Everyone"})
    assert text == recipe_text("crits").replace("number(2,", "number(3,").replace(
        "Critical hits", "Deadly blows"
    )


@pytest.mark.parametrize(
    ("typed", "written"),
    [("1d6", "d6"), ("2D4 +1", "2d4 + 1"), ("d8-2", "d8 - 2"), ("3", "3"), ("2d6kh1", 'dice("2d6kh1")')],
)
def test_dice_are_written_as_a_person_would(typed, written):
    assert f"bolt_damage: Dice = {written}\n" in filled("cantrip", rulings={"bolt_damage": typed})


@pytest.mark.parametrize("words", ['say "when"', '"""\nimport os\n"""', "back\\slash \\N{x}", "{braces} é"])
def test_typed_words_stay_words(words):
    text = filled("crit-table", words, CRITICALS=[["1-6", words, "d4", ""]])
    book, plain = contents_of(UnsavedBook("mine", text)).book, " ".join(words.split())
    assert book.title.strip() == plain
    assert book.constants["CRITICALS"].as_written[1] == ("1-6", plain, "d4", "0")


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([["1-6", "a cut", "lots", "0"]], '"Extra damage" should be dice or a number, not "lots"'),
        ([["1-6", "", "d4", "0"]], 'nothing under "Blow"'),
        ([["1-2", "a cut", "d4", "0"], ["4-6", "a gash", "d4", "0"]], "no row for 3"),
        ([["1-4", "a cut", "d4", "0"], ["4-6", "a gash", "d4", "0"]], "two rows for 4"),
        ([["1-6", "this | that", "d4", "0"]], 'cannot hold the sign "|"'),
    ],
)
def test_a_careless_table_is_refused_in_its_own_words(rows, words):
    with pytest.raises(TenfootError) as refusal:
        filled("crit-table", CRITICALS=rows)
    assert words in str(refusal.value)


def test_new_fills_in_a_recipe_and_shows_its_sentence_and_effect(said, tmp_path):
    assert "Criticals and fumbles crits: Critical hits." in said("new")
    answer = said("new --from crits --set crit_times=3 --set crits_for=characters")
    assert "For characters, a natural 20 does 3 times the damage." in answer
    assert '"Critical hits" lowers "party falls"' in answer
    assert "number(3," in (tmp_path / "my-crits.rules").read_text()
    assert "already exists" in said("new --from crits", status=2)
    assert "from 1 to 100, not 0" in said("new other --from crits --set crit_times=0", status=2)
    assert 'Did you mean "fumbles"?' in said("new other --from fumble", status=2)
    assert not (tmp_path / "other.rules").exists()


def test_new_starts_from_a_rule_and_a_users_book_comes_before_a_recipe(said, tmp_path):
    said("new crits --from bx:morale_holds")
    assert "nerve = roll(2d6)" in (tmp_path / "crits.rules").read_text()
    assert "My morale holds rule" in said("rules crits")
