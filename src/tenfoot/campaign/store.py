"""Campaigns in SQLite. Each change is one transaction, on disk before anyone is told of it.

A change names the revision that its page showed, and is refused if the campaign has moved on since. So no
step is ever taken twice, however many tabs, taps or servers there are.
"""

import re
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import TypeAdapter, ValidationError

from tenfoot.campaign.state import (
    VERSION,
    Campaign,
    Entry,
    Kept,
    Settings,
    Setup,
    State,
    Step,
    StoredStep,
    Waiting,
    stored_step,
)
from tenfoot.errors import TenfootError
from tenfoot.files import user_folder
from tenfoot.frozen import frozen

_SCHEMA = (
    """CREATE TABLE campaigns (
        id TEXT PRIMARY KEY,
        settings TEXT NOT NULL,
        head INTEGER NOT NULL,
        waiting TEXT,
        revision INTEGER NOT NULL,
        last_request TEXT NOT NULL,
        changed_at INTEGER NOT NULL
    )""",
    """CREATE TABLE steps (
        campaign TEXT NOT NULL REFERENCES campaigns ON DELETE CASCADE,
        number INTEGER NOT NULL,
        entry TEXT NOT NULL,
        setup TEXT NOT NULL,
        present TEXT NOT NULL,
        PRIMARY KEY (campaign, number)
    )""",
    """CREATE TABLE records (
        campaign TEXT NOT NULL,
        id INTEGER NOT NULL,
        step INTEGER NOT NULL,
        record TEXT NOT NULL,
        PRIMARY KEY (campaign, id, step),
        FOREIGN KEY (campaign, step) REFERENCES steps ON DELETE CASCADE
    )""",
    "CREATE INDEX records_by_step ON records (campaign, step)",
)
_FROM_FORMAT_1 = tuple(
    f"""UPDATE {table} SET {column} = json_set({column}, '$.action.kind', 'thing rule')
    WHERE json_valid({column}) AND json_extract({column}, '$.action.kind') = 'wonder rule'"""
    for table, column in (("steps", "entry"), ("campaigns", "waiting"))
)
_SECONDS_TO_WAIT = 10
_START_AFRESH = " Put a copy in its place, or move it away to start afresh."
_ADVICE = {
    sqlite3.SQLITE_BUSY: " Another program is using it: close that, and try again.",
    sqlite3.SQLITE_FULL: " Make room on the disk, and try again.",
    sqlite3.SQLITE_CORRUPT: _START_AFRESH,
    sqlite3.SQLITE_NOTADB: _START_AFRESH,
}
_T = TypeVar("_T")


class StaleError(TenfootError):
    """The campaign has changed since the page that asked was shown."""


class NoSuchCampaignError(TenfootError):
    pass


@frozen
class GoTo:
    """Put the campaign as a step left it, and drop any step that is waiting. Later steps can be redone."""

    step: int
    waiting: Waiting | None = None
    """A step that has been taken back to where it last stopped."""


Move: TypeAlias = Step | Waiting | Settings | GoTo | None


@frozen
class Listing:
    id: str
    name: str
    books: tuple[str, ...]
    steps: int
    changed_at: int


def database_path() -> Path:
    return user_folder() / "campaigns.sqlite3"


def fresh_id() -> str:
    return secrets.token_hex(6)


def campaigns() -> list[Listing]:
    """The one last played comes first."""
    with _transaction() as db:
        rows = db.execute(
            """SELECT id, settings, setup, head, changed_at FROM campaigns
            JOIN steps ON campaign = id AND number = head ORDER BY changed_at DESC, campaigns.rowid DESC"""
        )
        return [
            Listing(id, _read(Settings, settings).name, _read(Setup, setup).books, head, changed_at)
            for id, settings, setup, head, changed_at in rows
        ]


def create(id: str, settings: Settings, steps: Sequence[StoredStep], waiting: Waiting | None = None) -> None:
    """The form that asks for a campaign brings a fresh id, so sending it twice makes only one."""
    if not re.fullmatch(r"[0-9a-f]{12}", id):
        raise TenfootError("That form is damaged. Load the page again.")
    with _transaction(writing=True) as db:
        row = (
            id,
            _written(Settings, settings),
            len(steps),
            waiting and _written(Waiting, waiting),
            int(time.time()),
        )
        if db.execute("INSERT OR IGNORE INTO campaigns VALUES (?, ?, ?, ?, 1, '', ?)", row).rowcount:
            for number, step in enumerate(steps, 1):
                _insert(db, id, number, step)


