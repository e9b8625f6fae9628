"""How the pieces of a result are put together, whether it was rolled or is being counted."""

from collections.abc import Iterable, Sequence

from tenfoot.tables.linking import Entry, Lookup, Piece, Reference
from tenfoot.tables.records import across
from tenfoot.tables.templates import FILTERS, GLUE, glue

Fields = tuple[tuple[str, str], ...]

NOTHING = "Nothing"


def passed_through(lookup: Lookup, entry: Entry, pieces: Sequence[Piece]) -> Lookup | None:
    """The table that a cell is no more than a roll on, where that result may keep its columns."""
    match pieces:
        case [Reference(inner, (), 1)] if lookup.target.table.is_template or len(entry.fields) == 1:
            return inner
    return None


def under(label: str, found: Fields) -> Fields:
    return found if any(heading for heading, _ in found) else ((label, across(found)),)


def followed_by(text: str, piece: Piece, word: str) -> str:
    return glue(text, word) if isinstance(piece, Reference) and GLUE in piece.filters else text + word


def filtered(reference: Reference, results: Sequence[str]) -> str:
    for name in reference.filters:
        results = results if name == GLUE else [FILTERS[name](result) for result in results]
    return ("; " if any("," in result for result in results) else ", ").join(results)


def finished(lookup: Lookup, fields: Iterable[tuple[str, str]]) -> Fields:
    filled = tuple((label, text) for label, text in fields if text)
    if lookup.target.table.checks_each:
        return (("", "; ".join(across([field]).removesuffix(".") for field in filled) or NOTHING),)
    return filled
