"""What a handout says. Expected odds are worked by hand, or come from the house rules' own figures."""

import re

import pytest

from tenfoot.bestiary.reading import read_bestiary
from tenfoot.casting.monsters import monsters
from tenfoot.document.formats import rendered
from tenfoot.errors import TenfootError
from tenfoot.files import LIBRARY
from tenfoot.handout.booklet import booklet
from tenfoot.handout.gathering import gather_handout
from tenfoot.language.shelf import UnsavedBook
from tenfoot.tables.reading import read_tables

pytestmark = pytest.mark.usefixtures("coin_books")
BOG_WIGHT = "Bog wight: AC 5 [14], HD 3+1 (14hp), Att 2 × claw (1d4), THAC0 16 [+3], ML 9\n"


def test_a_book_reads_as_a_rulebook(pdf):
    text = pdf("coins --set 'Lucky Number=4'").text
    assert "Try your luck Win on 4 or more." in text
    assert "Lucky number: 4. The least roll that wins. (Changed from 5.)" in text
    assert "won 50.00%" in text
    assert "Exact. Rulings: lucky number 4 (changed)." in text
    assert not re.search("_|Unexplained|plumbing|Try:", text)


def test_rivals_stand_each_on_its_own_base(pdf):
    eights, tens = pdf("eights tens").text.split("Big tens House rules for Coins")
    assert "won 50.00%" in eights
    assert "won 60.00%" in tens
    assert "Replaces the rule in Coins" in tens
    assert "Credits Coins. A game by Ada Quill." in tens


def test_a_ruling_changed_in_the_base_is_printed_with_the_house_rule(pdf):
    text = pdf("tens --set lucky_number=10").text
    assert "Lucky number: 10." in text
    assert "won 10.00%" in text


def test_the_referees_ruling_outranks_an_examples(cli, write):
    write("hard.rules", '"""Hard\n\nTry: try_your_luck --set lucky_number=6\n"""\nbuilds_on("coins")\n')
    assert "| won | 16.67% |" in cli("handout hard").stdout
    assert "| won | 83.33% |" in cli("handout hard --set lucky_number=2").stdout


def test_contents_bookmarks_and_marks_lead_to_their_pages(pdf):
    printed = pdf("bx grappling wonders --no-examples --title 'The Thursday Game'")
    assert printed.reader.metadata.title == "The Thursday Game"
    chapters = [(title, page) for depth, title, page in printed.bookmarks if depth == 1]
    assert [title for title, _ in chapters] == [
        "B/X: the base game",
        "Grappling",
        "Technological Wonder",
        "Credits",
    ]
    assert all(title in printed.pages[page] for _, title, page in printed.bookmarks)
    assert printed.links(0) == [page for _, page in chapters for _ in ("title", "number")]
    melee, replacement = (page for _, title, page in printed.bookmarks if title == "Melee")
    assert f"Melee ◆ Replaces the rule in B/X, page {melee + 1}" in printed.pages[replacement]
    assert melee in printed.links(replacement)


def test_a_shipped_book_brings_its_odds(pdf):
    text = pdf("grappling --seed 4").text
    assert "missed 11.76% pinned 14.89% killed 34.45% broke free 38.89%" in text
    assert re.search(r"Sampled: [\d,]+ runs, seed 4\.", text)
    assert text.count("most grapplers 6") == 2
    assert "Joel Priddy" in text and "Tom Moldvay" in text


def test_a_seed_gives_the_same_file(pdf):
    first, again, other = (pdf(f"minions --roll wonders --seed {seed}").data for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("2d6 >= 10", ["| yes | 16.67% |", "Exact."]),
        ("2d4", ["| 5 | 25.00% | 62.50% | ████████████ |", "result 5."]),
        ("d6!", ["Bounded:"]),
        ("d6 >= 3..4", ["| 3 | 66.67% |", "| 4 | 50.00% |"]),
        ("coins:try_your_luck --with tens", ["Coins with Big tens", "| won | 60.00% |"]),
        ("coins:try_your_luck --set lucky_number=2..3", ["| 2 | 83.33% |", "| 3 | 66.67% |", "Exact."]),
        ("tnt:saving_roll level=1 12", ["*Attribute:* 12. *Level:* 1.", "| made | 49.22% |", "Bounded:"]),
        ("grappling:grapple '6 kobolds' 'fighter 4'", ["| pinned | 0.71% |", "armour ignored 0"]),
    ],
)
def test_named_questions(cli, question, expected):
    text = cli(f'handout --odds "{question}"').stdout.replace("\xa0", " ")
    assert [each for each in expected if each not in text] == []


