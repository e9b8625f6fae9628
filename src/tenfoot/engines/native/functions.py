"""One rule as a WebAssembly function: its statements, its loops, and when its lists are given back."""

from collections import Counter
from functools import lru_cache
from itertools import chain

from tenfoot.engines.layout import Layout
from tenfoot.engines.native import image as memory
from tenfoot.engines.native.expressions import (
    OUT_OF_ROOM,
    Formulas,
    allotted,
    as_list,
    below,
    cell,
    face,
    fail_if,
    is_simple,
    length,
    recorded,
    size_of,
    spent,
)
from tenfoot.engines.native.image import WORD, Image, Written
from tenfoot.errors import Place, TenfootError
from tenfoot.program.dice_values import Dice
from tenfoot.program.effects import effects_of_rules, length_of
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
    Faces,
    Fail,
    Field,
    For,
    Gather,
    If,
    Local,
    Loop,
    Muster,
    Operation,
    Pick,
    PickSeveral,
    Rehearsal,
    Return,
    Roll,
    Section,
    Statement,
    Store,
    Tally,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import INT, TEXT, Type, list_of
from tenfoot.program.walking import expressions_in, operands, own_expressions, target_of, walk

NO_SUCH_KIND = "no such kind"
"""A failure that is worded by whoever knows the kinds."""
_FIRST_ROOM = 16 * WORD
_MOST_WITHOUT_BRANCHING = 8

Channel = tuple[type, str]
"""What a run's counter is for: a tally's name, or a house rule's book."""


