"""What the worked examples say is true.

test_manual.py shows that each page's tables are what Tenfoot prints. Here those tables are read back from the
pages, and held against icepool, hand arithmetic and the prose around them.
"""

import re
from collections import Counter
from functools import cache
from itertools import pairwise, product
from math import sqrt

import icepool
import pytest
from icepool import Die, d4, d6, d8, d20
from manual import ROOT, blocks, commands

EXAMPLES = ROOT / "examples"
PAGES = sorted(page for page in EXAMPLES.glob("*.md") if page.name != "README.md")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
BOOK = "as it stands"
TITLED = {
    "Grappling": "grappling",
    "The 1975 grapple": "odnd",
    "Simple-ish grappling": "choke",
    "Parting blows and weapon speed": "holmes",
    "A saving roll against spells": "spellsave",
    "A last gasp against spells": "lastgasp",
}


def shown_on(page):
    return [shown for block in blocks(page) if block.language == "console" for shown in commands(block)]


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def output(words):
    """What is shown under the one command that has these words in it."""
    (found,) = [shown for page in PAGES for line, shown in shown_on(page) if words in line]
    return found


def table(words):
    """That command's figures, by column and then by row. Whole-number labels become numbers."""
    columns = {}
    for paragraph in output(words).split("\n\n"):
        lines = [line for line in paragraph.splitlines() if re.search(r"\S  +\S|^   ", line)]
        first_row = next((n for n, line in enumerate(lines) if re.search(r"\d%|\d\.\d", line)), 0)
        headings = cells(lines[first_row - 1]) if first_row else {}
        for above in reversed(lines[: max(0, first_row - 1)]):
            headings |= {end: f"{words} {headings[end]}" for end, words in cells(above).items()}
        for line in lines[first_row:]:
            (_, name), *row = cells(line).items()
            for end, cell in row:
                if end in headings and (figure := re.fullmatch(r"[<>≈]?([\d.]+)%?", cell)):
                    columns.setdefault(label(headings[end]), {})[label(name)] = float(figure[1])
    return columns


def cells(line):
    """By where each ends, since a figure and its heading stand flush right."""
    return {found.end(): found[0] for found in re.finditer(r"\S+(?: \S+)*", line)}


def grid(words):
    return {(row, across): x for across, column in table(words).items() for row, x in column.items()}


def label(text):
    return int(text) if text.isdigit() else TITLED.get(text, text)


def percent(chance):
    """Equal to this chance as a table rounds it."""
    return pytest.approx(100 * float(chance), abs=0.0051)


def sampled(chance, runs):
    """Within four standard errors of this chance, or a few runs where it is all but certain."""
    return pytest.approx(100 * chance, abs=400 * (sqrt(chance * (1 - chance) / runs) + 1 / runs))


def clearly_falling(runs, *percents):
    """Each is below the last by more than the widest 95% interval of a difference."""
    return all(a - b > 196 * sqrt(0.5 / runs) for a, b in pairwise(percents))


def either_of_two(chance):
    return 100 - (100 - chance) ** 2 / 100


# Every page


@each_page
def test_each_chart_is_written_by_a_command_on_its_page(page):
    written = [name for line, _ in shown_on(page) for name in re.findall(r"--plot (\S+)", line)]
    assert written
    assert re.findall(r"!\[.+\]\((.+)\)", prose_of(page)) == written


def test_the_index_lists_every_page_and_no_chart_is_left_over():
    assert sorted(re.findall(r"\]\(([\w-]+\.md)\)", prose_of(EXAMPLES / "README.md"))) == [
        page.name for page in PAGES
    ]
    charts = {name for page in PAGES for name in re.findall(r"!\[.+\]\((.+)\)", prose_of(page))}
    assert {path.name for path in EXAMPLES.iterdir() if path.suffix != ".md"} == charts


