"""Builds expressions from the grammar in `notation.lark`, and refuses those that cannot be rolled."""

import re
import string
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any, Literal, cast

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken, v_args
from lark.exceptions import VisitError
from lark.tree import Meta
from lark.visitors import Transformer_NonRecursive

from tenfoot.dice import expression as tree
from tenfoot.dice.arithmetic import FUNCTIONS_OF_ONE, constant_value, tidy
from tenfoot.dice.dialects import respelt
from tenfoot.dice.expression import Dice, DigitDie, Expression, Group, ListedDie, Modifier, Number
from tenfoot.dice.groups import looks_inside, opened
from tenfoot.dice.mistakes import (
    DEEPEST_NESTING,
    ambiguous,
    check_brackets,
    mistake,
    never_met,
    not_understood,
    too_deep,
)
from tenfoot.dice.modifiers import Clamp, Condition, Counting, Explode, Keep, Reroll, RollOver
from tenfoot.dice.pools import MOST_SIDES, ImpossibleDice, check_count, check_throws, settle, settle_steps
from tenfoot.errors import FaultsError, TenfootError

MOST_DIGITS_TYPED = 18

# One character for one, so that positions hold. An underscore is our mask for the comma in 1,000.
_PLAIN_SIGNS = str.maketrans(
    string.ascii_uppercase + "×·∗÷−–—‐‑\n\r_", string.ascii_lowercase + "***/-----  ?"
)
_COMPARISONS = {"=": "==", "≤": "<=", "≥": ">=", "≠": "!="}
_NESTING_RULES = {"either", "both", "opposite", "comparison", "sum", "product", "signed", "labelled"}
_NESTING_RULES |= {"dice", "group", "call"}

_Written = tuple[int, Modifier | tuple[Literal["cs", "df"], Condition]]
"""A modifier and its position."""


@cache
def _parser() -> Lark:
    return Lark.open_from_package("tenfoot.dice", "notation.lark", parser="lalr", propagate_positions=True)


def read(text: str) -> Expression:
    try:
        return _read(text)
    except FaultsError as error:
        try:
            offer = _read(respelt(text.translate(_PLAIN_SIGNS)))
        except FaultsError:
            raise error from None
        raise FaultsError(replace(error.faults[0], fix=f"Here that is written {offer}")) from None


def _read(text: str) -> Expression:
    plain_text = check_brackets(text, text.translate(_PLAIN_SIGNS))
    try:
        reader = _parser().parse_interactive(plain_text)
        for token in reader.iter_parse():
            if token.type == "AMBIGUOUS":
                raise ambiguous(text, token.start_pos or 0, token)
        syntax = reader.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedCharacters as error:
        raise not_understood(text, plain_text, error.pos_in_stream or 0, "NUMBER" in error.allowed) from None
    except UnexpectedToken as error:
        at = len(plain_text.rstrip()) if error.token.type == "$END" else error.token.start_pos or 0
        raise not_understood(text, plain_text, at, "NUMBER" in error.expected) from None
    _check_depth(text, syntax)
    try:
        return _Builder(text).transform(syntax)
    except VisitError as error:
        raise error.orig_exc from None


def _check_depth(text: str, syntax: Tree[Token]) -> None:
    """Everything after this walks the tree by recursion."""
    waiting = [(syntax, 0)]
    while waiting:
        node, depth = waiting.pop()
        if node.data in _NESTING_RULES:
            if depth > DEEPEST_NESTING:
                raise too_deep(text, node.meta.start_pos)
            depth += 1
        waiting += [(child, depth) for child in node.children if isinstance(child, Tree)]


