"""A rule's results as outcomes: what each is called, and the order in which they are shown."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TypeVar

from tenfoot.chances.odds import Outcome
from tenfoot.errors import TenfootError
from tenfoot.program.instructions import Constant, Tally, expressions_in, walk
from tenfoot.program.pruning import Pruned
from tenfoot.program.rulebook import Rule
from tenfoot.program.types import NOTHING
from tenfoot.program.values import Value, spell

_Weight = TypeVar("_Weight")


def outcome_of(rule: Rule, result: Value) -> Outcome:
    if rule.result == NOTHING:
        return "done"
    if result is None and "none" in (rule.result.choices or ()):
        return "None"
    if rule.result.kind == "tuple" and isinstance(result, tuple):
        return ", ".join(map(spell, result))
    return result if isinstance(result, int | str) else spell(result)


def refuse_without_odds(rule: Rule) -> None:
    if not rule.result.has_odds:
        raise TenfootError(
            f"{rule.name} gives {rule.result}, and only numbers, outcomes and creatures have odds. "
            "Play it, or ask about a rule that uses it."
        )


def in_showing_order(rule: Rule, weights: Mapping[Value, _Weight]) -> dict[Outcome, _Weight]:
    """Texts as the rule lists them, yes before no, and numbers from the least."""

    def position(result: Value) -> tuple[int, int, str]:
        if isinstance(result, int):
            return 0, -result if isinstance(result, bool) else result, ""
        if result in (choices := rule.result.choices or ()):
            return 0, choices.index(str(result)), ""
        return 1, getattr(result, "number", None) or 0, spell(result)

    return {outcome_of(rule, result): weights[result] for result in sorted(weights, key=position)}


def conceivable(pruned: Pruned) -> list[Outcome]:
    """The outcomes that a rule names, less those that the rulings shut out."""
    result = pruned.entry.result
    if result.kind == "bool":
        return [True, False]
    named = _constants_in(tuple(pruned.rules.values()))
    return [choice for choice in result.choices or () if choice in named]


@lru_cache(maxsize=16)
def _constants_in(rules: tuple[Rule, ...]) -> set[Value]:
    return {part.value for rule in rules for part in expressions_in(rule.body) if isinstance(part, Constant)}


def tally_names(pruned: Pruned, asked: Rule) -> list[str]:
    """The rule's own are first, and then those of its first book, starting with how long a fight lasted."""
    while asked.replaces:
        asked = pruned.program.rules[asked.replaces]
    found = [
        ((rule.key != asked.key, rule.book != asked.book), s.name)
        for rule in pruned.rules.values()
        for s in walk(rule.body)
        if isinstance(s, Tally)
    ]
    found.sort(key=lambda each: (each[0], each[1] != pruned.program.game.length))
    return list(dict.fromkeys(name for _, name in found))
