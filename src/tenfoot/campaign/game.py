"""A campaign's books as they stand today, and how its stored records fit them.

Books change under a campaign. A field that they have gained is filled in, one that they have lost is left
alone, and a value that no longer suits its field gives way to the default, with a note that says so.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache

from tenfoot.bestiary.blocks import StatBlock
from tenfoot.bestiary.reading import read_bestiary
from tenfoot.campaign.state import Kept, Setup, State
from tenfoot.campaign.values import as_records, as_stored, suits
from tenfoot.casting.abilities import understand
from tenfoot.casting.roles import blank_record, filled_in
from tenfoot.casting.roster import given_fields, stock_blocks
from tenfoot.casting.rulings import that_apply
from tenfoot.casting.stacking import losses_in
from tenfoot.casting.typed import read_value
from tenfoot.errors import TenfootError
from tenfoot.files import LIBRARY, read_bytes, user_folder
from tenfoot.frozen import frozen
from tenfoot.language.layering import draft_of
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import books_in, shelved_books
from tenfoot.program.instructions import Call, Constant, Field, FieldName, Store
from tenfoot.program.rulebook import Program, Rule, Setting
from tenfoot.program.types import BOOL
from tenfoot.program.values import Record, Value, spell
from tenfoot.program.walking import walk


@frozen
class Game:
    program: Program
    rulings: Mapping[str, Value]
    stock: Sequence[StatBlock]
    classes: Mapping[str, Mapping[str, Setting]]
    """The classes of the campaign's records that these books govern."""
    notes: tuple[str, ...] = ()
    """Which of the campaign's rulings, and of its books' rules, do not apply."""

    @cached_property
    def _conditions(self) -> frozenset[FieldName]:
        names = (name for name, feature in self.program.feature_of.items() if feature.kind == "condition")
        return frozenset(FieldName(self.program.creature_class or "", name) for name in names)

    def _stores_from(self, keys: Iterable[str]) -> list[Store]:
        """What only a trait or a spell can do is left out: one wight should not put a level on every card."""
        waiting, seen, stores = list(keys), set(), []
        while waiting:
            if (key := waiting.pop()) not in seen:
                seen.add(key)
                rule = self.program.rules[key]
                body = [] if rule.is_of_a_feature else walk(rule.body)
                stores += [statement for statement in body if isinstance(statement, Store)]
                waiting += [statement.rule for statement in body if isinstance(statement, Call)]
                waiting += [rule.replaces] if rule.replaces else []
        return stores

    @cached_property
    def _stores(self) -> list[Store]:
        """From the rules that a referee may run, and not those that only serve others."""
        rules, game = self.program.rules, self.program.game
        served = {call.rule for rule in rules.values() for call in walk(rule.body) if isinstance(call, Call)}
        played = {key: rule for key, rule in rules.items() if rule.name not in (game.fill_in, game.adjust)}
        flags = (s for rule in played.values() for s in walk(rule.body) if isinstance(s, Store))
        # A flag takes no room until it is set, so all of those count.
        return self._stores_from(played.keys() - served) + [s for s in flags if s.value.type == BOOL]

    @cached_property
    def changeable(self) -> frozenset[FieldName]:
        """The fields that play can change, as against those that only say what a creature is."""
        return self._conditions.union(store.field for store in self._stores_of_play)

    @cached_property
    def _stores_in_rounds(self) -> list[Store]:
        _, *later = self.program.game.steps
        return self._stores_from(self.program.in_force[name].key for name in later if self.has_fights)

    @cached_property
    def _stores_of_play(self) -> list[Store]:
        """Less those that only get a creature ready for a fight, such as rolling it up."""
        first = [self.program.in_force[self.program.game.begin_fight].key] if self.has_fights else []
        readying = set(self._stores_from(first)) - set(self._stores_in_rounds)
        return [store for store in self._stores if store not in readying]

    @cached_property
    def inflicted(self) -> frozenset[FieldName]:
        """Those that play can do more to than switch off or put back: a pin, but not a shield."""
        return self._conditions.union(
            store.field
            for store in self._stores_of_play
            if not (isinstance(store.value, Constant) and store.value.value is False)
            and not (isinstance(store.value, Field) and store.value.type == BOOL)
        )

    @cached_property
    def watched(self) -> frozenset[FieldName]:
        """The fields that play changes, less the base game's that no round touches, such as a level."""
        if not self.has_fights:
            return self.changeable
        base, classes = self.program.books[0].name, self.program.classes
        fields = (store.field for store in self._stores_of_play)
        of_house_rules = (field for field in fields if classes[field.of_class][field.name].book != base)
        return self._conditions.union(of_house_rules, (store.field for store in self._stores_in_rounds))

    @cached_property
    def bonds(self) -> list[str]:
        """The creatures' fields that taking stock can change."""
        rule = self.program.in_force.get(self.program.game.take_stock)
        writes = self.program.effects[rule.key].writes if rule else ()
        return [field.name for field in writes if field.of_class == self.program.creature_class]

    @cached_property
    def set_by_the_screen(self) -> frozenset[FieldName]:
        """The fields through which rules see what the campaign keeps in other ways."""
        roles, creature = self.program.game, self.program.creature_class or ""
        kinds = self.program.owned.values()
        return frozenset(
            [
                FieldName(creature, roles.takes_orders),
                *(FieldName("Scene", name) for name in roles.lasting),
                *(FieldName(creature, name) for kind in kinds for name in (kind.listed_in, kind.owed_in)),
                *(FieldName(kind.of_class, kind.owner_in) for kind in kinds),
            ]
        )

    @property
    def has_fights(self) -> bool:
        """Whether a fight can be taken a round at a time."""
        rules = [self.program.in_force.get(name) for name in self.program.game.steps]
        return all(rule and self._takes_two_sides(rule) for rule in rules)

    def _takes_two_sides(self, rule: Rule) -> bool:
        takes = [parameter.type.item.record for parameter in rule.parameters if parameter.required]
        return takes == [self.program.creature_class] * 2

    @property
    def rules_to_run(self) -> list[Rule]:
        """The house rules' first, each book's in the order of writing."""
        order = [book.name for book in reversed(self.program.books)]
        in_force, fill_in = self.program.in_force, self.program.game.fill_in
        rules = (self.program.as_written(rule) for name, rule in in_force.items() if name != fill_in)
        return sorted(rules, key=lambda rule: (order.index(rule.book), self.program.position(rule)))


