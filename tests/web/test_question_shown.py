"""The answer on a page is to the question that it shows: after a change, Back, a reload or a bookmark."""

import re

import pytest
from folders import keep
from hosts import another_tab, downloaded, on_both_hosts
from playwright.sync_api import expect

COIN = """
heads_on: int = 4
def toss() -> bool:
    '''Heads on {heads_on} or more.

    Try: --set heads_on=6
    '''
    return roll(d6) >= heads_on
"""
GAME = """
def bonus() -> int:
    return 0
def throw(sides: int = 6) -> bool:
    tally("throws", 2)
    return roll(dice(1, sides)) + bonus() >= 6
"""
HOUSE_RULE = """
builds_on("game")
size: int = {size}
@replaces
def bonus():
    '''{name} adds {{size}}.'''
    say("{name} helps.")
    return usual() + size
"""


@pytest.fixture(autouse=True)
def books(home):
    texts = {"coin": COIN, "game": GAME}
    texts |= {name: HOUSE_RULE.format(name=name, size=size) for name, size in (("ale", 1), ("zeal", 2))}
    keep(home / "rules", {f"{name}.rules": text for name, text in texts.items()})


def text_behind(page, label):
    return downloaded(page, page.get_by_role("link", name=label))[1].decode()


def settled(page, selector="#answer .outcomes"):
    expect(page.locator("#answer.stale, [data-work]")).to_have_count(0)
    return page.locator(selector).first.inner_text()


def test_boxes_that_all_hold_their_defaults_are_the_question(page):
    page.goto("/rules/mazerats/danger")
    page.get_by_label("Bonus", exact=True).fill("0")
    page.get_by_label("Advantage", exact=True).select_option("no")
    # 2d6 makes 10 or more in 6 ways of 36.
    assert "16.67%" in settled(page)
    page.reload()
    assert "16.67%" in settled(page)
    expect(page.get_by_label("Bonus", exact=True)).to_have_value("0")


def test_a_suggested_ruling_can_be_put_back_to_its_default(page):
    page.goto("/rules/coin/toss")
    assert "16.67%" in settled(page)
    page.get_by_label("Heads on", exact=True).fill("4")
    assert "50.00%" in settled(page)
    page.reload()
    assert "50.00%" in settled(page)


