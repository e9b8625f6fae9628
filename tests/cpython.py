"""Runs one rule file as ordinary Python: the independent account of what the language means.

It shares no code with Tenfoot. Books are laid on one another by running their texts in turn.
"""

import ast
import copy
import inspect
import operator
import re
from collections import Counter, deque
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace
from typing import Literal, NamedTuple


class Rollable:
    """Arithmetic on dice is put off until they are rolled."""

    def __add__(self, other):
        return Worked(operator.add, self, other)

    def __radd__(self, other):
        return self + other

    def __sub__(self, other):
        return Worked(operator.sub, self, other)

    def __rsub__(self, other):
        return Worked(operator.sub, other, self)

    def __mul__(self, other):
        return Worked(operator.mul, self, other)

    __rmul__ = __mul__

    def __floordiv__(self, other):
        return Worked(operator.floordiv, self, other)

    def __iter__(self):
        """Every total, for min and max."""
        return iter(_totals(self))


@dataclass(frozen=True)
class Dice(Rollable):
    count: int
    sides: int
    bonus: int = 0

    def __add__(self, other):
        return (
            Dice(self.count, self.sides, self.bonus + other)
            if isinstance(other, int)
            else super().__add__(other)
        )

    def __sub__(self, other):
        return self + -other if isinstance(other, int) else super().__sub__(other)


@dataclass(frozen=True)
class Worked(Rollable):
    sign: object
    left: object
    right: object


@dataclass(frozen=True)
class Exploding(Rollable):
    dice: Dice


def _totals(dice):
    if isinstance(dice, Worked):
        return {dice.sign(left, right) for left in _totals(dice.left) for right in _totals(dice.right)}
    if isinstance(dice, Dice):
        return range(dice.count + dice.bonus, dice.count * dice.sides + dice.bonus + 1)
    return [dice]


def _exploding(dice):
    if isinstance(dice, Worked):
        return Worked(dice.sign, _exploding(dice.left), _exploding(dice.right))
    return Exploding(dice) if isinstance(dice, Dice) else dice


class Kept(NamedTuple):
    dice: Dice | Exploding
    count: int
    highest: bool


FANCY = {
    "3d2kh2": lambda die: sum(sorted([die(2), die(2), die(2)])[1:]),
    "2d3kl1": lambda die: min(die(3), die(3)),
    "1d3*2-1d2": lambda die: die(3) * 2 - die(2),
    "1d2ro1": lambda die: die(2) if die(2) == 1 else 2,
}


class Table:
    """Its first column holds ranges such as 1-2, and the rest numbers."""

    def __init__(self, text):
        (die, *names), *rows = [
            [cell.strip() for cell in line.split("|")[1:-1]] for line in text.strip().split("\n")
        ]
        self.die, self.rows = eval(die), {}
        for span, *cells in rows:
            ends = [int(end) for end in span.split("-")]
            row = SimpleNamespace(**dict(zip(names, map(int, cells), strict=True)))
            self.rows |= dict.fromkeys(range(ends[0], ends[-1] + 1), row)

    def __getitem__(self, number):
        return self.rows[min(max(number, min(self.rows)), max(self.rows))]


def in_32_bits(value):
    if isinstance(value, int) and not -(2**31) <= value < 2**31:
        raise OverflowError
    return value


class _CheckArithmetic(ast.NodeTransformer):
    def visit_BinOp(self, node):
        return ast.Call(ast.Name("in_32_bits", ast.Load()), [self.generic_visit(node)], [])

    def visit_UnaryOp(self, node):
        return self.visit_BinOp(node)

    def visit_AugAssign(self, node):
        read = copy.deepcopy(node.target)
        read.ctx = ast.Load()
        return [self.generic_visit(node), ast.Expr(ast.Call(ast.Name("in_32_bits", ast.Load()), [read], []))]


def compiled(text, check_range=True):
    text = re.sub(
        r'"[^"\n]*"|\b(\d*)d(\d+)\b',
        lambda dice: f"Dice({dice[1] or 1}, {dice[2]})" if dice[2] else dice[0],
        text,
    )
    tree = ast.parse(f"from __future__ import annotations\n{text}")
    return compile(
        ast.fix_missing_locations(_CheckArithmetic().visit(tree) if check_range else tree), "rules", "exec"
    )


def _lots(dice):
    return dice if isinstance(dice, list) else [dice.dice] if isinstance(dice, Exploding) else [dice]


