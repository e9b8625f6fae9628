"""A referee with a phone, in a real browser."""

import pytest
from hosts import another_tab, on_both_hosts, tap
from playwright.sync_api import expect

pytestmark = on_both_hosts


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/campaigns")
    page.get_by_role("link", name="Begin a campaign").click()
    page.get_by_label("Name").fill("The Caves")
    page.locator("[name=game][value=bx]").check()
    page.locator("[value=shields]").check()
    tap(page, "Begin")
    for side, who, called in (("party", "fighter 4", "Brannoc"), ("foes", "ogre", "Grug")):
        form = page.locator(f"#add-{side}")
        form.get_by_label("Who").fill(who)
        form.get_by_label("Called").fill(called)
        tap(form, "Add")
        expect(page.locator(f"#side-{side} .creature-name")).to_have_text(called)
    return page


def test_a_round_with_real_dice_is_played_undone_and_copied(phone):
    brannoc, grug = phone.locator("#record-1 > summary"), phone.locator("#record-2 > summary")
    for name in ("Real dice", "Fight", "Round 1", "6", "1", "20", "8"):
        tap(phone, name)
    expect(phone.locator("#latest")).to_contain_text("leaving 11 hp")
    phone.reload()
    phone.get_by_label("The faces that you rolled").fill("19 9")
    tap(phone, "Enter")
    expect(phone.locator("#dock")).to_contain_text("Splinter your shield?")
    expect(phone.get_by_role("button", name="No", exact=True)).to_be_in_viewport()
    tap(phone, "No")
    expect(brannoc).to_contain_text("9/18")
    tap(phone, "Undo")
    expect(grug).to_contain_text("19/19")
    tap(phone, "Redo")
    expect(grug).to_contain_text("11/19")
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
    phone.get_by_role("link", name="Log").click()
    phone.get_by_role("link", name="Copy as BBCode").click()
    assert "[i]Brannoc: hp 18 → 9[/i]" in phone.get_by_label("The log").input_value()


def test_a_double_tap_and_a_second_tab_never_apply_a_step_twice(phone):
    other = another_tab(phone)
    other.goto(phone.url)
    phone.locator("#record-2 > summary").click()
    phone.locator("#hurt-2").dblclick(delay=40)
    expect(phone.locator("#campaign")).to_have_attribute("aria-busy", "false")
    tap(other, "Fight")
    expect(other.get_by_role("alert")).to_contain_text("nothing was done")
    expect(other.locator("#record-2 > summary")).to_contain_text("18/19")


def test_a_sheet_a_rule_and_a_wonder(phone):
    phone.locator("#record-2 > summary").click()
    phone.get_by_role("link", name="Open the whole sheet").click()
    phone.locator("[name='field.hp']").fill("4")
    phone.locator("[type=checkbox][name='field.helpless']").check()
    tap(phone, "Save")
    expect(phone.locator("#latest .step-changes")).to_have_text("Grug: hp 19 → 4, helpless")
    tap(phone, "Real dice")
    expect(phone.get_by_role("button", name="Real dice")).to_have_attribute("aria-pressed", "true")
    phone.get_by_role("link", name="Run a rule").click()
    phone.get_by_role("searchbox").fill("attack")
    expect(phone.get_by_text("Thief skill", exact=True)).to_be_hidden()
    phone.locator(".rule-list").get_by_text("Attack", exact=True).click()
    phone.get_by_role("group", name="Attacker").get_by_label("Brannoc").check()
    phone.get_by_role("group", name="Target").get_by_label("Grug").check()
    tap(phone, "Run it")
    tap(phone, "4")
    expect(phone.locator(".step-outcome")).to_have_text("Killed.")
    phone.get_by_role("link", name="Wonders").click()
    phone.get_by_label("What it does").fill("Hums near water.")
    for name in ("Add the Wonder", "Upgrade", "Use", "2"):
        tap(phone, name)
    expect(phone.locator(".thing")).to_contain_text("best sides 6")
    expect(phone.locator(".thing .badge")).to_have_text("d4")


def done(phone, scope, name):
    """Taps, and waits for the page to be ready for more."""
    before = phone.locator("[name=revision]").first.input_value()
    tap(scope, name)
    expect(phone.locator("[name=revision]").first).not_to_have_value(before)
    expect(phone.locator("#campaign")).to_have_attribute("aria-busy", "false")


def faces(phone, thrown):
    phone.get_by_label("The faces that you rolled").fill(thrown)
    done(phone, phone, "Enter")


def test_a_whole_evening(phone):
    latest, brannoc = phone.locator("#latest"), phone.locator("#record-1")
    for name in ("Clear all", "Real dice", "Dungeon turn", "Dungeon turn", "4"):
        done(phone, phone, name)
    expect(latest).to_contain_text("The torch has 4 turns left")

    brannoc.locator("> summary").click()
    brannoc.get_by_label("How much").fill("2d6")
    done(phone, brannoc, "Hurt")
    faces(phone, "6 6")
    done(phone, phone, "No")
    done(phone, latest, "Take back the last reply")
    done(phone, phone, "Take back")
    faces(phone, "3 4")
    done(phone, phone, "No")
    expect(brannoc.locator("> summary")).to_contain_text("11/18")

    phone.get_by_label("Dice to roll").fill("1d2 kobolds")
    for name in (
        "Roll",
        "1",
        "Add as foes: 1 kobold",
        "Choose actions",
        "Fight",
        "Round 1",
        "6",
        "1",
        "Attack",
    ):
        done(phone, phone, name)
    faces(phone, "19 8")
    expect(latest).to_contain_text("Party wins")

    phone.get_by_role("link", name="Treasure…").click()
    phone.get_by_label("Gold pieces").fill("8000")
    tap(phone, "Run it")
    done(phone, phone, "Return to town")
    expect(latest).to_contain_text("Brannoc has the experience for level 5")
    brannoc.locator("> summary").click()
    done(phone, brannoc, "Gain a level")
    for name in ("5", "Rest a day", "2"):
        done(phone, phone, name)
    phone.reload()
    expect(brannoc.locator("> summary")).to_contain_text("18/23")
    brannoc.locator("> summary").click()
    brannoc.get_by_label("How much").fill("+9")
    brannoc.get_by_label("How much").press("Enter")
    expect(brannoc.locator("> summary")).to_contain_text("23/23")


def test_faces_tapped_faster_than_the_answers_come_all_count(phone):
    done(phone, phone, "Real dice")
    phone.get_by_label("Dice to roll").fill("4d6")
    done(phone, phone, "Roll")
    phone.evaluate(
        "for (const face of [6, 6, 2, 1]) document.querySelector(`.faces [value='${face}']`).click()"
    )
    expect(phone.locator("#latest .step-outcome")).to_have_text("15.")


def test_the_same_change_from_two_devices_is_never_lost_in_silence(phone):
    other = another_tab(phone)
    other.goto(phone.url)
    for device in (phone, other):
        device.locator("#record-2 > summary").click()
        device.locator("#hurt-2").click()
        expect(device.locator("#record-2 > summary")).to_contain_text("18/19")
    expect(other.get_by_role("alert")).to_contain_text("nothing was done")


def test_large_text_fits_the_phone(phone):
    campaign = phone.url
    for path in ("/run", "/wonders", "/log", "/rules", "/records/1", ""):
        phone.goto(campaign + path)
        phone.evaluate("document.documentElement.style.fontSize = '200%'")
        phone.evaluate("for (const each of document.querySelectorAll('details')) each.open = true")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 390, path
