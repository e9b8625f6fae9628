"""A record laid out for a referee: all its fields, and the few that matter at a glance.

Nothing here knows a game. What to show follows from what the books declare and what their rules can change,
and where the books cannot be read, from the stored values alone.
"""

from collections.abc import Mapping
from contextlib import suppress

from tenfoot.campaign.game import Game, game_of, with_new_fields
from tenfoot.campaign.state import Kept, State
from tenfoot.campaign.values import as_records, as_typed, evident_type, suits
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.program.game import Game as Roles
from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Setting
from tenfoot.program.types import Type
from tenfoot.program.values import Record, Value


@frozen
class Slot:
    """One public field of one record."""

    name: str
    value: Value
    typed: str
    type: Type | None
    """None where neither a book nor the value tells it."""
    declared: Setting | None
    changeable: bool
    """Whether some rule sets it."""
    inflicted: bool
    watched: bool
    dormant: bool = False
    """Whether it belongs to a trait or a condition that the creature does not have."""
    is_detail: bool = False
    """Whether it is one of such a trait's numbers, which matter only once it has the trait."""

    @property
    def misfit(self) -> bool:
        return self.declared is not None and not suits(self.value, self.declared.type)

    @property
    def unusual(self) -> bool:
        return self.value != self.declared.default if self.declared else bool(self.value)

    @property
    def kind(self) -> str:
        """The kind of the value that it holds, which for a misfit is not the declared one."""
        evident = evident_type(self.value)
        return "none" if evident is None else "record" if evident.has_records else evident.kind


@frozen
class Gauge:
    """A number to keep an eye on. A field "max_NAME" beside it says what it is when full."""

    name: str
    value: int
    full: int | None


@frozen
class Sheet:
    kept: Kept
    slots: tuple[Slot, ...]
    dead: bool = False

    @property
    def gauges(self) -> list[Gauge]:
        numbers = {slot.name: slot.value for slot in self.slots if type(slot.value) is int}
        gauges = [
            Gauge(slot.name, numbers[slot.name], numbers.get(f"max_{slot.name}"))
            for slot in self.slots
            if slot.name in numbers and not (slot.name.startswith("max_") and slot.name[4:] in numbers)
            if numbers.get(f"max_{slot.name}") or (slot.watched and (slot.value or slot.unusual))
        ]
        return sorted(gauges, key=lambda gauge: gauge.full is None)

    @property
    def switches(self) -> list[Slot]:
        """The yes-or-no fields that play can change."""
        return [slot for slot in self.slots if slot.kind == "bool" and slot.changeable and not slot.dormant]

    @property
    def conditions(self) -> list[Slot]:
        """What play has done to it, such as a hold."""
        return [
            slot
            for slot in self.slots
            if slot.kind == "record" or (slot.kind in ("bool", "text") and slot.inflicted and slot.unusual)
        ]

    @property
    def gear(self) -> list[Slot]:
        """What it has, and play can take away."""
        return [slot for slot in self.switches if slot.value and not slot.inflicted]

    @property
    def stores(self) -> list[Slot]:
        """The lists of words that play uses up, such as spells."""
        lists = (slot for slot in self.slots if slot.type and slot.type.item.kind == "text")
        return [slot for slot in lists if slot.value and slot.watched]

    @property
    def traits(self) -> list[Slot]:
        return [s for s in self.slots if s.value is True and s.unusual and not s.changeable]


def is_out_for_good(kept: Kept, game: Game) -> bool:
    return is_dead(kept, game) or kept.fields.get(game.program.game.lost) is True


def is_dead(kept: Kept, game: Game | None) -> bool:
    return kept.fields.get((game.program.game if game else Roles()).dead) is True


def sheets_of(state: State, game: Game | None) -> dict[int, Sheet]:
    with suppress(TenfootError):
        state = with_new_fields(state, game) if game else state
    records = as_records(state)
    ids = {record: id for id, record in records.items()}
    return {
        id: Sheet(kept, _slots(records[id], game, ids), is_dead(kept, game))
        for id, kept in state.records.items()
    }


def sheet_of(state: State, id: int) -> Sheet:
    """By the books if they can be read, and otherwise without them."""
    kept = state.record(id)
    try:
        return sheets_of(state, game_of(state.setup, kept))[id]
    except TenfootError:
        return sheets_of(state, None)[id]


def _slots(record: Record, game: Game | None, ids: Mapping[Record, int]) -> tuple[Slot, ...]:
    declared = game.classes.get(record.of_class, {}) if game else {}
    changeable, inflicted, watched = (game.changeable, game.inflicted, game.watched) if game else ((), (), ())

    def slot(name: str) -> Slot:
        value, setting, field = record.fields[name], declared.get(name), FieldName(record.of_class, name)
        of_type = setting.type if setting else evident_type(value)
        typed = as_typed(value, ids)
        feature = game.program.feature_of.get(name) if game and setting else None
        dormant = bool(
            feature and setting and not record.fields.get(feature.name) and value == setting.default
        )
        return Slot(
            name,
            value,
            typed,
            of_type,
            setting,
            changeable=field in changeable,
            inflicted=field in inflicted,
            watched=field in watched,
            dormant=dormant,
            is_detail=bool(feature and feature.name != name),
        )

    in_order = {**declared, **record.fields}
    return tuple(
        slot(name)
        for name in in_order
        if name in record.fields
        and not name.startswith("_")
        and not (game and FieldName(record.of_class, name) in game.set_by_the_screen)
    )
