"""`tenfoot d6`: any die from six-sided dice."""

import click

from tenfoot.cli.options import format_option
from tenfoot.cli.output import show
from tenfoot.dice.present_sixes import present_chart_rolls, present_charts
from tenfoot.dice.throwing import USUAL_SET, d6_chart, roll_from_d6s
from tenfoot.document.formats import Format
from tenfoot.errors import TenfootError
from tenfoot.seeds import settle_seed


@click.command()
@click.argument("dice", nargs=-1, metavar="[DIE]...")
@click.option("--roll", is_flag=True, help="Roll by the chart, and show each d6.")
@click.option("--times", type=int, help="With --roll, roll each die this many times.")
@click.option("--seed", type=int, help="With --roll, repeat an earlier roll.")
@format_option
def command(dice: tuple[str, ...], roll: bool, times: int | None, seed: int | None, format: Format) -> None:
    """Chart any die for six-sided dice alone.

    Name a die, such as d20 or d7. With none, this charts d4, d8, d10, d12, d20 and d100. To print them,
    use "tenfoot handout d6 --sheet".
    """
    if times is not None and not roll:
        raise TenfootError("--times says how often to roll. Add --roll.")
    charts = [d6_chart(die) for die in dice or USUAL_SET]
    if roll:
        seed = settle_seed(seed)
        rolls = roll_from_d6s(charts, 1 if times is None else times, seed)
        show({"format": format}, lambda: present_chart_rolls(rolls, seed))
    else:
        show({"format": format}, lambda: present_charts(charts))