def extend(
    campaign: Campaign, settings: Settings, steps: Sequence[StoredStep], waiting: Waiting | None
) -> None:
    """Add steps that were taken elsewhere, to a campaign that has none to redo."""
    with _transaction(writing=True) as db:
        if not _is_repeat(db, campaign.id, campaign.revision, fresh_id()):
            for number, step in enumerate(steps, campaign.head + 1):
                _insert(db, campaign.id, number, step)
            _make(db, campaign, settings)
            _make(db, replace(campaign, undone=len(steps)), GoTo(campaign.head + len(steps), waiting))
            _mark_changed(db, campaign.id, "")


def delete(id: str) -> None:
    with _transaction(writing=True) as db:
        db.execute("DELETE FROM campaigns WHERE id = ?", (id,))


def load(id: str) -> Campaign:
    with _transaction() as db:
        return _campaign(db, id)


def as_it_was(campaign: Campaign, step: int) -> Campaign:
    with _transaction() as db:
        return replace(campaign, state=_state(db, campaign.id, step), head=step, waiting=None)


def log(campaign: Campaign, first: int = 1, last: int | None = None) -> dict[int, Entry]:
    """The entries of the steps in force, by number."""
    with _transaction() as db:
        rows = db.execute(
            "SELECT number, entry FROM steps WHERE campaign = ? AND number BETWEEN ? AND ? ORDER BY number",
            (campaign.id, first, min(campaign.head, last or campaign.head)),
        )
        return {number: _read(Entry, entry) for number, entry in rows}


def history(id: str) -> list[StoredStep]:
    """Every step in force."""
    with _transaction() as db:
        within = (id, _campaign(db, id).head)
        changed: dict[int, list[Kept]] = {}
        query = "SELECT step, record FROM records WHERE campaign = ? AND step <= ? ORDER BY step, id"
        for step, record in db.execute(query, within):
            changed.setdefault(step, []).append(_read(Kept, record))
        query = (
            "SELECT number, entry, setup, present FROM steps WHERE campaign = ? AND number <= ? ORDER BY 1"
        )
        return [
            StoredStep(
                _read(Entry, entry),
                _read(Setup, setup),
                _read(tuple[int, ...], ids),
                tuple(changed.get(n, ())),
            )
            for n, entry, setup, ids in db.execute(query, within)
        ]


def change(id: str, revision: int, request: str, decide: Callable[[Campaign], Move]) -> None:
    """Make the move that `decide` gives, if the campaign is still at `revision`.

    `request` identifies what was asked. The very request that made the last change succeeds again, and does
    nothing: that is a double tap. `decide` runs outside the transaction, so a slow rule holds up nobody.
    """
    with _transaction() as db:
        if _is_repeat(db, id, revision, request):
            return
        campaign = _campaign(db, id)
    move = decide(campaign)
    if move is None:
        return
    with _transaction(writing=True) as db:
        if not _is_repeat(db, id, revision, request):
            _make(db, campaign, move)
            _mark_changed(db, id, request)


def _mark_changed(db: sqlite3.Connection, id: str, request: str) -> None:
    db.execute(
        "UPDATE campaigns SET revision = revision + 1, last_request = ?, changed_at = ? WHERE id = ?",
        (request, int(time.time()), id),
    )


def _is_repeat(db: sqlite3.Connection, id: str, revision: int, request: str) -> bool:
    now, last_request = _row(db, id, "revision, last_request")
    if now != revision and (now, last_request) != (revision + 1, request):
        raise StaleError("The campaign had changed since that page was shown, so nothing was done.")
    return bool(now != revision)


def _make(db: sqlite3.Connection, campaign: Campaign, move: Step | Waiting | Settings | GoTo) -> None:
    def update(**columns: int | str | None) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        db.execute(f"UPDATE campaigns SET {assignments} WHERE id = ?", (*columns.values(), campaign.id))

    match move:
        case Step():
            db.execute("DELETE FROM steps WHERE campaign = ? AND number > ?", (campaign.id, campaign.head))
            _insert(db, campaign.id, campaign.head + 1, stored_step(move, campaign.state))
            update(head=campaign.head + 1, waiting=None)
        case Waiting():
            update(waiting=_written(Waiting, move))
        case Settings():
            update(settings=_written(Settings, move))
        case GoTo(step, waiting) if 1 <= step <= campaign.head + campaign.undone:
            update(head=step, waiting=_written(Waiting, waiting) if waiting else None)
        case GoTo(step):
            raise TenfootError(f"There is nothing to {'undo' if step < 1 else 'redo'}.")


