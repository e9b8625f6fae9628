"""Runs once, in the browser's Python under Node: warms it for its snapshot, and packs the rest."""

import gc
import importlib
import importlib.util
import io
import marshal
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from tenfoot.casting.question import USUAL_BOOK
from tenfoot.dice.notation import parse
from tenfoot.document.prose import prose
from tenfoot.files import LIBRARY, decode
from tenfoot.language import checked_before
from tenfoot.web.browser import calls, packs
from tenfoot.web.rendering import templates

_PACKAGES = LIBRARY.parent.parent
_STANDARD_LIBRARY = f"/lib/python{sys.version_info.major}{sys.version_info.minor}.zip"
_NEVER_RUN = {"tests", "testing", "include", "f2py", "_pyrepl", "unittest", "test", "cli", "shell", "static"}
_FOR_A_DESK = (".on_a_desk", ".web.workers", ".web.serving", ".site.building", ".site.fetching")
_NEVER_READ = (".pyi", ".pyx", ".pxd", ".a", ".h", ".c", "linux-gnu.so")


def warm() -> None:
    """Whatever is done here, no reader waits for."""
    # The caches in memory go into the snapshot, and files do not.
    checked_before.WORTH_KEEPING = float("inf")
    sys.meta_path.insert(0, fetcher := packs.Fetcher())
    for path in sorted(LIBRARY.parent.glob("*/**/*.py")):
        name = ".".join(path.relative_to(_PACKAGES).with_suffix("").parts).removesuffix(".__init__")
        if not _is_spare(path) and not name.endswith(_FOR_A_DESK):
            with suppress(packs.NotFetched):
                importlib.import_module(name)
    templates.auto_reload = False
    for name in templates.list_templates():
        templates.get_template(name)
    parse("d6"), prose("*a*"), decode(b"a", "")
    for address in ("/", "/rules", "/write", f"/rules/{USUAL_BOOK}"):
        calls.server.respond("GET", address, {}, b"")
    sys.meta_path.remove(fetcher)
    _loaded()
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


def write_packs(folder: str) -> None:
    pack_of = {top: pack for pack, tops in packs.LATER.items() for top in tops}
    made: dict[str, dict[str, bytes]] = {pack: {} for pack in (packs.FIRST, *packs.LATER)}
    made[packs.FIRST][_STANDARD_LIBRARY] = _rest_of_the_standard_library()
    for path in sorted(_PACKAGES.rglob("*")):
        if path.is_file() and not _is_spare(path):
            pack = made[pack_of.get(path.relative_to(_PACKAGES).parts[0], packs.FIRST)]
            pack.update(_as_packed(str(path), path.read_bytes()))
    for name, files in made.items():
        Path(folder, packs.file_of(name)).write_bytes(marshal.dumps(files))


def _is_spare(path: Path) -> bool:
    steps = path.relative_to(_PACKAGES).parts
    return (
        not _NEVER_RUN.isdisjoint(steps) or steps[0].endswith(".dist-info") or path.name.endswith(_NEVER_READ)
    )


def _rest_of_the_standard_library() -> bytes:
    rest = io.BytesIO()
    with zipfile.ZipFile(_STANDARD_LIBRARY) as whole, zipfile.ZipFile(rest, "w") as packed:
        for name in whole.namelist():
            if name.endswith(".py") and _NEVER_RUN.isdisjoint(name.split("/")):
                for _, data in _as_packed(f"{_STANDARD_LIBRARY}/{name}", whole.read(name)):
                    packed.writestr(zipfile.ZipInfo(f"{name}c"), data)
    return rest.getvalue()


def _as_packed(name: str, data: bytes) -> Iterator[tuple[str, bytes]]:
    """A module goes as bytecode, unless the snapshot has it already."""
    if not name.endswith(".py"):
        yield name, data
    elif name not in _loaded():
        code = compile(data, name, "exec", dont_inherit=True)
        yield f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


@cache
def _loaded() -> set[str]:
    return {getattr(module, "__file__", "") for module in sys.modules.values()}
