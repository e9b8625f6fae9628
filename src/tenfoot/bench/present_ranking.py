"""A ranking of monsters as a document."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from tenfoot.bench.arena import Rating
from tenfoot.bench.ladder import LARGEST_SIDE
from tenfoot.bench.ranking import Ranking
from tenfoot.chances.grounds import decisions_assumed
from tenfoot.chances.shares import outcome_text
from tenfoot.document.blocks import Bar, Bars, BarSeries, Block, Document, Grid, Heading, Paragraph, Together
from tenfoot.document.escaping import one_line
from tenfoot.document.numerals import percent
from tenfoot.errors import listed
from tenfoot.notes import Note, as_note


def present_ranking(ranking: Ranking) -> Document:
    rows = list(map(_row, ranking.ratings))
    body: list[Block] = [
        Grid([["Monster", "Worth", "95% interval", "Wins on either side of even"]], rows, "<>><")
    ]
    body += (left_out := not_modelled({each.name: each.not_modelled for each in ranking.ratings}))
    bars = [
        Bar(each.worth, worth, aside=within, interval=(each.low, each.high)) if within else Bar(0, worth)
        for each, (_, worth, within, _) in zip(ranking.ratings, rows, strict=True)
    ]
    caption = "Worth, with its 95% interval" + ". * has abilities that are not modelled" * bool(left_out)
    return Document(
        f'How many of "{ranking.yardstick}" make an even fight with each monster, in {ranking.game}',
        body,
        [*_guesses(ranking), *_small_print(ranking)],
        drawn=[Bars([row[0] for row in rows], [BarSeries("", bars)], caption, are_chances=False)],
    )


def _guesses(ranking: Ranking) -> Iterator[Note]:
    guesses: dict[str, list[str]] = {}
    weapons: dict[str, list[str]] = {}
    for rating in ranking.ratings:
        weapons.setdefault(rating.armed_with, []).append(rating.name)
        for sentence in rating.assumed:
            guesses.setdefault(sentence, []).append(rating.name)
    yield from (
        Note(f"† The yardsticks have ({weapon}) against {listed(names)}.")
        for weapon, names in weapons.items()
        if weapon
    )
    yield from (as_note(sentence).after(f"For {listed(names)}: ") for sentence, names in guesses.items())


def _small_print(ranking: Ranking) -> Iterator[Note]:
    wins, draws = (
        listed((f'"{outcome_text(outcome)}"' for outcome in outcomes), "or")
        for outcomes in (ranking.wins, ranking.draws)
    )
    yield Note(f"Sampled: {sum(rating.runs for rating in ranking.ratings):,} fights, seed {ranking.seed}.")
    yield Note(
        f"A fight is even when half end in {wins if ranking.wins else 'a win'}"
        + (f", counting {draws} as half a win." if ranking.draws else ".")
        + " A worth is read off between the fights on either side; at 0.5, one yardstick matches two."
    )
    yield from (*ranking.rulings.notes(), *decisions_assumed(ranking.decisions))
    yield from (*in_play_notes(ranking.house_rules), *map(Note, ranking.losses))


def in_play_notes(shares: Mapping[str, Fraction]) -> Iterator[Note]:
    for title, part in shares.items():
        yield (
            Note(f'"{title}" came into play in {percent(part)} of runs.')
            if part
            else Note(f'"{title}" never came into play.', "idle book")
        )


def not_modelled(abilities: Mapping[str, Sequence[str]]) -> list[Block]:
    lines = [Paragraph(f"{name}: {'; '.join(own)}", "small") for name, own in abilities.items() if own]
    return [Together([Heading("* Not modelled:"), *lines])] if lines else []


def _row(rating: Rating) -> list[str]:
    name = one_line(rating.name) + " *" * bool(rating.not_modelled)
    name += " †" * bool(rating.armed_with)
    if rating.unrated:
        return [name, "unrated", "", rating.unrated]
    if rating.low >= LARGEST_SIDE:
        return [name, f"over {LARGEST_SIDE}", "", ""]
    if rating.low == 0 and rating.high == math.inf:
        return [name, "unclear", "", "numbers do not settle it"]
    if rating.high <= 1 / LARGEST_SIDE:
        return [name, f"under 1/{LARGEST_SIDE}", "", ""]
    places = 3 if rating.worth < 0.2 else 2 if rating.worth < 20 else 1
    high = "any" if rating.high == math.inf else f"{rating.high:.{places}f}"
    bouts = ", ".join(f"{bout.yardsticks} v {bout.monsters}: {bout.won:.0%}" for bout in rating.nearest)
    return [name, f"{rating.worth:.{places}f}", f"{rating.low:.{places}f} to {high}", bouts]
