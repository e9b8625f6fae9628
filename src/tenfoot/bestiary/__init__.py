"""Stat blocks to records. These readers know how stat blocks are spelt, and nothing of how a game is played."""
