"""The desk's pages, through a test client. Figures are worked out here by hand."""

import csv
import io
import re
from concurrent.futures import Future
from fractions import Fraction
from urllib.parse import urlencode

import pytest
from pypdf import PdfReader

from tenfoot.files import LIBRARY

# A first-level fighter needs 13 to hit an orc's AC 6, and its d8 must then beat the orc's 4 hit points.
ATTACK = {"argument.attacker": "fighter 1", "argument.target": "orc"}
COIN = """
heads_on: int = 4
def toss() -> bool:
    "Heads on {heads_on} or more."
    return roll(d6) >= heads_on
"""
BOG = "bog troll HD 2 AC 9 1d6 ML 10, hp 1\nwisp HD ? AC 1\n"


def shares(page):
    return [cell.text for cell in page.select(".outcomes .share")]


def download(client, page, label):
    return client.get(page.find("a", string=label)["href"])


def save(visit, name, text, **more):
    return visit("/write", {"name": name, "text": text, "do": "save", **more})


def test_each_worked_example_is_one_click_from_its_answer(visit):
    links = [link["href"] for link in visit("/").select(".linked a")]
    assert len(links) >= 6
    for link in links:
        page = visit(re.sub(r"runs=\d+", "runs=100", link))
        assert page.status == 200 and page.select(".outcomes, .plot, .heat"), link


def test_each_thing_that_the_dice_page_says_to_type_is_answered(visit):
    links = [link["href"] for link in visit("/dice").select(".crib a")]
    assert links and [link for link in links if visit(link).status != 200] == []


def test_changes_that_are_tried_together_are_named_on_the_print_page(visit):
    odds = "/rules/bx/attack?argument.attacker=orc&argument.target=orc&together=on"
    odds += "&with=shields&try=shields&with=holmes&try=holmes"
    assert (
        "shields + holmes"
        in visit("/print?" + urlencode({"odds": odds})).select_one("[name=odds] + span").text
    )


@pytest.mark.parametrize("book", sorted(path.stem for path in LIBRARY.glob("*.rules")))
def test_every_book_can_be_read_and_its_first_suggestion_played(visit, book):
    page = visit(f"/rules/{book}")
    played = visit(page.select_one(".card a")["href"] + "&how=play&seed=1")
    assert played.status == 200 and played.select(".told li")


def test_dice_overlay_and_download(visit, client):
    page = visit("/dice", dice=["2d6", "d12"], seed=1)
    assert [cell.text for cell in page.find("th", string="Mean").find_next_siblings()] == ["7", "6.5"]
    assert len(page.select(".view")[0].select("polyline")) == 2
    rows = list(csv.DictReader(io.StringIO(download(client, page, "CSV").content.decode("utf-8-sig"))))
    sevens = [float(row["chance"]) for row in rows if row["outcome"] == "7"]
    assert sevens == pytest.approx([1 / 6, 1 / 12])
    assert download(client, page, "PNG chart").content.startswith(b"\x89PNG")


def test_a_bad_form_comes_back_with_its_message_and_what_was_typed(visit):
    page = visit("/dice", dice="2d6 +* 3")
    assert page.status == 400 and "^" in page.select_one("[role=alert]").text
    assert page.select_one("[name=dice]")["value"] == "2d6 +* 3"
    page = visit("/rules/bx/attack", **ATTACK | {"argument.target": "kobld"})
    assert page.status == 400 and 'Did you mean "kobold"?' in page.words
    assert page.find(id="argument.target")["value"] == "kobld"


@pytest.mark.parametrize(
    ("target", "advice"), [("zzyzx", "Bring a stat block"), ("orc (zzyzx)", "tick its book")]
)
def test_advice_speaks_of_the_page_and_not_of_flags(visit, target, advice):
    message = (
        visit("/rules/bx/attack", **ATTACK | {"argument.target": target}).select_one("[role=alert]").text
    )
    assert advice in message and "--" not in message and "tenfoot" not in message


def test_an_empty_box_is_named_as_the_form_names_it(visit):
    page = visit("/rules/bx/attack", **ATTACK | {"argument.target": ""})
    assert page.select_one("[role=alert]").text == "Fill in target."


def test_odds_that_must_be_sampled_take_the_runs_asked_for(visit):
    assert "to solve: 123 runs" in visit("/rules/bx/fight", runs=123).words


def test_work_that_breaks_in_the_server_ends_with_a_message(visit, app, monkeypatch):
    (broken := Future()).set_exception(ZeroDivisionError())
    monkeypatch.setattr(app.state.desk.crew, "begin", lambda *given: broken)
    assert "a fault in Tenfoot itself" in visit("/dice", dice="d6").words


def test_the_oldest_answers_are_forgotten_when_they_take_too_much_room(visit, client, monkeypatch):
    monkeypatch.setattr("tenfoot.web.work._MOST_BYTES_KEPT", 1)
    pages = [visit("/dice", dice="d6") for _ in range(3)]
    assert [download(client, page, "CSV").status_code for page in pages] == [404, 200, 200]


