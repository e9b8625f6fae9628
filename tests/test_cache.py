"""What is read back from the cache is what would have been made afresh."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import tenfoot
from tenfoot import cache
from tenfoot.language import loading
from tenfoot.language.loading import load_rules

# "recalled" first takes away the checker, the pruner and the emitter.
ASKING = """
import sys
from tenfoot import cache
from tenfoot.cli.main import main
from tenfoot.engines.native import emitting
from tenfoot.language import layering
from tenfoot.program import pruning
cache.WORTH_KEEPING = -1
if sys.argv.pop(1) == "recalled":
    del layering.link, pruning.Suppositions, emitting.Shared
main()
"""
GAME = """chapter("more")
bonus: int = 0
class Creature:
    skill: int = 0
def throw(who: Creature):
    return roll(DIE) + bonus + who.skill
"""


@pytest.fixture
def ask(tmp_path):
    (tmp_path / "game.rules").write_text(GAME)
    (tmp_path / "more.rules").write_text("DIE = d1\n")
    places = {name: str(tmp_path / "cache") for name in ("XDG_CACHE_HOME", "HOME")}

    def only_result(*words, how="afresh"):
        question = ["playtest", "game.rules:throw", *words, "--runs=9", "--json"]
        command = [sys.executable, "-c", ASKING, how, *question]
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | places, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)[0]["mean"]

    return only_result


def test_work_is_done_again_only_for_another_book_ruling_or_creature(ask, tmp_path):
    assert ask("creature") == ask("creature", how="recalled") == 1
    assert ask("creature (skill=10)") == 11
    assert ask("creature", "--set", "bonus=100") == 101
    (tmp_path / "more.rules").write_text("DIE = 2d1\n")
    assert ask("creature") == 2


def test_a_damaged_cache_is_passed_over(ask, tmp_path):
    ask("creature (skill=77)")
    kept = [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]
    assert {path.parent.name for path in kept} >= {"checked", "pruned", "emitted", "compiled"}
    for path in kept:
        path.write_bytes(path.read_bytes().replace(b"77", b"78").replace(b"K\x4d", b"K\x4e")[:-1] + b"!")
    assert ask("creature (skill=77)") == 78


def test_rules_with_one_body_are_not_taken_for_one_another(monkeypatch):
    """Programs from the cache share their bodies, and what was pruned from them."""
    monkeypatch.setattr(cache, "WORTH_KEEPING", -1)
    for names, margin in (("ours: int, theirs: int", 3), ("theirs: int, ours: int", -3)):
        Path("game.rules").write_text(f"def margin({names}):\n    return ours - theirs\n")
        load_rules(["game.rules"])
        loading._recalled.cache_clear()
        assert tenfoot.playtest("game.rules:margin", 5, 2, runs=2).mean == margin
