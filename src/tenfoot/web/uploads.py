"""Tables and stat blocks that are pasted or uploaded: shown as they were read, and then kept."""

import base64
import binascii
import re
from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath

from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from tenfoot.errors import TenfootError
from tenfoot.files import LARGEST_FILE, refuse_large
from tenfoot.frozen import frozen
from tenfoot.web.kept import LONGEST_NAME, Folder, TakenError, checked_name
from tenfoot.web.pages import address, text_in
from tenfoot.web.rendering import page
from tenfoot.web.tasks import Answer, Tell, unheard
from tenfoot.web.work import Desk, Work


@frozen
class Brought:
    """What was pasted or uploaded. An upload rides along in the form until it is kept."""

    name: str = ""
    text: str = ""
    upload: bytes = b""
    upload_name: str = ""

    @property
    def data(self) -> bytes:
        return self.upload or self.text.encode()

    @property
    def packed(self) -> str:
        return base64.b64encode(self.upload).decode()

    def suffix(self, folder: Folder) -> str:
        suffix = PureWindowsPath(self.upload_name).suffix.lower()
        return suffix if self.upload and suffix in folder.suffixes else ".txt"

    def check(self) -> None:
        if not self.data.strip():
            raise TenfootError("There is nothing to read. Paste some text, or choose a file.")
        refuse_large(self.data, "That")


def brought_in(form: FormData) -> Brought:
    """A newly chosen file comes before pasted text, and that before a file chosen earlier."""
    name, text, file = text_in(form, "name").strip(), text_in(form, "text"), form.get("file")
    if isinstance(file, UploadFile) and file.filename:
        own = PureWindowsPath(file.filename)
        name = name or re.sub(r"[^\w -]+", " ", own.stem).strip(" _-")[:LONGEST_NAME].strip()
        return Brought(name, "", file.file.read(LARGEST_FILE + 1), own.name)
    if text.strip():
        return Brought(name, text)
    try:
        return Brought(name, "", base64.b64decode(text_in(form, "upload")), text_in(form, "upload_name"))
    except (binascii.Error, ValueError):
        raise TenfootError("The file was damaged on its way. Choose it again.") from None


def bring(
    request: Request,
    desk: Desk,
    form: FormData,
    folder: Folder,
    read: Callable[[bytes, str, Tell], Answer],
    ending: str = "",
) -> Response:
    """`read` shows a file or refuses it, and only what it can show is kept. `ending` is added to the name."""
    brought, taken = brought_in(form), ""
    try:
        brought.check()
        name = brought.name.removesuffix(ending) + ending if brought.name else ""
        task = partial(read, brought.data, (name or "pasted") + brought.suffix(folder))
        if "replace" in form or form.get("do") == "keep":
            checked_name(name)
            desk.call(partial(task, unheard))
            folder.keep(name, brought.suffix(folder), brought.data, text_in(form, "replace"))
            return RedirectResponse(address(f"/{folder.name}/kept", name), 303)
        work = desk.start(request, task)
    except TenfootError as error:
        work, taken = Work(refusal=error), error.fingerprint if isinstance(error, TakenError) else ""
    return page(
        request, f"bring_{folder.name}.html", work.status, brought=brought, work=work, taken=taken, form=form
    )
