"""Nothing that is written in the editor, or discarded, is lost."""

from playwright.sync_api import expect

BASE = "def luck() -> int:\n    return roll(d6)\n"
ABOVE = 'builds_on("{}")\n@replaces\ndef luck():\n    return usual() + 1\n'


def keep(home, files):
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)


def warns(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def test_the_warning_on_leaving_is_about_what_was_last_saved(page, home):
    keep(home, {"rules/base.rules": BASE})
    page.goto("/write/kept/base")
    editor = page.get_by_label("The rule file")
    assert not warns(page)
    editor.fill(BASE + "# more")
    assert warns(page)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Saved as")
    assert not warns(page)
    editor.fill(BASE)
    assert warns(page)


def test_a_name_that_is_nearly_the_same_saves_a_second_copy(page, home, cli):
    keep(home, {"rules/my-luck.rules": BASE, "rules/above.rules": ABOVE.format("my-luck")})
    page.goto("/write/kept/my-luck")
    page.get_by_label("Name", exact=True).fill("my luck")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Saved as my luck.rules")
    assert cli("odds above:luck").exit_code == 0
