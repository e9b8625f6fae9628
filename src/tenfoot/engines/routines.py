"""Flattens rules into numbered lines, which the machine and the exact engine both run.

A line that leaves nothing to chance is a step: it does its work and gives the number of the next line.
Any other is a pause, at which each engine does what is its own. Line 0 is the rule's end.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from tenfoot.engines.evaluating import Evaluate, Evaluators, Frame
from tenfoot.engines.layout import World
from tenfoot.frozen import frozen
from tenfoot.program.effects import Effects, effects_of
from tenfoot.program.instructions import (
    BY_CHANCE,
    Append,
    Aside,
    Assign,
    Block,
    Break,
    Call,
    Continue,
    Decide,
    Expression,
    Fail,
    Field,
    FieldName,
    Fold,
    For,
    Gather,
    If,
    Local,
    Loop,
    Muster,
    Passed,
    Return,
    Say,
    Section,
    Statement,
    Store,
    Tally,
)
from tenfoot.program.operations import failure
from tenfoot.program.rulebook import Rule
from tenfoot.program.values import LONGEST_LIST, Value
from tenfoot.program.walking import operands, parts, target_of

END = 0
RESULT = 0
"""The slot of the frame that holds a rule's result."""
_PAUSES = (*BY_CHANCE, Muster, Decide, Say, Fold, Passed, Tally, Loop)
RESERVE_USED_UP = "reserve used up"

Step = Callable[[Frame, World], int]


class OutOfStepsError(Exception):
    pass


class ReserveUsedUpError(OutOfStepsError):
    """More were mustered than the exact engine had set aside."""


