"""Bringing records into a campaign, and speaking of them."""

from collections.abc import Sequence
from dataclasses import replace

from tenfoot.campaign.game import Game
from tenfoot.campaign.state import LONGEST_NAME, MOST_RECORDS, SCENE, Kept, Side, State, checked_name
from tenfoot.campaign.values import as_stored
from tenfoot.casting.roster import Roster
from tenfoot.errors import TenfootError, listed
from tenfoot.program.values import Record
from tenfoot.stories.narration import value_text
from tenfoot.tables.consulting import table
from tenfoot.tables.opening import named_tables


def as_kept(state: State, records: Sequence[Record], called: Sequence[str], side: Side) -> list[Kept]:
    """Those that `called` does not name go by their kinds."""
    if len(state.records.keys() - {SCENE}) + len(records) > MOST_RECORDS:
        raise TenfootError(f"A campaign holds at most {MOST_RECORDS} creatures and things at a time.")
    names = [checked_name(name, "It") for name in called or [record.name for record in records]]
    highest: dict[str, int] = {}
    for kept in state.records.values():
        highest[kept.name] = max(highest.get(kept.name, 0), kept.number or 1)
    ids = {record: id for id, record in enumerate(records, max(state.records, default=SCENE) + 1)}
    added = []
    for record, name in zip(records, names, strict=True):
        highest[name] = highest.get(name, 0) + 1
        number = highest[name] if highest[name] > 1 or names.count(name) > 1 else None
        fields = {field: as_stored(value, ids) for field, value in record.fields.items()}
        added.append(Kept(ids[record], record.of_class, name, fields, number, record.name, side))
    return added


def new_thing(state: State, game: Game, of_class: str, name: str = "", owner: int | None = None) -> Kept:
    """Without a name, one is rolled, if its kind has a table of them."""
    kind = game.program.owned[of_class]
    name = name.strip() or (
        table(named_tables(kind.names)).text[:LONGEST_NAME] if kind.names else of_class.lower()
    )
    [thing] = as_kept(state, [Roster(game.program, game.rulings, ()).record(of_class, None)], [name], "aside")
    return replace(thing, owner=owner)


def named(records: Sequence[Kept]) -> str:
    """Those with names of their own are never counted together."""
    own = [str(kept) for kept in records if kept.name != kept.kind]
    others = tuple(Record(k.of_class, k.name, {}, k.number) for k in records if k.name == k.kind)
    return listed([*own, *([value_text(others)] if others else [])])


def out_of_the_fight(state: State) -> State:
    records = {id: kept for id, kept in state.records.items() if id != SCENE}
    return State(replace(state.setup, rounds=None), records)
