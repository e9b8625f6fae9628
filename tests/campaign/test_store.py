"""The store: undo, steps taken once only, and the formats that later releases must go on reading."""

import json
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tenfoot.campaign import edits, exchange, playing, store
from tenfoot.campaign.state import Action, Reference, StoredDice
from tenfoot.errors import TenfootError

STORED = Path(__file__).parent / "stored"


def wound(campaign):
    return edits.nudge(campaign.state, 1, "hp", "1", -1)


@pytest.fixture
def referee(begin):
    referee = begin("grappling", asks=False)
    referee.add("fighter 4")
    return referee


def sql(*statements):
    store.database_path().parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(store.database_path())) as db:
        db.executescript(";".join(statements))


@settings(max_examples=8)
@given(moves=st.lists(st.sampled_from(["add", "remove", "wound", 1, 2, 3, -1]), min_size=12, max_size=12))
def test_undo_and_redo_give_back_exactly_what_each_step_left(begin, moves):
    referee = begin("grappling")
    states, head = [referee.now.state], 1
    for move in moves:
        if isinstance(move, int):
            head = max(1, min(len(states), head - move))
            referee.move(lambda campaign, head=head: store.GoTo(head))
        else:
            state = states[head - 1]
            if move == "add" or not state.records:
                step = edits.add_creatures(state, "2 orcs", "foes")
            elif move == "remove":
                step = edits.remove(state, [max(state.records)])
            else:
                step = edits.nudge(state, max(state.records), "hp", "1", -1)
            referee.move(lambda campaign, step=step: step)
            states, head = [*states[:head], step.state], head + 1
        assert (referee.now.state, referee.now.undone) == (states[head - 1], len(states) - head)


def test_the_same_request_twice_is_one_step_and_another_is_stale(referee):
    revision = referee.now.revision
    for _ in range(2):
        store.change(referee.id, revision, "tap", wound)
    with pytest.raises(store.StaleError):
        store.change(referee.id, revision, "other tab", wound)
    assert referee.fields(1)["hp"] == 17


def test_an_undo_does_not_make_an_old_page_good_again(referee):
    before = referee.now
    store.change(referee.id, before.revision, "tap", wound)
    referee.move(lambda campaign: store.GoTo(before.head))
    with pytest.raises(store.StaleError):
        store.change(referee.id, before.revision, "tap", wound)
    assert referee.now.state == before.state


def test_of_requests_that_all_decide_at_once_only_one_is_stored(referee):
    before, together, refused = referee.now, threading.Barrier(4), []

    def decide(campaign):
        together.wait(30)
        return wound(campaign)

    def tab(request):
        try:
            store.change(referee.id, before.revision, request, decide)
        except store.StaleError:
            refused.append(request)

    tabs = [threading.Thread(target=tab, args=(request,)) for request in "aabb"]
    for each in tabs:
        each.start()
    for each in tabs:
        each.join()
    assert (referee.now.head, referee.fields(1)["hp"]) == (before.head + 1, 17)
    assert refused in (["a", "a"], ["b", "b"])


def test_a_step_that_fails_half_way_leaves_no_trace(referee):
    before = referee.now
    sql("CREATE TRIGGER full BEFORE INSERT ON records BEGIN SELECT RAISE(ABORT, 'disk is full'); END")
    with pytest.raises(TenfootError, match="disk is full"):
        referee.move(wound)
    assert referee.now == before


def test_a_process_that_dies_in_mid_step_leaves_no_trace(referee):
    before, written = referee.now, store.database_path().read_bytes()
    dying = """import os
from tenfoot.campaign import store
with store._transaction(writing=True) as db:
    db.execute("UPDATE steps SET entry = zeroblob(5000000)")
    os._exit(0)"""
    subprocess.run([sys.executable, "-c", dying], check=True)
    assert store.database_path().read_bytes() != written
    assert (referee.now, referee.last.title) == (before, "Now in the party: fighter 4")