@dataclass
class Meter:
    left: int
    items_to_a_step: int
    """How many items of a list may be copied or searched for the price of one step."""

    def spend_on(self, items: int) -> None:
        self.spend(items // self.items_to_a_step)

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfStepsError


@frozen
class Line:
    following: tuple[int, ...]
    reads: frozenset[int | FieldName] = frozenset()
    """The slots and fields that it reads."""
    sets: int | None = None
    pause: Statement | None = None
    operands: tuple[Evaluate, ...] = ()


@dataclass(eq=False)
class Routine:
    rule: Rule
    lines: list[Line] = field(default_factory=lambda: [Line((), frozenset({RESULT}))])
    steps: list[Step | None] = field(default_factory=lambda: [None])
    start: int = END
    spare_slots: int = 0

    def frame_for(self, arguments: list[Any]) -> Frame:
        return [None, *arguments, *[None] * self.spare_slots]

    def run_to_pause(self, at: int, frame: Frame, world: World) -> int:
        steps = self.steps
        while (step := steps[at]) is not None:
            at = step(frame, world)
        return at


class Routines:
    """The routines of a program, each made when it is first needed."""

    def __init__(
        self,
        rules: Mapping[str, Rule],
        effects: Mapping[str, Effects],
        offsets: Mapping[FieldName, int],
        rulings: Mapping[str, Value],
        meter: Meter,
    ):
        self.rules, self.effects, self.offsets = rules, effects, offsets
        self.rulings, self.meter = rulings, meter
        self._made: dict[str, Routine] = {}

    def __getitem__(self, key: str) -> Routine:
        if key not in self._made:
            self._made[key] = _Flattener(self, self.rules[key]).routine()
        return self._made[key]


class _Flattener:
    """Works backwards, so that each line is made knowing which comes next."""

    def __init__(self, routines: Routines, rule: Rule) -> None:
        self.routines, self.made = routines, Routine(rule)
        self.values = Evaluators(routines.offsets, routines.rulings, routines.meter.spend_on)
        self.exits: dict[str, int] = {}
        self.heads: dict[str, int] = {}
        self.growing_in_place: set[str] = set()

    def routine(self) -> Routine:
        for name in ("%result", *self.made.rule.inputs):
            self.values.slot(name)
        self.made.start = self.block(self.made.rule.body, END)
        self.made.spare_slots = len(self.values.slots) - 1 - len(self.made.rule.inputs)
        return self.made

    def block(self, block: Block, then: int) -> int:
        for statement in reversed(block):
            then = self.statement(statement, then)
        return then

    def add(self, line: Line, step: Step | None = None) -> int:
        self.made.lines.append(line)
        self.made.steps.append(step)
        return len(self.made.lines) - 1

    def line(self, statement: Statement, *following: int) -> Line:
        reads = self.reads(*operands(statement))
        if isinstance(statement, Call):
            reads |= self.routines.effects[statement.rule].reads
        target = target_of(statement)
        return Line(following, reads, None if target is None else self.values.slot(target))

    def reads(self, *expressions: Expression) -> frozenset[int | FieldName]:
        named = (part for part in parts(*expressions) if isinstance(part, Local | Field))
        return frozenset(self.values.slot(p.name) if isinstance(p, Local) else p.field for p in named)

    def statement(self, statement: Statement, then: int) -> int:
        match statement:
            case Assign():
                return self.assign(statement, then)
            case Return(value):
                return self.assign(Assign("%result", value), END)
            case Store():
                return self.store(statement, then)
            case If():
                test = self.values.of(statement.test)
                yes, no = self.block(statement.body, then), self.block(statement.otherwise, then)
                return self.add(
                    self.line(statement, yes, no), lambda frame, world: yes if test(frame, world) else no
                )
            case Loop(label, body):
                head = self.heads[label] = self.add(Line(()))
                self.exits[label] = then
                self.made.lines[head] = Line((self.block(body, head),), pause=statement)
                return head
            case For():
                return self.each(statement, then)
            case Section(label, _, _, body):
                self.exits[label] = then
                return self.block(body, then)
            case Aside(body):
                return self.block(body, then)
            case Break(label):
                return self.exits[label]
            case Continue(label):
                return self.heads[label]
            case Gather():
                return self.gather(statement, then)
            case Append():
                return self.append(statement, then)
            case Fail():
                return self.fail(statement)
            case Call(_, rule) if not self.routines.effects[rule].may(*_PAUSES):
                return self.plain_call(statement, then)
        evaluators = tuple(map(self.values.of, operands(statement)))
        return self.add(replace(self.line(statement, then), pause=statement, operands=evaluators))

    def assign(self, statement: Assign, then: int) -> int:
        value, slot = self.values.of(statement.value), self.values.slot(statement.target)

        def step(frame: Frame, world: World) -> int:
            frame[slot] = value(frame, world)
            return then

        return self.add(self.line(statement, then), step)

    def store(self, statement: Store, then: int) -> int:
        value, owner = self.values.of(statement.value), self.values.of(statement.record)
        offset = self.routines.offsets[statement.field]

        def step(frame: Frame, world: World) -> int:
            world[owner(frame, world) + offset] = value(frame, world)
            return then

        return self.add(self.line(statement, then), step)

    def fail(self, statement: Fail) -> int:
        def step(frame: Frame, world: World) -> int:
            if statement.failure == RESERVE_USED_UP:
                raise ReserveUsedUpError
            raise failure(statement.failure, statement.place)

        return self.add(Line(()), step)

    def plain_call(self, statement: Call, then: int) -> int:
        callee, slot = self.routines[statement.rule], self.values.slot(statement.target)
        arguments, spend = (
            [self.values.of(argument) for argument in statement.arguments],
            self.routines.meter.spend,
        )

        def step(frame: Frame, world: World) -> int:
            spend(1)
            inner = callee.frame_for([argument(frame, world) for argument in arguments])
            callee.run_to_pause(callee.start, inner, world)
            frame[slot] = inner[RESULT]
            return then

        return self.add(self.line(statement, then), step)

    def each(self, loop: For, then: int) -> int:
        evaluate, spend = self.values.of(loop.items), self.routines.meter.spend
        items, position, target = map(
            self.values.slot, (f"{loop.label} items", f"{loop.label} at", loop.target)
        )
        head = self.heads[loop.label] = self.add(Line(()))
        self.exits[loop.label] = then
        body = self.block(loop.body, head)

        def start(frame: Frame, world: World) -> int:
            frame[items], frame[position] = evaluate(frame, world), 0
            return head

        def advance(frame: Frame, world: World) -> int:
            if frame[position] == len(frame[items]):
                return then
            spend(1)
            frame[target] = frame[items][frame[position]]
            frame[position] += 1
            return body

        # A line that never runs: it tells liveness that only the way into the body sets the target.
        entering = self.add(Line((body,), sets=target))
        self.made.lines[head], self.made.steps[head] = (
            Line((entering, then), frozenset({items, position})),
            advance,
        )
        started = self.add(Line((head,), sets=position))
        return self.add(Line((started,), self.reads(loop.items), items), start)

    def gather(self, statement: Gather, then: int) -> int:
        slot = self.values.slot(statement.target)
        # The exact engine copies and compares frames at a pause, so a list that spans one stays a tuple.
        in_place = not effects_of(statement.body, self.routines.effects).may(*_PAUSES)
        if in_place:
            self.growing_in_place.add(statement.target)

        def seal(frame: Frame, world: World) -> int:
            frame[slot] = tuple(frame[slot])
            return then

        body = self.block(statement.body, self.add(Line((then,), frozenset({slot})), seal))

        def start(frame: Frame, world: World) -> int:
            frame[slot] = [] if in_place else ()
            return body

        return self.add(Line((body,), sets=slot), start)

    def append(self, statement: Append, then: int) -> int:
        value, slot = self.values.of(statement.value), self.values.slot(statement.target)
        is_copied, spend_on = statement.target not in self.growing_in_place, self.routines.meter.spend_on

        def step(frame: Frame, world: World) -> int:
            frame[slot] += (value(frame, world),)
            if len(frame[slot]) > LONGEST_LIST:
                raise failure("long list", statement.place)
            if is_copied and statement.in_any_order:
                frame[slot] = tuple(sorted(frame[slot]))
            if is_copied:
                spend_on(len(frame[slot]))
            return then

        return self.add(Line((then,), self.reads(statement.value) | {slot}), step)
