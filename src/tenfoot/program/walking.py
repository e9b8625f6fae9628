"""Goes through statements and expressions, to read their parts or to change them."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, TypeVar, get_args

from tenfoot.program.instructions import (
    Append,
    Assign,
    Block,
    Call,
    Compound,
    Conditional,
    Decide,
    Expression,
    Faces,
    Field,
    For,
    If,
    Jump,
    Muster,
    Operation,
    Pick,
    PickSeveral,
    Rehearsal,
    Return,
    Roll,
    Spoken,
    Statement,
    Store,
    Tally,
)

_T = TypeVar("_T")

# Testing for a union is several times slower, and every pass does it for every statement.
_COMPOUNDS, JUMPS = frozenset(get_args(Compound)), frozenset(get_args(Jump))
_OPERANDS: dict[type, tuple[str, ...]] = {
    Store: ("value", "record"),
    For: ("items",),
    Return: ("value",),
    Append: ("value",),
    Roll: ("dice",),
    Faces: ("dice",),
    Pick: ("items",),
    PickSeveral: ("items", "count"),
    Muster: ("like", "count"),
    Decide: ("who", "default", "options"),
    Tally: ("amount",),
    Rehearsal: ("value", "earlier"),
}


def operands(statement: Statement) -> Sequence[Expression]:
    """The expressions that a statement itself evaluates, in order. Narration comes last."""
    if type(statement) is Assign or type(statement) is Return:
        return (statement.value,)
    if type(statement) is If:
        return (statement.test,)
    if type(statement) is Call:
        return statement.arguments
    found = [getattr(statement, name) for name in _OPERANDS.get(type(statement), ())]
    if wording := getattr(statement, "wording", ()):
        found += [part.value for part in wording if isinstance(part, Spoken)]
    return found


def with_operands(statement: Statement, change: Callable[[Expression], Expression]) -> Statement:
    """With each operand changed, and without its narration. If that is no change, the very same."""
    if type(statement) is Assign:
        value = change(statement.value)
        return statement if value is statement.value else Assign(statement.target, value)
    if type(statement) is If:
        test = change(statement.test)
        return statement if test is statement.test else If(test, statement.body, statement.otherwise)
    if type(statement) is Call:
        arguments = tuple(map(change, statement.arguments))
        return (
            statement
            if arguments == statement.arguments
            else Call(statement.target, statement.rule, arguments)
        )
    changes: dict[str, Any] = {"wording": ()} if getattr(statement, "wording", ()) else {}
    for name in _OPERANDS.get(type(statement), ()):
        if (now := change(was := getattr(statement, name))) is not was:
            changes[name] = now
    return altered(statement, **changes) if changes else statement


def altered(statement: Statement, **changes: Any) -> Statement:
    """As `dataclasses.replace`, in a third of the time: compiling an edited rule does little else."""
    return type(statement)(**vars(statement) | changes) if changes else statement


def with_blocks(statement: Statement, change: Callable[[Block], Block]) -> Statement:
    """The very same statement, if no block changes."""
    if type(statement) not in _COMPOUNDS:
        return statement
    was: Any = statement
    body = change(was.body)
    if isinstance(statement, If):
        otherwise = change(was.otherwise)
        return was if (body, otherwise) == (was.body, was.otherwise) else If(was.test, body, otherwise)
    return was if body == was.body else altered(was, body=body)


def target_of(statement: Statement) -> str | None:
    """The local that a statement sets."""
    return getattr(statement, "target", None)


@lru_cache(maxsize=8192)
def walk(block: Block) -> Block:
    """Every statement of a block, at any depth, in the order written."""
    found: list[Statement] = []
    statement: Any
    for statement in block:
        found.append(statement)
        if type(statement) in _COMPOUNDS:
            found += walk(statement.body)
            if type(statement) is If and statement.otherwise:
                found += walk(statement.otherwise)
    return tuple(found)


def parts(*expressions: Expression) -> list[Expression]:
    """The expressions, and everything inside them."""
    found = list(expressions)
    for expression in found:
        if type(expression) is Operation:
            found += expression.operands
        elif type(expression) is Field:
            found.append(expression.record)
        elif type(expression) is Conditional:
            found += (expression.test, expression.then, expression.otherwise)
    return found


def with_parts(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The expression with its immediate parts changed. If that is no change, the very same."""
    # Patterns that name each part take twice as long.
    if type(expression) is Operation:
        inner = tuple(map(change, expression.operands))
        if inner != expression.operands:
            return Operation(expression.name, inner, expression.type, expression.place)
    elif type(expression) is Field:
        if (record := change(expression.record)) is not expression.record:
            return Field(record, expression.field, expression.type)
    elif type(expression) is Conditional:
        were = expression.test, expression.then, expression.otherwise
        if (are := (change(were[0]), change(were[1]), change(were[2]))) != were:
            return Conditional(*are, expression.type)
    return expression


@lru_cache(maxsize=8192)
def own_expressions(statement: Statement) -> Sequence[Expression]:
    """Its operands, and all inside them. Every pass asks, and some ask again for each enclosing loop."""
    return parts(*operands(statement))


def expressions_in(block: Block) -> Iterator[Expression]:
    return chain.from_iterable(map(own_expressions, walk(block)))


def forget_what_is_set(known: dict[str, _T], statement: Statement) -> None:
    """Takes out the locals that a statement, or any inside it, gives a value to."""
    for inner in walk((statement,)) if known and type(statement) in _COMPOUNDS else (statement,):
        known.pop(target_of(inner) or "", None)