def _insert(db: sqlite3.Connection, id: str, number: int, step: StoredStep) -> None:
    parts = (
        _written(Entry, step.entry),
        _written(Setup, step.setup),
        _written(tuple[int, ...], step.present),
    )
    db.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", (id, number, *parts))
    rows = [(id, kept.id, number, _written(Kept, kept)) for kept in step.records]
    db.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)


def _row(db: sqlite3.Connection, id: str, columns: str) -> Any:
    row = db.execute(f"SELECT {columns} FROM campaigns WHERE id = ?", (id,)).fetchone()
    if row is None:
        raise NoSuchCampaignError("There is no such campaign. It may have been deleted.")
    return row


def _stored_row(db: sqlite3.Connection, query: str, *parameters: object) -> Any:
    """A row that the rest of the database says is there."""
    if (row := db.execute(query, parameters).fetchone()) is None:
        raise _damaged()
    return row


def _damaged() -> TenfootError:
    return TenfootError(f"Part of {database_path()} is damaged. It has been left as it is.")


def _campaign(db: sqlite3.Connection, id: str) -> Campaign:
    settings, head, waiting, revision = _row(db, id, "settings, head, waiting, revision")
    [last] = db.execute("SELECT max(number) FROM steps WHERE campaign = ?", (id,)).fetchone()
    state, waiting = _state(db, id, head), waiting and _read(Waiting, waiting)
    return Campaign(id, _read(Settings, settings), state, revision, head, last - head, waiting)


def _state(db: sqlite3.Connection, id: str, head: int) -> State:
    query = "SELECT setup, present FROM steps WHERE campaign = ? AND number = ?"
    setup, present = _stored_row(db, query, id, head)
    query = (
        "SELECT record FROM records WHERE campaign = ? AND id = ? AND step <= ? ORDER BY step DESC LIMIT 1"
    )
    records = {
        record: _read(Kept, _stored_row(db, query, id, record, head)[0])
        for record in _read(tuple[int, ...], present)
    }
    return State(_read(Setup, setup), records)


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def _read(kind: type[_T], text: str) -> _T:
    try:
        value: _T = _adapter(kind).validate_json(text)
    except ValidationError:
        raise _damaged() from None
    return value


def _written(kind: type[_T], value: _T) -> str:
    """Nothing is stored that could not be read back."""
    try:
        text = _adapter(kind).dump_json(value, warnings=False)
        _adapter(kind).validate_json(text)
    except ValueError:
        raise TenfootError(
            "That cannot be stored: a name or a text in it is too long, or is damaged."
        ) from None
    return text.decode()


@contextmanager
def _transaction(writing: bool = False) -> Iterator[sqlite3.Connection]:
    path = database_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=_SECONDS_TO_WAIT, isolation_level=None)) as db, db:
            db.execute("PRAGMA foreign_keys = ON")
            # Any less, and a power cut just after a step could undo it. Only macOS heeds the second.
            db.execute("PRAGMA synchronous = EXTRA")
            db.execute("PRAGMA fullfsync = ON")
            db.execute("BEGIN IMMEDIATE" if writing or _version(db) < VERSION else "BEGIN")
            _settle_schema(db, path)
            yield db
    except (sqlite3.Error, OSError) as error:
        advice = _ADVICE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, "")
        raise TenfootError(f"Cannot use {path}: {error}. Nothing in it has been changed.{advice}") from None


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _settle_schema(db: sqlite3.Connection, path: Path) -> None:
    version = _version(db)
    if version > VERSION:
        raise TenfootError(
            f"{path} was written by a newer Tenfoot: it is in format {version}, and this one reads up to "
            f"format {VERSION}. Upgrade Tenfoot to open your campaigns. Nothing has been changed."
        )
    if version < VERSION:
        for statement in (*(_FROM_FORMAT_1 if version else _SCHEMA), f"PRAGMA user_version = {VERSION}"):
            db.execute(statement)