class Shared:
    """What the functions of one module have in common."""

    def __init__(self, pruned: Pruned, recording: bool) -> None:
        self.pruned, self.recording = pruned, recording
        self.effects = effects_of_rules(pruned.rules)
        self.whole = self.effects[pruned.entry.key]
        self.image = Image(
            Layout(pruned.program, pruned.cast, self.whole.reads | self.whole.writes), Written()
        )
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
            p.name for p in expressions_in(rule.body) if isinstance(p, Local) and p.type.is_sequence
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
            case If() if _only_names_values(statement):
                return self._either_way(statement, "(i32.const 1)")
            case If(test, body, otherwise):
                return f"(if {formulas.test(test)} (then {self.block(body)}) (else {self.block(otherwise)}))"
            case Loop():
                return self._loop(statement, self._spend(statement, "(i64.const 1)"))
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
                return self.set(target, cell(value(items), position))
            case Faces(target, dice, explodes, _, place):
                site = shared.site("long list", place)
                return self.set(target, f"(call $faces {value(dice)} (i32.const {int(explodes)}) {site})")
            case PickSeveral(target, items, count):
                return self.set(target, f"(call $pick_several {value(items)} {value(count)})")
            case Muster():
                return self.set(statement.target, self._muster(statement))
            case Tally(name, amount):
                counter = shared.channel(Tally, name)
                return f"(i64.store {counter} (i64.add (i64.load {counter}) {value(amount)}))"
            case CameIntoPlay(book):
                return f"(i64.store {shared.channel(CameIntoPlay, book)} (i64.const 1))"
            case Rehearsal():
                return self._rehearsal(statement)
            case Fail(failure, place):
                return f"(call $fail {shared.site(failure, place)})"
        raise AssertionError(f"pruning leaves no {type(statement).__name__}")

    def _either_way(self, choice: If, is_reached: str) -> str:
        """Both branches are worked out, and only the one that is taken has any effect."""
        formulas, taken, other = self.formulas, self.formulas.spare("i32"), self.formulas.spare("i32")
        text = f"(local.set {taken} (i32.and {is_reached} {formulas.bit(choice.test)}))"
        text += f"(local.set {other} (i32.xor {is_reached} (local.get {taken})))"
        inside = _mentions((choice,))
        for guard, branch in (
            (f"(local.get {taken})", choice.body),
            (f"(local.get {other})", choice.otherwise),
        ):
            for inner in branch:
                if isinstance(inner, Assign) and inside[inner.target] == self.mentions[inner.target]:
                    # Keeping its old value too would hold a register through the whole rule.
                    text += self.statement(inner)
                elif isinstance(inner, Assign):
                    kept = f"(local.get {formulas.local(inner.target)})"
                    text += self.set(inner.target, f"(select {formulas.value(inner.value)} {kept} {guard})")
                elif isinstance(inner, If):
                    text += self._either_way(inner, guard)
        return text

    def _rehearsal(self, step: Rehearsal) -> str:
        value, earlier = map(self.formulas.value, (step.value, step.earlier))
        mark, is_whole = self.shared.channel(CameIntoPlay, step.book), f"(i32.const {int(step.is_whole)})"
        ending = f"{value} (i32.const {int(step.value.type.is_sequence)}) {is_whole}"
        unless_marked = (
            f"(if (result i64) (i32.load {mark}) (then (i64.const 0)) (else (call $may_rehearse {mark})))"
        )
        texts = {
            "note the dice": "(global.get $chance)",
            # A tape holds only the dice that counted.
            "may rehearse": "(i64.const 0)" if self.shared.recording else unless_marked,
            "open": f"(call $open_rehearsal {earlier} {is_whole})",
            "close": f"(call $close_rehearsal {ending})",
            "note the ending": f"(call $ending (global.get $kept) {ending})",
            "differs": f"(call $ends_otherwise {earlier} {ending})",
        }
        return self.set(step.target, texts[step.step])

    def _muster(self, muster: Muster) -> str:
        shared, like = self.shared, self.formulas.value(muster.like)
        if muster.like.type.kind == "text":
            image, models = shared.image, shared.pruned.models
            kinds = image.word(tuple(models), list_of(TEXT))
            addresses = image.word(tuple(map(image.address_of, models.values())), list_of(INT))
            place = f"(call $position (i64.const {kinds}) {like} {shared.site(NO_SUCH_KIND, muster.place)})"
            like = cell(f"(i64.const {addresses})", place)
        return (
            f"(call $muster {like} {self.formulas.value(muster.count)} {shared.site('crowd', muster.place)})"
        )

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
        if dice.type.kind == "list":
            return self.formulas.in_range(f"(call $throw_all {self.formulas.value(dice)})", place)
        held = self.formulas.spare()
        word = f"(local.tee {held} {self.formulas.value(dice)})"
        count = f"(i64.and (i64.shr_u {word} (i64.const 20)) (i64.const 0x3FFFF))"  # with the flag for fancy
        shown = face(f"(i64.and (local.get {held}) (i64.const 0xFFFFF))", self.shared.recording)
        one_die = f"(i64.add (i64.shr_s (local.get {held}) (i64.const 38)) {shown})"
        any_dice = self.formulas.in_range(f"(call $throw (local.get {held}))", place)
        return f"(if (result i64) (i64.eq {count} (i64.const 1)) (then {one_die}) (else {any_dice}))"

    def _spend(self, loop: Loop | For, passes: str) -> str:
        """A pass is one step, or more where it calls a great many rules."""
        weight = 1 + length_of(loop.body, self.shared.effects) // 500
        return spent(passes if weight == 1 else f"(i64.mul {passes} (i64.const {weight}))")

    def _loop(self, loop: Loop | For, advance: str, goes_on: str = "(i32.const 1)", body: str = "") -> str:
        """The test comes last, so that a pass takes one branch."""
        done, again = self.label("exit", loop.label), self.label("again", loop.label)
        mark, give_back = self._arena_mark() if self._lists_die_each_pass(loop) else ("", "")
        each_pass = f"{give_back} {advance}\n(block {again} {body or self.block(loop.body)})"
        return (
            f"{mark} (block {done} (br_if {done} (i32.eqz {goes_on})) (loop {each_pass} (br_if 0 {goes_on})))"
        )

    def _for(self, loop: For, body: str = "") -> str:
        """A list's passes are paid for all at once: before, or if it is only a search, after."""
        formulas, each_time, after = self.formulas, self._spend(loop, "(i64.const 1)"), ""
        match loop.items:
            case Operation("list", (only,)):
                done, again = self.label("exit", loop.label), self.label("again", loop.label)
                once = f"(block {done} (block {again} {self.block(loop.body)}))"
                return self.set(loop.target, formulas.value(only)) + once
            case Operation("range", (first, stop, Constant(int(step)))):
                width, at, end = "i64", formulas.spare(), formulas.spare()
                start = f"(local.set {at} {formulas.value(first)}) (local.set {end} {formulas.value(stop)})"
                item = here = f"(local.get {at})"
            case items:
                width, step = "i32", WORD
                whole, at, end = formulas.spare(), formulas.spare(width), formulas.spare(width)
                here, address = f"(local.get {at})", f"(i32.wrap_i64 (local.get {whole}))"
                item, passes = f"(i64.load {here})", length(f"(local.get {whole})")
                start = f"(local.set {whole} {formulas.value(items)}) (local.set {at} {address})"
                start += f"(local.set {end} (i32.add {here} {size_of(f'(local.get {whole})')}))"
                if not _leaves_early(loop):
                    start, each_time = start + self._spend(loop, passes), ""
                elif _only_searches(loop):
                    passed = f"(i64.extend_i32_u (i32.shr_u (i32.sub {here} {address}) (i32.const 3)))"
                    each_time, after = "", self._spend(loop, passed)
        onward = f"(local.set {at} ({width}.add {here} ({width}.const {step})))"
        goes_on = f"({width}.{'lt_s' if step > 0 else 'gt_s'} {here} (local.get {end}))"
        return (
            start
            + self._loop(loop, f"{each_time} {self.set(loop.target, item)} {onward}", goes_on, body)
            + after
        )

    def _cursors(self, target: str) -> tuple[str, ...]:
        """The start of a list that is being gathered, its end so far, and the end of its room."""
        return tuple(self.formulas.local(f"{target} {part}", "i32") for part in ("start", "end", "limit"))

    def _gather(self, gather: Gather) -> str:
        match gather.body:
            case (For(_, _, items, (If(test, (Append(target, Local()),), ()),)) as loop,) if (
                target == gather.target and isinstance(items, Local | Field) and is_simple(test, 60)
            ):
                return self._filter(gather, loop)
        start, end, limit = self._cursors(gather.target)
        return (
            f"(local.set {end} (local.tee {start} (global.get $top)))"
            f"(global.set $top (local.tee {limit} (i32.add (local.get {start}) (i32.const {_FIRST_ROOM}))))"
            f"{fail_if(f'(i32.gt_u (local.get {limit}) (global.get $kept))', OUT_OF_ROOM)}\n"
            f"{self.block(gather.body)}\n"
            f"(if (i32.eq (local.get {limit}) (global.get $top)) (then (global.set $top (local.get {end}))))"
            f"{self.set(gather.target, as_list(start, f'(i32.sub (local.get {end}) (local.get {start}))'))}"
        )

    def _filter(self, gather: Gather, loop: For) -> str:
        """Every item is written, and only one that passes moves the end along, so no branch is guessed.

        Each is written a pass late, or the next one's fields could not be read until its place was known.
        """
        (choice,) = loop.body
        assert isinstance(choice, If)
        formulas, (start, end, _) = self.formulas, self._cursors(gather.target)
        last, its_size = formulas.spare(), formulas.spare("i32")
        most = f"(i32.add {size_of(formulas.value(loop.items))} (i32.const {WORD}))"
        write = (
            f"(i64.store (local.get {end}) (local.get {last}))"
            f"(local.set {end} (i32.add (local.get {end}) (local.get {its_size})))"
        )
        each = (
            f"(i32.shl {formulas.bit(choice.test)} (i32.const 3)) {write} (local.set {its_size})"
            f"(local.set {last} {formulas.value(operands(choice.body[0])[0])})"
        )
        return (
            f"{allotted(start, most)} (local.set {end} (local.get {start}))"
            f"(local.set {last} (i64.const 0)) (local.set {its_size} (i32.const 0))"
            f"{self._for(loop, each)} {write} (global.set $top (local.get {end}))"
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
        if result.is_sequence or not self._makes_lists(body):
            return text
        mark, give_back = self._arena_mark()
        return f"{mark} {text} {give_back}"

    def _makes_lists(self, body: Block) -> bool:
        rules = self.shared.pruned.rules
        return any(
            _makes_a_list(s) or (type(s) is Call and rules[s.rule].result.is_sequence) for s in walk(body)
        )

    def _lists_die_each_pass(self, loop: Loop | For) -> bool:
        """The checker ensures that a local named only inside a loop is set on each pass before it is read."""
        if not self._makes_lists(loop.body):
            return False
        inside = _mentions(loop.body)
        grown = (s.target for s in walk(loop.body) if isinstance(s, Append) or target_of(s) in self.lists)  # type: ignore[union-attr]
        return all(inside[name] == self.mentions[name] for name in grown)


@lru_cache(maxsize=8192)
def _makes_a_list(statement: Statement) -> bool:
    return isinstance(statement, (Gather, Faces, PickSeveral, Muster)) or any(
        type(part) is Operation and part.name in ("list", "join", "sort")
        for part in own_expressions(statement)
    )


def _mentions(block: Block) -> Counter[str]:
    read = (part.name for part in expressions_in(block) if isinstance(part, Local))
    return Counter(chain(read, filter(None, map(target_of, walk(block)))))


def _leaves_early(loop: For) -> bool:
    inner = walk(loop.body)
    own = {statement.label for statement in inner if isinstance(statement, Loop | For | Section)}
    return any(isinstance(s, Return) or (isinstance(s, Break) and s.label not in own) for s in inner)


def _only_searches(loop: For) -> bool:
    return all(
        isinstance(s, Assign | If) or (isinstance(s, Break) and s.label == loop.label)
        for s in walk(loop.body)
    )


def _only_names_values(choice: If) -> bool:
    inside = walk(choice.body + choice.otherwise)
    return len(inside) <= _MOST_WITHOUT_BRANCHING and all(
        isinstance(each, Assign | If) and is_simple(operands(each)[0]) for each in inside
    )