def test_stat_blocks_are_printed_and_can_be_asked_about(pdf, write):
    write("bog.txt", BOG_WIGHT)
    text = pdf("--monsters bog.txt --odds \"holmes:parting_blow orc 'bog wight'\"").text
    assert (
        "Bog wight AC 5 [14], HD 3+1 (14 hp), Att 2 × claw (1d4), THAC0 16 [+3], "
        "SV D12 W13 P14 B15 S16, ML 9." in text
    )
    assert "hit 45.00%" in text  # THAC0 19 at +2 against AC 5 needs a 12


def test_tables_show_dice_ranges_and_references(pdf, write):
    write(
        "road.md",
        "# The road\n\n*By* Ada Quill.\n\n## Meetings\n\n"
        "| 2d6 | Who |\n|-|-|\n| 2-6 | {2d4} {Beasts|lower} |\n"
        "| 7-12 | A pedlar with {wonders} |\n\n## Beasts (d2)\n\n- Wolves\n- Boars\n",
    )
    printed = pdf("road.md")
    assert "The road By Ada Quill." in printed.text
    assert "2d6 Who 2–6 2d4 [Beasts] 7–12 A pedlar with [Technological Wonder]" in printed.text
    assert "11 Aethero- Active Abjuration Baton" in printed.text


def test_flaws_are_told_to_the_referee(pdf, write):
    write("gap.md", "| d6 | Loot |\n|-|-|\n| 1-2 | Coins |\n| 5-6 | \U0010fffd |\n")
    write("bad.rules", '"""Bad\n\nTry: nothing_such\n"""\nbuilds_on("coins")\n')
    stderr = pdf("gap.md bad").stderr
    assert (
        "gap.md:" in stderr and "fonts lack U+10FFFD" in stderr and 'no rule called "nothing_such"' in stderr
    )


def test_markdown_contents_link_to_its_headings(cli):
    text = cli("handout coins tens").stdout
    assert text.startswith(
        "# House rules\n\n## Contents\n\n- [Coins](#coins)\n  - [Try your luck](#try-your-luck)\n"
    )
    assert "- [Big tens](#big-tens)\n  - [One throw](#one-throw-1)" in text
    assert "### One throw\n\n*◆ Replaces the rule in [Coins](#one-throw)*\n\nRoll a d10." in text


def test_the_whole_library(cli):
    text = cli("handout --all --seed 1").stdout
    titles = [path.read_text("utf-8").partition("\n")[0].strip('"') for path in LIBRARY.glob("*.rules")]
    chapters = {chapter.partition("\n")[0]: chapter for chapter in text.split("\n## ")}
    assert all("### Odds: " in chapters[title] for title in titles)
    figures = re.findall(r"### Odds: .*?(?=\n#)", text, re.S)
    assert all(re.search(r"\n(Exact\.|Bounded:|Sampled)", figure) for figure in figures)
    assert not re.search(r"^#.*_|\{\w+\}", text, re.M)


def test_data_that_is_already_read():
    handout = gather_handout(
        [UnsavedBook("mine", '"""Mine"""\nbuilds_on("bx")\n'), "Shields"],
        [read_tables(b"1 Rain\n2 Fog\n", "weather.txt")],
        [read_bestiary(BOG_WIGHT.encode(), "pasted")],
        {"worth_a_shield": "3"},
        examples=False,
    )
    text = rendered(booklet(handout), "markdown")
    assert all(words in text for words in ("## Mine", "Worth a shield: 3.", "| 2 | Fog |", "### Bog wight"))


