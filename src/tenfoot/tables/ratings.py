"""The user's verdicts on a table's results, and what they add up to: how many are clunkers, and why.

Each verdict is saved as it is given. A result is rated once, so a later verdict replaces an earlier one.
"""

import json
import re
import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import PurePath
from typing import Any, Literal

from tenfoot.errors import TenfootError
from tenfoot.files import read_text, user_folder, write_whole
from tenfoot.frozen import frozen
from tenfoot.intervals import wilson_interval
from tenfoot.tables.consulting import MOST_TIMES, TableRolls, table
from tenfoot.tables.records import TableFile

SCHEMA_VERSION = 1
MOST_BLAMED = 8
_FEWEST_ROLLED = 1_000
_MARKS = "rater.txt"
_BY = "\nby "

_SCHEMA = """
CREATE TABLE IF NOT EXISTS verdicts (
    subject TEXT NOT NULL,
    result TEXT NOT NULL,
    parts TEXT NOT NULL,
    clunker INTEGER NOT NULL,
    PRIMARY KEY (subject, result)
)
"""


@frozen
class Verdict:
    result: str
    parts: tuple[str, ...]
    """The rows that the result was put together from."""
    clunker: bool


@frozen
class Share:
    """How many of some results were clunkers."""

    clunkers: int
    rated: int

    @property
    def rate(self) -> float:
        return self.clunkers / self.rated if self.rated else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Where the true rate lies, with 95% confidence."""
        return wilson_interval(self.clunkers, self.rated) if self.rated else (0.0, 1.0)


@frozen
class Ratings:
    overall: Share
    blamed: tuple[tuple[str, Share], ...]
    """The words most to blame, the surest first."""


def subject_of(file: TableFile, title: str) -> str:
    """What a table's verdicts are filed under. Moving the file does not change it."""
    return f"{PurePath(file.name).stem}/{title}".casefold()


def unrated(file: TableFile, times: int, **options: Any) -> tuple[str, TableRolls]:
    """A table's subject, and up to `times` results that have no verdict. `options` are those of `table`."""
    first = table(file, times=min(times, 1), **options)
    subject = subject_of(file, first.title)
    rated = {verdict.result for verdict in verdicts(subject)}
    # Enough rolls to meet every row of a small table, or to get past those of a seed used before.
    rolls = table(file, times=min(max(2 * (times + len(rated)), _FEWEST_ROLLED), MOST_TIMES), **options)
    fresh = {roll.text: roll for roll in rolls.rolls if roll.text not in rated}
    return subject, replace(rolls, rolls=tuple(fresh.values())[:times])


def save_verdict(subject: str, verdict: Verdict) -> None:
    _save(subject, [verdict], "REPLACE")


def _save(subject: str, given: Sequence[Verdict], if_rated: Literal["REPLACE", "IGNORE"]) -> int:
    rows = [(subject, each.result, json.dumps(each.parts), each.clunker) for each in given]
    with _store() as store:
        return store.executemany(f"INSERT OR {if_rated} INTO verdicts VALUES (?, ?, ?, ?)", rows).rowcount


def forget_verdict(subject: str, result: str) -> None:
    with _store() as store:
        store.execute("DELETE FROM verdicts WHERE subject = ? AND result = ?", (subject, result))


def verdicts(subject: str) -> list[Verdict]:
    """A table's verdicts, the oldest first."""
    with _store() as store:
        rows = store.execute(
            "SELECT result, parts, clunker FROM verdicts WHERE subject = ? ORDER BY rowid", (subject,)
        )
        return [_verdict(*row) for row in rows]


def _verdict(result: str, parts: str, clunker: int) -> Verdict:
    return Verdict(result, tuple(json.loads(parts)), bool(clunker))


def own_marks() -> list[str]:
    """These tell this user's verdicts from others', and say nothing else. She has one from each device."""
    path = user_folder() / _MARKS
    return read_text(path).split() if path.is_file() else []


def own_mark() -> str:
    if not own_marks():
        add_own_marks([secrets.token_hex(8)])
    return own_marks()[0]


def add_own_marks(marks: Sequence[str]) -> None:
    """Whatever was merged under one of them turns out to be the user's own."""
    for filed_under, given in everything().items():
        subject, _, reader = filed_under.partition(_BY)
        if reader in marks:
            _save(subject, given, "IGNORE")
            with _store() as store:
                store.execute("DELETE FROM verdicts WHERE subject = ?", (filed_under,))
    if marks:
        write_whole(user_folder() / _MARKS, "\n".join(dict.fromkeys([*own_marks(), *marks])).encode())


def merge(subject: str, reader: str, given: Sequence[Verdict]) -> None:
    """A reader's verdicts are filed apart, so that sending them again counts none twice."""
    if reader in own_marks():
        _save(subject, given, "IGNORE")
    else:
        _save(f"{subject}{_BY}{reader}", given, "REPLACE")


def readers_verdicts(subject: str) -> list[list[Verdict]]:
    """A list for each reader."""
    return list(everything(subject + _BY).values())


def everything(starting: str = "") -> dict[str, list[Verdict]]:
    """By what they are filed under, if that starts so."""
    filed: dict[str, list[Verdict]] = {}
    query = "SELECT subject, result, parts, clunker FROM verdicts WHERE instr(subject, ?) = 1 ORDER BY rowid"
    with _store() as store:
        for subject, *row in store.execute(query, (starting,)):
            filed.setdefault(subject, []).append(_verdict(*row))
    return filed


def take_in(filed: Mapping[str, Sequence[Verdict]], marks: Sequence[str]) -> int:
    """Add what `everything` gave elsewhere, and count what was new. A verdict given here stands."""
    new = sum(_save(subject, given, "IGNORE") for subject, given in filed.items())
    add_own_marks([*own_marks(), *marks])
    return new


def summarise(given: Sequence[Verdict]) -> Ratings:
    """A word is blamed once it is in two clunkers and does worse than the table as a whole.

    Ranking by the low end of each word's interval puts 5 clunkers of 6 ahead of 2 of 2.
    """
    overall = Share(sum(verdict.clunker for verdict in given), len(given))
    seen = Counter(word for verdict in given for word in _words(verdict))
    failed = Counter(word for verdict in given if verdict.clunker for word in _words(verdict))
    shares = [(word, Share(count, seen[word])) for word, count in failed.items() if count > 1]
    blamed = sorted(
        (pair for pair in shares if pair[1].rate > overall.rate),
        key=lambda pair: (-pair[1].interval[0], pair[0]),
    )
    return Ratings(overall, tuple(blamed[:MOST_BLAMED]))


def _words(verdict: Verdict) -> set[str]:
    """The rows that a result was joined from or, if it is all of a piece, its longer words."""
    if len(verdict.parts) > 1:
        return set(verdict.parts)
    return set(re.findall(r"[^\W\d]{4,}", verdict.result.lower()))


@contextmanager
def _store() -> Iterator[sqlite3.Connection]:
    """The database, for one transaction."""
    path = user_folder() / "ratings.sqlite3"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path)) as store, store:
            (version,) = store.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise TenfootError(f"{path} was written by a newer Tenfoot. Upgrade to use those ratings.")
            if version == 0:
                store.execute(_SCHEMA)
                store.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
            yield store
    except (OSError, sqlite3.Error) as error:
        raise TenfootError(f"Cannot use the ratings in {path}: {error}.") from None
