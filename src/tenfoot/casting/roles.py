"""Runs the small rules by which a game tells Python about its creatures. None may roll or ask."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from tenfoot.engines import machine
from tenfoot.errors import Fault, FaultsError
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.types import record_of
from tenfoot.program.values import Cast, Record, Value


def blank_record(program: Program, of_class: str, name: str = "") -> Record:
    fields = {name: setting.default for name, setting in program.classes[of_class].items()}
    return Record(of_class, name or of_class.lower(), fields)


def filled_in(program: Program, rulings: Mapping[str, Value], record: Record) -> dict[str, Value]:
    """A record's fields, once its book's `fill_in` has worked out those that were left out."""
    rule = filler_of(program, record.of_class)
    return dict(_run(program, rule, rulings, record).after[record] if rule else record.fields)


def filler_of(program: Program, of_class: str) -> Rule | None:
    rule = program.in_force.get(program.game.fill_in)
    return (
        rule if rule and [parameter.type for parameter in rule.parameters] == [record_of(of_class)] else None
    )


def adjusted(
    program: Program, rulings: Mapping[str, Value], record: Record, was: Record, typed: Collection[str]
) -> dict[str, Value]:
    """A record's fields, once whatever follows from the typed ones has followed them."""
    rule = program.in_force.get(program.game.adjust)
    if rule is None or not typed or record.of_class != program.creature_class:
        return dict(record.fields)
    after = _run(program, rule, rulings, record, replace(was, name=""), tuple(typed)).after[record]
    return {**after, **{name: record.fields[name] for name in typed}}


def worked_out(program: Program, rulings: Mapping[str, Value], role: str, *records: Record) -> Value:
    """What the rule that fills a role says of some creatures, or None if the game has no such rule."""
    rule = program.in_force.get(getattr(program.game, role))
    return _run(program, rule, rulings, *records).result if rule else None


def _run(program: Program, rule: Rule, rulings: Mapping[str, Value], *arguments: Value) -> machine.Run:
    records = tuple(each for each in arguments if isinstance(each, Record))
    kinds = ["record" if isinstance(each, Record) else "list" for each in arguments]
    if [parameter.type.kind for parameter in rule.parameters] != kinds:
        problem = f"{rule.name} does not take what its role is given."
        raise FaultsError(Fault(rule.place, problem, 'See "Writing a game" in the manual.'))
    cast = Cast(blank_record(program, "Scene"), arguments, records)
    done = machine.run(program, rule, rulings, cast, lambda request, story: None)
    if done.waiting_for or done.endless:
        problem = f"{rule.name} must come to an end without rolling or asking: it runs once, before any dice."
        if done.house_line and done.house_line.file != rule.place.file:
            problem = f"This line is run by {rule.name}, as creatures are made. {problem}"
        raise FaultsError(
            Fault(done.house_line or rule.place, problem, "Roll in the rule that begins the fight.")
        )
    return done
