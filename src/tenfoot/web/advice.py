"""Advice that was written for the command line, reworded for the page."""

import re
from collections.abc import Callable

_ON_THE_PAGE: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"name its book with --with": "tick its book under House rules",
    r"be added with --with": "be ticked, and not compared",
    r"(the other way round), on .*": r"\1.",
    r"--try takes": "A ruling that is compared takes",
    r"add --monsters FILE\. .* stock ones": "keep its stat block under Monsters, and tick it here",
    r'"tenfoot rules [^"]*" (shows|lists)': r"The book's own page \1",
    r"--ac (ascending|descending)": r"the choice “\1”",
    r"Give one with --yardstick": "Fill in the yardstick",
    r"Try --book (\S+)\.": r"Choose the game \1.",
    r" Name another book with --book\.": "",
    r"need its book: add --with": "need its book ticked",
    r" Try --threads 1\.": "",
    r"\w+ still needs ([^.]+)\. It takes: .*": lambda found: f"Fill in {found[1].lower().replace('_', ' ')}.",
    r"change that one with --set \w+=\.\.\.": "change that one among the rulings",
}


def for_the_page(message: object) -> str:
    text = str(message)
    for advice, instead in _ON_THE_PAGE.items():
        text = re.sub(advice, instead, text)
    return text