@v_args(meta=True, inline=True)
class _Builder(Transformer_NonRecursive[Token, Expression]):
    """One method for each rule of the grammar."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._text = text
        self._dice = 0
        self._throws = 0.0

    def start(self, at: Meta, whole: Expression, comment: Token | None) -> Expression:
        words = self._words(comment, 0) if comment else ""
        return tree.Labelled(whole, words, is_comment=True) if words else whole

    def labelled(self, at: Meta, operand: Expression, label: Token) -> Expression:
        words = self._words(label, 1)
        return tree.Labelled(operand, words) if words else operand

    def either(self, at: Meta, *tests: Expression) -> Expression:
        return self._logic(at, "or", tests)

    def both(self, at: Meta, *tests: Expression) -> Expression:
        return self._logic(at, "and", tests)

    def opposite(self, at: Meta, test: Expression) -> Expression:
        return self._logic(at, "not", (test,))

    def comparison(self, at: Meta, *run: Any) -> Expression:
        return tree.Comparison(run[::2], tuple(_COMPARISONS.get(sign, str(sign)) for sign in run[1::2]))

    def chance(self, at: Meta, faces: Number, sides: Number) -> Expression:
        die = self.dice(at, None, self._whole(at, sides))
        return tree.Comparison((die, self._whole(at, faces)), ("<=",))

    def sum(self, at: Meta, *run: Any) -> Expression:
        operands, signs = [run[0]], []
        for sign, operand in zip(run[1::2], run[2::2], strict=True):
            turned = isinstance(operand, Number) and operand.value < 0
            operands.append(Number(-operand.value) if turned else operand)
            signs.append("-" if (sign == "-") != turned else "+")
        return self._checked(at, tree.Arithmetic(tuple(operands), tuple(signs)))

    def product(self, at: Meta, *run: Any) -> Expression:
        for sign, operand in zip(run[1::2], run[2::2], strict=True):
            if sign in ("/", "//") and tree.is_constant(operand) and constant_value(operand) == 0:
                raise mistake(
                    self._text, sign.start_pos, "This divides by zero.", "Divide by another number."
                )
        signs = tuple(sign.replace("x", "*") for sign in run[1::2])
        return self._checked(at, tree.Arithmetic(run[::2], tuple(map(str, signs))))

    def signed(self, at: Meta, sign: Token, operand: Expression) -> Expression:
        if sign == "+":
            return operand
        return Number(-operand.value) if isinstance(operand, Number) else tree.Negative(operand)

    def number(self, at: Meta, digits: Token) -> Number:
        if len(re.sub(r"\D", "", digits)) > MOST_DIGITS_TYPED:
            raise self._refusal(at, "This number is too long.", f"Use at most {MOST_DIGITS_TYPED} digits.")
        return Number(tidy(Fraction(digits.replace("_", ""))))

    def call(self, at: Meta, token: Token, *operands: Expression) -> Expression:
        name = str(token)
        if name in ("matching", "run"):
            pool = operands[0]
            if len(operands) > 1 or not isinstance(pool, Dice | Group) or pool.counting:
                fix = f"Write {name}(5d6), or {name}({{d6,d8,d10}}) for mixed dice."
                raise self._refusal(at, f"{name} looks at the faces of one pool of dice.", fix)
            return tree.Pattern("run" if name == "run" else "matching", pool)
        if name in FUNCTIONS_OF_ONE and len(operands) > 1:
            raise self._refusal(at, f"{name} takes one number.", f"Write it like {name}(3d6/2).")
        if name not in FUNCTIONS_OF_ONE and len(operands) == 1:
            fix = f"Write {name}(1d6, 1d8), or 2d6{'kh' if name == 'max' else 'kl'}1 for one die of a pool."
            raise self._refusal(at, f"{name} chooses among two or more totals.", fix)
        return tree.Call(name, operands)

    def dice(self, at: Meta, count: Expression | None, die: Any, *written: _Written) -> Expression:
        dice = Dice(self._whole(at, count or Number(1)), die, *self._modifiers(written))
        for position, modifier in written:
            if isinstance(modifier, RollOver) and dice.count != Number(modifier.dice):
                problem = f'"{modifier}" is for exactly {modifier.dice} dice.'
                raise mistake(
                    self._text, position, problem, "Write 2d6daro for doubles, or 3d6taro for triples."
                )
        # An amount that has yet to be rolled is checked when it is; until then it stands as a harmless one.
        amounts = [part.value if isinstance(part, Number) else 1 for part in dice.parts]
        if not isinstance(die, Expression) or isinstance(die, Number):
            with self._placed(at):
                pool = settle(dice, amounts)
                self._dice += pool.count
                self._throws += pool.throws
                check_count(self._dice)
                check_throws(self._throws)
            for position, modifier in written:
                trigger = modifier[1] if isinstance(modifier, tuple) else getattr(modifier, "trigger", None)
                if trigger and not trigger.share_of(pool.faces) and trigger.inclusive.share_of(pool.faces):
                    raise never_met(self._text, position, trigger)
        return dice

    def group(self, at: Meta, *inside: Any) -> Expression:
        members = tuple(member for member in inside if isinstance(member, Expression))
        written = inside[len(members) :]
        for position, modifier in written:
            if isinstance(modifier, Explode | Reroll | RollOver):
                fix = "Put this on the dice inside the braces: {1d8!,1d6!}kh1."
                raise mistake(self._text, position, "A group's totals cannot be rolled again.", fix)
        group = Group(members, *self._modifiers(written))
        if (
            looks_inside(group)
            and isinstance(inner := tree.unlabelled(members[0]), Dice)
            and not inner.counting
        ):
            both = [*((at.start_pos, modifier) for modifier in inner.modifiers), *written]
            self._dice -= int(inner.count.value) if isinstance(inner.count, Number) else 0  # counted once
            return self.dice(at, inner.count, inner.die, *both)
        amounts = [part.value if isinstance(part, Number) else 1 for part in group.parts[len(members) :]]
        with self._placed(at):
            settle_steps(group.modifiers, iter(amounts))
            return opened(group) if looks_inside(group) else group

    def numbered_die(self, at: Meta, sides: Token) -> Expression | DigitDie:
        if sides in ("66", "666"):
            return DigitDie(len(sides))
        return Number(100) if sides == "00" else self._whole(at, self.number(at, sides))

    def flat_die(self, at: Meta, sides: Expression) -> Expression:
        return self._whole(at, sides)

    def percentile_die(self, at: Meta) -> Expression:
        return Number(100)

    def fudge_die(self, at: Meta) -> ListedDie:
        return ListedDie(tree.FUDGE_FACES)

    def listed_die(self, at: Meta, *faces: int) -> ListedDie:
        return ListedDie(tuple(sorted(faces)))

    def keep(self, at: Meta, token: Token, amount: Expression | None) -> _Written:
        word = token.removeprefix(",").lstrip()
        usual_end = "h" if word[0] == "k" else "l"
        end = (
            "h"
            if re.search("^.h|high|best", word)
            else "l"
            if re.search("^.l|low|worst", word)
            else usual_end
        )
        how = cast(Literal["kh", "kl", "dh", "dl"], word[0] + end)
        return at.start_pos, Keep(how, self._whole(at, amount or Number(1)))

    def explode(self, at: Meta, sign: Token, trigger: Condition | None = None) -> _Written:
        return at.start_pos, Explode(cast(Literal["!", "!!", "!p", "!o"], "!" + sign[1:]), trigger)

    def roll_over(self, at: Meta, word: Token) -> _Written:
        return at.start_pos, RollOver(2 if word == "daro" else 3)

    def reroll(self, at: Meta, word: Token, trigger: Condition) -> _Written:
        return at.start_pos, Reroll(word == "ro", trigger)

    def clamp(self, at: Meta, word: Token, limit: int) -> _Written:
        return at.start_pos, Clamp("min" if word == "min" else "max", limit)

    def success(self, at: Meta, condition: Condition) -> _Written:
        return at.start_pos, ("cs", condition)

    def failure(self, at: Meta, condition: Condition) -> _Written:
        return at.start_pos, ("df", condition)

    def condition(self, at: Meta, sign: Token | None, target: int) -> Condition:
        return Condition(_COMPARISONS.get(sign, str(sign)) if sign else "==", target)

    def limit(self, at: Meta, sign: Token | None, amount: Expression) -> int:
        number = self._whole(at, amount)
        if not isinstance(number, Number):
            raise self._refusal(at, "This must be a fixed number, not a roll.", "Write a number, such as 5.")
        if abs(int(number.value)) > MOST_SIDES:
            raise self._refusal(at, "This is too large for a die's face.", f"The limit is {MOST_SIDES:,}.")
        return int(-number.value if sign == "-" else number.value)

    def _modifiers(self, written: Sequence[_Written]) -> tuple[tuple[Modifier, ...], Counting | None]:
        modifiers: list[Modifier] = []
        counts: dict[str, Condition] = {}
        for position, modifier in written:
            if not isinstance(modifier, tuple):
                if clash := _clash(modifier, modifiers):
                    raise mistake(self._text, position, *clash)
                modifiers.append(modifier)
            elif modifier[0] in counts:
                raise mistake(
                    self._text, position, f'There is already a "{modifier[0]}".', "Keep one of them."
                )
            else:
                counts[modifier[0]] = modifier[1]
        if list(counts) == ["df"]:
            position = next(position for position, modifier in written if isinstance(modifier, tuple))
            fix = "Say what succeeds as well: 5d10cs>=8df1."
            raise mistake(self._text, position, '"df" takes failures from a count of successes.', fix)
        return tuple(modifiers), Counting(counts["cs"], counts.get("df")) if counts else None

    def _logic(
        self, at: Meta, word: Literal["and", "or", "not"], tests: tuple[Expression, ...]
    ) -> Expression:
        for test in tests:
            if not tree.is_test(test):
                fix = "Compare it with something, as in d6 >= 5. For a range of one roll, write 3 <= d6 <= 4."
                raise self._refusal(at, f'"{word}" works on tests, and {str(test)[:40]} is a number.', fix)
        return tree.Logic(word, tests)

    def _whole(self, at: Meta, amount: Expression) -> Expression:
        """An amount of dice or sides, worked out now if it has no dice of its own."""
        if tree.is_constant(amount):
            amount = Number(tidy(constant_value(amount)))
            self.number(at, Token("NUMBER", str(abs(int(amount.value)))))
        if tree.may_be_fraction(amount):
            fix = "Use a whole number, or round it with floor(), ceil() or round()."
            raise self._refusal(
                at, "Dice, sides and faces come in whole numbers, and this may not be one.", fix
            )
        return amount

    def _checked(self, at: Meta, arithmetic: Expression) -> Expression:
        if tree.is_constant(arithmetic):
            with self._placed(at):
                constant_value(arithmetic)
        return arithmetic

    def _words(self, token: Token, closer: int) -> str:
        """The user's own words in a label or comment, on one line and free of terminal codes."""
        assert token.start_pos is not None
        words = self._text[token.start_pos + 1 : token.start_pos + len(token) - closer]
        return " ".join("".join(c if c.isprintable() else " " for c in words).split())

    def _refusal(self, at: Meta, problem: str, fix: str) -> FaultsError:
        return mistake(self._text, at.start_pos, problem, fix)

    @contextmanager
    def _placed(self, at: Meta) -> Iterator[None]:
        try:
            yield
        except ImpossibleDice as error:
            raise self._refusal(at, error.cause, error.fix) from None
        except TenfootError as error:
            raise self._refusal(at, str(error), "Use smaller numbers.") from None


def _clash(modifier: Modifier, earlier: Sequence[Modifier]) -> tuple[str, str] | None:
    """The problem and its fix, if a modifier cannot follow the earlier ones."""
    for other in earlier:
        pair = (modifier, other)
        if isinstance(modifier, Keep) and isinstance(other, Keep):
            if {modifier.how, other.how} != {"dh", "dl"}:
                return "Only dh and dl can be used together.", "To keep the middle dice, write 5d6dh1dl1."
        elif isinstance(modifier, Explode) and isinstance(other, Explode):
            return "These dice already explode.", "Use one trigger, such as d10!>=9."
        elif any(isinstance(m, RollOver) for m in pair) and not any(
            isinstance(m, Reroll | Clamp) for m in pair
        ):
            return "Dice that roll over cannot also explode or be dropped.", "Remove one of the two."
    return None
