"""A question as it stands, beside the same question with each house rule or ruling tried on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import overload

from tenfoot.errors import TenfootError
from tenfoot.language.layering import BookSource
from tenfoot.language.shelf import SUFFIX
from tenfoot.questions.measures import Estimate, Measure, sampled_chance
from tenfoot.questions.odds import Odds, Outcome, Progress
from tenfoot.questions.question import Posed, Question, book_name, pose
from tenfoot.questions.ranges import ranges_in, with_values
from tenfoot.questions.rulings import named_among, names_of_rulings, overruled, ruling_meant
from tenfoot.questions.solving import Series
from tenfoot.questions.stacking import CancelledBookError

AS_IT_STANDS = "as it stands"
MOST_TRIES = 50

_RUNS_TO_WATCH, _STEPS_TO_WATCH = 20_000, 20_000_000


@dataclass(frozen=True)
class Comparison(Sequence[Odds]):
    """A sequence of answers, the first being that of the question as it stands."""

    names: tuple[str, ...]
    answers: tuple[Odds, ...]
    came_into_play: dict[int, Estimate] = field(default_factory=dict)
    """For each variant that adds a house rule, the sampled share of runs in which the rule did anything."""
    idle: dict[int, str] = field(default_factory=dict)
    """For each variant that is the first question over again, why."""

    @overload
    def __getitem__(self, index: int) -> Odds: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Odds]: ...
    def __getitem__(self, index: int | slice) -> Odds | Sequence[Odds]:
        return self.answers[index]

    def __len__(self) -> int:
        return len(self.answers)

    def change(self, variant: int, outcome: Outcome) -> Estimate:
        """What a variant adds to the chance of an outcome."""
        change = self.change_in(variant, Measure("chance", outcome))
        assert change is not None
        return change

    def change_in(self, variant: int, measure: Measure) -> Estimate | None:
        """None where either figure is infinite, or there is no such mean."""
        before, after = measure.of(self[0]), measure.of(self[variant])
        return after - before if before and after else None


def compare(
    question: Question,
    tries: Sequence[BookSource],
    seed: int | None = None,
    progress: Progress | None = None,
    runs: int | None = None,
) -> Comparison:
    """Each of `tries` is a book, "RULING=VALUE" or "RULING=A..B". `runs` is for what must be sampled."""
    tries = each_try(tries)
    posed = pose_variants(question, tries)
    found = compare_posed(posed, tries, Series(len(posed), seed, progress, runs))
    shares = {
        variant: _share_in_play(each, found[variant], added[-1])
        for variant, each in enumerate(posed)
        if (added := [book for book in each.house_books if book not in posed[0].house_books])
    }
    return replace(found, came_into_play=shares)


def each_try(tries: Sequence[BookSource]) -> list[BookSource]:
    """The things to try, with a ruling's range spelt out."""
    spelt_out = [each for tried in tries for each in _spelt_out(tried)]
    if not spelt_out:
        raise TenfootError("Name something to try: --try BOOK, or --try RULING=VALUE.")
    if len(spelt_out) > MOST_TRIES:
        raise TenfootError(f"That is {len(spelt_out):,} things to try, and the limit is {MOST_TRIES}.")
    return spelt_out


def pose_variants(question: Question, tries: Sequence[BookSource]) -> list[Posed]:
    """A field or ruling need only exist in one variant."""
    variants = [question, *(_varied(question, tried) for tried in tries)]
    programs = [variant.program() for variant in variants]
    rulings = names_of_rulings(programs)
    known = {*rulings, *(name for program in programs for of in program.classes.values() for name in of)}
    for variant in variants:
        if any(not named_among(name, rulings) for name in variant.rulings):
            # A field's name must not pass for another variant's ruling.
            pose(replace(variant, arguments=()), ignored=rulings)
    posed = []
    for variant in variants:
        try:
            posed.append(pose(variant, ignored=known))
        except CancelledBookError as error:
            option = "--with" if variant.books == question.books else "--try"
            raise CancelledBookError(error.problem, error.order, option) from None
    return posed


def compare_posed(
    posed: Sequence[Posed], tries: Sequence[BookSource], series: Series, place: tuple[int, ...] = ()
) -> Comparison:
    answers: list[Odds] = []
    idle: dict[int, str] = {}
    for variant, each in enumerate(posed):
        if variant and (why := _why_idle(posed[0], each, tries[variant - 1])):
            idle[variant] = why
            answers.append(series.again(answers[0], each))
        else:
            # Every variant counts as larger than the question as it stands, and none as larger than another.
            own_place = (*place, *(int(variant == other) for other in range(1, len(posed))))
            answers.append(series.odds(each, own_place, stream=variant))
    return Comparison((AS_IT_STANDS, *_names(tries)), tuple(answers), idle=idle)


def tried_ruling(tried: BookSource) -> tuple[str, str] | None:
    """The name and value of "RULING=VALUE"; None for a book."""
    if isinstance(tried, str) and "=" in tried and not tried.casefold().endswith(SUFFIX):
        name, _, value = tried.partition("=")
        return name.strip(), value.strip()
    return None


def _spelt_out(tried: BookSource) -> Iterator[BookSource]:
    ranges = ranges_in(str(tried)) if tried_ruling(tried) else []
    if len(ranges) > 1:
        raise TenfootError(f"--try takes one range, and {str(tried)[:80]} has {len(ranges)}.")
    yield from [with_values(str(tried), [value]) for value in ranges[0].values] if ranges else [tried]


def _varied(question: Question, tried: BookSource) -> Question:
    if ruling := tried_ruling(tried):
        return replace(question, rulings=overruled(question.program(), question.rulings, dict([ruling])))
    return replace(question, books=(*question.books, tried))


def _names(tries: Sequence[BookSource]) -> list[str]:
    """Files go without their folders, unless two would then look alike."""
    full = [book_name(tried).strip() for tried in tries]
    short = [name if tried_ruling(name) else PurePath(name).name for name in full]
    return short if len(set(short)) == len(set(full)) else full


def _why_idle(first: Posed, variant: Posed, tried: BookSource) -> str:
    if not (ruling := tried_ruling(tried)):
        return "it is in force already" if variant.program.books == first.program.books else ""
    name = ruling_meant(variant.program, ruling[0])
    if name is None:
        return "each thing is tried on its own, so its book must be added with --with"
    if variant.rulings[name] == first.rulings[name]:
        return "that is the ruling already"
    return "" if name in first.pruned.rulings else "this question never meets that ruling"


def _share_in_play(posed: Posed, odds: Odds, book: str) -> Estimate:
    if odds.method != "sampled":
        from tenfoot.questions.playtesting import playtest

        # A fixed seed keeps the report of an exact answer the same from one day to the next.
        odds = playtest(posed, 0, _RUNS_TO_WATCH, most_steps=_STEPS_TO_WATCH)
    return sampled_chance(int(odds.house_rules[book] * odds.total), odds.total)
