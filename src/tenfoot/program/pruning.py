"""Cuts a program down to what one question needs, for the engines that do not narrate.

Narration goes, decisions take their defaults, and rulings become constants. So does any field that is
the same in every record and is never changed, and a spell that nobody has. What is left also says which
rulings and decisions the answer rests on. The pruned program rolls the same dice in the same order as the
whole one.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, groupby

from tenfoot.program.counters import with_counters_capped
from tenfoot.program.effects import Effects, effects_of_rules
from tenfoot.program.idle import only_works_out, without_idle_work
from tenfoot.program.instructions import (
    NO,
    YES,
    Append,
    Aside,
    Assign,
    Block,
    Call,
    Conditional,
    Constant,
    Decide,
    Expression,
    Field,
    FieldName,
    For,
    Gather,
    If,
    Jump,
    Local,
    Loop,
    Operation,
    RulingValue,
    Statement,
    Store,
    expressions_in,
    target_of,
    walk,
    with_blocks,
    with_operands,
    with_parts,
)
from tenfoot.program.mustering import models_for, texts_in
from tenfoot.program.operations import can_fail, folded
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.shortcuts import always_gives, formula_of, is_short, passes_on, same_constant
from tenfoot.program.types import BOOL, UNKNOWN, list_of
from tenfoot.program.values import Cast, Record, Value, spell

_Known = dict[str, Expression]


@dataclass(frozen=True)
class Pruned:
    program: Program
    rules: Mapping[str, Rule]
    """Each after those that it calls, so the question's own rule is last."""
    cast: Cast
    rulings: frozenset[str]
    narrated_rulings: frozenset[str]
    """Those that narration reads, which bear on a story though not on its odds."""
    decisions: tuple[str, ...]
    fields: frozenset[FieldName]
    """Those that the answer rests on, whether or not they became constants."""
    models: Mapping[str, Record]
    """For each kind that may be mustered."""

    @property
    def entry(self) -> Rule:
        return list(self.rules.values())[-1]

    @cached_property
    def whole(self) -> Effects:
        return effects_of_rules(self.rules)[self.entry.key]


def prune(
    program: Program, rule: Rule, rulings: Mapping[str, Value], cast: Cast, company: Sequence[Record] = ()
) -> Pruned:
    """A creature that may be mustered wakes the rules of its traits, and those may muster others.

    The program also suits the `company`, so that questions about any of them can share it.
    """
    models: dict[str, Record] = {}
    while True:
        records = _distinct((cast.scene, *company, *cast.records, *models.values()))
        uniform = tuple(_uniform_fields(program, records).items())
        given = (
            *rulings.values(),
            *cast.arguments,
            *dict.fromkeys(chain(*(r.fields.values() for r in records))),
        )
        rules, pruner = _pruned_rules(
            program, rule.key, tuple(rulings.items()), uniform, _unknown(program, given)
        )
        if (wanted := models_for(rules, given, cast)).keys() <= models.keys():
            break
        models |= wanted
    met, told = frozenset(pruner.rulings_met), frozenset(pruner.rulings_told)
    decisions = tuple(dict.fromkeys(decision for _, decision in pruner.decisions))
    return Pruned(program, rules, cast, met, told, decisions, frozenset(pruner.fields_met), models)


@lru_cache(maxsize=32)
def _pruned_rules(
    program: Program,
    key: str,
    rulings: tuple[tuple[str, Value], ...],
    uniform: tuple[tuple[FieldName, Value], ...],
    unknown_spells: frozenset[str],
) -> tuple[dict[str, Rule], "_Pruner"]:
    """Kept, since the points of a sweep mostly differ only in how many there are of each creature."""
    # Start by supposing that no field changes, and give up each one that a reachable line stores to.
    pruner = _Pruner(program, dict(rulings), dict(uniform), unknown_spells)
    while True:
        pruner.rule(key)
        if not pruner.give_up_what_was_wrong():
            return with_counters_capped(called_from(key, pruner.done)), pruner


def _unknown(program: Program, given: Iterable[Value]) -> frozenset[str]:
    spells = {feature.name.replace("_", " ") for feature in program.features if feature.kind == "spell"}
    return frozenset(spells.difference(texts_in(given)) if spells else ())


