"""Cuts one rule down to what is supposed of a question. It learns of the question only by asking."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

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
    For,
    Gather,
    If,
    Local,
    Loop,
    Operation,
    RulingValue,
    Statement,
    Store,
)
from tenfoot.program.mustering import texts_in
from tenfoot.program.operations import can_fail, folded
from tenfoot.program.rulebook import Rule
from tenfoot.program.shortcuts import Shortcut, is_short, same_constant
from tenfoot.program.supposing import VARIES, Given, Suppositions
from tenfoot.program.types import BOOL, UNKNOWN, list_of
from tenfoot.program.values import spell
from tenfoot.program.walking import (
    JUMPS,
    expressions_in,
    forget_what_is_set,
    walk,
    with_blocks,
    with_operands,
    with_parts,
)

_Known = dict[str, Expression]
_FIXED_FOR_A_CALLEE = (int, type(None))


def cut(rule: Rule, given: Given, ask: Callable[..., Any]) -> tuple[Rule, Shortcut]:
    """`ask` takes a method of `Suppositions`, and its arguments."""
    cutter = _Cutter(ask)
    named = zip(rule.inputs, rule.parameters, given, strict=True)
    fixed = {name: Constant(value, each.type) for name, each, value in named if value is not VARIES}
    body = without_idle_work(cutter.block(rule.body, dict(fixed)), cutter.quiet)
    left = replace(rule, body=body)
    return left, Shortcut.of(left, fixed, only_works_out(body, cutter.quiet))


class _Cutter:
    def __init__(self, ask: Callable[..., Any]) -> None:
        self.ask = ask
        self.quiet: set[str] = set()

    def block(self, block: Block, known: _Known) -> Block:
        """`known` holds the locals that are constants here, and is kept up to date."""
        kept: list[Statement] = []
        for statement in block:
            kept += self.statement(statement, known)
            if kept and type(kept[-1]) in JUMPS:
                break
        return tuple(kept)

    def statement(self, statement: Statement, known: _Known) -> Block:
        if type(statement) is Aside:
            for name in _rulings_read(statement):
                self.ask(Suppositions.tell_of, name)
            return ()
        if type(statement) is Decide:
            default = self.expression(known, statement.default)
            assumed = spell(default.value).capitalize() if isinstance(default, Constant) else statement.policy
            self.ask(Suppositions.assume, f"{statement.asked} {assumed}.")
            statement = Assign(statement.target, statement.default)
        statement = with_operands(statement, partial(self.expression, known))
        match statement:
            case Assign():
                return self._assignment(statement, known)
            case If():
                return self._either_way(statement.test, statement.body, statement.otherwise, known)
            case Call():
                return (self._call(statement, known),)
            case For(items=Constant(value=())):
                return ()
            case Loop() | For() | Gather():
                forget_what_is_set(inside := dict(known), statement)
                statement = with_blocks(statement, lambda body: self.block(body, inside))
                if isinstance(statement, Gather) and self._gathers_nothing(statement):
                    return self._assignment(Assign(statement.target, Constant((), list_of(UNKNOWN))), known)
            case Store(record, field, stored):
                is_plain = isinstance(stored, Constant) and not can_fail(record)
                if not self.ask(Suppositions.is_changed, field, stored.value if is_plain else VARIES):  # type: ignore[union-attr]
                    return ()
        forget_what_is_set(known, statement)
        return (statement,)

    def _assignment(self, assign: Assign, known: _Known) -> Block:
        if type(assign.value) is Constant:
            known[assign.target] = assign.value
        elif type(assign.value) is Local and assign.value.name == assign.target:
            return ()
        else:
            known.pop(assign.target, None)
        return (assign,)

    def _gathers_nothing(self, gather: Gather) -> bool:
        appends = any(
            isinstance(inner, Append) and inner.target == gather.target for inner in walk(gather.body)
        )
        return not appends and only_works_out(gather.body, self.quiet)

    def _either_way(self, test: Expression, body: Block, otherwise: Block, known: _Known) -> Block:
        """What both branches leave the same is still known after them."""
        if type(test) is Constant:
            return self.block(body if test.value else otherwise, known)
        inside = dict(known), dict(known)
        if isinstance(test, Local) and test.type == BOOL:
            inside[0][test.name], inside[1][test.name] = YES, NO
        branches = self.block(body, inside[0]), self.block(otherwise, inside[1])
        going_on = [k for k, b in zip(inside, branches, strict=True) if not (b and type(b[-1]) in JUMPS)]
        first, *others = going_on or [{}]
        known.clear()
        known.update(
            (name, value)
            for name, value in first.items()
            if all(name in other and same_constant(value, other[name]) for other in others)
        )
        return (If(test, *branches),) if any(branches) or can_fail(test) else ()

    def _call(self, call: Call, known: _Known) -> Statement:
        """A call of a rule that is one short formula becomes that formula."""
        given = tuple(
            each.value
            if isinstance(each, Constant) and isinstance(each.value, _FIXED_FOR_A_CALLEE)
            else VARIES
            for each in call.arguments
        )
        key = self.ask(Suppositions.awake, call.rule)
        while (callee := self.ask(Suppositions.call, key, given)).passes_to:
            key = callee.passes_to
        call = call if key == call.rule else Call(call.target, key, call.arguments)
        self.quiet.update([call.rule] * callee.is_quiet)
        statement, result = call, callee.always
        if callee.formula and not any(map(can_fail, call.arguments)):
            value = self.expression(dict(zip(callee.inputs, call.arguments, strict=True)), callee.formula)
            if is_short(value):
                statement, result = Assign(call.target, value), value  # type: ignore[assignment]
        known.pop(call.target, None)
        if isinstance(result, Constant):
            known[call.target] = result
        return statement

    def expression(self, known: Mapping[str, Expression], expression: Expression) -> Expression:
        if type(expression) is Local:
            return known.get(expression.name, expression)
        if type(expression) is Field:
            value = self.ask(Suppositions.read, expression.field)
            if value is not VARIES and not can_fail(expression.record):
                return Constant(value, expression.type)
            return with_parts(expression, partial(self.expression, known))
        if type(expression) is Operation:
            return self._operation(known, expression)
        if type(expression) is Conditional:
            return self._conditional(known, expression)
        if type(expression) is RulingValue:
            return Constant(self.ask(Suppositions.ruling, expression.name), expression.type)
        if type(expression) is Constant and isinstance(expression.value, (str, tuple)):
            self.ask(Suppositions.name, tuple(texts_in((expression.value,))))
        return expression

    def _operation(self, known: Mapping[str, Expression], operation: Operation) -> Expression:
        match operation.name, operation.operands:
            case "==", (other, Constant(str(text))):
                if self.ask(Suppositions.is_unknown, text) and not can_fail(other):
                    self.expression(known, other)
                    return NO
            case "length", (Field(Local(), field),):
                if (length := self.ask(Suppositions.length, field)) is not VARIES:
                    return Constant(length, operation.type)
        return folded(with_parts(operation, partial(self.expression, known)))  # type: ignore[arg-type]

    def _conditional(self, known: Mapping[str, Expression], choice: Conditional) -> Expression:
        test = self.expression(known, choice.test)
        if isinstance(test, Constant):
            return self.expression(known, choice.then if test.value else choice.otherwise)
        then, otherwise = self.expression(known, choice.then), self.expression(known, choice.otherwise)
        if same_constant(then, otherwise) and not can_fail(test):
            return then
        if same_constant(then, YES) and same_constant(otherwise, NO) and choice.type == BOOL:
            return test
        return Conditional(test, then, otherwise, choice.type)


@lru_cache(maxsize=4096)
def _rulings_read(narration: Aside) -> list[str]:
    return [part.name for part in expressions_in(narration.body) if isinstance(part, RulingValue)]
