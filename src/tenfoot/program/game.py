"""The roles that a game gives its rules, fields and outcomes. Python knows a game by these alone."""

from dataclasses import dataclass, field, fields
from typing import Literal

RoleKind = Literal["rule", "field", "text", "texts"]


def _rule(name: str) -> str:
    return field(default=name, metadata={"kind": "rule"})


def _field(name: str) -> str:
    return field(default=name, metadata={"kind": "field"})


def _outcomes(*names: str) -> tuple[str, ...]:
    return field(default=names, metadata={"kind": "texts"})


@dataclass(frozen=True)
class Game:
    """A book that declares no roles has these. A name that its books lack leaves the role empty."""

    fight: str = _rule("fight")
    wins: tuple[str, ...] = _outcomes("party wins", "monsters flee")
    losses: tuple[str, ...] = _outcomes("party falls", "party flees", "monsters win")
    draws: tuple[str, ...] = _outcomes()
    length: str = field(default="rounds", metadata={"kind": "text"})
    """The tally that says how long a fight lasted."""
    dead: str = _field("dead")
    lost: str = _field("")
    """Marks one who lives, and yet does not come back from a fight."""

    yardstick: str = field(default="", metadata={"kind": "text"})
    arm: str = _rule("")
    """Given a monster, it names what the yardstick needs to harm it, as that is typed in brackets."""
    can_harm: str = _rule("")
    fill_in: str = _rule("fill_in")
    adjust: str = _rule("")
    """Given a creature, what it was, and the fields that were typed, it changes what follows from them."""

    begin_fight: str = _rule("begin_fight")
    fight_is_over: str = _rule("fight_is_over")
    fight_round: str = _rule("fight_round")
    end_fight: str = _rule("end_fight")

    each_round: str = _rule("")
    each_turn: str = _rule("")
    after_fight: str = _rule("")
    gone: str = _rule("")
    """The rules by which conditions run out. Each takes one creature."""

    @property
    def steps(self) -> tuple[str, str, str, str]:
        return self.begin_fight, self.fight_is_over, self.fight_round, self.end_fight

    def score(self, outcome: object) -> float | None:
        """What an outcome is worth to the party, if the game says."""
        worth = ((1.0, self.wins), (0.0, self.losses), (0.5, self.draws))
        return next((score for score, outcomes in worth if outcome in outcomes), None)


ROLES: dict[str, RoleKind] = {role.name: role.metadata["kind"] for role in fields(Game)}
