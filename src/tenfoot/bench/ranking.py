"""Rates monsters by how many of a book's yardstick creature make an even fight."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal

from tenfoot.bench.arena import Arena, Rating
from tenfoot.casting.in_force import Rulings
from tenfoot.casting.monsters import Monster, monsters, stock_monsters
from tenfoot.casting.question import USUAL_BOOK
from tenfoot.casting.rulings import settle_rulings
from tenfoot.casting.stacking import checked_stack
from tenfoot.chances.measures import outcomes_in
from tenfoot.chances.odds import Odds, Outcome, Progress
from tenfoot.errors import Fault, FaultsError
from tenfoot.frozen import frozen
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource
from tenfoot.remedies import ChooseGame
from tenfoot.seeds import settle_seed


@frozen
class Ranking:
    game: str
    yardstick: str
    ratings: tuple[Rating, ...]
    """The strongest first."""
    seed: int
    wins: tuple[Outcome, ...]
    draws: tuple[Outcome, ...]
    """The outcomes that count for the yardsticks, and those that count half."""
    rulings: Rulings
    decisions: tuple[str, ...]
    house_rules: Mapping[str, Fraction]
    """By title."""
    faults: tuple[Fault, ...] = ()
    """The stat blocks that could not be rated."""
    losses: tuple[str, ...] = ()
    """Which rules of one house rule another leaves unused."""


def rank(
    file: Path | None = None,
    book: BookSource | None = None,
    books: Sequence[BookSource] = (),
    rulings: Mapping[str, str] | None = None,
    ac: Literal["ascending", "descending"] | None = None,
    yardstick: str | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """The monsters of a file, or else the book's stock foes. `books` are house rules."""
    book, foes, faults = foes_in(file, book, books, ac)
    program = load_rules([book or USUAL_BOOK, *books])
    name = load_rules([book or USUAL_BOOK]).books[-1].name
    arena = Arena(program, settle_rulings(program, rulings or {}), name, yardstick, settle_seed(seed))
    losses = checked_stack([book or USUAL_BOOK, *books], arena.rulings, arena.rule.name)
    if file is None:
        foes = [foe for foe in foes if foe.block.name != arena.yardstick] or foes
    rated = arena.rate_all(foes, progress)
    ratings, fought = [rating for rating, _ in rated], [odds for _, fights in rated for odds in fights]
    outcomes = [each for each in outcomes_in(fought) if any(each in odds.weights for odds in fought)]
    return Ranking(
        load_rules([book or USUAL_BOOK]).books[-1].short_title,
        arena.yardstick,
        tuple(
            sorted(
                ratings, key=lambda rating: (bool(rating.unrated), -rating.worth, -rating.high, rating.low)
            )
        ),
        arena.seed,
        wins=tuple(outcome for outcome in outcomes if arena.score(outcome) == 1),
        draws=tuple(outcome for outcome in outcomes if arena.score(outcome) == 0.5),
        rulings=Rulings.steady_in([odds.rulings for odds in fought]),
        decisions=tuple(dict.fromkeys(decision for odds in fought for decision in odds.decisions)),
        house_rules=shares_in_play(fought),
        faults=faults,
        losses=tuple(losses),
    )


def shares_in_play(fought: Sequence[Odds]) -> dict[str, Fraction]:
    """For each house rule's title, of all these runs together."""
    runs = sum(odds.total for odds in fought)
    return {
        title: sum((odds.house_rules[house] * odds.total for odds in fought), Fraction(0)) / runs
        for house, title in (fought[0].house_titles.items() if fought else ())
    }


def foes_in(
    file: Path | None,
    book: BookSource | None,
    books: Sequence[BookSource],
    ac: Literal["ascending", "descending"] | None,
) -> tuple[BookSource | None, list[Monster], tuple[Fault, ...]]:
    """The game, its monsters, and the blocks that were passed over. A file may choose its own game."""
    if file is None:
        return book, list(stock_monsters(book, books, only_foes=True).monsters), ()
    from tenfoot.bestiary.reading import read_bestiary_file

    found = monsters(read_bestiary_file(file, ac), book, books)
    if not found.monsters:
        raise FaultsError(*found.faults)
    [(game, _)] = Counter(monster.book for monster in found.monsters).most_common(1)
    strays = (
        Fault(each.block.place, f"{each.block.name} is not written for {game}.", ChooseGame(each.book))
        for each in found.monsters
        if each.book != game
    )
    foes = [monster for monster in found.monsters if monster.book == game]
    return game if found.chosen_books else book, foes, (*found.faults, *strays)