@pytest.mark.parametrize("scripts", [True, False])
def test_an_example_is_of_the_book_beside_it(browser, server, scripts):
    with browser.new_context(base_url=server, java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto("/rules/game/throw?argument.sides=6..7&with=zeal&with=ale&try=zeal&try=ale")
        page.get_by_role("link", name="7", exact=True).first.click()
        expect(page.locator(".outcomes")).to_be_visible()
        if "/work/" in page.url:
            page.go_back()
        page.get_by_label("An example of yes: zeal").click()
        expect(page.locator(".told")).to_contain_text(re.compile("helps"))
        assert "zeal helps" in page.locator(".told").inner_text().lower()


def test_rival_books_keep_their_rulings_apart(page):
    page.goto("/rules/game/throw?with=ale&with=zeal&try=ale&try=zeal")
    page.get_by_text("Its rulings").first.click()
    page.locator("[name='set.ale.size']").fill("4")
    settled(page)
    assert page.locator(".share").all_inner_texts()[:3] == ["16.67%", "83.33%", "50.00%"]
    page.get_by_role("link", name="Print these rules").click()
    page.get_by_role("button", name="Make the handout").click()
    printed = text_behind(page, "Markdown")
    assert "ale adds 4." in printed and "zeal adds 2." in printed


@pytest.mark.parametrize(("ruling", "chance"), [("5", "33.33%"), ("4", "50.00%")])
def test_a_handout_has_one_ruling_in_its_chapter_and_its_odds(page, ruling, chance):
    page.goto("/rules/coin/toss")
    page.get_by_role("link", name="Print these rules").click()
    page.locator("[name='set.coin.heads_on']").fill(ruling)
    page.get_by_label("Leave out each book").check()
    page.get_by_role("button", name="Make the handout").click()
    printed = text_behind(page, "Markdown")
    assert f"Heads on {ruling} or more" in printed and chance in printed and "16.67%" not in printed


def test_a_handout_is_not_offered_once_its_form_has_changed(page):
    page.goto("/print?with=ale&make=")
    expect(page.locator("#answer")).to_contain_text("is ready")
    page.locator("[name=with][value=zeal]").check()
    for move in (lambda: None, lambda: (page.goto("/dice"), page.go_back()), page.reload):
        move()
        expect(page.locator("[name=with][value=zeal]")).to_be_checked()
        assert "ready" not in page.locator("#answer").inner_text()
        assert page.get_by_role("link", name="PDF").count() == 0


@on_both_hosts
def test_back_gives_the_answer_of_the_book_as_it_is_now(page, kept):
    kept.put({"rules/game.rules": GAME})
    page.goto("/rules/game/throw")
    assert "16.67%" in settled(page)
    page.goto("/write")
    kept.put({"rules/game.rules": GAME.replace(">= 6", ">= 4")})
    page.go_back()
    expect(page.locator("#answer")).to_contain_text("50.00%")


def test_a_link_pressed_straight_after_a_change_takes_the_change_along(page):
    page.goto("/rules/coin/toss")
    page.get_by_label("Heads on", exact=True).fill("2")
    page.get_by_role("link", name="Print these rules").dispatch_event("click")
    expect(page).to_have_url(re.compile("/print"))
    assert page.locator("[name='set.coin.heads_on']").input_value() == "2"


def test_a_chart_is_of_the_chosen_tab(page):
    page.goto("/rules/game/throw?argument.sides=6..8")
    page.get_by_role("radio", name="Throws").check()
    for _ in range(2):
        assert re.search('>Mean of "throws"<', text_behind(page, "SVG chart"))
        page.reload()
        expect(page.get_by_role("radio", name="Throws")).to_be_checked()


@pytest.mark.parametrize("effort", ["", "&runs=700", "&runs=700&seed=5"])
def test_a_point_of_a_playtest_leads_to_the_same_figure(page, effort):
    page.goto(f"/rules/game/throw?argument.sides=6..16&how=playtest{effort}")
    cell = settled(page, "#answer td")
    page.get_by_role("link", name="6", exact=True).first.click()
    expect(page.locator(".outcomes")).to_be_visible()
    assert page.get_by_role("radio", name="Playtest").is_checked()
    assert settled(page, ".share") == cell


@on_both_hosts
def test_a_bookmark_repeats_its_figures_and_go_draws_new_ones(page, kept):
    kept.put({"rules/game.rules": GAME})
    page.goto("/rules/game/throw?how=playtest&runs=5000")
    for _ in range(2):
        first = settled(page, "#answer")
        other = another_tab(page)
        other.goto(page.url)
        assert settled(other, "#answer") == first
        other.get_by_role("button", name="Go", exact=True).click()
        assert settled(other, "#answer") != first
        page = other


@pytest.mark.parametrize(
    ("address", "box", "typed", "place", "shown"),
    [
        ("/rules/game/throw", "[name='argument.sides']", "10", "#answer .outcomes", "50.00%"),
        ("/share?at=/rules/grappling", "[name=remarks]", "Ouch", "#comment", "Ouch"),
        ("/write/new", "#text", "def a(:", "#faults", "Line 1"),
    ],
)
def test_what_is_typed_before_the_scripts_arrive_is_answered(page, address, box, typed, place, shown):
    held = []
    page.route("**/desk.js", lambda request: held.append(request))
    with page.expect_request("**/desk.js"):
        page.goto(address, wait_until="commit")
    page.locator(box).fill(typed)
    held[0].continue_()
    expect(page.locator(place)).to_contain_text(shown, ignore_case=True)


def test_what_is_looked_for_before_the_editor_knows_its_names_is_found(page):
    held = []
    page.route("**/write/names", lambda request: held.append(request), times=1)
    with page.expect_request("**/write/names"):
        page.goto("/write/new")
    page.get_by_label("Find a rule or a field").fill("natural 20")
    expect(page.locator(".found")).to_be_empty()
    held[0].continue_()
    expect(page.locator(".found")).to_contain_text("land_blow")


def test_what_is_typed_before_the_editor_knows_its_names_is_completed(page):
    held = []
    page.route("**/write/names", lambda request: held.append(request))
    with page.expect_request("**/write/names"):
        page.goto("/write/new")
    page.locator("#text").press("Control+End")
    page.keyboard.type("\nroll_dam")
    held[0].continue_()
    expect(page.locator("#completions")).to_contain_text("roll_damage")


@pytest.mark.parametrize("more", ["fighter 1", "fighter 1&how=play&seed=1", "fighter 1..2"])
def test_what_is_not_modelled_stands_beside_every_kind_of_answer(page, more):
    page.goto(f"/rules/bx/fight?argument.monsters=nixie&argument.party={more}")
    expect(page.locator("#answer .warning").first).to_contain_text("Not modelled for nixie")
    expect(page.locator("#answer .small-print").first).not_to_contain_text("Not modelled")
