"""Finds the creature that a rule means when it musters some by name."""

from contextlib import suppress
from dataclasses import dataclass, field

from tenfoot.casting.roster import Roster
from tenfoot.errors import TenfootError
from tenfoot.program.values import Record


@dataclass(eq=False)
class Kinds:
    roster: Roster
    """One that serves nothing else."""
    _models: dict[str, Record] = field(default_factory=dict)

    def __call__(self, kind: str) -> Record:
        if kind not in self._models:
            self._models[kind] = self._first_known(kind)
        return self._models[kind]

    def _first_known(self, kind: str) -> Record:
        """A book's index has "Beetle, Fire" for a fire beetle, and "Snake, Pit Viper" for a pit viper."""
        family, comma, own = kind.partition(",")
        for spelling in (f"{own} {family}", f"{family} {own}", own) if comma and "(" not in family else ():
            with suppress(TenfootError):
                return self._one(spelling.strip())
        return self._one(kind)

    def _one(self, kind: str) -> Record:
        roster = self.roster
        roster.records, roster.unsettled = [], []
        records = roster.muster(kind, str(roster.program.creature_class))
        if len(records) != 1 or roster.unsettled:
            raise TenfootError(
                f'"{kind[:80]}" is not one kind of creature. Here, name one, and let the rule roll any dice.'
            )
        return records[0]
