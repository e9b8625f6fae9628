"""What new users type, and how a question and its small print are said back to them."""

import pickle

import pytest

import tenfoot
from tenfoot.casting.question import Question

pytestmark = pytest.mark.usefixtures("small_games")


def test_a_question_cannot_be_changed_and_can_be_a_key():
    typed = {"morale": "no"}
    question = Question("bx", "fight", ("orc", "orc"), rulings=typed)
    typed["morale"] = "yes"
    assert {question: 1}[pickle.loads(pickle.dumps(question))] == 1 and question.rulings["morale"] == "no"
    with pytest.raises(TypeError):
        question.rulings["morale"] = "yes"


@pytest.mark.parametrize(
    ("question", "title"),
    [
        (
            Question("bx", "fight", ("fighter 1..4", "2..6..2 orcs")),
            "Fight: fighter 1 to 4 against 2 to 6 orcs",
        ),
        (
            Question("bx", "fight", ("ogre", "orc"), ("odnd",), {"most_grapplers": "3"}),
            "Fight: ogre against orc, with The 1975 grapple, most grapplers 3",
        ),
        (
            Question("odnd", "fight", ("ogre", "orc (hit_dice=2d8)")),
            "Fight: ogre against orc (hit dice 2d8), with The 1975 grapple",
        ),
        (Question("coin.rules", "toss", ("2",)), "Toss: bonus 2"),
    ],
)
def test_titles(question, title):
    assert question.in_words() == title


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("6 kobolds with knives", "6 kobolds (knife)"),
        ("2 orcs armed with a knife (hp=2)", "2 orcs (knife, hp=2)"),
        ("6 kobolds (knives)", "6 kobolds (knife)"),
    ],
)
def test_creatures_with_things(typed, meant):
    first, second, bare = (
        tenfoot.odds("grappling:grapple", each, "fighter 1")
        for each in (typed, meant, meant.partition(" (")[0])
    )
    assert first.weights == second.weights != bare.weights


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('bx:fight "fighter 1-6" orc', 'Try "fighter 1..6".'),
        ('bx:fight "fighter 1" "1 to 6 orcs"', 'Try "1..6 orcs".'),
        ('bx:fight "fighter 1" "6 kobolds with knives"', '"knife" comes with the house rule'),
        ("grappling:grapple orc orc --set most_grapplers=-1", "should be 0 or more, not -1."),
        ("grappling:grapple orc orc --set most_grapplers=-1..3", "should be 0 or more, not -1."),
    ],
)
def test_near_misses_are_answered_with_the_right_form(said, line, advice):
    assert advice in said(f"odds {line}", status=2)


@pytest.mark.parametrize("typed", ['"3d6, 4d6kh3"', "3d6, 4d6kh3", "3d6,4d6kh3"])
def test_dice_parted_by_commas_are_compared(figures, typed):
    assert [each["mean"] for each in figures(f"odds {typed}")] == pytest.approx([10.5, 15869 / 1296])


def test_small_print_names_the_changed_and_the_weightiest_rulings(said, figures):
    line = 'odds grappling:grapple "6 kobolds (knife)" "fighter 1" --set con_counts=yes'
    assert "Rulings: con_counts=yes (changed), most_grapplers=6, armour_ignored=0, and " in said(line)
    assert "tie_wounds" not in said(line) and "--all-rulings" not in said(f"{line} --format markdown")
    assert (
        "tie_wounds=chance" in said(f"{line} --all-rulings") and "tie_wounds" in figures(line)[0]["rulings"]
    )


@pytest.mark.parametrize(
    ("default", "words"),
    [
        (
            "harm >= min(who.hp, worth)",
            'Yes if the harm is at least the lesser of the who\'s HP and the ruling "worth".',
        ),
        (
            "not who.brave or 2 * who.hp > harm",
            'Yes if the who lacks "brave", or twice the who\'s HP is over the harm.',
        ),
        ('harm > 2, in_words="yes, for a hard blow."', "Yes, for a hard blow."),
    ],
)
def test_an_assumed_decision_is_given_in_words(tmp_path, default, words):
    (tmp_path / "duck.rules").write_text(
        "worth: int = 3\nclass Creature:\n    hp: int = 4\n    brave: bool = True\n"
        "def duck(who: Creature):\n    harm = roll(d6)\n    who.hp -= 1\n    who.brave = harm > 1\n"
        f'    return ask(who, f"Duck {{harm}}?", default={default})\n'
    )
    assert tenfoot.odds("duck.rules:duck", "creature").decisions == (f"Duck the harm? {words}",)


@pytest.mark.parametrize("command", ["odds --with", "playtest --runs 200 --with", "compare --try"])
def test_a_grapple_that_never_came_into_play_names_its_flag(said, command):
    line = f'{command} grappling bx:fight "fighter 1" "orc (hp=3)"'
    assert 'Nobody here has its flag "grapples".' in said(line) and 'Try "orc (hp=3, grapples)".' in said(
        line
    )
