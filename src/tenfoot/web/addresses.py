"""Addresses that ask a page's question again, with one thing changed."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from tenfoot.questions.stacking import CancelledBookError
from tenfoot.web.pages import DRAWN_SEED, address


def fields_in(link: str) -> list[tuple[str, str]]:
    return parse_qsl(urlsplit(link).query, keep_blank_values=True)


def with_drawn_seed(link: str, seed: int) -> str:
    others = [(name, text) for name, text in fields_in(link) if name != DRAWN_SEED]
    return f"{urlsplit(link).path}?{urlencode([*others, (DRAWN_SEED, seed)])}"


def in_the_other_order(link: str, error: Exception) -> str | None:
    """Where one book cancelled another. If the upper one was being compared, the one now on top is."""
    if not isinstance(error, CancelledBookError):
        return None
    game, *books = error.names
    path, fields, laid = urlsplit(link).path, fields_in(link), [name.casefold() for name in error.names]
    moved = [(name, text) for name, text in fields if name in ("with", "try") and text.casefold() in laid]
    fields = [
        *(("with", book) for book in books),
        *([("try", books[-1])] if any(name == "try" for name, _ in moved) else []),
        *(field for field in fields if field not in moved and field[0] != "book"),
    ]
    if path.startswith("/rules/"):
        return f"{address('/rules', game)}/{path.rpartition('/')[2]}?{urlencode(fields)}"
    return f"{path}?{urlencode([('book', game), *fields])}" if path == "/monsters/rank" else None
