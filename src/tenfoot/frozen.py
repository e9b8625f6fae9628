"""Dataclasses that are quick to declare and to make.

For each of its own frozen dataclasses Python compiles six methods at every start, which would be a tenth of
a question's time. These have only `__init__` compiled, and it is the type checker that keeps them unchanged.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def one_of_a_kind(of_class: type[_T]) -> type[_T]:
    """Each is equal only to itself."""
    of_class.__doc__ = of_class.__doc__ or of_class.__name__  # or else one is made up, slowly
    of_class.__repr__ = _with_its_fields  # type: ignore[method-assign]
    return dataclass(eq=False, repr=False)(of_class)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(of_class: type[_T]) -> type[_T]:
    """Two of one class are equal if their fields are."""
    made: Any = one_of_a_kind(of_class)
    compared = attrgetter(*[each.name for each in fields(made) if each.compare] or ["__class__"])
    made.__eq__ = lambda a, b: compared(a) == compared(b) if type(a) is type(b) else NotImplemented
    made.__hash__ = lambda self: hash(compared(self))
    return of_class


def _with_its_fields(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self))
    return f"{type(self).__qualname__}({', '.join(shown)})"
