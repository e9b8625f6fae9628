"""What is tried in a comparison: a book, a ruling, or several of those as one variant."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import TypeAlias

from tenfoot.casting.question import Question, book_name
from tenfoot.casting.ranges import ranges_in, with_values
from tenfoot.casting.rulings import overruled
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.language.shelf import SUFFIX, BookSource

MOST_TRIES = 50

# The plus of "d6+1" or "d6+d4" belongs to the dice.
_BETWEEN_CHANGES = re.compile(r"(?<!=)\+(?!\s*(?:$|[-+(]|\d*[dD][\d%F]|\d+(?![^\W\d]{2})))")


@frozen
class Several:
    changes: tuple[BookSource, ...]

    def __str__(self) -> str:
        return " + ".join(map(str, self.changes))


Tried: TypeAlias = BookSource | Several


def changes_in(tried: Tried) -> tuple[BookSource, ...]:
    """Those of "shields+morale=no"."""
    if isinstance(tried, Several):
        return tried.changes
    if not isinstance(tried, str) or "+" not in tried or (len(tried) < 250 and Path(tried).is_file()):
        return (tried,)
    return tuple(part.strip() for part in _BETWEEN_CHANGES.split(tried) if part.strip()) or (tried,)


def as_one(changes: Sequence[BookSource]) -> Tried:
    return Several(tuple(changes)) if changes[1:] else changes[0]


def tried_ruling(change: BookSource) -> tuple[str, str] | None:
    """The name and value of "RULING=VALUE"; None for a book."""
    if isinstance(change, str) and "=" in change and not change.casefold().endswith(SUFFIX):
        name, _, value = change.partition("=")
        return name.strip(), value.strip()
    return None


def books_in(tried: Tried) -> list[BookSource]:
    return [change for change in changes_in(tried) if not tried_ruling(change)]


def rulings_in(tried: Tried) -> dict[str, str]:
    return dict(filter(None, map(tried_ruling, changes_in(tried))))


def with_books_found(tried: Tried, find: Callable[[BookSource], BookSource]) -> Tried:
    return as_one([change if tried_ruling(change) else find(change) for change in changes_in(tried)])


def each_try(tries: Sequence[Tried]) -> list[Tried]:
    """The things to try, with a ruling's range spelt out."""
    spelt_out = [each for tried in tries for each in _spelt_out(changes_in(tried))]
    if not spelt_out:
        raise TenfootError("Name something to try: --try BOOK, or --try RULING=VALUE.")
    if len(spelt_out) > MOST_TRIES:
        raise TenfootError(f"That is {len(spelt_out):,} things to try, and the limit is {MOST_TRIES}.")
    return spelt_out


def _spelt_out(changes: Sequence[BookSource]) -> Iterator[Tried]:
    ranges = [
        (at, found) for at, each in enumerate(changes) if tried_ruling(each) for found in ranges_in(str(each))
    ]
    if len(ranges) > 1:
        typed = "+".join(map(book_name, changes))
        raise TenfootError(f"A ruling that is compared takes one range, and {typed[:80]} has {len(ranges)}.")
    if not ranges:
        yield as_one(changes)
    for at, found in ranges:
        for value in found.values:
            yield as_one([*changes[:at], with_values(str(changes[at]), [value]), *changes[at + 1 :]])


def varied(question: Question, tried: Tried) -> Question:
    question = replace(question, books=(*question.books, *books_in(tried)))
    if rulings := rulings_in(tried):
        return replace(question, rulings=overruled(question.program(), question.rulings, rulings))
    return question


def names_of(tries: Sequence[Tried]) -> list[str]:
    """Files go without their folders, unless two would then look alike."""
    full = [[book_name(change).strip() for change in changes_in(tried)] for tried in tries]
    short = [[name if tried_ruling(name) else PurePath(name).name for name in names] for names in full]
    in_full, in_short = (["+".join(names) for names in each] for each in (full, short))
    return in_short if len(set(in_short)) == len(set(in_full)) else in_full