def _layering(names):
    """The marks by which a later rule, or a trait, changes an earlier one."""
    beneath = []

    def laid_on(rule, is_added, applies=lambda *given: True):
        under, named = names[rule.__name__], len(inspect.signature(rule).parameters)

        def replaced(*given):
            beneath.append(lambda *first: under(*first, *given[len(first) :]))
            try:
                return rule(*given[:named]) if applies(*given) else under(*given)
            finally:
                beneath.pop()

        def added_to(*given):
            usual = under(*given)
            if usual is True or not applies(*given):
                return usual
            return rule(*given[:named]) if usual is False else in_32_bits(usual + rule(*given[:named]))

        (changed := added_to if is_added else replaced).own = rule
        return changed

    def trait(block):
        setattr(names["Creature"], block.__name__, False)
        for name, rule in vars(block).items():
            if callable(rule):
                has_it = lambda first, *_: getattr(first, block.__name__)  # noqa: E731
                names[name] = laid_on(getattr(rule, "own", rule), not hasattr(rule, "own"), has_it)

    return {
        "replaces": lambda rule: laid_on(rule, is_added=False),
        "adds": lambda rule: laid_on(rule, is_added=True),
        "usual": lambda *given: beneath[-1](*given),
        "trait": lambda *words: trait,
    }


def loaded(code, answer, totals=False):
    """The file's names. `answer(least, most)` settles each die and pick, and with `totals` fancy dice."""
    tallies, newcomers = Counter(), []

    def faces(dice, label=""):
        if not isinstance(dice, Exploding):
            return sorted(answer(1, lot.sides) for lot in _lots(dice) for _ in range(lot.count))
        shown = faces(dice.dice)
        for face in shown:
            shown += [answer(1, face)] if face == dice.dice.sides > 1 else []
        return sorted(shown)

    def roll(dice, label=""):
        if isinstance(dice, int):
            return dice
        if isinstance(dice, Worked):
            return dice.sign(roll(dice.left), roll(dice.right))
        if isinstance(dice, Table):
            return dice[roll(dice.die)]
        if isinstance(dice, str):
            return (
                answer(-99, 99) if totals and "*" not in dice else FANCY[dice](lambda sides: answer(1, sides))
            )
        if isinstance(dice, Kept):
            kept = sorted(faces(dice.dice), reverse=dice.highest)[: dice.count]
            return sum(kept) + sum(lot.bonus for lot in _lots(dice.dice))
        return sum(faces(dice)) + sum(lot.bonus for lot in _lots(dice))

    def pick(items, count=None, label=""):
        if count is None or isinstance(count, str):
            return items[answer(0, len(items) - 1) if items else 0]
        if not 0 <= count <= len(items):
            raise ValueError
        left = list(range(len(items)))
        return [items[place] for place in sorted(left.pop(answer(0, len(left) - 1)) for _ in range(count))]

    def muster(like, count=1):
        model = names["Creature"]() if isinstance(like, str) else like
        if isinstance(like, str):
            vars(model).update({"creature": {}, "creature (hp=5, keen)": {"hp": 5, "keen": True}}[like])
        made = [copy.copy(model) for _ in range(count)]
        newcomers.extend(made)
        return made

    def running_sum(items):
        total = 0
        for item in items:
            total = in_32_bits(total + item)
        return total

    names = {
        "Dice": Dice,
        "dice": lambda count, sides=None: (
            Worked(operator.add, count, 0) if sides is None else Dice(count, sides)
        ),
        "Literal": Literal,
        "in_32_bits": in_32_bits,
        "number": lambda value, least=None, most=None: value,
        "roll": roll,
        "faces": faces,
        "explode": _exploding,
        "highest": lambda dice, count=1: Kept(dice, max(count, 0), highest=True),
        "lowest": lambda dice, count=1: Kept(dice, max(count, 0), highest=False),
        "table": Table,
        "pick": pick,
        "muster": muster,
        "newcomers": newcomers,
        "briefly": lambda result: result,
        "sum": running_sum,
        "abs": lambda number: in_32_bits(abs(number)),
        "ask": lambda who, question, default, in_words="": bool(default),
        "choose": lambda who, question, options, default, in_words="": options[options.index(default)],
        "say": lambda text: None,
        "tally": lambda name, amount=1: tallies.update({name: int(amount)}),
        "tallies": tallies,
    }
    names |= _layering(names)
    exec(code, names)
    names["scene"] = names["Scene"]() if "Scene" in names else None
    return names


class _BranchError(Exception):
    pass


def enumerated(play, most_tapes):
    """Play every tape, shortest first. Gives the chance of each end, and the chance of those not reached."""
    ends, waiting = [], deque([((), Fraction(1))])
    for _ in range(most_tapes):
        if not waiting:
            break
        tape, chance = waiting.popleft()
        answers = deque(tape)

        def answer(least, most, answers=answers):
            if not answers:
                raise _BranchError(range(least, most + 1))
            return answers.popleft()

        try:
            ends.append((play(answer), chance))
        except _BranchError as branch:
            waiting += (((*tape, each), chance / len(branch.args[0])) for each in branch.args[0])
    return ends, sum(chance for _, chance in waiting)
