"""Spreadsheets read as rows of text."""

import io
import zipfile
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from tenfoot.bestiary.reading import read_bestiary
from tenfoot.errors import TenfootError
from tenfoot.sheets import read_sheets
from tenfoot.tables.reading import read_tables

SAVED = Path(__file__).parent / "workbooks"
"""One workbook, as LibreOffice saves it in each format."""
ODS = " ".join(
    f'xmlns:{part}="urn:oasis:names:tc:opendocument:xmlns:{part}:1.0"' for part in ("office", "table", "text")
)
MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def archive(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, text in parts.items():
            packed.writestr(name, text)
    return data.getvalue()


def relations(kind, target):
    return (
        '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
        f'<Relationship Id="r1" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>'
    )


def xlsx(rows, merged=()):
    merges = "".join(f'<mergeCell ref="{area}"/>' for area in merged)
    return archive(
        {
            "_rels/.rels": relations("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
            '<sheets><sheet name="Beasts" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relations("worksheet", "worksheets/sheet1.xml"),
            "xl/styles.xml": f'<styleSheet {MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs>'
            "</styleSheet>",
            "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData>"
            f"<mergeCells>{merges}</mergeCells></worksheet>",
        }
    )


def ods(rows):
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": f"<office:document-content {ODS}><office:body><office:spreadsheet>"
            f'<table:table table:name="Beasts">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(cell, rows=1, columns=1):
    value = f'office:value-type="float" office:value="{cell}"' if cell else ""
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {value}>'
        f"<text:p>{cell}</text:p></table:table-cell></table:table-row>"
    )


def rows_of(data, name):
    (sheet,) = read_sheets(data, name)
    return [(row.line, *row.cells) for row in sheet.rows]


@pytest.mark.parametrize("mark", ",;\t|")
def test_any_separator(mark):
    text = f"Beasts, big and small\r\n\r\nName{mark}HD{mark}\r\n"
    text += f' "Rat; giant, {mark}"{mark} 1 \r\n{mark}\r\nOgre{mark}4'
    assert rows_of(text.encode(), "a.csv")[1:] == [
        (3, "Name", "HD"),
        (4, f"Rat; giant, {mark}".strip(), "1"),
        (6, "Ogre", "4"),
    ]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1;Rat, giant\n2;Elf, wood", [(1, "1", "Rat, giant"), (2, "2", "Elf, wood")]),
        ("1,Rat; giant\n2,Elf\n3,Orc", [(1, "1", "Rat; giant"), (2, "2", "Elf"), (3, "3", "Orc")]),
        ("sep=;\na,b;c", [(2, "a,b", "c")]),
        ('1,"two\nlines"\n2,x', [(1, "1", "two\nlines"), (3, "2", "x")]),
        ('1\tHe cries "Halt!"\n2\tA 6" nail', [(1, "1", 'He cries "Halt!"'), (2, "2", 'A 6" nail')]),
        (
            "1|Orc|big|old\n2|Elf\n3|Rat,wet|ill",
            [(1, "1", "Orc", "big", "old"), (2, "2", "Elf"), (3, "3", "Rat,wet", "ill")],
        ),
        ("1; Orc\n2; Elf", [(1, "1", "Orc"), (2, "2", "Elf")]),
        ("Orc;0,5\nElf;1,5", [(1, "Orc", "0,5"), (2, "Elf", "1,5")]),
        ("{Name|caps}\nElf", [(1, "{Name|caps}"), (2, "Elf")]),
        ("1,'=2+2\n2,'tis", [(1, "1", "=2+2"), (2, "2", "'tis")]),
        ("Ash\nElm; tall\nOak", [(1, "Ash"), (2, "Elm; tall"), (3, "Oak")]),
        ("Ash\nElm, tall\nOak", [(1, "Ash"), (2, "Elm", "tall"), (3, "Oak")]),
        (
            "Title\nBy me\nToday\nName;HD\nOrc;1",
            [(1, "Title"), (2, "By me"), (3, "Today"), (4, "Name", "HD"), (5, "Orc", "1")],
        ),
    ],
)
def test_text_as_people_type_it(text, rows):
    assert rows_of(text.encode(), "a.csv") == rows


