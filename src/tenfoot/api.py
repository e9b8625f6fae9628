"""Tenfoot from Python. Each function loads what it needs when it is called, so importing this is quick."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack, cast

from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen

if TYPE_CHECKING:
    from tenfoot.bench.answering import How
    from tenfoot.bench.comparing import Comparison
    from tenfoot.bench.ranking import Ranking
    from tenfoot.bench.sweeping import Sweep
    from tenfoot.bench.tuning import Tuning
    from tenfoot.casting.question import Question
    from tenfoot.chances.odds import Lasted, Odds, Outcome
    from tenfoot.chances.playtesting import Playtest
    from tenfoot.dice.rolling import Rolled
    from tenfoot.tables.consulting import TableRolls

Argument = str | int | bool


class Settings(TypedDict, total=False):
    """What `--with`, `--set`, `--monsters` and `--ac` give on the command line."""

    books: Sequence[str | Path]
    rulings: Mapping[str, Argument]
    monsters: Sequence[str | Path] | str | Path
    ac: Literal["ascending", "descending"]


@frozen
class Played:
    outcome: Outcome
    seed: int | None
    log: list[str]
    after: Lasted | None = None
    """How long it had lasted, if its outcome is "still going"."""


def roll(dice: str, /, *, seed: int | None = None) -> Rolled:
    """Roll dice: `roll("4d6kh3").total`."""
    from tenfoot.dice.throwing import roll_dice

    return roll_dice(dice, seed=seed)[0]


def odds(
    question: str, /, *arguments: Argument, seed: int | None = None, **settings: Unpack[Settings]
) -> Odds:
    """The odds of dice, or of "BOOK:RULE" with its arguments."""
    from tenfoot.casting.subjects import names_a_rule

    if not names_a_rule(question):
        from tenfoot.chances.of_dice import dice_odds

        _refuse_ranges(question)
        _refuse_for_dice(*arguments, *filter(None, settings.values()))
        return dice_odds(question, seed)
    (found,) = _answer(question, arguments, settings, "odds", seed=seed)
    return cast("Odds", found)


def play(
    question: str, /, *arguments: Argument, seed: int | None = None, **settings: Unpack[Settings]
) -> Played:
    """Play a rule once."""
    from tenfoot.stories.present_play import log_of

    played = _answer(question, arguments, settings, "play", seed=seed)
    return Played(played.outcome, played.seed, log_of(played), played.after)


def playtest(
    question: str,
    /,
    *arguments: Argument,
    runs: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    threads: int | None = None,
    **settings: Unpack[Settings],
) -> Playtest:
    """Run a rule many times. `precision=0.001` runs until each chance is known to 0.1 points."""
    effort = {"runs": runs, "precision": precision, "seed": seed, "threads": threads}
    return cast("Playtest", _answer(question, arguments, settings, "playtest", **effort))


def compare(
    question: str,
    /,
    *arguments: Argument,
    tries: Sequence[str | Path],
    order_by: str = "",
    runs: int | None = None,
    seed: int | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """The question as it stands, and then with each of `tries`: a book, "RULING=VALUE", or "A+B"."""
    effort = {"tries": _several(tries), "order_by": order_by, "runs": runs, "seed": seed}
    return cast("Comparison", _answer(question, arguments, settings, "compare", **effort))


def sweep(
    question: str,
    /,
    *arguments: Argument,
    tries: Sequence[str | Path] = (),
    runs: int | None = None,
    seed: int | None = None,
    **settings: Unpack[Settings],
) -> Sweep:
    """The odds at each point of one or two ranges, "a..b".

    With `tries`, each point is a comparison. With `runs` alone, each is a playtest.
    """
    from tenfoot.bench import sweeping
    from tenfoot.casting.subjects import names_a_rule

    if not names_a_rule(question):
        _refuse_for_dice(*arguments, *filter(None, (*settings.values(), tries, runs)))
        return sweeping.sweep_dice([question], seed)
    from tenfoot.bench.answering import Asked, swept

    asked = _question(question, arguments, settings)
    return swept(Asked(asked, "odds" if runs is None else "playtest", _several(tries), seed=seed, runs=runs))


def tune(
    question: str,
    /,
    *arguments: Argument,
    want: str = "",
    match: Odds | None = None,
    runs: int | None = None,
    seed: int | None = None,
    **settings: Unpack[Settings],
) -> Tuning:
    """Search the ranges for what you `want`, as in "party falls=10%", or to `match` another answer.

    The points come nearest first.
    """
    from tenfoot.bench import tuning
    from tenfoot.casting.subjects import names_a_rule
    from tenfoot.chances.solving import Effort

    if not names_a_rule(question):
        _refuse_for_dice(*arguments, *filter(None, settings.values()))
        return tuning.tune(question, want, match, Effort(seed))
    return tuning.tune(_question(question, arguments, settings), want, match, Effort(seed, runs=runs))


def rank(
    file: str | Path | None = None,
    *,
    book: str | Path | None = None,
    books: Sequence[str | Path] = (),
    rulings: Mapping[str, Argument] | None = None,
    ac: Literal["ascending", "descending"] | None = None,
    yardstick: str | None = None,
    seed: int | None = None,
) -> Ranking:
    """Rate a file's monsters, or a book's stock foes, by how many yardsticks make an even fight."""
    from tenfoot.bench import ranking
    from tenfoot.program.values import spell

    typed = {name: spell(value) for name, value in (rulings or {}).items()}
    return ranking.rank(Path(file) if file else None, book, _several(books), typed, ac, yardstick, seed)


def table(
    source: str | Path,
    /,
    *,
    pick: str | None = None,
    column: str | None = None,
    separately: bool = False,
    times: int = 1,
    unique: bool = False,
    modifier: int = 0,
    seed: int | None = None,
    dice: str | Sequence[int] | None = None,
) -> TableRolls:
    """Roll on a random table, by its name or its file.

    `pick` names one table of several, `separately` makes a roll for each column, and `dice` gives the
    totals of your own rolls.
    """
    from tenfoot.tables import consulting

    return consulting.table(
        source,
        pick=pick,
        column=column,
        separately=separately,
        times=times,
        unique=unique,
        modifier=modifier,
        seed=seed,
        dice=dice,
    )


def _several(names: Sequence[str | Path] | str | Path) -> tuple[str | Path, ...]:
    return (names,) if isinstance(names, str | Path) else tuple(names)


def _refuse_for_dice(*given: object) -> None:
    if given:
        raise TenfootError("Dice take no arguments, books or rulings. Ask about one expression at a time.")


def _refuse_ranges(*values: Argument) -> None:
    from tenfoot.casting.ranges import ranges_in

    for text in map(str, values):
        if ranges_in(text):
            raise TenfootError(f'"{text[:80]}" holds a range, so it has many answers: use tenfoot.sweep.')


def _answer(subject: str, arguments: Sequence[Argument], settings: Settings, how: How, **effort: Any) -> Any:
    from tenfoot.bench.answering import Asked, answer

    _refuse_ranges(*arguments, *settings.get("rulings", {}).values())
    return answer(Asked(_question(subject, arguments, settings), how, **effort))


def _question(subject: str, arguments: Sequence[Argument], settings: Settings) -> Question:
    from tenfoot.casting.question import Question, split_rule
    from tenfoot.program.values import spell

    if unknown := settings.keys() - Settings.__annotations__.keys():
        raise TypeError(
            f'unexpected keyword argument "{min(unknown)}"; name a rule\'s argument as "name=value"'
        )
    return Question(
        *split_rule(subject),
        arguments=tuple(map(spell, arguments)),
        books=_several(settings.get("books", ())),
        rulings={name: spell(value) for name, value in settings.get("rulings", {}).items()},
        monsters=tuple(map(Path, _several(settings.get("monsters", ())))),
        ac=settings.get("ac"),
    )
