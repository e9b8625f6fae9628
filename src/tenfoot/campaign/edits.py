"""The steps that a referee takes without the dice: adding, overruling, removing, and changing the rules.

Overruling and removing need no books, so they still work when a rule file is broken or gone.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from tenfoot.campaign.game import (
    Game,
    game_if_sound,
    kept_blocks,
    open_for_things,
    open_game,
    with_new_fields,
)
from tenfoot.campaign.lasting import lasting_changes, lasting_in, with_lasting
from tenfoot.campaign.log import difference
from tenfoot.campaign.records import as_kept, named, new_thing, out_of_the_fight
from tenfoot.campaign.sheets import sheet_of
from tenfoot.campaign.sitting import settled
from tenfoot.campaign.state import (
    SCENE,
    Entry,
    Reference,
    Setup,
    Side,
    State,
    Step,
    Stored,
    checked_name,
    checked_note,
)
from tenfoot.campaign.values import as_records, as_stored, read_typed
from tenfoot.casting.namesakes import with_owners
from tenfoot.casting.roles import adjusted, blank_record
from tenfoot.casting.roster import Roster
from tenfoot.casting.rulings import full_name, ruling_meant, that_apply
from tenfoot.casting.stacking import checked_stack
from tenfoot.casting.typed import read_setting, read_value
from tenfoot.dice.throwing import roll_dice
from tenfoot.document.names import in_words
from tenfoot.errors import TenfootError, listed
from tenfoot.language.shelf import shelved_books
from tenfoot.program.cancelling import cancelled_in
from tenfoot.program.dice_values import Dice
from tenfoot.program.types import INT
from tenfoot.program.values import spell

_WHERE: Mapping[Side, str] = {"party": "in the party", "foes": "among the foes", "aside": "standing aside"}


def opening(books: Sequence[str]) -> Step:
    setup = Setup(tuple(dict.fromkeys(books)))
    _sound_game(setup)
    return Step(Entry(f"The campaign begins, with {listed(setup.books)}"), State(setup))


def change_books(state: State, books: Sequence[str]) -> Step:
    setup = replace(state.setup, books=tuple(dict.fromkeys(books)))
    setup = replace(setup, rulings=_put_away(state.setup, open_game(setup)))
    after = with_new_fields(state.set_up(setup), _sound_game(setup))
    return Step(Entry(f"The rules are now {listed(setup.books)}"), after)


def _sound_game(setup: Setup) -> Game:
    """A campaign opens whatever its books do to one another, but no step may make one cancel another."""
    game, shelf = open_game(setup), shelved_books()
    checked_stack([shelf[name.casefold()] for name in setup.books], game.rulings)
    return game


def _put_away(before: Setup, after: Game) -> dict[str, str]:
    """A ruling whose book is leaving takes that book's name, so that no rival inherits it."""
    staying = {book.name for book in after.program.books}
    leaving: dict[str, str] = {}
    for book in before.books:
        with suppress(TenfootError):
            rulings = open_game(Setup((book,))).program.rulings
            leaving |= {name: full_name(each) for name, each in rulings.items() if each.book not in staying}
    return {leaving.get(name, name): text for name, text in before.rulings.items()}


def change_rulings(state: State, typed: Mapping[str, str]) -> Step | None:
    """Rulings that today's books lack are kept, for when their book is back."""
    game, rulings, changes = open_game(state.setup), dict(state.setup.rulings), []
    for name, ruling in game.program.rulings.items():
        if name in typed:
            value = read_setting(typed[name], ruling, f'The ruling "{name}"')
            rulings = {n: text for n, text in rulings.items() if ruling_meant(game.program, n) != name}
            rulings |= {} if value == ruling.default else {name: spell(value)}
            if value != game.rulings[name]:
                changes.append(f"{in_words(name)}: {spell(game.rulings[name])} → {spell(value)}")
    setup = replace(state.setup, rulings=rulings)
    if that_apply(game.program, rulings) == that_apply(game.program, state.setup.rulings):
        return None
    if not any(each.wholly for each in cancelled_in(game.program, game.rulings, None)):
        _sound_game(setup)
    return Step(Entry("New rulings", changes=tuple(changes)), state.set_up(setup))


