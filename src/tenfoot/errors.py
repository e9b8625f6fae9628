"""How Tenfoot refuses input. Anything a user can get wrong ends as a `TenfootError`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tenfoot.remedies import Remedy

_WIDEST_EXCERPT = 100


class TenfootError(Exception):
    """Input that Tenfoot refuses. Its text names the cause and is fit to show as it stands."""

    def __init__(self, problem: str, remedy: Remedy | None = None) -> None:
        super().__init__(problem, remedy)
        self.problem, self.remedy = problem, remedy

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}" if self.remedy else self.problem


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


class Mend(NamedTuple):
    """A fix that needs no judgement: these lines take the place of so many, from `line` on."""

    line: int
    replaced: int
    lines: tuple[str, ...]

    def applied_to(self, text: str) -> str:
        lines = re.split(r"\r\n?|\n", text)
        lines[self.line - 1 : self.line - 1 + self.replaced] = self.lines
        return "\n".join(lines)


@dataclass(frozen=True, order=True)
class Fault:
    """One mistake: where it is, what is wrong, and one way to mend it."""

    place: Place
    problem: str
    fix: str | Remedy = field(default="", compare=False)
    mend: Mend | None = field(default=None, compare=False)

    def __str__(self) -> str:
        heading = f"{self.place}: {self.problem}" if self.place.file else self.problem
        excerpt = self.place.excerpt() if self.place.text else ""
        return "\n".join(part for part in (heading, excerpt, f"    {self.fix}" if self.fix else "") if part)


class FaultsError(TenfootError):
    """Mistakes that have a place, all reported at once."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__("\n\n".join(map(str, faults)))
        self.args = self.faults = faults


def suggest(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """Offer the nearest right spelling, as a sentence, or `otherwise` when nothing is near."""
    near = nearest(word, known)
    return otherwise if near is None else f'Did you mean "{near}"?'


def nearest(word: str, known: Iterable[str]) -> str | None:
    import difflib

    spellings = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold()[:100], spellings, n=1)
    return spellings[near[0]] if near else None


def unknown(
    problem: str, word: str, known: Iterable[str], otherwise: str = "", remedy: Remedy | None = None
) -> TenfootError:
    """A name that means nothing, with the nearest that does or else some other way forward."""
    near = suggest(word, known)
    return TenfootError(f"{problem} {near or otherwise}".strip(), None if near else remedy)


def listed(words: Iterable[object], joint: str = "and") -> str:
    """Join words as a sentence does: "a, b and c"."""
    *rest, last = [str(word) for word in words] or ["nothing"]
    return f"{', '.join(rest)} {joint} {last}" if rest else last
