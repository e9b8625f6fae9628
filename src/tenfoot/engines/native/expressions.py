"""Expressions and dice as WebAssembly text. A value is an i64; a test is an i32."""

from collections.abc import Callable
from typing import assert_never

from tenfoot.engines.native.image import DICE_SIGNS, WORD, WORLD, Image
from tenfoot.errors import Place
from tenfoot.program.instructions import (
    NO,
    YES,
    Conditional,
    Constant,
    Expression,
    Field,
    FieldName,
    Local,
    Operation,
    RulingValue,
    TheScene,
)
from tenfoot.program.shortcuts import same_constant
from tenfoot.program.types import Type
from tenfoot.program.walking import parts

# SplitMix64, by Steele, Lea and Flood: a counter, scrambled.
SCRAMBLED_BITS = (
    "(local.set $bits (i64.mul (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 30)))"
    " (i64.const 0xBF58476D1CE4E5B9)))"
    "(local.set $bits (i64.mul (i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 27)))"
    " (i64.const 0x94D049BB133111EB)))"
    "(i64.xor (local.get $bits) (i64.shr_u (local.get $bits) (i64.const 31)))"
)
# Each draw is made one ahead, so that a branch which waits on a die need not wait for the scrambling too.
_DRAW_AHEAD = (
    "(global.set $chance (local.tee $bits (i64.add (global.get $chance) (i64.const 0x9E3779B97F4A7C15))))"
    f"(global.set $drawn (block (result i64) {SCRAMBLED_BITS}))"
)
DRAW = f"(block (result i64) (global.get $drawn) {_DRAW_AHEAD})"
OUT_OF_ROOM = "(i32.const -1)"
_OUT_OF_BUDGET = "(i32.const 0)"
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt_s", "<=": "le_s", ">": "gt_s", ">=": "ge_s"}
_CHEAP = {*_COMPARISONS, "not", "min", "max", "length", "as number"}
_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul"}
_CALLED = {
    "%": ("$modulo", "zero"),
    "item": ("$item", "no such item"),
    "position": ("$position", "no such key"),
    "join": ("$join", "long list"),
    "dice": ("$dice", "impossible dice"),
    "add bonus": ("$add_bonus", "impossible dice"),
    "explode": ("$exploding", "cannot explode"),
}
_DICE_PARTS = {
    "count": "(i64.and (i64.shr_u {} (i64.const 20)) (i64.const 0x1FFFF))",
    "sides": "(i64.and {} (i64.const 0xFFFFF))",
    "bonus": "(i64.shr_s {} (i64.const 38))",
}


def below(limit: str) -> str:
    """A draw from 0 up to a limit of at most 2**20. With 43 bits, no face is favoured by 1 in 8 million."""
    return f"(i64.shr_u (i64.mul (i64.shr_u {DRAW} (i64.const 21)) {limit}) (i64.const 43))"


def recorded(answer: str, recording: bool) -> str:
    return f"(call $record {answer})" if recording else answer


def face(sides: str, recording: bool) -> str:
    return recorded(f"(i64.add {below(sides)} (i64.const 1))", recording)


def length(items: str) -> str:
    return f"(i64.shr_u {items} (i64.const 32))"


def cell(items: str, place: str) -> str:
    """The place is known to be in the list."""
    return f"(i64.load (i32.wrap_i64 (i64.add {items} (i64.shl {place} (i64.const 3)))))"


def _divided(sign: str, number: str, by: int) -> str:
    """By a positive constant, which the compiler turns into a multiplication."""
    negative = "(i64.shr_s (local.get $sum) (i64.const 63))"
    if sign == "%":
        rest = f"(local.tee $sum (i64.rem_s {number} (i64.const {by})))"
        return f"(i64.add {rest} (i64.and {negative} (i64.const {by})))"
    lowered = f"(i64.sub (local.tee $sum {number}) (i64.and {negative} (i64.const {by - 1})))"
    return f"(i64.div_s {lowered} (i64.const {by}))"


def size_of(items: str) -> str:
    """In bytes. An address never reaches the bits just under the length."""
    return f"(i32.wrap_i64 (i64.shr_u {items} (i64.const 29)))"


def fail_if(test: str, site: str) -> str:
    return f"(if {test} (then (global.set $failed {site}) unreachable))"


def spent(steps: str) -> str:
    is_over = "(i64.lt_s (global.get $steps) (i64.const 0))"
    return f"(global.set $steps (i64.sub (global.get $steps) {steps})) {fail_if(is_over, _OUT_OF_BUDGET)}"


