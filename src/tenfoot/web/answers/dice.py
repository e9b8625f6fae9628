"""The answer to some dice: a roll of each and their odds overlaid, or a sweep."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from tenfoot.bench.sweeping import Point, sweep_dice
from tenfoot.casting.ranges import ranges_in, with_values
from tenfoot.chances.odds_data import odds_csv
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.present_odds import present_odds
from tenfoot.dice.notation import split_repeats
from tenfoot.dice.present_rolls import present_rolls
from tenfoot.dice.throwing import expressions_in, roll_each
from tenfoot.errors import TenfootError
from tenfoot.web.answers.sweeps import in_tabs, seed_of
from tenfoot.web.pages import DRAWN_SEED, Form, address, number_in, seed_in
from tenfoot.web.tasks import Answer, Progress, Task, Tell, part, telling

MOST_TIMES = 100
MOST_OVERLAID = 8


def texts_asked(query: Form) -> list[str]:
    return [text.strip() for text in query.getlist("dice") if text.strip()]


def task_for(query: Form) -> Task[Answer]:
    if not 0 < len(texts := texts_asked(query)) <= MOST_OVERLAID:
        raise TenfootError(f"From 1 to {MOST_OVERLAID} expressions can be overlaid.")
    return partial(answer, texts, number_in(query, "times", 1, MOST_TIMES) or 1, seed_in(query))


def answer(texts: Sequence[str], times: int, seed: int, tell: Tell) -> Answer:
    def link(point: Point) -> str:
        dice = [with_values(text, point.values) if ranges_in(text) else text for text in texts]
        return address("/dice", dice=dice, **{DRAWN_SEED: seed_of(point.answers)})

    if any(map(ranges_in, texts)):
        return in_tabs(sweep_dice(texts, seed, telling(tell, "Sweeping")), link)
    again = address("/dice", dice=texts, times=times if times > 1 else None, seed=seed)
    counts, texts = zip(
        *(split_repeats(each) for text in texts for each in expressions_in([text])), strict=True
    )
    if (most := max(counts) * times) > MOST_TIMES or not all(counts):
        raise TenfootError(f"This page rolls dice from 1 to {MOST_TIMES} times at once.")
    rolled = [alike[: n * times] for alike, n in zip(roll_each(texts, most, seed), counts, strict=True)]
    answers = []
    for n, text in enumerate(texts):
        tell(Progress(f"Working out {text[:40]}", n, len(texts)))
        answers.append(dice_odds(text, seed))
    odds = part(present_odds(answers), "odds", partial(odds_csv, answers))
    # The roll above has just said what the dice mean.
    shown = replace(odds.document, title="The odds", opening=odds.document.opening if texts[1:] else ())
    parts = [part(present_rolls(rolled, again)), odds._replace(document=shown)]
    return Answer(parts, seed_of(answers), rolled_with=seed)
