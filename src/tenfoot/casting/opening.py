"""Writes the rules that roll the dice typed in a question, so that each run rolls them afresh."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tenfoot.casting.roles import filler_of
from tenfoot.casting.roster import Unsettled
from tenfoot.document.names import in_words
from tenfoot.errors import Place
from tenfoot.frozen import frozen
from tenfoot.program.instructions import (
    NO_VALUE,
    Assign,
    Call,
    Constant,
    Expression,
    FieldName,
    For,
    Local,
    Operation,
    Return,
    Roll,
    Spoken,
    Statement,
    Store,
)
from tenfoot.program.rulebook import Parameter, Program, Rule
from tenfoot.program.types import DICE, INT, NOTHING, TEXT, list_of, record_of
from tenfoot.program.values import LARGEST, Cast, Record, Value


@frozen
class Opening:
    whole: Rule
    """Rolls, and then runs the rule that was asked about."""
    alone: Rule
    unsure: frozenset[Record]
    """Those that some runs do without."""


def with_an_opening(
    program: Program, rule: Rule, cast: Cast, unsettled: Sequence[Unsettled]
) -> tuple[Program, Cast, Opening]:
    """What each creature was before its changes is handed in too, for the game's `adjust`."""
    adjusted = [each for each in unsettled if each.changes.dice and _adjusts(program, each)]
    twins = {each.records[0]: replace(each.was, name="") for each in adjusted}
    extra = [Parameter(f"%was {n}", record_of(twin.of_class)) for n, twin in enumerate(twins.values())]
    parameters = (*rule.parameters, *extra)
    inputs = [Local(f"%input {n}", parameter.type) for n, parameter in enumerate(parameters)]
    writer = _Writer(program, rule.place, dict(zip(twins, inputs[len(rule.parameters) :], strict=True)))
    body = tuple(
        step
        for given, value in zip(inputs, cast.arguments, strict=False)
        for step in writer.side(given, value, unsettled)
    )
    names, result = tuple(each.name for each in inputs), Local("%answer", rule.result)
    alone = Rule("beforehand", "", "", rule.place, parameters, names, NOTHING, (*body, Return(NO_VALUE)))
    asking = Call(result.name, rule.key, tuple(inputs[: len(rule.parameters)]))
    whole = replace(alone, part="whole", result=rule.result, body=(*body, asking, Return(result)))
    unsure = (record for each in unsettled for record in each.records[each.least :])
    return (
        program.with_rule(alone).with_rule(whole),
        replace(cast, arguments=(*cast.arguments, *twins.values()), records=(*cast.records, *twins.values())),
        Opening(whole, alone, frozenset((*unsure, *twins.values()))),
    )


def _adjusts(program: Program, group: Unsettled) -> bool:
    return program.game.adjust in program.in_force and group.stock.of_class == program.creature_class


@dataclass
class _Writer:
    program: Program
    place: Place
    twins: dict[Record, Local]

    def side(self, given: Local, value: Value, unsettled: Sequence[Unsettled]) -> Iterator[Statement]:
        records = value if type(value) is tuple else (value,)
        places = {record: place for place, record in enumerate(records)}
        absent = Local("%absent", INT)
        groups = [(each, places[each.records[0]]) for each in unsettled if each.records[0] in places]
        yield from [Assign(absent.name, Constant(0, INT))] if groups else ()
        for group, place in groups:
            if given.type.kind != "list":
                yield from self._fields(given, group)
                continue
            start = self._number("-", Constant(place, INT), absent)
            most, count = Constant(len(group.records), INT), Local("%count", INT)
            yield Assign(count.name, most)
            if group.how_many:
                label = (f"How many ({group.records[0].name})",)
                yield Roll(count.name, Constant(group.how_many, DICE), label, self.place)
                yield Assign(count.name, self._number("max", count, Constant(0, INT)))
            end, each = self._number("+", start, count), Local("%creature", given.type.item)
            yield For(
                f"%each {place} {given.name}",
                each.name,
                self._slice(given, start, end),
                tuple(self._fields(each, group)),
            )
            after = self._slice(given, self._number("+", start, most), Constant(LARGEST, INT))
            before = self._slice(given, Constant(0, INT), end)
            yield Assign(given.name, Operation("join", (before, after), given.type, self.place))
            yield Assign(absent.name, self._number("+", absent, self._number("-", most, count)))

    def _fields(self, creature: Local, group: Unsettled) -> Iterator[Statement]:
        """The steps of `Roster.record`, from the stat block again, with this run's rolls as if typed."""
        program, changes, of_class = self.program, group.changes, group.stock.of_class
        if not changes.dice:
            return
        settings = program.classes[of_class]

        def store(name: str, value: Expression) -> Store:
            return Store(creature, FieldName(of_class, name), value, self.place)

        typed: list[Statement] = [
            store(
                name, Local(f"%{name}", INT) if name in changes.dice else Constant(value, settings[name].type)
            )
            for name, value in changes.fields.items()
        ]
        for name, value in group.stock.fields.items():
            if value != group.records[0].fields[name] and name not in changes.fields:
                yield store(name, Constant(value, settings[name].type))
        for name, dice in changes.dice.items():
            yield Roll(
                f"%{name}", Constant(dice, DICE), (f"{in_words(name)} of ", Spoken(creature, "")), self.place
            )
        yield from typed
        if twin := self.twins.get(group.records[0]):
            names = Constant(tuple(changes.fields), list_of(TEXT))
            yield from (
                Call("%done", program.in_force[program.game.adjust].key, (creature, twin, names)),
                *typed,
            )
        if fill_in := filler_of(program, of_class):
            yield from (Call("%done", fill_in.key, (creature,)), *typed)

    def _number(self, sign: str, *operands: Expression) -> Expression:
        return Operation(sign, operands, INT, self.place)

    def _slice(self, items: Local, start: Expression, stop: Expression) -> Expression:
        return Operation("slice", (items, start, stop), items.type, self.place)
