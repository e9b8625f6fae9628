"""`tenfoot roll`: roll dice and show each one."""

import re

import click

from tenfoot.cli.options import format_option, seed_option
from tenfoot.cli.output import show
from tenfoot.dice.notation import split_repeats
from tenfoot.dice.present_rolls import present_rolls, roll_json
from tenfoot.dice.throwing import expressions_in, roll_each
from tenfoot.document.escaping import one_line
from tenfoot.document.formats import Format
from tenfoot.errors import TenfootError, suggest


# An expression may start with a minus sign, so Click passes on what it does not know. With no -h, the
# letters of -2d20kh1 are not read as options.
@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("dice", nargs=-1, required=True)
@click.option("--times", type=int, default=1, help="Roll each expression this many times.")
@seed_option
@format_option
@click.option("--json", "as_json", is_flag=True, help="Print a list with an object for each roll.")
@click.pass_context
def command(
    ctx: click.Context, dice: tuple[str, ...], times: int, seed: int | None, format: Format, as_json: bool
) -> None:
    """Roll dice, and show each one.

    \b
    tenfoot roll 4d6kh3 --times 6
    tenfoot roll "6#4d6kh3"
    tenfoot roll "2d6+1 >= 10" "1d8[fire]"

    A die in brackets was dropped. It is marked r if it was rerolled, ! if it exploded, * if it counts as
    a success and f as a failure.
    """
    if "-h" in dice:
        click.echo(ctx.get_help())
        return
    for word in dice:
        if re.match(r"--[a-z]{2}", word):
            options = [name for option in ctx.command.params for name in option.opts if name.startswith("--")]
            raise TenfootError(f"There is no option {one_line(word)}. {suggest(word, options)}".strip())
    counts, words = zip(*map(split_repeats, dice), strict=True)
    texts = expressions_in(words)
    rolls = roll_each(texts, max(counts) * times if all(counts) else 0, seed)
    rolls = [alike[: count * times] for alike, count in zip(rolls, counts * len(texts), strict=False)]
    wanted = {"format": format, "as_json": as_json}
    show(
        wanted,
        lambda: present_rolls(rolls),
        lambda: [roll_json(rolled) for alike in rolls for rolled in alike],
    )
