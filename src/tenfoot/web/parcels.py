"""Files that come from elsewhere, by their places in a user's folder: checked, tried apart, and taken in."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Literal

from tenfoot.errors import TenfootError
from tenfoot.files import read_bytes, refuse_large, user_folder
from tenfoot.language.shelf import SUFFIX
from tenfoot.language.table_files import tables_beside
from tenfoot.tables.opening import named_paths
from tenfoot.tables.records import name_key
from tenfoot.web.kept import DEVICE, MONSTERS, TABLES, write_kept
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


def standings(files: Mapping[str, bytes]) -> dict[str, Standing]:
    return {place: _standing(place, files) for place in files}


def _standing(place: str, files: Mapping[str, bytes]) -> Standing:
    if _displaced(place, files):
        return "replaces yours"
    if (user_folder() / place).is_file():
        return "the same"
    is_shipped = name_key(PurePosixPath(place).stem) in named_paths(shipped=True)
    return "replaces Tenfoot's" if is_shipped and place.startswith(f"{TABLES.name}/") else "new"


def take_in(files: Mapping[str, bytes]) -> dict[str, Standing]:
    """Whatever is replaced goes among the discarded files."""
    check_parcel(files)
    found = standings(files)
    # A book goes before its creatures, as when it is discarded by hand, so that they come back together.
    for place in sorted(files, key=lambda place: not place.endswith(SUFFIX)):
        if found[place] != "the same":
            for old in _displaced(place, files):
                BOOKS.discard(old)
            write_kept(user_folder() / place, files[place])
    return found


def _displaced(place: str, files: Mapping[str, bytes]) -> list[Path]:
    """The user's files that a newcomer would be written over, or that would be found in its stead."""
    home = user_folder()
    path, folder = home / place, FOLDERS[place.partition("/")[0]]
    rivals = (
        [folder.holding(path.stem)]
        if path.parent == folder.path and path.suffix.lower() in folder.suffixes
        else []
    )
    if folder is TABLES:
        rivals += (each for each in tables_beside(BOOKS.path) if name_key(each.stem) == name_key(path.stem))
    others = [each for each in rivals if each and each.relative_to(home).as_posix() not in files]
    # Where letter case does not count, a rival may be this very file.
    is_there = path.is_file() and not any(map(path.samefile, others))
    return [*others, path] if is_there and read_bytes(path) != files[place] else others
