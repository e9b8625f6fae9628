"""Which kinds of creature a pruned program may muster."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext, suppress

from tenfoot.errors import Fault, FaultsError, Place, TenfootError
from tenfoot.program.dice_values import Dice
from tenfoot.program.instructions import Constant, Muster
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


def models_for(musters: Iterable[Muster], given: Iterable[Value], cast: Cast) -> dict[str, Record]:
    """A text can only come from the question or from a line that is left, so those are all the kinds."""
    by_name = [step for step in musters if step.like.type.kind == "text"]
    named = dict.fromkeys(texts_in(given if by_name else ()))
    models: dict[str, Record] = {}
    for step in by_name:
        choices = (str(step.like.value),) if isinstance(step.like, Constant) else step.like.type.choices
        for kind in named if choices is None else filter(named.__contains__, choices):
            # Where it could be any text, one that is no kind fails only if it gets here.
            with suppress(TenfootError) if choices is None else nullcontext():
                models[kind] = model_at(step.place, kind, cast)
    return models
