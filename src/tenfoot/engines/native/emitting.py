"""Writes a pruned program as one WebAssembly module, which imports nothing and holds no user's text."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tenfoot.engines.layout import Layout
from tenfoot.engines.native import image as memory
from tenfoot.engines.native.formulas import (
    DRAW,
    SCRAMBLED_BITS,
    Formulas,
    as_list,
    below,
    face,
    fail_if,
    length,
    recorded,
)
from tenfoot.engines.native.image import WORD, Image
from tenfoot.errors import Place, TenfootError
from tenfoot.program.effects import effects_of, effects_of_rules
from tenfoot.program.inlining import inline
from tenfoot.program.instructions import (
    Append,
    Assign,
    Block,
    Break,
    Call,
    CameIntoPlay,
    Constant,
    Continue,
    Expression,
    Fail,
    FieldName,
    For,
    Gather,
    If,
    Local,
    Loop,
    Operation,
    Pick,
    Return,
    Roll,
    Section,
    Statement,
    Store,
    Tally,
    expressions_in,
    target_of,
    walk,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import BOOL, INT, Type, list_of
from tenfoot.program.values import LARGEST_BONUS, LONGEST_LIST, MOST_DICE, MOST_SIDES, Dice, Record

LONGEST_TAPE = 1 << 21
_LARGEST_INLINED = 30
_FIRST_ROOM = 16 * WORD

Channel = tuple[type, str]
"""What a run's counter is for: a tally's name, or a house rule's book."""


@dataclass(frozen=True)
class Emitted:
    text: str
    image: Image
    channels: tuple[Channel, ...]
    """From channel 1 on."""
    sites: tuple[tuple[str, Place], ...]
    """The kind and place of each possible failure, from site 1 on."""
    mortals: tuple[Record, ...]
    """The records whose deaths are counted."""
    tape: int


def emit(pruned: Pruned, recording: bool = False) -> Emitted:
    pruned = inline(pruned, lambda rule, effects: sum(1 for _ in walk(rule.body)) <= _LARGEST_INLINED)
    return _Module(pruned, recording).emitted()


@cache
def _runtime() -> str:
    return Path(__file__).with_name("runtime.wat").read_text(encoding="utf-8")


class _Module:
    def __init__(self, pruned: Pruned, recording: bool) -> None:
        self.pruned, self.recording = pruned, recording
        self.effects = effects_of_rules(pruned.rules)
        self.whole = self.effects[pruned.entry.key]
        self.image = Image(Layout(pruned.program, pruned.cast, self.whole.reads | self.whole.writes))
        self.functions = {key: f"$rule{number}" for number, key in enumerate(pruned.rules)}
        self.sites: dict[tuple[str, Place], int] = {}
        self.channels: dict[Channel, int] = {}

    def site(self, failure: str, place: Place) -> str:
        return f"(i32.const {self.sites.setdefault((failure, place), len(self.sites) + 1)})"

    def channel(self, kind: type, name: str) -> str:
        number = self.channels.setdefault((kind, name), len(self.channels) + 1)
        if number >= memory.MOST_CHANNELS:
            raise TenfootError(f"A playtest keeps at most {memory.MOST_CHANNELS - 1:,} tallies.")
        return f"(i32.const {memory.CHANNELS + number * WORD})"

    def emitted(self) -> Emitted:
        image, layout, entry, cast = self.image, self.image.layout, self.pruned.entry, self.pruned.cast
        functions = [_Function(self, rule).text() for rule in self.pruned.rules.values()]
        arguments = zip(cast.arguments, entry.parameters, strict=True)
        words = " ".join(f"(i64.const {image.word(layout.inward(value), p.type)})" for value, p in arguments)
        death_cells = self._death_cells()
        watched = image.word(tuple(death_cells.values()), list_of(INT)) & 0xFFFFFFFF
        tape = image.end
        runtime = _runtime().format(
            question=f"(call {self.functions[entry.key]} {words})",
            pages=memory.MEMORY >> 16,
            memory=memory.MEMORY,
            index=memory.INDEX,
            index_mask=memory.ENTRIES - memory.INDEX - 4,
            entries=memory.ENTRIES,
            world=memory.WORLD,
            world_bytes=layout.size * WORD,
            opening_world=image.opening_world,
            counters=image.counters,
            watched=watched,
            watched_bytes=len(death_cells) * WORD,
            channel_bytes=(len(self.channels) + 1) * WORD,
            tape=tape,
            longest_tape=LONGEST_TAPE,
            arena=tape + (LONGEST_TAPE * 4 if self.recording else 0),
            budget=cast.step_budget,
            budget_and_overhead=cast.step_budget + 10 + layout.size // 8 + self.whole.size // 100,
            fancy=memory.FANCY,
            most_dice=MOST_DICE,
            most_sides=MOST_SIDES,
            largest_bonus=LARGEST_BONUS,
            longest_list_bytes=LONGEST_LIST * WORD,
            scrambled_bits=SCRAMBLED_BITS,
            draw=DRAW,
            face=face("(local.get $sides)", self.recording),
            recorded="(call $record)" if self.recording else "",
        )
        text = "\n".join(["(module", runtime, *functions, ")"])
        return Emitted(text, image, tuple(self.channels), tuple(self.sites), tuple(death_cells), tape)

    def _death_cells(self) -> dict[Record, int]:
        """A playtest counts deaths by a yes-or-no field called `dead`, in any game that keeps one."""
        layout = self.image.layout
        return {
            record: memory.WORLD + (address + layout.offsets[field]) * WORD
            for record, address in layout.addresses.items()
            if (field := FieldName(record.of_class, "dead")) in self.whole.writes
            and self.pruned.program.field_type(field) == BOOL
        }


