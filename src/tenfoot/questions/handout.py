"""Gathers what a handout prints: books under the referee's rulings, tables, stat blocks and odds.

A `str` is always the name of a shelved book or table, and never opened as a path.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tenfoot.bestiary.blocks import Bestiary
from tenfoot.dice.sixes import Chart
from tenfoot.errors import TenfootError, suggest
from tenfoot.language.layering import BookSource
from tenfoot.language.shelf import no_such_book_hint, shelved_books
from tenfoot.program.pruning import called_from
from tenfoot.questions.books import Contents, contents_of
from tenfoot.questions.dice import dice_odds
from tenfoot.questions.handout_tables import PrintedTables, Rolled, printed_tables, rolled_for_a_sheet
from tenfoot.questions.monsters import Monster, Monsters, monsters
from tenfoot.questions.odds import Odds
from tenfoot.questions.outcomes import tally_names
from tenfoot.questions.playtesting import playtest
from tenfoot.questions.question import Posed, Question, book_name, find_rule, pose
from tenfoot.questions.solving import exact_odds, rule_odds
from tenfoot.questions.tables import TableSource
from tenfoot.questions.typed import matching
from tenfoot.seeds import settle_seed

MOST_QUESTIONS = 50
_EXAMPLES_OF_A_BOOK = 2
# Each is about a tenth of a second's work, or a little more, since a shelf of books has dozens.
_BUDGET_OF_AN_EXAMPLE = 300_000
_RUNS_OF_AN_EXAMPLE = 10_000
_STEPS_OF_AN_EXAMPLE = 10_000_000


@dataclass(frozen=True)
class Figure:
    odds: Odds
    question: Question | None = None
    """None for dice."""
    posed: Posed | None = None


@dataclass(frozen=True)
class Chapter:
    contents: Contents
    """With only the rules that a player reads."""
    figures: tuple[Figure, ...]


@dataclass(frozen=True)
class Handout:
    title: str = ""
    chapters: tuple[Chapter, ...] = ()
    tables: tuple[PrintedTables, ...] = ()
    monsters: tuple[Monster, ...] = ()
    figures: tuple[Figure, ...] = ()
    d6_charts: tuple[Chart, ...] = ()
    rolled: tuple[Rolled, ...] = ()
    credits: tuple[str, ...] = ()
    beneath: tuple[Contents, ...] = ()
    """The books that it rests on and does not print, which are owed a credit."""
    warnings: tuple[str, ...] = ()
    """For the referee, and not printed."""


def gather_handout(
    books: Sequence[BookSource | tuple[BookSource, str]] = (),
    tables: Sequence[TableSource] = (),
    bestiaries: Sequence[Bestiary] = (),
    rulings: Mapping[str, str] | None = None,
    questions: Sequence[Question | str] = (),
    *,
    title: str = "",
    credits: Sequence[str] = (),
    d6_charts: Sequence[Chart] = (),
    roll: Sequence[TableSource] = (),
    examples: bool = True,
    seed: int | None = None,
) -> Handout:
    """Each book stands on its own base, and takes those of the `rulings` that it has.

    A book paired with a rule's name gives only that rule and those that it uses. A question is about a
    rule, or is dice notation. `roll` names tables to print one result of, such as a character.
    """
    if not (books or tables or bestiaries or questions or d6_charts or roll):
        raise TenfootError("There is nothing to print. Name a book or a table, such as grappling or wonders.")
    if len(questions) > MOST_QUESTIONS:
        raise TenfootError(f"A handout holds the odds of at most {MOST_QUESTIONS} questions.")
    seed, rulings = settle_seed(seed), rulings or {}
    chosen = [(_shelved(book), rule) for book, rule in map(_book_and_rule, dict.fromkeys(books))]
    asked = [question if isinstance(question, str) else _on_the_shelf(question) for question in questions]
    _refuse_unknown(rulings, [Question(*each) for each in chosen], asked)
    warnings: list[str] = []
    printed = printed_tables(tables, warnings)
    contents = [_for_players(book, rule, rulings) for book, rule in chosen]
    stat_blocks = [_monsters(bestiary, [book for book, _ in chosen], contents) for bestiary in bestiaries]
    warnings += (f"{fault.place}: {fault.problem}" for read in stat_blocks for fault in read.faults)
    figures = tuple(_answer(question, rulings, seed) for question in asked)
    programs = [*(each.program for each in contents), *(each.posed.program for each in figures if each.posed)]
    unprinted = {book.path: None for program in programs for book in program.books if book.path.is_file()}
    for each in contents:
        unprinted.pop(each.book.path, None)
    return Handout(
        title=title,
        tables=printed,
        monsters=tuple(monster for read in stat_blocks for monster in read.monsters),
        figures=figures,
        chapters=tuple(
            Chapter(each, tuple(_examples(each, rulings, seed, warnings)) if examples else ())
            for each in contents
        ),
        d6_charts=tuple(d6_charts),
        rolled=tuple(rolled_for_a_sheet(source, seed) for source in roll),
        credits=tuple(credits),
        beneath=tuple(_for_players(path, "", rulings) for path in unprinted),
        warnings=tuple(warnings),
    )


def _book_and_rule(book: BookSource | tuple[BookSource, str]) -> tuple[BookSource, str]:
    # An UnsavedBook is a tuple too.
    return book if type(book) is tuple else (book, "")  # type: ignore[return-value]


def _shelved(book: BookSource) -> BookSource:
    if not isinstance(book, str):
        return book
    shelf = shelved_books()
    if book.casefold() not in shelf:
        raise TenfootError(f'There is no book called "{book[:80]}". {no_such_book_hint(book, shelf)}')
    return shelf[book.casefold()]


def _on_the_shelf(question: Question) -> Question:
    return replace(question, book=_shelved(question.book), books=tuple(map(_shelved, question.books)))


def _refuse_unknown(
    rulings: Mapping[str, str], books: Sequence[Question], asked: Sequence[Question | str]
) -> None:
    known = {
        name for each in (*books, *asked) if not isinstance(each, str) for name in each.program().rulings
    }
    for written in rulings:
        if not matching(written, known):
            hint = suggest(written, known, '"tenfoot rules BOOK" lists the rulings of a book.')
            raise TenfootError(f'Nothing in this handout has a ruling called "{written[:80]}". {hint}')


def _that_apply(rulings: Mapping[str, str], question: Question) -> dict[str, str]:
    known = question.program().rulings
    return {name: text for written, text in rulings.items() if (name := matching(written, known))}


def _for_players(book: BookSource, only: str, rulings: Mapping[str, str]) -> Contents:
    contents = contents_of(book, _that_apply(rulings, Question(book, only)))
    if only:
        program = contents.program
        rule = find_rule(program, only, contents.book.name)
        if rule.book != contents.book.name:
            raise TenfootError(f"{rule.name} is a rule of {rule.book}. Ask for {rule.book}:{rule.name}.")
        used = called_from(rule.key, program.rules)
        entries = sorted(
            (e for e in contents.entries if e.rule.key in used), key=lambda e: e.rule is not rule
        )
        own = tuple(question for question in contents.examples if question.rule == rule.name)
        contents = replace(contents, entries=tuple(entries), examples=own)
    return replace(
        contents, entries=tuple(e for e in contents.entries if e.prose and e.rule.name != "fill_in")
    )


def _monsters(bestiary: Bestiary, books: Sequence[BookSource], contents: Sequence[Contents]) -> Monsters:
    """Read as by the printed book that knows most of their fields, unless another game knows more."""
    fields = {name for block in bestiary.blocks for name in block.fields}
    fits = {
        book: sum(matching(name, each.program.classes[of_class]) is not None for name in fields)
        for book, each in zip(books, contents, strict=True)
        if (of_class := each.program.creature_class)
    }
    candidates = [*sorted(fits, key=lambda book: -fits[book])[:1], None]
    best = max(
        (monsters(bestiary, book) for book in candidates),
        key=lambda read: (len(read.monsters), -sum(len(monster.left_out) for monster in read.monsters)),
    )
    if not best.monsters:
        raise TenfootError("\n\n".join(map(str, best.faults)) or "No stat block was found.")
    return best


def _answer(question: Question | str, rulings: Mapping[str, str], seed: int) -> Figure:
    if isinstance(question, str):
        return Figure(dice_odds(question, seed))
    posed = pose(replace(question, rulings={**_that_apply(rulings, question), **question.rulings}))
    return Figure(rule_odds(posed, seed), question, posed)


def _examples(
    contents: Contents, rulings: Mapping[str, str], seed: int, warnings: list[str]
) -> Iterator[Figure]:
    """The referee's rulings outrank those of a "Try:" line, so that the odds are of the rules as printed."""
    for question in contents.examples[:_EXAMPLES_OF_A_BOOK]:
        try:
            posed = pose(replace(question, rulings={**question.rulings, **_that_apply(rulings, question)}))
            odds = None if _is_a_battle(posed) else exact_odds(posed, _BUDGET_OF_AN_EXAMPLE)
            odds = odds or playtest(posed, seed, _RUNS_OF_AN_EXAMPLE, most_steps=_STEPS_OF_AN_EXAMPLE)
        except TenfootError as error:
            book = Path(book_name(question.book)).stem
            warnings.append(f'The odds of {book}\'s "Try:" line for {question.rule} are left out. {error}')
        else:
            yield Figure(odds, question, posed)


def _is_a_battle(posed: Posed) -> bool:
    """A crowd that fights round by round has too many states, and finding that out takes a second."""
    fights = any(rule.name == "fight" for rule in posed.pruned.rules.values())
    return len(posed.cast.records) > 2 and fights and "rounds" in tally_names(posed.pruned)
