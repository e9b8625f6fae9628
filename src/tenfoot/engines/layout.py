"""Lays a cast's records side by side in one flat list of cells: the world that an engine runs on.

Inside an engine, a record is the position of its first cell. The scene comes first.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

from tenfoot.program.dice_values import Dice
from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Program
from tenfoot.program.types import Type
from tenfoot.program.values import Cast, Record, Value

World = list[Any]


def offsets_in(program: Program, only: Collection[FieldName] | None = None) -> dict[FieldName, int]:
    """The position of each field within its record."""
    offsets: dict[FieldName, int] = {}
    for of_class, names in program.classes.items():
        fields = (FieldName(of_class, name) for name in names)
        offsets |= {field: at for at, field in enumerate(f for f in fields if only is None or f in only)}
    return offsets


@lru_cache(maxsize=32)
def _plan(
    program: Program, only: frozenset[FieldName] | None
) -> tuple[dict[FieldName, int], dict[str, list[FieldName]], set[FieldName]]:
    """Offsets, each class's fields, and those that hold records. A bestiary lays out thousands of worlds."""
    offsets = offsets_in(program, only)
    fields = {name: [f for f in offsets if f.of_class == name] for name in program.classes}
    return offsets, fields, {f for f in offsets if program.field_type(f).has_records}


class Layout:
    def __init__(self, program: Program, cast: Cast, only: Collection[FieldName] | None = None) -> None:
        self.program, self.cast = program, cast
        self.offsets, self.fields, self._with_records = _plan(
            program, only if only is None else frozenset(only)
        )
        self.addresses: dict[Record, int] = {}
        self.records: dict[int, Record] = {}
        self.size = 0
        for record in (cast.scene, *cast.records):
            self.add(record)

    def add(self, record: Record) -> int:
        address = self.addresses[record] = self.size
        self.records[address] = record
        self.size += self.width(record.of_class)
        return address

    def width(self, of_class: str) -> int:
        return max(1, len(self.fields[of_class]))

    def cells_of(self, record: Record) -> World:
        return [
            self.inward(record.fields[field.name])
            if field in self._with_records
            else record.fields[field.name]
            for field in self.fields[record.of_class]
        ] or [None]

    def opening_world(self) -> World:
        return [cell for record in self.addresses for cell in self.cells_of(record)]

    def fields_of(self, record: Record, world: World) -> dict[str, Value]:
        return {
            field.name: self.outward(world[at], self.program.field_type(field))
            if field in self._with_records
            else world[at]
            for at, field in enumerate(self.fields[record.of_class], self.addresses[record])
        }

    def inward(self, value: Value) -> Any:
        if isinstance(value, Record):
            return self.addresses[value]
        if isinstance(value, tuple) and not isinstance(value, Dice):
            return tuple(map(self.inward, value))
        return value

    def outward(self, value: Any, of_type: Type) -> Value:
        return with_records_changed(value, of_type, self.records.__getitem__)  # type: ignore[no-any-return]


def with_records_changed(value: Any, of_type: Type, change: Callable[[Any], Any]) -> Any:
    if of_type.kind == "record":
        return None if value is None else change(value)
    if not of_type.has_records:
        return value
    if of_type.item.kind == "record":
        return tuple(map(change, value))
    return tuple(with_records_changed(part, of_type.at(place), change) for place, part in enumerate(value))
