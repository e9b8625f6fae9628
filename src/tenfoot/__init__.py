"""Tenfoot: write a house rule once, then play it, solve it, playtest it and print it."""

from tenfoot.api import compare, odds, play, playtest, rank, roll, sweep, table, tune
from tenfoot.errors import TenfootError

__all__ = ["TenfootError", "compare", "odds", "play", "playtest", "rank", "roll", "sweep", "table", "tune"]
