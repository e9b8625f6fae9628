"""The exact odds of a dice expression.

Every term is rolled once, so the parts of an expression are independent. Each part gets an equal share of
the chance that may be left out, and what they leave out together is at most the sum of their shares.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import accumulate

from tenfoot.dice.arithmetic import operate, tidy, work_out
from tenfoot.dice.changes import DieOdds
from tenfoot.dice.expression import (
    Arithmetic,
    Binding,
    Call,
    Comparison,
    Dice,
    Expression,
    Group,
    Labelled,
    Logic,
    Number,
    Pattern,
    Plain,
    as_plain,
    is_test,
)
from tenfoot.dice.modifiers import COMPARISONS, Step, Value
from tenfoot.dice.pool_odds import pool_pattern, pool_total
from tenfoot.dice.pools import settle, settle_steps
from tenfoot.dice.sums import added_up, repeated, without_top
from tenfoot.dice.weights import (
    Budget,
    Distribution,
    Kinds,
    TooLarge,
    Weights,
    certain,
    followed,
    mapped,
    paired,
)

__all__ = ["Distribution", "TooLarge", "distribution", "plain_sum"]

USUAL_TAIL = Fraction(1, 10**12)


def distribution(expression: Expression, tail: Fraction = USUAL_TAIL) -> Distribution:
    """Each outcome's weight, in ascending order, leaving out at most `tail`. May raise `TooLarge`."""
    return _ascending(_solve(expression, tail, Budget()))


def plain_sum(plains: Iterable[Plain]) -> Distribution:
    """One throw of several plain dice, added up. May raise `TooLarge`."""
    return _ascending(_plain_sum(plains, Budget()))


def _ascending(found: Distribution) -> Distribution:
    return Weights({outcome: found.weights[outcome] for outcome in sorted(found.weights)}, found.total)


def _plain_sum(plains: Iterable[Plain], budget: Budget) -> Distribution:
    counts: Counter[int] = Counter()
    bonus = 0
    for dice in plains:
        counts[dice.sides] += dice.count
        bonus += dice.bonus
    sums: list[Distribution] = [certain(bonus)] if bonus else []
    for sides, count in counts.items():
        if count:
            pool = settle(Dice(Number(count), Number(sides)), (count, sides))
            sums.append(repeated(DieOdds(pool.faces, None, Fraction(0), budget).fresh, count, budget))
    return added_up(sums, budget)


def _solve(expression: Expression, tail: Fraction, budget: Budget) -> Distribution:
    budget.spend(10)
    match expression:
        case Number(value):
            return certain(value)
        case Labelled(operand):
            return _solve(operand, tail, budget)
        case Dice() | Group():
            return _pool(expression, None, tail, budget)
        case Pattern(name, pool):
            return _pool(pool, name, tail, budget)
        case Arithmetic() if expression.binding == Binding.SUM:
            return _sum(expression, tail, budget)

    parts = _numbers(expression.parts, tail, budget)
    match expression:
        case Arithmetic(signs=signs):
            product = parts[0]
            for sign, part in zip(signs, parts[1:], strict=True):
                if sign == "/":
                    budget.spend(len(product.weights) * len(part.weights) * 6)
                product = paired(product, part, partial(operate, sign), budget)
            # Unlike denominators make the mean a very long fraction.
            budget.spend(len(product.weights) * len({value.denominator for value in product.weights}) / 100)
            return product
        case Call("min" | "max" as extreme):
            return reduce(lambda left, right: _extreme(extreme, left, right, budget), parts)
        case Comparison(signs=signs):
            return _comparison(parts, signs, budget)
        case Logic("and" | "or"):
            return reduce(lambda a, b: paired(a, b, lambda *both: work_out(expression, both), budget), parts)
    return mapped(parts[0], lambda value: work_out(expression, [value]), budget)


def _numbers(parts: Sequence[Expression], tail: Fraction, budget: Budget) -> list[Distribution]:
    """The odds of each part, with a test as 1 or 0."""
    share = tail / max(1, sum(not isinstance(part, Number) for part in parts))
    found = []
    for part in parts:
        odds = _solve(part, share, budget)
        found.append(mapped(odds, tidy, budget) if is_test(part) else odds)
    return found


