"""One go at a step of the rules, on a campaign's records, as far as its source of answers takes it."""

import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from tenfoot.campaign.game import Game, fit_to, game_of, kept_blocks, open_game, with_new_fields
from tenfoot.campaign.lasting import lasting_changes, lasting_in, with_lasting
from tenfoot.campaign.log import difference, stored_story
from tenfoot.campaign.owning import show_who_owns, with_new_owners
from tenfoot.campaign.records import as_kept, named, out_of_the_fight
from tenfoot.campaign.sheets import is_out_for_good
from tenfoot.campaign.state import (
    SCENE,
    SIDES,
    Action,
    DecisionWanted,
    DieWanted,
    Entry,
    Kept,
    Side,
    State,
    Step,
    Waiting,
)
from tenfoot.campaign.values import as_records, as_stored, read_typed
from tenfoot.casting.kinds import Kinds
from tenfoot.casting.roles import blank_record
from tenfoot.casting.roster import Roster
from tenfoot.document.names import capitalised, in_words
from tenfoot.engines import machine
from tenfoot.engines.events import Event, Face, Question, Request, Source
from tenfoot.engines.sources import seeded
from tenfoot.errors import TenfootError
from tenfoot.program.instructions import FieldName
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING
from tenfoot.program.values import Cast, Record, Value, spell
from tenfoot.seeds import settle_seed
from tenfoot.stories.narration import value_text, words_text

MOST_ROUNDS_AT_ONCE = 100
_LONGEST_STORY = 20_000
_MOST_SECONDS = 10
RULES_CHANGED = "The rules have changed since this step began, so it cannot go on. Cancel it and start again."


def _titled(rule: str, arguments: Iterable[str]) -> str:
    return ": ".join(filter(None, [rule.replace("_", " "), "; ".join(arguments)]))


def _records_in(values: Iterable[Value]) -> Iterator[Record]:
    for value in values:
        if isinstance(value, Record):
            yield value
        elif type(value) is tuple:
            yield from _records_in(value)


class StoppedError(Exception):
    """Carries the request that the source left unanswered."""


def played_by_the_rules(state: State, action: Action, source: Source) -> Step | Waiting:
    things = (
        state.records.get(int(id)) for id in action.arguments.values() if id.isdecimal() and len(id) < 12
    )
    thing = next(filter(None, things), None) if action.kind == "thing rule" else None
    game = game_of(state.setup, thing) if thing else open_game(state.setup)
    return Sitting(
        _before_a_fight(state, game) if action.kind == "begin fight" else state, game, action, source
    ).play(state)


def settled(state: State, leaving: Collection[int], ends_the_fight: bool = False) -> Step:
    """What follows when some leave their side, who are still in the state. Broken books leave it as it is."""
    with suppress(TenfootError):
        sitting = Sitting(state, open_game(state.setup), Action("rule"), seeded(settle_seed(None)))
        sitting.part_from(leaving, ends_the_fight)
        step = sitting.step(state, "")
        return replace(
            step,
            entry=replace(step.entry, action=None, notes=tuple(sitting.notes[len(sitting.game.notes) :])),
        )
    return Step(Entry(""), state)


def _before_a_fight(state: State, game: Game) -> State:
    """Earlier fights' dead would count against a side's morale, so they are set aside."""
    if state.setup.rounds is not None:
        raise TenfootError("A fight is already going on.")
    fallen = (kept for kept in state.records.values() if is_out_for_good(kept, game))
    return state.keeping(
        Kept(SCENE, "Scene", "the referee", {}), *(replace(kept, side="aside") for kept in fallen)
    )


