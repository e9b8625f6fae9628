"""Stat blocks for the page, with the values that the engines play."""

from collections.abc import Iterator, Sequence

from tenfoot.bestiary.vocabulary import ASSUMED, OTHER_FIELDS, UNPLAYED
from tenfoot.bestiary.writing import WRITTEN, stat_line
from tenfoot.casting.monsters import Monster
from tenfoot.casting.typed import as_name
from tenfoot.document.blocks import Block, Heading, Items, Paragraph, Span, Together, Words, small_print
from tenfoot.document.names import as_heading, in_words
from tenfoot.notes import as_note
from tenfoot.program.values import spell


def monster_blocks(monsters: Sequence[Monster]) -> Iterator[Block]:
    yield Heading("Monsters", 1, "monsters")
    for number, monster in enumerate(monsters):
        unplayed = [f"{UNPLAYED} {'; '.join(monster.left_out)}."] if monster.left_out else []
        assumed = (
            [f"{ASSUMED} {' '.join(as_note(each).said for each in monster.assumed)}"]
            if monster.assumed
            else []
        )
        lines: list[Block] = [Paragraph(line, "entry") for line in _lines(monster)]
        headed = [each for each in monster.block.abilities if each.role == "note" and each.detail]
        if headed:
            lines.append(
                Items(
                    [
                        [Paragraph([Span(f"{each.words}: ", italic=True), Span(each.detail)], "entry")]
                        for each in headed
                    ]
                )
            )
        yield Together(
            [
                Heading(monster.block.name, 2, f"monster-{number}"),
                *lines,
                *map(small_print, (*unplayed, *assumed)),
            ]
        )


def _lines(monster: Monster) -> Iterator[Words]:
    block, stated = monster.block, {as_name(name) for name in monster.block.fields}
    repeats = {"max_hp", "damage" if "attacks" in stated else "attacks"}
    shown = {
        name: value
        for name, value in monster.fields.items()
        if name in stated or name in set(monster.worked_out) - repeats
    }
    flags = ["undead"] if "hit_dice" in shown and shown.get("undead") else []
    if "hit_dice" in shown:
        yield _labelled(
            stat_line(block, {name: spell(value) for name, value in shown.items() if value is not None}), ", "
        )
        if others := [
            f"{in_words(name)} {spell(shown[name])}"
            for name in shown
            if name in stated - WRITTEN - set(flags)
        ]:
            yield [Span(f"{OTHER_FIELDS} ", italic=True), Span(f"{'; '.join(others)}.")]
    else:
        stats = [
            (as_heading(name), spell(value)) for name, value in shown.items() if not isinstance(value, bool)
        ]
        traits = [in_words(name) for name, value in shown.items() if value is True]
        yield _labelled([*stats, *([("Traits", ", ".join(traits))] if traits else [])], "; ")
    notes = [each for each in block.abilities if each.role == "note"]
    flags = [flag for flag in flags if all(each.words.casefold() != flag for each in notes)]
    if brief := [*flags, *(each.words for each in notes if not each.detail)]:
        yield [Span("Special: ", italic=True), Span(f"{'; '.join(brief)}.")]


def _labelled(stats: Sequence[tuple[str, str]], joint: str) -> list[Span]:
    return [
        span
        for number, (label, text) in enumerate(stats, 1)
        for span in (Span(label, bold=True), Span(f"\u00a0{text}{joint if stats[number:] else '.'}"))
    ]
