"""A stack of books, checked and lowered: its rules, rulings and record classes."""

import pickle
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from tenfoot.document.names import as_heading
from tenfoot.errors import Fault, Place
from tenfoot.frozen import frozen, one_of_a_kind
from tenfoot.program.effects import Effects, effects_of
from tenfoot.program.game import Game, Owned
from tenfoot.program.instructions import Block, FieldName
from tenfoot.program.types import Type
from tenfoot.program.values import Value

_LONGEST_SHORT_TITLE = 36

_unpickled = lru_cache(maxsize=4096)(pickle.loads)
"""Programs of one game then share most bodies, and with them the work that was done on each."""


@frozen
class Book:
    name: str
    path: Path
    files: tuple[str, ...]
    """Its own and those of its chapters, as messages name them."""
    prose: str
    builds_on: tuple[str, ...]
    constants: Mapping[str, Value]
    is_companion: bool
    """Whether it is only ground for other house rules to stand on."""

    @property
    def title(self) -> str:
        return self.prose.partition("\n")[0]

    @property
    def full_title(self) -> str:
        return self.title.removesuffix(".") or as_heading(self.name)

    @property
    def short_title(self) -> str:
        """Such as "B/X", for "B/X: the base game". A whole sentence gives way to the name."""
        short = self.full_title.partition(": ")[0]
        return short if len(short) <= _LONGEST_SHORT_TITLE else as_heading(self.name.replace("-", "_"))


@frozen
class Setting:
    """A ruling, or a field of a record: a typed name with a default and a description."""

    name: str
    type: Type
    default: Value
    prose: str
    book: str
    place: Place
    words: tuple[str, ...] = ()
    """The phrases in which a stat block gives its value."""
    least: int | None = None
    most: int | None = None

    @property
    def range(self) -> str:
        """In words, if it has one."""
        if self.least is None:
            return "" if self.most is None else f"{self.most:,} or less"
        return f"{self.least:,} or more" if self.most is None else f"from {self.least:,} to {self.most:,}"

    def allows(self, value: Value) -> bool:
        return not isinstance(value, int) or (
            (self.least is None or self.least <= value) and (self.most is None or value <= self.most)
        )


@frozen
class Feature:
    """A trait, a spell or a condition, as a reader meets it."""

    name: str
    kind: Literal["trait", "spell", "condition"]
    prose: str
    book: str
    place: Place
    words: tuple[str, ...]
    """The phrases by which stat blocks name it."""
    fields: tuple[str, ...]
    """Its numbers, apart from the field of its own name."""
    blows: str | None
    """The field that says which blows of a routine carry it, if it comes with blows."""


@frozen
class Vocabulary:
    """What a stack of books knows of the words in stat blocks, apart from its traits."""

    colour: tuple[str, ...]
    """Phrases that change no fight."""
    same_words: Mapping[str, str]


@frozen
class Parameter:
    name: str
    type: Type
    required: bool = True
    default: Value = None


@one_of_a_kind
class Rule:
    name: str
    book: str
    prose: str
    place: Place
    parameters: tuple[Parameter, ...]
    inputs: tuple[str, ...]
    """The locals that take the arguments. A house rule may name them as it likes."""
    result: Type
    body: Block
    replaces: str | None = None
    """The key of the rule that `usual` calls."""
    part: str = ""
    """Tells apart the versions that one book's traits, spells, conditions and chapters lay on a rule."""
    heading: str = ""
    """From a first line of its docstring that starts with "# ", or else from the rule that it replaces."""
    constants: tuple[str, ...] = ()
    """Those that its text names."""
    rewrites: str | None = None
    """The key of the version whose place it has taken."""
    cautions: tuple[Fault, ...] = ()
    """What its lowering showed to be of no effect."""
    woken_by: tuple[FieldName, ...] = ()
    """The traits or conditions without which it leaves everything to the rule that it replaces."""

    def __getstate__(self) -> dict[str, Any]:
        """A question reaches few of a game's rules, so each body is unpickled only when it is needed."""
        if "_pickled_body" not in (state := vars(self)):
            state["_pickled_body"] = pickle.dumps(self.body)
        return {name: value for name, value in state.items() if name != "body"}

    @property
    def title(self) -> str:
        return self.heading or as_heading(self.name)

    @property
    def is_of_a_feature(self) -> bool:
        """Whether it was written inside a trait, a spell or a condition."""
        return self.part.startswith(("trait ", "spell ", "condition ")) and not self.part.endswith("+")

    @property
    def is_an_addition(self) -> bool:
        """Whether it is marked @adds, in its book's own file."""
        return self.part == "added"

    @property
    def key(self) -> str:
        return f"{self.book}:{self.name}{self.part and '/'}{self.part}"


class _UnpickledWhenRead:
    def __get__(self, rule: Rule, _: type) -> Block:
        return vars(rule).setdefault("body", _unpickled(vars(rule)["_pickled_body"]))  # type: ignore[no-any-return]


Rule.body = _UnpickledWhenRead()  # type: ignore[assignment]


@one_of_a_kind
class Program:
    books: tuple[Book, ...]
    """From the base game up."""
    rules: Mapping[str, Rule]
    """Every version of every rule by its key, each after those that it calls."""
    effects: Mapping[str, Effects]
    """Of each of those, so that no body need be unpickled to learn them."""
    in_force: Mapping[str, Rule]
    """The topmost version of each public rule, by name."""
    rulings: Mapping[str, Setting]
    classes: Mapping[str, Mapping[str, Setting]]
    """The fields of each record class. "Scene" is always there."""
    features: tuple[Feature, ...]
    vocabulary: Vocabulary
    game: Game
    own_tables: tuple[str, ...]
    """The user's files that a shipped book reads in place of its own."""
    owned: Mapping[str, Owned]
    """By class."""
    mark: str = field(default="", init=False)
    """By which the cache knows it. A changed copy has none."""

    @cached_property
    def feature_of(self) -> Mapping[str, Feature]:
        """The trait or condition that a creature's field belongs to, for each that does."""
        owners = (each for each in self.features if each.kind != "spell")
        return {name: each for each in owners for name in (each.name, each.blows, *each.fields) if name}

    @property
    def creature_class(self) -> str | None:
        """The class that stock creatures and stat blocks belong to."""
        return creature_class(self.classes)

    def with_rule(self, rule: Rule) -> "Program":
        """With one more rule, which no other calls."""
        effects = {**self.effects, rule.key: effects_of(rule.body, self.effects)}
        return replace(self, rules={**self.rules, rule.key: rule}, effects=effects)

    def as_written(self, rule: Rule) -> Rule:
        """The version of a rule that a reader knows, beneath what traits and chapters have laid on it."""
        while rule.part and rule.replaces:
            rule = self.rules[rule.replaces]
        return rule

    def position(self, rule: Rule) -> tuple[int, int]:
        """Where a rule stands in its book, whose own file comes before its chapters."""
        files = next(book.files for book in self.books if book.name == rule.book)
        return files.index(rule.place.file), rule.place.line

    def field_type(self, field: FieldName) -> Type:
        return self.classes[field.of_class][field.name].type


def creature_class(classes: Iterable[str]) -> str | None:
    others = [name for name in classes if name != "Scene"]
    return "Creature" if "Creature" in others else next(iter(others), None)
