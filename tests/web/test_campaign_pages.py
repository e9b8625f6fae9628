"""The referee's screen through its forms, and with a server that is killed."""

import html
import itertools
import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import httpx
import pytest

from tenfoot.campaign import store

ID = "0123456789ab"
HOME = f"/campaigns/{ID}"
PAGES = (
    "",
    "/run",
    "/wonders",
    "/log",
    "/copy",
    "/rules",
    "/records/1",
    "/records/0",
    "/records/3",
    "/export",
)
LUCK = 'builds_on("bx")\n\nclass Creature:\n    luck: int = 3\n    foe: Creature | None = None\n'


def send(client, do, at="", revision=None, **fields):
    revision = revision or store.load(ID).revision
    return client.post(HOME + at, data={"do": do, "revision": revision, **fields})


def begin(client, *house_rules, name="Brannoc", fighter="fighter 4"):
    client.post("/campaigns/new", data={"id": ID, "name": name, "game": "bx", "with.bx": list(house_rules)})
    send(client, "add", side="party", creatures=fighter, name=name)
    send(client, "add", side="foes", creatures="ogre")
    send(client, "add thing", name=name + " ray", note=name, owner="1", **{"class": "Wonder"})
    assert send(client, "begin fight").status_code in (200, 303)


def field(name, id=1):
    return store.load(ID).state.records[id].fields[name]


def refusal(response):
    return html.unescape(re.search(r'role="alert">(.*?)</p>', response.text, re.S)[1])


def test_a_double_tap_takes_one_step_and_a_stale_tab_none(client):
    begin(client)
    revision = store.load(ID).revision
    taps = [send(client, "lower", revision=revision, record=1, field="hp", by="5") for _ in range(2)]
    stale = send(client, "jot", "/log", revision=revision, note="They bribe the ogre.")
    assert [response.status_code for response in (*taps, stale)] == [200, 200, 409]
    assert (field("hp"), store.load(ID).revision) == (13, revision + 1)
    assert "nothing was done" in refusal(stale)
    assert 'value="They bribe the ogre."' in stale.text


def test_a_stale_sheet_comes_back_with_what_was_changed_on_it_and_fresh_values_elsewhere(client):
    begin(client)
    revision = store.load(ID).revision
    send(client, "lower", record=1, field="hp", by="5")
    sheet = {"field.hp": "18", "shown.field.hp": "18", "field.ac": "2", "shown.field.ac": "4"}
    stale = send(client, "revise", "/records/1", revision, record=1, name="Brannoc", side="party", **sheet)
    assert 'name="field.hp" value="13"' in stale.text
    assert 'name="field.ac" value="2"' in stale.text


def test_beginning_twice_makes_one_campaign_and_a_refusal_keeps_the_form(client):
    form = {"id": ID, "name": "Caves", "game": "bx", "with.bx": ["grappling", "choke"]}
    refused = client.post("/campaigns/new", data=form)
    assert "cannot be used together" in refusal(refused)
    assert 'value="Caves"' in refused.text
    assert 'value="choke" checked' in refused.text
    for _ in range(2):
        client.post("/campaigns/new", data={**form, "with.bx": "choke"})
    assert [each.books for each in store.campaigns()] == [("bx", "choke")]


@pytest.mark.parametrize(
    ("do", "fields", "message"),
    [
        ("add", {"side": "foes", "creatures": "3 zzzz"}, "Bring a stat block"),
        ("add", {"side": "up", "creatures": "orc"}, "damaged"),
        ("lower", {"record": "1", "field": "hp", "by": "many"}, "whole number"),
        ("raise", {"record": "1", "field": "hp", "by": "2147483647"}, "out of range"),
        ("remove", {"record": "99"}, "no longer in the campaign"),
        ("rule", {"rule": "attack", "argument.attacker": "1"}, '"target" should be one creature'),
        ("rule", {"rule": "attack", "argument.attacker": "3", "argument.target": "1"}, "must be among"),
        ("revise", {"record": "1", "name": "ogre", "side": "party"}, 'already one called "ogre"'),
        ("rulings", {"ruling.morale": "perhaps"}, "yes or no"),
        ("books", {"game": "../bx"}, "no book called"),
        ("go to", {"step": "99"}, "nothing to redo"),
        ("reply", {"reply": "3"}, "No step is waiting"),
        ("begin fight", {}, "already going on"),
        ("settings", {"name": " "}, "needs a name"),
        ("dance", {}, "damaged"),
    ],
)
def test_a_bad_form_names_its_cause_and_changes_nothing(client, do, fields, message):
    begin(client)
    before = store.load(ID)
    response = send(client, do, **fields)
    assert (response.status_code, store.load(ID)) == (400, before)
    assert message in refusal(response)


