"""Answers and handouts as blocks, and one renderer for each medium. Nothing here knows a kind of answer."""
