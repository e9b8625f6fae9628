"""Any die from six-sided dice alone, exactly fair.

A die is split into factors: a d20 is a d4 that picks a row of five and a d5 that picks within it. Each
factor is read from d6s in equal bands, and what is left over is rolled again.
"""

import math
from fractions import Fraction

from tenfoot.dice.rolling import Throw
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen

MOST_CHART_SIDES = 10_000


@frozen
class Stage:
    """One factor, read from the fewest d6s that have enough results. Several are read in order, as digits."""

    sides: int

    @property
    def dice(self) -> int:
        return next(dice for dice in range(1, self.sides) if 6**dice >= self.sides)

    @property
    def band(self) -> int:
        """How many results of the d6s stand for each side."""
        return int(6**self.dice) // self.sides

    @property
    def mean_rolls(self) -> Fraction:
        return Fraction(self.dice * 6**self.dice, self.band * self.sides)

    @property
    def bands(self) -> list[tuple[str, str]]:
        """The first and last result of the d6s for each side."""
        return [(self._faces(n * self.band), self._faces((n + 1) * self.band - 1)) for n in range(self.sides)]

    @property
    def left_over(self) -> tuple[str, str] | None:
        """The first and last result that is rolled again."""
        used, results = self.band * self.sides, 6**self.dice
        return (self._faces(used), self._faces(results - 1)) if used < results else None

    def _faces(self, result: int) -> str:
        return "".join(str(result // 6**place % 6 + 1) for place in reversed(range(self.dice)))


@frozen
class Chart:
    """How to roll a die from d6s. The first stage counts for most."""

    sides: int
    stages: tuple[Stage, ...]

    @property
    def mean_rolls(self) -> Fraction:
        return sum((stage.mean_rolls for stage in self.stages), Fraction(0))


@frozen
class ChartRoll:
    sides: int
    result: int
    throws: tuple[tuple[str, ...], ...]
    """For each stage, what the d6s showed each time. Only the last time stands."""


def chart_for(sides: int) -> Chart:
    if not 2 <= sides <= MOST_CHART_SIDES:
        raise TenfootError(f"A chart is for a die of 2 to {MOST_CHART_SIDES:,} sides, not {sides:,}.")
    return Chart(sides, tuple(map(Stage, _factors(sides))))


def roll_by(chart: Chart, throw: Throw) -> ChartRoll:
    result, throws = 0, []
    for stage in chart.stages:
        shown, side = [], stage.sides
        while side >= stage.sides:
            faces = [throw(6) for _ in range(stage.dice)]
            shown.append("".join(map(str, faces)))
            side = int("".join(str(face - 1) for face in faces), 6) // stage.band
        result = result * stage.sides + side
        throws.append(tuple(shown))
    return ChartRoll(chart.sides, result + 1, tuple(throws))


def _factors(sides: int) -> list[int]:
    # Players know percentile dice as a d10 for each digit.
    if sides == 10 ** (digits := round(math.log10(sides))):
        return [2, 5] * digits
    factors: list[int] = []
    rest = sides
    for factor in (6, 5, 4, 3, 2):
        while rest % factor == 0:
            factors.insert(0, factor)
            rest //= factor
    if rest == 1:
        return factors
    return min([sides], [rest, *factors], key=lambda way: sum(Stage(factor).mean_rolls for factor in way))
