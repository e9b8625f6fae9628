"""Builds the engine, which is the same in every site: a warmed Python, Tenfoot, and the shell around them."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from tenfoot.files import LIBRARY
from tenfoot.web.site import fetching

_TENFOOT = LIBRARY.parent
_HERE = Path(__file__).parent
_LICENCES = ("LICEN[CS]E*", "COPYING*")


def built(tell: Callable[[str], object]) -> Path:
    sources = (path for path in _TENFOOT.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    folder = fetching.cached("engine", sorted(sources))
    if not folder.exists():
        parts = fetching.parts(tell)
        tell("Preparing Tenfoot for browsers. This happens once, and takes about a minute")
        with fetching.made_whole(folder) as draft, tempfile.TemporaryDirectory() as scratch:
            packages = Path(scratch, "packages")
            shutil.copytree(parts / "packages", packages)
            shutil.copytree(_TENFOOT, packages / "tenfoot", ignore=shutil.ignore_patterns("__pycache__"))
            node = fetching.node_in(parts)
            fetching.run("prepare the runtime", parts, node, _HERE / "snapshot.mjs", packages, draft)
            for path in (*(_HERE / "shell").iterdir(), *(_TENFOOT / "web" / "static").iterdir()):
                shutil.copyfile(path, draft / path.name)
            (draft / "licences.txt").write_text("\n\n".join(_licences(parts)), encoding="utf-8")
            sizes = {path.name: path.stat().st_size for path in sorted(draft.iterdir())}
            (draft / "sizes.json").write_text(json.dumps(sizes))
    return folder


def _licences(parts: Path) -> Iterator[str]:
    yield (fetching.PINNED / "notice.txt").read_text(encoding="utf-8")
    for package in (parts / "node_modules" / "wabt", *sorted((parts / "packages").glob("*.dist-info"))):
        yield f"===== {package.name.removesuffix('.dist-info')} ====="
        for path in sorted(path for name in _LICENCES for path in package.rglob(name) if path.is_file()):
            yield path.read_text(encoding="utf-8", errors="replace")
