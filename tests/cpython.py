"""Runs one rule file as ordinary Python: the independent account of what the language means.

It shares no code with Tenfoot. It knows plain dice only, and no layering of books.
"""

import ast
import copy
import re
from collections import Counter, deque
from fractions import Fraction
from typing import Literal, NamedTuple


class Dice(NamedTuple):
    count: int
    sides: int
    bonus: int = 0

    def __add__(self, bonus):
        return Dice(self.count, self.sides, self.bonus + bonus)

    __radd__ = __add__

    def __sub__(self, bonus):
        return self + -bonus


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
    text = re.sub(r"\b(\d*)d(\d+)\b", lambda dice: f"Dice({dice[1] or 1}, {dice[2]})", text)
    tree = ast.parse(f"from __future__ import annotations\n{text}")
    return compile(
        ast.fix_missing_locations(_CheckArithmetic().visit(tree) if check_range else tree), "rules", "exec"
    )


def loaded(code, answer):
    """The file's names. `answer(least, most)` settles each die and each pick."""
    tallies = Counter()

    def roll(dice, label=""):
        lots = dice if isinstance(dice, list) else [dice]
        return sum(lot.bonus + sum(answer(1, lot.sides) for _ in range(lot.count)) for lot in lots)

    def pick(items):
        return items[answer(0, len(items) - 1) if items else 0]

    def running_sum(items):
        total = 0
        for item in items:
            total = in_32_bits(total + item)
        return total

    names = {
        "Dice": Dice,
        "dice": Dice,
        "Literal": Literal,
        "in_32_bits": in_32_bits,
        "roll": roll,
        "pick": pick,
        "sum": running_sum,
        "abs": lambda number: in_32_bits(abs(number)),
        "ask": lambda who, question, default: bool(default),
        "choose": lambda who, question, options, default: options[options.index(default)],
        "say": lambda text: None,
        "tally": lambda name, amount=1: tallies.update({name: int(amount)}),
        "tallies": tallies,
    }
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
