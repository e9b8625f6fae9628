"""Rates one monster, by fighting it with more and fewer yardsticks."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

from tenfoot.bench.ladder import LADDER, LARGEST_SIDE, bracket, even_fight, sides_at
from tenfoot.bestiary.blocks import StatBlock
from tenfoot.casting.kinds import Kinds
from tenfoot.casting.monsters import Monster
from tenfoot.casting.posing import Posed
from tenfoot.casting.ranges import ranges_in
from tenfoot.casting.roles import blank_record, worked_out
from tenfoot.casting.roster import Roster, stock_blocks
from tenfoot.chances.measures import Estimate, sampled_chance
from tenfoot.chances.odds import NEVER_ENDS, STILL_GOING, Odds, Outcome, Progress
from tenfoot.chances.playtesting import Playtest, playtest, stream_seed
from tenfoot.errors import TenfootError, listed
from tenfoot.frozen import frozen
from tenfoot.program.rulebook import Program
from tenfoot.program.values import Cast, Record, Value, spell
from tenfoot.remedies import GiveYardstick
from tenfoot.threads import cores, in_order

RUNS = 2500
_SHARING_A_PROGRAM = 14
_A_MOB = -9
"""The rung at which ten monsters meet one yardstick."""

_STEPS = 30_000_000
_DECLARE_OUTCOMES = (
    'Say in the book whose each outcome is: roles(wins=["..."], losses=["..."], draws=["..."]).'
)

_T = TypeVar("_T")


class Bout(NamedTuple):
    yardsticks: int
    monsters: int
    won: float
    """The yardsticks' sampled chance."""


class _StalemateError(Exception):
    """Most fights never end. They are the slowest kind, and a search of them would learn nothing."""


@frozen
class Rating:
    name: str
    worth: float
    """How many yardsticks make an even fight with one of these. At 0.5, one yardstick is a match for two."""
    low: float
    high: float
    """The 95% interval. It is open past either end of the ladder, and at both ends in a stalemate."""
    runs: int
    nearest: tuple[Bout, ...]
    """The fights on either side of even."""
    not_modelled: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    armed_with: str = ""
    """What the yardsticks were given, as it is typed, because nothing less harms this monster."""
    unrated: str = ""
    """Why it has no rating, if that was plain without a search."""


def why_it_cannot_fight(monster: Monster) -> str:
    if monster.unknown_attacks:
        return f'no book understands "{monster.unknown_attacks[0]}"'
    return f"its {listed(monster.block.unread)} could not be read" if monster.block.unread else ""


def numbered(side: Sequence[Record], first: int = 1) -> tuple[Record, ...]:
    return tuple(replace(each, number=number) for number, each in enumerate(side, first))