class _Function:
    def __init__(self, module: _Module, rule: Rule) -> None:
        self.module, self.rule = module, rule
        self.formulas = Formulas(module.image, module.site)
        self.labels: dict[str, int] = {}
        self.mentions = _mentions(rule.body) + Counter(rule.inputs)
        self.lists = {
            p.name for p in expressions_in(rule.body) if isinstance(p, Local) and p.type.kind == "list"
        }

    def text(self) -> str:
        formulas, rule = self.formulas, self.rule
        for name in rule.inputs:
            formulas.local(name)
        body = self._giving_back(rule.body, rule.result, f"(block $return {self.block(rule.body)})")
        declared = [
            f"({'param' if number < len(rule.inputs) else 'local'} {name} {width})"
            for number, (name, width) in enumerate(formulas.locals.values())
        ]
        declared.insert(
            len(rule.inputs), "(result i64) (local $result i64) (local $sum i64) (local $bits i64)"
        )
        return f"(func {self.module.functions[rule.key]} {' '.join(declared)}\n{body}\n(local.get $result))"

    def block(self, block: Block) -> str:
        return "\n".join(map(self.statement, block))

    def label(self, kind: str, label: str) -> str:
        return f"${kind}{self.labels.setdefault(label, len(self.labels))}"

    def set(self, local: str, value: str) -> str:
        return f"(local.set {self.formulas.local(local)} {value})"

    def statement(self, statement: Statement) -> str:
        module, formulas, value = self.module, self.formulas, self.formulas.value
        match statement:
            case Assign(target, expression):
                return self.set(target, value(expression))
            case Store(record, field, expression):
                stored = (
                    f"(call $keep {value(expression)})"
                    if expression.type.kind == "list"
                    else value(expression)
                )
                held = formulas.spare()
                return f"(local.set {held} {stored}) (i64.store {formulas.address(record, field)} (local.get {held}))"
            case If(test, body, otherwise):
                return f"(if {formulas.test(test)} (then {self.block(body)}) (else {self.block(otherwise)}))"
            case Loop():
                return self._loop(statement, start="", advance=self._spend(statement, "(i64.const 1)"))
            case For():
                return self._for(statement)
            case Section(label, _, result, body):
                return self._giving_back(
                    body, result, f"(block {self.label('exit', label)} {self.block(body)})"
                )
            case Break(label):
                return f"(br {self.label('exit', label)})"
            case Continue(label):
                return f"(br {self.label('again', label)})"
            case Return(expression):
                return f"(local.set $result {value(expression)}) (br $return)"
            case Gather():
                return self._gather(statement)
            case Append():
                return self._append(statement)
            case Call(target, rule, arguments):
                return self.set(target, f"(call {module.functions[rule]} {' '.join(map(value, arguments))})")
            case Roll(target, dice, _, place):
                return self.set(target, self._throw(dice, place))
            case Pick(target, items):
                position = recorded(below(length(value(items))), module.recording)
                return self.set(
                    target,
                    f"(i64.load (i32.wrap_i64 (i64.add {value(items)} (i64.shl {position} (i64.const 3)))))",
                )
            case Tally(name, amount):
                cell = module.channel(Tally, name)
                return f"(i64.store {cell} (i64.add (i64.load {cell}) {value(amount)}))"
            case CameIntoPlay(book):
                return f"(i64.store {module.channel(CameIntoPlay, book)} (i64.const 1))"
            case Fail(failure, place):
                return f"(call $fail {module.site(failure, place)})"
        raise AssertionError(f"pruning leaves no {type(statement).__name__}")

    def _throw(self, dice: Expression, place: Place) -> str:
        if (
            isinstance(dice, Constant)
            and isinstance(few := dice.value, Dice)
            and few.count <= 3
            and not few.notation
        ):
            total = f"(i64.const {few.bonus})"
            for _ in range(few.count):
                total = f"(i64.add {total} {face(f'(i64.const {few.sides})', self.module.recording)})"
            return total
        function = "$throw_all" if dice.type.kind == "list" else "$throw"
        return self.formulas.in_range(f"(call {function} {self.formulas.value(dice)})", place)

    def _spend(self, loop: Loop | For, passes: str) -> str:
        """A pass is one step, or more where it calls a great many rules."""
        weight = 1 + effects_of(loop.body, self.module.effects).size // 500
        left = f"(local.tee $sum (i64.sub (global.get $steps) (i64.mul {passes} (i64.const {weight}))))"
        return f"(global.set $steps {left}) {fail_if('(i64.lt_s (local.get $sum) (i64.const 0))', '(i32.const 0)')}"

    def _loop(self, loop: Loop | For, start: str, advance: str) -> str:
        done, again = self.label("exit", loop.label), self.label("again", loop.label)
        mark, give_back = self._arena_mark() if self._lists_die_each_pass(loop) else ("", "")
        return f"{start} {mark} (block {done} (loop {again} {give_back} {advance}\n{self.block(loop.body)} (br {again})))"

    def _for(self, loop: For) -> str:
        formulas, done = self.formulas, self.label("exit", loop.label)
        at, end = formulas.spare(), formulas.spare()
        here, step = f"(local.get {at})", WORD
        match loop.items:
            case Operation("range", (first, stop, Constant(int(step)))):
                start = f"(local.set {at} {formulas.value(first)}) (local.set {end} {formulas.value(stop)})"
                item, paid_in_advance = here, False
            case items:
                start = f"(local.set {at} (i64.and (local.tee {end} {formulas.value(items)}) (i64.const 0xFFFFFFFF)))"
                passes = length(f"(local.get {end})")
                paid_in_advance = not _leaves_early(loop)
                start += self._spend(loop, passes) if paid_in_advance else ""
                start += f"(local.set {end} (i64.add {here} (i64.shl {passes} (i64.const 3))))"
                item = f"(i64.load (i32.wrap_i64 {here}))"
        advance = (
            f"(br_if {done} (i64.{'ge_s' if step > 0 else 'le_s'} {here} (local.get {end})))"
            f"{'' if paid_in_advance else self._spend(loop, '(i64.const 1)')}"
            f"{self.set(loop.target, item)} (local.set {at} (i64.add {here} (i64.const {step})))"
        )
        return self._loop(loop, start, advance)

    def _cursors(self, target: str) -> tuple[str, ...]:
        """The start of a list that is being gathered, its end so far, and the end of its room."""
        return tuple(self.formulas.local(f"{target} {part}", "i32") for part in ("start", "end", "limit"))

    def _gather(self, gather: Gather) -> str:
        start, end, limit = self._cursors(gather.target)
        return (
            f"(local.set {end} (local.tee {start} (global.get $top)))"
            f"(global.set $top (local.tee {limit} (i32.add (local.get {start}) (i32.const {_FIRST_ROOM}))))"
            f"{fail_if(f'(i32.gt_u (local.get {limit}) (global.get $kept))', '(i32.const 0)')}\n"
            f"{self.block(gather.body)}\n"
            f"(if (i32.eq (local.get {limit}) (global.get $top)) (then (global.set $top (local.get {end}))))"
            f"{self.set(gather.target, as_list(start, f'(i32.sub (local.get {end}) (local.get {start}))'))}"
        )

    def _append(self, append: Append) -> str:
        start, end, limit = self._cursors(append.target)
        site = self.module.site("long list", append.place)
        return (
            f"(if (i32.eq (local.get {end}) (local.get {limit})) (then"
            f" (call $grow (local.get {start}) (local.tee {end} (i32.sub (local.get {end}) (local.get {start}))) {site})"
            f" (local.set {limit}) (local.set {start}) (local.set {end} (i32.add (local.get {start}) (local.get {end})))))"
            f"(i64.store (local.get {end}) {self.formulas.value(append.value)})"
            f"(local.set {end} (i32.add (local.get {end}) (i32.const {WORD})))"
        )

    def _arena_mark(self) -> tuple[str, str]:
        mark = self.formulas.spare("i32")
        return f"(local.set {mark} (global.get $top))", f"(global.set $top (local.get {mark}))"

    def _giving_back(self, body: Block, result: Type, text: str) -> str:
        """The lists that a rule made are dead when it ends, unless it gives one."""
        if result.kind == "list" or not self._makes_lists(body):
            return text
        mark, give_back = self._arena_mark()
        return f"{mark} {text} {give_back}"

    def _makes_lists(self, body: Block) -> bool:
        rules = self.module.pruned.rules
        return any(
            isinstance(s, Gather) or (isinstance(s, Call) and rules[s.rule].result.kind == "list")
            for s in walk(body)
        ) or any(
            isinstance(part, Operation) and part.name in ("list", "join", "sort")
            for part in expressions_in(body)
        )

    def _lists_die_each_pass(self, loop: Loop | For) -> bool:
        """A local that is named only inside a loop is set on each pass before it is read: the checker saw to that."""
        inside = _mentions(loop.body)
        grown = (s.target for s in walk(loop.body) if isinstance(s, Append) or target_of(s) in self.lists)  # type: ignore[union-attr]
        return self._makes_lists(loop.body) and all(inside[name] == self.mentions[name] for name in grown)


def _mentions(block: Block) -> Counter[str]:
    read = (part.name for part in expressions_in(block) if isinstance(part, Local))
    return Counter(read) + Counter(filter(None, map(target_of, walk(block))))


def _leaves_early(loop: For) -> bool:
    inner = list(walk(loop.body))
    own = {statement.label for statement in inner if isinstance(statement, Loop | For | Section)}
    return any(isinstance(s, Return) or (isinstance(s, Break) and s.label not in own) for s in inner)
