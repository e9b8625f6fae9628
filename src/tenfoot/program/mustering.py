"""Which kinds of creature a pruned program may muster."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext, suppress
from functools import lru_cache

from tenfoot.errors import Fault, FaultsError, Place, TenfootError
from tenfoot.program.dice_values import Dice
from tenfoot.program.instructions import Constant, Muster, expressions_in, walk
from tenfoot.program.rulebook import Rule
from tenfoot.program.values import Cast, Record, Value


def texts_in(values: Iterable[Value]) -> Iterator[str]:
    for value in values:
        if isinstance(value, str):
            yield value
        elif isinstance(value, tuple) and not isinstance(value, Dice):
            yield from texts_in(value)


def model_at(place: Place, kind: str, cast: Cast) -> Record:
    try:
        return cast.model_of(kind)
    except FaultsError:
        raise
    except TenfootError as error:
        raise FaultsError(Fault(place, error.problem, error.remedy or "")) from None


@lru_cache(maxsize=16)
def _musters_by_name(rules: tuple[Rule, ...]) -> list[Muster]:
    steps = (step for rule in rules for step in walk(rule.body))
    return [step for step in steps if isinstance(step, Muster) and step.like.type.kind == "text"]


def models_for(rules: Mapping[str, Rule], given: Iterable[Value], cast: Cast) -> dict[str, Record]:
    """A text can only come from the question or from a line that is left, so those are all the kinds."""
    if not (by_name := _musters_by_name(tuple(rules.values()))):
        return {}
    written = (
        p.value for rule in rules.values() for p in expressions_in(rule.body) if isinstance(p, Constant)
    )
    named = dict.fromkeys(texts_in((*given, *written)))
    models: dict[str, Record] = {}
    for step in by_name:
        choices = (str(step.like.value),) if isinstance(step.like, Constant) else step.like.type.choices
        for kind in named if choices is None else filter(named.__contains__, choices):
            # Where it could be any text, one that is no kind fails only if it gets here.
            with suppress(TenfootError) if choices is None else nullcontext():
                models[kind] = model_at(step.place, kind, cast)
    return models
