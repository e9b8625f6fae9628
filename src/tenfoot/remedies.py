"""What a user can do about a refusal or a note, as data.

Each reads as the command line and Python word it. The page has wordings and buttons of its own.
"""

from tenfoot.frozen import frozen


@frozen
class Remedy:
    """One with nothing to say but its kind needs no fields of its own."""


@frozen
class AddBook(Remedy):
    book: str = ""

    def __str__(self) -> str:
        return f"Add --with {self.book}." if self.book else "Name its book with --with."


@frozen
class LayInOrder(Remedy):
    """The same books as they would all count, from the base game up, and as they were typed."""

    order: tuple[str, ...]
    last_is_tried: bool = False

    def __str__(self) -> str:
        game, *between, last = (f'"{book}"' if " " in book else book for book in self.order)
        options = [
            *(f"--with {book}" for book in between),
            f"--{'try' if self.last_is_tried else 'with'} {last}",
        ]
        return f"Lay them the other way round, on {game}: {' '.join(options)}"


class LayNotTry(Remedy):
    def __str__(self) -> str:
        return "Its book must be added with --with."


@frozen
class ReadBook(Remedy):
    book: str
    lists: str = "them"

    def __str__(self) -> str:
        return f'"tenfoot rules {self.book or "BOOK"}" lists {self.lists}.'


@frozen
class AskInstead(Remedy):
    book: str
    rule: str

    def __str__(self) -> str:
        return f"Ask for {self.book}:{self.rule}."


@frozen
class FillIn(Remedy):
    parameters: tuple[str, ...]
    usage: str

    def __str__(self) -> str:
        return self.usage


@frozen
class Retype(Remedy):
    """Other words in an argument. With no `parameter`, it is whichever holds them."""

    typed: str
    instead: str
    parameter: str = ""

    def __str__(self) -> str:
        return f'Try "{self.instead}".'


@frozen
class SetRuling(Remedy):
    name: str
    value: str = "..."

    def __str__(self) -> str:
        return f"To change that ruling, write --set {self.name}={self.value}"


class ListRulings(Remedy):
    def __str__(self) -> str:
        return "--all-rulings lists them."


class ShowEveryDie(Remedy):
    def __str__(self) -> str:
        return "--every-die tells all of it."


class AddMonsters(Remedy):
    def __str__(self) -> str:
        return 'Or add --monsters FILE. "tenfoot monsters" lists the stock ones.'


@frozen
class SayWhichArmour(Remedy):
    directions: tuple[str, ...] = ("ascending", "descending")

    def __str__(self) -> str:
        options = " or ".join(f"--ac {each}" for each in self.directions)
        return (
            f"Say which with {options}, or write both, as in AC 7 [12]."
            if self.directions[1:]
            else f"If not, use {options}."
        )


@frozen
class ChooseGame(Remedy):
    book: str = ""

    def __str__(self) -> str:
        return f"Try --book {self.book}." if self.book else "Name another book with --book."


class GiveYardstick(Remedy):
    def __str__(self) -> str:
        return "Or give one with --yardstick."


@frozen
class MoreRuns(Remedy):
    runs: int

    def __str__(self) -> str:
        return f"More runs would narrow that: try --runs {self.runs}."


class FewerThreads(Remedy):
    def __str__(self) -> str:
        return "Try --threads 1."
