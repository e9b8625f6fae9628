"""The fields of the scene that a campaign keeps from step to step, such as the turn and the light."""

from collections.abc import Mapping
from dataclasses import replace

from tenfoot.campaign.game import Game
from tenfoot.campaign.state import Setup
from tenfoot.campaign.values import as_stored, as_value, suits
from tenfoot.document.names import in_words
from tenfoot.program.values import Value, spell


def lasting_in(setup: Setup, game: Game) -> dict[str, Value]:
    fields = [game.program.classes["Scene"][name] for name in game.program.game.lasting]
    kept = {name: as_value(stored, {}) for name, stored in setup.lasting.items()}
    return {
        f.name: kept[f.name] if f.name in kept and suits(kept[f.name], f.type) else f.default for f in fields
    }


def with_lasting(setup: Setup, game: Game, now: Mapping[str, Value]) -> Setup:
    """Those that today's books lack are kept, for when their book is back."""
    before = lasting_in(setup, game)
    changed = {name: as_stored(now[name], {}) for name in before if now[name] != before[name]}
    return replace(setup, lasting={**setup.lasting, **changed})


def lasting_changes(before: Mapping[str, Value], now: Mapping[str, Value]) -> tuple[str, ...]:
    changes = [
        f"{in_words(name)} {spell(was)} → {spell(now[name])}"
        for name, was in before.items()
        if now[name] != was
    ]
    return (", ".join(changes),) if changes else ()
