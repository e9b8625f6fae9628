"""`tenfoot handout`: books, tables, monsters and odds as a booklet or a one-page sheet."""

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
    typed_rulings,
    words_in,
    working,
)
from tenfoot.cli.output import warn
from tenfoot.document.escaping import one_line
from tenfoot.document.formats import FORMATS, rendered
from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.files import write_whole
from tenfoot.language.shelf import SUFFIX, books_at_hand, find_book, shelved_books

if TYPE_CHECKING:
    from tenfoot.bench.answering import Asked

_FORMAT_OF_SUFFIX = {
    ".pdf": "pdf",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
}
_MOST_WARNINGS = 10


@click.command()
@click.argument("subjects", metavar="BOOK|BOOK:RULE|TABLE|d6...", nargs=-1)
@click.option(
    "--output", "-o", type=Path, metavar="FILE", help="A .pdf, .html or .md file. Without it, print Markdown."
)
@click.option("--format", type=click.Choice(FORMATS, case_sensitive=False), help="For pasting into a post.")
@click.option("--sheet", is_flag=True, help="Fit it on one page, with no contents.")
@click.option(
    "--paper",
    type=click.Choice(["letter", "a4", "a5"], case_sensitive=False),
    default="letter",
    show_default=True,
    help="The size of a PDF's pages.",
)
@click.option("--title", default="", help="The title on the first page.")
@click.option("--credit", "credits", multiple=True, metavar="TEXT", help="Add a line to the credits.")
@set_option
@click.option("--odds", multiple=True, metavar="QUESTION", help='Add odds, written as for "tenfoot odds".')
@click.option("--no-examples", is_flag=True, help="Leave out the odds that each book suggests.")
@monsters_option
@ac_option
@click.option(
    "--roll", multiple=True, metavar="TABLE", help="Add one result of a table, such as a character."
)
@click.option("--all", "everything", is_flag=True, help="Print every book and table that has a name.")
@click.option("--seed", type=int, metavar="N", help="Make the same handout again.")
def command(subjects: tuple[str, ...], output: Path | None, **options: Any) -> None:
    """Print house rules, tables and odds for your players, as a PDF or for a blog.

    \b
    tenfoot handout grappling shields wonders -o house-rules.pdf
    tenfoot handout grappling --odds "grappling:grapple '4 orcs' ogre" -o post.html
    tenfoot handout grappling:grapple --sheet -o grapple.pdf
    tenfoot handout d6 --sheet -o dice.pdf
    tenfoot handout --roll rockets --sheet -o character.pdf
    """
    from tenfoot.bestiary.reading import read_bestiary_file
    from tenfoot.handout.booklet import booklet
    from tenfoot.handout.gathering import gather_handout

    named = _FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else None
    format: Any = options["format"] or (named if output else "markdown")
    if format is None:
        raise TenfootError(f"A handout's name ends in .pdf, .html or .md, and {output} does not.")
    if named not in (None, format):
        raise TenfootError(f"--format {format} does not fit the name {output}.")
    parts = _sorted(subjects, options["everything"])
    parts["roll"] = [_table(word) for word in options["roll"]]
    read = [
        each for each in (*parts["tables"], *parts["roll"], *options["monsters"]) if isinstance(each, Path)
    ]
    if output and output.resolve() in (path.resolve() for path in read):
        raise TenfootError(f"{output} is one of the files to print. Choose another name for the handout.")
    with working("Making the handout"):
        handout = gather_handout(
            **parts,
            bestiaries=[read_bestiary_file(path, options["ac"]) for path in options["monsters"]],
            rulings=typed_rulings(options["rulings"]),
            questions=[_question(text, options) for text in options["odds"]],
            title=options["title"],
            credits=options["credits"],
            examples=not options["no_examples"],
            seed=options["seed"],
        )
        warnings, document = list(handout.warnings), booklet(handout, options["sheet"])
        if format == "pdf":
            from tenfoot.document.typesetting import typeset

            made = typeset(document, options["paper"], lambda said: warnings.insert(0, said))
        else:
            made = f"{rendered(document, format)}\n".encode()
    if warnings[_MOST_WARNINGS:]:
        warnings[_MOST_WARNINGS:] = [f"There are {len(warnings) - _MOST_WARNINGS:,} more."]
    for warning in warnings:
        warn(warning)
    if output:
        write_whole(output, made)
        click.echo(f"Wrote {one_line(str(output))}.", err=True)
    else:
        click.echo(made.decode(), nl=False)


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
    from tenfoot.language.layering import load_rules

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
