"""Comparisons: their figures, their verdicts and their formats."""

import csv
import pickle
import threading
from fractions import Fraction
from pathlib import Path

import pytest

import tenfoot
from tenfoot import threads
from tenfoot.chances import solving

pytestmark = pytest.mark.usefixtures("small_games")


@pytest.fixture
def never_exact(monkeypatch):
    monkeypatch.setattr(solving, "exact_odds", lambda *given: None)


def test_a_comparison_is_a_sequence_of_odds():
    found = pickle.loads(pickle.dumps(tenfoot.compare("coin.rules:toss", tries=["needed=2", "edge.rules"])))
    assert [odds.chance("won") for odds in found] == [Fraction(1, 2), Fraction(5, 6), Fraction(3, 4)]
    assert found.names == ("as it stands", "needed=2", "edge.rules")
    assert found.change(1, "won").value == Fraction(1, 3)


def test_json_has_a_change_for_outcomes_that_only_one_side_has(figures):
    first, second = figures("compare coin.rules:toss --try edge.rules")
    assert all("change" not in outcome for outcome in first["outcomes"])
    found = {each["outcome"]: (each["fraction"], each["change"]) for each in second["outcomes"]}
    assert found == {"won": ("3/4", 0.25), "lost": ("0", -0.5), "edge": ("1/4", 0.25)}


def test_a_range_of_rulings_is_tried_one_by_one(figures, said):
    changes = [
        each["outcomes"][0].get("change") for each in figures("compare coin.rules:toss --try needed=2..5")
    ]
    assert changes == pytest.approx([None, 1 / 3, 1 / 6, 0, -1 / 6])
    assert "2 50.00% 83.33% +33.33" in said("compare coin.rules:toss --try needed=2..5")


@pytest.mark.parametrize(
    ("line", "sentence"),
    [
        ("coin.rules:toss --try needed=2", 'Setting needed to 2 raises "won" from 50.00% to 83.33%.'),
        ("coin.rules:toss --try needed=2 --outcome lost", 'needed to 2 lowers "lost" from 50.00% to 16.67%.'),
        ("coin.rules:other --try unused=-2", "Setting unused to -2 lowers the mean from 3.5 to 1.5."),
        ("coin.rules:toss --try edge.rules", "In a short playtest it came into play in"),
        ("coin.rules:toss --try needed=4", "changes nothing: that is the ruling already"),
        ("coin.rules:toss --try unused=3", "changes nothing: this question never meets that ruling"),
        ("coin.rules:toss 9 --try needed=1", "changes nothing: the odds are exactly the same"),
        ("coin.rules:toss --with edge.rules --try edge.rules", "it is in force already"),
        ("bx:attack orc orc --try shields --try worth_a_shield=2", "Its book must be added with --with"),
    ],
)
def test_the_verdict(said, line, sentence):
    assert sentence in said(f"compare {line}")


def test_a_sampled_change_has_an_interval(figures, never_exact):
    first, second = figures("compare coin.rules:until_six --try needed=10 --seed 1 --runs 20000")
    yes = second["outcomes"][0]
    assert yes["change_low"] < 0.3 < yes["change_high"]
    # 1.96 * sqrt((0.2 * 0.8 + 0.5 * 0.5) / 20000), either way
    assert yes["change_high"] - yes["change_low"] == pytest.approx(2 * 0.00887, rel=0.02)
    assert first["seed"] == second["seed"] == 1
    assert (
        second["tally_changes"]["rounds"]["change_low"] < 0 < second["tally_changes"]["rounds"]["change_high"]
    )


def test_noise_is_called_noise(said, never_exact):
    text = said("compare coin.rules:toss 9 --try needed=1 --seed 1 --runs 1000")
    assert "no effect on the outcome that can be told from noise" in text and "try --runs 10000" in text


def test_what_the_variants_share_is_said_once(said):
    text = said(
        'compare bx:fight "fighter 4" "5 kobolds (knife, grapples), nixie (knife, grapples)" '
        "--try grappling --runs 2000 --seed 1"
    )
    assert "as it stands Grappling change" in text
    assert '"Grappling" lowers "party falls"' in text
    assert [text.count(words) for words in ("morale=yes", "seed 1", "Not modelled", "came into play")] == [
        1
    ] * 4


def test_csv_and_chart(cli):
    done = cli("compare coin.rules:until_six --try needed=10 --csv --plot chart.png")
    rows = {(row["variant"], row["name"]): row for row in csv.DictReader(done.stdout.splitlines())}
    assert float(rows["needed=10", "true"]["change"]) == pytest.approx(0.3)
    assert float(rows["as it stands", "rounds"]["value"]) == 6
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("coin.rules:toss", "Name something to try"),
        ("coin.rules:toss --try neded=3", 'Did you mean "needed"?'),
        ("bx:attack orc orc --try hp=3", 'no ruling called "hp"'),
        ("coin.rules:toss --try needed=1..99", "the limit is 50"),
        ("coin.rules:toss --try needed=3 --plot chart.doc", ".svg, .png or .pdf"),
    ],
)
def test_refusals(said, line, cause):
    assert cause in said(f"compare {line}", status=2)


def test_an_impossible_outcome_of_a_bounded_answer_is_about_0(cli, tmp_path):
    (tmp_path / "luck.rules").write_text(
        "needed: int = 4\ndef luck():\n    total = roll(dice('d6!'))\n"
        "    return 'made' if total >= needed else 'missed'\n"
    )
    text = cli("compare luck:luck --try needed=1").stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["made", "50.00%", "≈100%", "+50"] in rows
    assert ["missed", "50.00%", "≈0%", "-50"] in rows
    assert "Bounded" in text


def test_an_outcome_that_lies_in_the_cut_tail_is_never_0(cli, tmp_path):
    rule = 'needed: int = 7\ndef feat():\n    return "made" if roll("d6!") >= needed else "missed"\n'
    (tmp_path / "far.rules").write_text(rule)
    words = cli("compare far:feat --try needed=500").output.split()
    assert "≈0%" in words and "0%" not in words and "100%" not in words


FIGHT = 'compare bx:fight "fighter 2" "3 goblins" --try shields --try morale=no --runs 2000 --seed 5'


@pytest.fixture
def on_cores(monkeypatch):
    return lambda count: monkeypatch.setattr(threads, "cores", lambda: count)


def test_compiling_ahead_changes_no_figure(figures, on_cores):
    on_cores(2)
    ahead = figures(FIGHT)
    on_cores(1)
    assert figures(FIGHT) == ahead


def test_a_comparison_is_made_where_no_thread_will_start(figures, on_cores, monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    on_cores(2)
    expected = figures(FIGHT)
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert figures(FIGHT) == expected


def test_a_variant_that_fails_is_reported_though_it_was_compiled_ahead(on_cores, never_exact):
    on_cores(2)
    Path("split.rules").write_text("ways: int = 2\ndef share():\n    return roll(d6) // ways\n")
    with pytest.raises(tenfoot.TenfootError, match="zero"):
        tenfoot.compare("split.rules:share", tries=["ways=0"], runs=100)
