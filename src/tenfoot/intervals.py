"""How far a sampled chance may be from the truth."""

import math

Z_95 = 1.959963984540054


def wilson_interval(hits: int, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval for a chance, which stays honest near 0 and 1."""
    spread = Z_95 * math.sqrt(hits * (runs - hits) / runs + Z_95**2 / 4)
    middle, scale = hits + Z_95**2 / 2, runs + Z_95**2
    return (
        0.0 if hits == 0 else (middle - spread) / scale,
        1.0 if hits == runs else (middle + spread) / scale,
    )
