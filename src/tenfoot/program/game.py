"""The roles that a game gives its rules, fields and outcomes. Python knows a game by these alone."""

from dataclasses import field, fields
from typing import Literal

from tenfoot.frozen import frozen

RoleKind = Literal["rule", "field", "text", "texts", "outcomes", "number", "deeds", "scene fields"]
FATES = ("dead", "lost", "risen")
"""The roles whose chance a playtest gives for each creature."""


def _rule(name: str) -> str:
    return field(default=name, metadata={"kind": "rule"})


def _field(name: str) -> str:
    return field(default=name, metadata={"kind": "field"})


def _outcomes(*names: str) -> tuple[str, ...]:
    return field(default=names, metadata={"kind": "outcomes"})


@frozen
class Owned:
    """A kind of record that a creature can own, and the fields through which rules see who owns which."""

    of_class: str
    names: str = ""
    """The table file on which a new one's name is rolled."""
    badge: str = ""
    """What stands for it at a glance, with fields in curly brackets."""
    listed_in: str = ""
    owed_in: str = ""
    """The creature's fields for those that it has, and for how many new ones it is due."""
    owner_in: str = ""


@frozen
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
    risen: str = _field("")
    """Marks one who has gained a level."""

    yardstick: str = field(default="", metadata={"kind": "text"})
    trials: tuple[str, ...] = field(default=(), metadata={"kind": "texts"})
    """Questions, as a "Try:" line has them, that call on most of the game. The simplest is first."""
    arm: str = _rule("")
    """Given a monster, it names what the yardstick needs to harm it, as that is typed in brackets."""
    can_harm: str = _rule("")
    fill_in: str = _rule("fill_in")
    adjust: str = _rule("")
    """Given a creature, what it was, and the fields that were typed, it changes what follows from them."""

    life: str = field(default="", metadata={"kind": "number"})
    """What damage comes off."""
    hurts: str = _rule("")
    heals: str = _rule("")
    """Each takes a creature and dice."""

    begin_fight: str = _rule("begin_fight")
    fight_is_over: str = _rule("fight_is_over")
    fight_round: str = _rule("fight_round")
    end_fight: str = _rule("end_fight")
    more_friends: str = _rule("")
    more_foes: str = _rule("")
    """Given both sides, these give whoever joins one of them as a round begins."""

    each_round: str = _rule("")
    each_turn: str = _rule("")
    after_fight: str = _rule("")
    gone: str = _rule("")
    """The rules by which conditions run out. Each takes one creature."""

    deeds: tuple[tuple[str, str], ...] = field(default=(), metadata={"kind": "deeds"})
    """The rules that a referee runs most, each with any field that its doer needs. Each book adds some."""
    takes_orders: str = _field("")
    """Marks one whose player chooses what it does."""
    lasting: tuple[str, ...] = field(default=(), metadata={"kind": "scene fields"})
    """The fields of the scene that a campaign keeps from step to step. Each book adds to them."""
    take_stock: str = _rule("")
    """Given a creature and all who are present, it ends whatever rested on someone who is not."""
    at_the_table: str = field(default="", metadata={"kind": "text"})
    """A book that a campaign of this game would want."""

    @property
    def steps(self) -> tuple[str, str, str, str]:
        return self.begin_fight, self.fight_is_over, self.fight_round, self.end_fight

    def score(self, outcome: object) -> float | None:
        """What an outcome is worth to the party, if the game says."""
        worth = ((1.0, self.wins), (0.0, self.losses), (0.5, self.draws))
        return next((score for score, outcomes in worth if outcome in outcomes), None)


ROLES: dict[str, RoleKind] = {role.name: role.metadata["kind"] for role in fields(Game)}
