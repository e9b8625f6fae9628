"""A campaign as it is stored and exported. These records are the format that docs/storage.md describes.

Every value says what kind it is and every field goes by its name, so showing a campaign needs no books.
"""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated, Literal, TypeAlias, get_args

from pydantic import ConfigDict, Field

from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.values import LARGEST, SMALLEST

VERSION = 2
"""Of the database and of exported files alike. Any change to the records below raises it."""

MOST_RECORDS = 500
LONGEST_NAME = 200
LONGEST_NOTE = 10_000
SCENE = 0
"""The id of the record that holds the scene of the fight in progress."""

Name: TypeAlias = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Count: TypeAlias = Annotated[int, Field(ge=0, le=LARGEST)]
Side: TypeAlias = Literal["party", "foes", "aside"]
SIDES: tuple[Side, ...] = get_args(Side)


class _Checked:
    __pydantic_config__ = ConfigDict(strict=True, extra="forbid")


@frozen
class StoredDice(_Checked):
    dice: str


@frozen
class Reference(_Checked):
    record: Count


Single: TypeAlias = (
    bool | Annotated[int, Field(ge=SMALLEST, le=LARGEST)] | str | StoredDice | Reference | None
)
Stored: TypeAlias = Single | tuple[Single, ...]


@frozen
class Kept(_Checked):
    """A creature, a thing that it owns, or a record of any other class."""

    id: Count
    of_class: Name
    name: Name
    fields: Mapping[Name, Stored]
    number: Count | None = None
    """Tells it from others of its name."""
    kind: str = ""
    """The stat block that it was made from."""
    side: Side = "aside"
    owner: Count | None = None
    note: Annotated[str, Field(max_length=LONGEST_NOTE)] = ""

    def __str__(self) -> str:
        return self.name if self.number is None else f"{self.name} #{self.number}"


@frozen
class Setup(_Checked):
    """All of a state but its records."""

    books: tuple[Name, ...]
    """By name, from the base game up."""
    rulings: Mapping[Name, str] = field(default_factory=dict)
    """Those that the referee changed, as typed."""
    rounds: Count | None = None
    """How many rounds the fight in progress has had, if there is one."""
    lasting: Mapping[Name, Stored] = field(default_factory=dict)
    """Those fields of the scene that outlast a step, such as the turn."""


@frozen
class State:
    setup: Setup
    records: Mapping[int, Kept] = field(default_factory=dict)
    """By id, in the order in which they are listed."""

    def record(self, id: int) -> Kept:
        if id not in self.records:
            raise TenfootError("That is no longer in the campaign.")
        return self.records[id]

    def keeping(self, *records: Kept) -> "State":
        """With these records added, or in the place of those that have their ids."""
        return replace(self, records={**self.records, **{kept.id: kept for kept in records}})

    def set_up(self, setup: Setup) -> "State":
        return replace(self, setup=setup)


@frozen
class Marked(_Checked):
    text: str
    style: Literal["bold", "struck"]


Line: TypeAlias = tuple[str | Marked, ...]
"""Narration in no markup at all, from which any can be made."""


@frozen
class Action(_Checked):
    """What the rules are asked to do."""

    kind: Literal["rule", "thing rule", "begin fight", "fight round", "fight on", "dice", "table"]
    """A "thing rule" comes from the books that know its thing, which need not be the campaign's."""
    rule: str = ""
    """Or the dice, or the table."""
    arguments: Mapping[str, str] = field(default_factory=dict)
    """As typed. Records are given by their ids, with spaces between."""
    orders: bool = False
    """Whether the players choose what their characters do."""


@frozen
class Entry(_Checked):
    """What the log tells of a step."""

    title: str
    outcome: str = ""
    story: tuple[Line, ...] = ()
    changes: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    action: Action | None = None
    named: str = ""
    """Creatures that its result names, as they would be typed."""
    newcomers: tuple[Count, ...] = ()
    """Those that its rule gave, who stand aside until they are wanted."""
    tape: tuple[int, ...] = ()
    stops: tuple[int, ...] = ()
    """If a reply ended it: its answers before that reply, and where it had stopped earlier."""
    was_answered: bool = False


@frozen
class Step:
    entry: Entry
    state: State
    """As the step left it."""


@frozen
class StoredStep(_Checked):
    """A step with just the records that it added or changed. The others are as earlier steps left them."""

    entry: Entry
    setup: Setup
    present: Annotated[tuple[Count, ...], Field(max_length=MOST_RECORDS + 1)]
    records: tuple[Kept, ...] = ()


def stored_step(step: Step, before: State | None = None) -> StoredStep:
    earlier = before.records if before else {}
    changed = tuple(kept for kept in step.state.records.values() if not _alike(kept, earlier.get(kept.id)))
    return StoredStep(step.entry, step.state.setup, tuple(step.state.records), changed)


def _alike(kept: Kept, earlier: Kept | None) -> bool:
    # Python holds True equal to 1, and a field may have turned from the one kind into the other.
    return kept is earlier or repr(kept) == repr(earlier)


@frozen
class DieWanted(_Checked):
    rule: str
    """The rule that rolls, and who is in it."""
    label: str
    dice: str
    sides: int
    thrown: tuple[int, ...]
    """The faces already given for these dice."""


@frozen
class DecisionWanted(_Checked):
    who: str
    question: str
    options: tuple[str, ...]
    default: int


@frozen
class Waiting(_Checked):
    """A step that has stopped for a real die or a decision. It changes nothing until it ends."""

    action: Action
    title: str
    story: tuple[Line, ...]
    wanted: DieWanted | DecisionWanted
    tape: tuple[int, ...]
    earlier_stops: tuple[int, ...] = ()
    """How long the tape was each time it stopped before, so that a reply can be taken back."""
    so_far: tuple[Kept, ...] = ()
    """The records that it has changed up to here, to be shown beside its story."""


@frozen
class Settings(_Checked):
    """What undoing a step leaves alone."""

    name: Name
    real_dice: bool = False
    asks: bool = True
    """Whether decisions are put to the referee. Otherwise each takes its default."""
    orders: bool = False
    """Whether each character's action is one of those decisions."""


@frozen
class Campaign:
    id: str
    settings: Settings
    state: State
    revision: int
    """Rises with every change, an undo too, so it tells whether a page still shows the truth."""
    head: int
    """The number of the step in force. The first step is number 1."""
    undone: int
    """How many steps after it can still be redone."""
    waiting: Waiting | None

    @property
    def as_shown(self) -> State:
        return self.state.keeping(*self.waiting.so_far) if self.waiting else self.state


def checked_name(typed: str, what: str) -> str:
    name = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
    if not name:
        raise TenfootError(f"{what} needs a name.")
    if len(name) > LONGEST_NAME:
        raise TenfootError(f"A name may be {LONGEST_NAME} characters long.")
    return name


def checked_note(typed: str) -> str:
    if len(typed) > LONGEST_NOTE:
        raise TenfootError(f"A note may be {LONGEST_NOTE:,} characters long, and this has {len(typed):,}.")
    return typed.strip()
