"""Shared links, readers' ratings and the file that carries everything, between one folder and another."""

import base64
import io
import json
import zipfile
import zlib
from random import Random

import pytest
from folders import keep
from hypothesis import given, settings
from hypothesis import strategies as st

from tenfoot.campaign import edits, store
from tenfoot.campaign.state import Entry, Settings, Step, stored_step
from tenfoot.errors import TenfootError
from tenfoot.tables import ratings
from tenfoot.web.discarded import bring_back, discarded_files
from tenfoot.web.own_books import BOOKS
from tenfoot.web.parcels import take_in
from tenfoot.web.sharing.links import Shared, code_in, packed, unpacked

LUCK = '''"""Luck <script>alert(1)</script> [click](javascript:alert(2)) café"""
def luck() -> bool:
    """On a 1 or a 2."""
    return roll(d6) <= 2
'''
QUESTION = "/rules/luck/luck?argument.=&how=playtest&runs=1000&drawn_seed=7"
CAMPAIGN = "0123456789ab"


def held(home):
    return {
        path.relative_to(home).as_posix(): path.read_bytes() for path in home.rglob("*") if path.is_file()
    }


@pytest.fixture
def move_to(tmp_path, monkeypatch):
    def move(name):
        monkeypatch.setenv("TENFOOT_HOME", str(tmp_path / name))
        return tmp_path / name

    return move


def comment_on(visit, address, remarks=""):
    form = visit("/share", at=address).select_one("form")
    return visit(form["action"], {"remarks": remarks}).select_one("#comment").text


def code_of(content):
    return "1" + base64.urlsafe_b64encode(zlib.compress(json.dumps(content).encode())).decode() + "z"


def test_a_link_carries_a_rule_and_its_figures_and_keeps_nothing_until_asked(visit, home, move_to):
    keep(home, {"rules/luck.rules": LUCK, "rules/secret.rules": "def secret():\n    return 1\n"})
    figures = visit(QUESTION).select_one(".outcomes").text
    comment = comment_on(visit, QUESTION, "Too <b>kind</b>.")
    assert comment.startswith("Too <b>kind</b>.\n\nLuck. Seed 7.\nhttp://127.0.0.1:8010/link/")
    assert list(unpacked(code_in(comment)).texts) == ["rules/luck.rules"]

    theirs = move_to("reader")
    keep(theirs, {"rules/luck.rules": LUCK.replace("<= 2", "<= 5")})
    before = held(theirs)
    opened = visit("/link", {"pasted": f"> She wrote:\n{comment}. Thanks!"})
    assert opened.select_one(".outcomes").text == figures
    assert "Too <b>kind</b>." in opened.words and "replaces yours" in opened.words
    assert not opened.select("main script, main a[href^=javascript]")
    assert held(theirs) == before

    assert visit(opened.select_one("form[method=post]")["action"], {}).select_one(".outcomes").text == figures
    assert (theirs / "rules/luck.rules").read_text(encoding="utf-8") == LUCK
    assert [path.read_bytes() for path in (theirs / "discarded").iterdir()] == list(before.values())


@pytest.mark.parametrize("address", ["/dice?dice=40d100", "/tables/kept/wonders?times=5"])
def test_a_shared_roll_falls_as_it_did(visit, address):
    first = visit(address)
    link = visit(first.find("a", string="Share")["href"]).select_one("#comment").text
    again = visit(f"/link/{code_in(link)}")
    assert again.select_one(".roll, .results").text == first.select_one(".roll, .results").text


def test_readers_ratings_are_merged_once_each_and_kept_apart(visit, client, move_to):
    def rate(*verdicts):
        for verdict in verdicts:
            form = visit("/tables/kept/wonders/rate")
            fields = {name: form.select_one(f"[name={name}]")["value"] for name in ("subject", "result")}
            visit("/tables/kept/wonders/rate", {**fields, "verdict": verdict})
        return f"/link/{code_in(comment_on(visit, '/tables/kept/wonders/rate'))}"

    move_to("ann")
    links = [rate("clunker"), rate("keep", "keep")]
    move_to("bob")
    links.append(rate("clunker", "clunker"))
    move_to("author")
    links.append(rate("keep"))
    for link in links:
        merged = visit(link, {})
    assert [each.text for each in merged.select(".verdicts")] == [
        "Clunkers: 0 of 1, or 0.0%.",
        "Clunkers: 3 of 6, or 50.0%.",
    ]
    assert "With those of 2 readers" in merged.words

    move_to("bob")
    carried = client.get("/carry/file").content
    move_to("author")
    visit("/carry", {}, {"file": ("bob is the author.zip", carried)})
    assert [each.text for each in visit(links[2], {}).select(".verdicts")] == [
        "Clunkers: 2 of 3, or 66.7%.",
        "Clunkers: 3 of 6, or 50.0%.",
    ]