@each_page
def test_each_percentage_in_the_prose_is_rounded_from_a_table(page):
    figures = [float(x) for _, shown in shown_on(page) for x in re.findall(r"([\d.]+)%", shown)]
    if page.stem == "fiend-and-dodge":
        figures += [either_of_two(table('luck=12..20..4)" 30')[BOOK][luck]) for luck in (12, 20)]
    said = [int(x) for x in re.findall(r"(\d+)%", prose_of(page))]
    assert said
    assert [x for x in said if not any(abs(x - figure) <= 0.5 for figure in figures)] == []


# Kobolds. A fighter has 4.5 hit points a level and AC 4, which a kobold or an orc hits on 15 or more.

FAILS_DEATH_SAVE = {1: 11 / 20, 4: 9 / 20, 7: 7 / 20}


def fighter_falls(level, foes, foe_hp, blow, strikes=1):
    """The chance of losing a B/X fight to the death against foes with AC 7, worked out round by round."""
    hits = (d20 >= (12 if level < 4 else 10)).if_else(d8, 0)

    @cache
    def volley(count):
        return list(odds_of((count * strikes) @ (d20 >= 15).if_else(blow, 0)))

    @cache
    def struck(hp, side):
        chances = Counter()
        for damage, p in volley(len(side)):
            chances[max(0, hp - damage), side] += p
        return chances.items()

    @cache
    def survivors(side):
        chances = Counter()
        for n, (damage, p) in product(range(len(side)), odds_of(hits)):
            left = (*side[:n], side[n] - damage, *side[n + 1 :])
            chances[tuple(sorted(x for x in left if x > 0))] += p / len(side)
        return chances

    def striking(hp, side):
        return [((hp, left), p) for left, p in survivors(side).items()] if hp > 0 else [((hp, side), 1)]

    @cache
    def falls(hp, side):
        if hp <= 0 or not side:
            return hp <= 0
        ends = [
            (end, p * q / 2)
            for first, second in ((struck, striking), (striking, struck))
            for middle, p in first(hp, side)
            for end, q in second(*middle)
        ]
        moving = [(end, p) for end, p in ends if end != (hp, side)]
        return sum(p * falls(*end) for end, p in moving) / sum(p for _, p in moving)

    return falls(9 * level // 2, (foe_hp,) * foes)


@cache
def odds_of(die):
    return [(outcome, float(die.probability(outcome))) for outcome in die.outcomes()]


def test_one_grapple_by_six_knives():
    found = table('grapple "6 kobolds (knife)"')
    assert [found[end][1] for end in ("missed", "pinned", "killed", "broke free")] == [
        percent(p) for p in (0.7**6, 0.148902, 0.344506, 0.388943)
    ]
    assert found["pinned"][4] + found["killed"][4] == percent(0.0071)


@pytest.mark.parametrize("level", [1, 4, 6])
def test_stabbing_kobolds_agree_with_a_fight_worked_out_by_hand(level):
    found = table("--plot kobolds")
    assert found[BOOK][level] == sampled(fighter_falls(level, 6, 2, d4), 4000)
    assert found["holmes"][level] == sampled(fighter_falls(level, 6, 2, d4, strikes=2), 4000)


def test_kobolds_do_worse_by_grappling_with_or_without_knives():
    found, bare = table("--plot kobolds"), table('"6 kobolds (grapples)"')["party falls"]
    assert all(clearly_falling(4000, found[BOOK][n], found["grappling"][n]) for n in range(2, 7))
    assert found["grappling"][4] < 3
    assert [bare[n] for n in range(1, 5)] == [sampled(found["grappling"][n] / 100, 2000) for n in range(1, 5)]


def test_it_takes_two_changes_to_make_a_swarm_a_threat():
    found = table("swarms.rules")
    plain, swarms = found[BOOK], found["Swarms"]
    assert clearly_falling(4000, swarms[5], 50, swarms[0], plain[5], plain[0])
    twelve = grid("12 kobolds")
    assert clearly_falling(4000, twelve[5, 12], twelve[0, 6], 50, twelve[0, 12])


def test_the_death_save_against_stabs_at_the_helpless():
    save, stabs = table("go_for_the_kill")["killed"], grid("(helpless)")
    for level, fails in FAILS_DEATH_SAVE.items():
        hp = 9 * level // 2
        assert save[level] == percent(fails + (1 - fails) * d4.probability(">=", hp))
        assert [stabs[n, level] for n in range(1, 7)] == [
            percent((n @ d4).probability(">=", hp)) for n in range(1, 7)
        ]
    assert stabs[1, 1] < save[1] < stabs[2, 1]
    assert save[4] > 2 * stabs[6, 4]


def test_only_holmes_makes_a_knife_better_than_a_sword():
    def knife_wins(strikes):
        def trade(knife_hp, sword_hp, knife_first, stabs, cut):
            if min(knife_hp, sword_hp) <= 0:
                return knife_hp, sword_hp
            if knife_first and stabs >= sword_hp:
                return knife_hp, 0
            return (0, sword_hp) if cut >= knife_hp else (knife_hp - cut, max(0, sword_hp - stabs))

        dice = icepool.coin(1, 2), strikes @ (d20 >= 15).if_else(d4, 0), (d20 >= 15).if_else(d8, 0)
        ends = Die([(4, 4)]).map(lambda *hp: icepool.map(trade, *hp, *dice), star=True, repeat="inf")
        return ends.marginals[1].probability(0)

    found = {name: column["party wins"] for name, column in table("damage=d4").items()}
    assert (found[BOOK], found["holmes"]) == (percent(knife_wins(1)), percent(knife_wins(2)))
    assert found[BOOK] < found["grappling"] < 50 < found["holmes"]


# The three grapples


def outrolls(ours, theirs):
    """The chance of being higher, with ties rolled again."""
    margin = ours - theirs
    return margin.probability(">", 0) / margin.probability("!=", 0)


@pytest.mark.parametrize(("book", "die"), [("grappling", d8), ("odnd", d6)])
def test_one_attempt_to_pin(book, die):
    def pins(orcs, level):
        holders = orcs @ (d20 >= 15)
        return sum(holders.probability(n) * outrolls(n @ die, level @ die) for n in range(1, orcs + 1))

    assert grid(f'{book}:grapple "1..5..2 orcs"') == {
        at: percent(pins(*at)) for at in product((1, 3, 5), (1, 2, 3, 4))
    }


def test_two_grapples_agree_and_a_choke_is_harder():
    priddy, gygax, adam = (grid(f'{book}:grapple "1..5..2') for book in ("grappling", "odnd", "choke"))
    assert all(abs(priddy[at] - gygax[at]) < 1 and adam[at] < gygax[at] for at in priddy)
    assert adam[1, 1] == percent(0.3 / 2**3)


def test_a_mob_does_better_with_blows_and_next_best_with_a_choke():
    by_level, by_number = table("--plot grapples"), table("2..8..2 orcs")
    for book in ("grappling", "odnd", "choke"):
        assert all(clearly_falling(2000, by_level[BOOK][n], by_level[book][n]) for n in range(2, 8))
        assert all(clearly_falling(2000, by_number[BOOK][n], by_number[book][n]) for n in (2, 4, 6))
    for orcs in (6, 8):
        assert clearly_falling(2000, *(by_number[book][orcs] for book in ("choke", "grappling", "odnd")))


def test_fighters_against_wizards():
    levels = list(product((1, 4, 7), repeat=2))
    assert grid("grappling:contest") == {(f, m): percent((f @ d8 > m @ d4).mean()) for f, m in levels}
    assert grid("odnd:contest") == {(f, m): percent((f @ d6 > m @ d6).mean()) for f, m in levels}
    assert grid("choke:hold") == {
        (f, m): percent(outrolls(f @ d8, m @ d4) ** (3 + (m - 1) // 3)) for f, m in levels
    }


# Maze Rats and Into the Odd


def test_danger_rolls_as_scores():
    chances = [1 / 6, 5 / 18, 5 / 12, 77 / 216, 113 / 216, 49 / 72, 7 / 12, 13 / 18, 5 / 6]
    assert list(table("3d6kh2")["Chance"].values()) == [percent(p) for p in chances]
    assert re.findall(r"%  +(?:\d+ or )?(\d+)\*", output("3d6kh2"))[:6] == ["3", "6", "8", "7", "10", "14"]
    beginner = [table(words)["yes"][1] for words in ("open locks", '" spells', '" death')]
    assert beginner == [5 * score for score in (3, 5, 9)]


def test_low_strength_leaves_no_room_for_critical_damage():
    def dies(hp, strength):
        def after(damage):
            left = strength - max(0, damage - hp)
            if left <= 0:
                return 1
            return dies(max(0, hp - damage), left) * (1 if left == strength else left / 20)

        return sum(map(after, range(1, 7))) / 6

    assert table("beat_down")["killed"] == {score: percent(dies(3, score)) for score in range(3, 15)}
    duel = table("odd:duel")["first wins"]
    assert duel[3] == percent(0.544410)
    assert duel[3] < duel[10]


# Wonders


def test_a_wonder_lasts_half_its_sides_at_each_size():
    sizes = [4, 6, 8, 10, 12]
    means = {sides: sum(size / 2 for size in sizes if size <= sides) for sides in sizes}
    assert table("--plot wonders")["mean"] == means
    assert f"Mean {means[12] + 20 / 2:g}," in output("uses 20")
    assert "5th 14," in output("uses 20")
    assert table("last_use_works")["last use works: no"] == {sides: means[sides] - 1 for sides in (4, 6, 8)}


@pytest.mark.parametrize(("words", "steps_down"), [('"2 wonders"', 1 / 2), ("(sides=6)", 1 / 3)])
def test_two_wonders_and_one_upgrade(words, steps_down):
    def exactly(uses):
        return sum((1 - steps_down) ** (n - 1) * steps_down / 2 ** (uses - n) for n in range(1, uses))

    rows = re.findall(r"(?m)^ +(\d+) +\S+% +>?([\d.]+)%", output(words))
    assert {int(uses): float(at_least) for uses, at_least in rows} == {
        uses: percent(1 - sum(map(exactly, range(uses)))) for uses in range(2, 8)
    }


# Tunnels & Trolls


@cache
def saving_dice(depth=12):
    """2d6, where doubles add and roll over."""
    again = saving_dice(depth - 1) if depth else 0
    return icepool.map(lambda a, b: a + b + again if a == b else a + b, d6, d6)


def reaches(needed):
    return float(saving_dice().probability(">=", max(5, needed)))


def kills(intelligence=15, level=1, luck=12):
    """Against CON 12: by the book, with the saving roll, and with the last gasp."""
    if intelligence < 12:
        return [0, 0, 0]
    needed = 15 + 5 * level - luck
    return [1, 1 - reaches(needed + intelligence - 11), 1 - reaches(needed + 1)]


@pytest.mark.parametrize(
    ("words", "swept"), [("--plot fiend", "intelligence"), ("level=1..4", "level"), ("luck=12..21", "luck")]
)
def test_take_that_you_fiend(words, swept):
    found = table(words)
    assert len(found[BOOK]) >= 4
    for value in found[BOOK]:
        shown = [found[name][value] for name in (BOOK, "spellsave", "lastgasp")]
        assert shown == [percent(p) for p in kills(**{swept: value})]
        assert shown == sorted(shown, reverse=True)


def margins(dex, level):
    needed = 15 + 5 * level - dex
    return [(roll - needed, p) for roll, p in odds_of(saving_dice()) if max(5, needed) <= roll < 80]


def hits(dex=15, feet=30, luck=12):
    """With the dodge, and without it."""
    made = margins(dex, level={30: 1, 100: 2}[feet])
    return sum(p * (1 - reaches(20 - luck + margin)) for margin, p in made), sum(p for _, p in made)


@pytest.mark.parametrize(
    ("words", "swept"), [("--plot dodge", "dex"), ("30..100", "feet"), ("luck=12..20..4", "luck")]
)
def test_the_dodge(words, swept):
    found = table(words)
    assert len(found[BOOK]) >= 2
    for value in found[BOOK]:
        assert [found[BOOK][value], found["dodges: no"][value]] == [
            percent(p) for p in hits(**{swept: value})
        ]


def test_the_dodge_stops_about_a_quarter_of_ordinary_hits():
    for dodged, plain in (hits(dex=12), hits(dex=15), hits(feet=100)):
        assert 0.2 < 1 - dodged / plain < 0.3


@pytest.mark.parametrize("luck", [12, 20])
def test_a_pair_of_archers(luck):
    made, (alone, succeeds) = margins(15, level=1), hits(luck=luck)
    both = sum(p * q * (1 - reaches(25 - luck + m + n)) for (m, p), (n, q) in product(made, made))
    assert table("archery:volley")["hit"][luck] == percent(both + 2 * (1 - succeeds) * alone)


# The trapdoor and the doorway


def test_a_lone_mage_must_keep_pace_with_the_trapdoor():
    found = table("trapdoors=1..2")
    sure = found["save spares minions: no"]
    zombies, casts = (table(words)["party falls"] for words in ("0..3 zombies", "casts="))
    assert max(sure[1], zombies[0], casts[20]) < 0.5
    assert min(sure[2], found[BOOK][1], zombies[2], casts[4], casts[8]) > 97
    assert clearly_falling(2000, zombies[1], casts[16], 50)


def test_guards_make_two_trapdoors_a_fair_fight():
    falls = table("2 fighter 3")["party falls"]
    assert clearly_falling(2000, falls[0], falls[3], 50, falls[2], 5, falls[1])


def test_a_doorway_doubles_the_horde_and_standing_around_it_triples_it():
    found = table("--plot doorway")

    def even_fight(name, fewer):
        below, above = found[name][fewer], found[name][fewer + 5]
        assert clearly_falling(1000, above, 50, below)
        return fewer + 5 * (50 - below) / (above - below)

    in_the_open = even_fight("frontage: 0", 10)
    assert round(even_fight(BOOK, 25) / in_the_open) == 2
    assert round(even_fight("party frontage: 4", 40) / in_the_open) == 3


# Whole trips, careers and days


def test_spells_at_will_halve_the_risk_where_a_cantrip_barely_moves_it():
    found = table("--try cantrip.rules")
    book, cantrip, at_will = (found[name]["nobody returns"] for name in (BOOK, "A cantrip", "Spells at will"))
    assert 0.8 < cantrip / book < 1 and at_will / book == pytest.approx(0.5, abs=0.05)
    assert (
        found["Spells at will"]["deaths"] > 1
        and found["Spells at will"]["rooms"] < 1.1 * found[BOOK]["rooms"]
    )
    deeper = table("--plot at-will")
    gains = [deeper["Spells at will"][level] - deeper[BOOK][level] for level in (1, 2, 3)]
    assert gains == sorted(gains)


def test_shields_do_most_for_a_career():
    [book, shields], [_, dismember], [_, grapple] = (
        map(float, pair)
        for pair in re.findall(r"second level +([\d.]+) +([\d.]+)", output("--plot second-level"))
    )
    assert shields / book == pytest.approx(5 / 3, abs=0.1)
    assert book < min(dismember, grapple) and max(dismember, grapple) < shields - 0.05


def test_a_day_adds_up_the_risk_and_wears_out_a_wonder():
    machine, bailiffs = (
        table(f'"{foes}" encounters')["party falls"] for foes in ("killing machine", "2 paradox bailiffs")
    )
    assert (
        machine[1] < 10 and 50 < machine[3] < 65 and all(abs(machine[n] - bailiffs[n]) < 4 for n in machine)
    )
    working = grid("--plot adventure")
    assert max(working[4, 1], working[6, 3]) < 0.5 < working[8, 3]