def test_a_database_that_another_program_holds_is_named(referee, monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_TO_WAIT", 0)
    with closing(sqlite3.connect(store.database_path())) as other:
        other.execute("BEGIN IMMEDIATE")
        with pytest.raises(TenfootError, match="Another program is using it"):
            referee.move(wound)
    assert referee.fields(1)["hp"] == 18


@pytest.mark.parametrize("damage", ["DELETE FROM records", "DELETE FROM steps", "UPDATE steps SET setup = 1"])
def test_a_database_that_has_lost_a_part_is_named(referee, damage):
    sql(damage)
    with pytest.raises(TenfootError, match=r"campaigns\.sqlite3 is damaged"):
        store.load(referee.id)


def test_whatever_is_exported_can_be_imported(referee, monkeypatch):
    whole = exchange.export(referee.id)
    monkeypatch.setattr(exchange, "LARGEST_EXPORT", len(whole))
    exchange.import_file(store.fresh_id(), exchange.export(referee.id), "caves.json")
    with pytest.raises(TenfootError, match="too large"):
        exchange.import_file(store.fresh_id(), whole + b" ", "caves.json")
    referee.move(wound)
    with pytest.raises(TenfootError, match="without its log"):
        exchange.export(referee.id)
    exchange.import_file(store.fresh_id(), exchange.export(referee.id, with_history=False), "caves.json")
    assert len(store.campaigns()) == 3


def test_a_newer_database_is_refused_and_left_alone(referee):
    sql("PRAGMA user_version = 3")
    before = store.database_path().read_bytes()
    for attempt in (store.campaigns, lambda: store.delete(referee.id)):
        with pytest.raises(TenfootError, match=r"newer Tenfoot.*format 3"):
            attempt()
    assert store.database_path().read_bytes() == before


def test_a_file_that_is_no_database_is_named(home):
    home.mkdir()
    store.database_path().write_text("my notes " * 100)
    with pytest.raises(TenfootError, match=r"campaigns\.sqlite3: file is not a database"):
        store.campaigns()


def test_deleting_a_campaign_leaves_the_others(referee, begin):
    other = begin("bx")
    store.delete(referee.id)
    assert [each.id for each in store.campaigns()] == [other.id]
    with closing(sqlite3.connect(store.database_path())) as db:
        assert db.execute("SELECT count(*) FROM records").fetchone() == (0,)


def assert_is_the_stored_campaign(campaign):
    brannoc, rat, wonder, scene = campaign.state.records.values()
    assert (campaign.settings.name, campaign.state.setup.rulings) == ("The Old Mill", {"bite": "1d6"})
    assert (str(brannoc), brannoc.side, brannoc.fields["hp"]) == ("Brannoc", "party", 5)
    assert (brannoc.fields["holders"], brannoc.fields["rival"]) == ((Reference(2),), None)
    assert (str(rat), rat.fields["damage"], rat.fields["mood"]) == ("rat #2", StoredDice("1d4"), "bold")
    assert (wonder.owner, wonder.note, wonder.fields["sides"]) == (1, "Hums near water.", 6)
    assert (campaign.state.setup.rounds, scene.of_class) == (0, "Scene")
    assert store.log(campaign)[3].changes == ("Brannoc: hp 8 → 5, holders none → rat #2",)


def test_a_database_in_format_1_opens_and_its_waiting_step_goes_on(write_book):
    sql((STORED / "format-1.sql").read_text(encoding="utf-8"))
    [listed] = store.campaigns()
    campaign = store.load(listed.id)
    assert_is_the_stored_campaign(campaign)
    assert (campaign.undone, campaign.waiting.wanted.sides) == (1, 6)
    write_book("mill", (STORED / "mill.rules").read_text(encoding="utf-8"))
    assert playing.resume(campaign, playing.Reply("2")).state.records[1].fields["hp"] == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_export_in_format_1_opens_and_all_of_it_is_written_again(encoding):
    text, id = (STORED / "format-1.json").read_text(encoding="utf-8"), store.fresh_id()
    exchange.import_file(id, text.encode(encoding), "mill.json")
    assert_is_the_stored_campaign(store.load(id))
    assert holds(json.loads(exchange.export(id)), json.loads(text) | {"version": 2})


def holds(new, old):
    """Whether all that was there still is. Format 2 only adds keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("with_history", [True, False])
def test_an_exported_campaign_comes_back_the_same(referee, with_history):
    referee.add("6 kobolds (knife, grapples)", "foes")
    referee.fight("begin fight")
    referee.fight("fight round")
    id = store.fresh_id()
    for _ in range(2):
        exchange.import_file(id, exchange.export(referee.id, with_history), "caves.json")
    assert len(store.campaigns()) == 2
    assert store.load(id).state == referee.now.state
    assert (store.history(id) == store.history(referee.id)) == with_history


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3, "more": 1', "comes from a newer Tenfoot"),
        ('"tenfoot campaign"', '"other"', "not a campaign that Tenfoot exported"),
        ('"steps": [', '"steps": [[', "It is not JSON"),
        ('"hp": 8', '"hp": 8.5', "damaged at steps/1/records/0/fields/hp"),
        ('"hp": 8', '"hp": 99999999999', "damaged at steps/1/records/0/fields/hp"),
        ('"name": "Brannoc"', '"name": ""', "damaged at steps/1/records/0/name"),
        ('"present": []', '"present": [7]', "step 1 lists record 7"),
        ('"id": 2', '"id": 1', "step 2 has the same record twice"),
        ('"rounds": 0', '"rounds": null', "a scene without a fight"),
    ],
)
def test_a_damaged_export_is_refused_with_its_cause(old, new, message):
    text = (STORED / "format-1.json").read_text(encoding="utf-8")
    with pytest.raises(TenfootError, match=message):
        exchange.import_file(store.fresh_id(), text.replace(old, new).encode(), "mill.json")
    assert store.campaigns() == []


def test_the_file_in_the_manual_can_be_imported_and_played():
    manual = (Path(__file__).parents[2] / "docs" / "storage.md").read_text(encoding="utf-8")
    id = store.fresh_id()
    exchange.import_file(id, manual.split("```json")[1].split("```")[0].encode(), "mill.json")
    fields = wound(store.load(id)).state.records[1].fields
    assert (fields["hp"], fields["thac0"]) == (14, 17)


@pytest.mark.parametrize("stored", ["format-1-hold.sql", "format-1-hold.json"])
def test_a_fight_with_a_hold_and_a_wonder_in_format_1_plays_on(stored):
    id, text = "00000000000a", (STORED / stored).read_text(encoding="utf-8")
    sql(text) if stored.endswith("sql") else exchange.import_file(id, text.encode(), stored)
    campaign = store.load(id)
    _, _, kobold, wonder, _ = campaign.state.records.values()
    assert (kobold.fields["holders"], kobold.fields["pinned"]) == ((Reference(1),), True)
    assert (wonder.name, wonder.owner, wonder.fields["sides"]) == ("Telesonic Rod", 1, 6)
    assert store.log(campaign)[5].action.kind == "thing rule"
    if stored.endswith("sql"):
        assert playing.resume(campaign, playing.Reply("1")).state.records[4].fields["sides"] == 4
    by_the_dice = replace(campaign, settings=replace(campaign.settings, real_dice=False), waiting=None)
    assert playing.start(by_the_dice, Action("fight on"), 1).entry.outcome in ("party wins", "monsters flee")


def test_a_migration_that_fails_leaves_format_1_as_it_was():
    sql((STORED / "format-1-hold.sql").read_text(encoding="utf-8"))
    sql("CREATE TRIGGER no BEFORE UPDATE ON campaigns BEGIN SELECT RAISE(ABORT, 'no'); END")
    before = store.database_path().read_bytes()
    with pytest.raises(TenfootError, match="Nothing in it has been changed"):
        store.campaigns()
    assert store.database_path().read_bytes() == before
