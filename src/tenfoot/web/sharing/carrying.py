"""One zip file with all that a user keeps, which carries it between a desk and a browser."""

import io
import json
import re
import zipfile
import zlib
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from tenfoot.campaign import carrying, store
from tenfoot.errors import TenfootError
from tenfoot.files import LARGEST_EXPORT, read_bytes, refuse_large, user_folder
from tenfoot.tables import ratings
from tenfoot.web import parcels
from tenfoot.web.kept import write_kept

_HEADING = "tenfoot.json"
_FORMAT = {"format": "tenfoot folder", "version": 1}
_RATINGS = "ratings.json"
_MARKS = "rater.txt"
_DISCARDED = "discarded"
_FOLDERS = (*parcels.FOLDERS, _DISCARDED)
_A_CAMPAIGN = re.compile(r"campaigns/([0-9a-f]{12})\.json")
_MOST_FILES = 10_000
_LARGEST_UNPACKED = 4 * LARGEST_EXPORT
_VERDICTS = TypeAdapter(dict[str, list[ratings.Verdict]])


class Arrived(NamedTuple):
    files: dict[str, parcels.Standing]
    campaigns: list[tuple[str, carrying.Arrival]]
    verdicts: int


def places() -> tuple[list[str], list[str]]:
    """The user's files that can be carried, and those whose names or kinds cannot."""
    home = user_folder()
    paths = (path for name in _FOLDERS for path in sorted((home / name).rglob("[!.]*")) if path.is_file())
    found = {
        place: parcels.is_a_place(place, _FOLDERS)
        for place in (path.relative_to(home).as_posix() for path in paths)
    }
    return [place for place in found if found[place]], [place for place in found if not found[place]]


def packed() -> bytes:
    files = {_HEADING: json.dumps(_FORMAT).encode(), _RATINGS: _VERDICTS.dump_json(ratings.everything())}
    files[_MARKS] = "\n".join(ratings.own_marks()).encode()
    files |= {place: read_bytes(user_folder() / place) for place in places()[0]}
    for each in store.campaigns():
        files[f"campaigns/{each.id}.json"], files[f"waiting/{each.id}.json"] = carrying.packed(each.id)
    made = io.BytesIO()
    with zipfile.ZipFile(made, "w", zipfile.ZIP_DEFLATED) as carried:
        for name, data in files.items():
            carried.writestr(name, data)
        _check_size(carried)
    refuse_large(made.getvalue(), "All of your work together", LARGEST_EXPORT)
    return made.getvalue()


def take_in(data: bytes, name: str) -> Arrived:
    """All of it is read before any of it is kept."""
    files = _unpacked(data, name)
    campaigns = [
        carrying.read(found[1], files[place], files.get(f"waiting/{found[1]}.json", b"null"), place)
        for place in files
        if (found := _A_CAMPAIGN.fullmatch(place))
    ]
    try:
        verdicts = _VERDICTS.validate_json(files.get(_RATINGS, b"{}"), strict=True)
    except ValidationError:
        raise TenfootError(f"The ratings in {name} are damaged. Nothing was changed.") from None
    own = {place: data for place, data in files.items() if place.partition("/")[0] in parcels.FOLDERS}
    standings = parcels.take_in(own)
    for place in files:
        if parcels.is_a_place(place, (_DISCARDED,)) and not (user_folder() / place).exists():
            write_kept(user_folder() / place, files[place])
    arrivals = [(each.settings.name, carrying.take_in(each)) for each in campaigns]
    marks = re.findall(r"[0-9a-f]{16}", files.get(_MARKS, b"").decode("latin-1"))
    return Arrived(standings, arrivals, ratings.take_in(verdicts, marks))


def _unpacked(data: bytes, name: str) -> dict[str, bytes]:
    refuse_large(data, name, LARGEST_EXPORT)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as carried:
            _check_size(carried)
            heading = json.loads(carried.read(_HEADING))
            if heading["format"] == _FORMAT["format"] and heading["version"] > _FORMAT["version"]:
                raise TenfootError(f"{name} comes from a newer Tenfoot. Upgrade to open it.")
            if heading == _FORMAT:
                return {each.filename: carried.read(each) for each in carried.infolist() if not each.is_dir()}
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        TypeError,
        RuntimeError,
        OSError,
        EOFError,
    ):
        pass
    raise TenfootError(
        f"{name} is damaged, or was not made by Carry your work. A campaign's export goes in under Campaigns."
    )


def _check_size(carried: zipfile.ZipFile) -> None:
    entries = carried.infolist()
    if len(entries) > _MOST_FILES or sum(each.file_size for each in entries) > _LARGEST_UNPACKED:
        raise TenfootError(
            f"At most {_MOST_FILES:,} files can be carried, of {_LARGEST_UNPACKED // 1024**2} MB in all."
        )
