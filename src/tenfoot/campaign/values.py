"""Stored values as the engines' values, and back. None of this needs the books."""

from collections.abc import Mapping

from tenfoot.campaign.state import Reference, Single, State, Stored, StoredDice
from tenfoot.casting.typed import read_value
from tenfoot.errors import TenfootError
from tenfoot.program.dice_values import Dice, read_dice
from tenfoot.program.types import BOOL, DICE, INT, TEXT, Type, list_of
from tenfoot.program.values import Record, Value, spell


def as_records(state: State) -> dict[int, Record]:
    """Every record by its id, with all its stored fields, whether or not any book still knows them."""
    records = {id: Record(kept.of_class, kept.name, {}, kept.number) for id, kept in state.records.items()}
    for id, kept in state.records.items():
        records[id].fields = {name: as_value(stored, records) for name, stored in kept.fields.items()}
    return records


def as_value(stored: Stored, records: Mapping[int, Record]) -> Value:
    match stored:
        case tuple():
            return tuple(value for item in stored if (value := as_value(item, records)) is not None)
        case StoredDice(text):
            return _dice(text)
        case Reference(id):
            return records.get(id)
    return stored


def _dice(text: str) -> Dice | str:
    """Notation that this release cannot read is still shown."""
    try:
        return read_dice(text)
    except TenfootError:
        return text


def as_stored(value: Value, ids: Mapping[Record, int]) -> Stored:
    if type(value) is tuple:
        return tuple(_single(item, ids) for item in value)
    return _single(value, ids)


def _single(value: Value, ids: Mapping[Record, int]) -> Single:
    if isinstance(value, Record):
        return Reference(ids[value])
    return StoredDice(str(value)) if isinstance(value, tuple) else value


def suits(value: Value, wanted: Type) -> bool:
    if value is None:
        return wanted.optional
    if type(value) is tuple:
        return wanted.kind == "list" and all(suits(item, wanted.item) for item in value)
    if isinstance(value, Record):
        return (wanted.kind, wanted.record) == ("record", value.of_class)
    found = evident_type(value)
    return found is not None and found.kind == wanted.kind and (not wanted.choices or value in wanted.choices)


def evident_type(value: Value) -> Type | None:
    """The type of a field that no book declares, where its value shows it."""
    if type(value) is tuple:
        item = evident_type(value[0]) if value else None
        return item and list_of(item)
    if isinstance(value, Record):
        return Type("record", record=value.of_class, optional=True)
    return {bool: BOOL, int: INT, str: TEXT, Dice: DICE}.get(type(value))


def as_typed(value: Value, ids: Mapping[Record, int]) -> str:
    """What `read_typed` would read as this value."""
    items = value if type(value) is tuple else (value,)
    if any(isinstance(item, Record) for item in items):
        return " ".join(str(ids[item]) for item in items if isinstance(item, Record))
    return "" if value in (None, ()) else spell(value)


def read_typed(text: str, wanted: Type, what: str, records: Mapping[int, Record]) -> Value:
    """A value from a form. Records are given by their ids, with spaces between."""
    if not wanted.has_records:
        return read_value(text, wanted, what)
    of_class = wanted.record or wanted.item.record
    fitting = {str(id): record for id, record in records.items() if record.of_class == of_class}
    ids = list(dict.fromkeys(text.split()))
    if any(id not in fitting for id in ids):
        raise TenfootError(f"{what} must be among the campaign's {of_class.lower()} records.")
    if wanted.kind == "list":
        return tuple(fitting[id] for id in ids)
    if len(ids) > 1 or not (ids or wanted.optional):
        raise TenfootError(f"{what} should be one {of_class.lower()}.")
    return fitting[ids[0]] if ids else None
