"""The machine: runs a rule once, a die at a time, and tells what happened.

Everything that is left to chance or choice comes from a source, so a run is its tape of answers:
the same tape gives the same run, and a shorter one undoes its end.
"""

import threading
from bisect import insort
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from tenfoot.dice.expression import Expression
from tenfoot.dice.rolling import Rolled, roll
from tenfoot.engines.evaluating import Frame
from tenfoot.engines.events import (
    Decided,
    Drawn,
    Event,
    Face,
    Folded,
    Lot,
    Picked,
    Question,
    Request,
    Said,
    Shown,
    Source,
    Thrown,
    Total,
    Words,
)
from tenfoot.engines.layout import Layout, World, offsets_in
from tenfoot.engines.routines import END, RESULT, Meter, OutOfStepsError, Routine, Routines
from tenfoot.errors import Fault, FaultsError, Place, TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.dice_values import LARGEST_BONUS, MOST_DICE, SIGNS, Dice
from tenfoot.program.instructions import (
    Call,
    Decide,
    Faces,
    Fold,
    Loop,
    Muster,
    Passed,
    Pick,
    PickSeveral,
    Roll,
    Say,
    Spoken,
    Statement,
    Tally,
    Wording,
)
from tenfoot.program.mustering import model_at
from tenfoot.program.operations import failure
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.types import Type
from tenfoot.program.values import LARGEST, LONGEST_LIST, MOST_CREATURES, SMALLEST, Cast, Record, Value

_STEPS_FOR_AN_ANSWER = 10
"""Answers are kept and narrated, so they use up the step budget faster than plain steps do."""


@frozen
class Run:
    result: Value
    story: tuple[Event, ...]
    tape: tuple[int, ...]
    tallies: Mapping[str, int]
    after: Mapping[Record, Mapping[str, Value]]
    """The fields of the scene and of each record, newcomers included, where the run stopped."""
    waiting_for: Request | None = None
    """What the source left unanswered."""
    endless: bool = False
    """Whether it used up its steps. It may yet have ended: only `traps` can prove that it would not."""
    house_line: Place | None = None
    """If it stopped short, the innermost line of a house rule that was under way."""


def run(
    program: Program,
    rule: Rule,
    rulings: Mapping[str, Value],
    cast: Cast,
    source: Source,
    totals: bool = False,
) -> Run:
    """With `totals`, the source is asked for the total of fancy dice, not for their faces."""
    routines = _routines(program, tuple(rulings.items()), threading.get_ident())
    routines.meter.left = cast.step_budget
    return Machine(Layout(program, cast), routines, source, totals).run(rule, cast.arguments)


@lru_cache(maxsize=16)
def _routines(program: Program, rulings: tuple[tuple[str, Value], ...], thread: int) -> Routines:
    """Kept, since a bestiary runs `fill_in` thousands of times. Each thread needs a meter of its own."""
    meter = Meter(0, items_to_a_step=100)
    return Routines(program.rules, program.effects, offsets_in(program), dict(rulings), meter)


class _UnansweredError(Exception):
    pass


class _Total(int):
    """A number that remembers its throw, so that narration can show the faces in its place."""

    thrown: Thrown


