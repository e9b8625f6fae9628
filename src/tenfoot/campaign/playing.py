"""The steps that the rules take: one rule, or a round of a fight, with rolled or real dice.

A step that needs a die or a decision from the referee stops and keeps its tape. Each reply plays it again
from the start, so no half-run rule is ever stored.
"""

import re
import time
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from tenfoot.campaign.edits import out_of_the_fight
from tenfoot.campaign.game import fit_to, open_game, open_wonders, with_new_fields
from tenfoot.campaign.narrator import Narrator
from tenfoot.campaign.sheets import is_dead
from tenfoot.campaign.state import (
    SCENE,
    Action,
    Campaign,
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
from tenfoot.engines import machine
from tenfoot.engines.events import Event, Face, Question, Request, Source
from tenfoot.engines.sources import seeded, taped
from tenfoot.errors import TenfootError
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING
from tenfoot.program.values import Cast, Value, spell
from tenfoot.questions.roles import blank_record
from tenfoot.seeds import settle_seed

MOST_ROUNDS_AT_ONCE = 100
_LONGEST_STORY = 20_000
_MOST_SECONDS = 10
_RULES_CHANGED = (
    "The rules have changed since this step began, so it cannot go on. Cancel it and start again."
)


@dataclass(frozen=True)
class Reply:
    """What the referee gives a waiting step."""

    text: str = ""
    """Faces of dice, or an option's position. Without it, dice are rolled and a decision is the default."""
    leave_the_rest: bool = False
    """Whether the step goes on to its end without stopping again."""


def start(campaign: Campaign, narrator: Narrator, action: Action, seed: int | None = None) -> Step | Waiting:
    settings = campaign.settings
    referee = _Referee(seeded(settle_seed(seed)), settings.real_dice, settings.asks)
    return _Sitting(campaign.state, narrator, action, referee).play()


def resume(campaign: Campaign, narrator: Narrator, reply: Reply, seed: int | None = None) -> Step | Waiting:
    waiting, settings, stops = _still_waiting(campaign, narrator), campaign.settings, not reply.leave_the_rest
    referee = _Referee(seeded(settle_seed(seed)), settings.real_dice and stops, settings.asks and stops)
    tape, text = waiting.tape, reply.text.strip()
    if isinstance(waiting.wanted, DecisionWanted):
        if text and text not in map(str, range(len(waiting.wanted.options))):
            raise TenfootError("That is not one of the answers.")
        tape += (int(text) if text else waiting.wanted.default,)
    else:
        referee.faces += _faces(text)
        referee.left_to_us = 0 if text else 1
    result = _Sitting(campaign.state, narrator, waiting.action, taped(tape, referee)).play()
    if referee.faces:
        raise TenfootError(f"That is {len(referee.faces)} more than the dice that are wanted for now.")
    if isinstance(result, Waiting):
        return replace(result, earlier_stops=(*waiting.earlier_stops, len(waiting.tape)))
    return result


def take_back(campaign: Campaign, narrator: Narrator) -> Waiting | None:
    """A waiting step as it was before the last reply, or None if it has had none."""
    if campaign.waiting is None or not campaign.waiting.earlier_stops:
        return None
    waiting = _still_waiting(campaign, narrator)
    *earlier, last = waiting.earlier_stops
    return replace(
        _replayed(campaign, narrator, waiting.action, waiting.tape[:last]), earlier_stops=tuple(earlier)
    )


def _still_waiting(campaign: Campaign, narrator: Narrator) -> Waiting:
    """The tape means nothing unless today's rules tell the same story with it."""
    if (waiting := campaign.waiting) is None:
        raise TenfootError("No step is waiting for an answer.")
    if _replayed(campaign, narrator, waiting.action, waiting.tape) != replace(waiting, earlier_stops=()):
        raise TenfootError(_RULES_CHANGED)
    return waiting


def _replayed(campaign: Campaign, narrator: Narrator, action: Action, tape: Sequence[int]) -> Waiting:
    sitting = _Sitting(campaign.state, narrator, action, taped(tape))
    try:
        result = sitting.play()
    except TenfootError:
        raise TenfootError(_RULES_CHANGED) from None
    if not isinstance(result, Waiting):
        raise TenfootError(_RULES_CHANGED)
    return result


def _faces(text: str) -> list[int]:
    # A phone's number pad has no space bar, so any of its signs will do between faces.
    faces = [face for face in re.split(r"[\s,.;+*#]+", text) if face]
    if not all(re.fullmatch(r"[0-9]{1,7}", face) for face in faces) or (text and not faces):
        raise TenfootError("Type each die's face, without any bonus: 3 5 1")
    return [int(face) for face in faces]


@dataclass
class _Referee:
    """A source that answers what it may, and leaves the rest for a person."""

    chance: Source
    real_dice: bool
    asks: bool
    faces: deque[int] = field(default_factory=deque)
    left_to_us: int = 0
    """1 when the referee has left us the dice at hand, and 2 once we have begun on them."""

    def __call__(self, request: Request, story: Sequence[Event]) -> int | None:
        if isinstance(request, Question) and self.asks and len(request.options) > 1:
            return None
        if isinstance(request, Face):
            if self.faces:
                return _checked_face(self.faces.popleft(), request.sides)
            ours = self.left_to_us == 1 or (self.left_to_us == 2 and request.thrown_so_far > 0)
            self.left_to_us = 2 if ours else 0
            if self.real_dice and not ours:
                return None
        return self.chance(request, story)


def _checked_face(face: int, sides: int) -> int:
    if face == 0 and sides in (10, 100):
        return sides
    if not 1 <= face <= sides:
        raise TenfootError(f"A d{sides} shows 1 to {sides}, not {face}.")
    return face


def _titled(rule: str, arguments: Iterable[str]) -> str:
    return ": ".join(filter(None, [rule.replace("_", " "), "; ".join(arguments)]))


class _StoppedError(Exception):
    """Carries the request that the source left unanswered."""


class _Sitting:
    """One go at a step, which may call several rules in turn on the same records."""

    def __init__(self, state: State, narrator: Narrator, action: Action, source: Source) -> None:
        self.game = (open_wonders if action.kind == "wonder rule" else open_game)(state.setup)
        self.narrator, self.action, self.source = narrator, action, source
        self.story: list[Event] = []
        self.tape: list[int] = []
        self.notes = list(self.game.notes)
        self.title = ""
        self.deadline = time.monotonic() + _MOST_SECONDS
        if action.kind == "begin fight":
            state = self.before_a_fight(state)
        self.state = with_new_fields(state, self.game)
        classes = self.game.classes
        self.records = {id: r for id, r in as_records(self.state).items() if r.of_class in classes}
        self.notes += fit_to(self.game, list(self.records.values()))
        self.opening = {id: record.fields for id, record in self.records.items()}
        self.scene = self.records.get(SCENE) or blank_record(self.game.program, "Scene", "the referee")
        self.rounds = state.setup.rounds

    def before_a_fight(self, state: State) -> State:
        """Earlier fights' dead would count against a side's morale, so they are set aside."""
        if state.setup.rounds is not None:
            raise TenfootError("A fight is already going on.")
        fallen = [
            kept for kept in state.records.values() if is_dead(kept, self.game) and kept.side != "aside"
        ]
        self.notes += ["Those who were already dead are set aside."] if fallen else []
        scene = Kept(SCENE, "Scene", "the referee", {})
        return state.keeping(scene, *(replace(kept, side="aside") for kept in fallen))

    def play(self) -> Step | Waiting:
        try:
            outcome = self.run_rule() if self.action.kind in ("rule", "wonder rule") else self.run_fight()
        except _StoppedError as stopped:
            wanted = self.wanted(stopped.args[0])
            return Waiting(self.action, self.title, self.narrator.story(self.story), wanted, tuple(self.tape))
        after = self.state_reached()
        changes = self.narrator.difference(out_of_the_fight(self.state), after)
        story = self.narrator.story(self.story)
        return Step(Entry(self.title, outcome, story, changes, tuple(self.notes), self.action), after)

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
                shown.append(named + self.narrator.value(value))
        self.title = _titled(name, shown)
        self.note_rulings()
        result = self.call(rule, arguments)
        return "" if rule.result == NOTHING else self.narrator.value(result)

    def run_fight(self) -> str:
        if not self.game.has_fights:
            raise TenfootError("This campaign's rules have no fight that can be taken a round at a time.")
        if self.action.kind == "begin fight":
            self.begin_fight()
        elif self.rounds is None:
            raise TenfootError("There is no fight going on.")
        else:
            self.fight_rounds(self.rounds, MOST_ROUNDS_AT_ONCE if self.action.kind == "fight on" else 1)
        if not self.fight_rule(self.game.program.game.fight_is_over):
            return ""
        self.rounds = None
        return self.narrator.value(self.fight_rule(self.game.program.game.end_fight))

    def begin_fight(self) -> None:
        party, foes = self.side("party"), self.side("foes")
        if not (party and foes):
            raise TenfootError("A fight needs someone alive in the party, and someone among the foes.")
        self.title = f"A fight begins: {self.narrator.value(party)} against {self.narrator.value(foes)}"
        self.rounds = 0
        self.note_rulings()
        self.fight_rule(self.game.program.game.begin_fight)

    def fight_rounds(self, fought: int, most: int) -> None:
        self.title = "The fight ends"
        for number in range(fought + 1, fought + most + 1):
            # The referee may have overruled the last foe out of it.
            if self.fight_rule(self.game.program.game.fight_is_over):
                return
            self.title = f"Round {number}" if number == fought + 1 else f"Rounds {fought + 1} to {number}"
            self.fight_rule(self.game.program.game.fight_round)
            self.rounds = number

    def side(self, side: Side) -> tuple[Value, ...]:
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
        changed = [f"{name}={spell(v)}" for name, v in self.game.rulings.items() if v != usual[name].default]
        self.notes += [f"Rulings: {', '.join(changed)}"] if changed else []

    def call(self, rule: Rule, arguments: Sequence[Value]) -> Value:
        others = tuple(record for record in self.records.values() if record is not self.scene)
        cast = Cast(self.scene, tuple(arguments), others)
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
        if run.waiting_for:
            raise _StoppedError(run.waiting_for)
        for record, fields in run.after.items():
            record.fields = dict(fields)
        return run.result

    def wanted(self, request: Request) -> DieWanted | DecisionWanted:
        tell = self.narrator
        if isinstance(request, Question):
            options = tuple(map(tell.value, request.options))
            return DecisionWanted(
                tell.value(request.who), tell.words(request.words), options, request.default
            )
        if isinstance(request, Face):
            thrown = tuple(self.tape[len(self.tape) - request.thrown_so_far :])
            rule = _titled(request.rule, map(tell.value, request.among))
            label = tell.words(request.label) or request.into.replace("_", " ")
            return DieWanted(rule, label, str(request.of), request.sides, thrown)
        raise TenfootError(_RULES_CHANGED)

    def state_reached(self) -> State:
        """Only what the rules changed is written back, so a value that they could not use is not lost."""
        ids = {self.scene: SCENE} | {record: id for id, record in self.records.items()}
        changed = []
        for id, record in self.records.items():
            kept, opening = self.state.records[id], self.opening[id]
            new = {name: as_stored(v, ids) for name, v in record.fields.items() if v != opening[name]}
            changed += [replace(kept, fields={**kept.fields, **new})] if new else []
        state = self.state.keeping(*changed)
        return (
            out_of_the_fight(state)
            if self.rounds is None
            else state.set_up(replace(state.setup, rounds=self.rounds))
        )
