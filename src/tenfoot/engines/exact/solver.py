"""Finds every way that a rule can end, and its chance.

Each call of a rule is a Markov chain of its own, whose states are the pauses of its routine. It is
solved once for its arguments and the fields that it reads, with records known only by the order in
which they are given, so one kobold's answer serves for the next. All work is charged to a budget that
does not depend on the computer, so a question is exact everywhere or nowhere.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from flint import fmpq

from tenfoot.dice.weights import TooLarge
from tenfoot.engines.evaluating import Frame
from tenfoot.engines.exact import chain
from tenfoot.engines.exact.chain import ONE, ZERO
from tenfoot.engines.exact.reserve import RESERVES, with_a_reserve
from tenfoot.engines.exact.states import Footprint, Live, liveness, with_arguments_settled
from tenfoot.engines.exact.throws import Branch, branch, exploding_handfuls, handfuls, hands, totals
from tenfoot.engines.layout import Layout, World, with_records_changed
from tenfoot.engines.routines import (
    END,
    RESULT,
    Line,
    Meter,
    OutOfStepsError,
    ReserveUsedUpError,
    Routine,
    Routines,
)
from tenfoot.errors import FaultsError
from tenfoot.frozen import frozen
from tenfoot.program.dice_values import Dice
from tenfoot.program.effects import effects_of_rules
from tenfoot.program.inlining import Callee, inline
from tenfoot.program.instructions import Call, Faces, Loop, Muster, Pick, PickSeveral, Roll, Tally
from tenfoot.program.mustering import model_at
from tenfoot.program.operations import failure
from tenfoot.program.pruning import Pruned
from tenfoot.program.values import LARGEST, NEWCOMER, SMALLEST, Record, Value
from tenfoot.program.walking import walk

MOST_UNRESOLVED = Fraction(1, 10**12)
_MOST_CUT_FROM_ONE_CALL = fmpq(1, 10**15)
_QUICK = 400_000
_ENDLESS, _CUT, _START = 0, 1, 2


@frozen
class Solution:
    chances: Mapping[Value, Fraction]
    endless: Fraction
    tallies: Mapping[str, Fraction | None]


class _WarningMeter(Meter):
    """Gives out the budget in two parts, and says when it comes to the second."""

    def __init__(self, budget: int, when_slow: Callable[[], None]) -> None:
        super().__init__(_QUICK, items_to_a_step=4)
        self.held_back, self.when_slow = budget - _QUICK, when_slow

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            self.left, self.held_back = self.left + self.held_back, 0
            if self.left < 0:
                raise OutOfStepsError
            self.when_slow()


def solve(pruned: Pruned, budget: int, when_slow: Callable[[], None] | None = None) -> Solution | None:
    """The odds, or None if they take more than the budget: roughly, that many microseconds."""
    may_be_slow = when_slow and budget > 2 * _QUICK
    meter = (
        _WarningMeter(budget, when_slow) if when_slow and may_be_slow else Meter(budget, items_to_a_step=4)
    )
    phased = inline(pruned, _is_a_phase)
    for size in RESERVES:
        try:
            return _solved(with_a_reserve(phased, size), meter)
        except ReserveUsedUpError:
            continue
        except (OutOfStepsError, TooLarge):
            break
    return None


def _solved(pruned: Pruned, meter: Meter) -> Solution | None:
    solver = Solver(pruned, meter)
    arguments = [solver.layout.inward(argument) for argument in pruned.cast.arguments]
    summary, footprint = solver.summary(
        pruned.entry.key, arguments, solver.layout.opening_world(), frozenset()
    )
    if _fraction(summary.cut) > MOST_UNRESOLVED:
        return None

    def known_as(position: int) -> Record:
        record = solver.layout.records[footprint.records[position]]
        return NEWCOMER if record.name == NEWCOMER.name else record

    chances: defaultdict[Value, Fraction] = defaultdict(Fraction)
    for end in summary.branches:
        chances[with_records_changed(end.value, pruned.entry.result, known_as)] += _fraction(end.chance)
    means: dict[str, Fraction | None] = {name: _fraction(mean) for name, mean in summary.tallies.items()}
    return Solution(dict(chances), _fraction(summary.endless), means | dict.fromkeys(summary.infinite))


def _fraction(number: fmpq) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _is_a_phase(callee: Callee) -> bool:
    """A rule that changes whole sides, such as a round, meets each state once: remembering it is waste."""
    return (
        any(p.type.kind == "list" and p.type.has_records for p in callee.rule.parameters)
        and bool(callee.effects.writes)
        and callee.size < 1000
        and not any(isinstance(s, Loop) for s in walk(callee.rule.body))
    )


@dataclass
class _Summary:
    """What may come of a call, a roll or a pick."""

    branches: Sequence[Branch]
    cut: fmpq = ZERO
    endless: fmpq = ZERO
    tallies: Mapping[str, fmpq] = field(default_factory=dict)
    infinite: frozenset[str] = frozenset()


class Solver:
    def __init__(self, pruned: Pruned, meter: Meter) -> None:
        self.meter = meter
        self.layout = Layout(pruned.program, pruned.cast, pruned.whole.reads | pruned.whole.writes)
        rules = {
            key: replace(rule, body=with_arguments_settled(rule.body)) for key, rule in pruned.rules.items()
        }
        self.routines = Routines(rules, effects_of_rules(rules), self.layout.offsets, {}, meter)
        self.follows_links = {
            key: any(pruned.program.field_type(field).has_records for field in effects.reads | effects.writes)
            for key, effects in self.routines.effects.items()
        }
        self.live: dict[str, list[Live]] = {}
        self.footprints: dict[Hashable, Footprint] = {}
        self.summaries: dict[Hashable, _Summary] = {}
        self.throws: dict[Hashable, _Summary] = {}
        self.known_endless: set[str] = set()

    def summary(
        self, key: str, arguments: list[Any], world: World, read_later: Live
    ) -> tuple[_Summary, Footprint]:
        routine = self.routines[key]
        # A rule that follows one record to another may reach any of them.
        reached = list(self.layout.records) if self.follows_links[key] else [0]
        positions = {address: at for at, address in enumerate(reached)}
        anonymous = tuple(
            with_records_changed(
                argument, parameter.type, lambda address: positions.setdefault(address, len(positions))
            )
            for argument, parameter in zip(arguments, routine.rule.parameters, strict=True)
        )
        self.meter.spend(8 + len(positions))
        footprint = self.footprint(routine, tuple(positions), read_later & self.routines.effects[key].writes)
        call = (key, footprint.wanted, anonymous, footprint.given(world))
        if call not in self.summaries:
            self.summaries[call] = _Call(self, routine, footprint).solve(arguments, world)
        return self.summaries[call], footprint

    def footprint(self, routine: Routine, records: tuple[int, ...], wanted: Live) -> Footprint:
        key = routine.rule.key
        if (key, records, wanted) not in self.footprints:
            self.meter.spend(20 * len(records))
            live = self.live[key] = self.live.get(key) or liveness(routine)
            footprint = Footprint(self.layout, self.routines.effects[key], live, records, wanted)
            self.footprints[key, records, wanted] = footprint
        return self.footprints[key, records, wanted]

    def trap(
        self, routine: Routine, footprint: Footprint, at: int, frame: Frame, world: World
    ) -> dict[Hashable, frozenset[str]]:
        """If a rule cannot end from this state: all that follow it, with the tallies that grow for ever."""
        return _Call(self, routine, footprint).trap(at, frame[:], world[:])

    def remembered(self, branches_of: Callable[..., list[Branch]], *given: Hashable) -> _Summary:
        if (branches_of, given) not in self.throws:
            branches = branches_of(*given, self.meter)
            self.throws[branches_of, given] = _Summary(
                branches, ONE - sum((way.chance for way in branches), ZERO)
            )
        return self.throws[branches_of, given]

    def throw(self, statement: Roll, dice: Any) -> _Summary:
        if dice not in self.throws:
            branches, cut = totals([dice] if isinstance(dice, Dice) else dice, self.meter)
            if any(not SMALLEST <= total.value <= LARGEST for total in branches):
                raise failure("overflow", statement.place)
            self.throws[dice] = _Summary(branches, cut)
        return self.throws[dice]


class _Call:
    """The chain of one call. States are numbered, and are followed likeliest first."""

    def __init__(self, solver: Solver, routine: Routine, footprint: Footprint) -> None:
        self.solver, self.routine, self.footprint = solver, routine, footprint
        self.numbers: dict[Hashable, int] = {}
        self.waiting: dict[int, tuple[int, Frame, World]] = {}
        self.ends: dict[int, tuple[Frame, World]] = {}
        self.loop_heads: set[int] = set()
        self.edges: dict[int, dict[int, fmpq]] = {}
        self.gains: defaultdict[int, dict[str, fmpq]] = defaultdict(dict)
        self.infinite_at: dict[int, frozenset[str]] = {}
        self.likelihood: dict[int, float] = {_START: 1.0}
        self.frontier: list[tuple[float, int]] = []
        self.may_be_endless = any(isinstance(line.pause, Loop) for line in routine.lines)
        self.is_bounded = False
        """Whether a tail is cut already, so that the unlikeliest states are not worth following."""

    def solve(self, arguments: list[Any], world: World) -> _Summary:
        self.solver.meter.spend(40)
        opening = self.routine.frame_for(arguments)
        self.edges[_START] = {
            self._arrive(_START, Branch(ONE, 1.0, None), self.routine.start, opening, world[:]): ONE
        }
        key = self.routine.rule.key
        floor, may_finish = 1e-16, key not in self.solver.known_endless
        while True:
            self._explore(floor)
            edges = dict(self.edges)
            if self.waiting and may_finish and not self.is_bounded:
                # The rest is unlikely, but a finite chain is worth finishing: its answer is then exact.
                with suppress(FaultsError):
                    self._explore(0.0, most_states=3 * len(edges) + 1000)
                edges, may_finish = edges if self.waiting else self.edges, False
            flow = chain.solve(edges, _START, self.loop_heads, self.solver.meter.spend)
            unfollowed = (
                v
                for state, v in flow.visits.items()
                if state > _START and state not in edges and state not in self.ends
            )
            left = sum(unfollowed, ZERO)
            if left <= _MOST_CUT_FROM_ONE_CALL:
                if left:
                    self.solver.known_endless.add(key)
                return self._summary(flow, edges, left)
            floor *= 1e-9

    def trap(self, at: int, frame: Frame, world: World) -> dict[Hashable, frozenset[str]]:
        self.edges[_START] = {self._arrive(_START, Branch(ONE, 1.0, None), at, frame, world): ONE}
        while self.waiting:
            self._explore(0.0, most_states=len(self.edges) + 1)
            if self.ends or self.is_bounded:
                return {}
        flow = chain.solve(self.edges, _START, self.loop_heads, self.solver.meter.spend)
        return dict.fromkeys(self.numbers, self._summary(flow, self.edges, ZERO).infinite)

    def _explore(self, floor: float, most_states: float = float("inf")) -> None:
        frontier = self.frontier
        while frontier and len(self.edges) < most_states:
            if -frontier[0][0] < floor and (self.may_be_endless or self.is_bounded):
                return
            entry = heapq.heappop(frontier)
            if entry[1] in self.waiting:
                try:
                    self._follow(entry[1])
                except FaultsError:
                    heapq.heappush(frontier, entry)
                    raise

    def _follow(self, state: int) -> None:
        at, frame, world = self.waiting[state]
        line = self.routine.lines[at]
        summary, cells = self._what_may_come(
            line, [operand(frame, world) for operand in line.operands], world
        )
        size = sum([len(value) if type(value) is tuple else 1 for value in frame + world])
        self.solver.meter.spend(10 + len(summary.branches) * (5 + size // 60))
        edges = {
            sink: chance for sink, chance in ((_CUT, summary.cut), (_ENDLESS, summary.endless)) if chance
        }
        self.is_bounded |= _CUT in edges
        if summary.tallies:
            self.gains[state] = dict(summary.tallies)
        if summary.infinite:
            self.infinite_at[state] = summary.infinite
        sets, onward, arrive = line.sets, line.following[0], self._arrive
        for way in summary.branches:
            next_frame, next_world = frame[:], world[:]
            if sets is not None:
                next_frame[sets] = way.value
            if cells:
                for cell, value in zip(cells, way.cells, strict=True):
                    next_world[cell] = value
            following = arrive(state, way, onward, next_frame, next_world)
            edges[following] = edges[following] + way.chance if following in edges else way.chance
        self.edges[state] = edges
        del self.waiting[state]

    def _what_may_come(self, line: Line, operands: list[Any], world: World) -> tuple[_Summary, Sequence[int]]:
        """The branches at a pause, and the cells of the world that they set."""
        match line.pause:
            case Roll() as statement:
                return self.solver.throw(statement, operands[0]), ()
            case Faces(explodes=explodes):
                return self.solver.remembered(exploding_handfuls if explodes else handfuls, operands[0]), ()
            case Muster(place=place):
                model_at(place, operands[0], self.solver.layout.cast)
            case PickSeveral(in_any_order=in_any_order):
                items = tuple(sorted(operands[0])) if in_any_order else operands[0]
                return self.solver.remembered(hands, items, operands[1]), ()
            case Pick():
                each = branch(fmpq(1, len(operands[0])), None)
                return _Summary([Branch(each.chance, each.roughly, option) for option in operands[0]]), ()
            case Call(_, key):
                summary, footprint = self.solver.summary(
                    key, operands, world, self.footprint.read_after(line.following[0])
                )
                result = self.solver.routines[key].rule.result
                if result.has_records:
                    actual = footprint.records.__getitem__
                    ways = [
                        way._replace(value=with_records_changed(way.value, result, actual))
                        for way in summary.branches
                    ]
                    summary = replace(summary, branches=ways)
                return summary, footprint.changed
        return _Summary([Branch(ONE, 1.0, None)]), ()

    def _arrive(self, origin: int, way: Branch, at: int, frame: Frame, world: World) -> int:
        """Run on to the next state, and give its number."""
        routine = self.routine
        while isinstance(pause := routine.lines[at := routine.run_to_pause(at, frame, world)].pause, Tally):
            line = routine.lines[at]
            if amount := line.operands[0](frame, world):
                gains = self.gains[origin]
                gains[pause.name] = gains.get(pause.name, ZERO) + way.chance * amount
            at = line.following[0]
        fresh = len(self.numbers) + _START + 1
        state = self.numbers.setdefault(self.footprint.state(at, frame, world), fresh)
        if state == fresh and at == END:
            self.ends[state] = frame, world
        elif state == fresh:
            self.waiting[state] = at, frame, world
            if isinstance(pause, Loop):
                self.loop_heads.add(state)
        if state in self.waiting:
            likelihood = self.likelihood[origin] * way.roughly
            if likelihood > 2 * self.likelihood.get(state, -1.0):
                self.likelihood[state] = likelihood
                heapq.heappush(self.frontier, (-likelihood, state))
        return state

    def _summary(self, flow: chain.Flow, edges: chain.Edges, left: fmpq) -> _Summary:
        visits, result = flow.visits, self.routine.rule.result
        branches = [
            branch(
                visits[state],
                with_records_changed(frame[RESULT], result, self.footprint.records.index),
                tuple(map(world.__getitem__, self.footprint.changed)),
            )
            for state, (frame, world) in self.ends.items()
            if state in visits
        ]
        tallies: defaultdict[str, fmpq] = defaultdict(lambda: ZERO)
        for state, gains in self.gains.items():
            for name, gain in gains.items() if state in edges and state in visits else ():
                tallies[name] += visits[state] * gain
        infinite = frozenset().union(
            *(names for state, names in self.infinite_at.items() if state in edges),
            *({name for name, gain in self.gains.get(state, {}).items() if gain} for state in flow.in_traps),
        )
        endless = visits.get(_ENDLESS, ZERO) + flow.trapped
        return _Summary(branches, visits.get(_CUT, ZERO) + left, endless, dict(tallies), infinite)
