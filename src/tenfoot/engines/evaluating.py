"""Turns an expression into a function of the locals and the world, for the engines written in Python.

The functions are closures over the instructions: no text of a rule file is ever compiled.
"""

from collections.abc import Callable, Mapping
from typing import Any, assert_never

from tenfoot.engines.layout import World
from tenfoot.errors import Place
from tenfoot.program.instructions import (
    Conditional,
    Constant,
    Expression,
    Field,
    FieldName,
    Local,
    Operation,
    RulingValue,
    TheScene,
)
from tenfoot.program.operations import OPERATIONS, OperationError, failure
from tenfoot.program.values import Value

Frame = list[Any]
Evaluate = Callable[[Frame, World], Any]
_GO_THROUGH_LISTS = ("join", "slice", "contains", "position", "same items", "sort")


class Evaluators:
    """Makes the functions for one rule, giving each of its locals a slot in the frame."""

    def __init__(
        self, offsets: Mapping[FieldName, int], rulings: Mapping[str, Value], spend_on: Callable[[int], None]
    ) -> None:
        self.offsets, self.rulings, self.spend_on = offsets, rulings, spend_on
        self.slots: dict[str, int] = {}

    def slot(self, local: str) -> int:
        return self.slots.setdefault(local, len(self.slots))

    def of(self, expression: Expression) -> Evaluate:
        match expression:
            case Constant(value):
                return lambda frame, world: value
            case RulingValue(name):
                return self.of(Constant(self.rulings[name], expression.type))
            case TheScene():
                return lambda frame, world: 0
            case Local(name):
                slot = self.slot(name)
                return lambda frame, world: frame[slot]
            case Field(Local(name), field):
                slot, offset = self.slot(name), self.offsets[field]
                return lambda frame, world: world[frame[slot] + offset]
            case Field(record, field):
                owner, offset = self.of(record), self.offsets[field]
                return lambda frame, world: world[owner(frame, world) + offset]
            case Conditional():
                test, then, otherwise = map(self.of, (expression.test, expression.then, expression.otherwise))
                return lambda frame, world: (
                    then(frame, world) if test(frame, world) else otherwise(frame, world)
                )
            case Operation(name, operands, _, place):
                operate = self._charged(OPERATIONS[name]) if name in _GO_THROUGH_LISTS else OPERATIONS[name]
                if len(operands) == 2 and isinstance(operands[1], Constant):
                    return _with_a_constant(operate, self.of(operands[0]), operands[1].value, place)
                return _operation(operate, [self.of(operand) for operand in operands], place)
        assert_never(expression)

    def _charged(self, operate: Callable[..., Any]) -> Callable[..., Any]:
        def charged(items: tuple[Any, ...], *others: Any) -> Any:
            result = operate(items, *others)
            self.spend_on(len(result if isinstance(result, tuple) else items))
            return result

        return charged


def _with_a_constant(operate: Callable[..., Any], left: Evaluate, right: Value, place: Place) -> Evaluate:
    """Most operations are such, and this spares each a call."""

    def of_one(frame: Frame, world: World) -> Any:
        try:
            return operate(left(frame, world), right)
        except OperationError as error:
            raise failure(str(error), place) from None

    return of_one


def _operation(operate: Callable[..., Any], operands: list[Evaluate], place: Place) -> Evaluate:
    def of_any(frame: Frame, world: World) -> Any:
        try:
            return operate(*[operand(frame, world) for operand in operands])
        except OperationError as error:
            raise failure(str(error), place) from None

    if len(operands) != 2:
        return of_any
    left, right = operands

    def of_two(frame: Frame, world: World) -> Any:
        try:
            return operate(left(frame, world), right(frame, world))
        except OperationError as error:
            raise failure(str(error), place) from None

    return of_two
