"""Tenfoot: write a house rule once, then play it, solve it, playtest it and print it."""
