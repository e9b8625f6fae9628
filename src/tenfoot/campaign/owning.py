"""A campaign keeps the owner of each thing. Rules see that through fields, and change it through them."""

from collections.abc import Mapping
from dataclasses import replace

from tenfoot.campaign.game import Game
from tenfoot.campaign.records import new_thing
from tenfoot.campaign.state import State
from tenfoot.program.values import Record, Value


def show_who_owns(state: State, game: Game, records: Mapping[int, Record]) -> None:
    creatures = {id: each for id, each in records.items() if each.of_class == game.program.creature_class}
    for kind in game.program.owned.values():
        things = {id: each for id, each in records.items() if each.of_class == kind.of_class}
        for id, thing in things.items() if kind.owner_in else ():
            thing.fields[kind.owner_in] = creatures.get(state.records[id].owner or -1)
        for id, creature in creatures.items() if kind.listed_in else ():
            creature.fields[kind.listed_in] = tuple(
                things[each] for each in things if state.records[each].owner == id
            )


def with_new_owners(
    state: State, game: Game, records: Mapping[int, Record], opening: Mapping[int, Mapping[str, Value]]
) -> tuple[State, list[str]]:
    """Things go to whoever now lists them, and those that are owed are made. Gives what to tell of it."""
    creatures = {id: each for id, each in records.items() if each.of_class == game.program.creature_class}
    told = []
    for kind in (each for each in game.program.owned.values() if each.listed_in):
        for id, thing in ((id, each) for id, each in records.items() if each.of_class == kind.of_class):
            was = [at for at in creatures if thing in _listed(opening[at].get(kind.listed_in))]
            now = [
                at for at, creature in creatures.items() if thing in _listed(creature.fields[kind.listed_in])
            ]
            if now != was:
                owner = next((at for at in now if at not in was), next(iter(now), None))
                state = state.keeping(replace(state.records[id], owner=owner))
                whose = "nobody" if owner is None else state.records[owner]
                told.append(f"{state.records[id]} now belongs to {whose}")
        for id, creature in creatures.items():
            owed = creature.fields.get(kind.owed_in)
            for _ in range(owed if isinstance(owed, int) else 0):
                state = state.keeping(made := new_thing(state, game, kind.of_class, owner=id))
                told.append(f"{state.records[id]} has a new {kind.of_class}: {made}")
    return state, told


def _listed(things: Value) -> tuple[Value, ...]:
    return things if type(things) is tuple else ()
