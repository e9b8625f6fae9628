"""A question as it stands, beside the same question with each house rule or ruling tried on its own."""

import math
from collections.abc import Sequence
from dataclasses import field, replace
from typing import NamedTuple, TypeVar, overload

from tenfoot.bench.tries import Tried, changes_in, each_try, names_of, tried_ruling, varied
from tenfoot.casting.posing import Posed, pose
from tenfoot.casting.question import Question, book_among
from tenfoot.casting.rulings import named_among, names_of_rulings, ruling_meant
from tenfoot.chances.measures import Estimate, Measure, sampled_chance
from tenfoot.chances.odds import Odds, Outcome
from tenfoot.chances.solving import Effort, Series
from tenfoot.document.names import in_words
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.language.shelf import BookSource
from tenfoot.notes import Note, as_note
from tenfoot.remedies import LayInOrder, LayNotTry

AS_IT_STANDS = "as it stands"

_RUNS_TO_WATCH, _STEPS_TO_WATCH = 20_000, 20_000_000

_T = TypeVar("_T")


class Variant(NamedTuple):
    """A thing that was tried, in words."""

    title: str
    subject: str = ""
    """How a sentence about it begins."""


@frozen
class Comparison(Sequence[Odds]):
    """A sequence of answers, the first being that of the question as it stands."""

    names: tuple[str, ...]
    """As they were typed."""
    variants: tuple[Variant, ...]
    answers: tuple[Odds, ...]
    came_into_play: dict[int, Estimate] = field(default_factory=dict)
    """For each variant that adds a house rule, the sampled share of runs in which the rule did anything."""
    idle: dict[int, Note] = field(default_factory=dict)
    """For each variant that is the first question over again, why."""
    never_in_play: dict[int, Note] = field(default_factory=dict)
    """For each whose house rule did nothing, what would call on it."""
    is_playtest: bool = False
    """Whether a playtest was asked for, so that it also tells who dies."""

    @overload
    def __getitem__(self, index: int) -> Odds: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Odds]: ...
    def __getitem__(self, index: int | slice) -> Odds | Sequence[Odds]:
        return self.answers[index]

    def __len__(self) -> int:
        return len(self.answers)

    @property
    def titles(self) -> tuple[str, ...]:
        return tuple(variant.title for variant in self.variants)

    def in_order_of(self, measure: Measure) -> "Comparison":
        """With the variant that has the most of it first, after the question as it stands."""
        figures = [measure.of(odds) for odds in self]
        amounts = [-math.inf if figure is None else figure.value for figure in figures]
        order = [0, *sorted(range(1, len(self)), key=amounts.__getitem__, reverse=True)]

        def moved(by_variant: dict[int, _T]) -> dict[int, _T]:
            return {now: by_variant[was] for now, was in enumerate(order) if was in by_variant}

        return Comparison(
            tuple(self.names[was] for was in order),
            tuple(self.variants[was] for was in order),
            tuple(self.answers[was] for was in order),
            moved(self.came_into_play),
            moved(self.idle),
            moved(self.never_in_play),
            self.is_playtest,
        )

    def why_idle(self, variant: int) -> Note:
        return self.idle[variant].after(f"{self.variants[variant].subject} changes nothing: ")

    def change(self, variant: int, outcome: Outcome) -> Estimate:
        """What a variant adds to the chance of an outcome."""
        change = self.change_in(variant, Measure("chance", outcome))
        assert change is not None
        return change

    def change_in(self, variant: int, measure: Measure) -> Estimate | None:
        """None where either figure is infinite, or there is no such mean."""
        before, after = measure.of(self[0]), measure.of(self[variant])
        return after - before if before and after else None


