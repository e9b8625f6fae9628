"""Gathers what a handout prints: books under the referee's rulings, tables, stat blocks and odds.

A `str` is always the name of a shelved book or table, and never opened as a path.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tenfoot.bench.answering import Asked, Found, answer
from tenfoot.bench.sweeping import is_sweep, sweep_dice, sweep_odds
from tenfoot.bench.tries import books_in, with_books_found
from tenfoot.bestiary.blocks import Bestiary
from tenfoot.books.contents import Contents, contents_of
from tenfoot.casting.monsters import Monster, Monsters, monsters
from tenfoot.casting.posing import Posed, pose
from tenfoot.casting.question import Question, find_rule
from tenfoot.casting.ranges import ranges_in
from tenfoot.casting.rulings import named_among, names_of_rulings, no_such_ruling_hint, overruled, that_apply
from tenfoot.casting.stacking import checked_stack
from tenfoot.casting.typed import matching
from tenfoot.chances.odds import Odds
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.playtesting import playtest
from tenfoot.chances.solving import Effort, exact_odds, is_a_fight
from tenfoot.dice.sixes import Chart
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.handout.table_files import PrintedTables, Rolled, printed_tables, rolled_for_a_sheet
from tenfoot.language.loading import load_rules
from tenfoot.language.shelf import BookSource, no_such_book_hint, shelved_books
from tenfoot.program.effects import called_from
from tenfoot.program.instructions import Field, RulingValue
from tenfoot.program.walking import expressions_in
from tenfoot.remedies import AskInstead, ReadBook
from tenfoot.seeds import settle_seed
from tenfoot.tables.opening import TableSource

MOST_QUESTIONS = 50
MOST_D6_RESULTS = 2_000
_EXAMPLES_OF_A_BOOK = 2
# The least effort that an example gets, about a tenth of a second. The fewer the books, the more each has.
_BUDGET = 250_000
_RUNS = 10_000
_STEPS = 6_000_000
_BOOKS_AT_LEAST_EFFORT = 16
_MOST_EFFORT = 5


@frozen
class Figure:
    answer: Found
    question: Question | None = None
    """As it is told to players, who have the rulings above it. None for dice."""
    asked: Asked | str = ""
    """With every ruling, so that it can be asked again."""
    address: str = ""
    """In a post, where the reader does that."""


@frozen
class Chapter:
    contents: Contents
    """With only the rules that a player reads."""
    figures: tuple[Figure, ...]


@frozen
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
    questions: Sequence[Asked | str] = (),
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
    if sum(chart.sides for chart in d6_charts) > MOST_D6_RESULTS:
        raise TenfootError(f"A handout charts dice of {MOST_D6_RESULTS:,} sides in all, or fewer.")
    seed, rulings = settle_seed(seed), rulings or {}
    chosen = [(_shelved(book), rule) for book, rule in map(_book_and_rule, dict.fromkeys(books))]
    asked = [question if isinstance(question, str) else _on_the_shelf(question) for question in questions]
    _refuse_unknown(rulings, [Question(*each) for each in chosen], asked)
    warnings: list[str] = []
    printed = printed_tables(tables, warnings)
    contents = [_for_players(book, rule, rulings) for book, rule in chosen]
    for (book, _), each in zip(chosen, contents, strict=True):
        warnings += checked_stack([book], each.values)
    stat_blocks = [_monsters(bestiary, [book for book, _ in chosen], contents) for bestiary in bestiaries]
    warnings += (f"{fault.place}: {fault.problem}" for read in stat_blocks for fault in read.faults)
    figures = tuple(_answer(question, rulings, seed) for question in asked)
    programs = [
        *(each.program for each in contents),
        *(each.question.program() for each in figures if each.question),
    ]
    unprinted = {book.path: None for program in programs for book in program.books if book.path.is_file()}
    for each in contents:
        unprinted.pop(each.book.path, None)
    effort = max(1, min(_MOST_EFFORT, _BOOKS_AT_LEAST_EFFORT // max(1, len(contents))))
    return Handout(
        title=title,
        tables=printed,
        monsters=tuple(monster for read in stat_blocks for monster in read.monsters),
        figures=figures,
        chapters=tuple(
            Chapter(each, tuple(_examples(each, rulings, seed, effort, warnings)) if examples else ())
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


def _on_the_shelf(asked: Asked) -> Asked:
    question = replace(
        asked.question, book=_shelved(asked.question.book), books=tuple(map(_shelved, asked.question.books))
    )
    return replace(
        asked,
        question=question,
        tries=tuple(with_books_found(each, _shelved) for each in asked.tries),
    )


def _refuse_unknown(
    rulings: Mapping[str, str], books: Sequence[Question], asked: Sequence[Asked | str]
) -> None:
    of_rules = [each for each in asked if isinstance(each, Asked)]
    tried = (
        replace(each.question, books=(*each.question.books, *books_in(variant)))
        for each in of_rules
        for variant in each.tries
    )
    known = names_of_rulings(
        each.program() for each in (*books, *tried, *(each.question for each in of_rules))
    )
    for written in rulings:
        if not named_among(written, known):
            hint = no_such_ruling_hint(written, known)
            problem = f'Nothing in this handout has a ruling called "{written[:80]}". {hint}'.strip()
            raise TenfootError(problem, None if hint else ReadBook("", "the rulings of a book"))


def _for_players(book: BookSource, only: str, rulings: Mapping[str, str]) -> Contents:
    contents = contents_of(book, that_apply(load_rules([book]), rulings))
    contents = _cut_to(only, contents) if only else contents
    read = (
        entry
        for entry in contents.entries
        if (entry.prose or entry.tables) and entry.rule.name != contents.program.game.fill_in
    )
    return replace(contents, entries=tuple(read))


def _cut_to(name: str, contents: Contents) -> Contents:
    """A rule, then the book's rules that it uses, with the rulings and fields that they read."""
    rule = find_rule(contents.program, name, contents.book.name)
    if rule.book != contents.book.name:
        raise TenfootError(f"{rule.name} is a rule of {rule.book}.", AskInstead(rule.book, rule.name))
    used = called_from(rule.key, contents.program.rules)
    parts = [part for each in used.values() for part in expressions_in(each.body)]
    rulings = {part.name for part in parts if isinstance(part, RulingValue)}
    fields = {part.field for part in parts if isinstance(part, Field)}
    entries = (entry for entry in contents.entries if entry.rule.key in used)
    return replace(
        contents,
        entries=tuple(sorted(entries, key=lambda entry: entry.rule is not rule)),
        rulings=tuple(ruling for ruling in contents.rulings if ruling.name in rulings),
        fields={of: [f for f in own if (of, f.name) in fields] for of, own in contents.fields.items()},
        examples=tuple(question for question in contents.examples if question.rule == rule.name),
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


def _answer(asked: Asked | str, rulings: Mapping[str, str], seed: int) -> Figure:
    if isinstance(asked, str):
        return Figure(
            sweep_dice([asked], seed) if ranges_in(asked) else [dice_odds(asked, seed)], None, asked
        )
    question, program = asked.question, asked.question.program()
    tried = [load_rules([question.book, *question.books, *books_in(variant)]) for variant in asked.tries]
    given = {name: text for each in (*tried, program) for name, text in that_apply(each, rulings).items()}
    ruled = replace(question, rulings=overruled(program, given, question.rulings))
    asked = replace(asked, question=ruled, seed=seed)
    return Figure(answer(asked), question, asked)


def _examples(
    contents: Contents, rulings: Mapping[str, str], seed: int, effort: int, warnings: list[str]
) -> Iterator[Figure]:
    """The referee's rulings outrank those of a "Try:" line, so that the odds are of the rules as printed."""
    for question in contents.examples[:_EXAMPLES_OF_A_BOOK]:
        program = contents.program
        ruled = replace(question, rulings=overruled(program, question.rulings, that_apply(program, rulings)))
        try:
            found = (
                sweep_odds(ruled, Effort(seed))
                if is_sweep(ruled)
                else [_quick_odds(pose(ruled), seed, effort)]
            )
        except TenfootError as error:
            warnings.append(f'{contents.book.name} gets no odds for "Try: {question.rule}". {error.problem}')
        else:
            used = that_apply(program, ruled.rulings)
            own = {name: used[name] for name in that_apply(program, question.rulings)}
            yield Figure(found, replace(question, rulings=own), Asked(ruled))


def _quick_odds(posed: Posed, seed: int, effort: int) -> Odds:
    # Only a duel of a fight can be solved, and seldom at the least effort. Failing costs more than sampling.
    is_hopeless = is_a_fight(posed) and (len(posed.cast.records) > 2 or effort == 1)
    solved = None if is_hopeless else exact_odds(posed, _BUDGET * effort)
    return solved or playtest(posed, seed, _RUNS * effort, most_steps=_STEPS * effort)
