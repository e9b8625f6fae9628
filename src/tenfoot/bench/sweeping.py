"""A question with `a..b` in it, answered at every point of that line or grid.

All points share one seed, so a sampled point can be asked again by itself.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import NamedTuple, overload

from tenfoot.bench import comparing
from tenfoot.bench.comparing import Comparison, Variant
from tenfoot.bench.tries import Tried, each_try
from tenfoot.casting.posing import pose
from tenfoot.casting.question import Question, find_rule
from tenfoot.casting.ranges import MOST_POINTS, labels_in, ranges_in, too_many_points, with_values
from tenfoot.casting.typed import matching
from tenfoot.chances.measures import Estimate, Measure
from tenfoot.chances.odds import Interrupted, Odds, Progress
from tenfoot.chances.of_dice import dice_odds
from tenfoot.chances.solving import Effort, Series
from tenfoot.dice.throwing import expressions_in
from tenfoot.errors import TenfootError
from tenfoot.frozen import frozen
from tenfoot.seeds import settle_seed

Values = tuple[int, ...]
_ORDINALS = ("first", "second", "third", "fourth")


class Axis(NamedTuple):
    label: str
    """The range as it was typed, with the words around it: "1..6 kobolds"."""
    values: Values
    signed: bool = False
    """Whether it is a bonus to dice."""

    @property
    def name(self) -> str:
        """Such as "dex" for "dex=9..24..3", and "N goblins" for "10..50 goblins"."""
        name = self.label
        for found in ranges_in(name)[:1]:
            before, after = name[: found.start], name[found.end :]
            is_whole_value = re.search(r"\w\s*=\s*$", before) and not after
            name = before.rstrip("= ") if is_whole_value else f"{before}{'+' * found.signed}N{after}"
        return name.replace("_", " ")


@frozen
class Point:
    values: Values
    """One for each axis."""
    answers: Sequence[Odds]
    """One for each of the sweep's names. Where things were tried, this is a `Comparison`."""

    @property
    def odds(self) -> Odds:
        return self.answers[0]


@frozen
class Sweep(Sequence[Point]):
    """A sequence of points, along the last axis first."""

    question: str
    axes: tuple[Axis, ...]
    names: tuple[str, ...]
    """What was asked at each point: the variants of a comparison, several dice, or just one question."""
    points: tuple[Point, ...]
    title: str

    @overload
    def __getitem__(self, index: int) -> Point: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Point]: ...
    def __getitem__(self, index: int | slice) -> Point | Sequence[Point]:
        return self.points[index]

    def __len__(self) -> int:
        return len(self.points)

    @property
    def answers(self) -> list[Odds]:
        return [odds for point in self for odds in point.answers]

    @property
    def titles(self) -> tuple[str, ...]:
        """The names in words."""
        first = self[0].answers
        return (
            first.titles if isinstance(first, Comparison) else self.names if self.names[1:] else (self.title,)
        )

    @property
    def is_mixed(self) -> bool:
        """Whether only some of its figures were sampled."""
        return len({odds.method == "sampled" for odds in self.answers}) > 1

    @property
    def is_comparison(self) -> bool:
        return isinstance(self[0].answers, Comparison)

    def figures(self, measure: Measure, series: int = 0) -> dict[Values, Estimate]:
        """A measure at each point that has it."""
        return {point.values: found for point in self if (found := measure.of(point.answers[series]))}

    def changes(self, measure: Measure, series: int) -> dict[Values, Estimate]:
        before, after = self.figures(measure), self.figures(measure, series)
        return {values: after[values] - before[values] for values in after if values in before}


def is_sweep(question: Question) -> bool:
    return any(map(ranges_in, _texts(question)))


def sweep_odds(question: Question, effort: Effort) -> Sweep:
    """Exact at each point where that is quick, and playtested at the rest. The effort is for each point."""
    axes = _few_axes(question)
    series = Series(_size(axes), effort)
    return _swept(question, axes, lambda at: [series.odds(pose(question_at(question, at)), at)])


def sweep_comparison(question: Question, tries: Sequence[Tried], effort: Effort) -> Sweep:
    tries = each_try(tries)
    axes = _few_axes(question, lambda corner: comparing.pose_variants(corner, tries), len(tries) + 1)
    series = Series(_size(axes) * (len(tries) + 1), effort)

    def compared(at: Values) -> Comparison:
        return comparing.compare_posed(
            comparing.pose_variants(question_at(question, at), tries), tries, series, at
        )

    return _swept(question, axes, compared)


