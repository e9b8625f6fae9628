"""A yes-or-no chance as it would be rolled on a d20, on percentile dice and on a d6."""

from collections.abc import Sequence
from fractions import Fraction

from tenfoot.questions.conversions import Equivalent, equivalent
from tenfoot.questions.odds import Odds, Outcome
from tenfoot.report.wording import aligned, decimal, outcome_text, share, wrapped

_DICE = {20: "d20", 100: "d%", 6: "X-in-6"}


def equivalents(odds: Odds, success: Outcome) -> list[str]:
    """The lines for one answer, with the chance of each target."""
    rows = []
    for found in _on_each_die(odds, success):
        targets = [
            f"{_target(found, n)} ({_chance(n, found.sides)}){_mark(found, n)}" for n in _targets(found)
        ]
        rows.append([f"  {_DICE[found.sides]}", " or ".join(targets)])
    heading = f'The chance of "{outcome_text(success)}" on one die, rolling at or under (* is nearer):'
    return [*wrapped(heading), *aligned(rows, "<")]


def equivalents_table(answers: Sequence[Odds], names: Sequence[str], success: Outcome) -> list[str]:
    """A row for each answer."""
    rows = [["", "Chance", *_DICE.values()]]
    for name, odds in zip(names, answers, strict=True):
        found = _on_each_die(odds, success)
        targets = [" or ".join(f"{n}{_mark(each, n)}" for n in _targets(each)) for each in found]
        rows.append([name, share(odds, odds.weights.get(success, 0)), *targets])
    heading = f'The chance of "{outcome_text(success)}", and on one die, rolling at or under (* is nearer):'
    return [*wrapped(heading), *aligned(rows, "<><")]


def _on_each_die(odds: Odds, success: Outcome) -> list[Equivalent]:
    chance = odds.chance(success)
    if odds.method == "sampled" and chance in (0, 1):
        chance = abs(chance - Fraction(1, 1000 * odds.total))
    return [equivalent(chance, sides, odds.unresolved) for sides in _DICE]


def _targets(found: Equivalent) -> list[int]:
    return sorted({found.below, found.above})


def _target(found: Equivalent, target: int) -> str:
    return f"{target}-in-6" if found.sides == 6 else str(target)


def _mark(found: Equivalent, target: int) -> str:
    return "*" if found.below != found.above and target == found.nearer else ""


def _chance(target: int, sides: int) -> str:
    return {0: "never", sides: "always"}.get(target) or f"{decimal(Fraction(100 * target, sides), 2)}%"
