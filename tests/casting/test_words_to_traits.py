"""A stat block's riders and notes become traits, by the words that each trait declares."""

import json

import pytest

from tenfoot.bestiary.reading import read_bestiary
from tenfoot.casting.abilities import understand
from tenfoot.language.loading import load_rules
from tenfoot.program.values import spell


def understood(text):
    [block] = read_bestiary(f"Newt: AC 7 [12], HD 2, {text}".encode(), "newt.md").blocks
    return understand(load_rules(["bx"]), block)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("Att 2 × claw (1d3 + paralysis), 1 × bite (1d6)", "paralysis=yes paralysis_blows=1/2"),
        ("Att bite (1d8) or breath", "breath=yes"),
        ("Att bite (1d8) or breath (3d6)", "breath=yes breath_damage=3d6"),
        ("1d6; Special: regenerates 3 hp per round", "regeneration=yes regains=3"),
        ("1d6; heals 2hp/round", "regeneration=yes regains=2"),
        ("1d6; only harmed by magic", "warded=yes harmed_by=magic"),
        ("1d6; Special: Only HARMED by silver or fire", "warded=yes harmed_by=silver/fire"),
        ("1d6; immune to sleep, charm and cold", "immune=yes immune_to=sleep/charm/cold"),
        ("1d6; surprises on 1-4", "stealthy=yes surprises_on=4"),
        ("Att touch (1d6 + drains 2 levels)", "energy_drain=yes levels_drained=2 energy_drain_blows=1"),
        ("#AT 2 claws, 1 bite + hug; Dam 1d4 claw, 1d6 bite, 2d6 hug", "hug=yes hug_damage=2d6"),
        ("1d6; Special: hug (if both claws hit, additional 1d8 damage)", "hug=yes hug_damage=1d8"),
        ("Att 2 × tusk (2d4) or trample (4d8)", "tramples=yes trample_damage=4d8"),
        ("1d6\n- **Poison immunity:** Unharmed by any poison.", "immune=yes immune_to=poison"),
        ("1d6\n- **Hates blink dogs:** Always attacks them.\n- **Infravision:** 90'.", ""),
    ],
)
def test_words_become_traits(text, fields):
    found = understood(text)
    assert {f"{name}={spell(value)}" for name, value in found.fields.items()} == set(fields.split())
    assert found.left_out == found.unknown_attacks == []


@pytest.mark.parametrize(
    "words", ["not immune to fire", "slows victims", "immune to psionics", "sings badly"]
)
def test_words_that_only_resemble_a_trait_are_left_out(words):
    found = understood(f"1d6; {words}")
    assert (found.fields, found.left_out) == ({}, [words])


@pytest.fixture
def witch(tmp_path):
    (tmp_path / "witch.txt").write_text(
        "Witch: AC 7 [12], HD 2, Att 1 × touch (newtification), ML 12; cackles"
    )


def test_an_attack_that_no_book_understands_gets_no_figure(cli, witch):
    refused = cli('odds bx:fight "fighter 1" witch --monsters witch.txt')
    assert (refused.exit_code, refused.stdout) == (2, "")
    said = " ".join(refused.stderr.split())
    assert '@trait("newtification")' in said and "(no newtification)" in said
    [rating] = json.loads(cli("rank witch.txt --json").stdout)
    assert (rating["worth"], rating["runs"], "newtification" in rating["unrated"]) == (None, 0, True)


def test_it_can_be_left_out_on_purpose_and_the_rest_is_named_beside_the_headline(cli, witch):
    lines = cli(
        'odds bx:fight "fighter 1" "witch (no newtification)" --monsters witch.txt'
    ).stdout.splitlines()
    assert lines[1] == "Not modelled for Witch: cackles."


def test_a_users_book_gives_it_a_trait(cli, witch, tmp_path):
    (tmp_path / "newts.rules").write_text(
        'builds_on("bx")\ncolour("cackles")\n@trait("newtification")\nclass newts:\n'
        "    def after_hit(self, target, blow):\n        target.helpless = True\n"
    )
    [odds] = json.loads(
        cli(
            'odds bx:fight "fighter 1 (damage=0)" witch --monsters witch.txt --with newts.rules --json'
        ).stdout
    )
    assert "Not modelled" not in json.dumps(odds)
    assert [(each["outcome"], each["p"]) for each in odds["outcomes"]] == [("party falls", 1)]


def test_a_stat_that_cannot_be_read_must_be_given(cli, tmp_path):
    (path := tmp_path / "imp.txt").write_text("imp HD 1 AC ? 1d4")
    assert "(ac=...)" in cli(f'odds bx:attack "fighter 1" imp --monsters {path}').stderr
    assert cli(f'odds bx:attack "fighter 1" "imp (ac=9)" --monsters {path}').exit_code == 0


def test_rank_arms_the_yardstick_and_says_what_it_cannot_rate(cli, tmp_path):
    (path := tmp_path / "two.txt").write_text(
        "Shade: AC 7 [12], HD 2, Att touch (1d6), ML 12; only harmed by silver\n"
        "Puff: AC 7 [12], HD 2, Att none, ML 12"
    )
    shade, puff = json.loads(cli(f"rank {path} --json --seed 1").stdout)
    assert (shade["armed_with"], 0.5 < shade["worth"] < 3) == ("silver", True)
    assert (puff["unrated"], puff["runs"]) == ("it cannot harm the yardstick", 0)