def _sum(terms: Arithmetic, tail: Fraction, budget: Budget) -> Distribution:
    plains, others, signs = [], [], []
    for sign, term in zip(("+", *terms.signs), terms.operands, strict=True):
        if sign == "+" and (dice := as_plain(term)):
            plains.append(dice)
        else:
            others.append(term)
            signs.append(sign)
    rolls = [
        roll if sign == "+" else mapped(roll, lambda value: -value, budget)
        for sign, roll in zip(signs, _numbers(others, tail, budget), strict=True)
    ]
    return added_up([_plain_sum(plains, budget), *rolls] if plains else rolls, budget)


def _pool(pool: Dice | Group, pattern: str | None, tail: Fraction, budget: Budget) -> Distribution:
    """A pool's odds, over every value that its count, sides and amounts can take."""
    members = pool.members if isinstance(pool, Group) else ()
    # Tails are cut from the members or the sum of the dice, the amounts, the explosions, and the top.
    share = tail / 4
    alike = Counter(members)
    totals = _numbers(list(alike), share / max(alike.values(), default=1), budget)
    amounts: Weights[tuple[Value, ...]] = certain(())
    for amount in _numbers(pool.parts[len(members) :], share, budget):
        amounts = paired(amounts, amount, lambda earlier, value: (*earlier, value), budget)

    def solve(dice: Kinds, steps: Sequence[Step], odds: DieOdds) -> Distribution:
        return pool_pattern(pattern, dice, steps, odds) if pattern else pool_total(dice, steps, odds)

    def given(values: tuple[Value, ...]) -> Distribution:
        budget.spend(50)
        if isinstance(pool, Group):
            steps = settle_steps(pool.modifiers, iter(values))
            return solve(
                list(zip(totals, alike.values(), strict=True)),
                steps,
                DieOdds((), pool.counting, share, budget),
            )
        settled = settle(pool, values)
        if settled.count == 0:
            return certain(0)
        odds = DieOdds(settled.faces, pool.counting, share / settled.count, budget)
        return solve([(odds.fresh, settled.count)], settled.steps, odds)

    found = given(*amounts.weights) if amounts.total == 1 else followed(amounts, given, budget)
    # The far end of a cut tail is long and all but weightless.
    return without_top(found, share) if found.known < found.total else found


class _Ladder:
    """The weight of a roll's outcomes under, at and over any value."""

    def __init__(self, roll: Distribution, budget: Budget) -> None:
        budget.hold(len(roll.weights), roll.bits)
        self._outcomes = sorted(roll.weights)
        self._under = [0, *accumulate(roll.weights[outcome] for outcome in self._outcomes)]

    def weight(self, sign: str, value: Value) -> int:
        """Of the outcomes for which `outcome sign value` holds."""
        under = self._under[bisect_left(self._outcomes, value)]
        up_to = self._under[bisect_right(self._outcomes, value)]
        sides = ((-1, under), (0, up_to - under), (1, self._under[-1] - up_to))
        return sum(weight for side, weight in sides if COMPARISONS[sign](side, 0))


def _against(roll: Distribution, other: Distribution, sign: str, budget: Budget) -> dict[Value, int]:
    """The weight of each outcome of a roll, where `other sign outcome` holds as well."""
    budget.hold(len(roll.weights), roll.bits + other.bits)
    budget.spend(len(roll.weights) * (2 + roll.bits * other.bits / 500_000))
    ladder = _Ladder(other, budget)
    return {value: weight * ladder.weight(sign, value) for value, weight in roll.weights.items()}


def _comparison(parts: Sequence[Distribution], signs: Sequence[str], budget: Budget) -> Distribution:
    holding, known = parts[0], parts[0].known
    for sign, part in zip(signs, parts[1:], strict=True):
        holding = Weights(_against(part, holding, sign, budget), holding.total * part.total)
        known *= part.known
    weights = {False: known - holding.known, True: holding.known}
    return Weights({outcome: weight for outcome, weight in weights.items() if weight}, holding.total)


def _extreme(name: str, left: Distribution, right: Distribution, budget: Budget) -> Distribution:
    beaten = "<" if name == "max" else ">"
    weights = Counter(_against(left, right, f"{beaten}=", budget))
    weights.update(_against(right, left, beaten, budget))
    return Weights(dict(+weights), left.total * right.total)