def test_a_line_comes_down_to_nothing_at_a_result_that_cannot_happen(visit):
    def heights(*dice):
        points = visit("/dice", dice=dice).select_one(".view polyline")["points"].split()
        return [float(point.split(",")[1]) for point in points]

    # A six always explodes, so the sixth result is the first at the foot of the plot.
    assert heights("d6!", "d8").index(100) == 5
    assert 100 not in heights("d500+3", "d400")


def test_a_rule_gives_its_odds_with_their_method(visit):
    page = visit("/rules/bx/attack", **ATTACK)
    assert shares(page) == ["60.00%", "15.00%", "25.00%"] and "Exact." in page.words


def test_a_ruling_changes_the_prose_and_the_odds_or_is_compared(visit):
    save(visit, "coin", COIN)
    page = visit("/rules/coin/toss", **{"set.coin.heads_on": 6})
    assert "Heads on 6 or more." in page.words and shares(page) == ["16.67%", "83.33%"]
    page = visit("/rules/coin/toss", **{"set.coin.heads_on": 6, "try": "coin.heads_on"})
    assert shares(page)[:2] == ["50.00%", "16.67%"] and "-33.33" in page.words
    page = visit("/rules/coin/toss", **{"set.coin.heads_on": "5..6"})
    assert [cell.text for cell in page.select("#answer td")] == ["33.33%", "16.67%"]
    assert shares(visit(page.select("#answer th a")[-1]["href"]))[0] == "16.67%"
    assert 'Did you mean "heads_on"?' in visit("/rules/coin/toss", **{"set.coin.head_on": 6}).words


def test_the_rulings_of_a_book_that_is_not_ticked_do_nothing(visit):
    page = visit("/rules/bx/attack", **ATTACK, **{"set.shields.worth_a_shield": 1})
    assert page.status == 200 and "worth_a_shield" not in page.select_one("#answer").text


@pytest.mark.parametrize(
    "query",
    [
        {"how": "playtest", "runs": 200},
        {"with": "minions", "try": "minions"},
        {"argument.target": "fighter 1..2"},
    ],
)
def test_every_kind_of_answer_downloads(visit, client, query):
    page = visit("/rules/bx/attack", **ATTACK | query)
    assert "killed" in download(client, page, "CSV").text
    assert b"<svg" in download(client, page, "SVG chart").content


def test_even_the_rarest_outcome_has_an_example(visit):
    save(visit, "lucky", "def feat() -> bool:\n    return roll(12d10) == 120\n")
    page = visit("/rules/lucky/feat", example=visit("/rules/lucky/feat").select_one(".example")["value"])
    assert page.select_one(".outcome").text == "Yes." and "= 120" in page.words and "loaded" in page.words
    page = visit("/rules/lucky/feat", example="0:no")
    assert page.select_one(".outcome").text == "No." and "loaded" not in page.words


def test_a_saved_book_is_found_by_the_command_line(visit, cli):
    assert "Saved as coin.rules" in save(visit, "coin", COIN).words
    assert "50.00%" in cli("odds coin:toss").output


def test_saving_never_loses_another_version(visit, home):
    seen = save(visit, "coin", COIN).find("input", {"name": "seen"})["value"]
    assert save(visit, "coin", COIN + "# second", seen=seen).status == 200
    stale = save(visit, "coin", COIN + "# third", seen=seen)
    assert stale.status == 400 and "# third" in stale.textarea.text
    assert (home / "rules/coin.rules").read_text().endswith("# second")
    save(visit, "coin", COIN + "# third", replace=stale.find("button", {"name": "replace"})["value"])
    assert (home / "rules/coin.rules").read_text().endswith("# third")
    assert "has a book called" in save(visit, "BX", COIN).words
    visit("/write/kept/coin/discard", {})
    discarded = sorted(path.read_text() for path in (home / "discarded").iterdir())
    assert discarded == [COIN + "# second", COIN + "# third"]


def test_a_book_with_mistakes_leads_to_the_editor(visit):
    save(visit, "half done", "def toss(:")
    for path in ("/rules/half done", "/rules/bx/attack?with=half done"):
        assert "toss(:" in visit(visit(path).select_one("[role=alert] a")["href"]).textarea.text


@pytest.mark.parametrize(("book", "rule"), [("bx", "attack"), ("bx", "wound"), ("shields", "wound")])
def test_a_copied_rule_changes_nothing_until_it_is_edited(visit, book, rule):
    text = visit("/write/new", copy=book, rule=rule).textarea.text
    page = visit("/write", {"name": "mine", "text": text, "do": "try", "rule": "attack", **ATTACK})
    assert "is the same as the book's" in page.words and "changes nothing" in page.words


