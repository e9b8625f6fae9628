"""Where the text falls on the page, read back from the PDF."""

import random
import re
from itertools import groupby

import pytest

PAPERS = {"letter": (612, 792), "a4": (595, 842), "a5": (420, 595)}


@pytest.fixture
def medley(write):
    """Rules and tables of many lengths, so that headings fall at many heights."""
    chance = random.Random(1)

    def words(most):
        return " ".join(
            chance.choices(["the", "ogre", "wrestles", "a", "magic-user"], k=chance.randint(2, most))
        )

    rules = (f'def heading_{n}():\n    """{words(90)}"""\n    return 1\n' for n in range(60))
    write("many.rules", '"""Many"""\n' + "".join(rules))
    tables = (
        f"## Heading {n} (d{rows})\n\n" + "".join(f"- {words(n)}\n" for _ in range(rows))
        for n in range(2, 26)
        for rows in [chance.choice([4, 6, 12, 20])]
    )
    write("many.md", "\n".join(tables))
    return "many.rules many.md rockets --odds 3d6 --no-examples"


@pytest.mark.parametrize("paper", PAPERS)
def test_a_booklet_keeps_its_baseline_and_fills_its_columns(pdf, medley, paper):
    printed = pdf(f"{medley} --paper {paper}")
    width, height = PAPERS[paper]
    assert {tuple(round(end) for end in page.mediabox[2:]) for page in printed.reader.pages} == {
        (width, height)
    }

    margin = 38 if paper == "a5" else 48
    line = 1.25 * next(piece.size for piece in printed.pieces if "ogre" in piece.text)
    pieces = [piece for piece in printed.pieces if piece.y < height - margin]
    steps = [(piece.y - pieces[0].y) / line for piece in pieces]
    assert all(abs(step - round(step)) < 0.01 for step in steps)

    def column(piece):
        return piece.page, paper != "a5" and piece.x > width / 2

    columns = [list(own) for _, own in groupby(sorted(pieces, key=column), column)]
    feet = [[p for p in own if p.y > max(each.y for each in own) - 1] for own in columns]
    assert len(feet) > 12
    # Only a heading or a table's header is bold from end to end.
    assert [foot[0].text for foot in feet if all(piece.bold for piece in foot)] == []
    assert all(first.y > 0.65 * height for first, *_ in feet if first.page < len(printed.pages) - 1)


def test_the_last_pages_columns_end_level(pdf):
    pieces = [piece for piece in pdf("grappling --no-examples").pieces if piece.y < 744]
    left, right = (max(p.y for p in pieces if (p.x > 306) == side) for side in (False, True))
    assert abs(left - right) < 100


def test_a_few_lines_do_not_get_a_page_to_themselves(pdf, write):
    # In the usual type, the credits would be alone on a second page.
    write("sights.csv", "d34,Sight,Sound\n" + "".join(f"{n},Sight,Sound\n" for n in range(1, 35)))
    assert len(pdf("sights.csv --paper a5").pages) == 1


def test_a_long_table_repeats_its_header(pdf, write):
    write("long.csv", "d300,Sight,Sound\n" + "".join(f"{n},Sight {n},Sound {n}\n" for n in range(1, 301)))
    printed = pdf("long.csv --paper a5")
    assert len(printed.pages) > 5
    assert all("d300 Sight Sound" in page for page in printed.pages[:-1])
    assert all(f"{n} Sight {n} Sound {n} " in printed.text for n in range(1, 301))


def test_wide_tables_and_long_words_stay_on_the_page(pdf, write):
    cells = [[f"Cell{row}x{column}y" for column in range(30)] for row in range(4)]
    lines = [["d4", *(f"Column {n}" for n in range(30))], *([str(n), *row] for n, row in enumerate(cells, 1))]
    write("wide.csv", "\n".join(map(",".join, lines)))
    write("word.txt", f"1 {'W' * 400}\n2 {'word ' * 1500}end\n")
    printed = pdf("wide.csv word.txt --paper a5")
    assert all(cell in printed.text for row in cells for cell in row)
    assert "word end" in printed.text
    # A "W" is under one em wide, and the page is 420 by 595 points.
    assert all(p.x + p.text.count("W") * p.size * 0.9 < 385 and p.y < 580 for p in printed.pieces)
    assert len(re.findall("W(?![a-z])", printed.text)) == 400


@pytest.mark.parametrize("paper", PAPERS)
@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("grappling:grapple", ["Up to 6 grapplers", "Take hold", "killed 34.45%"]),
        (
            "wonders",
            ["Joel Priddy", "11 Aethero- Active Abjuration Baton", "66 Vita- Warp Transmission Wheel"],
        ),
        (
            "d6",
            [*(f"d{n} from d6s" for n in (4, 8, 10, 12, 20, 100)), "4–6 5 91 92 93 94 95 96 97 98 99 100"],
        ),
    ],
)
def test_a_sheet_is_one_page(pdf, subject, expected, paper):
    (page,) = pdf(f"{subject} --sheet --paper {paper}").pages
    assert [words for words in expected if words not in page] == []
    assert "Contents" not in page


def test_a_quick_reference_holds_only_what_its_rule_uses(pdf):
    (page,) = pdf("tnt:saving_roll --sheet").pages
    assert "Minimum roll: 5." in page
    assert "Hellbomb" not in page


@pytest.mark.parametrize("paper", PAPERS)
def test_a_character_sheet_holds_what_the_table_rolls(pdf, cli, paper):
    (page,) = pdf(f"--roll rockets --sheet --seed 3 --paper {paper}").pages
    rolled = [line.rpartition("  ")[2] for line in cli("table rockets --seed 3").stdout.splitlines()[:-1]]
    assert len(rolled) > 10
    assert all(entry in page for entry in rolled)