def sweep_dice(texts: Sequence[str], seed: int | None = None, progress: Progress | None = None) -> Sweep:
    """Several expressions run side by side, over the same values. One with no range stays as it is."""
    firsts = [with_values(text, [found.values[0] for found in ranges_in(text)]) for text in texts]
    if len(expressions_in(firsts)) < len(texts):
        texts = [" ".join(texts)]
    swept = [found for text in texts if (found := axes_in([text]))]
    axes, seed = swept[0] if swept else (), settle_seed(seed)
    _check_size(axes, len(texts))
    if len({tuple(axis.values for axis in each) for each in swept}) > 1:
        raise TenfootError("Dice that are swept side by side need the same ranges. Ask for one at a time.")
    done = 0

    def answers(at: Values) -> list[Odds]:
        nonlocal done
        if progress:
            progress(done, _size(axes))
        done += 1
        return [dice_odds(with_values(text, at) if ranges_in(text) else text, seed) for text in texts]

    return replace(_swept(" against ".join(texts), axes, answers), names=tuple(texts))


def tried_line(comparison: Comparison) -> Sweep | None:
    """A comparison of three or more numbers for one ruling, seen as a line."""
    tried = [re.fullmatch(r"(.+?)\s*=\s*(-?\d+)", name) for name in comparison.names[1:]]
    values = tuple(int(each[2]) for each in tried if each and tried[0] and each[1] == tried[0][1])
    if not tried[0] or not 3 <= len(set(values)) == len(tried):
        return None
    names = (comparison.names[0], "tried")
    points = (
        Point((value,), Comparison(names, (comparison.variants[0], Variant("tried")), (comparison[0], odds)))
        for value, odds in zip(values, comparison[1:], strict=True)
    )
    return Sweep(
        comparison[0].question, (Axis(tried[0][1], values),), names, tuple(points), comparison[0].title
    )


def _swept(
    asked: Question | str, axes: tuple[Axis, ...], answer: Callable[[Values], Sequence[Odds]]
) -> Sweep:
    places = list(product(*(axis.values for axis in axes)))
    found: dict[Values, Sequence[Odds]] = {}

    def so_far() -> Sweep:
        points = tuple(Point(at, found[at]) for at in places if at in found)
        names = points[0].answers.names if isinstance(points[0].answers, Comparison) else (str(asked),)
        return Sweep(str(asked), axes, names, points, asked if isinstance(asked, str) else asked.in_words())

    try:
        # Small numbers go first: a point that is too large to solve then speaks for all beyond it.
        for at in sorted(places):
            found[at] = answer(at)
    except KeyboardInterrupt:
        raise (Interrupted(so_far()) if found else KeyboardInterrupt()) from None
    return so_far()


def _texts(question: Question) -> list[str]:
    return [*question.arguments, *(f"{name}={value}" for name, value in question.rulings.items())]


def question_at(question: Question, at: Values) -> Question:
    values = iter(at)

    def settled(text: str) -> str:
        return with_values(text, list(islice(values, len(ranges_in(text)))))

    arguments = tuple(map(settled, question.arguments))
    return replace(
        question, arguments=arguments, rulings={n: settled(v) for n, v in question.rulings.items()}
    )


def axes_in(texts: Sequence[str]) -> tuple[Axis, ...]:
    return tuple(
        Axis(label, found.values, found.signed)
        for text in texts
        for label, found in zip(labels_in(text), ranges_in(text), strict=True)
    )


def _few_axes(
    question: Question, check: Callable[[Question], object] = pose, variants: int = 1
) -> tuple[Axis, ...]:
    """The axes, once the corners have been posed: a level that does not exist is refused before any work."""
    _check_size(axes_in(_texts(question)), variants)
    axes = axes_of(question)
    for corner in corners_of(axes):
        check(question_at(question, corner))
    return axes


def corners_of(axes: Sequence[Axis]) -> list[Values]:
    return list(dict.fromkeys(product(*((axis.values[0], axis.values[-1]) for axis in axes))))


def axes_of(question: Question) -> tuple[Axis, ...]:
    labels = [label for text in _named_texts(question) for label in labels_in(text)]
    return tuple(
        axis._replace(label=f"{label} ({_ORDINALS[min(n, 3)]})" if labels.count(label) > 1 else label)
        for n, (label, axis) in enumerate(zip(labels, axes_in(_texts(question)), strict=True))
    )


def _named_texts(question: Question) -> Iterator[str]:
    """As `_texts`, with the parameter's name before an argument that is only a range."""
    names = [parameter.name for parameter in find_rule(question.program(), question.rule, "").parameters]
    given = {text: matching(text.partition("=")[0], names) for text in question.arguments if "=" in text}
    unnamed = (name for name in names if name not in given.values())
    for text in question.arguments:
        name = None if given.get(text) else next(unnamed, None)
        yield f"{name}={text.strip()}" if name and not re.search(r"[^\W\ddD]", text) else text
    yield from _texts(replace(question, arguments=()))


def _size(axes: Sequence[Axis]) -> int:
    return math.prod(len(axis.values) for axis in axes)


def _check_size(axes: Sequence[Axis], variants: int) -> None:
    if not axes:
        raise TenfootError('A sweep needs a range, as in "1..6 kobolds".')
    if len(axes) > 2:
        raise TenfootError(f"A sweep takes one range for a line or two for a grid, and this has {len(axes)}.")
    if _size(axes) * variants > MOST_POINTS:
        raise too_many_points(_size(axes) * variants)