def compare(question: Question, tries: Sequence[Tried], effort: Effort) -> Comparison:
    """Each of `tries` is a book, "RULING=VALUE" or "RULING=A..B", or several joined by "+"."""
    tries = each_try(tries)
    posed = pose_variants(question, tries)
    found = compare_posed(posed, tries, Series(len(posed), effort))
    shares: dict[int, Estimate] = {}
    never: dict[int, Note] = {}
    for variant, each in enumerate(posed):
        if added := [book for book in each.house_books if book not in posed[0].house_books]:
            shares[variant] = _share_in_play(each, found[variant], added)
            is_all = each.rulings.items() >= posed[0].rulings.items()
            if not shares[variant].value and is_all and each.has_the_creatures_of(posed[0]):
                never[variant] = each.never_in_play(added[-1])
    return replace(found, came_into_play=shares, never_in_play=never)


def pose_variants(question: Question, tries: Sequence[Tried]) -> list[Posed]:
    """A field or ruling need only exist in one variant."""
    variants = [question, *(varied(question, tried) for tried in tries)]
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
        except TenfootError as error:
            if isinstance(error.remedy, LayInOrder) and variant.books != question.books:
                raise TenfootError(error.problem, replace(error.remedy, last_is_tried=True)) from None
            raise
    return posed


def compare_posed(
    posed: Sequence[Posed], tries: Sequence[Tried], series: Series, place: tuple[int, ...] = ()
) -> Comparison:
    whys = (_why_idle(posed[0], each, tried) for each, tried in zip(posed[1:], tries, strict=True))
    idle = {variant: as_note(why) for variant, why in enumerate(whys, 1) if why}
    answers: list[Odds] = []
    for variant, each in enumerate(posed):
        if variant in idle:
            answers.append(series.again(answers[0], each))
        else:
            # Every variant counts as larger than the question as it stands, and none as larger than another.
            own_place = (*place, *(int(variant == other) for other in range(1, len(posed))))
            later = (posed[other] for other in range(variant + 1, len(posed)) if other not in idle)
            answers.append(series.odds(each, own_place, stream=variant, then=next(later, None)))
    names, variants = names_of(tries), list(map(_in_words, tries, posed[1:]))
    if len(set(variants)) < len(set(names)):
        variants = [Variant(name, f'"{name}"') for name in names]
    titles = (AS_IT_STANDS, *names), (Variant(AS_IT_STANDS), *variants)
    return Comparison(*titles, tuple(answers), idle=idle, is_playtest=not series.effort.may_solve)


def _in_words(tried: Tried, posed: Posed) -> Variant:
    first, *others = (_change_in_words(change, posed) for change in changes_in(tried))
    title = " + ".join(each.title for each in (first, *others))
    return Variant(title, f'"{title}"') if others else first


def _change_in_words(change: BookSource, posed: Posed) -> Variant:
    if ruling := tried_ruling(change):
        name = in_words(ruling[0].rpartition(".")[2])
        return Variant(f"{name}: {ruling[1]}", f"Setting {name} to {ruling[1]}")
    title = book_among(posed.program, change).short_title
    return Variant(title, f'"{title}"')


def _why_idle(first: Posed, variant: Posed, tried: Tried) -> str:
    reasons = [_why_change_is_idle(first, variant, change) for change in changes_in(tried)]
    return reasons[0] if all(reasons) else ""


def _why_change_is_idle(first: Posed, variant: Posed, change: BookSource) -> str:
    if not (ruling := tried_ruling(change)):
        return "it is in force already." if variant.program.books == first.program.books else ""
    name = ruling_meant(variant.program, ruling[0])
    if name is None:
        return Note("each thing is tried on its own.", remedy=LayNotTry())
    if variant.rulings[name] == first.rulings.get(name):
        return "that is the ruling already."
    return "" if name in first.pruned.meets.rulings else "this question never meets that ruling."


def _share_in_play(posed: Posed, odds: Odds, books: Sequence[str]) -> Estimate:
    """Of a book that brings others with it, this is the share of the busiest."""
    if odds.method != "sampled":
        from tenfoot.chances.playtesting import playtest

        # A fixed seed keeps the report of an exact answer the same from one day to the next.
        odds = playtest(posed, 0, _RUNS_TO_WATCH, most_steps=_STEPS_TO_WATCH)
    return sampled_chance(int(max(odds.house_rules[book] for book in books) * odds.total), odds.total)