def open_game(setup: Setup) -> Game:
    """Books go by name alone, so that no campaign file can make Tenfoot read a path."""
    shelf = shelved_books()
    if not setup.books:
        raise TenfootError("Choose a game to play.")
    if missing := next((name for name in setup.books if name.casefold() not in shelf), None):
        raise TenfootError(f'There is no book called "{missing[:80]}" among Tenfoot\'s own or yours.')
    program = load_rules([shelf[name.casefold()] for name in setup.books])
    rulings, notes = {name: ruling.default for name, ruling in program.rulings.items()}, []
    for name, text in that_apply(program, setup.rulings).items():
        try:
            rulings[name] = read_value(text, program.rulings[name].type, f'The ruling "{name}"')
        except TenfootError:
            notes.append(f'The ruling "{name}" can no longer be {text}, so it is {spell(rulings[name])}.')
    notes += losses_in(program, rulings)
    return Game(program, rulings, stock_blocks(program), program.classes, tuple(notes))


def open_for_things(setup: Setup, of_class: str) -> Game:
    """Any campaign may keep any kind of thing. Where its books lack the kind, the home book serves."""
    if of_class in (game := open_game(setup)).classes or of_class not in homes_of_things():
        return game
    borrowed = open_game(Setup((homes_of_things()[of_class],)))
    return replace(borrowed, classes={of_class: borrowed.classes[of_class]})


@cache
def homes_of_things() -> dict[str, str]:
    """For each class that a shipped book lets creatures own, that book."""
    owning = (path for path in books_in(LIBRARY).values() if draft_of(path).owned)
    return {of_class: path.stem for path in owning for of_class in load_rules([path]).owned}


def kinds_of_thing(state: State, game: Game | None) -> list[str]:
    """Those that its books declare, and any that it holds. With none, those that could be borrowed."""
    held = (
        kept.of_class
        for kept in state.records.values()
        if kept.owner is not None or kept.of_class in homes_of_things()
    )
    return list(dict.fromkeys([*(game.program.owned if game else ()), *held])) or list(homes_of_things())


def game_if_sound(setup: Setup) -> Game | None:
    """For what a referee may still do while the campaign's books are broken."""
    with suppress(TenfootError):
        return open_game(setup)
    return None


def game_of(setup: Setup, kept: Kept) -> Game:
    return open_for_things(setup, kept.of_class)


def kept_blocks() -> list[StatBlock]:
    """The user's own stat blocks. A file that cannot be read costs only its own creatures."""
    blocks: list[StatBlock] = []
    for path in sorted((user_folder() / "monsters").glob("[!.]*")):
        with suppress(TenfootError):
            blocks += _blocks_in(read_bytes(path), path.name)
    return blocks


@lru_cache(maxsize=64)
def _blocks_in(data: bytes, name: str) -> tuple[StatBlock, ...]:
    return read_bestiary(data, name).blocks


def with_new_fields(state: State, game: Game) -> State:
    """Each record gains the fields that its books have gained, as a new one of its kind would have them."""
    behind = [k for k in state.records.values() if game.classes.get(k.of_class, {}).keys() - k.fields.keys()]
    if not behind:
        return state
    records = as_records(state)
    blocks = {block.name: block for block in (*game.stock, *kept_blocks())}
    return state.keeping(
        *(_completed(kept, records[kept.id], blocks.get(kept.kind), game) for kept in behind)
    )


def _completed(kept: Kept, record: Record, block: StatBlock | None, game: Game) -> Kept:
    program, model = game.program, blank_record(game.program, kept.of_class)
    if block and kept.of_class == program.creature_class:
        model.fields.update(understand(program, block).fields | given_fields(program, block))
    for name, setting in program.classes[kept.of_class].items():
        if (
            name in record.fields
            and not setting.type.has_records
            and suits(record.fields[name], setting.type)
        ):
            model.fields[name] = record.fields[name]
    gained = {
        name: as_stored(value, {})
        for name, value in filled_in(program, game.rulings, model).items()
        if name not in kept.fields and not isinstance(value, Record)
    }
    return replace(kept, fields={**kept.fields, **gained})


def fit_to(game: Game, records: Sequence[Record]) -> list[str]:
    """Cut records down to the fields that the game has, and say which values had to give way."""
    notes: dict[str, None] = {}
    for record in records:
        stored, record.fields = record.fields, {}
        for name, setting in game.program.classes[record.of_class].items():
            record.fields[name] = value = stored.get(name, setting.default)
            if not suits(value, setting.type):
                record.fields[name] = setting.default
                held = f'The "{name}" of {record.name} is {spell(value)}'
                counted = f"so it counts as {spell(setting.default)}"
                notes[f"{held}, where the rules now want {setting.type}, {counted}."] = None
    return list(notes)
