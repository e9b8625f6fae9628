"""A link that holds a question, the files that it needs, remarks and ratings. It rests on no server."""

import base64
import binascii
import re
import zlib
from dataclasses import field
from typing import Annotated

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError

from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.tables.ratings import Verdict
from tenfoot.web.parcels import check_parcel
from tenfoot.web.safety import LONGEST_LINK

LONGEST_REMARKS = 5_000
_LARGEST_UNPACKED = 4 * 1024 * 1024
_MOST_FILES = 200
_VERSION = "1"
# Forums take a closing dash or underscore for punctuation, and leave it out of the link.
_END = "z"
_DAMAGED = "That link is damaged, or was cut short. Ask for the whole of it."
_TOO_MUCH = "That is too much for a link. Publish it as a site, or send the files themselves."


@frozen
class Rated:
    subject: Annotated[str, Field(pattern=r"^[^\n]{1,1000}$")]
    reader: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    verdicts: tuple[Verdict, ...]


@frozen
class Shared:
    __pydantic_config__ = ConfigDict(strict=True)

    address: str
    remarks: Annotated[str, Field(max_length=LONGEST_REMARKS)] = ""
    texts: Annotated[dict[str, str], Field(max_length=_MOST_FILES)] = field(default_factory=dict)
    """Its files by their places, with a character for each byte. That packs better than Base64 would."""
    rests_on: Annotated[dict[str, str], Field(max_length=_MOST_FILES)] = field(default_factory=dict)
    """The fingerprints of files that it leaves out, since its site has them."""
    rated: Rated | None = None
    site: Annotated[str, Field(max_length=2_000)] = ""
    """Where the files that it rests on are. It is only ever shown as text."""

    @property
    def files(self) -> dict[str, bytes]:
        return {place: text.encode("latin-1") for place, text in self.texts.items()}


_SHARED = TypeAdapter(Shared)


def packed(shared: Shared) -> str:
    if len(shared.remarks) > LONGEST_REMARKS:
        raise TenfootError(f"Remarks can have up to {LONGEST_REMARKS:,} characters.")
    check_parcel(shared.files)
    data = _SHARED.dump_json(shared, exclude_defaults=True)
    code = _VERSION + base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=") + _END
    is_too_many = max(len(shared.texts), len(shared.rests_on)) > _MOST_FILES
    if len(code) > LONGEST_LINK or len(data) > _LARGEST_UNPACKED or is_too_many:
        raise TenfootError(_TOO_MUCH)
    return code


def unpacked(code: str) -> Shared:
    if len(code) > LONGEST_LINK:
        raise TenfootError(_TOO_MUCH)
    if re.match(f"[^\\D0{_VERSION}]", code):
        raise TenfootError("That link was made by a newer Tenfoot. Upgrade, or open it on its own site.")
    try:
        unpacking = zlib.decompressobj()
        data = unpacking.decompress(base64.urlsafe_b64decode(code[1:-1] + "=="), _LARGEST_UNPACKED + 1)
        if len(data) > _LARGEST_UNPACKED:
            raise TenfootError(_TOO_MUCH)
        if not unpacking.eof:
            raise TenfootError(_DAMAGED)
        shared = _SHARED.validate_json(data)
        check_parcel({**dict.fromkeys(shared.rests_on, b""), **shared.files})
    except (binascii.Error, zlib.error, ValidationError, ValueError):
        raise TenfootError(_DAMAGED) from None
    return shared


def code_in(comment: str) -> str:
    """From a link, or from a whole comment. Mail may have broken its lines."""
    codes = re.findall(r"/link/([0-9][\w-]*(?:\n[> ]*[\w-]+$)*)", comment, re.ASCII | re.MULTILINE)
    if not codes:
        raise TenfootError("There is no link of Tenfoot's in that. Such a link has /link/ in it.")
    code, *lines = re.split(r"\n[> ]*", codes[-1])
    for line in lines:
        if code.endswith(_END) and _is_whole(code):
            break
        code += line
    return str(code)


def _is_whole(code: str) -> bool:
    try:
        return bool(unpacked(code))
    except TenfootError:
        return False
