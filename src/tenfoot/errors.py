"""How Tenfoot refuses input. Anything a user can get wrong ends as a `TenfootError`."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass

_WIDEST_EXCERPT = 100


class TenfootError(Exception):
    """Input that Tenfoot refuses. Its text names the cause and is fit to show as it stands."""


@dataclass(frozen=True, order=True)
class Place:
    """A spot in a user's text. Lines and columns count from 1; typed text has no file."""

    file: str
    line: int
    column: int = 1
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def excerpt(self) -> str:
        """The line, or the nearby part of a long one, over a caret."""
        start = max(0, self.column - _WIDEST_EXCERPT * 2 // 3) if len(self.text) > _WIDEST_EXCERPT else 0
        shown = "".join(c if c.isprintable() else " " for c in self.text[start : start + _WIDEST_EXCERPT])
        return f"    {shown.rstrip()}\n    {' ' * (self.column - 1 - start)}^"


@dataclass(frozen=True, order=True)
class Fault:
    """One mistake: where it is, what is wrong, and one way to mend it."""

    place: Place
    problem: str
    fix: str = ""

    def __str__(self) -> str:
        heading = f"{self.place}: {self.problem}" if self.place.file else self.problem
        excerpt = self.place.excerpt() if self.place.text else ""
        return "\n".join(part for part in (heading, excerpt, self.fix and f"    {self.fix}") if part)


class FaultsError(TenfootError):
    """Mistakes that have a place, all reported at once."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.faults))


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """Offer the nearest right spelling, as a sentence, or `otherwise` when nothing is near."""
    spellings = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold()[:100], spellings, n=1)
    return f'Did you mean "{spellings[near[0]]}"?' if near else otherwise


def listed(words: Iterable[object], joint: str = "and") -> str:
    """Join words as a sentence does: "a, b and c"."""
    *rest, last = [str(word) for word in words] or ["nothing"]
    return f"{', '.join(rest)} {joint} {last}" if rest else last
