"""Cuts a program down to what one question needs, for the engines that do not narrate.

Narration goes, decisions take their defaults, and rulings become constants. So does any field that is
the same in every record and is never changed. What is left also says which rulings and decisions the
answer rests on. The pruned program rolls the same dice in the same order as the whole one.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from tenfoot.program.counters import with_counters_capped
from tenfoot.program.instructions import (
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
    Return,
    RulingValue,
    Statement,
    Store,
    expressions_in,
    parts,
    target_of,
    walk,
    with_blocks,
    with_operands,
    with_parts,
)
from tenfoot.program.operations import can_fail, folded
from tenfoot.program.rulebook import Program, Rule
from tenfoot.program.types import UNKNOWN, list_of
from tenfoot.program.values import Cast, Value, spell

_Known = dict[str, Expression]
_LARGEST_FORMULA = 24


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

    @property
    def entry(self) -> Rule:
        return list(self.rules.values())[-1]


def prune(program: Program, rule: Rule, rulings: Mapping[str, Value], cast: Cast) -> Pruned:
    uniform = tuple(_uniform_fields(program, cast).items())
    rules, pruner = _pruned_rules(program, rule.key, tuple(rulings.items()), uniform)
    met, told = frozenset(pruner.rulings_met), frozenset(pruner.rulings_told)
    return Pruned(program, rules, cast, met, told, tuple(pruner.decisions))


@lru_cache(maxsize=32)
def _pruned_rules(
    program: Program,
    key: str,
    rulings: tuple[tuple[str, Value], ...],
    uniform: tuple[tuple[FieldName, Value], ...],
) -> tuple[dict[str, Rule], "_Pruner"]:
    """Kept, since the points of a sweep mostly differ only in how many there are of each creature."""
    fixed = dict(uniform)
    while True:
        # Start by supposing that no field changes, and give up each one that a reachable line stores to.
        pruner = _Pruner(program, dict(rulings), fixed)
        pruner.rule(key)
        if pruner.stored.isdisjoint(fixed):
            return with_counters_capped(called_from(key, pruner.done)), pruner
        fixed = {field: value for field, value in fixed.items() if field not in pruner.stored}


def called_from(key: str, rules: Mapping[str, Rule]) -> dict[str, Rule]:
    """A rule and those that it reaches, in their given order."""
    needed = {key}
    for caller in reversed(list(rules)):
        if caller in needed:
            needed.update(call.rule for call in walk(rules[caller].body) if isinstance(call, Call))
    return {key: rule for key, rule in rules.items() if key in needed}


def _uniform_fields(program: Program, cast: Cast) -> dict[FieldName, Value]:
    seen: dict[FieldName, set[Value]] = {}
    for record in (cast.scene, *cast.records):
        for name, value in record.fields.items():
            seen.setdefault(FieldName(record.of_class, name), set()).add(value)
    return {
        field: value
        for field, (value, *others) in seen.items()
        if not others and not (value and program.field_type(field).has_records)
    }


class _Pruner:
    def __init__(self, program: Program, rulings: Mapping[str, Value], fixed: Mapping[FieldName, Value]):
        self.program, self.rulings, self.fixed = program, rulings, fixed
        self.done: dict[str, Rule] = {}
        self.stored: set[FieldName] = set()
        self.rulings_met: set[str] = set()
        self.rulings_told: set[str] = set()
        self.decisions: dict[str, None] = {}

    def rule(self, key: str) -> Rule:
        if key not in self.done:
            rule = self.program.rules[key]
            self.done[key] = replace(rule, body=self.block(rule.body, {}))
        return self.done[key]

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
            self.decisions[f"{statement.asked} {assumed}."] = None
            statement = Assign(statement.target, statement.default)
        statement = with_operands(statement, lambda operand: self.expression(operand, known))
        match statement:
            case If(Constant(value), body, otherwise):
                return self.block(body if value else otherwise, known)
            case If(test, body, otherwise):
                branches = self.block(body, dict(known)), self.block(otherwise, dict(known))
                _forget(known, branches[0] + branches[1])
                return (If(test, *branches),) if any(branches) or can_fail(test) else ()
            case For(items=Constant(value=())):
                return ()
            case Loop() | For() | Gather():
                inside = dict(known)
                _forget(inside, (statement,))
                statement = with_blocks(statement, lambda body: self.block(body, inside))
                if _is_idle(statement):
                    return ()
                if isinstance(statement, Gather) and not statement.body:
                    statement = Assign(statement.target, Constant((), list_of(UNKNOWN)))
            case Store(field=field):
                self.stored.add(field)
            case Call():
                statement = self._as_formula(statement)
        _forget(known, (statement,))
        if isinstance(statement, Assign) and isinstance(statement.value, Constant):
            known[statement.target] = statement.value
        return (statement,)

    def _as_formula(self, call: Call) -> Statement:
        """A call of a rule that is one short formula becomes that formula."""
        callee = self.rule(call.rule)
        formula = _formula(callee.body)
        if formula is None or any(can_fail(argument) for argument in call.arguments):
            return call
        value = self.expression(formula, dict(zip(callee.inputs, call.arguments, strict=True)))
        return Assign(call.target, value) if _is_short(value) else call

    def expression(self, expression: Expression, known: _Known) -> Expression:
        match expression:
            case Local(name):
                return known.get(name, expression)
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
                if _same_constant(then, otherwise) and not can_fail(test):
                    return then
                return Conditional(test, then, otherwise, of_type)
        expression = with_parts(expression, lambda part: self.expression(part, known))
        return folded(expression) if isinstance(expression, Operation) else expression


def _forget(known: _Known, block: Block) -> None:
    if known:
        for statement in walk(block):
            known.pop(target_of(statement) or "", None)


def _is_idle(loop: Statement) -> bool:
    """Whether this is a comprehension's loop with nothing left in it but the unused results of calls."""
    return (
        isinstance(loop, For)
        and loop.target.startswith("%")
        and not can_fail(loop.items)
        and all(
            isinstance(inner, Assign) and inner.target.startswith("%call") and not can_fail(inner.value)
            for inner in loop.body
        )
    )


def _same_constant(first: Expression, second: Expression) -> bool:
    return isinstance(first, Constant) and isinstance(second, Constant) and first.value == second.value


def _is_short(expression: Expression) -> bool:
    return all(count < _LARGEST_FORMULA for count, _ in enumerate(parts(expression)))


def _formula(body: Block) -> Expression | None:
    """What a rule gives, if all it does is name a few values that cannot fail and return one."""
    named: _Known = {}

    def written_out(expression: Expression) -> Expression:
        if isinstance(expression, Local):
            return named.get(expression.name, expression)
        return with_parts(expression, written_out)

    for statement in body:
        if isinstance(statement, Return):
            return written_out(statement.value)
        if not isinstance(statement, Assign) or can_fail(statement.value):
            break
        named[statement.target] = written_out(statement.value)
        if not _is_short(named[statement.target]):
            break
    return None
