"""Lays a cast's records side by side in one flat list of cells: the world that an engine runs on.

Inside an engine, a record is the position of its first cell. The scene comes first.
"""

from collections.abc import Collection
from typing import Any

from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Program
from tenfoot.program.types import Type
from tenfoot.program.values import Cast, Dice, Record, Value

World = list[Any]


def offsets_in(program: Program, only: Collection[FieldName] | None = None) -> dict[FieldName, int]:
    """The position of each field within its record."""
    offsets: dict[FieldName, int] = {}
    for of_class, names in program.classes.items():
        fields = (FieldName(of_class, name) for name in names)
        offsets |= {field: at for at, field in enumerate(f for f in fields if only is None or f in only)}
    return offsets


class Layout:
    def __init__(self, program: Program, cast: Cast, only: Collection[FieldName] | None = None) -> None:
        self.program = program
        self.offsets = offsets_in(program, only)
        self.fields = {name: [f for f in self.offsets if f.of_class == name] for name in program.classes}
        self.addresses: dict[Record, int] = {}
        self.size = 0
        for record in (cast.scene, *cast.records):
            self.addresses[record] = self.size
            self.size += max(1, len(self.fields[record.of_class]))
        self.records = {address: record for record, address in self.addresses.items()}

    def opening_world(self) -> World:
        world: World = [None] * self.size
        for record, address in self.addresses.items():
            for at, field in enumerate(self.fields[record.of_class], address):
                world[at] = self.inward(record.fields[field.name])
        return world

    def fields_of(self, record: Record, world: World) -> dict[str, Value]:
        return {
            field.name: self.outward(world[at], self.program.field_type(field))
            for at, field in enumerate(self.fields[record.of_class], self.addresses[record])
        }

    def inward(self, value: Value) -> Any:
        if isinstance(value, Record):
            return self.addresses[value]
        if isinstance(value, tuple) and not isinstance(value, Dice):
            return tuple(map(self.inward, value))
        return value

    def outward(self, value: Any, of_type: Type) -> Value:
        if value is None or not of_type.has_records:
            return value  # type: ignore[no-any-return]
        return tuple(self.records[item] for item in value) if of_type.kind == "list" else self.records[value]