def test_a_point_of_a_shared_sweep_is_asked_with_the_links_own_book(visit, home, move_to):
    keep(home, {"rules/luck.rules": "def luck(n: int) -> bool:\n    return roll(d8) <= n\n"})
    link = f"/link/{code_in(comment_on(visit, '/rules/luck/luck?argument.n=1..3'))}"
    keep(move_to("reader"), {"rules/luck.rules": "def luck(n: int) -> bool:\n    return roll(d4) <= n\n"})
    point = visit(link).select_one("#answer table").find("a", string="3")["href"]
    assert "37.50%" in visit(link + point).select_one(".outcomes").text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"address": "//elsewhere.example/dice?"}, "Only dice, rules"),
        ({"address": "/rules/../campaigns"}, "Only dice, rules"),
        ({"address": "/rules/x", "texts": {"rules/../x.rules": ""}}, "can be called"),
        ({"address": "/rules/x", "texts": {"campaigns.sqlite3": ""}}, "can be called"),
        ({"address": "/rules/x", "rests_on": {"/etc/passwd": ""}}, "can be called"),
        ({"address": "/rules/x", "texts": {"rules/x.rules": "€"}}, "damaged"),
        ({"address": "/rules/x", "texts": {"rules/x.rules": " " * 5_000_000}}, "too much"),
        ({"address": "/rules/x", "rests_on": {"rules/x.rules": "0"}}, "which its site has"),
        ({"address": "/rules/x", "texts": {"rules/x.rules": "def"}}, "x.rules"),
        ({"address": 5}, "damaged"),
    ],
)
def test_a_bad_link_is_refused(visit, home, content, message):
    assert message in visit(f"/link/{code_of(content)}").words
    assert not held(home)


def test_a_link_that_was_cut_or_folded():
    code = packed(Shared("/dice?dice=2d6", "".join(map(str, range(200)))))
    folded = "\n> ".join(code[n : n + 60] for n in range(0, len(code), 60))
    assert code_in(f"> /link/{folded}\n> Regards") == code
    for end in range(len(code)):
        with pytest.raises(TenfootError, match="cut short"):
            unpacked(code[:end])
    with pytest.raises(TenfootError, match="newer"):
        unpacked("2" + code[1:])


@settings(max_examples=300)
@given(st.text(), st.integers(0, 80))
def test_a_changed_link_is_refused_or_says_the_same(junk, at):
    code = packed(shared := Shared("/dice?dice=2d6", "Fine.", {"rules/a.rules": "\xe9"}))
    try:
        assert unpacked(code[:at] + junk + code[at + 1 :]) == shared
    except TenfootError as error:
        assert "link" in str(error)


def note(text):
    campaign = store.load(CAMPAIGN)
    store.change(CAMPAIGN, campaign.revision, text, lambda now: Step(Entry(text), now.state))


def logs():
    return {
        each.name: [entry.title for entry in store.log(store.load(each.id), 2).values()]
        for each in store.campaigns()
    }


