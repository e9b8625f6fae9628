"""What `handout` and `publish` both take: books, tables, monsters and questions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tenfoot.cli.options import (
    ac_option,
    monsters_option,
    question_from,
    question_options,
    set_option,
    together,
    typed_rulings,
    words_in,
)
from tenfoot.cli.output import warn
from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.language.shelf import SUFFIX, books_at_hand, find_book, shelved_books

if TYPE_CHECKING:
    from tenfoot.bench.answering import Asked

_MOST_WARNINGS = 10

subject_options = together(
    click.argument("subjects", metavar="BOOK|BOOK:RULE|TABLE|d6...", nargs=-1),
    click.option("--title", default="", help="The title on the first page."),
    click.option("--credit", "credits", multiple=True, metavar="TEXT", help="Add a line to the credits."),
    set_option,
    click.option(
        "--odds", multiple=True, metavar="QUESTION", help='Add odds, written as for "tenfoot odds".'
    ),
    click.option("--no-examples", is_flag=True, help="Leave out the odds that each book suggests."),
    monsters_option,
    ac_option,
    click.option(
        "--roll", multiple=True, metavar="TABLE", help="Add one result of a table, such as a character."
    ),
    click.option("--seed", type=int, metavar="N", help="Give the same figures again."),
)


def parts_named(options: dict[str, Any]) -> dict[str, Any]:
    """As `gather_handout` takes them."""
    return {
        "tables": [],
        **_sorted(options["subjects"], options.get("everything", False)),
        "roll": [_table(word) for word in options["roll"]],
        "rulings": typed_rulings(options["rulings"]),
        "questions": [_question(text, options) for text in options["odds"]],
        "title": options["title"],
        "credits": options["credits"],
        "examples": not options["no_examples"],
        "seed": options["seed"],
    }


def warn_of(warnings: Sequence[str]) -> None:
    for warning in warnings[:_MOST_WARNINGS]:
        warn(warning)
    if more := warnings[_MOST_WARNINGS:]:
        warn(f"There are {len(more):,} more.")


def _sorted(subjects: Sequence[str], everything: bool) -> dict[str, Any]:
    """The subjects by kind. A name that is both a book's and a table's gives both."""
    from tenfoot.tables.opening import table_names

    parts: dict[str, Any] = defaultdict(list)
    if everything:
        parts.update(books=_bases_first(), tables=table_names())
    for subject in subjects:
        for kind, part in _meanings(subject.strip()):
            parts[kind].append(part)
    return parts


def _bases_first() -> list[Any]:
    """Each game, followed by its house rules."""
    from tenfoot.language.loading import load_rules

    paths = shelved_books().values()
    return sorted(paths, key=lambda path: [book.name.casefold() for book in load_rules([path]).books])


def _meanings(subject: str) -> Iterator[tuple[str, Any]]:
    from tenfoot.dice.throwing import USUAL_SET, d6_chart
    from tenfoot.tables.opening import table_names

    books, tables, word = books_at_hand(), table_names(), subject.casefold()
    book, _, rule = subject.rpartition(":")
    if is_book := word in books or word.endswith(SUFFIX):
        yield "books", find_book(subject)
    if word in map(str.casefold, tables):
        yield "tables", subject
    elif is_book:
        return
    elif book.casefold() in books or book.casefold().endswith(SUFFIX):
        yield "books", (find_book(book), rule)
    elif re.fullmatch(r"d(\d+|%|\(\d+\))", word):
        yield from (("d6_charts", d6_chart(die)) for die in (USUAL_SET if word == "d6" else [word]))
    elif Path(subject).suffix or Path(subject).is_file():
        yield "tables", Path(subject)
    else:
        hint = suggest(
            book or subject, [*books, *tables], f"The names are {listed(sorted({*books, *tables}))}."
        )
        raise TenfootError(f'There is no book or table called "{(book or subject)[:80]}". {hint}')


def _table(word: str) -> str | Path:
    return Path(word) if Path(word).suffix or Path(word).name != word else word


@click.command(add_help_option=False, context_settings={"ignore_unknown_options": True})
@question_options
@click.option("--try", "tries", multiple=True)
def _odds(**options: Any) -> None:
    """Only reads the words of --odds."""


def _question(text: str, options: dict[str, Any]) -> "Asked | str":
    from dataclasses import replace

    from tenfoot.bench.answering import Asked
    from tenfoot.bench.tries import with_books_found
    from tenfoot.casting.subjects import names_a_rule

    if not names_a_rule(text) and not names_a_rule(next(iter(text.split()), "")):
        return text
    try:
        words = _odds.make_context("odds", words_in(text)).params
    except (ValueError, click.UsageError) as error:
        raise TenfootError(f"Cannot read --odds {text[:80]}: {error}") from None
    if words["seed"] is not None or words["as_json"]:
        raise TenfootError(
            "--odds takes a question, with any --with, --set and --try. Give --seed outside its quotes."
        )
    question = question_from(words)
    question = replace(
        question,
        book=find_book(str(question.book)),
        books=tuple(find_book(str(book)) for book in question.books),
        monsters=(*options["monsters"], *question.monsters),
        ac=question.ac or options["ac"],
    )
    return Asked(
        question,
        tries=tuple(with_books_found(each, lambda book: find_book(str(book))) for each in words["tries"]),
    )
