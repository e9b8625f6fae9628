"""The one way from a question to its answer, for the command line, the page, Python and a handout."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Literal, TypeAlias

from tenfoot.bench.comparing import Comparison, Variant, compare, compare_posed, pose_variants
from tenfoot.bench.sweeping import Sweep, is_sweep, sweep_comparison, sweep_odds
from tenfoot.bench.tries import Tried, each_try
from tenfoot.bench.tuning import tune
from tenfoot.casting.posing import Posed, pose
from tenfoot.casting.question import Question, book_name
from tenfoot.chances.measures import measure_named
from tenfoot.chances.odds import Odds, Progress
from tenfoot.chances.playtesting import Playtest, playtest
from tenfoot.chances.solving import Effort, Series
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.language.shelf import BookSource
from tenfoot.stories.playing import Play, play

How = Literal["odds", "playtest", "compare", "play", "tune"]
Found: TypeAlias = list[Odds] | Playtest | Comparison | Sweep | Play

_RUNS_OF_A_FORETASTE = 10_000


@frozen
class Asked:
    """A question, and how it is to be answered. A range in it makes that a sweep."""

    question: Question
    how: How = "odds"
    tries: tuple[Tried, ...] = ()
    rival: BookSource | None = None
    """A book whose rule of the same name is compared with the question's."""
    seed: int | None = None
    runs: int | None = None
    precision: float | None = None
    threads: int | None = None
    order_by: str = ""
    """The outcome or tally by which to order a comparison's variants."""
    want: str = ""
    like: Question | str | None = None
    """What `tune` aims at: "OUTCOME=10%", or the figure of another question or of dice."""

    def effort(self, progress: Progress | None) -> Effort:
        return Effort(self.seed, progress, self.runs, self.precision, self.threads, self.how != "playtest")

    @property
    def compares(self) -> bool:
        return self.how not in ("play", "tune") and (self.how == "compare" or bool(self.tries or self.rival))

    def variants(self) -> list[Posed]:
        if self.rival is None:
            return pose_variants(self.question, each_try(self.tries)) if self.tries else [pose(self.question)]
        both = [self.question, replace(self.question, book=self.rival)]
        fields = {name for each in both for fields in each.program().classes.values() for name in fields}
        return [pose(each, ignored=fields) for each in both]


def answer(
    asked: Asked, progress: Progress | None = None, meanwhile: Callable[[Found], None] | None = None
) -> Found:
    """If solving takes a while, `meanwhile` is given a small sample to show until it is done."""
    question, effort = asked.question, asked.effort(progress)
    if asked.how == "tune":
        return tune(question, asked.want, asked.like, effort)
    if is_sweep(question):
        return swept(asked, progress)
    if asked.how == "play":
        return play(asked.variants()[-1], asked.seed, progress)
    if meanwhile:
        effort = replace(effort, when_slow=cache(lambda: meanwhile(_foretaste(asked))))
    if asked.compares:
        found = _compared(asked, effort)
        return found.in_order_of(measure_named(asked.order_by, found)) if asked.order_by else found
    if asked.how == "playtest":
        runs, precision = asked.runs, asked.precision
        return playtest(
            pose(question), asked.seed, runs, asked.threads, progress=progress, precision=precision
        )
    return [Series(1, effort).odds(pose(question))]


def _foretaste(asked: Asked) -> Found:
    effort = Effort(asked.seed, runs=_RUNS_OF_A_FORETASTE, may_solve=False)
    if asked.compares:
        return replace(_compared(asked, effort), is_playtest=False)
    return [Series(1, effort).odds(pose(asked.question))]


def _compared(asked: Asked, effort: Effort) -> Comparison:
    question = asked.question
    if not asked.rival:
        return compare(question, asked.tries, effort)
    found = compare_posed(asked.variants(), [asked.rival], Series(2, effort))
    own = Variant(question.program().books[-1].short_title)
    rival = found.variants[1] if found.titles[1] != own.title else Variant("your copy", "Your copy")
    return replace(found, names=(book_name(question.book), found.names[1]), variants=(own, rival))


def swept(asked: Asked, progress: Progress | None = None) -> Sweep:
    question = replace(asked.question, book=asked.rival) if asked.rival else asked.question
    if asked.how == "play":
        raise TenfootError(
            "This holds a range, and play runs a rule once. Give one value, or ask for the odds."
        )
    if asked.order_by:
        raise TenfootError("A sweep keeps the order of its range. Leave out the range, or the order.")
    if asked.compares and not asked.rival:
        return sweep_comparison(question, asked.tries, asked.effort(progress))
    return sweep_odds(question, asked.effort(progress))
