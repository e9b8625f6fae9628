"""A sentence about an answer, which knows what kind it is and what can be done about it."""

from typing import Literal, Self

from tenfoot.remedies import Remedy

Kind = Literal["plain", "left out", "idle field", "idle book", "why sampled", "of changes", "caution"]


class Note(str):
    """Programs are given notes as plain text, so this is one: what is said, and then its remedy."""

    said: str
    kind: Kind
    remedy: Remedy | None
    more: str
    """A longer form, for whoever asks."""

    def __new__(cls, said: str, kind: Kind = "plain", remedy: Remedy | None = None, more: str = "") -> Self:
        note = super().__new__(cls, f"{said} {remedy}" if remedy else said)
        note.said, note.kind, note.remedy, note.more = said, kind, remedy, more
        return note

    @property
    def is_caveat(self) -> bool:
        """What a figure leaves out belongs beside it. The rest is small print."""
        return self.kind in ("left out", "idle field", "idle book", "caution")

    def after(self, opening: str) -> "Note":
        return Note(opening + self.said, self.kind, self.remedy, self.more and opening + self.more)


def as_note(sentence: str) -> Note:
    return sentence if isinstance(sentence, Note) else Note(sentence)
