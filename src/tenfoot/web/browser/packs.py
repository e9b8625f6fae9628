"""Libraries that are fetched only when they are first imported.

Python cannot wait for the network here. So the import stops the work, the shell fetches the pack, and the
work starts again.
"""

import importlib
import marshal
import sys
from collections.abc import Iterable
from pathlib import Path

from tenfoot.errors import TenfootError

ENGINE = Path("/engine")
"""Where the shell puts what it has fetched."""
FIRST = "first"
"""Tenfoot's own files, and its shipped books, ready checked."""
REST = "rest"
"""Every module that is in neither the snapshot nor another pack."""
LATER = {
    "exact": ("flint", "python_flint.libs"),
    "sampled": ("numpy",),
    "stored": ("pydantic", "pydantic_core", "annotated_types", "typing_inspection"),
    "printed": ("typst",),
}
_WHOLE_ALONE = "exact"

wanted: set[str] = set()
"""Noted apart from the exception, which compiled code may swallow."""


class NotFetched(BaseException):
    """Like an interruption, this passes every handler of errors."""


def fetched(names: Iterable[str]) -> dict[str, bytes]:
    """Files of the engine. They are handed over, so that none is held twice."""
    paths = {name: ENGINE / name for name in names}
    if lacking := {name for name, path in paths.items() if not path.exists()}:
        wanted.update(lacking)
        raise NotFetched
    files = {name: path.read_bytes() for name, path in paths.items()}
    for path in paths.values():
        path.unlink()
    return files


def pack_of(package: str) -> str:
    if package in ("tenfoot", "browser", *sys.builtin_module_names):
        return FIRST
    return next((n for n, held in LATER.items() if package in held), REST)


def file_of(pack: str) -> str:
    return f"{pack}.pack.bin"


def lay(*packs: str) -> None:
    from compression import zstd  # type: ignore[import-not-found, unused-ignore]

    for file, packed in fetched(map(file_of, packs)).items():
        try:
            files = marshal.loads(zstd.decompress(packed))
        except zstd.ZstdError:
            raise TenfootError(f"This site's {file} is damaged. Tell its author.") from None
        for name, data in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(data)
    importlib.invalidate_caches()


class Fetcher:
    """Stands first among the finders of modules, and leaves the finding to the rest."""

    def __init__(self, at_hand: str = FIRST) -> None:
        self._laid = {FIRST, at_hand}

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if (pack := pack_of(name.partition(".")[0])) not in self._laid:
            # An import that is broken off halfway can leave its package in pieces.
            needed = ({pack} if pack == _WHOLE_ALONE else {pack, REST}) - self._laid
            lay(*needed)
            self._laid |= needed
