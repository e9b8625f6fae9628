"""A referee at the desk, in a real browser."""

import re

from hosts import another_tab, on_both_hosts, tap, wait_for_address
from playwright.sync_api import expect

pytestmark = on_both_hosts

ENDLESS = (
    "/rules/bx/fight?argument.party=400+fighter+1&argument.monsters=900+orcs&how=playtest&runs=100000000"
)
PAGES = [
    "/",
    "/dice?dice=4d6kh3&dice=2d6+>%3D+10",
    "/dice/sixes",
    "/rules",
    "/rules/grappling",
    "/rules/bx/attack?with=shields&try=shields",
    "/rules/grappling/contest?argument.holders=1..6+orcs&argument.defender=fighter+1..9",
    "/write",
    "/write/new",
    "/tables",
    "/tables/new",
    "/tables/kept/wonders?how=read",
    "/tables/kept/wonders/rate",
    "/monsters",
    "/monsters/stock/bx",
    "/print",
    "/discarded",
    "/rules/bx/attack?argument.attacker=orc&argument.target=orc&how=play&own_dice=on",
    "/share?at=/rules/grappling",
    "/link",
    "/carry",
]


def test_dice_follow_the_typing_and_overlay(page):
    page.goto("/")
    page.keyboard.type("2d6\n")
    expect(page.locator("#answer")).to_contain_text("Mean 7,")
    page.get_by_placeholder("Another, to compare").fill("d20")
    expect(page.locator(".key")).to_contain_text("d20 (mean 10.5)")
    expect(page.locator("[name=dice]")).to_have_count(3)
    page.get_by_role("radio", name="At least").check()
    page.locator("[name=dice]").first.fill("3d6 +")
    expect(page.get_by_role("alert")).to_be_visible()
    page.keyboard.type("1")
    expect(page.locator(".key")).to_contain_text("(mean 11.5)")
    expect(page.locator("[name=dice]").first).to_be_focused()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "3d6 +1,19," in download.value.path().read_text(encoding="utf-8")


def test_a_question_is_picked_compared_narrated_and_bookmarked(page):
    page.goto("/rules/bx")
    page.get_by_role("heading", name="Attack", exact=True).get_by_role("link").click()
    page.get_by_role("checkbox", name="Minions", exact=True).check()
    page.get_by_label("Pick target").click()
    page.get_by_text("Give it a trait").click()
    page.locator("[data-field=minion]").check()
    page.get_by_label("Find").fill("ogre")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Target", exact=True)).to_have_value("ogre (minion)")
    page.get_by_label("Compare Minions").check()
    # A first-level fighter needs 14 against AC 5, and no d8 kills an ogre.
    expect(page.locator(".verdicts")).to_contain_text('"killed" from 0% to 35.00%')

    page.get_by_label("An example of killed: Minions").click()
    expect(page.locator("#story .outcome")).to_have_text("Killed.")
    expect(page.locator("#story .told")).to_contain_text("d20")
    page.keyboard.press("Escape")

    assert "set." not in page.url and "example" not in page.url
    page.goto(page.url)
    expect(page.locator(".verdicts")).to_contain_text("35.00%")
    expect(page.get_by_label("Compare Minions")).to_be_checked()


def test_long_work_shows_progress_blocks_nothing_and_is_cancelled(page):
    page.goto(ENDLESS)
    expect(page.locator(".under-way")).to_contain_text("Playtesting")
    other = another_tab(page)
    other.goto("/dice?dice=2d6")
    expect(other.locator("#answer")).to_contain_text("Mean 7,")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#answer")).to_contain_text("Cancelled.")

    # The refresh that serves a browser without scripts would take this one off the page.
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator(".under-way")).to_be_visible()
    assert page.locator("meta[http-equiv=refresh]").count() == 0
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#answer")).to_contain_text("Cancelled.")
    assert "/rules/bx/fight" in page.url