class Formulas:
    """Writes the expressions of one function, and keeps the list of its locals."""

    def __init__(self, image: Image, site: Callable[[str, Place], str]) -> None:
        self.image, self.site = image, site
        self.locals: dict[str, tuple[str, str]] = {}

    def local(self, name: str, width: str = "i64") -> str:
        """Locals are numbered, so that no name of a user's enters the module."""
        if name not in self.locals:
            self.locals[name] = f"$v{len(self.locals)}", width
        return self.locals[name][0]

    def spare(self, width: str = "i64") -> str:
        return self.local(f" {len(self.locals)}", width)

    def address(self, record: Expression, field: FieldName) -> str:
        return f"offset={self.image.layout.offsets[field] * WORD} (i32.wrap_i64 {self.value(record)})"

    def in_range(self, number: str, place: Place) -> str:
        leaves = f"(i64.ne (local.tee $sum {number}) (i64.extend32_s (local.get $sum)))"
        return f"(block (result i64) {fail_if(leaves, self.site('overflow', place))} (local.get $sum))"

    def test(self, expression: Expression) -> str:
        match expression:
            case Operation(name, (left, right)) if name in _COMPARISONS:
                return f"(i64.{_COMPARISONS[name]} {self.value(left)} {self.value(right)})"
            case Operation("not", (operand,)):
                return f"(i32.eqz {self.test(operand)})"
            case Operation("contains" | "same items" as name, (left, right)):
                return f"(call ${name.replace(' ', '_')} {self.value(left)} {self.value(right)})"
            case Conditional(test, then, otherwise):
                return self._either("i32", self.bit(test), self.bit(then), self.bit(otherwise), expression)
        return f"(i32.wrap_i64 {self.value(expression)})"

    def bit(self, expression: Expression) -> str:
        """A test that is reckoned with, and not branched on."""
        if isinstance(expression, Operation) and expression.name == "not":
            return f"(i32.xor {self.bit(expression.operands[0])} (i32.const 1))"
        return self.test(expression)

    def value(self, expression: Expression) -> str:
        match expression:
            case Constant(value, of_type):
                return f"(i64.const {self.image.word(value, of_type)})"
            case Local(name):
                return f"(local.get {self.local(name)})"
            case TheScene():
                return f"(i64.const {WORLD})"
            case Field(record, field):
                return f"(i64.load {self.address(record, field)})"
            case Conditional(type=Type("bool")):
                return f"(i64.extend_i32_u {self.test(expression)})"
            case Conditional(test, then, otherwise):
                return self._either(
                    "i64", self.test(test), self.value(then), self.value(otherwise), expression
                )
            case Operation(name) if name in (*_COMPARISONS, "not", "contains", "same items"):
                return f"(i64.extend_i32_u {self.bit(expression)})"
            case Operation("//" | "%" as sign, (number, Constant(int(by)))) if by > 0:
                return _divided(sign, self.value(number), int(by))
            case Operation(name, operands, _, place):
                return self._operation(name, [self.value(operand) for operand in operands], place)
            case RulingValue():
                raise AssertionError("pruning turns rulings into constants")
        assert_never(expression)

    def _either(self, width: str, test: str, then: str, otherwise: str, whole: Conditional) -> str:
        # Dice make a branch hard to predict, so where both sides are cheap and safe, both are worked out.
        if is_simple(whole.then) and is_simple(whole.otherwise):
            if width == "i32" and same_constant(whole.then, YES):
                return f"(i32.or {test} {otherwise})"
            if width == "i32" and same_constant(whole.otherwise, NO):
                return f"(i32.and {test} {then})"
            return f"(select {then} {otherwise} {test})"
        return f"(if (result {width}) {test} (then {then}) (else {otherwise}))"

    def _operation(self, name: str, operands: list[str], place: Place) -> str:
        together = " ".join(operands)
        if name in _ARITHMETIC:
            return self.in_range(f"(i64.{_ARITHMETIC[name]} {together})", place)
        if name in _CALLED:
            function, failure = _CALLED[name]
            return f"(call {function} {together} {self.site(failure, place)})"
        if name in _DICE_PARTS:
            return _DICE_PARTS[name].format(f"(call $plain {together} {self.site('fancy dice', place)})")
        if (sign := name.removeprefix("dice ")) != name:
            site = self.site("impossible dice", place)
            return f"(call $combined (i64.const {DICE_SIGNS.index(sign)}) {together} {site})"
        match name:
            case "utmost":
                return self.in_range(f"(call $utmost {together} {self.site('no utmost', place)})", place)
            case "//":
                return self.in_range(f"(call $divide {together} {self.site('zero', place)})", place)
            case "abs":
                negated = "(i64.sub (i64.const 0) (local.get $sum))"
                return self.in_range(self._extreme("gt_s", f"(local.tee $sum {together})", negated), place)
            case "min" | "max":
                return self._extreme("lt_s" if name == "min" else "gt_s", *operands)
            case "cell":
                return cell(operands[0], f"(i64.sub {operands[1]} {operands[2]})")
            case "as number":
                return together
            case "length":
                return length(together)
            case "list":
                start, size = self.spare("i32"), f"(i32.const {len(operands) * WORD})"
                stores = (
                    f"(i64.store offset={at * WORD} (local.get {start}) {item})"
                    for at, item in enumerate(operands)
                )
                return (
                    f"(block (result i64) {allotted(start, size)} {' '.join(stores)} {as_list(start, size)})"
                )
        return f"(call ${name} {together})"

    def _extreme(self, comparison: str, first: str, second: str) -> str:
        a, b = self.spare(), self.spare()
        first_wins = f"(i64.{comparison} (local.get {a}) (local.get {b}))"
        return f"(select (local.tee {a} {first}) (local.tee {b} {second}) {first_wins})"


def allotted(start: str, size: str) -> str:
    """As $allot does, into the local `start`."""
    too_far = fail_if("(i32.gt_u (global.get $top) (global.get $kept))", OUT_OF_ROOM)
    return f"(global.set $top (i32.add (local.tee {start} (global.get $top)) {size})) {too_far}"


def as_list(start: str, size: str) -> str:
    return (
        f"(i64.or (i64.extend_i32_u (local.get {start})) (i64.shl (i64.extend_i32_u {size}) (i64.const 29)))"
    )


def is_simple(expression: Expression, most_parts: int = 24) -> bool:
    """Whether it is cheap, and safe to work out even where its value is not wanted."""
    inside = parts(expression)
    return len(inside) <= most_parts and not any(
        (isinstance(part, Operation) and part.name not in _CHEAP)
        or (isinstance(part, Field) and not isinstance(part.record, Local | TheScene))
        for part in inside
    )
