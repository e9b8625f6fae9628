"""Whatever is done to a rule file, it is either refused with a place or runs without a traceback."""

import random
import re

from generated_rules import books
from hypothesis import given, settings
from hypothesis import strategies as st
from shown import text_shown

from tenfoot import TenfootError
from tenfoot.books.contents import check_book, contents_of
from tenfoot.books.present_books import present_book
from tenfoot.casting.posing import pose
from tenfoot.chances.playtesting import playtest
from tenfoot.chances.solving import exact_odds
from tenfoot.document.terminal import terminal
from tenfoot.language.shelf import UnsavedBook, starting_text
from tenfoot.stories.playing import play

STRAY = [
    "None", "True", "[]", "()", '""', '"x"', "0", "-1", "2147483647", "1.5", "...", "2d6", "d66", "9d", "d0",
    "b''", "scene", "usual", "roll", "range", "min", "sorted", "say", "pick", "dice", "Dice", "Creature",
    "Scene", "list", "not", "in", "is", "if", "else", "for", "lambda x:", "await", "yield", "return", "break",
    "pass", "async", "**", *"*,:=|.()[]{}\\#\n\t\x0c\0“é", 'f"{x!r}"', 'f"{2d6:{x}}"', "[[]]", "[None]",
    "range(3)", "(x for x in [])", "key=", "default=", "@replaces\n",
]  # fmt: skip


def damaged(chance):
    text = books(chance)[0] if chance.random() < 0.8 else starting_text()
    words = re.findall(r'"[^"\n]+"|\w+|\s+|.', text)
    solid = [at for at, word in enumerate(words) if word.strip()]
    for at in chance.sample(solid, chance.choice([1, 1, 1, 2, 5])):
        words[at] = chance.choice(
            [chance.choice(STRAY), words[chance.choice(solid)], f"{chance.choice(STRAY)} {words[at]}", ""]
        )
    return "".join(words)


@settings(max_examples=300)
@given(st.integers(0, 2**32))
def test_a_damaged_book_is_refused_or_runs(seed):
    book = UnsavedBook("damaged", damaged(random.Random(seed)))
    if faults := check_book(book):
        assert all(fault.place.file == "damaged.rules" and fault.problem and fault.fix for fault in faults)
        return
    contents = contents_of(book)
    assert terminal(present_book(contents)).startswith("damaged")
    for entry in contents.entries[-1:]:
        try:
            posed = pose(entry.example)
            assert text_shown(play(posed, seed=1))
            exact_odds(posed, budget=20_000)
            assert playtest(posed, seed=1, runs=5).runs == 5
        except TenfootError as refusal:
            assert str(refusal)