def test_the_picker_replaces_a_side_or_adds_to_it(page):
    page.goto("/rules/bx/fight?how=play")
    party = page.get_by_label("Party", exact=True)
    for name, side in (("thief 3", "thief 3"), ("orc", "thief 3, orc")):
        page.get_by_label("Pick party").click()
        page.get_by_role("button", name=name, exact=True).click()
        expect(party).to_have_value(side)
    page.get_by_label("Pick party").click()
    page.get_by_label("Add to thief 3, orc").uncheck()
    page.get_by_label("Find").fill("cleric 2")
    page.keyboard.press("Enter")
    expect(party).to_have_value("cleric 2")


def test_a_rule_is_written_mended_tried_and_saved(page, kept):
    page.goto("/write")
    page.get_by_role("link", name="Start from a template").click()
    page.wait_for_load_state()
    editor = page.get_by_label("The rule file")
    editor.fill('builds_on("bx")\n')
    page.keyboard.type("@replaces\ndef wound(target, damage, source):\nusual(target, damge + 8, source)")
    expect(page.locator("#faults")).to_contain_text('Did you mean "damage"?')
    expect(page.locator(".mirror .guilty")).to_have_text("    usual(target, damge + 8, source)")
    page.get_by_role("button", name="Line 4", exact=True).click()
    for _ in "dam":
        page.keyboard.press("ArrowRight")
    page.keyboard.type("a")
    expect(page.locator("#faults")).to_have_text("No mistakes.")

    page.get_by_role("combobox").first.select_option("attack")
    expect(page.get_by_label("Target", exact=True)).to_have_value("orc")
    page.keyboard.press("Control+Enter")
    # Every hit now kills the orc.
    expect(page.locator(".verdicts")).to_contain_text('"killed" from 25.00% to 40.00%')

    page.get_by_label("Name", exact=True).fill("deadly")
    page.keyboard.press("Control+s")
    wait_for_address(page, "/write/kept/deadly")
    assert kept.within("rules")["deadly.rules"] == editor.input_value()
    expect(page.get_by_role("combobox").first).to_have_value("attack")
    expect(page.get_by_label("Target", exact=True)).to_have_value("orc")
    editor.press("Control+End")
    page.keyboard.type("  # again")
    expect(page.locator("#saved")).to_contain_text("Not saved")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#saved")).to_contain_text("Saved as")
    assert kept.within("rules")["deadly.rules"].endswith("# again")


def test_an_edit_that_is_not_saved_is_not_left_by_accident(page):
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.goto("/write/new")
    page.get_by_label("The rule file").press("x")
    page.get_by_role("link", name="Dice", exact=True).click(no_wait_after=True)
    expect(page.get_by_label("The rule file")).to_be_visible()
    page.wait_for_timeout(300)
    assert len(asked) == 1 and page.url.endswith("/write/new")


def test_a_table_is_pasted_rolled_and_rated_by_keyboard(page):
    page.goto("/tables/new")
    page.get_by_label("Paste").fill("1-3 Rain\n4-5 Fog\n6 Frogs")
    page.get_by_label("Name to keep it under").fill("weather")
    page.get_by_role("button", name="See how it reads").click()
    expect(page.locator("#answer")).to_contain_text("d6, 3 rows")
    page.get_by_role("button", name="Keep it").click()
    page.get_by_label("Times").fill("4")
    expect(page.locator(".result")).to_have_count(4)
    page.get_by_role("link", name="Rate its results").click()
    page.wait_for_load_state()
    for key, tally in (("c", "1 of 1"), ("k", "1 of 2"), ("u", "1 of 1")):
        page.keyboard.press(key)
        expect(page.locator("#summary")).to_contain_text(f"Clunkers: {tally}")


def test_a_handout_is_made_and_downloaded(page):
    page.goto("/print")
    page.get_by_label("Shields shall be splintered").check()
    page.get_by_role("button", name="Make the handout").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF").click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


def test_every_page_fits_both_widths_and_names_its_controls(page):
    unnamed = "all => all.filter(each => !each.labels.length && !each.ariaLabel).map(each => each.name)"
    controls = "input:not([type=hidden]), select, textarea"
    for path in PAGES:
        page.goto(path)
        assert page.evaluate("document.querySelector('main .error')") is None, path
        if path != "/":
            expect(page.locator("[data-work]")).to_have_count(0)
        for width in (390, 1280):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.evaluate(f"({unnamed})([...document.querySelectorAll({controls!r})])") == [], path


