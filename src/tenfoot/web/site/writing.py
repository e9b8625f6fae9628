"""Writes a site as a folder or as a zip file, whole or not at all."""

import io
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

from tenfoot.errors import TenfootError
from tenfoot.files import write_whole
from tenfoot.web.site.engine import engine_files
from tenfoot.web.site.pages import FRONT, PUBLISHED, Pages

_A_MARK = "[0-9a-f]" * 12
_OUR_FRONT = b'data-published="tenfoot-files-'


def _files(pages: Pages) -> dict[str, bytes]:
    """The front page comes last, since it is what puts the rest to use."""
    return {**{f"{pages.engine}/{name}": data for name, data in engine_files().items()}, **pages.files}


def zipped(pages: Pages) -> bytes:
    made = io.BytesIO()
    with zipfile.ZipFile(made, "w") as site:
        for name, data in _files(pages).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16  # A host must be allowed to read it.
            site.writestr(entry, data, zipfile.ZIP_STORED if name.endswith(".bin") else zipfile.ZIP_DEFLATED)
    return made.getvalue()


def check_room(folder: Path) -> None:
    """An earlier site may be replaced, and nothing else."""
    if folder.is_file():
        raise TenfootError(f"{folder} is a file. A site is a folder, or a file whose name ends in .zip.")
    with suppress(OSError):
        if _OUR_FRONT not in (folder / FRONT).read_bytes():
            raise TenfootError(f"{folder} has an {FRONT} that Tenfoot did not write. Choose another folder.")


def write_site(pages: Pages, folder: Path) -> None:
    check_room(folder)
    files = {folder / name: data for name, data in _files(pages).items()}
    ours = [folder / pages.engine, *(folder / name for name in pages.files)]
    fresh = [path for path in (folder, *ours) if not path.exists()]
    try:
        (folder / pages.engine).mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            write_whole(path, data)
    except BaseException as error:
        _remove(fresh)
        if isinstance(error, OSError):
            raise TenfootError(f"Cannot write to {folder}: {error.strerror}.") from None
        raise
    earlier = (*folder.glob(f"tenfoot-{_A_MARK}"), *folder.glob(PUBLISHED.format(_A_MARK)))
    _remove([path for path in earlier if path not in ours])


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
