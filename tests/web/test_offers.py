"""A remedy on the page speaks of controls that are there, and its button does what it says."""

import pytest

from tenfoot import remedies
from tenfoot.web.offers import offer

FIGHT = {"argument.party": "fighter 1", "argument.monsters": "orc"}
EVERY_KIND = [
    remedies.AddBook(),
    remedies.AddBook("shields"),
    remedies.LayInOrder(("bx", "a", "b")),
    remedies.LayNotTry(),
    remedies.ReadBook("bx"),
    remedies.AskInstead("bx", "fight"),
    remedies.FillIn(("party",), "It takes: PARTY."),
    remedies.Retype("1-6", "1..6"),
    remedies.SetRuling("morale"),
    remedies.ListRulings(),
    remedies.ShowEveryDie(),
    remedies.AddMonsters(),
    remedies.SayWhichArmour(),
    remedies.ChooseGame("odd"),
    remedies.GiveYardstick(),
    remedies.MoreRuns(1000),
    remedies.FewerThreads(),
]


def pressed(visit, page, label):
    return visit(page.find("a", string=lambda text: text and text.startswith(label))["href"])


@pytest.mark.parametrize(
    "here", ["", "/rules/bx/fight?how=odds", "/monsters/rank?", "/print?make=", "/write", "/monsters/new"]
)
def test_no_remedy_speaks_of_the_command_line(here):
    assert set(map(type, EVERY_KIND)) == set(remedies.Remedy.__subclasses__())
    said = " ".join(words for remedy in EVERY_KIND for words in offer(remedy, here)[:2])
    assert [words for words in ("--", "tenfoot", "bx:") if words in said] == []


@pytest.mark.parametrize("more", [{}, {"try": "grappling"}, {"how": "playtest", "runs": 500}])
def test_a_grapple_that_never_came_into_play_is_one_click_from_doing_so(visit, more):
    page = visit("/rules/bx/fight", **FIGHT, **{"with": "grappling"}, **more)
    assert 'Nobody here has its flag "grapples"' in page.words
    page = pressed(visit, page, "Try orc (grapples)")
    assert (
        page.find(id="argument.monsters")["value"] == "orc (grapples)"
        and "never came into play" not in page.words
    )


def test_a_loose_range_is_mended_by_a_button(visit):
    page = pressed(
        visit,
        visit("/rules/bx/attack", **{"argument.attacker": "fighter 1-2", "argument.target": "orc"}),
        "Try",
    )
    assert page.status == 200 and page.find(id="argument.attacker")["value"] == "fighter 1..2"


def test_a_flag_brings_its_house_rule(visit):
    page = pressed(
        visit,
        visit("/rules/bx/attack", **{"argument.attacker": "orc", "argument.target": "ogre (minion)"}),
        "Add",
    )
    assert page.status == 200 and "with Minions" in page.words


def test_nothing_is_to_be_ticked_until_a_bestiary_is_kept(visit):
    asked = FIGHT | {"argument.monsters": "zzyzx"}
    assert "tick" not in visit("/rules/bx/fight", **asked).select_one("[role=alert]").text
    visit("/monsters/new", {"name": "bog", "text": "zzyzx HD 2 AC 9 [10] 1d6", "do": "keep"})
    assert "tick its file" in visit("/rules/bx/fight", **asked).select_one("[role=alert]").text
    assert "tick" not in visit("/monsters/rank", yardstick="qqq").select_one("[role=alert]").text


def test_the_print_page_names_a_book_to_tick(visit):
    page = visit("/print", **{"with": "grappling"}, rule="fight", make="")
    assert page.select_one("[role=alert]").text == "fight is a rule of bx. Tick bx in its place."


@pytest.mark.parametrize("more", [{}, {"with": "minions", "try": "minions"}])
def test_a_sweep_goes_on_to_a_handout(visit, client, more):
    page = visit(
        "/rules/bx/attack", **{"argument.attacker": "fighter 1..2", "argument.target": "orc"}, **more
    )
    made = visit(page.find("a", string="Print these rules")["href"] + "&make=&no_examples=on")
    post = client.get(made.find("a", string="HTML")["href"]).text.partition('id="odds"')[2]
    assert "<polyline" in post and "25.00%" in post and ("<th" in post and "Minions" in post) == bool(more)
