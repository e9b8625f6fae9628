"""Writes chosen rules out where they are called. Each engine has its own reasons to choose them."""

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tenfoot.program.effects import Effects, effects_of_rules
from tenfoot.program.instructions import (
    Assign,
    Block,
    Break,
    Call,
    Expression,
    Local,
    Return,
    Section,
    Statement,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule
from tenfoot.program.walking import altered, walk, with_blocks, with_operands, with_parts


class Callee(NamedTuple):
    rule: Rule
    effects: Effects
    calls: int
    """How many lines call it."""
    size: int
    """In statements, with its own chosen callees written out."""


def inline(pruned: Pruned, worth_it: Callable[[Callee], bool]) -> Pruned:
    return replace(pruned, rules=_inlined(tuple(pruned.rules.values()), worth_it))


@lru_cache(maxsize=32)
def _inlined(callees_first: tuple[Rule, ...], worth_it: Callable[[Callee], bool]) -> dict[str, Rule]:
    rules = {rule.key: rule for rule in callees_first}
    chosen = _chosen(rules, worth_it)
    writer = _Writer(chosen)
    return {
        key: replace(rule, body=writer.body(rule.body)) for key, rule in rules.items() if key not in chosen
    }


def _chosen(rules: dict[str, Rule], worth_it: Callable[[Callee], bool]) -> dict[str, Rule]:
    effects = effects_of_rules(rules)
    calls = Counter(s.rule for rule in rules.values() for s in walk(rule.body) if isinstance(s, Call))
    adds: dict[str, int] = {}
    for key, rule in rules.items():
        own = walk(rule.body)
        size = len(own) + sum(adds.get(s.rule, 0) for s in own if isinstance(s, Call))
        if calls[key] and worth_it(Callee(rule, effects[key], calls[key], size)):
            adds[key] = size + len(rule.inputs) + sum(isinstance(s, Return) for s in own)
    return {key: rules[key] for key in adds}


class _Writer:
    def __init__(self, chosen: dict[str, Rule]) -> None:
        self.chosen, self.copies = chosen, itertools.count()

    def body(self, block: Block) -> Block:
        return tuple(self._written_out(with_blocks(statement, self.body)) for statement in block)

    def _written_out(self, statement: Statement) -> Statement:
        if isinstance(statement, Call) and statement.rule in self.chosen:
            return self._section(statement)
        return statement

    def _section(self, call: Call) -> Section:
        """The rule's body, with a prefix that sets its locals and labels apart from the caller's."""
        rule, prefix = self.chosen[call.rule], f"%{next(self.copies)}."

        def renamed(expression: Expression) -> Expression:
            if isinstance(expression, Local):
                return Local(prefix + expression.name, expression.type)
            return with_parts(expression, renamed)

        def copy(block: Block) -> Block:
            copied: list[Statement] = []
            for original in block:
                statement = with_blocks(with_operands(original, renamed), copy)
                if isinstance(statement, Return):
                    copied += Assign(call.target, statement.value), Break(prefix)
                else:
                    own = vars(statement)
                    names = {key: prefix + own[key] for key in ("target", "label") if key in own}
                    copied.append(self._written_out(altered(statement, **names)))
            return tuple(copied)

        handed_over = (
            Assign(prefix + name, value) for name, value in zip(rule.inputs, call.arguments, strict=True)
        )
        return Section(prefix, call.target, rule.result, (*handed_over, *copy(rule.body)))