def add_creatures(state: State, typed: str, side: Side, name: str = "", of_class: str = "") -> Step:
    """`typed` is as on the command line: "6 kobolds (knife), ogre". Its dice are rolled at once."""
    game = open_game(state.setup)
    of_class = of_class or game.program.creature_class or ""
    if of_class == "Scene" or of_class not in game.program.classes:
        raise TenfootError(f"This campaign's rules have no {of_class[:80].lower() or 'creature'} records.")
    notes: list[str] = []

    def throw(dice: Dice) -> int:
        total = int(roll_dice(str(dice))[0].total)
        notes.append(f"{dice} came to {total}.")
        return total

    roster = Roster(game.program, game.rulings, with_owners(game.stock, kept_blocks(), [typed]), throw=throw)
    if not (records := roster.muster(typed, of_class)):
        raise TenfootError(
            f"{notes[0]} Nobody is added." if notes else 'Say whom to add, as in "6 kobolds (knife), ogre".'
        )
    added = as_kept(state, records, _names_in(name, len(records)), side)
    notes += roster.notes()
    title = f"Now {_WHERE[side]}: {named(added)}"
    return Step(Entry(title, notes=tuple(notes)), state.keeping(*added))


def _names_in(typed: str, count: int) -> list[str]:
    """One name serves for all. Several, parted by commas, go one to each."""
    names = [name for name in re.split(r"\s*(?:[,;&]|\band\b)\s*", typed.strip()) if name]
    if count == 1 or len(names) < 2:
        return [typed] * count if typed.strip() else []
    if len(names) != count:
        raise TenfootError(
            f"That is {len(names)} names for {count} creatures. Give one for each, or one for all."
        )
    return names


def add_thing(state: State, of_class: str, name: str = "", note: str = "", owner: int | None = None) -> Step:
    game = open_for_things(state.setup, of_class)
    if of_class not in game.program.owned:
        raise TenfootError(f"No book says that a creature can own a {of_class[:80]}.")
    whose = "" if owner is None else f" for {state.record(owner)}"
    thing = replace(new_thing(state, game, of_class, name, owner), note=checked_note(note))
    return Step(Entry(f"A new {of_class}{whose}: {thing}", story=_lines(thing.note)), state.keeping(thing))


def change_sides(state: State, ids: Collection[int], side: Side) -> Step:
    moved = [replace(state.record(id), side=side) for id in ids]
    return Step(Entry(f"Now {_WHERE[side]}: {named(moved)}"), state.keeping(*moved))


def overrule_lasting(state: State, typed: Mapping[str, str]) -> Step | None:
    """The turn, the light, or whatever else the scene keeps from step to step."""
    game = open_game(state.setup)
    fields, before = game.classes["Scene"], lasting_in(state.setup, game)
    now = before | {
        name: read_setting(text, fields[name], f'"{in_words(name)}"')
        for name, text in typed.items()
        if name in before
    }
    if not (changes := lasting_changes(before, now)):
        return None
    return Step(
        Entry("The referee overrules", changes=changes), state.set_up(with_lasting(state.setup, game, now))
    )


def overrule(state: State, id: int, typed: Mapping[str, str]) -> Step | None:
    """Set fields of one record, as typed. A field whose text is what its sheet shows is left as it is."""
    sheet, records = sheet_of(state, id), as_records(state)
    ids = {record: id for id, record in records.items()}
    before = state.keeping(sheet.kept)
    fields = dict(sheet.kept.fields)
    for slot in sheet.slots:
        if slot.name not in typed or slot.type is None:
            continue
        text = typed[slot.name].strip()
        if slot.misfit or not _same_text(text, slot.typed, slot.type.has_records):
            value = read_typed(text, slot.type, f'"{slot.name}"', records)
            if slot.declared and not slot.declared.allows(value):
                raise TenfootError(f'"{slot.name}" should be {slot.declared.range}, not {value}.')
            fields[slot.name] = as_stored(value, ids)
    if repr(fields) == repr(dict(sheet.kept.fields)):
        return None
    after = state.keeping(replace(sheet.kept, fields=fields))
    if not any(slot.misfit for slot in sheet.slots):
        after = state.keeping(replace(sheet.kept, fields=fields | _what_follows(before, after, id)))
    return Step(
        Entry("The referee overrules", changes=difference(before, after, game_if_sound(state.setup))), after
    )


