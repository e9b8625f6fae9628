"""A user's text is shown as it was typed. Only a docstring's emphasis and lists are read as Markdown."""

import csv

import pytest
from markdown_it import MarkdownIt

AWKWARD = [
    '#panic("boom") $x^2$ @ref <label>',
    '#read("page.typ") // note /* more */',
    "= Title [in brackets](here) ![and](there)",
    "<script>alert(1)</script> &amp; a | b",
    r"C:\tables\new ~ -- 'quoted' `code`",
    "2d6*10 gp or 1d4*5 sp",
]


@pytest.fixture
def typed(write, tmp_path):
    def make(text):
        write("odd_text.rules", f"'''Book'''\ndef rule():\n    {'Before ' + text!r}\n    return 1\n")
        with (tmp_path / "loot.csv").open("w", newline="") as file:
            csv.writer(file).writerows([["d2", "Loot"], [1, f"Cell {text}"], [2, "Nothing"]])
        return "odd_text.rules loot.csv"

    return make


def unspaced(text):
    return "".join(text.split())


@pytest.mark.parametrize("text", AWKWARD)
def test_a_pdf_shows_text_as_typed(pdf, typed, text):
    title = text.replace("'", "'\\''")
    printed = pdf(f"{typed(text)} --title '{title}' --credit 'Thanks {title}'")
    shown = unspaced(printed.text)
    assert all(unspaced(f"{lead} {text}") in shown for lead in ("Before", "Thanks"))
    assert printed.reader.metadata.title == text
    assert b"/URI" not in printed.data


@pytest.mark.parametrize("text", AWKWARD)
def test_markdown_shows_text_as_typed(cli, typed, text):
    tokens = MarkdownIt().enable("table").parse(cli(f"handout {typed(text)}").stdout)
    lines = [token.children for token in tokens if token.type == "inline"]
    assert [
        [(part.type, part.content) for part in line] for line in lines if "Before" in line[0].content
    ] == [[("text", f"Before {text}")]]
    assert not any(part.type in ("html_inline", "image") for line in lines for part in line)


def test_a_cell_is_not_markup(pdf, typed):
    assert 'Cell #panic("boom") $x^2$' in pdf(typed('#panic("boom") $x^2$')).text


DOCSTRING = '''"""Lists"""
def rule():
    """Be **bold**, and *quick*:

    3. Duck.
    4. Run:
       - left
       - right
    """
    return 1
'''


def test_emphasis_and_lists(pdf, cli, write):
    write("lists.rules", DOCSTRING)
    printed = pdf("lists")
    assert "Be bold, and quick: 3. Duck. 4. Run: • left • right" in printed.text
    assert [piece.bold for piece in printed.pieces if piece.text in ("Be", "bold")] == [False, True]
    assert (
        "Be **bold**, and *quick*:\n\n3. Duck.\n4. Run:\n\n   - left\n   - right"
        in cli("handout lists").stdout
    )


def test_deep_lists_and_emphasis_keep_their_words(pdf, write):
    stairs = "\n".join(f"{'  ' * depth}- step{depth}" for depth in range(40))
    write("deep.rules", f'"""Deep\n\n{stairs}\n\n{"*a " * 600}core{" b*" * 600}\n"""\n')
    text = pdf("deep").text
    assert "step39" in text and "core" in text