def test_a_copy_of_a_game_is_tried_against_the_original_and_keeps_its_creatures(visit, cli, home):
    text = visit("/write/new", copy="bx").textarea.text
    posted = {"name": "mine", "text": text, "copied": "bx", "rule": "attack", **ATTACK}
    page = visit("/write", posted | {"do": "try"})
    assert shares(page) == ["60.00%"] * 2 + ["15.00%"] * 2 + ["25.00%"] * 2
    visit("/write", posted | {"do": "save"})
    assert "25.00%" in cli("odds mine:attack 'fighter 1' orc").output
    visit("/write/kept/mine/discard", {})
    assert not list((home / "rules").iterdir())


def test_a_table_is_read_kept_and_rolled(visit, client, cli):
    posted = {"name": "Weather", "text": "Weather (2d6)\n2-6 Rain\n7 Fog\n9-12 @Sun"}
    assert re.search(
        r"line \d.* 8\b", visit("/tables/new", posted | {"do": "read"}).select_one(".warning").text
    )
    posted["text"] = posted["text"].replace("9-12", "8-12")
    visit("/tables/new", posted | {"do": "keep"})
    assert shares(visit("/tables/kept/weather", how="odds")) == ["41.67%", "16.67%", "41.67%"]
    rolled = visit("/tables/kept/weather", dice="12")
    assert rolled.select_one(".result").text == "@Sun" and "'@Sun" in download(client, rolled, "CSV").text
    assert "Fog" in cli("table weather --dice 7").output


def test_an_upload_is_not_lost_between_reading_and_keeping(visit, home):
    data = "d2;Café\r\n1;Crème\r\n2;Thé\r\n".encode("cp1252")
    page = visit("/tables/new", {"do": "read"}, {"file": ("C:\\notes\\drinks.csv", data)})
    assert "Crème" in page.words
    visit("/tables/new", {box["name"]: box.get("value", "") for box in page.select("input")} | {"do": "keep"})
    assert (home / "tables/drinks.csv").read_bytes() == data


def test_verdicts_are_kept_and_can_be_undone(visit):
    for verdict in ("clunker", "keep", "keep", "keep"):
        shown = visit("/tables/kept/wonders/rate")
        posted = {box["name"]: box["value"] for box in shown.select("input")}
        page = visit("/tables/kept/wonders/rate", posted | {"verdict": verdict})
    assert "Clunkers: 1 of 4, or 25.0%" in page.words
    page = visit("/tables/kept/wonders/rate", posted | {"undo": page.find(id="undo")["value"]})
    assert "Clunkers: 1 of 3" in page.words


def test_stat_blocks_are_read_kept_picked_and_ranked(visit):
    page = visit("/monsters/new", {"name": "bog", "text": BOG, "do": "keep"})
    assert "1 creature was read, and 1 could not be" in page.words and "line 2" in page.words
    picker = visit("/monsters/picker", book="bx", kind="Creature")
    assert picker.find("button", string="bog troll")["data-bestiary"] == "bog"
    # It takes a 10 to hit AC 9.
    page = visit("/rules/bx/attack", **ATTACK | {"argument.target": "bog troll"}, monsters="bog")
    assert shares(page)[-1] == f"{float(Fraction(11, 20)):.2%}"
    assert "bog troll" in visit("/monsters/rank", monsters="bog").select_one("#answer table").text


def test_a_kept_bestiary_remembers_which_way_its_armour_runs(visit, cli, home):
    visit("/monsters/new", {"name": "slugs", "text": "slug HD 1 AC 8 1d4", "ac": "ascending", "do": "keep"})
    (kept,) = (home / "monsters").iterdir()
    assert "ac=11" in visit(f"/monsters/kept/{kept.stem}").words
    assert "ac=11" in cli(f"monsters '{kept}'").output


def test_a_question_and_its_rulings_go_on_to_a_handout(visit, client):
    save(visit, "coin", COIN)
    link = visit("/rules/coin/toss", **{"set.coin.heads_on": 6}).find("a", string="Print these rules")["href"]
    page = visit(link + "&make=&title=Our+rules&table=wonders")
    pdf = PdfReader(io.BytesIO(download(client, page, "PDF").content))
    printed = " ".join(" ".join(each.extract_text() for each in pdf.pages).split())
    assert all(words in printed for words in ("Our rules", "Heads on 6 or more", "16.67%", "Aethero"))
    assert "Heads on 6 or more" in download(client, page, "Markdown").text


def test_with_compare_on_a_playtest_still_shows_who_dies(visit):
    fight = "/rules/bx/fight?argument.party=fighter+1,+cleric+1&argument.monsters=2+orcs&runs=500"
    words = visit(f"{fight}&how=playtest&with=shields&try=shields").words.partition("Chance of dying")[2]
    assert re.search(r"(?i)cleric 1 as it stands .*?% .*? Shields shall be splintered .*?%", words)
