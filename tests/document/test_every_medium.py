"""Every command that answers gives the same figures in each format, and a user's text stays text."""

import io
import re

import pytest
import typst
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pypdf import PdfReader

from tenfoot.document import typst_files
from tenfoot.document.blocks import (
    Bar,
    Bars,
    BarSeries,
    Chart,
    Document,
    Form,
    Grid,
    Heading,
    Items,
    Paragraph,
    Story,
)
from tenfoot.document.formats import chart_file, rendered
from tenfoot.document.plots import Curve, Mark, Plot
from tenfoot.document.typesetting import typeset
from tenfoot.notes import Note

AWKWARD = '<script>x</script> [b]y[/b] [/code] *z* | & #panic("a") $b$'


def as_read(text, format):
    """What a reader sees, and the tags that she does not."""
    if format == "bbcode":
        return re.sub(r"\[/?(?:[bisu*]|code|list(?:=1)?)\]", "", text).replace("\u200b", ""), set()
    page = BeautifulSoup(
        MarkdownIt().enable(["table", "strikethrough"]).render(text) if format == "markdown" else text,
        "html.parser",
    )
    return page.get_text(" "), {tag.name for tag in page.find_all()}


@pytest.mark.parametrize("format", ["markdown", "bbcode", "html"])
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("roll 3d1", "1 1 1"),
        ("odds 2d6", "16.67%"),
        ("odds 2d6 d12", "8.33%"),
        ("odds coin.rules:toss 1", "66.67%"),
        ("odds coin.rules:toss 0..1", "66.67%"),
        ("odds coin.rules:toss 0..1 --set needed=3..4", "83.33%"),
        ("play coin.rules:toss 9", "Won."),
        ("playtest coin.rules:toss 9 --runs 100 --show won", "every run"),
        ("compare coin.rules:toss --try needed=2", "+33.33"),
        ("rank --book tug.rules --seed 1", "mountain"),
        ("rules", "Grappling"),
        ("rules coin.rules", "The least roll that wins."),
        ("rules coin.rules:toss", "roll(d6) + bonus"),
        ("monsters --book tug.rules", "kicks"),
        ("table wonders --dice 11-11-11-11", "Abjuration Baton"),
        ("table wonders --odds", "2.78%"),
        ("table wonders --list", "Columns"),
        ("d6 d4", "Repeat the 1st roll on 5–6."),
        ("d6 d4 --roll", "d4 from d6s"),
        ("handout coin.rules", "The least roll that wins."),
    ],
)
def test_every_command_that_answers(cli, small_games, line, expected, format):
    done = cli(f"{line} --format {format}")
    assert done.exit_code == 0, done.stderr
    assert expected in " ".join(as_read(done.stdout, format)[0].split())
    assert done.stdout != cli(line).stdout or line.startswith("handout")


def awkward_document(kind):
    text = AWKWARD
    body = [
        Heading(text, anchor="a"),
        Paragraph(text),
        Items([[Paragraph(text)]]),
        Story([text]),
        Story([text], "code"),
        Form([("Label", text)]),
        Grid([["Key", text]], [["1", text]], "<"),
        Bars(["row"], [BarSeries("", [Bar(0.5, "50%")])], text),
        Chart([Plot(text, "x", [Curve(text, [Mark(1, 0.5, text)])])]),
    ]
    return Document(text, body, [Note(text)], kind=kind)


@pytest.mark.parametrize("kind", ["answer", "booklet"])
@pytest.mark.parametrize("format", ["markdown", "bbcode", "html"])
def test_text_stays_text_in_every_block(format, kind):
    seen, tags = as_read(rendered(awkward_document(kind), format), format)
    assert " ".join(seen.split()).count(AWKWARD) >= 11 and "script" not in tags


def test_text_stays_text_in_print_and_in_a_chart():
    document = awkward_document("booklet")
    for pdf in (typeset(document, "a5", None), chart_file(document, "pdf")):
        assert '#panic("a")' in PdfReader(io.BytesIO(pdf)).pages[0].extract_text()
    assert b"<script" not in chart_file(document, "svg")


def test_a_post_is_one_file_with_its_charts_inside(cli, small_games, tmp_path):
    assert cli('handout coin.rules --odds "coin.rules:toss 0..2" -o post.html').exit_code == 0
    post = BeautifulSoup((tmp_path / "post.html").read_text("utf-8"), "html.parser")
    assert not post.select("script, style, link, [src]") and all(
        a["href"][0] == "#" for a in post.select("a")
    )
    # The chances are 3, 4 and 5 in 6, on an axis that ends at 100%.
    heights = [100 - float(dot["cy"].rstrip("%")) for dot in post.select("svg circle")]
    assert heights == pytest.approx([300 / 6, 400 / 6, 500 / 6], abs=0.01)


def test_every_character_that_the_fonts_lack_is_warned_of(monkeypatch):
    monkeypatch.setattr(typst_files, "_fonts", lambda _: typst.Fonts(include_system_fonts=False))
    warnings = []
    typeset(
        Document("Loot", [Paragraph("龍 虎\ue000 é Ж 🐉\U000f0000")], kind="booklet"), "a4", warnings.append
    )
    assert "lack U+E000 U+F0000 虎 龍 🐉, which" in warnings[0]
