"""The designer's bench: comparisons, sweeps and rankings, and the one way in for every question."""
