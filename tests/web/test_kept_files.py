"""Tables and stat blocks that are kept: edited, downloaded, linked and picked from, in a real browser."""

from pathlib import Path

import pytest
from folders import keep
from hosts import downloaded, warns_on_leaving
from playwright.sync_api import expect

WORKBOOK = Path(__file__).parents[1] / "workbooks" / "foes.xlsx"
MOOR = """\
# Moor (d4)
1. Roll on the Beast table
2. Ghosts
3. See the <b>table</b> in chapter 2 &lt;i&gt;
4. Fog

# Beasts (d2)
1. Hare
2. Boar

# Ghosts (d2)
1. Wisp
2. Shade
"""


@pytest.mark.parametrize(
    ("name", "old", "new", "shown"),
    [
        ("tables/bog.md", "1 Rain\n2 Fog", "1 Rain\n2 Fog\n3 </textarea> café", "d3, 3 rows"),
        ("monsters/bog.txt", "Imp: HD 1, AC 5, Dmg 1d4", "Bogle: HD 2, AC 5, Dmg 1d4", "Bogle"),
    ],
)
def test_a_kept_file_is_edited_saved_and_downloaded(page, home, name, old, new, shown):
    keep(home, {name: old})
    path, address = home / name, f"/{name.split('/')[0]}/kept/bog"
    page.goto(address)
    page.get_by_role("link", name="Edit", exact=True).click()
    page.wait_for_load_state()
    editor = page.locator("#text")
    assert (editor.input_value(), warns_on_leaving(page)) == (old, False)

    editor.fill("Just a sentence.")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Not saved: it cannot be read")
    assert (path.read_text(), warns_on_leaving(page)) == (old, True)

    editor.fill(new)
    expect(page.locator("#answer")).to_contain_text(shown, ignore_case=True)
    assert downloaded(page, page.get_by_role("button", name="Download")) == (path.name, new.encode())
    for text in (new + "\n", new):
        editor.fill(text)
        page.keyboard.press("Control+s")
        expect(page.locator("#saved")).to_have_text("Saved.")
        assert (path.read_bytes(), warns_on_leaving(page)) == (text.encode(), False)
    page.reload()
    expect(editor).to_have_value(new)
    page.goto(address)
    assert downloaded(page, page.get_by_role("link", name="Download")) == (path.name, new.encode())


def test_an_edit_does_not_write_over_a_change_made_meanwhile(page, home):
    keep(home, {"tables/bog.md": "1 Rain\n2 Fog"})
    path = home / "tables/bog.md"
    page.goto("/tables/kept/bog/edit")
    path.write_text("1 Theirs\n2 Fog")
    page.locator("#text").fill("1 Mine\n2 Fog")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Replace it").click()
    expect(page.locator("#saved")).to_have_text("Saved.")
    assert path.read_text() == "1 Mine\n2 Fog"
    assert [each.read_text() for each in (home / "discarded").iterdir()] == ["1 Theirs\n2 Fog"]


def test_a_workbook_is_edited_as_text_and_not_lost(page, home, client):
    keep(home, {"tables/foes.xlsx": WORKBOOK.read_bytes()})
    assert client.get("/tables/kept/foes/file").content == WORKBOOK.read_bytes()
    page.goto("/tables/kept/foes/edit")
    page.locator("#text").fill(page.locator("#text").input_value().replace("Bat", "Moth"))
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_have_text("Saved.")
    assert [(each.name, "Moth" in each.read_text()) for each in (home / "tables").iterdir()] == [
        ("foes.md", True)
    ]
    assert [each.read_bytes() for each in (home / "discarded").iterdir()] == [WORKBOOK.read_bytes()]


def test_editing_names_no_file_outside_the_folder(client, home):
    keep(home, {"secret.txt": "1 Hidden\n2 Words"})
    for folder in ("tables", "monsters"):
        for end in ("edit", "file"):
            assert client.get(f"/{folder}/kept/..%2Fsecret/{end}").status_code == 404
    saved = client.post("/tables/kept/a/edit", data={"text": "1 a\n2 b", "suffix": "/../../x", "do": "save"})
    assert (saved.status_code, client.get("/tables/kept/a/file").text) == (200, "1 a\n2 b")
    assert "a.txt" in client.get("/tables/kept/a/file").headers["content-disposition"]


def test_rows_that_lead_on_are_marked_and_the_others_are_told_how(visit, home):
    keep(home, {"tables/moor.md": MOOR})
    page = visit("/tables/kept/moor", how="read")
    cells = [" ".join(cell.get_text(" ").split()) for cell in page.select("#answer section")[0].select("td")]
    assert cells == [
        "Roll on the Beast table rolls on Beasts",
        "Ghosts This rolls on no table. To roll on that one, write {Ghosts}.",
        "See the table in chapter 2 <i> This rolls on no table. "
        "To make it, write the table’s title in braces.",
        "Fog",
    ]
    assert "Look {Looks} rolls on Looks" in visit("/tables/kept/rockets", how="read").words


def test_odds_follow_references_when_asked(page, home):
    keep(home, {"tables/moor.md": MOOR})
    page.goto("/tables/kept/moor")
    page.get_by_role("radio", name="Odds").check()
    page.get_by_label("Follow references").check()
    expect(page.get_by_role("row", name="Hare")).to_contain_text("12.50%")
    page.get_by_label("Follow references").uncheck()
    expect(page.get_by_role("row", name="Beast table")).to_contain_text("25.00%")


def test_a_table_is_not_kept_under_the_name_of_a_shipped_one(visit, home):
    page = visit("/tables/new", {"text": "1 Spoon\n2 Fork", "name": "Wonders", "do": "keep"})
    assert (page.status, "already. Choose another name" in page.words) == (400, True)
    assert not (home / "tables").exists()
    assert "Aethero-" in visit("/tables/new", copy="wonders").select_one("textarea").text


def test_pick_fights_the_very_creature_that_was_picked(page, home):
    keep(home, {"monsters/bog.txt": "Ogre: HD 1, AC 9, Dmg 1d4"})
    keep(home, {"monsters/deep hill.txt": "Ogre: HD 1, AC 1, Dmg 1d4"})
    page.goto("/rules/bx/attack?argument.attacker=fighter+1&argument.target=orc")
    # A first-level fighter needs 19 less the armour class, and the stock ogre's is 5.
    for group, misses in (("bog", "45.00%"), ("deep hill", "85.00%"), ("bog", "45.00%"), ("Stock", "65.00%")):
        page.get_by_label("Pick target").click()
        page.locator(".choices", has=page.get_by_role("heading", name=group)).get_by_role(
            "button", name="Ogre"
        ).click()
        expect(page.locator(".outcomes tr", has_text="Miss")).to_contain_text(misses)


def test_picking_from_a_file_does_not_change_a_creature_already_typed(page, home):
    keep(home, {"monsters/bog.txt": "Ogre: HD 1, AC 9, Dmg 1d4\nImp: HD 1, AC 9, Dmg 1d4"})
    page.goto("/rules/bx/attack?argument.attacker=fighter+1&argument.target=ogre")
    page.get_by_label("Pick attacker").click()
    page.get_by_role("button", name="Imp").click()
    expect(page.get_by_label("Target", exact=True)).to_have_value("stock ogre")
    expect(page.locator("#answer.stale, [data-work]")).to_have_count(0)
    # One Hit Die attacks as a first-level fighter does.
    expect(page.locator(".outcomes tr", has_text="Miss")).to_contain_text("65.00%")


def test_the_dice_page_rolls_a_repeat(visit):
    assert len(visit("/dice", dice="6#4d6kh3").select(".total")) == 6
