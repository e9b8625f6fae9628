"""Makes a handout by the command line, and reads it back as a reader would meet it."""

from dataclasses import dataclass
from functools import cached_property

import pytest
from pypdf import PdfReader


@dataclass
class Piece:
    """A run of text, placed by its left end and its baseline, in points from the top left."""

    page: int
    x: float
    y: float
    size: float
    bold: bool
    text: str


class Printed:
    def __init__(self, path, stderr):
        self.reader, self.stderr, self.data = PdfReader(path), stderr, path.read_bytes()

    @cached_property
    def pages(self):
        return [" ".join(page.extract_text().replace("\xad\n", "").split()) for page in self.reader.pages]

    @property
    def text(self):
        return " ".join(self.pages)

    @cached_property
    def pieces(self):
        found = []
        for number, page in enumerate(self.reader.pages):

            def note(text, user, own, font, size, number=number, page=page):
                if text.strip():
                    x = own[4] * user[0] + own[5] * user[2] + user[4]
                    y = float(page.mediabox.height) - (own[4] * user[1] + own[5] * user[3] + user[5])
                    found.append(Piece(number, x, y, size, "Bold" in font["/BaseFont"], text.strip()))

            page.extract_text(visitor_text=note)
        return found

    @cached_property
    def bookmarks(self):
        """Each one's depth, title and page."""

        def walk(items, depth):
            for item in items:
                if isinstance(item, list):
                    yield from walk(item, depth + 1)
                else:
                    yield depth, item.title, self.reader.get_destination_page_number(item)

        return list(walk(self.reader.outline, 1))

    def links(self, page):
        """The pages to which a page's links lead."""
        numbers = {each.indirect_reference.idnum: n for n, each in enumerate(self.reader.pages)}
        links = [each.get_object() for each in self.reader.pages[page].get("/Annots", [])]
        targets = [link["/Dest"] if "/Dest" in link else link["/A"]["/D"] for link in links]
        named = self.reader.named_destinations
        return [numbers[(named[to].dest_array if isinstance(to, str) else to)[0].idnum] for to in targets]


@pytest.fixture
def pdf(cli, tmp_path):
    def make(words):
        result = cli(f"handout {words} -o out.pdf")
        assert result.exit_code == 0, result.stderr
        return Printed(tmp_path / "out.pdf", result.stderr)

    return make


@pytest.fixture
def write(tmp_path):
    return lambda name, text: (tmp_path / name).write_text(text, encoding="utf-8")


@pytest.fixture
def coin_books(write):
    """A game and two rival house rules, small enough to work out by hand."""
    write(
        "coins.rules",
        '''"""Coins

A game by Ada Quill.
"""
lucky_number: int = 5
"""The least roll that wins."""

def try_your_luck() -> Literal["won", "lost"]:
    """Win on {lucky_number} or more.

    Try:
    """
    return "won" if one_throw() >= lucky_number else "lost"

def one_throw():
    """Roll a d6."""
    return roll(d6)

def unexplained_step():
    return 1

def fill_in(creature: Creature):
    """Only plumbing."""
    pass

class Creature:
    hp: int = 1
''',
    )
    for name, other, die in (("eights", "tens", "d8"), ("tens", "eights", "d10")):
        write(
            f"{name}.rules",
            f'''"""Big {name}

Try: try_your_luck
"""
builds_on("coins")
conflicts_with("{other}", "One die at a time.")

@replaces
def one_throw():
    """Roll a {die}."""
    return roll({die})
''',
        )
