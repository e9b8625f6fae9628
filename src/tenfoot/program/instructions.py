"""The instructions of a lowered rule.

An expression changes nothing and rolls nothing, though it may fail. Everything else is a statement.
Locals that the lowering made start with "%", so they cannot meet a user's names.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from tenfoot.errors import Place
from tenfoot.program.types import BOOL, NONE, Type, record_of
from tenfoot.program.values import Value


class FieldName(NamedTuple):
    of_class: str
    name: str


@dataclass(frozen=True, eq=False)
class Constant:
    value: Value
    type: Type


@dataclass(frozen=True, eq=False)
class Local:
    name: str
    type: Type


@dataclass(frozen=True, eq=False)
class RulingValue:
    name: str
    type: Type


@dataclass(frozen=True, eq=False)
class TheScene:
    type: Type


@dataclass(frozen=True, eq=False)
class Field:
    record: "Expression"
    field: FieldName
    type: Type


@dataclass(frozen=True, eq=False)
class Operation:
    """One of `operations.OPERATIONS`."""

    name: str
    operands: tuple["Expression", ...]
    type: Type
    place: Place


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class Assign:
    target: str
    value: Expression


@dataclass(frozen=True, eq=False)
class Store:
    record: Expression
    field: FieldName
    value: Expression
    place: Place


@dataclass(frozen=True, eq=False)
class If:
    test: Expression
    body: "Block"
    otherwise: "Block" = ()


@dataclass(frozen=True, eq=False)
class Loop:
    """Repeats until a Break or a Return. Only this can run for ever."""

    label: str
    body: "Block"


@dataclass(frozen=True, eq=False)
class For:
    label: str
    target: str
    items: Expression
    """A list, or the operation "range", which stands nowhere else."""
    body: "Block"


@dataclass(frozen=True, eq=False)
class Section:
    """An inlined rule, which a Break leaves. Its result goes to `target`."""

    label: str
    target: str
    result: Type
    body: "Block"


@dataclass(frozen=True, eq=False)
class Break:
    label: str


@dataclass(frozen=True, eq=False)
class Continue:
    label: str


@dataclass(frozen=True, eq=False)
class Return:
    value: Expression


@dataclass(frozen=True, eq=False)
class Gather:
    """Makes a list of what its body appends."""

    target: str
    body: "Block"


@dataclass(frozen=True, eq=False)
class Append:
    target: str
    value: Expression
    place: Place
    in_any_order: bool = False
    """Whether nothing can tell the order of these numbers, so that an engine may keep them sorted."""


@dataclass(frozen=True, eq=False)
class Call:
    target: str
    rule: str
    arguments: tuple[Expression, ...]


@dataclass(frozen=True, eq=False)
class Roll:
    target: str
    dice: Expression
    """Dice, or a list of them."""
    wording: Wording
    place: Place


@dataclass(frozen=True, eq=False)
class Faces:
    """One throw, as the list of what each die shows, lowest first."""

    target: str
    dice: Expression
    """A list of plain dice."""
    explodes: bool
    """If so there is one lot, and each highest face brings another die."""
    wording: Wording
    place: Place


@dataclass(frozen=True, eq=False)
class Pick:
    target: str
    items: Expression
    """Never empty."""
    wording: Wording
    is_told: bool


@dataclass(frozen=True, eq=False)
class PickSeveral:
    """Items at so many different places, in the list's order. The list has enough."""

    target: str
    items: Expression
    count: Expression
    wording: Wording
    is_told: bool
    in_any_order: bool


@dataclass(frozen=True, eq=False)
class Muster:
    """A list of new creatures."""

    target: str
    like: Expression
    """The name of a kind, or a creature to copy."""
    count: Expression
    place: Place


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class Aside:
    """Work done only for narration. Odds and playtests drop it."""

    body: "Block"


@dataclass(frozen=True, eq=False)
class Say:
    wording: Wording