def test_the_picker_knows_plurals(page):
    page.goto("/rules/bx/fight?how=play")
    page.get_by_label("Pick monsters").click()
    page.get_by_label("How many", exact=True).fill("3")
    page.get_by_label("Find").fill("Orcs")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Monsters", exact=True)).to_have_value("3 orcs")


def test_on_a_phone_a_finished_handout_comes_into_view(page):
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto("/print")
    page.get_by_label("Shields shall be splintered").check()
    page.get_by_role("button", name="Make the handout").click()
    expect(page.get_by_role("link", name="PDF")).to_be_in_viewport()


def test_an_answer_is_copied_as_html(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("/rules/bx/attack?argument.attacker=fighter+1&argument.target=orc")
    page.get_by_role("button", name="HTML").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert re.search("<td[^>]*>killed</td><td[^>]*>25.00%", page.evaluate("navigator.clipboard.readText()"))


def test_a_question_is_tuned_to_a_chance_and_then_to_another_question(page):
    page.goto("/rules/bx/attack?argument.attacker=fighter+1&argument.target=orc+(ac%3D0..9)")
    expect(page.get_by_label("What you want")).to_be_hidden()
    page.get_by_text("Tune", exact=True).click()
    page.get_by_label("What you want").fill("missed=70%")
    expect(page.locator("#answer")).to_contain_text("ac 4, with 70.00%")
    page.get_by_label("What you want").fill("missed")
    other = page.url.partition("?")[0] + "?argument.attacker=fighter+4&argument.target=orc"
    page.get_by_label("Or match another question").fill(other)
    expect(page.locator("#answer")).to_contain_text("ac 8, with 50.00%")
    page.reload()
    page.locator("#answer table").get_by_role("link", name="8", exact=True).click()
    expect(page.locator("[name='argument.target']")).to_have_value("orc (ac=8)")


def test_an_encounter_is_sized(page):
    page.goto("/monsters/encounters")
    page.get_by_label("Only those called").fill("wights")
    page.get_by_label("The party").fill("4 fighter 1")
    expect(page.locator("#answer tbody tr")).to_contain_text("none")


def test_a_long_duel_shows_a_sample_until_it_is_solved(page):
    page.goto("/rules/bx/fight?argument.party=fighter+7&argument.monsters=owl+bear")
    expect(page.locator(".meanwhile")).to_contain_text("Sampled: 10,000 runs")
    expect(page.locator("#answer")).to_contain_text("Exact.")
    expect(page.locator(".meanwhile")).to_have_count(0)


def test_a_rule_is_played_with_own_dice_and_shared(page):
    page.goto("/rules/bx/attack?argument.attacker=fighter+1&argument.target=orc+(hp%3D7)")
    page.get_by_text("Play once").click()
    page.get_by_label("With my own dice").check()
    tap(page, "2")
    expect(page.locator(".outcome")).to_have_text("Missed.")
    tap(page, "Take back")
    tap(page, "19")
    expect(page.locator(".own-dice")).to_contain_text("Throw a d8")
    page.reload()
    tap(page, "7")
    expect(page.locator(".outcome")).to_have_text("Killed.")
    page.get_by_role("link", name="Share", exact=True).click()
    page.get_by_label("Your remarks").fill("Ouch <i>")
    expect(page.locator("#comment")).to_contain_text("Ouch <i>")
    comment = page.locator("#comment").inner_text()
    page.get_by_role("link", name="Open a shared link").click()
    page.get_by_label("The link, or the whole comment").fill(comment)
    tap(page, "Open")
    expect(page.locator(".told")).to_contain_text("d20 [19]")


def test_a_large_die_is_typed(page, kept):
    kept.put({"rules/big.rules": "def big() -> int:\n    return roll(2d100)\n"})
    page.goto("/rules/big/big?how=play&own_dice=on")
    for face, shown in (("00", "So far: 100."), ("101", "shows 1 to 100"), ("7", "107.")):
        page.get_by_label("Its face").fill(face)
        page.get_by_label("Its face").press("Enter")
        expect(page.locator("#answer")).to_contain_text(shown)
