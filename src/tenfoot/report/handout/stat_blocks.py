"""Stat blocks for the page, with the values that the engines play."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from tenfoot.bestiary.printed import LEFT_OUT
from tenfoot.program.values import spell
from tenfoot.questions.monsters import Monster
from tenfoot.report.handout.blocks import Block, Heading, Paragraph, Span, Together, small_print
from tenfoot.report.handout.prose import as_heading, in_words

_FEWEST_IN_A_FAMILY = 3


def monster_blocks(monsters: Sequence[Monster]) -> Iterator[Block]:
    yield Heading("Monsters", 1, "monsters")
    for number, monster in enumerate(monsters):
        blocks: list[Block] = [
            Heading(monster.block.name, 2, f"monster-{number}"),
            Paragraph(_stats(monster), kind="entry"),
        ]
        if monster.left_out:
            special = [
                Span(f"{LEFT_OUT} ", italic=True),
                Span(f"{'; '.join(monster.left_out)}."),
            ]
            blocks.append(Paragraph(special, kind="entry"))
        if monster.assumed:
            blocks.append(small_print(" ".join(monster.assumed)))
        yield Together(blocks)


def _stats(monster: Monster) -> list[Span]:
    fields = monster.fields
    repeats = {"max_hp", *(["damage"] if "attacks" in monster.given else ["attacks"])}
    shown = [name for name in fields if name in monster.given or name in set(monster.worked_out) - repeats]
    values = [name for name in shown if not isinstance(fields[name], bool)]
    stats: list[tuple[str, str]] = []
    # Fields such as save_death and save_wands share one label.
    for family, members in groupby(values, lambda name: name.partition("_")[0]):
        names = list(members)
        if len(names) < _FEWEST_IN_A_FAMILY:
            stats += ((name, spell(fields[name])) for name in names)
        else:
            parts = (f"{in_words(name.removeprefix(family))}\u00a0{spell(fields[name])}" for name in names)
            stats.append((family, ", ".join(parts)))
    if traits := [in_words(name) for name in shown if fields[name] is True]:
        stats.append(("traits", ", ".join(traits)))
    return [
        span
        for number, (name, text) in enumerate(stats, 1)
        for span in (
            Span(as_heading(name), bold=True),
            Span(f"\u00a0{text}{'; ' if stats[number:] else '.'}"),
        )
    ]
