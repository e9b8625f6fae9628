"""The exact engine: the true chance of every way that a rule can end."""
