"""The instructions of a lowered rule.

An expression changes nothing and rolls nothing, though it may fail. Everything else is a statement.
Locals that the lowering made start with "%", so they cannot meet a user's names.
"""

from typing import Literal, NamedTuple, TypeAlias, get_args

from tenfoot.errors import Place
from tenfoot.frozen import one_of_a_kind
from tenfoot.program.types import BOOL, NONE, Type, record_of
from tenfoot.program.values import Value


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
