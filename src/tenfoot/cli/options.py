"""The options that several commands share, and the question that they spell."""

import re
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from tenfoot.document.formats import FORMATS
from tenfoot.errors import TenfootError

if TYPE_CHECKING:
    from tenfoot.casting.question import Question

_Command = TypeVar("_Command", bound=Callable[..., Any])


class QuestionCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A leading space keeps Click from reading -1, -2..2 or -1d4 as an option.
        return super().parse_args(
            ctx, [f" {word}" if re.match(r"-[\d(]|-d\d", word) else word for word in args]
        )


def together(*decorators: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


with_option = click.option("--with", "books", multiple=True, metavar="BOOK", help="Lay a house rule on top.")
set_option = click.option("--set", "rulings", multiple=True, metavar="RULING=VALUE", help="Change a ruling.")
book_option = click.option(
    "--book", metavar="BOOK", help="The game: bx, unless the stat blocks fit another better."
)
monsters_option = click.option(
    "--monsters", multiple=True, type=Path, metavar="FILE", help="Add your own stat blocks."
)
ac_option = click.option(
    "--ac",
    type=click.Choice(["ascending", "descending"], case_sensitive=False),
    help="Which way a lone armour class runs in your stat blocks.",
)
seed_option = click.option("--seed", type=int, metavar="N", help="Repeat an earlier result.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
plot_option = click.option("--plot", type=Path, metavar="FILE", help="Write a chart, as .svg, .png or .pdf.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print the figures as CSV.")
try_option = click.option(
    "--try",
    "tries",
    multiple=True,
    metavar="BOOK|RULING=VALUE",
    help='A variant. Join several changes with "+".',
)
fractions_option = click.option("--fractions", is_flag=True, help="Show exact fractions too.")
format_option = click.option(
    "--format",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="text",
    help="For pasting into a post.",
)

all_rulings_option = click.option(
    "--all-rulings", is_flag=True, help="Name every ruling that the answer rests on."
)
every_die_option = click.option("--every-die", is_flag=True, help="Tell in full what a rule tells in brief.")

setting_options = together(with_option, set_option, monsters_option, ac_option, seed_option, json_option)
showing_options = together(format_option, all_rulings_option)
question_options = together(
    click.argument("words", metavar="BOOK:RULE [ARGUMENT]...", nargs=-1, required=True), setting_options
)
figure_options = together(
    click.option(
        "--outcome",
        "outcomes",
        multiple=True,
        metavar="OUTCOME",
        help='Show this outcome\'s chance, or that of "A+B".',
    ),
    click.option("--tally", "tallies", multiple=True, metavar="TALLY", help="Show this tally."),
    csv_option,
    plot_option,
    showing_options,
)


def typed_rulings(settings: Sequence[str]) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise TenfootError(f"--set takes a ruling and its value, as in --set {setting}=yes.")
    return {name.strip(): value for name, _, value in (setting.partition("=") for setting in settings)}


def question_from(options: dict[str, Any]) -> "Question":
    from tenfoot.casting.question import Question, split_rule

    subject, *arguments = (word.strip() for word in options["words"])
    rulings = typed_rulings(options["rulings"])
    return Question(
        *split_rule(subject), tuple(arguments), options["books"], rulings, options["monsters"], options["ac"]
    )


def words_in(typed: str) -> list[str]:
    """Of a whole question that is given as one option."""
    reader = shlex.shlex(typed, posix=True)
    # A backslash is part of a Windows path, and "#" of a creature's name.
    reader.whitespace_split, reader.escape, reader.commenters = True, "", ""
    return list(reader)


@contextmanager
def working(doing: str) -> Iterator[None]:
    """Show that work is under way, where someone is watching."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console

    with Console(stderr=True).status(doing):
        yield
