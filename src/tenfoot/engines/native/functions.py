"""One rule as a WebAssembly function: its statements, its loops, and when its lists are given back."""

from collections import Counter

from tenfoot.engines.layout import Layout
from tenfoot.engines.native import image as memory
from tenfoot.engines.native.formulas import (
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
from tenfoot.program.types import Type
from tenfoot.program.values import Dice

_FIRST_ROOM = 16 * WORD
_OUT_OF_ROOM = "(i32.const -1)"
_OUT_OF_BUDGET = "(i32.const 0)"

Channel = tuple[type, str]
"""What a run's counter is for: a tally's name, or a house rule's book."""


class Shared:
    """What the functions of one module have in common."""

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


class Function:
    def __init__(self, shared: Shared, rule: Rule) -> None:
        self.shared, self.rule = shared, rule
        self.formulas = Formulas(shared.image, shared.site)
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
        return f"(func {self.shared.functions[rule.key]} {' '.join(declared)}\n{body}\n(local.get $result))"

    def block(self, block: Block) -> str:
        return "\n".join(map(self.statement, block))

    def label(self, kind: str, label: str) -> str:
        return f"${kind}{self.labels.setdefault(label, len(self.labels))}"

    def set(self, local: str, value: str) -> str:
        return f"(local.set {self.formulas.local(local)} {value})"

    def statement(self, statement: Statement) -> str:
        shared, formulas, value = self.shared, self.formulas, self.formulas.value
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
                store = f"(i64.store {formulas.address(record, field)} (local.get {held}))"
                return f"(local.set {held} {stored}) {store}"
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
                return self.set(target, f"(call {shared.functions[rule]} {' '.join(map(value, arguments))})")
            case Roll(target, dice, _, place):
                return self.set(target, self._throw(dice, place))
            case Pick(target, items):
                position = recorded(below(length(value(items))), shared.recording)
                return self.set(
                    target,
                    f"(i64.load (i32.wrap_i64 (i64.add {value(items)} (i64.shl {position} (i64.const 3)))))",
                )
            case Tally(name, amount):
                cell = shared.channel(Tally, name)
                return f"(i64.store {cell} (i64.add (i64.load {cell}) {value(amount)}))"
            case CameIntoPlay(book):
                return f"(i64.store {shared.channel(CameIntoPlay, book)} (i64.const 1))"
            case Fail(failure, place):
                return f"(call $fail {shared.site(failure, place)})"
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
                total = f"(i64.add {total} {face(f'(i64.const {few.sides})', self.shared.recording)})"
            return total
        function = "$throw_all" if dice.type.kind == "list" else "$throw"
        return self.formulas.in_range(f"(call {function} {self.formulas.value(dice)})", place)

    def _spend(self, loop: Loop | For, passes: str) -> str:
        """A pass is one step, or more where it calls a great many rules."""
        weight = 1 + effects_of(loop.body, self.shared.effects).length // 500
        left = f"(local.tee $sum (i64.sub (global.get $steps) (i64.mul {passes} (i64.const {weight}))))"
        return f"(global.set $steps {left})" + fail_if(
            "(i64.lt_s (local.get $sum) (i64.const 0))", _OUT_OF_BUDGET
        )

    def _loop(self, loop: Loop | For, start: str, advance: str) -> str:
        done, again = self.label("exit", loop.label), self.label("again", loop.label)
        mark, give_back = self._arena_mark() if self._lists_die_each_pass(loop) else ("", "")
        each_pass = f"{give_back} {advance}\n{self.block(loop.body)}"
        return f"{start} {mark} (block {done} (loop {again} {each_pass} (br {again})))"

    def _for(self, loop: For) -> str:
        formulas, done = self.formulas, self.label("exit", loop.label)
        at, end = formulas.spare(), formulas.spare()
        here, step = f"(local.get {at})", WORD
        match loop.items:
            case Operation("range", (first, stop, Constant(int(step)))):
                start = f"(local.set {at} {formulas.value(first)}) (local.set {end} {formulas.value(stop)})"
                item, paid_in_advance = here, False
            case items:
                start = f"(local.set {end} {formulas.value(items)})"
                start += f"(local.set {at} (i64.and (local.get {end}) (i64.const 0xFFFFFFFF)))"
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
            f"{fail_if(f'(i32.gt_u (local.get {limit}) (global.get $kept))', _OUT_OF_ROOM)}\n"
            f"{self.block(gather.body)}\n"
            f"(if (i32.eq (local.get {limit}) (global.get $top)) (then (global.set $top (local.get {end}))))"
            f"{self.set(gather.target, as_list(start, f'(i32.sub (local.get {end}) (local.get {start}))'))}"
        )

    def _append(self, append: Append) -> str:
        start, end, limit = self._cursors(append.target)
        site = self.shared.site("long list", append.place)
        return (
            f"(if (i32.eq (local.get {end}) (local.get {limit})) (then"
            f" (local.set {end} (i32.sub (local.get {end}) (local.get {start})))"
            f" (call $grow (local.get {start}) (local.get {end}) {site})"
            f" (local.set {limit}) (local.set {start})"
            f" (local.set {end} (i32.add (local.get {start}) (local.get {end})))))"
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
        rules = self.shared.pruned.rules
        return any(
            isinstance(s, Gather) or (isinstance(s, Call) and rules[s.rule].result.kind == "list")
            for s in walk(body)
        ) or any(
            isinstance(part, Operation) and part.name in ("list", "join", "sort")
            for part in expressions_in(body)
        )

    def _lists_die_each_pass(self, loop: Loop | For) -> bool:
        """The checker ensures that a local named only inside a loop is set on each pass before it is read."""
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
