"""A stack of books, checked and lowered: its rules, rulings and record classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tenfoot.errors import Place
from tenfoot.program.instructions import Block, FieldName
from tenfoot.program.types import Type
from tenfoot.program.values import Value


@dataclass(frozen=True)
class Book:
    name: str
    path: Path
    prose: str
    builds_on: tuple[str, ...]
    constants: Mapping[str, Value]

    @property
    def title(self) -> str:
        return self.prose.partition("\n")[0]


@dataclass(frozen=True)
class Setting:
    """A ruling, or a field of a record: a typed name with a default and a description."""

    name: str
    type: Type
    default: Value
    prose: str
    book: str
    place: Place


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    required: bool = True
    default: Value = None


@dataclass(frozen=True, eq=False)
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

    @property
    def key(self) -> str:
        return f"{self.book}:{self.name}"


@dataclass(frozen=True, eq=False)
class Program:
    books: tuple[Book, ...]
    """From the base game up."""
    rules: Mapping[str, Rule]
    """Every version of every rule by its key, each after those that it calls."""
    in_force: Mapping[str, Rule]
    """The topmost version of each public rule, by name."""
    rulings: Mapping[str, Setting]
    classes: Mapping[str, Mapping[str, Setting]]
    """The fields of each record class. "Scene" is always there."""

    @property
    def creature_class(self) -> str | None:
        """The class that stock creatures and stat blocks belong to."""
        others = [name for name in self.classes if name != "Scene"]
        return "Creature" if "Creature" in others else next(iter(others), None)

    def constant(self, name: str) -> Value:
        """The constant of that name in the topmost book that has one."""
        return next((book.constants[name] for book in reversed(self.books) if name in book.constants), None)

    def field_type(self, field: FieldName) -> Type:
        return self.classes[field.of_class][field.name].type
