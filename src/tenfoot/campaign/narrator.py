"""What a step needs from whoever puts it into words. `report.campaign` supplies it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from tenfoot.campaign.state import Line, State
from tenfoot.campaign.values import as_records
from tenfoot.engines.events import Event, Words
from tenfoot.program.values import Value
from tenfoot.questions.playing import Change


class Narrator(NamedTuple):
    story: Callable[[Sequence[Event]], tuple[Line, ...]]
    words: Callable[[Words], str]
    value: Callable[[Value], str]
    changes: Callable[[Sequence[Change]], Sequence[str]]

    def difference(self, before: State, after: State) -> tuple[str, ...]:
        """How the public fields of the records in both states differ."""
        old, new = as_records(before), as_records(after)
        changes = [
            Change(new[id], name, old[id].fields[name], new[id].fields[name])
            for id, kept in after.records.items()
            if id in old
            for name, stored in kept.fields.items()
            if not name.startswith("_") and before.records[id].fields.get(name, stored) != stored
        ]
        return tuple(self.changes(changes))
