"""Keeps slow work in the user's cache: checked books, and what was pruned and compiled from them.

Each piece is known by a mark of all that it was made from, Tenfoot's own files included, so none is stale.
"""

import hashlib
import os
import pickle
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, Literal, TypeVar

from tenfoot.files import LIBRARY, cache_folder

Shelf = Literal["named", "checked", "read", "pruned", "emitted", "compiled"]
_T = TypeVar("_T")

WORTH_KEEPING = 0.003
"""Seconds of work."""
_MOST_ON_A_SHELF = 60


def mark_of(*made_from: object) -> str:
    return hashlib.sha256(ascii((_our_files(), made_from)).encode()).hexdigest()


def mark_after(earlier: str, *made_from: object) -> str:
    """Of what is made from something else. If that has no mark, nor has this."""
    return earlier and mark_of(earlier, *made_from)


def remembered(shelf: Shelf, mark: str, make: Callable[[], _T]) -> _T:
    """With no mark, it is only made."""
    if mark and (found := recalled(shelf, mark)) is not None:
        return found  # type: ignore[no-any-return]
    began, made = time.monotonic(), make()
    keep(shelf, mark, made, began)
    return made


def recalled(shelf: Shelf, mark: str) -> Any:
    with suppress(OSError):
        kept = memoryview((cache_folder() / shelf / mark).read_bytes())
        if hashlib.sha256(kept[32:]).digest() == kept[:32]:  # or else it is damaged, or half written
            return pickle.loads(kept[32:])
    return None


def keep(shelf: Shelf, mark: str, made: object, began: float) -> None:
    if not mark or time.monotonic() - began < WORTH_KEEPING:
        return
    with suppress(OSError, RecursionError):
        (folder := cache_folder() / shelf).mkdir(mode=0o700, parents=True, exist_ok=True)
        data = pickle.dumps(made)
        (folder / mark).write_bytes(hashlib.sha256(data).digest() + data)
        for old in sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime)[_MOST_ON_A_SHELF:]:
            old.unlink()


@cache
def _our_files() -> bytes:
    kinds = (".py", ".wat", ".rules", ".csv")
    stamps = []
    # pathlib would take four times as long, at every start.
    for folder, inside, names in os.walk(LIBRARY.parent):
        inside[:] = set(inside) - {"__pycache__"}
        paths = (f"{folder}/{name}" for name in names if name.endswith(kinds))
        stamps += [(path, os.stat(path).st_mtime_ns) for path in paths]  # noqa: PTH116
    return hashlib.sha256(ascii((sys.version, sorted(stamps))).encode()).digest()
