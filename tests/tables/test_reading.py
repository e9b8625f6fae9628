"""Tables as people type them. Each case gives the die and rows that a person reads there."""

import json

import pytest

from tenfoot.errors import TenfootError
from tenfoot.tables.consulting import table_faults
from tenfoot.tables.reading import read_tables


def read(text, name="notes.md"):
    return read_tables(text.encode(), name)


def rows(table):
    return [(row.span.text(), *row.cells) for row in table.rows]


BEASTS = [("1–2", "Rats"), ("3–5", "Wolves, grey"), ("6", "Ogre")]
FOUNDRY = {
    "name": "Beasts",
    "formula": "1d6",
    "results": [
        {"range": [1, 2], "text": "<p>Rats</p>"},
        {"range": [3.0, "5"], "name": "Wolves, grey", "description": ""},
        {"range": [6, 6], "type": 2, "collection": "some.actors", "text": "Ogre"},
    ],
}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.md",
            "# Beasts\n\n| d6 | Result |\n|:-:|---|\n| 1-2 | Rats |\n| 3–5 | Wolves, grey |\n| 6 | Ogre |",
        ),
        ("a.md", "Beasts\n======\nd6 | Result\n--|--\n1—2 | Rats\n3 to 5 | Wolves, grey\n6 | Ogre\n"),
        ("a.md", "|||\n|-|-|\n|**D6**|**Beasts**|\n|**1-2**|[Rats](#r)|\n|3-5||*Wolves*, grey|\n\n|6|Ogre"),
        ("a.md", "---\ntitle: x\n---\n## Beasts (1d6)\n- 1-2: Rats\n- 3-5: Wolves, grey\n- 6: Ogre"),
        (
            "a.md",
            "> | d6 | Beasts |\n> |--|--|\n> | 1, 2 | Rats |\n> | 3--5 | Wolves, grey |\n> | 6 | Ogre |",
        ),
        ("a.txt", "d6 Beasts\n### what is met\n1-2 Rats\n3-5 Wolves, grey\n6 Ogre"),
        ("a.txt", "Beasts\r\nRoll 1d6:\r\n\r\n1-2. Rats\r\n\r\n3-5. Wolves,\r\ngrey\r\n\r\n6. Ogre\r\n"),
        ("a.txt", "Beasts (d6)\n1-2 - Rats\n3-5 - Wolves, grey\n6 - Ogre"),
        ("a.txt", "Beasts, d6\n01–02\nRats\n03–05\nWolves, grey\n06\nOgre"),
        ("a.txt", "Beasts (d6)\n1 - 2)  Rats\n3 - 5)  Wolves, grey\n6)      Ogre"),
        (
            "a.txt",
            "+--+--+\n| d6 | Beasts |\n+==+==+\n|1-2|Rats|\n+--+--+\n| 3-5 | Wolves, grey |\n|6|Ogre|",
        ),
        ("paste", "d6\tBeasts\n1-2\tRats\n3-5\tWolves, grey\n6\tOgre"),
        ("paste", 'd6,Beasts\n1-2,Rats\n3-5,"Wolves, grey"\n6,Ogre'),
        ("a.csv", "d6,Beasts\n1-2,Rats\n3-5,Wolves, grey\n6,Ogre"),
        ("a.CSV", "Beasts;;\n;;\n;Roll (d6);Result\n;1-2;Rats\n\n;3-5;Wolves, grey\n;6;Ogre\n"),
        ("a.csv", 'Beasts,d6\nRats,1-2\n"Wolves, grey",3-5\nOgre,6'),
        ("a.csv", "d6 Beasts\nMin|Max|Result\n1|2|Rats\n3|5|Wolves, grey\n6|6|Ogre"),
        ("a.csv", 'Beasts,Weight\nRats,2\n"Wolves, grey",3\nOgre,1'),
        ("a.csv", '```csv\nBeasts,Weight\nRats,2.0\n"Wolves, grey",３\nOgre,1.00\n```'),
        ("a.csv", "Beasts;Weight\nRats;1\nWolves, grey;1,5\nOgre;0.5"),
        ("a.csv", "d6 Beasts\n1-2 Rats\n3-5 Wolves, grey\n6 Ogre"),
        ("a.tsv", "d6\tBeasts\td6\tBeasts\n1-2\tRats\t6\tOgre\n3-5\tWolves, grey"),
        ("a.tsv", "d6\tBeasts\n1-2\tRats\nd6\tBeasts\n3-5\tWolves, grey\n6\tOgre"),
        ("a.json", json.dumps(FOUNDRY)),
        ("paste", json.dumps([FOUNDRY], indent=2)),
    ],
)
def test_every_spelling_gives_the_same_table(name, text):
    file = read(text, name)
    (table,) = file.tables
    assert (table.title, table.die.text, rows(table)) == ("Beasts", "d6", BEASTS)
    assert table_faults(file) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    (table,) = read_tables("d4 Cafés\n1–3 Crêpe\n4 Pâté".encode(encoding), "a.txt").tables
    assert rows(table) == [("1–3", "Crêpe"), ("4", "Pâté")]