def test_everything_is_carried_there_and_back_and_no_step_is_lost(visit, client, home, move_to):
    def carried(source, target):
        move_to(source)
        data = client.get("/carry/file").content
        move_to(target)
        return visit("/carry", {}, {"file": ("all.zip", data)}).words

    files = {"rules/luck.rules": LUCK, "tables/fog.txt": "1 a\n2 b", "discarded/old 1234567890123.md": "x"}
    keep(home, files)
    store.create(CAMPAIGN, Settings("Caves"), [stored_step(edits.opening(["bx"]))])
    note("desk 1")
    ratings.save_verdict("fog/fog", verdict := ratings.Verdict("a", ("a",), True))
    assert "Caves new" in carried("home", "phone")
    assert {name: held(move_to("phone"))[name].decode() for name in files} == files
    assert ratings.verdicts("fog/fog") == [verdict]

    note("phone 2")
    assert "Caves further on here" in carried("home", "phone")
    assert "Caves brought up to date" in carried("phone", "home")
    assert logs() == {"Caves": ["desk 1", "phone 2"]}
    note("desk 3")
    move_to("phone")
    note("phone 3")
    for _ in range(2):
        assert "Caves kept beside yours" in carried("phone", "home")
        assert logs() == {
            "Caves": ["desk 1", "phone 2", "desk 3"],
            "Caves (carried in)": ["desk 1", "phone 2", "phone 3"],
        }


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"tenfoot.json": "[]"}, "is damaged"),
        ({"tenfoot.json": '{"format": "tenfoot folder", "version": 2}'}, "newer Tenfoot"),
        ({"rules/../../out.rules": ""}, "can be called"),
        ({f"campaigns/{CAMPAIGN}.json": "{}"}, "not a campaign"),
        ({"ratings.json": "[1]"}, "ratings in all.zip are damaged"),
        ({f"tables/{n}.txt": "" for n in range(10_000)}, "At most 10,000 files"),
    ],
)
def test_a_bad_file_brings_nothing_in(visit, home, more, message):
    files = {"tenfoot.json": '{"format": "tenfoot folder", "version": 1}', "rules/luck.rules": LUCK} | more
    with zipfile.ZipFile(made := io.BytesIO(), "w") as carried:
        for name, text in files.items():
            carried.writestr(name, text)
    assert message in visit("/carry", {}, {"file": ("all.zip", made.getvalue())}).words
    assert not held(home)


@pytest.mark.parametrize(
    ("made", "within", "past"),
    [
        (lambda n: Shared("/dice?", "x" * n), 5_000, 5_001),
        (lambda n: Shared("/dice?", texts={f"rules/{k}.rules": "" for k in range(n)}), 200, 201),
        (
            lambda n: Shared("/dice?", texts={f"rules/{k}.rules": " " * n for k in range(4)}),
            1_048_500,
            1_048_576,
        ),
        (lambda n: Shared("/dice?", texts={"rules/a.rules": Random(1).randbytes(n).hex()}), 125_000, 150_000),
    ],
)
def test_a_link_within_each_limit_and_past_it(made, within, past):
    assert unpacked(packed(made(within))) == made(within)
    with pytest.raises(TenfootError, match=r"too much|5,000"):
        packed(made(past))


def test_whatever_is_replaced_is_kept_and_comes_back_to_its_place(home, monkeypatch):
    monkeypatch.setattr("time.time_ns", lambda: 10**18)
    own = {"tables/cave.txt": "a", "monsters/cave.txt": "b", "rules/game/spells.rules": "c"}
    keep(home, own)
    take_in(dict.fromkeys(own, b"new"))
    assert sorted(path.read_text() for path in (home / "discarded").iterdir()) == ["a", "b", "c"]
    bring_back(next(each for each in discarded_files() if each.path.suffix == ".rules"), BOOKS)
    assert (home / "rules/game/spells.rules").read_text() == "c"


def test_files_that_come_together_do_not_replace_each_other(home):
    files = {"monsters/cave.txt": b"a", "monsters/cave.csv": b"b", "tables/x.md": b"c", "rules/x.txt": b"d"}
    assert set(take_in(files).values()) == {"new"}
    assert set(take_in(files).values()) == {"the same"}
    assert held(home) == files


def test_a_table_that_would_be_found_in_a_newcomers_stead_is_said_to_be_replaced(home):
    keep(home, {"rules/Loot.md": "1 mud\n2 dust"})
    assert take_in({"tables/loot.txt": b"1 gold\n2 gems"}) == {"tables/loot.txt": "replaces yours"}
    assert not (home / "rules/Loot.md").exists()


def test_two_tables_of_one_name_are_not_published_together(said, home, tmp_path):
    keep(home, {"tables/loot.md": "1 rags\n2 bones"})
    keep(tmp_path, {"p/loot.txt": "1 gold\n2 gems", "p/hoard.rules": 'LOOT = table("loot")\n'})
    assert 'files are called "loot"' in said(f"publish {tmp_path}/p/hoard.rules loot -o {tmp_path}/site", 2)
