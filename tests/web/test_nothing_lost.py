"""Nothing that is written in the editor, or discarded, is lost."""

import pytest
from folders import keep
from hosts import warns_on_leaving
from playwright.sync_api import expect

BASE = "def luck() -> int:\n    return roll(d6)\n"
ABOVE = 'builds_on("{}")\n@replaces\ndef luck():\n    return usual() + 1\n'


def test_the_warning_on_leaving_is_about_what_was_last_saved(page, home):
    keep(home, {"rules/base.rules": BASE})
    page.goto("/write/kept/base")
    editor = page.get_by_label("The rule file")
    assert not warns_on_leaving(page)
    editor.fill(BASE + "# more")
    assert warns_on_leaving(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Saved as")
    assert not warns_on_leaving(page)
    editor.fill(BASE)
    assert warns_on_leaving(page)


def test_a_name_that_is_nearly_the_same_saves_a_second_copy(page, home, cli):
    keep(home, {"rules/my-luck.rules": BASE, "rules/above.rules": ABOVE.format("my-luck")})
    page.goto("/write/kept/my-luck")
    page.get_by_label("Name", exact=True).fill("my luck")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Saved as my luck.rules")
    assert cli("odds above:luck").exit_code == 0


def test_discarding_a_book_names_those_built_on_it_and_can_be_undone(page, home, cli):
    books = {"base": BASE, "above": ABOVE.format("base"), "top": ABOVE.format("above")}
    keep(
        home,
        {f"rules/{name}.rules": text for name, text in books.items()}
        | {"rules/base.csv": "name,hp\nimp,1\n"},
    )
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/write")
    page.get_by_label("Discard base").click()
    expect(page.get_by_role("alert")).to_contain_text('The book "above" and the book "top" cannot be played')
    assert (home / "rules/base.rules").exists()
    page.get_by_role("button", name="Discard it anyway").click()
    page.get_by_role("link", name="Bring back what you discarded").click()
    assert sorted(path.name for path in (home / "rules").iterdir()) == ["above.rules", "top.rules"]
    page.get_by_role("button", name="Bring it back").click()
    expect(page.get_by_label("The rule file")).to_have_value(BASE)
    assert (home / "rules/base.csv").read_text() == "name,hp\nimp,1\n"
    assert cli("odds top:luck").exit_code == 0
    assert list((home / "discarded").iterdir()) == []


@pytest.mark.parametrize(
    ("folder", "noun", "old", "new"),
    [
        ("tables", "table file", "1 Rain\n2 Fog", "1 Sun\n2 Hail"),
        ("monsters", "bestiary", "Imp: HD 1, AC 5, Dmg 1d4", "Imp: HD 2, AC 5, Dmg 1d4"),
    ],
)
def test_bringing_a_file_back_discards_what_took_its_name(page, home, folder, noun, old, new):
    keep(home, {f"{folder}/bog.txt": old})
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"/{folder}")
    page.get_by_label("Discard bog").click()
    expect(page.get_by_label("Discard bog")).to_have_count(0)
    keep(home, {f"{folder}/Bog.md": new})
    page.get_by_role("link", name="Bring back what you discarded").click()
    page.get_by_role("button", name=f"Bring it back as a {noun}").click()
    page.wait_for_url(f"**/{folder}/kept/bog")
    assert [path.read_text() for path in (home / folder).iterdir()] == [old]
    assert [path.read_text() for path in (home / "discarded").iterdir()] == [new]


def test_only_a_discarded_file_is_fetched_or_brought_back(client, home):
    keep(home, {"secret 1234567890123.txt": "x", "discarded/a 1234567890123.md": "1 a\n2 b"})
    for name in ("..%2Fsecret 1234567890123.txt", "secret 1234567890123.txt"):
        assert client.get(f"/discarded/{name}").status_code == 404
        assert client.post(f"/discarded/{name}", data={"into": "tables"}).status_code == 404
    assert client.post("/discarded/a 1234567890123.md", data={"into": "rules"}).status_code == 400
    assert client.get("/discarded/a 1234567890123.md").text == "1 a\n2 b"


def test_a_copy_is_checked_and_saved_after_its_original_is_discarded(page, client, home):
    keep(home, {"rules/base.rules": BASE})
    page.goto("/write/new?copy=base")
    client.post("/write/kept/base/discard")
    page.get_by_label("The rule file").fill(BASE.replace("roll", "rol"))
    expect(page.locator("#faults")).to_contain_text('Did you mean "roll"?')
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Saved as my-base.rules")


def test_an_edit_can_be_rescued_when_the_server_has_stopped(page):
    page.goto("/write/new?copy=grappling")
    page.route("**/write", lambda request: request.abort())
    editor = page.get_by_label("The rule file")
    editor.press("Control+End")
    page.keyboard.type("# café")
    page.keyboard.press("Control+s")
    expect(page.get_by_role("alert")).to_contain_text("did not answer")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.suggested_filename == "my-grappling.rules"
    assert download.value.path().read_text(encoding="utf-8") == editor.input_value()
