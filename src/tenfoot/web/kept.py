"""The files that the page keeps in the user's folder. A request gives a name, and never a path."""

import hashlib
import re
import time
from collections.abc import Collection
from itertools import count
from pathlib import Path

from starlette.exceptions import HTTPException

from tenfoot.errors import TenfootError, suggest
from tenfoot.files import LIBRARY, read_bytes, user_folder, write_whole
from tenfoot.frozen import frozen
from tenfoot.sheets import SHEET_SUFFIXES
from tenfoot.tables.opening import table_names
from tenfoot.tables.reading import TABLE_SUFFIXES
from tenfoot.tables.records import name_key

LONGEST_NAME = 60
WITHIN = "›"
"""Joins a discarded chapter's folder to its name."""
_NAME = re.compile(r"[^\W_][\w -]*")
DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


@frozen
class Folder:
    """One kind of kept file."""

    name: str
    noun: str
    suffixes: Collection[str]

    @property
    def path(self) -> Path:
        return user_folder() / self.name

    def files(self) -> dict[str, Path]:
        found = sorted(self.path.glob("[!.]*"), key=lambda path: path.name.casefold())
        return {path.stem: path for path in found if path.suffix.lower() in self.suffixes}

    def holding(self, name: str) -> Path | None:
        return next((path for stem, path in self.files().items() if name_key(stem) == name_key(name)), None)

    def find(self, name: str) -> Path:
        if path := self.files().get(name) or self.holding(name):
            return path
        hint = suggest(name, self.files())
        raise HTTPException(404, f'You keep no {self.noun} called "{name[:LONGEST_NAME]}". {hint}'.strip())

    def keep(self, name: str, suffix: str, data: bytes, replacing: str = "", edited: str = "") -> Path:
        """A namesake is written over if `edited` is its fingerprint, and discarded if `replacing` is."""
        old = self.holding(name)
        # A file that was put in the folder by hand may have any name.
        path = self.path / f"{name if old and old.stem == name else checked_name(name)}{suffix}"
        if old and (held := fingerprint(read_bytes(old))) not in (edited, fingerprint(data)):
            if held != replacing:
                raise TakenError(self.noun, old)
            self.discard(old)
            old = None
        write_kept(path, data)
        if old and not old.samefile(path):
            self.discard(old)
        return path

    def discard(self, path: Path) -> None:
        """Move a file out of the way, to where it can still be found."""
        is_a_chapter = path.parent.parent == self.path
        name = f"{path.parent.name}{WITHIN}{path.stem}" if is_a_chapter else path.stem
        targets = (
            user_folder() / "discarded" / f"{name} {ms}{path.suffix}" for ms in count(time.time_ns() // 10**6)
        )
        target = next(each for each in targets if not each.exists())
        try:
            target.parent.mkdir(exist_ok=True)
            path.replace(target)
        except OSError as error:
            raise TenfootError(f"Cannot move {path}: {error.strerror}.") from None


class TakenError(TenfootError):
    def __init__(self, noun: str, path: Path) -> None:
        super().__init__(
            f'Your folder holds a {noun} called "{path.stem}" that differs from this one. '
            "Choose another name, or replace it."
        )
        self.fingerprint = fingerprint(read_bytes(path))


class _Tables(Folder):
    def keep(self, name: str, suffix: str, data: bytes, replacing: str = "", edited: str = "") -> Path:
        """A file in the folder takes a shipped one's place, which nobody should bring about by chance."""
        shipped = (name_key(path.stem) for path in (LIBRARY / self.name).iterdir())
        if name_key(name) in shipped and not self.holding(name):
            raise TenfootError(f'Tenfoot has a table file called "{name}" already. Choose another name.')
        return super().keep(name, suffix, data, replacing, edited)


TABLES = _Tables("tables", "table file", TABLE_SUFFIXES)
MONSTERS = Folder("monsters", "bestiary", (".txt", ".md", ".markdown", *SHEET_SUFFIXES))


def named_table(name: str) -> str:
    names = table_names()
    if found := next((each for each in names if name_key(each) == name_key(name)), None):
        return found
    raise HTTPException(404, f'There is no table file called "{name[:80]}". {suggest(name, names)}'.strip())


def write_kept(path: Path, data: bytes) -> None:
    """Its folder is made if need be."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TenfootError(f"Cannot write to {path.parent}: {error.strerror}.") from None
    write_whole(path, data)


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def is_name(name: str) -> bool:
    return bool(_NAME.fullmatch(name)) and len(name) <= LONGEST_NAME


def checked_name(name: str) -> str:
    """A name that is a plain file name on every system."""
    if not name:
        raise TenfootError("Give it a name first.")
    if not is_name(name):
        raise TenfootError(
            f"A name has up to {LONGEST_NAME} letters, digits, spaces and hyphens, and starts with a letter "
            "or a digit."
        )
    if DEVICE.fullmatch(name):
        raise TenfootError(f'Windows allows no file called "{name}". Choose another name.')
    return name
