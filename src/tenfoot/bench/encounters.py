"""How many of each monster a party can meet, for a given chance of defeat.

More of a monster are taken to be no less dangerous, so each is found by doubling and then halving.
"""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from tenfoot.bench.aims import amount_of
from tenfoot.bench.arena import RUNS, Arena, numbered, why_it_cannot_fight
from tenfoot.bench.ranking import foes_in, shares_in_play
from tenfoot.casting.in_force import Rulings
from tenfoot.casting.monsters import Monster
from tenfoot.casting.plurals import singulars
from tenfoot.casting.question import USUAL_BOOK
from tenfoot.casting.rulings import settle_rulings
from tenfoot.casting.stacking import checked_stack
from tenfoot.chances.measures import Estimate, Measure, sampled_chance
from tenfoot.chances.odds import NEVER_ENDS, STILL_GOING, Progress
from tenfoot.chances.playtesting import Playtest
from tenfoot.errors import Fault, TenfootError, unknown
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource
from tenfoot.program.values import Record
from tenfoot.seeds import settle_seed

MOST_MONSTERS, LARGEST_PARTY = 200, 100
_GLANCE = 200
_DOUBT = 1.6
"""In 95% margins: a glance decides only what is plain."""


class Meeting(NamedTuple):
    monsters: int
    defeat: Estimate
    deaths: float
    lost: float
    """The party's dead, and those who are alive but lost, on average."""
    runs: int


@frozen
class Encounter:
    name: str
    within: Meeting | None = None
    beyond: Meeting | None = None
    """The most that stay within the danger, and one more. Either may be off the end of the search,
    which also ends where fights become too long to finish."""
    not_modelled: tuple[str, ...] = ()
    unrated: str = ""


@frozen
class Encounters:
    party: str
    danger: Fraction
    game: str
    encounters: tuple[Encounter, ...]
    """Those of which the fewest will do come first."""
    defeats: tuple[str, ...]
    runs: int
    seed: int
    rulings: Rulings
    decisions: tuple[str, ...]
    house_rules: Mapping[str, Fraction]
    faults: tuple[Fault, ...]
    losses: tuple[str, ...]


def encounters(
    party: str,
    danger: str,
    file: Path | None = None,
    only: str = "",
    book: BookSource | None = None,
    books: Sequence[BookSource] = (),
    rulings: Mapping[str, str] | None = None,
    ac: Literal["ascending", "descending"] | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Encounters:
    """Of a file's monsters, or else the stock foes. `only` holds words of their names, between commas."""
    wanted = amount_of(danger.strip(), Measure("chance", "danger"))
    book, foes, faults = foes_in(file, book, books, ac)
    stack, top = [book or USUAL_BOOK, *books], load_rules([book or USUAL_BOOK]).books[-1]
    program = load_rules(stack)
    arena = Arena(program, settle_rulings(program, rulings or {}), top.name, None, settle_seed(seed))
    losses = checked_stack(stack, arena.rulings, arena.rule.name)
    if not 1 <= len(members := arena.muster(party)) <= LARGEST_PARTY:
        raise TenfootError(f'A party has from 1 to {LARGEST_PARTY} members, as in "3 fighter 2, cleric 2".')
    found = arena.each_of(
        _chosen(foes, only), partial(_search, arena, members, wanted), progress, lambda foe: members
    )
    fought = [odds for _, fights in found for odds in fights]
    outcomes = dict.fromkeys(outcome for odds in fought for outcome in odds.weights)
    return Encounters(
        party.strip(),
        wanted,
        top.short_title,
        tuple(sorted((each for each, _ in found), key=_fewest_first)),
        tuple(str(outcome) for outcome in outcomes if not arena.score(outcome)),
        sum(odds.total for odds in fought),
        arena.seed,
        Rulings.steady_in([odds.rulings for odds in fought]),
        tuple(dict.fromkeys(decision for odds in fought for decision in odds.decisions)),
        shares_in_play(fought),
        faults,
        tuple(losses),
    )


def _chosen(foes: Sequence[Monster], only: str) -> Sequence[Monster]:
    chosen: dict[int, Monster] = {}
    for part in filter(None, (each.strip().casefold() for each in only.split(","))):
        spellings = "|".join(map(re.escape, (part, *singulars(part))))
        named = {
            at: foe for at, foe in enumerate(foes) if re.search(rf"\b({spellings})\b", foe.block.name, re.I)
        }
        if not named:
            raise unknown(
                f'No monster here has the word "{part[:80]}" in its name.',
                part,
                [foe.block.name for foe in foes],
            )
        chosen |= named
    return [*chosen.values()] or foes


def _fewest_first(each: Encounter) -> tuple[bool, int, Fraction, str]:
    beyond = each.beyond
    return (
        bool(each.unrated),
        beyond.monsters if beyond else MOST_MONSTERS + 1,
        -beyond.defeat.value if beyond else Fraction(0),
        each.name,
    )


def _search(
    arena: Arena, party: Sequence[Record], danger: Fraction, monster: Monster, foe: Record
) -> tuple[Encounter, list[Playtest]]:
    name, fights = monster.block.name, dict[int, Playtest]()
    if why := why_it_cannot_fight(monster):
        return Encounter(name, unrated=why), []
    in_full: set[int] = set()
    members = [str(each) for each in numbered(party)]

    def meeting(count: int, is_final: bool = False) -> Meeting:
        if count not in fights or (is_final and count not in in_full):
            fights[count] = arena.fight(party, foe, count, RUNS if is_final else _GLANCE, stream=0)
            in_full.update([count] * is_final)
        found = fights[count]
        defeat = sampled_chance(
            sum(n for end, n in found.weights.items() if not arena.score(end)), found.total
        )
        if not is_final and abs(defeat.value - danger) < _DOUBT * defeat.margin:
            return meeting(count, is_final=True)
        deaths, lost = (sum(fate.get(name, 0) for name in members) for fate in (found.deaths, found.lost))
        return Meeting(count, defeat, deaths / found.total, lost / found.total, found.total)

    within, beyond = 0, MOST_MONSTERS + 1
    while beyond - within > 1:
        count = min(max(1, 2 * within), MOST_MONSTERS) if beyond > MOST_MONSTERS else (within + beyond) // 2
        is_within = meeting(count).defeat.value <= danger
        if fights[count].chance(NEVER_ENDS) + fights[count].chance(STILL_GOING) > danger / 10:
            if within and is_within and beyond > MOST_MONSTERS:
                cut_short = Encounter(name, meeting(within, is_final=True), None, monster.left_out)
            else:
                cut_short = Encounter(name, unrated="some fights with it are too long to finish")
            return cut_short, [*fights.values()]
        within, beyond = (count, beyond) if is_within else (within, count)
    most, more = (
        meeting(count, is_final=True) if 1 <= count <= MOST_MONSTERS else None for count in (within, beyond)
    )
    return Encounter(name, most, more, monster.left_out), [*fights.values()]
