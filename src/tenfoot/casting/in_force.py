"""The rulings that an answer rests on, and which of them are worth a reader's eye."""

from collections.abc import Collection, Iterable, Sequence

from tenfoot.document.names import in_words
from tenfoot.notes import Note
from tenfoot.remedies import ListRulings


class Rulings(dict[str, str]):
    """Each value as it would be typed. Programs are given this as a plain dictionary."""

    changed: frozenset[str] = frozenset()
    minor: frozenset[str] = frozenset()
    """Those that are named only on request."""

    @classmethod
    def steady_in(cls, each: Sequence["Rulings"]) -> "Rulings":
        """Those of several answers, less any that differ among them."""
        values: dict[str, set[str]] = {}
        for rulings in each:
            for name, value in rulings.items():
                values.setdefault(name, set()).add(value)
        steady = cls({name: min(seen) for name, seen in values.items() if len(seen) == 1})
        steady.changed = frozenset().union(*(rulings.changed for rulings in each))
        steady.minor = frozenset().union(*(rulings.minor for rulings in each)) - steady.changed
        return steady

    def only(self, names: Collection[str]) -> "Rulings":
        part = Rulings({name: value for name, value in self.items() if name in names})
        part.changed, part.minor = self.changed, self.minor
        return part

    def notes(self, for_players: bool = False) -> list[Note]:
        """One that names the changed rulings first, or none if there are no rulings."""

        def said(names: Iterable[str]) -> list[str]:
            return [
                (f"{in_words(name)} {self[name]}" if for_players else f"{name}={self[name]}")
                + " (changed)" * (name in self.changed)
                for name in sorted(names, key=lambda name: name not in self.changed)
            ]

        every, main = (
            f"Rulings: {', '.join(said(self))}",
            said(name for name in self if name not in self.minor),
        )
        if (others := len(self) - len(main)) < 2:
            return [Note(every)] if self else []
        brief = ", ".join(
            [*main, f"and {others} more as in the book." if main else f"{others}, all as in the book."]
        )
        return [Note(f"Rulings: {brief}", remedy=ListRulings(), more=every)]
