"""Whatever follows from a typed field follows it, and one fight does not leak into the next."""

import pytest
from at_the_table import played, solved

import tenfoot
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question
from tenfoot.language.loading import load_rules
from tenfoot.program.values import spell


def fields(book, creature, *names):
    record = pose(Question(book, "fight", (creature, creature))).cast.records[0]
    return " ".join(spell(record.fields[name]) for name in names)


@pytest.mark.parametrize(
    ("book", "creature", "names", "values"),
    [
        ("bx", "troll (damage=d4)", "attacks", "1d4/1d4/1d4"),
        ("bx", "troll (damage=d6)", "attacks", "1d6/1d6/1d6"),
        ("bx", "fighter 1 (no shield)", "ac", "5"),
        ("bx", "thief 1 (shield)", "ac", "6"),
        ("bx", "fighter 1 (no shield, ac=2)", "ac", "2"),
        ("bx", "fighter 1 (level=9)", "hit_dice hp thac0 save_death", "9d8 40 14 8"),
        ("bx", "fighter 1 (hit_dice=9d8)", "level hp thac0 save_death", "9 40 14 8"),
        ("bx", "dwarf 1 (level=12)", "hit_dice thac0 save_death", "9d8+9 12 2"),
        ("bx", "magic-user 1 (level=3)", "spells", "sleep/magic missile/web"),
        ("bx", "orc (hit_dice=9d8)", "hp thac0 save_death", "40 12 8"),
        ("bx", "orc (max_hp=30)", "hp", "30"),
        ("bx", "hydra (con=18)", "hp", "55"),
        ("bx", "magic-user 5 (spell_damage=5d6)", "casts spells", "1 none"),
        ("bx", "elf 1 (missile=d8)", "shoots", "yes"),
        ("bx", "orc (regains=2)", "regeneration", "yes"),
        ("bx", "orc (regenerates 3 hp per round)", "regeneration regains", "yes 3"),
        ("bx", "medusa (no petrification)", "petrifying_gaze poison", "no yes"),
        ("tnt", "orc (weapon=10d6, con=200)", "weapon con monster_rating", "10d6 200 0"),
        ("mazerats", "adventurer 1 (no shield)", "armour", "7"),
    ],
)
def test_what_follows_from_a_field_follows_it(book, creature, names, values):
    assert fields(book, creature, *names.split()) == values


def test_typed_hit_points_are_not_rolled():
    told = played("bx:begin_fight", "fighter 1", "orc (hp=100)", dice=[3], roll_hp=True)
    assert told.changed == {"fighter 1.hp": 3, "fighter 1.max_hp": 3}


def other_value(setting, value):
    if setting.type.kind == "bool":
        return "no" if value else "yes"
    if setting.type.kind == "list":
        choices = setting.type.item.choices
        return choices[-1] if choices else "3" if setting.type.item.kind == "int" else "3d12"
    if setting.type.choices:
        return next(choice for choice in setting.type.choices if choice != value)
    return "3d12" if setting.type.kind == "dice" else str((value or 0) + 3)


@pytest.mark.parametrize("book", ["bx", "tnt", "odd", "mazerats", "rockets", "timerats"])
def test_every_field_changes_the_program_or_says_that_it_cannot(book):
    program = load_rules([book])
    stock = program.game.yardstick
    plain = pose(Question(book, "fight", (stock, stock)))
    before = plain.cast.records[0].fields
    for name, setting in program.classes[program.creature_class].items():
        if (
            name.startswith("_")
            or setting.type.has_records
            or (setting.type.kind == "text" and not setting.type.choices)
        ):
            continue
        typed = pose(
            Question(book, "fight", (f"{stock} ({name}={other_value(setting, before[name])})", stock))
        )
        after = typed.cast.records[0].fields
        is_read = any(
            before[field.name] != after[field.name]
            for field in typed.pruned.meets.fields
            if field.name in after
        )
        assert is_read != any(f'"{name}" changes nothing' in note for note in typed.remarks), name


def test_a_field_that_cannot_matter_is_named_beside_the_headline(cli):
    lines = cli('odds bx:fight "fighter 1 (move=30)" orc').stdout.splitlines()
    assert lines[1].startswith('"move" changes nothing in this question')


TWICE = """builds_on("{}")
def twice(party: list[Creature], first: list[Creature], second: list[Creature]):
    fight(party, first)
    return fight(party, second)
"""


def test_a_rout_does_not_skip_the_second_fight(tmp_path):
    (book := tmp_path / "twice.rules").write_text(TWICE.format("bx"))
    found = tenfoot.playtest(
        f"{book}:twice", "4 fighter 1", "6 kobolds", "troll (no regeneration)", runs=20_000, seed=1
    )
    assert float(found.chance("party falls")) == pytest.approx(0.97, abs=0.02)
    assert found.tallies["party deaths"] <= 4


@pytest.mark.parametrize(
    ("game", "hero"), [("odd", "explorer"), ("mazerats", "adventurer 1"), ("tnt", "warrior")]
)
def test_no_game_counts_its_dead_twice_or_carries_a_rout_over(tmp_path, game, hero):
    (book := tmp_path / "twice.rules").write_text(TWICE.format(game))
    found = tenfoot.playtest(f"{book}:twice", f"4 {hero}", f"2 {hero}", f"40 {hero}", runs=2000, seed=1)
    assert found.chance("party falls") > 0.95
    assert max(found.spreads["party deaths"]) <= 4


def test_old_wounds_are_not_counted_as_lost():
    assert solved("bx:fight", "fighter 2 (hp=2, max_hp=9)", "orc").tallies["party hp lost"] < 2


def test_a_back_stab_with_the_flat_does_not_kill():
    told = played("subdual:backstab", "thief 1 (subdues)", "orc", dice=[19, 8])
    assert (told.outcome, told.changed["orc.helpless"]) == ("hit", True)


def test_a_critical_hit_explodes_in_either_order():
    for books in (("crits", "exploding"), ("exploding", "crits")):
        told = played("bx:attack", "fighter 1", "ogre (hp=40)", dice=[20, 8, 3], books=books)
        assert told.changed == {"ogre.hp": 40 - 2 * (8 + 3)}
