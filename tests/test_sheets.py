"""Spreadsheets read as rows of text."""

import io
import struct
import zipfile

import pytest

from tenfoot.errors import TenfootError
from tenfoot.sheets import read_sheets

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


def xlsx(rows):
    return archive(
        {
            "_rels/.rels": relations("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
            '<sheets><sheet name="Beasts" sheetId="1" r:id="r1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": relations("worksheet", "worksheets/sheet1.xml"),
            "xl/styles.xml": f'<styleSheet {MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs>'
            "</styleSheet>",
            "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>",
        }
    )


def ods(rows):
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest:manifest/>",
            "content.xml": "<office:document-content><office:body><office:spreadsheet>"
            f'<table:table table:name="Beasts">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(cell, rows=1, columns=1):
    value = f'office:value-type="float" office:value="{cell}"' if cell else ""
    return (
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell table:number-columns-repeated="{columns}" {value}/></table:table-row>'
    )


def xls(*cells):
    """One sheet of numbers, each a row, a column and a value, in a compound file of 512-byte sectors."""

    def record(kind, shape="", *values):
        return struct.pack(f"<HH{shape}", kind, struct.calcsize(f"<{shape}"), *values)

    def opening(kind):
        return record(0x809, "HH12x", 0x600, kind)

    def entry(name, kind, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBiii36xiI4x", name, len(name), kind, 1, -1, -1, child, start, size)

    book = opening(0x05) + record(0x85, "IHBB6s", 42, 0, 6, 0, b"Beasts") + record(0x0A)
    book += opening(0x10) + b"".join(record(0x203, "HH2xd", *cell) for cell in cells) + record(0x0A)
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x2I4xI4i", 0x3E, 3, 0xFFFE, 9, 6, 1, 1, 4096, -2, 0, -2, 0
    )
    chains = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    directory = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4096)
    sectors = (header + bytes(4)).ljust(512, b"\xff") + chains.ljust(512, b"\xff")
    return sectors + directory.ljust(512, b"\0") + book.ljust(4096, b"\0")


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
        ('1\t"Halt!" he cries\n2\tA 6" nail', [(1, "1", '"Halt!" he cries'), (2, "2", 'A 6" nail')]),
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
    assert rows_of(xls((2, 0, 3), (2, 2, 0.5)), "a.xls") == [(3, "3", "", "0.5")]
    assert rows_of(ods(ods_row(7, columns=2) + ods_row("", 1_048_575, 16_384)), "a.ods") == [(1, "7", "7")]


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b'1,Rat\n2,"Elf\n3,"Orc"', "a.csv", "a.csv:2: A quotation mark"),
        (xlsx('<row r="2"><c r="A2" s="1"><v>45294</v></c></row>'), "a.xlsx", "row 2: A cell holds a date"),
        (
            xlsx('<row><c r="A1"><v>1</v></c></row><row><c t="n" r="XFD999999"><v>1</v></c></row>'),
            "a.xlsx",
            "stray",
        ),
        (ods(ods_row(1, 1_000_000, 90)), "a.ods", "more than 4,000,000 cells"),
        (xls((65_535, 255, 1)), "a.xls", "stray"),
        (archive({"big": " " * 41 * 2**20}), "a.xlsx", "unpacks to over 40 MB"),
        (b"name,hd", "a.xlsx", "not a spreadsheet"),
        (xlsx("")[:200], "a.xlsx", "damaged"),
    ],
    ids=range(8),
)
def test_refusals_name_the_cause(data, name, cause):
    with pytest.raises(TenfootError, match=cause):
        read_sheets(data, name)
