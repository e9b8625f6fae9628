"""Writes chosen rules out where they are called. Each engine has its own reasons to choose them."""

import itertools
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from tenfoot.program.effects import Effects, called_from, effects_of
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
    altered,
    walk,
    with_blocks,
    with_operands,
    with_parts,
)
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule

WorthIt = Callable[[Rule, Effects, int], bool]
"""Given a rule, what it does, and how many lines call it."""


def inline(pruned: Pruned, worth_it: WorthIt) -> Pruned:
    return replace(pruned, rules=_inlined(tuple(pruned.rules.values()), worth_it))


@lru_cache(maxsize=32)
def _inlined(callees_first: tuple[Rule, ...], worth_it: WorthIt) -> dict[str, Rule]:
    rules: dict[str, Rule] = {}
    effects: dict[str, Effects] = {}
    chosen: set[str] = set()
    calls = Counter(s.rule for rule in callees_first for s in walk(rule.body) if isinstance(s, Call))
    copies = itertools.count()

    def written_out(block: Block) -> Block:
        return tuple(
            _section(statement, rules[statement.rule], f"%{next(copies)}.")
            if isinstance(statement, Call) and statement.rule in chosen
            else with_blocks(statement, written_out)
            for statement in block
        )

    for rule in callees_first:
        key = rule.key
        rules[key] = replace(rule, body=written_out(rule.body))
        effects[key] = effects_of(rules[key].body, effects)
        if worth_it(rules[key], effects[key], calls[key]):
            chosen.add(key)
    return called_from(callees_first[-1].key, rules)


def _section(call: Call, rule: Rule, prefix: str) -> Section:
    """The rule's body, with a prefix that sets its locals and labels apart from the caller's."""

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
                names = {
                    key: prefix + name for key, name in vars(statement).items() if key in ("target", "label")
                }
                copied.append(altered(statement, **names))
        return tuple(copied)

    handed_over = (
        Assign(prefix + name, value) for name, value in zip(rule.inputs, call.arguments, strict=True)
    )
    return Section(prefix, call.target, rule.result, (*handed_over, *copy(rule.body)))