@dataclass(frozen=True, eq=False)
class Fold:
    """Opens or closes a stretch of the story that is told only on request."""

    opens: bool


@dataclass(frozen=True, eq=False)
class Passed:
    """The start of a line of a house rule. Like narration, it stands only in an Aside."""

    place: Place


@dataclass(frozen=True, eq=False)
class Tally:
    name: str
    amount: Expression


@dataclass(frozen=True, eq=False)
class CameIntoPlay:
    book: str


Step: TypeAlias = Literal["note the dice", "may rehearse", "open", "close", "differs"]


@dataclass(frozen=True, eq=False)
class Rehearsal:
    """One step in finding what the book's own rule would have done. See `coming_into_play.py`."""

    step: Step
    target: str
    book: str
    is_whole: bool
    """Whether the rule can change anything, so that the whole world must be put back and compared."""
    value: Expression = NO_VALUE
    earlier: Expression = NO_VALUE


@dataclass(frozen=True, eq=False)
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
_COMPOUNDS = frozenset(get_args(Compound))
_OPERANDS: dict[type, tuple[str, ...]] = {
    Assign: ("value",),
    Store: ("value", "record"),
    If: ("test",),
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
    if isinstance(statement, Call):
        return statement.arguments
    found = [getattr(statement, name) for name in _OPERANDS.get(type(statement), ())]
    if wording := getattr(statement, "wording", ()):
        found += [part.value for part in wording if isinstance(part, Spoken)]
    return found


def with_operands(statement: Statement, change: Callable[[Expression], Expression]) -> Statement:
    """The statement with each operand changed, and without its narration."""
    if isinstance(statement, Call):
        return Call(statement.target, statement.rule, tuple(map(change, statement.arguments)))
    changed = {name: change(getattr(statement, name)) for name in _OPERANDS.get(type(statement), ())}
    return altered(statement, **changed, **({"wording": ()} if hasattr(statement, "wording") else {}))


def altered(statement: Statement, **changes: Any) -> Statement:
    """As `dataclasses.replace`, in a third of the time: compiling an edited rule does little else."""
    return type(statement)(**vars(statement) | changes) if changes else statement


def with_blocks(statement: Statement, change: Callable[[Block], Block]) -> Statement:
    if isinstance(statement, If):
        return If(statement.test, change(statement.body), change(statement.otherwise))
    return altered(statement, body=change(statement.body)) if isinstance(statement, Compound) else statement


def target_of(statement: Statement) -> str | None:
    """The local that a statement sets."""
    return getattr(statement, "target", None)


def walk(block: Block) -> Iterator[Statement]:
    """Every statement of a block, at any depth, in the order written."""
    waiting = list(reversed(block))
    while waiting:
        statement = waiting.pop()
        yield statement
        if type(statement) in _COMPOUNDS:
            waiting += reversed(statement.body + getattr(statement, "otherwise", ()))  # type: ignore[union-attr]


def parts(*expressions: Expression) -> Iterator[Expression]:
    """The expressions, and everything inside them."""
    waiting = list(expressions)
    while waiting:
        expression = waiting.pop()
        yield expression
        if isinstance(expression, Operation):
            waiting += expression.operands
        elif isinstance(expression, Field):
            waiting.append(expression.record)
        elif isinstance(expression, Conditional):
            waiting += (expression.test, expression.then, expression.otherwise)


def with_parts(expression: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The expression with its immediate parts changed."""
    match expression:
        case Operation(name, inner, of_type, place):
            return Operation(name, tuple(map(change, inner)), of_type, place)
        case Field(record, field, of_type):
            return Field(change(record), field, of_type)
        case Conditional(test, then, otherwise, of_type):
            return Conditional(change(test), change(then), change(otherwise), of_type)
    return expression


def expressions_in(block: Block) -> Iterator[Expression]:
    return parts(*(operand for statement in walk(block) for operand in operands(statement)))
