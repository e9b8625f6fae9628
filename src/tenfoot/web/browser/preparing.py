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

import tenfoot.cache
from tenfoot.books.contents import shelf
from tenfoot.dice.notation import parse
from tenfoot.document.prose import prose
from tenfoot.files import LIBRARY, cache_folder, decode
from tenfoot.web.browser import calls, packs
from tenfoot.web.rendering import templates

_PACKAGES = LIBRARY.parent.parent
_STANDARD_LIBRARY = f"/lib/python{sys.version_info.major}{sys.version_info.minor}.zip"
_NEVER_RUN = {"tests", "testing", "include", "f2py", "_pyrepl", "unittest", "test", "cli", "shell", "static"}
_SOON_IMPORTED = ("_ast_unparse", "encodings.utf_8_sig", "rich.cells", "snowballstemmer.english_stemmer")
_LEFT_COLD = (".dice.mixed", ".on_a_desk", ".web.workers", ".web.serving", ".site.building", ".site.fetching")
_NEVER_READ = (".pyi", ".pyx", ".pxd", ".a", ".h", ".c", "linux-gnu.so")


def warm() -> None:
    """Whatever is done here, no reader waits for."""
    sys.meta_path.insert(0, fetcher := packs.Fetcher(at_hand=packs.REST))
    for path in sorted(LIBRARY.parent.glob("*/**/*.py")):
        name = ".".join(path.relative_to(_PACKAGES).with_suffix("").parts).removesuffix(".__init__")
        if not _is_spare(path) and not name.endswith(_LEFT_COLD):
            with suppress(packs.NotFetched):
                importlib.import_module(name)
    sys.meta_path.remove(fetcher)
    for name in _SOON_IMPORTED:
        importlib.import_module(name)
    templates.auto_reload = False
    for name in templates.list_templates():
        templates.get_template(name)
    parse("d6"), prose("*a*"), decode(b"a", ""), tenfoot.cache.mark_of(), cache_folder()
    calls.server.respond("GET", "/dice", {}, b"")
    _loaded()
    gc.collect()
    gc.freeze()
    gc.set_threshold(50_000)


def write_packs(folder: str) -> None:
    made: dict[str, dict[str, bytes]] = {pack: {} for pack in (packs.FIRST, packs.REST, *packs.LATER)}
    made[packs.REST][_STANDARD_LIBRARY] = _rest_of_the_standard_library()
    for path in sorted(_PACKAGES.rglob("*")):
        if path.is_file() and not _is_spare(path):
            pack = made[packs.pack_of(path.relative_to(_PACKAGES).parts[0])]
            pack.update(_as_packed(str(path), path.read_bytes()))
    # In the snapshot these would weigh ten times as much.
    tenfoot.cache.WORTH_KEEPING = -1
    shelf()
    made[packs.FIRST] |= {str(path): path.read_bytes() for path in cache_folder().rglob("checked/*")}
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