@dataclass
class Arena:
    program: Program
    rulings: Mapping[str, Value]
    book: str
    chosen_yardstick: str | None
    seed: int
    yardstick: str = field(init=False)
    _company: dict[Record, tuple[Record, ...]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        fight = self.program.in_force.get(self.program.game.fight)
        sides = fight.parameters[:2] if fight else ()
        are_sides = [p.type.kind == "list" and p.type.has_records for p in sides] == [True, True]
        if not fight or not are_sides or any(parameter.required for parameter in fight.parameters[2:]):
            raise TenfootError(
                f"{self.book} cannot rank monsters: it needs a rule "
                "fight(party: list[Creature], monsters: list[Creature])."
            )
        named = self.chosen_yardstick or self.program.game.yardstick
        if not named:
            raise TenfootError(
                f"{self.book} names no yardstick. "
                'Add a line such as roles(yardstick="fighter 1") to the book.',
                GiveYardstick(),
            )
        self.rule, self.yardstick = fight, named.strip()
        self.stock = stock_blocks(self.program)
        self.kinds = Kinds(Roster(self.program, self.rulings, self.stock))
        mustered = self.muster(named)
        if len(mustered) != 1:
            raise TenfootError(f'A yardstick is one creature, and "{named[:80]}" is {len(mustered)}.')
        self.model = mustered[0]
        self._can_harm, self._muster_once = cache(self._may_harm), cache(self.muster)

    def each_of(
        self,
        monsters: Sequence[Monster],
        judge: Callable[[Monster, Record], _T],
        progress: Progress | None,
        beside: Callable[[Record], Sequence[Record]],
    ) -> list[_T]:
        """Compiling takes longer than a monster's fights, so several share a program with all their traits.

        `beside` gives those whom a monster will meet.
        """

        def judged(start: int) -> list[_T]:
            some = monsters[start : start + _SHARING_A_PROGRAM]
            foes = [self.record(each.block) for each in some]
            company = (*foes, *dict.fromkeys(other for foe in foes for other in beside(foe)))
            self._company.update(dict.fromkeys(foes, company))
            return list(map(judge, some, foes))

        found: list[_T] = []
        # Compiling and fighting both run outside the GIL.
        with closing(in_order(judged, range(0, len(monsters), _SHARING_A_PROGRAM), cores())) as batches:
            for some in batches:
                found += some
                if progress:
                    progress(len(found), len(monsters))
        return found

    def rate_all(
        self, monsters: Sequence[Monster], progress: Progress | None
    ) -> list[tuple[Rating, list[Odds]]]:
        return self.each_of(monsters, self._rate, progress, lambda foe: [self._armed_against(foe)[1]])

    def _rate(self, monster: Monster, foe: Record) -> tuple[Rating, list[Odds]]:
        armed_with, model = self._armed_against(foe)
        defaults = [f"{name}={spell(monster.fields[name])}" for name in monster.defaulted]
        assumed = (*monster.assumed, *([f"It is given {', '.join(defaults)}."] if defaults else []))
        rating = Rating(monster.block.name, 0, 0, math.inf, 0, (), monster.left_out, assumed, armed_with)
        if why := self._why_unrated(monster, model, foe):
            return replace(rating, unrated=why), []
        fights: dict[int, Odds] = {}

        def chance_at(step: int) -> Estimate:
            if step not in fights:
                fights[step] = self._fight(model, foe, LADDER[step])
            if fights[step].chance(NEVER_ENDS) + fights[step].chance(STILL_GOING) > 0.5:
                raise _StalemateError
            won = sum(self.score(outcome) * runs for outcome, runs in fights[step].weights.items())
            return sampled_chance(round(won), fights[step].total)

        try:
            worth, low, high = even_fight(chance_at)
            steps = [step for step in bracket(chance_at) if step in fights]
        except _StalemateError:
            worth, low, high, steps = 0, 0, math.inf, []
        nearest = tuple(Bout(*sides_at(LADDER[step]), float(chance_at(step).value)) for step in steps)
        runs = sum(odds.total for odds in fights.values())
        return replace(rating, worth=worth, low=low, high=high, runs=runs, nearest=nearest), [
            *fights.values()
        ]

    def muster(self, typed: str) -> list[Record]:
        if ranges_in(typed):
            raise TenfootError(f'Every monster must meet the same foes, and "{typed[:80]}" holds a range.')
        roster = Roster(self.program, self.rulings, self.stock)
        mustered = roster.muster(typed, self.rule.parameters[0].type.item.record)
        if roster.unsettled:
            raise TenfootError(f'Every monster must meet the same foes, and "{typed[:80]}" has dice to roll.')
        return mustered

    def _armed_against(self, foe: Record) -> tuple[str, Record]:
        weapon = (
            None if self._can_harm(self.model, foe) else worked_out(self.program, self.rulings, "arm", foe)
        )
        if not isinstance(weapon, str) or not weapon:
            return "", self.model
        return weapon, self._muster_once(f"{self.yardstick} ({weapon})")[0]

    def _may_harm(self, attacker: Record, target: Record) -> bool:
        return worked_out(self.program, self.rulings, "can_harm", attacker, target) is not False

    def _why_unrated(self, monster: Monster, yardstick: Record, foe: Record) -> str:
        if why := why_it_cannot_fight(monster):
            return why
        if not self._can_harm(yardstick, foe):
            return "the yardstick cannot harm it"
        # Its blows do no damage, but it may have other ways to win.
        if not self._can_harm(foe, yardstick):
            mobbed = self._fight(yardstick, foe, _A_MOB, RUNS // 10)
            if all(self.score(outcome) for outcome in mobbed.weights):
                return "it cannot harm the yardstick"
        return ""

    def score(self, outcome: Outcome) -> float:
        """What an outcome is worth to the party: as the game declares, or by who gets it in a walkover."""
        if outcome in (NEVER_ENDS, STILL_GOING):
            return 0.5
        if (declared := self.program.game.score(outcome)) is not None:
            return declared
        if outcome not in self._walkovers:
            raise TenfootError(
                f'{self.book} does not say who wins a fight that ends "{outcome}". {_DECLARE_OUTCOMES}'
            )
        return self._walkovers[outcome]

    @cached_property
    def _walkovers(self) -> dict[Outcome, float]:
        fights = (self._fight(self.model, self.model, rung).weights for rung in (20, -18))
        won, lost = (max(weights, key=weights.__getitem__) for weights in fights)
        if won == lost:
            raise TenfootError(
                f"The fights of {self.book} do not say who won: 20 against 1 and 1 against 20 both end "
                f'"{won}". {_DECLARE_OUTCOMES}'
            )
        return {won: 1, lost: 0}

    def record(self, block: StatBlock) -> Record:
        return Roster(self.program, self.rulings, ()).record(self.rule.parameters[1].type.item.record, block)

    def _fight(self, yardstick: Record, foe: Record, rung: int, runs: int = RUNS) -> Odds:
        yardsticks, foes = sides_at(rung)
        return self.fight([yardstick] * yardsticks, foe, foes, runs, stream=rung)

    def fight(self, party: Sequence[Record], foe: Record, count: int, runs: int, stream: int) -> Playtest:
        ours, theirs = numbered(party), numbered([foe] * count, 1 + LARGEST_SIDE)
        arguments = (ours, theirs, *(parameter.default for parameter in self.rule.parameters[2:]))
        cast = Cast(blank_record(self.program, "Scene", "the referee"), arguments, ours + theirs, self.kinds)
        posed = Posed(
            foe.name, self.program, self.rule, self.rulings, cast, company=self._company.get(foe, ())
        )
        return playtest(posed, stream_seed(self.seed, stream), runs, 1, _STEPS, cut_at=cast.step_budget)
