"""Editing and downloading a kept file of tables or stat blocks. A refusal keeps the text in its box."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import quote

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.errors import TenfootError
from tenfoot.files import decode, read_bytes
from tenfoot.sheets import WORKBOOK_SUFFIXES
from tenfoot.web.kept import Folder, TakenError, fingerprint
from tenfoot.web.pages import address, download, text_in
from tenfoot.web.rendering import page
from tenfoot.web.tasks import Answer, Tell, unheard
from tenfoot.web.uploads import Brought
from tenfoot.web.work import Desk, Work

Reader = Callable[[bytes, str, Tell], Answer]
Converter = Callable[[bytes, str], tuple[str, str]]
"""Gives a workbook as text that reads the same, and the suffix for that text."""


def as_kept(path: Path) -> Response:
    """The file itself, byte for byte."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(path.name, safe='')}"}
    return Response(read_bytes(path), media_type="application/octet-stream", headers=headers)


def open_kept(
    request: Request, desk: Desk, folder: Folder, name: str, read: Reader, convert: Converter
) -> Response:
    path = folder.find(name)
    data, is_workbook = read_bytes(path), path.suffix.lower() in WORKBOOK_SUFFIXES
    text, suffix = (
        desk.call(partial(convert, data, path.name))
        if is_workbook
        else (decode(data, path.name), path.suffix)
    )
    work = desk.start(request, partial(read, text.encode(), path.stem + suffix))
    context = {"name": path.stem, "text": text, "suffix": suffix, "seen": fingerprint(data)}
    return page(request, "edit.html", 200, folder=folder, work=work, is_workbook=is_workbook, **context)


def take_edit(
    request: Request, desk: Desk, folder: Folder, name: str, read: Reader, form: FormData
) -> Response:
    """Save the text, download it, or show how it reads. The file may have changed or gone meanwhile."""
    text, suffix, seen = (text_in(form, key) for key in ("text", "suffix", "seen"))
    suffix = suffix if suffix.lower() in set(folder.suffixes) - set(WORKBOOK_SUFFIXES) else ".txt"
    if form.get("do") == "download":
        return download(text, name + suffix)
    # Without the byte order mark, Excel garbles whatever is not ASCII.
    data = text.encode("utf-8-sig" if suffix.lower() == ".csv" else "utf-8", "replace")
    task, taken = partial(read, data, name + suffix), ""
    try:
        Brought(text=text).check()
        if "replace" in form or form.get("do") == "save":
            desk.call(partial(task, unheard))
            folder.keep(name, suffix, data, text_in(form, "replace"), seen)
            return RedirectResponse(address(f"/{folder.name}/kept", name, "edit"), 303)
        work = desk.start(request, task)
    except TakenError as error:
        problem = f'"{name}" has changed since you opened it. Replacing it moves that version to "discarded".'
        work, taken = Work(refusal=TenfootError(problem)), error.fingerprint
    except TenfootError as error:
        work = Work(refusal=error)
    context = {"name": name, "text": text, "suffix": suffix, "seen": seen, "taken": taken}
    return page(request, "edit.html", work.status, folder=folder, work=work, **context)
