"""Chances and numbers as they are printed.

A chance is never shown as 0% if it is known that it can happen, nor as 100% if it can fail.
"""

import math
from decimal import Decimal
from fractions import Fraction

_LARGE_NUMBERS = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))


def percent(chance: Fraction | float) -> str:
    """Two decimals, or four within 1% of impossible or certain: 16.67%, 0.9716%, <0.0001%."""
    if chance <= 0 or chance >= 1:
        return "0%" if chance <= 0 else "100%"
    share = float(chance) * 100
    if not 0.0001 <= share <= 99.9999:
        return "<0.0001%" if share < 1 else ">99.9999%"
    return f"{share:.2f}%" if 1 <= share <= 99 else f"{share:.4f}".removesuffix("00") + "%"


def percent_range(low: float, high: float) -> str:
    """Such as "0.86 to 1.53%". Only a narrow one, or one that nears an end, needs four decimals."""
    if high - low >= 0.001 and low >= 0.0001 and high <= 0.9999:
        return f"{low * 100:.2f} to {high * 100:.2f}%"
    return f"{percent(low).removesuffix('%')} to {percent(high)}"


def one_in(chance: Fraction | float) -> str:
    """Such as "1 in 36", "1 in 2.4" or "1 in 60.5 million"; nothing for what is impossible or certain."""
    if not 0 < chance < 1:
        return ""
    tries = 1 / Fraction(chance)
    if tries >= 10**15:
        return f"1 in 10^{round(math.log10(tries.numerator) - math.log10(tries.denominator))}"
    for size, name in _LARGE_NUMBERS:
        if tries >= size:
            return f"1 in {decimal(tries / size, 1)} {name}"
    if tries < Fraction(101, 100):
        return "nearly always"
    return f"1 in {round(tries):,}" if tries >= 100 else f"1 in {decimal(tries, 1 if tries >= 10 else 2)}"


def decimal(value: Fraction | float, places: int = 4) -> str:
    """A number without needless zeros. A small one keeps its first digits, so that only 0 shows as 0."""
    number = float(value)
    if abs(number) >= 1e15 or 0 < abs(number) < 10**-places:
        return f"{number:.4g}" if abs(number) > 1 else f"{number:.2g}"
    return f"{Decimal(f'{number + 0.0:.{places}f}').normalize():f}"


def with_margin(mean: Fraction | float, margin: float) -> str:
    """Such as "3.52 ± 0.04", with no more digits than the margin supports."""
    places = min(6, max(0, 1 - math.floor(math.log10(margin)))) if 0 < margin < math.inf else 4
    return f"{decimal(mean, places)} ± {decimal(margin, places)}"


def json_number(number: Fraction | int) -> int | float:
    """A boolean stays one."""
    if isinstance(number, Fraction):
        return number.numerator if number.denominator == 1 else float(number)
    return number
