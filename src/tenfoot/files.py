"""Users' files: where they are kept, reading them within a limit, and replacing them whole."""

import os
from pathlib import Path

from tenfoot.errors import TenfootError

LIBRARY = Path(__file__).parent / "library"
LARGEST_FILE = 2 * 1024 * 1024


def user_folder() -> Path:
    """Where the user's own rules, tables, monsters and campaigns live. It may not exist yet."""
    import platformdirs

    return Path(os.environ.get("TENFOOT_HOME") or platformdirs.user_data_dir("tenfoot", appauthor=False))


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise TenfootError(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > limit:
        raise TenfootError(f"{path} is too large: the limit is {limit // 1024:,} KB.")
    return data


def decode(data: bytes, name: str) -> str:
    """A file's text, with plain line ends."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it takes an empty file for a garbled one, and says so
    # A byte order mark, then each of these in turn. Statistical guessers misread short files with a × or ½.
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup
    if text is None or "\0" in text:
        raise TenfootError(f"{name} is not a text file. Save it as plain text (UTF-8) and try again.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    return decode(read_bytes(path, limit), str(path))


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a failure leaves the old one as it was."""
    draft = path.parent / f".{path.name}.{os.getpid()}.draft"
    try:
        try:
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TenfootError(f"Cannot write {path}: {error.strerror}.") from None
