"""A campaign as one JSON file, to keep or to carry to another computer. Reading one needs no books."""

import re
from typing import Annotated, Final, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from tenfoot.campaign import store
from tenfoot.campaign.state import SCENE, VERSION, Entry, Settings, Step, StoredStep, stored_step
from tenfoot.errors import TenfootError
from tenfoot.files import LARGEST_EXPORT, decode, refuse_large
from tenfoot.frozen import frozen

# Format 1's name for a "thing rule". Within a text, the quotes around "action" would be escaped.
_WONDER_RULE = re.compile(r'("action"\s*:\s*\{\s*"kind"\s*:\s*)"wonder rule"')
_FORMAT: Final = "tenfoot campaign"


class _Heading(BaseModel):
    """What every version of the file begins with."""

    format: Literal["tenfoot campaign"]
    version: int


@frozen
class _File:
    __pydantic_config__ = ConfigDict(strict=True, extra="forbid")

    format: str
    version: Literal[1, 2]
    settings: Settings
    steps: Annotated[tuple[StoredStep, ...], Field(min_length=1, fail_fast=True)]


_FILE = TypeAdapter(_File)


def export(id: str, with_history: bool = True) -> bytes:
    campaign = store.load(id)
    present = Step(Entry(f"Carried over from {campaign.settings.name}"), campaign.state)
    steps = store.history(id) if with_history else [stored_step(present)]
    data = _FILE.dump_json(_File(_FORMAT, 2, campaign.settings, tuple(steps))) + b"\n"
    if len(data) > LARGEST_EXPORT:
        raise TenfootError(
            f"That file would be over {LARGEST_EXPORT // 1024:,} KB, which is the most that can be imported. "
            f"Export the campaign without its log, or copy {store.database_path()}."
        )
    return data


def import_file(id: str, data: bytes, name: str) -> None:
    """Always as a new campaign, so that nothing is overwritten."""
    store.create(id, *read_export(data, name))


def read_export(data: bytes, name: str) -> tuple[Settings, tuple[StoredStep, ...]]:
    refuse_large(data, name, LARGEST_EXPORT)
    file = _read(decode(data, name), name)
    present: set[int] = set()
    for number, step in enumerate(file.steps, 1):
        if problem := _flaw(step, present):
            raise TenfootError(f"{name} is damaged: step {number} {problem}.")
        present = set(step.present)
    return file.settings, file.steps


def _read(text: str, name: str) -> _File:
    try:
        version = _Heading.model_validate_json(text).version
    except ValidationError as error:
        first = error.errors()[0]
        why = f" It is not JSON: {first['ctx']['error']}." if first["type"] == "json_invalid" else ""
        raise TenfootError(f"{name} is not a campaign that Tenfoot exported.{why}") from None
    if version > VERSION:
        raise TenfootError(
            f"{name} comes from a newer Tenfoot: it is in format {version}, and this one reads up to "
            f"format {VERSION}. Upgrade Tenfoot to open it."
        )
    try:
        return _FILE.validate_json(_WONDER_RULE.sub(r'\1"thing rule"', text) if version == 1 else text)
    except ValidationError as error:
        first = error.errors()[0]
        where = "/".join(map(str, first["loc"][:6]))[:200]
        raise TenfootError(f"{name} is damaged at {where}: {first['msg']}.") from None


def _flaw(step: StoredStep, before: set[int]) -> str | None:
    given = {kept.id for kept in step.records}
    if len(given) < len(step.records) or len(set(step.present)) < len(step.present):
        return "has the same record twice"
    if unknown := set(step.present) - before - given:
        return f"lists record {min(unknown)}, which it does not hold"
    if any((kept.id == SCENE) != (kept.of_class == "Scene") for kept in step.records):
        return f"must keep id {SCENE} for the scene, and for nothing else"
    if (SCENE in step.present) != (step.setup.rounds is not None):
        return "has a fight without a scene, or a scene without a fight"
    return None
