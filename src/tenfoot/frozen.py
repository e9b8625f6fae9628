"""Dataclasses that are quick to declare and to make.

For each of its own frozen dataclasses Python compiles six methods at every start, which would be a tenth of
a question's time. Of these only `__init__` is compiled, when it is first needed, and it is the type checker
that keeps them unchanged.
"""

from copy import copy
from dataclasses import dataclass, field, fields, make_dataclass
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

_T = TypeVar("_T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def one_of_a_kind(of_class: type[_T]) -> type[_T]:
    """Each is equal only to itself."""
    made: Any = of_class

    def first_init(*values: Any, **named: Any) -> None:
        made.__init__ = _init_for(made)
        made.__init__(*values, **named)

    made.__doc__ = made.__doc__ or made.__name__  # or else one is made up, slowly
    made.__init__, made.__repr__ = first_init, _with_its_fields
    return dataclass(init=False, eq=False, repr=False)(of_class)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(of_class: type[_T]) -> type[_T]:
    """Two of one class are equal if their fields are."""
    made: Any = one_of_a_kind(of_class)
    compared = attrgetter(*[each.name for each in fields(made) if each.compare] or ["__class__"])
    made.__eq__ = lambda a, b: (
        a is b or (compared(a) == compared(b) if type(a) is type(b) else NotImplemented)
    )
    made.__hash__ = lambda self: hash(compared(self))
    return of_class


def _init_for(of_class: Any) -> Any:
    """Taken from a plain dataclass with the same fields."""
    alike = [(each.name, each.type, copy(each)) for each in fields(of_class)]
    hooks = {name: None for name in ["__post_init__"] if hasattr(of_class, name)}
    twin: Any = make_dataclass(
        of_class.__name__, alike, namespace={"__doc__": "-", **hooks}, eq=False, repr=False
    )
    return twin.__init__


def _with_its_fields(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self))
    return f"{type(self).__qualname__}({', '.join(shown)})"
