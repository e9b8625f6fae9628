"""`tenfoot new`: write a house rule to start from."""

import sys
from functools import partial
from pathlib import Path

import click

from tenfoot.bench.answering import Asked, answer
from tenfoot.bench.trials import against_the_book, first_question
from tenfoot.books.blanks import Blanks
from tenfoot.books.contents import contents_of
from tenfoot.books.copying import house_rule_from
from tenfoot.books.present_books import present_recipes, what_players_read
from tenfoot.books.recipes import recipe_groups, recipe_text
from tenfoot.casting.question import split_rule
from tenfoot.casting.typed import read_setting
from tenfoot.cli.asking import work_out
from tenfoot.cli.options import typed_rulings
from tenfoot.cli.output import show
from tenfoot.document.blocks import Document
from tenfoot.errors import TenfootError, listed
from tenfoot.files import write_whole
from tenfoot.language.shelf import SUFFIX, UnsavedBook, shelved_books, starting_text
from tenfoot.program.rulebook import Setting
from tenfoot.program.values import spell


@click.command()
@click.argument("file", required=False)
@click.option(
    "--from", "source", metavar="RECIPE|BOOK:RULE", help="A recipe to fill in, or a rule to rewrite."
)
@click.option(
    "--set", "rulings", multiple=True, metavar="RULING=VALUE", help="Fill in one of a recipe's blanks."
)
@click.option("--title", default="", help="What players will see it called.")
def command(file: str | None, source: str | None, rulings: tuple[str, ...], title: str) -> None:
    """Write FILE.rules: a house rule to change into your own. Alone, this lists the recipes.

    In a terminal, a recipe asks for its blanks, unless any is given with --set.

    \b
    tenfoot new my-crits --from crits --set crit_times=3
    tenfoot new my-morale --from bx:test_morale
    tenfoot new my-rule
    """
    if file is None and source is None:
        return show({}, lambda: present_recipes(recipe_groups()))
    is_recipe = source is not None and ":" not in source
    text = (
        starting_text()
        if source is None
        else recipe_text(source)
        if is_recipe
        else house_rule_from(*split_rule(source))
    )
    path = _free_path(file or f"my-{(source or '').rpartition(':')[2].replace('_', '-')}")
    blanks, typed = Blanks(UnsavedBook(path.stem, text)), typed_rulings(rulings)
    if is_recipe and not typed and sys.stdin.isatty():
        typed = {name: _asked_for(ruling) for name, ruling in blanks.rulings.items()}
    write_whole(path, (blanks.filled_in(title, typed, {}) if typed or title else text).encode())
    name = f'"{path}"' if " " in str(path) else str(path)
    if is_recipe and (question := first_question(path)):
        contents, asked = contents_of(path), against_the_book(Asked(question))
        show({}, lambda: Document(contents.book.title, what_players_read(contents)))
        click.echo()
        work_out("Comparing", partial(answer, asked), {})
        click.echo(f"\nWrote {path}. To ask again:\n")
        return click.echo(
            f"  tenfoot compare {asked.question} --try {name}"
            if asked.tries
            else f"  tenfoot odds {question}"
        )
    click.echo(f"Wrote {path}. Open it in any text editor, and then try:\n")
    click.echo(f"  tenfoot check {name}")
    tried = against_the_book(Asked(question)) if source and (question := first_question(path)) else None
    usual = 'bx:fight "fighter 1" orc' if source is None else tried and tried.tries and tried.question
    return click.echo(f"  tenfoot compare {usual} --try {name}" if usual else f"  tenfoot rules {name}")


def _free_path(file: str) -> Path:
    path = Path(file if file.casefold().endswith(SUFFIX) else file + SUFFIX)
    if path.exists():
        raise TenfootError(f"{path} already exists, and has been left as it is. Choose another name.")
    if path.stem.casefold() in shelved_books():
        raise TenfootError(f'There is already a book called "{path.stem}". Choose another name.')
    return path


def _asked_for(ruling: Setting) -> str:
    choices = listed(ruling.type.choices, "or") if ruling.type.choices else ruling.range
    while True:
        typed: str = click.prompt(
            f"{ruling.prose} ({choices})" if choices else ruling.prose, spell(ruling.default)
        )
        try:
            read_setting(typed, ruling, "That")
        except TenfootError as error:
            click.echo(str(error), err=True)
        else:
            return typed
