"""Dice notation: reading it, rolling it, and its exact odds."""
