"""Stat blocks to records. Readers know how stat blocks are spelt, and nothing of how a game is played."""
