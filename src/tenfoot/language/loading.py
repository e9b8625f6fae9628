"""The way from books' names to their program. Those that were checked before need none of the checker."""

import time
from collections.abc import Sequence
from functools import lru_cache

from tenfoot import cache
from tenfoot.language.shelf import BookSource, UnsavedBook, is_shipped, path_of
from tenfoot.program.rulebook import Program

_recalled = lru_cache(maxsize=512)(cache.recalled)


def load_rules(books: Sequence[BookSource]) -> Program:
    """Check these books, each laid on those before it, and lower them to one program."""
    # Shipped books are known by their names alone, which spares parsing them.
    by_name = cache.mark_of(*map(path_of, books)) if all(map(is_shipped, books)) else ""
    mark = by_name and _recalled("named", by_name)
    program: Program | None = _recalled("checked", mark) if mark else None
    if program:
        return program
    from tenfoot.language.layering import Stack

    began, stack = time.monotonic(), Stack(books)
    if not stack.tables:  # the user's own may take their place
        cache.keep("named", by_name, stack.mark, began)
    program = _recalled("checked", stack.mark)
    if program is None:
        program = stack.linked(load_rules([game]) if (game := stack.shipped_game) else None)
    if not (program.mark or any(isinstance(book, UnsavedBook) for book in books)):
        object.__setattr__(program, "mark", stack.mark)
        cache.keep("checked", stack.mark, program, began)
    return program
