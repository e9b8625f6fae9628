"""A referee who does not program writes a house rule, in a real browser."""

import re

from hosts import another_tab, on_both_hosts
from playwright.sync_api import expect

pytestmark = on_both_hosts

DOUBLING = """builds_on("bx")

@replaces
def land_blow(attacker, target, damage, natural_20):
    if natural_20 == 20:
        damage = damage x 2
    usual(attacker, target, damage, natural_20)
"""


def test_a_recipe_is_filled_in_read_weighed_and_saved_with_no_code_touched(page, kept):
    page.goto("/write")
    page.get_by_role("link", name="Fumbles", exact=True).click()
    page.get_by_label("Fumbles for").select_option("monsters")
    page.get_by_label("d6, row 2").fill("3-4")
    for heading, cell in {"d6": "5", "Mishap": 'drops its "sword"', "Turns lost": "d2"}.items():
        page.get_by_label(f"{heading}, row 4").fill(cell)
    expect(page.locator("#reading")).to_contain_text('drops its "sword"')
    expect(page.locator("#reading")).to_contain_text("For monsters, a natural 1")
    expect(page.locator("#answer:not(.stale)")).to_contain_text('"Fumbles" lowers "party falls"')
    expect(page.locator("#answer")).to_contain_text("One run in which it came into play")
    page.reload()
    expect(page.get_by_label("Turns lost, row 4")).to_have_value("d2")
    page.get_by_label("Title, for players").fill("Clumsy orcs")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Clumsy orcs")
    saved = kept.within("rules")["my-fumbles.rules"]
    assert 'fumbles_for: Who = "monsters"' in saved
    assert '| 5   | drops its "sword"   | d2         | 0      |' in saved

    page.get_by_role("link", name="Fill in its blanks").click()
    page.get_by_label("Fumbles for").select_option("everyone")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("main")).to_contain_text("For everyone, a natural 1")
    assert kept.within("rules")["my-fumbles.rules"] == saved.replace('"monsters"', '"everyone"')


def test_each_tap_mends_a_mistake_and_can_be_undone(page):
    page.goto("/write/new")
    page.locator("#text").fill(DOUBLING)
    page.get_by_role("button", name="Fix line 6").click()
    expect(page.locator("#faults")).to_contain_text("This is never true")
    page.get_by_role("button", name="Fix line 5").click()
    expect(page.locator("#faults")).to_have_text("No mistakes.")
    expect(page.locator("#text")).to_have_value(DOUBLING.replace(" x ", " * ").replace(" == 20", ""))
    page.keyboard.press("Control+z")
    expect(page.locator("#text")).to_have_value(re.compile("== 20"))


def test_rules_fields_and_rulings_are_completed_and_explained(page):
    page.goto("/write/new")
    page.locator("#text").fill('builds_on("bx")\n\n@replaces\n')
    page.get_by_label("Find a rule or a field").fill("natural 20")
    expect(page.locator(".found")).to_contain_text("land_blow")
    page.locator("#text").focus()
    page.keyboard.type("def fal")
    expect(page.get_by_role("option", name="fall At 0 hit points")).to_be_visible()
    page.keyboard.press("Tab")
    expect(page.locator("#text")).to_have_value(
        re.compile(r"def fall\(target, beyond_zero, source\):\n.*\n    usual")
    )
    page.keyboard.type("\nsource.stun")
    expect(page.locator("#completions")).to_contain_text("Loses this many turns.")
    page.locator("#completions li").first.click()
    page.keyboard.type(" = rounds_ap")
    expect(page.locator("#completions")).to_contain_text("Rounds of missiles and spells")
    page.keyboard.press("Tab")
    expect(page.locator("#text")).to_have_value(re.compile(r"\n    source.stunned = rounds_apart$"))
    expect(page.locator("#faults")).to_have_text("No mistakes.")
    for _ in range(len(" = rounds_apart") + 2):
        page.keyboard.press("ArrowLeft")
    expect(page.locator("#help")).to_contain_text("creature.stunned")


def test_a_rule_that_is_found_can_be_changed_in_its_own_words(page):
    page.goto("/write/new")
    page.locator("#text").fill('builds_on("bx")\n')
    page.get_by_label("Find a rule or a field").fill("morale checks")
    page.locator(".found summary", has_text="morale_holds").click()
    page.get_by_role("button", name="Change its text").click()
    expect(page.locator("#text")).to_have_value(re.compile(r"@rewrites\ndef morale_holds(.|\n)*roll\(2d6\)"))
    expect(page.locator("#faults")).to_contain_text("the same as the book's")


def test_try_it_finds_a_question_in_which_the_rule_matters(page):
    page.goto("/write/new")
    page.locator("#text").fill('builds_on("bx")\n@adds\ndef missile_bonus(attacker, target):\n    return 2\n')
    page.get_by_role("button", name="Try it").click()
    page.get_by_role("button", name="Try that instead").click()
    expect(page.locator("#answer")).to_contain_text("One run in which it came into play")
    expect(page.get_by_label("Party", exact=True)).to_have_value(re.compile("shoots"))
    expect(page.get_by_label("Rounds apart")).to_have_value("2")


def test_a_clash_shows_both_versions_and_can_keep_both(page, kept):
    kept.put({"rules/mine.rules": "def luck():\n    return 1\n"})
    page.goto("/write/kept/mine")
    kept.put({"rules/mine.rules": "def luck():\n    return 2\n"})
    page.locator("#text").fill("def luck():\n    return 3\n")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".clash mark")).to_have_text(["return 2", "return 3"])
    page.get_by_role("button", name="Keep both").click()
    expect(page.locator("#saved")).to_contain_text("Saved as mine-2.rules")
    assert {name: text[-2] for name, text in kept.within("rules").items()} == {
        "mine-2.rules": "3",
        "mine.rules": "2",
    }


def test_a_draft_outlives_its_tab_until_it_is_saved(page):
    page.goto("/write/new")
    page.get_by_label("Name", exact=True).fill("half done")
    page.locator("#text").fill(DOUBLING)
    later = another_tab(page)
    page.close()
    later.goto("/write")
    later.get_by_role("link", name="half done").click()
    expect(later.locator("#text")).to_have_value(DOUBLING)
    later.get_by_role("button", name="Save", exact=True).click()
    expect(later.locator("#saved")).to_contain_text("Saved as half done.rules")
    later.goto("/write")
    expect(later.locator("#drafts")).to_be_empty()
