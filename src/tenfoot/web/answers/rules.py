"""The answer to a question about a rule, or an example of one of its outcomes."""

from dataclasses import replace
from functools import partial

from tenfoot.bench import answering
from tenfoot.bench.answering import Asked
from tenfoot.bench.comparing import Comparison
from tenfoot.bench.present_tuning import present_tuning
from tenfoot.bench.showing import Showing
from tenfoot.bench.sweeping import Point, Sweep, is_sweep, question_at, tried_line
from tenfoot.bench.tries import changes_in
from tenfoot.bench.tuning import Tuning
from tenfoot.casting.question import Question
from tenfoot.errors import TenfootError
from tenfoot.seeds import settle_seed
from tenfoot.stories.examples import example_of
from tenfoot.stories.playing import Play
from tenfoot.stories.present_play import present_play
from tenfoot.web.answers import dice, own_dice
from tenfoot.web.answers.sweeps import in_tabs, seed_of
from tenfoot.web.asking import address_of, example_in_form, seed_field_in
from tenfoot.web.pages import DRAWN_SEED, Form
from tenfoot.web.tasks import Answer, Progress, Task, Tell, part, telling, unheard

_DOING = {"odds": "Working out the odds", "playtest": "Playtesting", "play": "Playing", "tune": "Tuning"}


def task_for(asked: Asked, form: Form) -> Task[Answer]:
    if own_dice.is_wanted(asked, form):
        return partial(own_dice.answer, asked, form)
    if (example := example_in_form(form)) and not is_sweep(asked.question):
        return partial(_example, asked, *example)
    return partial(_answer, asked, seed_field_in(form))


def warm_up() -> None:
    """Load the engines and check the usual book."""
    dice.answer(("2d6",), 1, 0, unheard)
    _answer(Asked(Question("bx", "attack", ("orc", "orc")), "playtest", runs=1), DRAWN_SEED, unheard)


def _answer(asked: Asked, seed_field: str, tell: Tell) -> Answer:
    is_swept = is_sweep(asked.question) and asked.how != "tune"
    doing = "Sweeping" if is_swept else "Comparing" if asked.compares else _DOING[asked.how]
    found = answering.answer(
        asked,
        telling(tell, doing),
        lambda sample: tell(Progress(doing, meanwhile=Showing(sample).document())),
    )
    showing = Showing(found)
    if isinstance(found, Play):
        return Answer([part(showing.document())], asked.seed)
    if isinstance(found, Tuning):
        document = present_tuning(found, partial(_address_at, replace(asked, how="odds"), seed_field))
        return Answer([part(document, "tuning", showing.csv)], seed_of(found.answers))
    if isinstance(found, Sweep):
        return in_tabs(found, partial(_address_at, asked, seed_field))
    if isinstance(found, Comparison) and (line := tried_line(found)):
        return in_tabs(line, lambda point: "")
    name = "comparison" if asked.compares else asked.how
    return Answer([part(showing.document(), name, showing.csv)], seed_of(showing.answers))


def _address_at(asked: Asked, seed_field: str, point: Point) -> str:
    """Of the same figures: a point that was sampled is asked with the same seed and as many runs."""
    changes = (change for tried in asked.tries for change in changes_in(tried))
    if asked.rival or not all(isinstance(book, str) for book in (asked.question.book, *changes)):
        return ""  # a book that is not saved has no page
    runs = max((odds.total for odds in point.answers if odds.method == "sampled"), default=None)
    seed = {seed_field: asked.seed} if runs or seed_field == "seed" else {}
    return address_of(
        question_at(asked.question, point.values), asked.tries, how=asked.how, runs=asked.runs or runs, **seed
    )


def _example(asked: Asked, variant: int, outcome: str, tell: Tell) -> Answer:
    telling(tell, "Looking for an example")(0, 0)
    variants = asked.variants()
    if variant >= len(variants):
        raise TenfootError("The question has changed since that answer. Ask it again.")
    # Each click is a different example, whatever seed the figures have.
    played = example_of(variants[variant], outcome, settle_seed(None))
    return Answer([part(present_play(played))], another=f"{variant}:{outcome}")
