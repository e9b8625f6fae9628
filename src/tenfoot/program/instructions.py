"""The instructions of a lowered rule.

An expression changes nothing and rolls nothing, though it may fail. Everything else is a statement.
Locals that the lowering made start with "%", so they cannot meet a user's names.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args

from tenfoot.errors import Place
from tenfoot.frozen import one_of_a_kind
from tenfoot.program.types import BOOL, NONE, Type, record_of
from tenfoot.program.values import Value

_T = TypeVar("_T")


class FieldName(NamedTuple):
    of_class: str
    name: str


@one_of_a_kind
class Constant:
    value: Value
    type: Type


@one_of_a_kind
class Local:
    name: str
    type: Type


@one_of_a_kind
class RulingValue:
    name: str
    type: Type


@one_of_a_kind
class TheScene:
    type: Type


@one_of_a_kind
class Field:
    record: "Expression"
    field: FieldName
    type: Type


@one_of_a_kind
class Operation:
    """One of `operations.OPERATIONS`."""

    name: str
    operands: tuple["Expression", ...]
    type: Type
    place: Place


@one_of_a_kind
class Conditional:
    test: "Expression"
    then: "Expression"
    otherwise: "Expression"
    type: Type


Expression: TypeAlias = Constant | Local | RulingValue | TheScene | Field | Operation | Conditional

YES, NO, NO_VALUE = Constant(True, BOOL), Constant(False, BOOL), Constant(None, NONE)
SCENE = TheScene(record_of("Scene"))


class Spoken(NamedTuple):
    """A value inside narration. Its style is "", "dice", "+" or "one word|many words"."""

    value: Expression
    style: str


Wording: TypeAlias = tuple[str | Spoken, ...]


@one_of_a_kind
class Assign:
    target: str
    value: Expression


@one_of_a_kind
class Store:
    record: Expression
    field: FieldName
    value: Expression
    place: Place


@one_of_a_kind
class If:
    test: Expression
    body: "Block"
    otherwise: "Block" = ()


@one_of_a_kind
class Loop:
    """Repeats until a Break or a Return. Only this can run for ever."""

    label: str
    body: "Block"


@one_of_a_kind
class For:
    label: str
    target: str
    items: Expression
    """A list, or the operation "range", which stands nowhere else."""
    body: "Block"


@one_of_a_kind
class Section:
    """An inlined rule, which a Break leaves. Its result goes to `target`."""

    label: str
    target: str
    result: Type
    body: "Block"


@one_of_a_kind
class Break:
    label: str


@one_of_a_kind
class Continue:
    label: str


@one_of_a_kind
class Return:
    value: Expression


@one_of_a_kind
class Gather:
    """Makes a list of what its body appends."""

    target: str
    body: "Block"


@one_of_a_kind
class Append:
    target: str
    value: Expression
    place: Place
    in_any_order: bool = False
    """Whether nothing can tell the order of these numbers, so that an engine may keep them sorted."""


@one_of_a_kind
class Call:
    target: str
    rule: str
    arguments: tuple[Expression, ...]


@one_of_a_kind
class Roll:
    target: str
    dice: Expression
    """Dice, or a list of them."""
    wording: Wording
    place: Place


@one_of_a_kind
class Faces:
    """One throw, as the list of what each die shows, lowest first."""

    target: str
    dice: Expression
    """A list of plain dice."""
    explodes: bool
    """If so there is one lot, and each highest face brings another die."""
    wording: Wording
    place: Place


@one_of_a_kind
class Pick:
    target: str
    items: Expression
    """Never empty."""
    wording: Wording
    is_told: bool


@one_of_a_kind
class PickSeveral:
    """Items at so many different places, in the list's order. The list has enough."""

    target: str
    items: Expression
    count: Expression
    wording: Wording
    is_told: bool
    in_any_order: bool


@one_of_a_kind
class Muster:
    """A list of new creatures."""

    target: str
    like: Expression
    """The name of a kind, or a creature to copy."""
    count: Expression
    place: Place


@one_of_a_kind
class Decide:
    """A yes or no, or else a choice among `options`."""

    target: str
    who: Expression
    wording: Wording
    default: Expression
    options: Expression
    asked: str
    policy: str
    """The question and its default in plain words, for odds to list among their assumptions."""


@one_of_a_kind
class Aside:
    """Work done only for narration. Odds and playtests drop it."""

    body: "Block"


@one_of_a_kind
class Say:
    wording: Wording


@one_of_a_kind
class Fold:
    """Opens or closes a stretch of the story that is told only on request."""

    opens: bool


@one_of_a_kind
class Passed:
    """The start of a line of a house rule. Like narration, it stands only in an Aside."""

    place: Place


@one_of_a_kind
class Tally:
    name: str
    amount: Expression


@one_of_a_kind
class CameIntoPlay:
    book: str


Step: TypeAlias = Literal["note the dice", "may rehearse", "open", "close", "note the ending", "differs"]


@one_of_a_kind
class Rehearsal:
    """One step in finding what the book's own rule would have done. See `coming_into_play.py`."""

    step: Step
    target: str
    book: str
    is_whole: bool
    """Whether the rule can change anything, so that the whole world must be put back and compared."""
    value: Expression = NO_VALUE
    earlier: Expression = NO_VALUE


@one_of_a_kind
class Fail:
    failure: str
    """One of `operations.FAILURES`."""
    place: Place


Compound: TypeAlias = If | Loop | For | Section | Gather | Aside
Jump: TypeAlias = Break | Continue | Return | Fail
Chance: TypeAlias = Roll | Faces | Pick | PickSeveral
Action: TypeAlias = (
    Assign
    | Store
    | Append
    | Call
    | Chance
    | Muster
    | Decide
    | Say
    | Fold
    | Passed
    | Tally
    | CameIntoPlay
    | Rehearsal
)
Statement: TypeAlias = Compound | Jump | Action
Block: TypeAlias = tuple[Statement, ...]

BY_CHANCE: tuple[type, ...] = get_args(Chance)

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
