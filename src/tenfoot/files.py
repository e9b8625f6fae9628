"""Users' files: where they are kept, reading them within a limit, and replacing them whole."""

import os
import re
from contextlib import suppress
from pathlib import Path

from tenfoot.errors import TenfootError

LIBRARY = Path(__file__).parent / "library"
LARGEST_FILE = 2 * 1024 * 1024
LARGEST_EXPORT = 64 * 1024 * 1024
"""For writing and reading alike, so that whatever was exported can be imported."""

_UNMARKED = ("utf-8", "windows-1252")
_GARBLED = re.compile("â€|[ÂÃ][\xa0-\xbf—]")


def user_folder() -> Path:
    """Where the user's own rules, tables, monsters and campaigns live. It may not exist yet."""
    import platformdirs

    return Path(os.environ.get("TENFOOT_HOME") or platformdirs.user_data_dir("tenfoot", appauthor=False))


def is_in_the_library(path: Path) -> bool:
    return path.resolve().is_relative_to(LIBRARY.resolve())


def cache_folder() -> Path:
    """For what can be made or fetched again."""
    import platformdirs

    return platformdirs.user_cache_path("tenfoot", appauthor=False)


def read_bytes(path: Path, limit: int = LARGEST_FILE) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise TenfootError(f"Cannot read {path}: {_cause(error, path)}.") from None
    refuse_large(data, str(path), limit)
    return data


def refuse_large(data: bytes, name: str, limit: int = LARGEST_FILE) -> None:
    if len(data) > limit:
        raise TenfootError(f"{name} is too large: the limit is {limit // 1024:,} KB.")


def refuse_long(lines: int, name: str, limit: int) -> None:
    if lines > limit:
        raise TenfootError(f"{name} is too long: the limit is {limit:,} lines.")


def decode(data: bytes, name: str) -> str:
    """A file's text, with plain line ends: as its byte order mark says, or else UTF-8 or Windows-1252."""
    import logging

    from bs4 import UnicodeDammit

    logging.getLogger("bs4.dammit").disabled = True  # it takes an empty file for a garbled one, and says so
    read = UnicodeDammit(data, user_encodings=_UNMARKED)  # Statistical guessers misread a short file's ½.
    text, marked = (read.unicode_markup or "").removeprefix("ÿþ"), read.detector.sniffed_encoding
    if "\0" in text:
        raise TenfootError(f"{name} is not a text file. Save it as plain text (UTF-8) and try again.")
    # The library never gives up, so one stray byte in UTF-8 would garble every dash and accent.
    allowed = [marked] if marked else _UNMARKED[:1] if _GARBLED.search(text) else _UNMARKED
    if text and (read.contains_replacement_characters or read.original_encoding not in allowed):
        line = data.decode(allowed[0], "replace").partition("\ufffd")[0].count("\n") + 1
        raise TenfootError(
            f"{name}:{line}: A character here is not {allowed[0].upper()} text. "
            "Type it again, or save the file as UTF-8."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int = LARGEST_FILE) -> str:
    data = read_bytes(path, limit)
    # Ours are known to be UTF-8, and the decoder is slow to load.
    return data.decode().replace("\r\n", "\n") if path.is_relative_to(LIBRARY) else decode(data, str(path))


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a failure leaves the old one as it was."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or a device must stay what it is.
        elif path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            # Swapping in a new file needs leave to write only in the folder.
            raise TenfootError(
                f"Cannot write {path}: it is read-only. Choose another name, or allow writing."
            )
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise TenfootError(f"Cannot write {path}: {_cause(error, path)}.") from None


def _replace(path: Path, data: bytes) -> None:
    draft = path.with_name(f".tenfoot-{os.urandom(6).hex()}.draft")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _cause(error: OSError, path: Path) -> str:
    """Windows says only that access is denied, of a folder and of a file that is open in Excel alike."""
    with suppress(OSError):
        if path.is_dir():
            return "it is a folder"
        if isinstance(error, PermissionError) and path.exists():
            return f"{error.strerror}. If another program has it open, close it there"
    return str(error.strerror)
