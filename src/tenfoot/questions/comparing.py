"""A question as it stands, beside the same question with each house rule or ruling tried on its own."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from tenfoot.errors import TenfootError
from tenfoot.language.layering import BookSource
from tenfoot.questions.odds import Odds, Outcome
from tenfoot.questions.question import Question, book_name, pose
from tenfoot.questions.solving import exact_odds, sampled_odds
from tenfoot.seeds import LARGEST_SEED, settle_seed

AS_IT_STANDS = "as it stands"
MOST_TRIES = 20


@dataclass(frozen=True)
class Comparison:
    """The answers, the first being that of the question as it stands."""

    names: tuple[str, ...]
    answers: tuple[Odds, ...]

    def change(self, variant: int, outcome: Outcome) -> Fraction:
        return self.answers[variant].chance(outcome) - self.answers[0].chance(outcome)

    def change_interval(self, variant: int, outcome: Outcome) -> tuple[float, float]:
        """Newcombe's interval for a difference, from the intervals of its two chances."""
        before, after = self.answers[0], self.answers[variant]
        (before_low, before_high), (after_low, after_high) = before.interval(outcome), after.interval(outcome)
        was, now = float(before.chance(outcome)), float(after.chance(outcome))
        return (
            now - was - math.hypot(now - after_low, before_high - was),
            now - was + math.hypot(after_high - now, was - before_low),
        )


def compare(question: Question, tries: Sequence[BookSource], seed: int | None = None) -> Comparison:
    """Each of `tries` is a book, or "RULING=VALUE"."""
    if not 1 <= len(tries) <= MOST_TRIES:
        raise TenfootError(f"Give from 1 to {MOST_TRIES} things to try: --try BOOK, or --try RULING=VALUE.")
    variants = [question, *(_varied(question, tried) for tried in tries)]
    programs = [variant.program() for variant in variants]
    known = {name for p in programs for names in (p.rulings, *p.classes.values()) for name in names}
    posed = [pose(variant, ignored=known) for variant in variants]
    seed, answers = settle_seed(seed), list[Odds]()
    for number, each in enumerate(posed):
        # Where one variant has too many states, so nearly always do the rest.
        exact = None if any(odds.runs for odds in answers) else exact_odds(each)
        # Separate seeds keep the samples independent, which the interval of a change relies on.
        answers.append(exact or sampled_odds(each, (seed + number) % (LARGEST_SEED + 1)))
    return Comparison((AS_IT_STANDS, *map(book_name, tries)), tuple(answers))


def _varied(question: Question, tried: BookSource) -> Question:
    if isinstance(tried, str) and "=" in tried and not tried.casefold().endswith(".rules"):
        name, _, value = tried.partition("=")
        return replace(question, rulings={**question.rulings, name.strip(): value})
    return replace(question, books=(*question.books, tried))