@pytest.mark.parametrize(
    ("heading", "ranges", "die", "understood"),
    [
        ("d%", "01-50;51-99;00", "d100", "1–50;51–99;100"),
        ("%", "01-95;96-00", "d100", "1–95;96–100"),
        ("d100", "1-99;0", "d100", "1–99;100"),
        ("d100", "00-49;50-99", "d100-1", "0–49;50–99"),
        ("d10", "1-8;9-0", "d10", "1–8;9–10"),
        ("d1000", "001-900;901-000", "d1000", "1–900;901–1000"),
        ("2d6", "2 or less;3-11;12+", "2d6", "2 or less;3–11;12+"),
        ("2d6", "≤6;7-9;10 or more", "2d6", "6 or less;7–9;10+"),
        ("d6-3", "-2--1;0;1 to 3", "d6-3", "-2 to -1;0;1–3"),
        ("d6−3", "−2 to 0;+1;>1", "d6-3", "-2 to 0;1;2+"),
        ("d66", "11-36;41-66", "d66", "11–36;41–66"),
        ("d66", "1-30;31-66", "d(66)", "1–30;31–66"),
        ("d44", "11-24;31-44", "d4*10+d4", "11–24;31–44"),
        ("d8+d12", "2-10;11-20", "d8+d12", "2–10;11–20"),
        ("Roll", "2;3-11;12", "2d6", "2;3–11;12"),
        ("Roll", "3-9;10-18", "3d6", "3–9;10–18"),
        ("Roll", "6-;7-9;10+", "2d6", "6 or less;7–9;10+"),
        ("Roll", "11-26;31-66", "d66", "11–26;31–66"),
        ("Roll", "111-366;411-666", "d666", "111–366;411–666"),
        ("INT", "7-9;10-12", "d6+6", "7–9;10–12"),
    ],
)
def test_dice_and_ranges(heading, ranges, die, understood):
    file = read(f"{heading}\tResult\n" + "".join(f"{each}\tx\n" for each in ranges.split(";")), "a.tsv")
    (table,) = file.tables
    assert (table.die.text, ";".join(row.span.text() for row in table.rows)) == (die, understood)
    assert table_faults(file) == []
    assert any("is inferred" in note for note in table.notes) == (heading in ("Roll", "INT"))


