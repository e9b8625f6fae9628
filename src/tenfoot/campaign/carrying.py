"""A campaign that is played in two places, such as a desk and a phone. Carrying it over loses no step."""

import hashlib
from dataclasses import replace
from typing import Literal, NamedTuple

from pydantic import TypeAdapter, ValidationError

from tenfoot.campaign import exchange, store
from tenfoot.campaign.state import LONGEST_NAME, Settings, StoredStep, Waiting
from tenfoot.errors import TenfootError

Arrival = Literal["new", "the same", "brought up to date", "further on here", "kept beside yours"]

_WAITING: TypeAdapter[Waiting | None] = TypeAdapter(Waiting | None)
_BESIDE = " (carried in)"


class Carried(NamedTuple):
    id: str
    settings: Settings
    steps: list[StoredStep]
    waiting: Waiting | None


def packed(id: str) -> tuple[bytes, bytes]:
    """Its export, and any step that is waiting."""
    return exchange.export(id), _WAITING.dump_json(store.load(id).waiting)


def read(id: str, exported: bytes, waiting: bytes, name: str) -> Carried:
    settings, steps = exchange.read_export(exported, name)
    try:
        return Carried(id, settings, list(steps), _WAITING.validate_json(waiting))
    except ValidationError:
        raise TenfootError(f"The waiting step of {name} is damaged.") from None


def take_in(carried: Carried) -> Arrival:
    id, settings, steps, waiting = carried
    try:
        here, own = store.load(id), store.history(id)
    except store.NoSuchCampaignError:
        store.create(id, settings, steps, waiting)
        return "new"
    if own == steps and waiting in (None, here.waiting):
        return "the same"
    if own[: len(steps)] == steps and own != steps:
        return "further on here"
    # Steps that were undone here can still be redone, which going on from here would put an end to.
    if steps[: len(own)] == own and not here.undone and not (own == steps and here.waiting):
        store.extend(here, settings, steps[len(own) :], waiting)
        return "brought up to date"
    # The same file again finds the same copy.
    beside = hashlib.sha256(f"beside {id}".encode()).hexdigest()[:12]
    name = settings.name.removesuffix(_BESIDE)[: LONGEST_NAME - len(_BESIDE)] + _BESIDE
    take_in(Carried(beside, replace(settings, name=name), steps, waiting))
    return "kept beside yours"
