"""Keeps checked programs in the user's cache, since reading one back takes a twentieth of the time.

A program is known by the texts of its books and tables, and by the code that checked them, so none is stale.
"""

import hashlib
import pickle
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from tenfoot.errors import TenfootError
from tenfoot.files import LIBRARY, cache_folder, write_whole
from tenfoot.program.rulebook import Program

WORTH_KEEPING = 0.2
"""Seconds of checking."""
_MOST_KEPT = 40


def mark_of(texts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join((_code(), *texts)).encode(errors="surrogatepass")).hexdigest()


@lru_cache(maxsize=256)
def recalled(mark: str) -> Program | None:
    # A damaged file can raise anything, and only means that the books are checked again.
    with suppress(Exception):
        program: Program = pickle.loads((_folder() / mark).read_bytes())
        return program
    return None


def keep(mark: str, program: Program) -> None:
    with suppress(OSError, TenfootError, RecursionError):
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_whole(_folder() / mark, pickle.dumps(program))
        for old in sorted(_folder().iterdir(), key=lambda path: -path.stat().st_mtime)[_MOST_KEPT:]:
            old.unlink()


def _folder() -> Path:
    return cache_folder() / "checked"


@cache
def _code() -> str:
    modules = sorted(LIBRARY.parent.glob("*/*.py")) + sorted(LIBRARY.parent.glob("*.py"))
    return repr([sys.version, *((str(path), path.stat().st_mtime_ns) for path in modules)])