SQUARE = [(f"{ten}{unit}", f"w{ten}{unit}") for ten in range(1, 7) for unit in range(1, 7)]


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{n[0]},{n[1]},{word}\n" for n, word in SQUARE),
        "d6,d6,Word\n" + "".join(f"{n[0] if n[1] == '1' else ''},{n[1]},{word}\n" for n, word in SQUARE),
        ",1,2,3,4,5,6\n"
        + "".join(f"{t}," + ",".join(f"w{t}{u}" for u in range(1, 7)) + "\n" for t in range(1, 7)),
        "Words (d66)\n" + "".join(f"{word}\n" for _, word in SQUARE),
    ],
)
def test_the_layouts_of_d66(text):
    (table,) = read(text, "a.csv").tables
    assert (table.die.text, rows(table)) == ("d66", SQUARE)


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("1. Ash\n1. Elm\n1. Oak", ["Ash", "Elm", "Oak"]),
        ("Ash\nElm\n\nOak", ["Ash", "Elm", "Oak"]),
        ("Trees\n\nAsh\nElm\nOak", ["Ash", "Elm", "Oak"]),
        ("- 2 ravens\n- 7 rats\n- 1 ogre", ["2 ravens", "7 rats", "1 ogre"]),
        ("1 - A troll\n2 - 3 goblins\n3 - An elf", ["A troll", "3 goblins", "An elf"]),
        ("1 2d6*10 gp or 1d4*5 sp\n2 Basilisk*\n3 a_b_c", ["2d6*10 gp or 1d4*5 sp", "Basilisk*", "a_b_c"]),
        ("1 Orc 3 Elf\n2 Imp 4 Rat", ["Orc", "Imp", "Elf", "Rat"]),
        ("1  Orc   3  Elf\n2  Imp   4  Rat", ["Orc", "Imp", "Elf", "Rat"]),
        ("d3 Foes\n1. Orc, 2. Imp, 3. Elf", ["Orc", "Imp", "Elf"]),
        ("3 things to find\n1 Pin\n2 Key\n3 Map", ["Pin", "Key", "Map"]),
        ("* Orcs\n  AC 6,\n  12 strong\n* Imps", ["Orcs AC 6, 12 strong", "Imps"]),
        ("1 A band of\n20 orcs\n2 Imps\n3 Elves", ["A band of 20 orcs", "Imps", "Elves"]),
        ("1. A chest with 3 locks\n2. A rack of 4 spears", ["A chest with 3 locks", "A rack of 4 spears"]),
        ("1. Red\x1b[31m\n2. R&amp;D", ["Red", "R&D"]),
    ],
)
def test_lists(text, results):
    (table,) = read(text).tables
    assert rows(table) == [(str(number), text) for number, text in enumerate(results, 1)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "Weather\n1 Sun\n2 Rain\nMood\n1 Glad\n2 Sad\n3 Wild"),
        ("a.txt", "Weather:\nSun\nRain\n\nMood:\nGlad\nSad\nWild"),
        (
            "a.md",
            "# Both\n|d2|Weather|\n|-|-|\n|1|Sun|\n|2|Rain|\n\n|d3|Mood|\n|-|-|\n|1|Glad|\n|2|Sad|\n|3|Wild|",
        ),
        ("a.csv", "Weather\n1,Sun\n2,Rain\n\nMood\n1,Glad\n2,Sad\n3,Wild"),
        ("a.csv", "d2,Weather,,d3,Mood\n1,Sun,,1,Glad\n2,Rain,,2,Sad\n,,,3,Wild"),
        ("a.csv", "Weather,Mood\nSun,Glad\nRain,Sad\n,Wild"),
    ],
)
def test_several_tables_to_a_file(name, text):
    file = read(text, name)
    assert {table.title: rows(table) for table in file.tables} == {
        "Weather": [("1", "Sun"), ("2", "Rain")],
        "Mood": [("1", "Glad"), ("2", "Sad"), ("3", "Wild")],
    }
    assert table_faults(file) == []


def test_two_columns_of_ranges_are_two_tables():
    low, high = read("# Loot\n|Low: d6|High: d6|Item|\n|-|-|-|\n|1-6|1-2|Tin|\n|—|3-6|Gold|").tables
    assert (low.title, rows(low)) == ("Loot (Low)", [("1–6", "Tin")])
    assert (high.title, rows(high)) == ("Loot (High)", [("1–2", "Tin"), ("3–6", "Gold")])