def test_workbooks():
    data = xlsx(
        '<row r="3"><c r="A3"><v>3</v></c><c r="B3"><v>0.5</v></c>'
        '<c r="C3" t="inlineStr"><is><t> Rat </t></is></c></row>'
    )
    assert rows_of(data, "a.XLSX") == [(3, "3", "0.5", "Rat")]
    assert read_sheets(data, "a.xlsx")[0].title == "Beasts"
    assert rows_of(ods(ods_row(7, columns=2) + ods_row("", 1_048_575, 16_384)), "a.ods") == [(1, "7", "7")]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b'1,Rat\n2,"Elf\n3,"Orc"', "a.csv", "a.csv:2: A quotation mark"),
        (b'1,Rat\n2,"Elf, old" ,\n', "a.csv", "a.csv:2: A quotation mark"),
        (b'1,"two\nlines"\n2,"Halt!" he cries', "a.csv", "a.csv:3: A quotation mark"),
        (b"1,Rat\n2;Elf\n3|Orc", "a.csv", "sep=;"),
        (b"1,Rat\n2," + b"x" * 200_000, "a.csv", "a.csv:2: A cell is too long"),
        (xlsx("", ["A1:XFD1048576"]), "a.xlsx", "more than 4,000,000 cells"),
        (
            xlsx('<row><c r="A1"><v>1</v></c></row><row><c t="n" r="XFD999999"><v>1</v></c></row>'),
            "a.xlsx",
            "stray",
        ),
        (ods(ods_row(1, 1_000_000, 90)), "a.ods", "more than 4,000,000 cells"),
        ((SAVED / "stray.xls").read_bytes(), "a.xls", "stray"),
        (archive({"big": " " * 41 * 2**20}), "a.xlsx", "unpacks to over 40 MB"),
        (b"name,hd", "a.xlsx", "not a spreadsheet"),
        (xlsx("")[:200], "a.xlsx", "damaged"),
    ],
    ids=range(12),
)
def test_refusals_name_the_cause(data, name, cause):
    with pytest.raises(TenfootError, match=cause):
        read_sheets(data, name)


@pytest.mark.parametrize("name", ["foes.xlsx", "foes.xls", "foes.ods"])
def test_cells_mean_what_the_spreadsheet_shows(name):
    (sheet,) = read_sheets((SAVED / name).read_bytes(), name)  # A hidden sheet stands before this one.
    assert [row.cells for row in sheet.rows] == [
        ("Foes of the marsh",),  # merged from A to E
        ("d6", "Day", "Night", "", "Lair"),  # Night is stretched over an empty column
        ("1", "Orc", "Bat", "", "35%"),
        ("2", "Orc", "Owl  (old)", "", "12.5%"),  # Orc is merged down
        ("3", "Fog", "Fog", "", "#ERROR!"),  # Fog is merged across
        ("4-5", "2", "", "", "3-Jan"),  # a date shown as 4-5, =1+1, ="" and a date
        ("00", "TRUE", "0.5", "", "2023-03-15"),
    ]
    (fault,) = sheet.faults
    assert (fault.place.line, fault.problem) == (5, 'Cell E5 of sheet "Foes" holds the error #DIV/0!')


def test_a_formula_with_no_saved_value_is_named():
    (sheet,) = read_sheets(xlsx('<row r="2"><c r="AB2"><f>1+1</f><v/></c></row>'), "a.xlsx")
    assert [fault.problem for fault in sheet.faults] == [
        'Cell AB2 of sheet "Beasts" has a formula with no saved value.'
    ]


def test_rows_merged_only_for_height_are_not_doubled():
    rows = "".join(f'<row r="{n}"><c r="A{n}"><v>{n}</v></c><c r="B{n}"><v>7</v></c></row>' for n in (1, 3))
    assert rows_of(xlsx(rows, ["A1:A2", "B1:B2", "A3:A4", "B3:B4"]), "a.xlsx") == [
        (1, "1", "7"),
        (3, "3", "7"),
    ]


def saved(*sheets):
    """A workbook from openpyxl, given each sheet's title, rows, number formats and merged ranges."""
    book = openpyxl.Workbook()
    for title, rows, formats, merged in sheets:
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, code in formats.items():
            sheet[cell].number_format = code
        for area in merged:
            sheet.merge_cells(area)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (0.004, "0%", "0.4%"),
        (0.07, "0.00%", "7%"),
        (35, '0"%"', "35%"),
        (50, '#,##0" gp"', "50 gp"),
        (0.00001, "General", "0.00001"),
        (date(2024, 1, 3), "m\\-d;@", "1-3"),
        (date(2024, 2, 1), "d/m", "1/2"),
    ],
)
def test_number_formats(value, code, text):
    assert rows_of(saved(("A", [[value]], {"A1": code}, [])), "a.xlsx") == [(1, text)]


def test_a_sheet_of_dates_costs_no_other_sheet():
    log = ("Log", [["When", "What"], [date(2024, 1, 3), "Met"], [date(2024, 1, 9), "Fled"]], {}, [])
    loot = ("Loot", [["d2", "Result"], [1, "Rope"], [2, "#N/A"]], {}, [])
    file = read_tables(saved(log, loot), "a.xlsx")
    (table,) = file.tables
    assert [fault.problem for fault in table.faults] == ['Cell B3 of sheet "Loot" holds the error #N/A']
    assert file.notes[0].startswith('Sheet "Log" is left out. Row 2: "2024-01-03" is a date.')
    with pytest.raises(TenfootError, match="is a date"):
        read_tables(saved(log), "a.xlsx")


def test_stat_blocks_share_merged_cells():
    rows = [["Name", "AC", "HD", "Damage"], ["Orc", 4, 1, "1d6"], ["Hob", None, 2, "1d8"]]
    bestiary = read_bestiary(saved(("Foes", rows, {}, ["B2:B3"])), "a.xlsx")
    assert [(block.name, block.fields["ac"]) for block in bestiary.blocks] == [("Orc", "4"), ("Hob", "4")]
