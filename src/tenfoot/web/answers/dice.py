"""The answer to some dice: a roll of each and their odds overlaid, or a sweep."""

from collections.abc import Sequence

from tenfoot.dice.notation import split_repeats
from tenfoot.errors import TenfootError
from tenfoot.questions.dice import dice_odds, roll_each
from tenfoot.questions.ranges import ranges_in, with_values
from tenfoot.questions.sweeping import Point, sweep_dice
from tenfoot.report import rolls
from tenfoot.report.figures import odds_csv
from tenfoot.report.markup import FORMATS
from tenfoot.web.answers.figures import Figures, downloads, seed_of
from tenfoot.web.answers.sweeps import swept
from tenfoot.web.pages import DRAWN_SEED, address, fragment
from tenfoot.web.work import Answer
from tenfoot.web.workers import Progress, Tell, telling

MOST_TIMES = 100


def answer(texts: Sequence[str], times: int, seed: int, tell: Tell) -> Answer:
    def link(point: Point) -> str:
        dice = [with_values(text, point.values) if ranges_in(text) else text for text in texts]
        return address("/dice", dice=dice, **{DRAWN_SEED: seed_of(point.answers)})

    if any(map(ranges_in, texts)):
        return swept(sweep_dice(texts, seed, telling(tell, "Sweeping")), link)
    counts, texts = zip(*map(split_repeats, texts), strict=True)
    if (most := max(counts) * times) > MOST_TIMES or not all(counts):
        raise TenfootError(f"This page rolls dice from 1 to {MOST_TIMES} times at once.")
    rolled = [alike[: n * times] for alike, n in zip(roll_each(texts, most, seed), counts, strict=True)]
    answers = []
    for n, text in enumerate(texts):
        tell(Progress(f"Working out {text[:40]}", n, len(texts)))
        answers.append(dice_odds(text, seed))
    html = fragment(
        "answers/dice.html",
        rolled=rolled,
        times=most,
        seed=seed,
        figures=Figures(answers, texts),
        rolls=rolls,
        copies={format: rolls.rolls_text(rolled, format) for format in FORMATS},
    )
    return Answer(html, downloads("odds", odds_csv, answers), seed_of(answers))