def test_a_column_of_numbers_is_a_result():
    (table,) = read("d4,No.,Beast\n1,1-6,Rat\n2,2,Imp\n3,1,Orc\n4,3,Elf", "a.csv").tables
    assert (table.columns, rows(table)[0]) == (("No.", "Beast"), ("1", "1-6", "Rat"))


def test_prose_around_a_table_is_left_out_and_named():
    file = read(
        "# Travel\n\nRoll 1d8 and 1d12:\n\n- Look up the first.\n- Then the second.\n\n"
        "| d2 | Sky |\n|-|-|\n| 1 | Sun |\n| 2 | Fog |\n\n## Names\n\n- Ann\n- Bo"
    )
    assert [table.title for table in file.tables] == ["Travel", "Names"]
    assert "(line 5)" in file.notes[0]


def test_a_raw_control_character_in_json_is_named():
    file = read(json.dumps(FOUNDRY).replace("Ogre", "Og\tre"), "a.json")
    assert rows(file.tables[0])[-1] == ("6", "Og re")
    assert "control character" in table_faults(file)[0].problem


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.md", b"", "No table was found"),
        ("a.csv", b"d6,Beast,Mood", "No table was found"),
        ("a.md", b"Just a sentence.", "No table was found"),
        ("a.csv", b"d6,Beast\n2-Jan,Rat\n3,Imp", r"a.csv:2.* is a date"),
        ("a.json", b'{"results": [\n{"range": [1, 2],}]}', r"a.json:2.* not valid JSON"),
        ("a.json", b'{"name": "x"}', "not a Foundry RollTable"),
        ("a.json", b"[" * 100_000, "nests too deeply"),
        ("a.pdf", b"%PDF-1.7 1 0 obj", "not plain text"),
        ("a.md", b"- x\n" * 600_000, "the limit is 2,048 KB"),
        ("a.md", b"x\n" * 300_000, "the limit is 250,000 lines"),
        ("a.csv", b"1" + b",x" * 300, "the limit is 200 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(name, data, cause):
    with pytest.raises(TenfootError, match=cause):
        read_tables(data, name)


@pytest.mark.parametrize("weight", ["", "n/a", "#DIV/0!", "about 3", "1,000"])
def test_a_weight_that_is_no_number_is_named(weight):
    [fault] = table_faults(read(f"Weight;Item\n2;Map\n{weight};Rope\n1;Crown", "a.csv"))
    assert (fault.place.line, f'"{weight}" is no number' in fault.problem) == (3, True)


def test_a_column_of_weights_in_pounds_is_said_to_set_no_chances():
    [table] = read("Item,Weight\nRope,5 lb\nMap,1 oz", "a.csv").tables
    assert table.die.text == "d2"
    assert any("every row is as likely" in note for note in table.notes)


@pytest.mark.parametrize("weights", ["10;2.5;1,200", "10;2,5;1.200", "10;2,5;1 200", "1.000;0.250;120"])
def test_a_column_of_weights_keeps_one_way_of_writing_numbers(weights):
    rows = (f"{weight};Item {number}" for number, weight in enumerate(weights.split(";")))
    [table] = read("Weight;Item\n" + "\n".join(rows), "a.csv").tables
    first, second, third = (row.span.high - row.span.low + 1 for row in table.rows)
    assert (first, third) == (4 * second, 480 * second)


def test_a_table_with_an_unread_weight_gives_no_result_and_costs_no_other(cli, tmp_path):
    path = tmp_path / "notes.md"
    path.write_text(
        "# Loot\n|Weight|Item|\n|-|-|\n|2|Map|\n|?|Rope|\n|1|Crown|\n\n# Doors d2\n1. Oak\n2. Iron\n"
    )
    for flags in ("", "--odds", "--format foundry"):
        refused = cli(f"table {path} --table Loot {flags}")
        assert (refused.stdout, '"?" is no number' in refused.stderr) == ("", True)
    assert cli(f"table {path} --table Doors --dice 2").stdout.startswith("Iron")
