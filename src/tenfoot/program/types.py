"""The types of the rule language, how two of them meet, and what a referee calls them."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

from tenfoot.errors import listed
from tenfoot.frozen import frozen

Kind = Literal[
    "int",
    "bool",
    "text",
    "dice",
    "record",
    "list",
    "tuple",
    "dict",
    "table",
    "row",
    "none",
    "nothing",
    "unknown",
]


@frozen
class Type:
    kind: Kind
    record: str = ""
    """A record's class."""
    holds: "Type | None" = None
    """What a list holds."""
    choices: tuple[str, ...] | None = None
    """Everything that a text can be, where that is known."""
    optional: bool = False
    columns: "tuple[tuple[str, Type], ...]" = ()
    """What each cell of a table's row holds, each place of a tuple, or a dictionary's keys and values."""

    @property
    def item(self) -> "Type":
        return self.holds or UNKNOWN

    @property
    def present(self) -> "Type":
        """This type, once a test has ruled out None."""
        return replace(self, optional=False) if self.optional else self

    @cached_property
    def has_records(self) -> bool:
        return self.kind == "record" or any(part.has_records for part in self.parts)

    @property
    def parts(self) -> "tuple[Type, ...]":
        return (self.holds,) if self.holds else tuple(part for _, part in self.columns)

    @property
    def is_sequence(self) -> bool:
        return self.kind in ("list", "tuple")

    @property
    def is_nested(self) -> bool:
        """Whether it is more than one value or a plain list, and so cannot be typed, stored or compared."""
        return self.kind == "dict" or any(part.is_sequence or part.is_nested for part in self.parts)

    @property
    def has_odds(self) -> bool:
        return self.kind not in ("list", "tuple", "dict", "row", "dice")

    def at(self, place: int) -> "Type":
        """Of the item at a place in a list, or in anything else that has parts."""
        return self.columns[place][1] if self.columns else self.item

    def __str__(self) -> str:
        if self.optional:
            return f"{self.present} or None"
        if self.kind == "record":
            return f"{'an' if self.record[0] in 'AEIOU' else 'a'} {self.record}"
        if self.kind == "list":
            plural = _PLURALS.get(self.item.kind, f"{self.item.record}s")
            return "an empty list" if self.item is UNKNOWN else f"a list of {plural}"
        if self.kind == "tuple":
            return f"({', '.join(map(str, self.parts))})"
        if self.choices:
            return listed((f'"{choice}"' for choice in self.choices), "or")
        return _NAMES[self.kind]


_NAMES = {
    "int": "a number",
    "bool": "a yes or no",
    "text": "a text",
    "dice": "dice",
    "dict": "a dictionary",
    "table": "a table",
    "row": "a row of a table",
    "none": "None",
    "nothing": "nothing",
    "unknown": "an item of an empty list",
}
_PLURALS = {
    "int": "numbers",
    "bool": "yeses and noes",
    "text": "texts",
    "dice": "dice",
    "row": "rows",
    "list": "lists",
    "tuple": "tuples",
    "dict": "dictionaries",
}

INT = Type("int")
BOOL = Type("bool")
TEXT = Type("text")
DICE = Type("dice")
NONE = Type("none")
NOTHING = Type("nothing")
"""The result of a rule that only does things."""
UNKNOWN = Type("unknown")


def record_of(name: str) -> Type:
    return Type("record", record=name)


def list_of(item: Type) -> Type:
    return Type("list", holds=item)


def tuple_of(*parts: Type) -> Type:
    return Type("tuple", columns=tuple((str(place), part) for place, part in enumerate(parts)))


def dict_of(key: Type, value: Type) -> Type:
    return Type("dict", columns=(("keys", list_of(key)), ("values", list_of(value))))


def one_of(*choices: str) -> Type:
    return Type("text", choices=tuple(dict.fromkeys(choices)))


def either(first: Type, second: Type) -> Type | None:
    """The type of a value that may come from either, or None if no type covers both."""
    if first == second or second.kind == "unknown":
        return first
    if first.kind == "unknown":
        return second
    if NONE in (first, second):
        other = second if first == NONE else first
        return replace(other, optional=True) if other.kind in ("int", "record", "dice", "text") else None
    if (first.kind, first.record) != (second.kind, second.record):
        return None
    if first.kind == "table":
        return None
    if first.kind in ("row", "tuple", "dict"):
        return _either_by_parts(first, second)
    if first.kind == "list":
        item = either(first.item, second.item)
        return item and list_of(item)
    choices = one_of(*first.choices, *second.choices).choices if first.choices and second.choices else None
    return replace(first, choices=choices, optional=first.optional or second.optional)


def _either_by_parts(first: Type, second: Type) -> Type | None:
    if [name for name, _ in first.columns] != [name for name, _ in second.columns]:
        return None
    pairs = zip(first.columns, second.columns, strict=True)
    both = tuple((name, cell) for (name, one), (_, other) in pairs if (cell := either(one, other)))
    return replace(first, columns=both) if len(both) == len(first.columns) else None


def fits(given: Type, wanted: Type) -> bool:
    return either(wanted, given) == wanted