def called_from(key: str, rules: Mapping[str, Rule]) -> dict[str, Rule]:
    """A rule and those that it reaches, in their given order."""
    needed = {key}
    for caller in reversed(list(rules)):
        if caller in needed:
            needed.update(call.rule for call in walk(rules[caller].body) if isinstance(call, Call))
    return {key: rule for key, rule in rules.items() if key in needed}


def _uniform_fields(program: Program, records: Iterable[Record]) -> dict[FieldName, Value]:
    firsts: dict[str, Mapping[str, Value]] = {}
    unlike: set[tuple[str, str]] = set()
    for record in records:
        first = firsts.setdefault(record.of_class, record.fields)
        unlike.update(
            (record.of_class, name) for name, value in first.items() if record.fields[name] != value
        )
    return {
        field: value
        for of_class, first in firsts.items()
        for name, value in first.items()
        if (field := FieldName(of_class, name)) not in unlike
        and not (value and program.field_type(field).has_records)
    }


def _distinct(records: Iterable[Record]) -> list[Record]:
    """One of each row of like creatures."""
    return [next(alike) for _, alike in groupby(records, lambda record: (record.of_class, record.fields))]


class _Pruner:
    def __init__(
        self,
        program: Program,
        rulings: Mapping[str, Value],
        fixed: Mapping[FieldName, Value],
        unknown_spells: frozenset[str],
    ):
        self.unknown_spells = unknown_spells
        self.named: set[str] = set()
        """The texts that a reachable line could hand on."""
        self.quiet: set[str] = set()
        self.program, self.rulings, self.fixed = program, rulings, fixed
        self.done: dict[str, Rule] = {}
        self._supposed: set[FieldName | str] = set()
        """The fields and spells that the rule in hand, or any that it calls, has asked about."""
        self._supposed_by: dict[str, set[FieldName | str]] = {}
        self.stored: set[FieldName] = set()
        self.fields_met: set[FieldName] = set()
        self.rulings_met: set[str] = set()
        self.rulings_told: set[str] = set()
        self.decisions: dict[tuple[str, str], None] = {}
        """Each with the key of the rule that meets it."""
        self._in_hand = ""

    def rule(self, key: str) -> Rule:
        if key not in self.done:
            callers, self._supposed = self._supposed, set()
            caller, self._in_hand = self._in_hand, key
            rule = self.program.rules[key]
            body = without_idle_work(self.block(rule.body, {}), self.quiet)
            self.done[key] = replace(rule, body=body)
            if only_works_out(body, self.quiet):
                self.quiet.add(key)
            self._supposed_by[key], self._supposed, self._in_hand = self._supposed, callers, caller
        self._supposed |= self._supposed_by[key]
        return self.done[key]

    def give_up_what_was_wrong(self) -> bool:
        """Only the rules that rested on it need pruning again."""
        wrong = (self.stored & self.fixed.keys()) | (self.named & self.unknown_spells)
        self.fixed = {field: value for field, value in self.fixed.items() if field not in wrong}
        self.unknown_spells -= self.named
        self.done = {key: rule for key, rule in self.done.items() if self._supposed_by[key].isdisjoint(wrong)}
        self.quiet &= self.done.keys()
        self.decisions = {met: None for met in self.decisions if met[0] in self.done}
        return bool(wrong)

    def block(self, block: Block, known: _Known) -> Block:
        """`known` holds the locals that are constants here, and is kept up to date."""
        kept: list[Statement] = []
        for statement in block:
            kept += self.statement(statement, known)
            if kept and isinstance(kept[-1], Jump):
                break
        return tuple(kept)

    def statement(self, statement: Statement, known: _Known) -> Block:
        if isinstance(statement, Aside):
            self.rulings_told.update(
                p.name for p in expressions_in(statement.body) if isinstance(p, RulingValue)
            )
            return ()
        if isinstance(statement, Decide):
            default = self.expression(statement.default, known)
            assumed = spell(default.value).capitalize() if isinstance(default, Constant) else statement.policy
            self.decisions[self._in_hand, f"{statement.asked} {assumed}."] = None
            statement = Assign(statement.target, statement.default)
        statement = with_operands(statement, lambda operand: self.expression(operand, known))
        match statement:
            case If(Constant(value), body, otherwise):
                return self.block(body if value else otherwise, known)
            case If(test, body, otherwise):
                return self._either_way(test, body, otherwise, known)
            case For(items=Constant(value=())):
                return ()
            case Assign(target, Local(name)) if name == target:
                return ()
            case Loop() | For() | Gather():
                inside = dict(known)
                _forget(inside, (statement,))
                statement = with_blocks(statement, lambda body: self.block(body, inside))
                if isinstance(statement, Gather) and self._gathers_nothing(statement):
                    statement = Assign(statement.target, Constant((), list_of(UNKNOWN)))
            case Store(record, field, Constant(value)) if (
                field in self.fixed and self.fixed[field] == value and not can_fail(record)
            ):
                self._supposed.add(field)
                return ()
            case Store(field=field):
                self.stored.add(field)
            case Call():
                return self._call(statement, known)
        _forget(known, (statement,))
        if isinstance(statement, Assign) and isinstance(statement.value, Constant):
            known[statement.target] = statement.value
        return (statement,)

    def _gathers_nothing(self, gather: Gather) -> bool:
        appends = any(
            isinstance(inner, Append) and inner.target == gather.target for inner in walk(gather.body)
        )
        return not appends and only_works_out(gather.body, self.quiet)

    def _either_way(self, test: Expression, body: Block, otherwise: Block, known: _Known) -> Block:
        """What both branches leave the same is still known after them."""
        inside = dict(known), dict(known)
        if isinstance(test, Local) and test.type == BOOL:
            inside[0][test.name], inside[1][test.name] = YES, NO
        branches = self.block(body, inside[0]), self.block(otherwise, inside[1])
        going_on = [k for k, b in zip(inside, branches, strict=True) if not (b and isinstance(b[-1], Jump))]
        first, *others = going_on or [{}]
        known.clear()
        known.update(
            (name, value)
            for name, value in first.items()
            if all(name in other and same_constant(value, other[name]) for other in others)
        )
        return (If(test, *branches),) if any(branches) or can_fail(test) else ()

    def _call(self, call: Call, known: _Known) -> Block:
        while passed_to := passes_on(self.rule(call.rule)):
            call = Call(call.target, passed_to, call.arguments)
        statement, always = self._as_formula(call), always_gives(self.rule(call.rule))
        known.pop(call.target, None)
        if given := statement.value if isinstance(statement, Assign) else always:
            known.update({call.target: given} if isinstance(given, Constant) else {})
        return (statement,)

    def _as_formula(self, call: Call) -> Statement:
        """A call of a rule that is one short formula becomes that formula."""
        callee = self.rule(call.rule)
        formula = formula_of(callee.body)
        if formula is None or any(can_fail(argument) for argument in call.arguments):
            return call
        value = self.expression(formula, dict(zip(callee.inputs, call.arguments, strict=True)))
        return Assign(call.target, value) if is_short(value) else call

    def expression(self, expression: Expression, known: _Known) -> Expression:
        if isinstance(expression, Field):
            self.fields_met.add(expression.field)
            self._supposed.add(expression.field)
        match expression:
            case Local(name):
                return known.get(name, expression)
            case Constant(value):
                self.named.update(texts_in((value,)))
                return expression
            case Operation("==", (other, Constant(str(text)))) if (
                text in self.unknown_spells and not can_fail(other)
            ):
                self._supposed.add(text)
                self.expression(other, known)
                return NO
            case RulingValue(name, of_type):
                self.rulings_met.add(name)
                return Constant(self.rulings[name], of_type)
            case Field(record, field, of_type) if field in self.fixed and not can_fail(record):
                return Constant(self.fixed[field], of_type)
            case Conditional(test, then, otherwise, of_type):
                test = self.expression(test, known)
                if isinstance(test, Constant):
                    return self.expression(then if test.value else otherwise, known)
                then, otherwise = self.expression(then, known), self.expression(otherwise, known)
                if same_constant(then, otherwise) and not can_fail(test):
                    return then
                if of_type == BOOL and same_constant(then, YES) and same_constant(otherwise, NO):
                    return test
                return Conditional(test, then, otherwise, of_type)
        expression = with_parts(expression, lambda part: self.expression(part, known))
        return folded(expression) if isinstance(expression, Operation) else expression


def _forget(known: _Known, block: Block) -> None:
    if known:
        for statement in walk(block):
            known.pop(target_of(statement) or "", None)