class Sitting:
    """One go at a step, which may call several rules in turn on the same records."""

    def __init__(self, state: State, game: Game, action: Action, source: Source) -> None:
        self.game, self.roles, self.action, self.source = game, game.program.game, action, source
        self.story: list[Event] = []
        self.tape: list[int] = []
        self.notes = list(game.notes)
        self.title = ""
        self.newcomers: tuple[int, ...] = ()
        self.deadline = time.monotonic() + _MOST_SECONDS
        self.state = self.at_first = with_new_fields(state, game)
        self.records = {id: r for id, r in as_records(self.state).items() if r.of_class in game.classes}
        self.notes += fit_to(game, list(self.records.values()))
        self.scene = self.records.get(SCENE) or blank_record(game.program, "Scene", "the referee")
        self.scene.fields.update(lasting_in(state.setup, game))
        show_who_owns(self.state, game, self.records)
        for member in self.side("party") if self.roles.takes_orders else ():
            member.fields[self.roles.takes_orders] = action.orders
        self.opening = {id: record.fields for id, record in self.records.items()}
        self.rounds = state.setup.rounds

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds(Roster(self.game.program, self.game.rulings, [*self.game.stock, *kept_blocks()]))

    def play(self, before: State) -> Step | Waiting:
        try:
            outcome = self.run_rule() if self.action.kind in ("rule", "thing rule") else self.run_fight()
        except StoppedError as stopped:
            now, wanted = self.records_reached().records, self.wanted(stopped.args[0])
            so_far = tuple(
                kept for id, kept in now.items() if id != SCENE and kept != self.at_first.records.get(id)
            )
            return Waiting(
                self.action, self.title, stored_story(self.story), wanted, tuple(self.tape), so_far=so_far
            )
        return self.step(before, outcome)

    def step(self, before: State, outcome: str) -> Step:
        state, gains = with_new_owners(self.records_reached(), self.game, self.records, self.opening)
        state = state.set_up(
            with_lasting(replace(state.setup, rounds=self.rounds), self.game, self.scene.fields)
        )
        state = out_of_the_fight(state) if self.rounds is None else state
        changes = (
            *difference(out_of_the_fight(self.at_first), state, self.game),
            *gains,
            *lasting_changes(lasting_in(before.setup, self.game), self.scene.fields),
        )
        aside = [k for id, k in state.records.items() if k.side == "aside" != before.records.get(id, k).side]
        notes = (*self.notes, *([f"Now standing aside: {named(aside)}."] if aside else []))
        story = stored_story(self.story)
        return Step(
            Entry(self.title, outcome, story, changes, notes, self.action, newcomers=self.newcomers), state
        )

    def part_from(self, leaving: Collection[int], ends_the_fight: bool) -> None:
        gone = [self.records[id] for id in leaving if id in self.records]
        sides = [[each for each in self.side(side) if each not in gone] for side in ("party", "foes")]
        others = [each for each in self.side("aside") if each not in gone]
        self.take_stock([*sides[0], *sides[1], *others])
        if self.rounds is not None and (ends_the_fight or not all(sides)):
            self.rounds = None
            self.notes.append("With nobody left on one side, the fight is over.")
            for creature in (each for side in sides for each in side if not each.fields.get(self.roles.dead)):
                self.in_its_role(self.roles.after_fight, creature)
            self.take_stock([*sides[0], *sides[1], *others])

    def take_stock(self, present: Sequence[Record]) -> None:
        """Each run lays out the whole campaign, so of the others only those bound to someone are asked."""
        creatures = [each for side in SIDES for each in self.side(side)]
        bound = {other for each in creatures for other in _records_in(each.fields.values())}
        for creature in creatures:
            if creature in bound or self.may_be_bound(creature):
                self.in_its_role(
                    self.roles.take_stock, creature, tuple(present) if creature in present else ()
                )

    def may_be_bound(self, creature: Record) -> bool:
        settings = self.game.classes[creature.of_class]
        return any(creature.fields[name] != settings[name].default for name in self.game.bonds)

    def in_its_role(self, name: str, *arguments: Value) -> Value:
        rule = self.game.program.in_force.get(name)
        return self.call(rule, arguments) if rule else None

    def run_rule(self) -> str:
        name = self.action.rule
        if (rule := self.game.program.in_force.get(name)) is None:
            raise TenfootError(f'This campaign has no rule called "{name[:80]}".')
        arguments, shown = [], []
        for parameter in rule.parameters:
            text, what = self.action.arguments.get(parameter.name, ""), f'"{parameter.name}"'
            if not text.strip() and not parameter.required:
                arguments.append(parameter.default)
                continue
            value = read_typed(text, parameter.type, what, self.records)
            if value == () and parameter.type.item.record == self.game.program.creature_class:
                raise TenfootError(f"Choose at least one for {what}.")
            arguments.append(value)
            if parameter.required or value != parameter.default:
                named = "" if parameter.type.has_records else f"{parameter.name.replace('_', ' ')} "
                shown.append(named + value_text(value))
        self.title = _titled(self.game.program.as_written(rule).heading or name, shown)
        self.refuse_the_dead(rule, arguments)
        self.note_rulings()
        result = self.call(rule, arguments)
        self.newcomers = tuple(
            id for id in map(self.id_of, _records_in([result])) if id not in self.at_first.records
        )
        return (
            "" if rule.result == NOTHING or (result == () and rule.result.has_records) else value_text(result)
        )

    def refuse_the_dead(self, rule: Rule, arguments: Sequence[Value]) -> None:
        """The first who takes part is the doer, where a rule has others too or is a deed."""
        parties = [value for value, p in zip(arguments, rule.parameters, strict=True) if p.type.has_records]
        is_a_deed = rule.name in dict(self.roles.deeds)
        doers = list(_records_in(parties[:1])) if parties[1:] or is_a_deed else []
        if doers and all(each.fields.get(self.roles.dead) is True for each in doers):
            raise TenfootError(
                f"{capitalised(value_text(tuple(doers)))} {'are' if doers[1:] else 'is'} dead."
            )
        if (
            is_a_deed
            and parties[1:]
            and isinstance(parties[0], Record)
            and self.in_its_role(self.roles.gone, parties[0])
        ):
            raise TenfootError(f"{capitalised(str(parties[0]))} is down, and can do nothing.")

    def run_fight(self) -> str:
        if not self.game.has_fights:
            raise TenfootError("This campaign's rules have no fight that can be taken a round at a time.")
        if self.action.kind == "begin fight":
            self.begin_fight()
        elif self.rounds is None:
            raise TenfootError("There is no fight going on.")
        else:
            self.fight_rounds(self.rounds, MOST_ROUNDS_AT_ONCE if self.action.kind == "fight on" else 1)
        if not self.fight_rule(self.roles.fight_is_over):
            return ""
        self.rounds = None
        ending = self.fight_rule(self.roles.end_fight)
        if ending in self.roles.wins:
            self.see_off_the_foes()
        return value_text(ending)

    def see_off_the_foes(self) -> None:
        """Those who fled or were taken are no part of the next fight. The dead lie there until it begins."""
        foes = (
            kept for kept in self.state.records.values() if kept.side == "foes" and kept.id in self.records
        )
        living = (kept for kept in foes if not self.records[kept.id].fields.get(self.roles.dead))
        self.state = self.state.keeping(*(replace(kept, side="aside") for kept in living))
        self.take_stock(self.side("party"))

    def begin_fight(self) -> None:
        party, foes = self.side("party"), self.side("foes")
        if not (party and foes):
            raise TenfootError("A fight needs someone alive in the party, and someone among the foes.")
        self.title = f"A fight begins: {value_text(party)} against {value_text(foes)}"
        self.rounds = 0
        self.note_rulings()
        self.take_stock([*party, *foes])
        self.fight_rule(self.roles.begin_fight)

    def fight_rounds(self, fought: int, most: int) -> None:
        self.title = "The fight ends"
        for number in range(fought + 1, fought + most + 1):
            # The referee may have overruled the last foe out of it.
            if self.fight_rule(self.roles.fight_is_over):
                return
            self.title = f"Round {number}" if number == fought + 1 else f"Rounds {fought + 1} to {number}"
            self.let_in("party", self.roles.more_friends)
            self.let_in("foes", self.roles.more_foes)
            self.fight_rule(self.roles.fight_round)
            self.rounds = number

    def let_in(self, side: Side, rule: str) -> None:
        if rule in self.game.program.in_force:
            joining = [self.id_of(each) for each in _records_in([self.fight_rule(rule)])]
            self.state = self.state.keeping(*(replace(self.state.records[id], side=side) for id in joining))

    def id_of(self, record: Record) -> int:
        return next(id for id, known in self.records.items() if known is record)

    def keep_newcomers(self, run: machine.Run) -> None:
        """Those that the rule gave back, or that something kept refers to, join the campaign."""
        known = {self.scene, *self.records.values()}
        waiting = [run.result, *(value for record in known for value in run.after[record].values())]
        while strangers := [each for each in dict.fromkeys(_records_in(waiting)) if each not in known]:
            known.update(strangers)
            waiting = [value for record in strangers for value in run.after[record].values()]
        if newcomers := [
            record for record in run.after if record in known - {self.scene, *self.records.values()}
        ]:
            blank = [replace(record, fields={}) for record in newcomers]
            for record, kept in zip(newcomers, as_kept(self.state, blank, (), "aside"), strict=True):
                self.state, self.records[kept.id], self.opening[kept.id] = (
                    self.state.keeping(kept),
                    record,
                    {},
                )

    def side(self, side: Side) -> tuple[Record, ...]:
        return tuple(
            record
            for id, record in self.records.items()
            if self.state.records[id].side == side and record.of_class == self.game.program.creature_class
        )

    def fight_rule(self, name: str) -> Value:
        rule = self.game.program.in_force[name]
        return self.call(
            rule, [self.side("party"), self.side("foes"), *(p.default for p in rule.parameters[2:])]
        )

    def note_rulings(self) -> None:
        usual = self.game.program.rulings
        changed = [
            f"{in_words(name)} {spell(v)}"
            for name, v in self.game.rulings.items()
            if v != usual[name].default
        ]
        self.notes += [f"Rulings: {', '.join(changed)}"] if changed else []

    def call(self, rule: Rule, arguments: Sequence[Value]) -> Value:
        others = tuple(record for record in self.records.values() if record is not self.scene)
        cast = Cast(self.scene, tuple(arguments), others, lambda kind: self.kinds(kind))
        run = machine.run(self.game.program, rule, self.game.rulings, cast, self.source)
        self.story += run.story
        self.tape += run.tape
        if run.endless:
            raise TenfootError(
                f'"{rule.name}" was still going after {cast.step_budget:,} steps, so nothing was changed.'
            )
        if len(self.story) > _LONGEST_STORY or time.monotonic() > self.deadline:
            raise TenfootError(
                "That is too much for one step, so nothing was changed. Take it in smaller ones."
            )
        self.keep_newcomers(run)
        for record, fields in run.after.items():
            record.fields = dict(fields)
        if run.waiting_for:
            raise StoppedError(run.waiting_for)
        return run.result

    def wanted(self, request: Request) -> DieWanted | DecisionWanted:
        if isinstance(request, Question):
            options = tuple(map(value_text, request.options))
            return DecisionWanted(
                value_text(request.who), words_text(request.words), options, request.default
            )
        if isinstance(request, Face):
            thrown = tuple(self.tape[len(self.tape) - request.thrown_so_far :])
            rule = _titled(request.rule, map(value_text, request.among))
            label = words_text(request.label) or request.into.replace("_", " ")
            return DieWanted(rule, label, str(request.of), request.sides, thrown)
        raise TenfootError(RULES_CHANGED)

    def records_reached(self) -> State:
        """Only what the rules changed is written back, so a value that they could not use is not lost."""
        ids = {self.scene: SCENE} | {record: id for id, record in self.records.items()}
        changed = []
        for id, record in self.records.items():
            kept, opening = self.state.records[id], self.opening[id]
            new = {
                name: as_stored(v, ids)
                for name, v in record.fields.items()
                if (name not in opening or v != opening[name])
                and FieldName(record.of_class, name) not in self.game.set_by_the_screen
            }
            changed += [replace(kept, fields={**kept.fields, **new})] if new else []
        return self.state.keeping(*changed)