@pytest.mark.parametrize("part", [{"books": ["coins.rules"]}, {"books": ["coins"]}, {"tables": ["here.md"]}])
def test_a_name_is_never_opened_as_a_path(part, write):
    write("here.md", "- Rain\n- Fog\n")
    with pytest.raises(TenfootError, match="There is no"):
        gather_handout(**part)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "nothing to print"),
        ("grapling", 'Did you mean "grappling"?'),
        ("grappling:graple", 'Did you mean "grapple"?'),
        ("grappling:wound", "Ask for bx:wound"),
        ("missing.md", "Cannot read missing.md"),
        ("coins --set lucky_numbr=1", 'Did you mean "lucky_number"?'),
        ("coins --set lucky_number=many", "should be a whole number"),
        ('--odds "bx:fight \'orc"', "No closing quotation"),
        ("--odds 'bx:fight orc'", "still needs MONSTERS"),
        ("bx wonders --sheet --no-examples", "too much for a sheet"),
        ("huge.txt", "cells"),
    ],
)
def test_a_refusal_leaves_the_old_file_whole(cli, write, tmp_path, words, cause):
    write("out.pdf", "last week's")
    write("huge.txt", "".join(f"{n} Rat\n" for n in range(1, 16_000)))
    result = cli(f"handout {words} -o out.pdf")
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert (tmp_path / "out.pdf").read_text() == "last week's"


@pytest.mark.parametrize(
    ("output", "cause"), [("t.md", "one of the files"), ("t.doc", "ends in .pdf, .html or .md")]
)
def test_bad_output_names(cli, write, tmp_path, output, cause):
    write("t.md", "- Rain\n- Fog\n")
    assert cause in cli(f"handout t.md -o {output}").stderr
    assert (tmp_path / "t.md").read_text() == "- Rain\n- Fog\n"


def test_a_description_in_brackets_is_left_out_unless_it_is_all_there_is(cli, write):
    rules = {"seam": "(For writers.)", "luck": "(Optional.) Roll a die (any die)"}
    write(
        "asides.rules",
        "".join(f'def {name}():\n    """{said}"""\n    return 1\n' for name, said in rules.items()),
    )
    printed = cli("handout asides").stdout
    assert "Roll a die" in printed
    assert "Seam" not in printed
    assert "For writers" in cli("handout asides:seam").stdout


def test_ours_is_explained_only_where_it_means_tenfoot(cli, write):
    write("mine.rules", 'def luck():\n    """Ours: roll a die."""\n    return 1\n')
    assert "made by Tenfoot" in cli("handout grappling --no-examples").stdout
    assert "made by Tenfoot" not in cli("handout mine").stdout


def test_the_library_prints_no_notes_to_programmers(cli):
    books = " ".join(path.stem for path in LIBRARY.glob("*.rules"))
    printed = cli(f"handout {books} --no-examples").stdout
    assert "### Parting blow" in printed
    assert (
        re.findall(r"(?:This|miss) gives|Gives the|this rule|\w_\w|[{}]|### (?:Is |Has |Standing)", printed)
        == []
    )


def test_stat_blocks_copied_from_a_pdf_read_as_they_were_printed(pdf, write):
    write(
        "foes.md",
        "## Crawler\nAC 7 [12], HD 3+1, Att 8 × tentacle (paralysis), MV 120', SV F2, ML 9\n\n"
        "## Gulper\nAC 2 [17], HD 10+2, Att 1 × bite (2d10), MV 180', SV F5, ML 9\n\n"
        "- **Swallow whole:** On a natural 18, 19, or 20 attack roll. Inside the fish's belly: suffer "
        "2d6 damage per round (until the fish dies).\n",
    )
    text = pdf("--monsters foes.md").reader.pages[0].extract_text()
    crawler, gulper = monsters(read_bestiary(text.encode(), "copied.txt")).monsters
    assert (len(crawler.fields["attacks"]), crawler.fields["paralysis"], crawler.fields["ac"]) == (8, True, 7)
    assert (str(gulper.fields["belly_damage"]), gulper.fields["save_level"]) == ("2d6", 5)
