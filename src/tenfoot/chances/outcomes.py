"""A rule's results as outcomes: what each is called, and the order in which they are shown."""

from collections.abc import Mapping
from typing import TypeVar

from tenfoot.chances.odds import Outcome
from tenfoot.errors import TenfootError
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
    return [True, False] if pruned.entry.result.kind == "bool" else [*pruned.meets.outcomes]


def tally_names(pruned: Pruned, asked: Rule) -> list[str]:
    """The rule's own are first, and then those of its first book, starting with how long a fight lasted."""
    while asked.replaces:
        asked = pruned.program.rules[asked.replaces]

    def place(tally: tuple[str, str]) -> tuple[bool, ...]:
        key, name = tally
        return key != asked.key, pruned.rules[key].book != asked.book, name != pruned.program.game.length

    return list(dict.fromkeys(name for _, name in sorted(pruned.meets.tallies, key=place)))