def _what_follows(before: State, after: State, id: int) -> dict[str, Stored]:
    """The game's `adjust` has its say, as when a new level brings a new THAC0."""
    if (game := game_if_sound(after.setup)) is None:
        return {}
    was, now = as_records(before)[id], as_records(after)[id]
    settings = game.program.classes.get(now.of_class, {})
    plain = [
        name for name, setting in settings.items() if name in now.fields and not setting.type.has_records
    ]
    if not plain:
        return {}
    blank = blank_record(game.program, now.of_class)
    was, now = (
        replace(blank, fields=blank.fields | {n: each.fields.get(n, now.fields[n]) for n in plain})
        for each in (was, now)
    )
    typed = [name for name in plain if now.fields[name] != was.fields[name]]
    followed = adjusted(game.program, game.rulings, now, was, typed)
    return {name: as_stored(value, {}) for name, value in followed.items() if value != now.fields[name]}


def _same_text(text: str, shown: str, in_any_order: bool) -> bool:
    return sorted(text.split()) == sorted(shown.split()) if in_any_order else text == shown


def nudge(state: State, id: int, field: str, by: str, sign: int) -> Step | None:
    """Add to a number, or with a negative `sign` take from it. No rule is run."""
    value = sheet_of(state, id).kept.fields.get(field)
    amount = read_value(by.strip() or "1", INT, "The amount")
    if type(value) is not int or not isinstance(amount, int):
        raise TenfootError(f'"{field[:80]}" is not a number.')
    return overrule(state, id, {field: str(value + sign * abs(amount))})


def revise(
    state: State,
    id: int,
    typed: Mapping[str, str],
    name: str,
    note: str,
    side: Side,
    owner: int | None,
) -> Step | None:
    """A whole sheet at once: the fields, and what the campaign keeps beside them."""
    overruled = overrule(state, id, typed)
    state = overruled.state if overruled else state
    old = state.record(id)
    new, changes = replace(old, note=checked_note(note), side=side, owner=owner), []
    if (name := checked_name(name, "It")) != str(old):
        if name in map(str, state.records.values()):
            raise TenfootError(f'There is already one called "{name}".')
        new = replace(new, name=name, number=None)
        changes.append(f"{old} is now called {name}")
    if side != old.side:
        changes.append(f"{new} is now {_WHERE[side]}")
    if owner != old.owner:
        changes.append(f"{new} now belongs to {'nobody' if owner is None else state.record(owner)}")
    if new.note != old.note:
        changes.append(f"{new} has {'a new note' if new.note else 'no note now'}")
    if not changes:
        return overruled
    entry = overruled.entry if overruled else Entry("The referee overrules")
    left = settled(state.keeping(new), [id]) if side != old.side else Step(Entry(""), state.keeping(new))
    return Step(replace(entry, changes=(*entry.changes, *changes, *left.entry.changes)), left.state)


def remove(state: State, ids: Collection[int]) -> Step:
    """Whatever referred to them, such as a hold, no longer does."""
    gone = [state.record(id) for id in ids if id != SCENE]
    if not gone:
        raise TenfootError("There is nobody to remove.")
    references, before, leaving = {Reference(kept.id) for kept in gone}, state, settled(state, ids)
    state = leaving.state
    left = {
        id: replace(
            kept,
            fields={name: _without(stored, references) for name, stored in kept.fields.items()},
            owner=None if kept.owner in ids else kept.owner,
        )
        for id, kept in state.records.items()
        if Reference(id) not in references
    }
    after = replace(state, records=left)
    return Step(
        Entry(
            f"Removed: {named(gone)}",
            story=leaving.entry.story,
            changes=difference(before, after, game_if_sound(state.setup)),
            notes=leaving.entry.notes,
        ),
        after,
    )


def _without(stored: Stored, references: Collection[Reference]) -> Stored:
    if isinstance(stored, tuple):
        return tuple(item for item in stored if item not in references)
    return None if stored in references else stored


def call_off_fight(state: State) -> Step:
    if state.setup.rounds is None:
        raise TenfootError("There is no fight going on.")
    over = settled(state, (), ends_the_fight=True)
    return Step(replace(over.entry, title="The fight is called off", notes=()), out_of_the_fight(over.state))


def jot(state: State, text: str) -> Step:
    if not (text := checked_note(text)):
        raise TenfootError("The note is empty.")
    return Step(Entry("A note", story=_lines(text)), state)


def _lines(text: str) -> tuple[tuple[str], ...]:
    return tuple((line.strip(),) for line in text.splitlines() if line.strip())
