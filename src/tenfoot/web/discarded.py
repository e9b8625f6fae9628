"""The files that were discarded or replaced, and the way back for each."""

import re
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from starlette.exceptions import HTTPException

from tenfoot.errors import TenfootError
from tenfoot.files import user_folder
from tenfoot.frozen import frozen
from tenfoot.language.shelf import SUFFIX
from tenfoot.web.kept import MONSTERS, TABLES, WITHIN, Folder
from tenfoot.web.own_books import BOOKS

_STAMPED = re.compile(r"(.+) ([0-9]{13})")
_TOGETHER_MS = 1000


@frozen
class Discarded:
    path: Path
    name: str
    milliseconds: int
    creatures: Path | None = None
    """The stock creatures that went with a book."""

    @property
    def when(self) -> datetime:
        return datetime.fromtimestamp(self.milliseconds / 1000)

    @property
    def folders(self) -> list[Folder]:
        """Where it may have come from. A text file could be tables or stat blocks."""
        return [each for each in (BOOKS, TABLES, MONSTERS) if self.path.suffix.lower() in each.suffixes]


def discarded_files() -> list[Discarded]:
    """The latest first."""
    stamped = ((path, _STAMPED.fullmatch(path.stem)) for path in (user_folder() / "discarded").glob("*"))
    files = {path: Discarded(path, found[1], int(found[2])) for path, found in stamped if found}
    sheets = [each for each in files.values() if each.path.suffix == ".csv"]
    for book in [each for each in files.values() if each.path.suffix == SUFFIX]:
        for sheet in sheets:
            if sheet.name == book.name and 0 <= sheet.milliseconds - book.milliseconds < _TOGETHER_MS:
                files[book.path] = replace(book, creatures=sheet.path)
                files.pop(sheet.path, None)
    return sorted(files.values(), key=lambda each: -each.milliseconds)


def discarded_file(file_name: str) -> Discarded:
    if found := next((each for each in discarded_files() if each.path.name == file_name), None):
        return found
    raise HTTPException(404, "That is no longer among the discarded files. It may be back already.")


def bring_back(file: Discarded, folder: Folder) -> None:
    """Whatever has taken its name is discarded in its turn."""
    if old := folder.holding(file.name):
        folder.discard(old)
        if file.creatures and old.with_suffix(".csv").is_file():
            folder.discard(old.with_suffix(".csv"))
    try:
        within, _, name = file.name.rpartition(WITHIN)
        (home := folder.path / within.strip(".")).mkdir(parents=True, exist_ok=True)
        for path in filter(None, (file.path, file.creatures)):
            if (target := home / f"{name}{path.suffix}").exists():
                folder.discard(target)
            path.replace(target)
    except OSError as error:
        raise TenfootError(f"Cannot move {file.path}: {error.strerror}.") from None
