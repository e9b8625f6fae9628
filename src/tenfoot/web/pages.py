"""What routes are made of: a query or a form coming in, and an address or a download going out."""

import re
from pathlib import PurePath
from typing import Any
from urllib.parse import quote, urlencode

from starlette.datastructures import ImmutableMultiDict
from starlette.responses import Response

from tenfoot.errors import TenfootError
from tenfoot.seeds import LARGEST_SEED, settle_seed

Form = ImmutableMultiDict[str, Any]
"""A query, or a form that was posted."""

DRAWN_SEED = "drawn_seed"
"""The seed that an answer drew for itself. No box holds it, so the next question draws another."""

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".json": "application/json",
    ".md": "text/markdown",
    ".html": "text/html",
    ".pdf": "application/pdf",
    ".rules": "text/plain",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".zip": "application/zip",
}


def address(path: str, /, *names: str, **query: Any) -> str:
    """A path, with users' names as further steps. In the query a list repeats, and None is left out."""
    given = urlencode({name: value for name, value in query.items() if value is not None}, doseq=True)
    return "/".join([path, *(quote(name, safe="") for name in names)]) + (f"?{given}" if given else "")


def label(name: str) -> str:
    """A name from a rule file, as the label of a control: "Armour ignored"."""
    return name[:1].upper() + name[1:].replace("_", " ")


def file_name(title: str) -> str:
    return "".join(sign for sign in title if sign.isalnum() or sign in " -")[:60].strip()


def download(content: str | bytes, name: str) -> Response:
    media_type = _MEDIA_TYPES.get(PurePath(name).suffix, "application/octet-stream")
    if media_type == "text/csv" and isinstance(content, str):
        # Without the byte order mark, Excel garbles whatever is not ASCII.
        content = f"\ufeff{content}"
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, media_type=media_type, headers={"Content-Disposition": disposition})


def text_in(form: Form, name: str) -> str:
    """A field's text, with plain line ends. A field that is missing, or is a file, has none."""
    value = form.get(name)
    return value.replace("\r\n", "\n") if isinstance(value, str) else ""


def texts_in(form: Form, name: str) -> list[str]:
    """Each different text that was sent under a name, as by a set of boxes."""
    return list(dict.fromkeys(text for text in form.getlist(name) if text and isinstance(text, str)))


def number_in(form: Form, name: str, least: int, most: int) -> int | None:
    """A field's whole number, or None if it was left empty."""
    text = text_in(form, name).strip().replace("−", "-")
    digits = re.sub(r"[, _](?=\d{3}\b)", "", text)
    if text and not (re.fullmatch(r"[-+]?\d{1,20}", digits) and least <= int(digits) <= most):
        raise TenfootError(
            f'{label(name)} should be a whole number from {least:,} to {most:,}, not "{text[:40]}".'
        )
    return int(digits) if text else None


def seed_in(form: Form) -> int:
    name = "seed" if text_in(form, "seed").strip() else DRAWN_SEED
    return settle_seed(number_in(form, name, 0, LARGEST_SEED))
