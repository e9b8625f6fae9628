"""Remedies as the page words them. Each names only controls that its page has, and may be a button."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from tenfoot import remedies
from tenfoot.document.names import in_words
from tenfoot.errors import listed
from tenfoot.language.shelf import SUFFIX, shelved_books
from tenfoot.web.addresses import changed, fields_in
from tenfoot.web.asking import ARGUMENT, MOST_RUNS
from tenfoot.web.kept import MONSTERS
from tenfoot.web.pages import address


class Offer(NamedTuple):
    words: str = ""
    button: str = ""
    link: str = ""


def offer(remedy: remedies.Remedy | str | None, here: str = "") -> Offer:
    """`here` is the address that asked, where it is known."""
    path, fields = urlsplit(here).path, fields_in(here)
    is_bench, is_rank, is_editor = (
        path.startswith("/rules/") and bool(fields),
        path == "/monsters/rank",
        path == "/write",
    )
    has_books = is_bench or is_rank or path == "/print"
    match remedy:
        case str():
            return Offer(remedy)
        case remedies.AddBook(book) if book and has_books:
            return Offer("", f"Add {book}", f"{path}?{urlencode([*fields, ('with', book)])}")
        case remedies.AddBook() if has_books:
            return Offer("If so, tick its book.")
        case remedies.LayInOrder(order) if is_bench or is_rank:
            return Offer("", "Lay them the other way round", _in_order(here, order))
        case remedies.LayInOrder():
            return Offer("Lay them the other way round.")
        case remedies.LayNotTry():
            return Offer("Its book must be ticked, and not compared.")
        case remedies.ReadBook(book, what) if book.casefold() in shelved_books():
            return Offer(f"Its own page lists {what}.", f"Read {book}", address("/rules", book))
        case remedies.AskInstead(book, _):
            return Offer(f"Tick {book} in its place.")
        case remedies.FillIn(parameters):
            return Offer(f"Fill in {listed(map(in_words, parameters))}.")
        case remedies.Retype(typed, instead, parameter):
            holders = ((name, text) for name, text in fields if name.startswith(ARGUMENT) and typed in text)
            retyped = {
                name: text.replace(typed, instead)
                for name, text in holders
                if parameter in ("", name.removeprefix(ARGUMENT))
            }
            return Offer("", f"Try {instead}", changed(here, **retyped)) if retyped else Offer(str(remedy))
        case remedies.SetRuling() if has_books:
            return Offer("Change it among the rulings.")
        case remedies.AddMonsters():
            can_tick = MONSTERS.files() and (is_bench or is_editor or path == "/print")
            return Offer(
                "Or tick its file under Your monsters." if can_tick else "",
                "Bring a stat block",
                "/monsters/new",
            )
        case remedies.SayWhichArmour(directions) if path == "/monsters/new":
            return Offer(
                ("Say" if directions[1:] else "If not, say") + " which way the armour classes run, above."
            )
        case remedies.SayWhichArmour(directions):
            return Offer(
                ("In its stat block," if directions[1:] else "If not,") + " write both, as in AC 7 [12]."
            )
        case remedies.ChooseGame(book) if book and is_rank:
            return Offer("", f"Rank in {book}", changed(here, book=book))
        case remedies.GiveYardstick() if is_rank:
            return Offer("Or fill in the yardstick.")
        case remedies.MoreRuns(runs) if is_bench and runs <= MOST_RUNS:
            return Offer("", f"Try {runs:,} runs", changed(here, runs=str(runs)))
        case remedies.MoreRuns() if is_editor:
            return Offer("For a surer answer, ask for more under Runs and seed.")
    return Offer()


def _in_order(link: str, order: Sequence[str]) -> str:
    """If the upper book was being compared, the one that is now on top is."""
    game, *books = names = [
        PurePath(book).stem if book.casefold().endswith(SUFFIX) else book for book in order
    ]
    path, fields, laid = urlsplit(link).path, fields_in(link), [name.casefold() for name in names]
    moved = [(name, text) for name, text in fields if name in ("with", "try") and text.casefold() in laid]
    fields = [
        *(("with", book) for book in books),
        *([("try", books[-1])] if any(name == "try" for name, _ in moved) else []),
        *(field for field in fields if field not in moved and field[0] != "book"),
    ]
    if path.startswith("/rules/"):
        return f"{address('/rules', game)}/{path.rpartition('/')[2]}?{urlencode(fields)}"
    return f"{path}?{urlencode([('book', game), *fields])}"