def test_nothing_else_happens_while_a_step_waits(client):
    begin(client)
    send(client, "settings", real_dice="yes")
    send(client, "fight round")
    assert "Finish or cancel it" in refusal(send(client, "lower", record=1, field="hp"))
    head = store.load(ID).head
    send(client, "undo")
    assert (store.load(ID).waiting, store.load(ID).head) == (None, head)


@pytest.mark.parametrize("fate", ["changed", "broken", "deleted", "with broken stock"])
def test_a_campaign_opens_whole_whatever_becomes_of_its_rule_file(client, home, fate):
    book = home / "rules" / "luck.rules"
    book.parent.mkdir(parents=True)
    book.write_text(LUCK)
    begin(client, "luck", fighter="fighter 4 (luck=77)")
    send(client, "overrule", record=1, **{"field.foe": "2"})
    send(client, "rule", rule="wound", **{"argument.target": 1, "argument.damage": 5, "argument.source": 2})
    before = client.get(f"{HOME}/export").json()
    if fate == "deleted":
        book.unlink()
    elif fate == "with broken stock":
        book.with_suffix(".csv").write_bytes(b"\0\1\2")
    else:
        book.write_text('builds_on("bx")\n' + ("def (" if fate == "broken" else ""))
    shown = {path: client.get(HOME + path) for path in PAGES}
    assert {response.status_code for response in shown.values()} == {200}
    assert shown["/export"].json() == before
    assert all(part in shown[""].text for part in ("<b>13</b>", "foe: ogre", "takes 5 damage"))
    assert 'name="field.luck" value="77"' in shown["/records/1"].text
    assert ("No rule can be run" in shown[""].text) == (fate != "changed")
    send(client, "books", "/rules", game="bx")
    send(client, "settings", asks="no")
    assert (send(client, "fight round").status_code, field("luck")) == (200, 77)


def test_users_text_stays_text_on_every_page(client):
    begin(client, name='<i x="">&')
    send(client, "fight round")
    for path in ("/campaigns", *(HOME + path for path in (*PAGES[:-1], "/run?rule=attack"))):
        text = client.get(path).text
        assert "&lt;i x=" in text
        assert "<i x=" not in text


def test_export_import_and_delete(client):
    begin(client)
    exported = client.get(f"{HOME}/export")
    client.post(f"{HOME}/delete")
    assert [client.get(HOME + path).status_code for path in ("", "/export")] == [404, 404]
    refused = client.post("/campaigns", data={"id": ID}, files={"file": ("a.json", b"[]")})
    assert "a.json is not a campaign" in refusal(refused)
    client.post("/campaigns", data={"id": ID}, files={"file": ("a.json", exported.content)})
    assert client.get(f"{HOME}/export").content == exported.content


SERVER = """
import socket, uvicorn
from tenfoot.web.serving import create_app
listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
uvicorn.Server(uvicorn.Config(create_app(), log_level="warning", ws="none")).run([listener])
"""


@contextmanager
def killable_server():
    with subprocess.Popen([sys.executable, "-c", SERVER], stdout=subprocess.PIPE) as process:
        try:
            address = f"http://127.0.0.1:{int(process.stdout.readline())}"
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield process, client
        finally:
            process.kill()


def test_killing_the_server_loses_no_step_that_was_shown(client):
    begin(client, fighter="fighter 4 (hp=100000)")
    start, acknowledged = store.load(ID), 0

    def lower(through):
        revision = start.revision + acknowledged
        return send(through, "lower", revision=revision, record=1, field="hp").status_code

    with killable_server() as (process, doomed), suppress(httpx.TransportError):
        for acknowledged in itertools.count():
            if acknowledged == 5:
                threading.Timer(0.05, process.kill).start()
            assert lower(doomed) == 303
    with killable_server() as (process, again):
        assert 100_000 - field("hp") in (acknowledged, acknowledged + 1)
        # The request that was cut off may or may not have been stored. Sent again, it counts once.
        assert lower(again) == 303
        send(again, "settings", real_dice="yes")
        send(again, "fight round")
        send(again, "reply", reply="6 1")
    assert acknowledged >= 5
    assert (field("hp"), store.load(ID).head) == (100_000 - acknowledged - 1, start.head + acknowledged + 1)
    assert "party d6 [<b>6</b>], monsters d6 [<b>1</b>]" in client.get(HOME).text


def test_an_inventor_levels_up_from_the_wonders_page(client):
    client.post(
        "/campaigns/new", data={"id": ID, "name": "Mars", "game": "mazerats", "with.mazerats": "rockets"}
    )
    send(client, "add", side="party", creatures="inventor")
    send(client, "settings", asks="no")
    shown = send(client, "add thing", "/wonders", owner="1", **{"class": "Wonder"}).text
    [form] = [form for form in shown.split("<form") if ">Level up<" in form]
    client.post(f"{HOME}/wonders", data=dict(re.findall(r'name="([^"]+)" value="([^"]*)"', form)))
    assert (field("level"), field("sides", 2)) == (2, 6)
