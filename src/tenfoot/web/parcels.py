"""Files that come from elsewhere, by their places in a user's folder: checked, tried apart, and taken in."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Literal

from tenfoot.errors import TenfootError
from tenfoot.files import read_bytes, refuse_large, user_folder, write_whole
from tenfoot.language.shelf import SUFFIX
from tenfoot.tables.opening import named_paths
from tenfoot.tables.records import name_key
from tenfoot.web.kept import DEVICE, MONSTERS, TABLES
from tenfoot.web.own_books import BOOKS

Standing = Literal["new", "the same", "replaces yours", "replaces Tenfoot's"]

FOLDERS = {folder.name: folder for folder in (BOOKS, TABLES, MONSTERS)}
# A book's creatures and tables may lie beside it.
_SUFFIXES = {SUFFIX, *TABLES.suffixes, *MONSTERS.suffixes}
_PLAIN_STEP = re.compile(r'(?![. ])[^\\/:*?"<>|]+(?<![. ])')
_LONGEST_STEP = 200


def is_a_place(place: str, folders: tuple[str, ...] = tuple(FOLDERS)) -> bool:
    """Whether every system would take it for a plain file within one of these folders."""
    folder, *steps = place.split("/")
    return (
        folder in folders
        and 1 <= len(steps) <= 1 + (folder == BOOKS.name)
        and place.isprintable()
        and all(_PLAIN_STEP.fullmatch(step) and len(step.encode()) <= _LONGEST_STEP for step in steps)
        and not any(DEVICE.fullmatch(step.partition(".")[0].strip()) for step in steps)
        and PurePosixPath(place).suffix.lower() in _SUFFIXES
        and not any("." in step for step in steps[:-1])
    )


def check_parcel(files: Mapping[str, bytes]) -> None:
    for place, data in files.items():
        if not is_a_place(place):
            raise TenfootError(f"No book, table or bestiary can be called {place[:80]!r} on every system.")
        refuse_large(data, place)


@contextmanager
def only_these(files: Mapping[str, bytes]) -> Iterator[Path]:
    """For a while, the user's folder is another that holds just these. The process must do nothing else."""
    usual = str(user_folder())
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        for place, data in files.items():
            (home / place).parent.mkdir(parents=True, exist_ok=True)
            (home / place).write_bytes(data)
        os.environ["TENFOOT_HOME"] = str(home)
        try:
            yield home
        finally:
            os.environ["TENFOOT_HOME"] = usual


def standing(place: str, data: bytes) -> Standing:
    if old := _namesake(place):
        return "the same" if read_bytes(old) == data else "replaces yours"
    is_shipped = name_key(PurePosixPath(place).stem) in named_paths(shipped=True)
    return "replaces Tenfoot's" if is_shipped and place.startswith(f"{TABLES.name}/") else "new"


def take_in(files: Mapping[str, bytes]) -> dict[str, Standing]:
    """Whatever is replaced goes among the discarded files."""
    check_parcel(files)
    found = {}
    # A book goes before its creatures, as when it is discarded by hand, so that they come back together.
    for place in sorted(files, key=lambda place: not place.endswith(SUFFIX)):
        found[place] = standing(place, files[place])
        if found[place] != "the same":
            if old := _namesake(place):
                BOOKS.discard(old)
            put_in_place(place, files[place])
    return found


def put_in_place(place: str, data: bytes) -> None:
    path = user_folder() / place
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TenfootError(f"Cannot write to {path.parent}: {error.strerror}.") from None
    write_whole(path, data)


def _namesake(place: str) -> Path | None:
    path, folder = user_folder() / place, FOLDERS[place.partition("/")[0]]
    if path.is_file():
        return path
    return (
        folder.holding(path.stem)
        if path.parent == folder.path and path.suffix.lower() in folder.suffixes
        else None
    )