class Machine:
    def __init__(
        self,
        layout: Layout,
        routines: Routines,
        source: Source,
        totals: bool,
        at_a_loop: Callable[[Routine, int, Frame, World], None] | None = None,
    ):
        self.layout, self.routines, self.meter, self.at_a_loop = layout, routines, routines.meter, at_a_loop
        self.world = self.layout.opening_world()
        self.source, self.totals = source, totals
        self.story: list[Event] = []
        self.tape: list[int] = []
        self.calls: list[tuple[Rule, list[Any]]] = []
        self.tallies: Counter[str] = Counter()
        self.lines: list[Place | None] = []
        """For each call, the line that it has reached, if it is a house rule's."""
        self.last_line: Place | None = None

    def run(self, rule: Rule, arguments: Sequence[Value]) -> Run:
        result, waiting_for, endless = None, None, False
        try:
            given = self.call(rule.key, [self.layout.inward(argument) for argument in arguments])
            result = self.outward(given, rule.result)
        except _UnansweredError as unanswered:
            waiting_for = unanswered.args[0]
        except OutOfStepsError:
            endless = True
        except FaultsError as error:
            raise FaultsError(*map(self._blamed, error.faults)) from None
        after = {
            record: {name: _plain(value) for name, value in self.layout.fields_of(record, self.world).items()}
            for record in self.layout.addresses
        }
        return Run(
            result,
            tuple(self.story),
            tuple(self.tape),
            dict(self.tallies),
            after,
            waiting_for,
            endless,
            self.line_under_way,
        )

    @property
    def line_under_way(self) -> Place | None:
        return next(filter(None, reversed(self.lines)), None)

    def _blamed(self, fault: Fault) -> Fault:
        """A failure in a book that is not followed, put down to the house rule's line that led there."""
        line = self.line_under_way or self.last_line
        if line is None or line.file == fault.place.file:
            return fault
        how = "This line leads" if self.line_under_way else "What this line did leads later"
        problem = f'{how} to a failure at {fault.place}, "{fault.place.text.strip()[:100]}". {fault.problem}'
        return Fault(line, problem, "Change what it gives, or test for that case first.")

    def outward(self, value: Any, of_type: Type) -> Value:
        return _plain(self.layout.outward(value, of_type))

    def call(self, key: str, arguments: list[Any]) -> Any:
        routine, world = self.routines[key], self.world
        frame, at = routine.frame_for(arguments), routine.start
        self.calls.append((routine.rule, arguments))
        self.lines.append(None)
        while (at := routine.run_to_pause(at, frame, world)) != END:
            line = routine.lines[at]
            self.meter.spend(1)
            if self.at_a_loop and isinstance(line.pause, Loop):
                self.at_a_loop(routine, at, frame, world)
            answer = self.act(line.pause, [operand(frame, world) for operand in line.operands])
            if line.sets is not None:
                frame[line.sets] = answer
            at = line.following[0]
        self.calls.pop()
        self.last_line = self.lines.pop() or self.last_line
        return frame[RESULT]

    def act(self, statement: Statement | None, operands: list[Any]) -> Any:
        match statement:
            case Call(_, key):
                return self.call(key, operands)
            case Roll():
                return self.throw(statement, operands[0], self.words(statement.wording, operands[1:]))
            case Faces():
                return self.faces(statement, operands[0], self.words(statement.wording, operands[1:]))
            case Pick():
                return self.pick(statement, operands[0], 1, operands[1:])[0]
            case PickSeveral():
                return self.pick(statement, operands[0], operands[1], operands[2:])
            case Muster():
                return self.muster(statement, *operands)
            case Passed(place):
                self.lines[-1] = place
            case Fold(opens):
                self.story.append(Folded(opens))
            case Decide():
                return self.decide(statement, operands)
            case Say(wording):
                self.meter.spend(_STEPS_FOR_AN_ANSWER)
                self.story.append(Said(self.words(wording, operands)))
            case Tally(name):
                self.tallies[name] += operands[0]
        return None

    def answer(self, request: Request, least: int, most: int) -> int:
        self.meter.spend(_STEPS_FOR_AN_ANSWER)
        answer = self.source(request, self.story)
        if answer is None:
            raise _UnansweredError(request)
        if not least <= answer <= most:
            raise TenfootError(
                f"Answer {len(self.tape) + 1} is {answer}, where it must be from {least} to {most}."
            )
        self.tape.append(answer)
        return answer

    def words(self, wording: Wording, values: list[Any]) -> Words:
        remaining = iter(values)

        def shown(part: Spoken) -> Shown:
            value = next(remaining)
            return Shown(self.outward(value, part.value.type), part.style, getattr(value, "thrown", None))

        return tuple(shown(part) if isinstance(part, Spoken) else part for part in wording)

    def decide(self, statement: Decide, operands: list[Any]) -> Any:
        who, default, options, *spoken = operands
        options = (False, True) if options is None else options
        offered = tuple(self.outward(option, statement.default.type) for option in options)
        words = self.words(statement.wording, spoken)
        question = Question(self.layout.records[who], words, offered, options.index(default))
        chosen = self.answer(question, 0, len(options) - 1)
        self.story.append(Decided(question, offered[chosen]))
        return options[chosen]

    def pick(
        self, statement: Pick | PickSeveral, items: Any, count: int, spoken: list[Any]
    ) -> tuple[Any, ...]:
        taken: list[int] = []
        for left in range(len(items), len(items) - count, -1):
            place = self.answer(Lot(range(left)), 0, left - 1)
            self.meter.spend_on(len(taken))
            for earlier in taken:
                place += earlier <= place
            insort(taken, place)
        picked = tuple(items[place] for place in taken)
        if statement.is_told and 0 < count < len(items):
            shown = tuple(self.outward(item, statement.items.type.item) for item in picked)
            self.story.append(Picked(self.words(statement.wording, spoken), shown, len(items)))
        return picked

    def muster(self, statement: Muster, like: str | int, count: int) -> tuple[int, ...]:
        layout = self.layout
        if isinstance(like, str):
            model = model_at(statement.place, like, layout.cast)
        else:
            model = layout.records[like]
            model = replace(model, fields=layout.fields_of(model, self.world))
        if len(layout.records) - 1 + count > MOST_CREATURES:
            raise failure("crowd", statement.place)
        self.meter.spend(_STEPS_FOR_AN_ANSWER * max(count, 0))
        highest = max((r.number or 1 for r in layout.addresses if r.name == model.name), default=0)
        numbers = [None] if count == 1 and not highest else range(highest + 1, highest + count + 1)
        self.world += layout.cells_of(model) * count
        return tuple(layout.add(replace(model, number=number)) for number in numbers)

    def faces(self, statement: Faces, dice: Sequence[Dice], label: Words) -> tuple[int, ...]:
        lots = _like_together([lot._replace(bonus=0) for lot in dice if lot.count])
        shown: list[int] = []
        while lots:
            handfuls = tuple(self.handful(lot, label, _own_name(statement.target)) for lot in lots)
            latest = [int(die.value) for each in handfuls if isinstance(each, Rolled) for die in each.dice]
            self.story.append(Thrown(label, handfuls, sum(latest), is_summed=False))
            shown += latest
            if len(shown) > LONGEST_LIST:
                raise failure("long list", statement.place)
            more = latest.count(max(2, lots[0].sides)) if statement.explodes else 0
            lots = [Dice(more, lots[0].sides)] if more else []
        return tuple(sorted(shown))

    def throw(self, statement: Roll, dice: Any, label: Words) -> int:
        into = _own_name(statement.target)
        handfuls = tuple(
            self.handful(lot, label, into)
            for lot in _like_together([dice] if isinstance(dice, Dice) else dice)
        )
        total = _Total(sum(int(handful.total) for handful in handfuls))
        if not SMALLEST <= total <= LARGEST:
            raise failure("overflow", statement.place)
        total.thrown = Thrown(label, handfuls, int(total))
        if label or any(lot.is_rolled for lot in ([dice] if isinstance(dice, Dice) else dice)):
            self.story.append(total.thrown)
        return total

    def handful(self, dice: Dice, label: Words, into: str) -> Rolled | Drawn:
        if dice.made and dice.is_fancy and self.totals:
            left, right = (int(self.handful(each, label, into).total) for each in dice.made[1:3])
            return Drawn(dice, SIGNS[dice.made.sign](left, right) + dice.bonus)
        if dice.is_fancy and self.totals:
            return Drawn(dice, self.answer(Total(dice), SMALLEST, LARGEST) + dice.bonus)
        rule, arguments = next(call for call in reversed(self.calls) if not call[0].name.startswith("_"))
        given = zip(arguments, rule.parameters, strict=True)
        # A side of hundreds would be listed afresh for each die, and would tell nobody whose it is.
        among = tuple(
            self.outward(value, p.type)
            for value, p in given
            if p.type.has_records and _is_few(value) and _own_name(p.name)
        )
        start = len(self.tape)

        def face(sides: int) -> int:
            return self.answer(
                Face(sides, dice, label, len(self.tape) - start, rule.name, among, into), 1, sides
            )

        return roll(_expression(dice), face)


def _own_name(local: str) -> str:
    return "" if local.startswith("%") else local


@lru_cache(maxsize=256)
def _expression(dice: Dice) -> Expression:
    return dice.expression


def _is_few(records: Any) -> bool:
    return 0 < len(records) <= 50 if isinstance(records, tuple) else records is not None


def _plain(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(_plain, value))
    return int(value) if isinstance(value, _Total) else value


def _like_together(dice: Sequence[Dice]) -> list[Dice]:
    """Four kobolds' Hit Dice read as 4d4. Only neighbours merge, so the order of the faces stands."""
    merged: list[Dice] = []
    for lot in dice:
        last = merged[-1] if merged else None
        if last and not (last.notation or lot.notation) and last.sides == lot.sides:
            both = Dice(last.count + lot.count, lot.sides, last.bonus + lot.bonus)
            if both.count <= MOST_DICE and abs(both.bonus) <= LARGEST_BONUS:
                merged[-1] = both
                continue
        merged.append(lot)
    return merged
